"""Rewriting the formula or the stored result inside a cell, and nothing else of it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from ledgerhand.workbook import markup
from ledgerhand.workbook.cells import ErrorValue, Stored
from ledgerhand.workbook.grid import FORMULA, RawCell, attribute, with_attribute
from ledgerhand.workbook.sheet import Sheet

Change = TypeVar("Change")


def formula_element(text: str, attributes: bytes = b"") -> bytes:
    return b"<f%b>%b</f>" % (attributes, markup.escape(text))


def number_text(number: float) -> bytes:
    return repr(number).removesuffix(".0").encode()


def replace_formulas(sheet: Sheet, elements: Mapping[tuple[int, int], bytes]) -> None:
    def replaced(cell: RawCell, element: bytes) -> RawCell:
        return cell._replace(content=FORMULA.sub(lambda _: element, cell.content))

    _change(sheet, elements, replaced)


def store_results(sheet: Sheet, results: Mapping[tuple[int, int], Stored]) -> None:
    """None drops a result."""
    _change(sheet, results, _with_result)


def stop_sharing(sheet: Sheet, cell: RawCell) -> None:
    """Where this cell has the text of a shared formula, give each cell that depends on that text its own."""
    found = FORMULA.search(cell.content)
    if found and found[2] and (key := attribute(found[1], b"si")) is not None:
        sheet.forget("shared")
        cells = sheet.shared.get(key, [])
        replace_formulas(sheet, {each[:2]: formula_element(sheet.spelled_out(each) or "") for each in cells})


def _with_result(cell: RawCell, result: Stored) -> RawCell:
    formula = FORMULA.search(cell.content)
    if isinstance(result, bool):
        kind, value = b"b", b"%d" % result
    elif isinstance(result, str):
        kind, value = b"e" if isinstance(result, ErrorValue) else b"str", markup.escape(result)
    else:
        kind, value = None, b"" if result is None else number_text(result)
    attributes = with_attribute(with_attribute(cell.attributes, b"t", kind), b"vm", None)
    return RawCell(attributes, (formula[0] if formula else b"") + (b"" if result is None else b"<v>%b</v>" % value))


def _change(
    sheet: Sheet, changes: Mapping[tuple[int, int], Change], changed: Callable[[RawCell, Change], RawCell]
) -> None:
    by_row: dict[int, list[int]] = defaultdict(list)
    for number, column in changes:
        by_row[number].append(column)
    for number, columns in by_row.items():
        row = sheet.grid.row(number)
        for column in columns:
            row.cells[column] = changed(row.cells.get(column, RawCell(b"", b"")), changes[number, column])
        sheet.grid.put(row)
