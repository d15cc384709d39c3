"""Changing a workbook that is open in Excel on this PC.

Excel is made to let go of it for a moment. It gets the very bytes that were previewed, and opens again where the
person was. Every call runs in a child process with a deadline, as xlwings waits for a busy Excel for ever.
"""

import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ledgerhand.errors import FileBusy, LedgerhandError, Refused
from ledgerhand.job import Job
from ledgerhand.ui import Progress
from ledgerhand.workers import Worker, WorkerCrashed, WorkerTimedOut

SECONDS = 15
SECONDS_TO_OPEN = 60


class View(NamedTuple):
    """Where the person was."""

    process: int | None = None
    sheet: str = ""
    selection: str = ""


@contextmanager
def released(path: Path, job: Job, always: bool) -> Iterator[None]:
    """With `always`, the workbook is opened afterwards even if it was not open before."""
    if not find_spec("xlwings"):
        if always:
            raise Refused(
                f"Excel cannot be used on this computer, so {path.name} was not written. Choose the built-in editor."
            )
        yield
        return
    job.emit(Progress("Asking Excel for the workbook"))
    # Stop must not end the call that closes it, or nobody would open it again.
    with Worker() as worker:
        try:
            view = worker.call(_close, path, seconds=SECONDS)
        except (WorkerTimedOut, WorkerCrashed) as error:
            raise FileBusy(
                f"Excel is busy, so {path.name} was not written. Finish the cell that you are typing in, or close "
                "Excel's open dialog, and try again."
            ) from error
        try:
            yield
        finally:
            if (view or always) and path.exists():
                with suppress(LedgerhandError):  # The file is whole either way, and a double click opens it.
                    worker.call(_open, path, view or View(), seconds=SECONDS_TO_OPEN)


def _close(path: Path) -> View | None:
    with _excel_errors(path):
        books = [book for app in _xlwings().apps for book in app.books if book.name.casefold() == path.name.casefold()]
        for book in books:
            # xlwings' own `fullname` guesses at a local path for a web address, and can fail.
            where = str(book.api.FullName)
            if "://" in where:
                raise FileBusy(
                    f"{path.name} is open in Excel from OneDrive or SharePoint. Nothing was written. Close it "
                    f"there, and try again."
                )
            if os.path.normcase(os.path.realpath(where)) == os.path.normcase(path) and not book.api.ReadOnly:
                if not book.api.Saved:
                    raise FileBusy(
                        f"{path.name} has changes in Excel that are not saved. Nothing was written. Save it, and "
                        f"try again."
                    )
                view = View(book.app.pid, book.sheets.active.name, getattr(book.selection, "address", ""))
                with _without_macros(book.app):
                    book.close()
                return view
    return None


def _open(path: Path, view: View) -> None:
    with _excel_errors(path):
        xlwings = _xlwings()
        app = next((app for app in xlwings.apps if view.process in (None, app.pid)), None) or xlwings.App(
            visible=True, add_book=False
        )
        with _without_macros(app):
            book = app.books.open(str(path), update_links=False)
        if view.sheet in [sheet.name for sheet in book.sheets]:
            book.sheets[view.sheet].activate()
            if view.selection:
                book.sheets[view.sheet].range(view.selection).select()
        book.api.Saved = True  # Recalculating on opening is no change of the person's.


@contextmanager
def _without_macros(app: Any) -> Iterator[None]:
    events, app.enable_events = app.enable_events, False
    try:
        yield
    finally:
        app.enable_events = events


@contextmanager
def _excel_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except LedgerhandError:
        raise
    except Exception as error:
        raise FileBusy(
            f"Excel would not let go of {path.name} ({error}). Nothing was written. Close it, and try again."
        ) from error


def _xlwings() -> Any:
    if sys.flags.no_site and not getattr(sys, "frozen", False):  # pywin32 finds its libraries through a .pth file.
        for folder in [folder for folder in sys.path if folder.endswith("site-packages")]:
            site.addsitedir(folder)
    import xlwings

    return xlwings
