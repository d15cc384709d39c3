"""`ledgerhand edit`, `undo`, `history` and `restore`."""

import re
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

from ledgerhand.changes import Limits, Receipt
from ledgerhand.cli.output import DONE, FAILED, say, show_table
from ledgerhand.cli.terminal import Terminal, workbook_path
from ledgerhand.errors import LedgerhandError
from ledgerhand.workbook import parse_reference
from ledgerhand.workbook.edits import Content, Formula, SetCell

# The person names the very cell, and sees its formula in the preview.
_NAMED_CELLS = Limits(protect_formulas=False)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_EXCEL_DIGITS = 15


def edit(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_writing_arguments(parser)
    parser.add_argument("pairs", nargs="+", metavar="SHEET!CELL VALUE", help="such as Costs!B2 12.50")
    parser.epilog = (
        "A value is a number (12.50), a date (2026-05-14), TRUE, FALSE, a formula (=SUM(A1:A9)), or else text. "
        "A leading ' makes anything text, and an empty value clears the cell."
    )
    options = parser.parse_intermixed_args(arguments)
    if len(options.pairs) % 2:
        parser.error(f"{options.pairs[-1]} has no value after it")
    cells, values = options.pairs[::2], options.pairs[1::2]
    edits = [SetCell(*parse_cell(parser, cell), _content(value)) for cell, value in zip(cells, values, strict=True)]
    terminal = Terminal(options.yes)
    with terminal.session(options.book.parent, _NAMED_CELLS, backend=options.backend) as session:
        label = f"Edit {cells[0]}" if len(cells) == 1 else f"Edit {len(cells)} cells"
        return written(session.edit(options.book, edits, label), terminal)


def undo(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_writing_arguments(parser)
    parser.add_argument("--change", type=int, metavar="N", help="its number in the history (default: the last)")
    options = parser.parse_args(arguments)
    terminal = Terminal(options.yes)
    with terminal.session(options.book.parent, _NAMED_CELLS, backend=options.backend) as session:
        return written(session.undo(options.book, options.change), terminal)


def restore(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_writing_arguments(parser)
    parser.add_argument("change", type=int, metavar="N", help="the change's number in the history")
    options = parser.parse_args(arguments)
    terminal = Terminal(options.yes)
    with terminal.session(options.book.parent, _NAMED_CELLS, backend=options.backend) as session:
        return written(session.restore(options.book, options.change), terminal)


def history(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_book_argument(parser)
    book = parser.parse_args(arguments).book
    with Terminal().session(book.parent) as session:
        receipts, kept = session.history(book), {version.id for version in session.versions(book)}
    rows = [
        (str(r.id), f"{r.time:%Y-%m-%d %H:%M}", r.label, "undone" * r.undone, "yes" if r.id in kept else "no")
        for r in receipts
    ]
    if rows:
        show_table(("No", "When", "Change", "State", "Backup"), rows, right=("No",))
    else:
        say(f"Ledgerhand has not changed {book.name}.")
    return DONE


def add_book_argument(parser: ArgumentParser) -> None:
    parser.add_argument("book", type=workbook_path, metavar="BOOK", help="an .xlsx or .xlsm workbook")


def add_writing_arguments(parser: ArgumentParser) -> None:
    add_book_argument(parser)
    parser.add_argument("-y", "--yes", action="store_true", help="write without asking")
    parser.add_argument(
        "--backend", choices=("auto", "excel", "builtin"), default="auto", help="auto uses Excel where it has BOOK open"
    )


def written(receipt: Receipt | None, terminal: Terminal) -> int:
    say(f"{receipt.label}: done, as change {receipt.id} of {receipt.path.name}." if receipt else terminal.declined)
    return DONE if receipt else FAILED


def parse_cell(parser: ArgumentParser, text: str) -> tuple[str, int, int]:
    with suppress(LedgerhandError, ValueError):
        sheet, area = parse_reference(text)
        if sheet and (area.top, area.left) == (area.bottom, area.right):
            return sheet, area.top, area.left
    return parser.error(f"{text} is not one cell with its sheet, such as Costs!B2 or \"'My sheet'!B2\"")


def _content(typed: str) -> Content:
    if typed.startswith("'"):
        return typed[1:]
    if typed.startswith("=") and typed != "=":
        return Formula(typed[1:])
    if typed.upper() in ("TRUE", "FALSE"):
        return typed.upper() == "TRUE"
    if _NUMBER.fullmatch(typed) and len(Decimal(typed).as_tuple().digits) <= _EXCEL_DIGITS:
        return Decimal(typed)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed):
        with suppress(ValueError):
            return date.fromisoformat(typed)
    return typed or None
