"""On a PC with Excel: book the demo with each back end, and have Excel judge the results.

    uv run python scripts/compare_with_excel.py

It passes where both back ends write the same values, Excel opens the file, and Excel's own results are the stored ones.
"""

import math
import sys
import tempfile
from pathlib import Path

import xlwings

from ledgerhand import Session
from ledgerhand.workbook import Workbook
from ledgerhand_desktop.app.demo import INBOX, new_demo


def booked(folder: Path, app: xlwings.App | None) -> Workbook:
    session = Session(new_demo(folder), home=folder / "home", backend="auto" if app else "builtin")
    (path,) = session.workbooks()
    if app:
        app.books.open(path).save()
    session.book(session.plan(path, session.read([INBOX])))
    return session.open(path)


def differences(ours: Workbook, theirs: xlwings.Book) -> list[str]:
    theirs.app.calculate()
    found = []
    for sheet in ours.sheets:
        for row, column, *_ in sheet.grid.formulas():
            stored, excel = sheet.cell(row, column).stored, theirs.sheets[sheet.name].range((row, column)).api.Value2
            if not (
                math.isclose(stored, excel, abs_tol=1e-9) if isinstance(stored, float) else stored in (None, excel)
            ):
                found.append(f"{sheet.name} row {row} column {column}: stored {stored}, Excel {excel}")
    return found


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, xlwings.App(add_book=False) as app:
        closed, opened = booked(Path(scratch), None), booked(Path(scratch), app)
        problems = differences(opened, app.books[opened.name])
        problems += [
            f"{one.name} differs between the back ends"
            for one, other in zip(closed.sheets, opened.sheets, strict=True)
            if one.values() != other.values()
        ]
    print("\n".join(problems) or "Both back ends agree with each other and with Excel.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
