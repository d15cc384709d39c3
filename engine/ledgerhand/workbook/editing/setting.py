"""Writing one cell's content, where that is allowed."""

import math
import re
from datetime import date, datetime, time
from decimal import Decimal
from urllib.parse import quote

from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import WHOLE_SHEET, Area, address, parse_area
from ledgerhand.workbook.cells import to_serial
from ledgerhand.workbook.editing.draft import SHEET_ORDER, Draft
from ledgerhand.workbook.editing.formula_cells import formula_element, number_text, stop_sharing, store_results
from ledgerhand.workbook.edits import Content, Formula, Link, SetCell
from ledgerhand.workbook.formulas.spelling import for_the_file, spills
from ledgerhand.workbook.formulas.tokens import Reference, TableReference, tokens
from ledgerhand.workbook.grid import RawCell, Row, with_attribute
from ledgerhand.workbook.sheet import Sheet
from ledgerhand.workbook.styles import SHORT_DATE
from ledgerhand.workbook.tables import Table

LONGEST_TEXT = 32_767
_DIGITS = 15


def set_cell(draft: Draft, edit: SetCell) -> None:
    sheet = draft.book.sheet(edit.sheet)
    if not WHOLE_SHEET.holds(edit.row, edit.column):
        raise draft.refusal(sheet, None, f"has no cell in row {edit.row:,} and column {edit.column:,}")
    make_way(draft, sheet, edit.row, edit.column)
    row = sheet.grid.row(edit.row)
    write(draft, sheet, row, edit.column, edit.content, sheet.style_at(row, edit.column))
    sheet.grid.put(row)
    draft.widen(sheet, Area(edit.row, edit.column, edit.row, edit.column))
    table = table_at(sheet, edit.row, edit.column)
    if table and edit.row > table.body.bottom:
        _describe_total(sheet, table, edit)


def table_at(sheet: Sheet, row: int, column: int) -> Table | None:
    return next((table for table in sheet.tables if table.area.holds(row, column)), None)


def make_way(draft: Draft, sheet: Sheet, row: int, column: int) -> None:
    """Refuse a cell that may not be written, and free other cells from depending on what it holds."""
    cell = sheet.grid.row(row).cells.get(column, RawCell(b"", b""))
    has_formula = b"<f" in cell.content
    if cause := _obstacle(draft, sheet, row, column, has_formula):
        raise draft.refusal(sheet, Area(row, column, row, column), cause)
    if has_formula:
        stop_sharing(sheet, cell)
        draft.drop_calculation_order()
        for array in (array for array in sheet.arrays if array[:2] == (row, column)):
            store_results(sheet, dict.fromkeys(array.cells()))
            draft.written[sheet.name].update(array.cells())
            sheet.forget("arrays")
    _unlink(sheet, row, column)


def write(draft: Draft, sheet: Sheet, row: Row, column: int, content: Content, style: int) -> None:
    """Into `row`, which the caller then puts into the grid."""
    place = Area(row.number, column, row.number, column)
    if isinstance(content, Link):
        _link(sheet, place, content.target)
        content = content.text
    if fault := _fault(content, draft.book.from_1904):
        raise draft.refusal(sheet, place, f"cannot hold {fault}")
    if isinstance(content, Formula):
        cell = _formula_cell(draft, sheet, place, content.text)
    elif isinstance(content, str):
        cell = RawCell(b' t="inlineStr"', b'<is><t xml:space="preserve">%b</t></is>' % markup.escape(content))
    elif isinstance(content, bool):
        cell = RawCell(b' t="b"', b"<v>%d</v>" % content)
    elif content is None:
        cell = RawCell(b"", b"")
    else:
        number = to_serial(content, draft.book.from_1904) if isinstance(content, date | time) else float(content)
        cell = RawCell(b"", b"<v>%b</v>" % number_text(number))
    style = _style_for(draft, content, style)
    row.cells[column] = cell._replace(attributes=(b' s="%d"' % style if style else b"") + cell.attributes)
    draft.written[sheet.name].add((row.number, column))


def _obstacle(draft: Draft, sheet: Sheet, row: int, column: int, has_formula: bool) -> str | None:
    def inside(areas: list[Area]) -> Area | None:
        return next((area for area in areas if area.holds(row, column) and area[:2] != (row, column)), None)

    table = table_at(sheet, row, column)
    if sheet.protection is not None and sheet.cell(row, column).style.locked:
        return "is locked, and the sheet is protected"
    if merge := inside(sheet.merges):
        return f"is hidden in the merged cells {merge}, which show {address(*merge[:2])}"
    if array := inside(sheet.arrays):
        return f"is part of the array formula in {address(*array[:2])}"
    if any(pivot.holds(row, column) for pivot in sheet.pivots):
        return "is part of a pivot table"
    if table and row < table.body.top:
        return f"is a header of the table {table.name}, which formulas know it by. Rename it in Excel"
    if draft.protect_formulas and table and row > table.body.bottom:
        return f"is in the totals row of the table {table.name}, and formulas are protected"
    return "holds a formula, and formulas are protected" if draft.protect_formulas and has_formula else None


