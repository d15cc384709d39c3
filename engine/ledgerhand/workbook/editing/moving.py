"""Inserting and deleting rows, and making the formulas of every sheet follow."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import LAST_COLUMN, LAST_ROW, Area, parse_area
from ledgerhand.workbook.editing.draft import Draft
from ledgerhand.workbook.editing.following import follow
from ledgerhand.workbook.editing.formula_cells import formula_element, replace_formulas
from ledgerhand.workbook.editing.move import Move
from ledgerhand.workbook.edits import DeleteRows, InsertRows, TakeBackRows
from ledgerhand.workbook.formulas.tokens import references, translated
from ledgerhand.workbook.grid import RawFormula, attribute, with_attribute
from ledgerhand.workbook.sheet import Sheet

_WHOLE_FORMULAS = re.compile(rb"<f[^<]*")


def insert_rows(draft: Draft, edit: InsertRows) -> None:
    sheet = draft.book.sheet(edit.sheet)
    _check_span(draft, sheet, edit.before, edit.count)
    carry_out(draft, Move(sheet.name, edit.before, edit.count))


def delete_rows(draft: Draft, edit: DeleteRows) -> None:
    sheet = draft.book.sheet(edit.sheet)
    _check_span(draft, sheet, edit.first, edit.count)
    last = edit.first + edit.count - 1
    formulas = [formula for formula in sheet.grid.formulas(edit.first, last) if edit.first <= formula.row <= last]
    running: Iterable[int] = ()
    if isinstance(edit, TakeBackRows):
        running = (cell.column for cell in formulas if is_running(sheet.spelled_out(cell) or "", cell.row, cell.column))
    elif formulas and draft.protect_formulas:
        row, column = formulas[0][:2]
        raise draft.refusal(sheet, Area(row, column, row, column), "holds a formula, and formulas are protected")
    carry_out(draft, Move(sheet.name, edit.first, -edit.count, running=frozenset(running)))


def is_running(formula: str, row: int, column: int) -> bool:
    """Whether it carries on from the cell above, or sums from a fixed row down to its own."""
    return any(
        (to.top.fixed and not to.bottom.fixed and to.bottom.at == row)
        if to.is_range
        else to.area[:2] == (row - 1, column)
        for to in references(formula)
        if not to.prefix
    )


def carry_out(draft: Draft, move: Move) -> None:
    moved = draft.book.sheet(move.sheet)
    if move.count:
        _check_safe(draft, moved, move)
    for sheet in draft.book.sheets:
        draft.job.check_stop()
        sheet.forget("shared")
        elements = dict(_own_formulas(draft, sheet, move)) | dict(_shared_formulas(draft, sheet, move))
        replace_formulas(sheet, elements)
    follow(draft.book, move)
    if move.count:
        moved.grid.shift(move.first, move.count)
    draft.record(move)


def _check_span(draft: Draft, sheet: Sheet, first: int, count: int) -> None:
    if first < 1 or count < 1 or first + count - 1 > LAST_ROW:
        raise draft.refusal(sheet, None, f"has rows 1 to {LAST_ROW:,}, so {count:,} from row {first:,} is not possible")


def _check_safe(draft: Draft, sheet: Sheet, move: Move) -> None:
    if sheet.protection is not None:
        raise draft.refusal(sheet, None, "is protected, so rows cannot be inserted or deleted. Unprotect it in Excel")
    if move.count > 0 and sheet.grid.last_row >= move.first and sheet.grid.last_row + move.count > LAST_ROW:
        raise draft.refusal(sheet, None, "would have rows pushed off its end")
    for what, areas in (("an array formula", sheet.arrays), ("a pivot table", sheet.pivots)):
        for area in areas:
            moved = move.area(area)
            if moved.size != area.size if moved else what == "a pivot table":
                raise draft.refusal(sheet, area, f"is {what}, which this would cut apart")
    deleted = Area(move.first, 1, move.first - move.count - 1, LAST_COLUMN)
    for table in sheet.tables if move.count < 0 else ():
        ends = [table.area.top] * table.header_rows + [table.area.bottom] * table.totals_rows
        if any(deleted.holds(row, 1) for row in ends) or move.area(table.body) is None:
            raise draft.refusal(sheet, table.area, "is a table, which must keep its header, its totals and one row")


def _own_formulas(draft: Draft, sheet: Sheet, move: Move) -> Iterator[tuple[tuple[int, int], bytes]]:
    reaching = _row_numbers_from(move.threshold)
    for formula in sheet.grid.formulas(worth=lambda block: reaching.search(b" ".join(_WHOLE_FORMULAS.findall(block)))):
        if b'"shared"' not in formula.attributes and reaching.search(formula.attributes + b" " + formula.text):
            text = markup.unescape(formula.text)
            new = _followed(draft, sheet, formula, text, move)
            attributes = _with_cells_moved(formula.attributes, move) if sheet.name == move.sheet else formula.attributes
            if (new, attributes) != (text, formula.attributes):
                yield (formula.row, formula.column), formula_element(new, attributes)


def _shared_formulas(draft: Draft, sheet: Sheet, move: Move) -> Iterator[tuple[tuple[int, int], bytes]]:
    """A cell goes on sharing its formula only where that still gives what it should."""
    here = sheet.name == move.sheet
    for master, *others in sheet.shared.values():
        text = markup.unescape(master.text)
        new = _followed(draft, sheet, master, text, move)
        new_row = move.row(master.row) if here else master.row
        attributes = _with_cells_moved(master.attributes, move) if here else master.attributes
        if (new, attributes) != (text, master.attributes):
            yield (master.row, master.column), formula_element(new, attributes)
        edges = [edge for to in references(text) if move.concerns(to, sheet.name) for edge in (to.top, to.bottom)]
        reach = [master.row + move.threshold - edge.at for edge in edges if not edge.fixed]
        reach += [0 for edge in edges if edge.fixed and edge.at >= move.threshold] + [move.first] * here
        first_affected = min(reach, default=LAST_ROW + 1)
        for cell in others:
            row = move.row(cell.row) if here else cell.row
            if row and cell.row >= first_affected:
                across = cell.column - master.column
                old = translated(text, cell.row - master.row, across)
                wanted = _followed(draft, sheet, cell, old, move)
                if not new_row or wanted != translated(new, row - new_row, across):
                    yield (cell.row, cell.column), formula_element(wanted)


def _followed(draft: Draft, sheet: Sheet, cell: RawFormula, text: str, move: Move) -> str:
    for to in references(text) if move.count else ():
        spanned = ":" in to.sheet and any(other.name == move.sheet for other in draft.book.sheets_in(to.sheet))
        if spanned and to.top.at and move.area(to.area) != to.area:
            place = Area(cell.row, cell.column, cell.row, cell.column)
            raise draft.refusal(
                sheet, place, f"reads {to} on several sheets, and would go wrong if rows moved on {move.sheet} alone"
            )
    return move.formula(text, sheet.name, move.stance_of(sheet.name, cell.row, cell.column))


def _with_cells_moved(attributes: bytes, move: Move) -> bytes:
    for name in (b"ref", b"r1", b"r2"):  # the last two are a data table's inputs
        if (cells := attribute(attributes, name)) and (area := move.area(parse_area(cells.decode()))):
            attributes = with_attribute(attributes, name, str(area).encode())
    return attributes


@cache
def _row_numbers_from(lowest: int) -> re.Pattern[bytes]:
    """Finds every number that is at least this, so that most formulas need no parsing."""
    digits = str(lowest)
    larger = [
        f"{digits[:at]}[{int(digit) + 1}-9]\\d{{{len(digits) - at - 1}}}"
        for at, digit in enumerate(digits)
        if digit < "9"
    ]
    return re.compile(f"[A-Za-z$:](?:{'|'.join([digits, *larger])}|\\d{{{len(digits) + 1}}})".encode())
