"""Python that the model writes. It runs in Monty, an interpreter in a process of its own that reaches nothing but
this.
"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path, PurePosixPath
from typing import Any

from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.text import decoded
from ledgerhand.tools import excel
from ledgerhand.tools.context import Context, paged
from ledgerhand.tools.finding import visible_paths
from ledgerhand.workbook import Workbook, edits, parse_reference

SECONDS, MEGABYTES = 30, 500
_MOST_CALLS, _MOST_PRINTED, _MOST_READ = 250_000, 1_000_000, 3_000_000
_ROOT = PurePosixPath("/project")


def run_python(context: Context, code: str) -> str:
    """Run Python in a sandbox that can read the project's files. It has decimal, datetime, re, json, csv, collections
    and pathlib, and no other packages, generators or super(). Returns what it prints, and its last expression.
    """
    return _run(context, code, {})


def run_python_excel(context: Context, path: str, code: str) -> str:
    """run_python with a workbook: book.sheets(), book.read("Costs!A1:H50" or "Costs") gives rows as they were before
    the script, book.set("Costs!B2", value), book.formula("Costs!C2", "A2*B2"), book.append("Costs!A4:H41", rows),
    book.add_sheet(name). All changes become one proposal.
    """
    from pydantic_monty import ClassInstance

    book = Book(excel.opened(context, path))
    methods = {"sheets", "read", "set", "formula", "append", "add_sheet"}
    printed = _run(context, code, {"book": ClassInstance(book, allowed_methods=methods)})
    return f"{printed}\n{excel.apply(context, path, book.edits, 'Script by the assistant')}" if book.edits else printed


class Book:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self.edits: list[edits.Edit] = []

    def sheets(self) -> list[str]:
        return [sheet.name for sheet in self._workbook.sheets]

    def read(self, cells: str) -> list[list[object]]:
        whole = self._workbook.find_sheet(cells)
        sheet, area = (whole, None) if whole else excel.place(self._workbook, cells)
        rows = sheet.values()[area.top - 1 : area.bottom] if area else sheet.values()
        columns = slice(area.left - 1, area.right) if area else slice(None)
        if rows and len(rows) * len(rows[0][columns]) > _MOST_READ:
            raise ValueError(f"At most {_MOST_READ:,} cells can be read at once.")
        return [list(map(_for_a_script, row[columns])) for row in rows]

    def set(self, cell: str, value: object) -> None:
        self._set(cell, _for_a_cell(value))

    def formula(self, cell: str, text: str) -> None:
        self._set(cell, edits.Formula(str(text).removeprefix("=")))

    def append(self, cells: str, rows: Sequence[Sequence[object]]) -> None:
        area = parse_reference(cells)[1]
        filled = [dict(enumerate(map(_for_a_cell, row), area.left)) for row in rows]
        self.edits.append(edits.AppendRows(excel.sheet_of(cells), area.top, area.bottom, area.left, area.right, filled))

    def add_sheet(self, name: str) -> None:
        self.edits.append(edits.AddSheet(str(name)))

    def _set(self, cell: str, content: edits.Content) -> None:
        area = parse_reference(cell)[1]
        if area.size > 1:
            raise ValueError(f"{cell} is not one cell.")
        self.edits.append(edits.SetCell(excel.sheet_of(cell), area.top, area.left, content))


def _for_a_script(value: object) -> object:
    return Decimal(f"{value:.15g}") if isinstance(value, float) else None if value == "" else value


def _for_a_cell(value: object) -> edits.Content:
    if isinstance(value, float):
        return Decimal(f"{value:.15g}")
    if value is None or isinstance(value, str | int | Decimal | date):
        return value
    raise TypeError(f"A cell cannot hold a {type(value).__name__}.")


def _run(context: Context, code: str, inputs: dict[str, Any]) -> str:
    import pydantic_monty as monty

    printed = monty.CollectString(_MOST_PRINTED)
    limits = monty.ResourceLimits(
        max_feed_duration_secs=SECONDS,
        max_memory=MEGABYTES * 10**6,
        max_suspensions=_MOST_CALLS,
        max_total_sleep_secs=1,
    )
    binary = Path(vars(sys)["_MEIPASS"], "monty.exe") if getattr(sys, "frozen", False) else None
    try:
        with monty.Monty(binary_path=binary, min_processes=0) as pool, pool.checkout(limits=limits) as session:
            pid = session.worker_pid
            with context.job.on_stop(lambda: _kill(pid)):
                last = session.feed_run(code, inputs=inputs, print_callback=printed, cwd=str(_ROOT), os=_Files(context))
    except monty.MontyError as error:
        context.job.check_stop()
        cause = error.display() if isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError) else str(error)
        raise LedgerhandError(
            f"The script failed, and changed nothing.\n{paged([*printed.output.splitlines()[-30:], cause])}"
        ) from None
    return paged([*printed.output.splitlines(), *[repr(last)] * (last is not None)], nothing="It printed nothing.")


def _kill(pid: int | None) -> None:
    import psutil

    with suppress(psutil.Error):
        if pid:
            psutil.Process(pid).kill()


class _Files:
    """The project's files, under the rules of the other tools. A mounted folder would show key files too."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def __call__(self, *, name: str, args: tuple[Any, ...], **_: Any) -> Any:
        import pydantic_monty as monty

        if not (name == "open" or name.startswith("Path.")):
            return monty.NOT_HANDLED
        virtual = _ROOT / str(getattr(args[0], "path", args[0]))
        path = str(virtual.relative_to(_ROOT) if virtual.is_relative_to(_ROOT) else virtual)
        try:
            return self._answer(name.removeprefix("Path."), virtual, path, args[1:])
        except Refused as error:
            raise PermissionError(str(error)) from None
        except LedgerhandError as error:
            raise FileNotFoundError(str(error)) from None

    def _answer(self, wish: str, virtual: PurePosixPath, path: str, rest: tuple[Any, ...]) -> Any:
        import pydantic_monty as monty

        context = self._context
        file = context.readable(path)
        if wish in ("exists", "is_file", "is_dir"):
            return getattr(file, wish)()
        if wish in ("read_bytes", "read_text"):
            return context.contents(path) if wish == "read_bytes" else decoded(context.contents(path))[0]
        if wish == "open" and not set(rest[0]) & set("wax+"):
            context.document(path)
            return monty.MontyFileHandle(str(virtual), rest[0])
        if wish == "iterdir":
            return [virtual / entry.name for entry in visible_paths(context, file)]
        if wish == "scan":
            found = [entry.relative_to(file) for entry in context.walk(file)]
            folders = {folder.as_posix().removesuffix(".") for entry in found for folder in entry.parents} | {""}
            listed = [*((name, True) for name in folders), *((entry.as_posix(), False) for entry in found)]
            return [monty.ScanEntry(name, is_folder, not is_folder, False) for name, is_folder in sorted(listed)]
        raise Refused("A script can only read files. Use write_file, or book in run_python_excel.")