def _fault(content: Content, from_1904: bool) -> str | None:
    if isinstance(content, str) and len(content.encode("utf-16-le", "replace")) > 2 * LONGEST_TEXT:
        return f"more than {LONGEST_TEXT:,} characters"
    if isinstance(content, date) and content.year < (1904 if from_1904 else 1900):
        return f"{content}, which is before the first day that Excel knows"
    if isinstance(content, Decimal | int | float) and not math.isfinite(Decimal(content)):
        return f"the number {content}"
    if isinstance(content, int) and len(str(abs(content)).rstrip("0")) > _DIGITS:
        return f"{content} as a number: Excel keeps only {_DIGITS} digits"
    return None


def _style_for(draft: Draft, content: Content, index: int) -> int:
    styles = draft.book.styles
    if isinstance(content, str) and content[:1] in ("=", "+", "-", "@"):
        return styles.varied(index, quotePrefix=1)  # It stays text even if somebody edits the cell.
    if isinstance(content, date | time) and not styles[index].is_date:
        code = (
            f"{SHORT_DATE} h:mm"
            if isinstance(content, datetime)
            else SHORT_DATE
            if isinstance(content, date)
            else "h:mm"
        )
        return styles.with_number_format(index, code)
    if isinstance(content, Formula) and styles[index].number_format == "@":
        return styles.with_number_format(index, "General")
    return index


def _formula_cell(draft: Draft, sheet: Sheet, place: Area, typed: str) -> RawCell:
    table = table_at(sheet, place.top, place.left)
    text = for_the_file(typed, table and table.name)
    for piece in tokens(text):
        if isinstance(piece, Reference) and piece.sheet and not draft.book.sheets_in(piece.sheet):
            raise draft.refusal(sheet, place, f"cannot refer to {piece}: there is no such sheet")
        if isinstance(piece, TableReference):
            named = draft.book.find_table(piece.table)
            if not (named and named.select(piece.columns)):
                raise draft.refusal(sheet, place, f"cannot refer to {piece}: there is no such table or column")
    if not spills(text):
        return RawCell(b"", formula_element(text))
    from ledgerhand.workbook.editing.dynamic_arrays import dynamic_mark

    sheet.forget("arrays")
    attributes = b' t="array" ref="%b"' % str(place).encode()
    return RawCell(with_attribute(b"", b"cm", b"%d" % dynamic_mark(draft.book)), formula_element(text, attributes))


def _describe_total(sheet: Sheet, table: Table, edit: SetCell) -> None:
    """A table repeats what its totals row holds, and Excel repairs a file in which the two differ."""
    column = sheet.book.package.edit(table.part).findall("{*}tableColumns/{*}tableColumn")[
        edit.column - table.area.left
    ]
    for old in column.findall("{*}totalsRowFormula"):
        column.remove(old)
    for key in ("totalsRowLabel", "totalsRowFunction"):
        column.attrib.pop(key, "")
    cell = sheet.cell(edit.row, edit.column)
    if cell.formula:
        column.set("totalsRowFunction", "custom")
        markup.ensure(column, "totalsRowFormula", ("calculatedColumnFormula", "totalsRowFormula")).text = cell.formula
    elif cell.text:
        column.set("totalsRowLabel", cell.text)


def _link(sheet: Sheet, place: Area, target: str) -> None:
    package = sheet.book.package
    links = markup.ensure(sheet.frame, "hyperlinks", SHEET_ORDER)
    web = re.match(r"(https?|mailto|file):", target, re.IGNORECASE)
    # In a path, "#" and ":" are letters like any other, and must not turn it into another kind of address.
    encoded = quote(target, safe=":/?#[]@!$&'()*+,;=%\\") if web else quote(target.replace("\\", "/"))
    sheet.links[place.top, place.left] = encoded
    package.point_to(markup.add(links, "hyperlink", ref=place), sheet.part, "hyperlink", encoded, external=True)


def _unlink(sheet: Sheet, row: int, column: int) -> None:
    """New content must not lead to where the old did."""
    if (row, column) in sheet.links:
        for link in sheet.frame.findall("{*}hyperlinks/{*}hyperlink"):
            if parse_area(link.get("ref", "")) == (row, column, row, column):
                sheet.book.package.edit(sheet.part)
                sheet.book.package.unlink(sheet.part, markup.link_id(link))
                markup.remove(link)
        del sheet.links[row, column]
