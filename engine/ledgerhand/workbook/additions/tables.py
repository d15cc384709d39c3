"""Turning a range into an Excel table."""

import re

from ledgerhand.errors import Refused
from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import LAST_ROW, Area, parse_reference
from ledgerhand.workbook.blank import new_part
from ledgerhand.workbook.editing.draft import SHEET_ORDER, Draft
from ledgerhand.workbook.editing.setting import set_cell
from ledgerhand.workbook.edits import AddTable, SetCell
from ledgerhand.workbook.formulas.tokens import Name, tokens
from ledgerhand.workbook.sheet import Sheet


def add_table(draft: Draft, sheet: Sheet, edit: AddTable) -> None:
    book, area = draft.book, parse_reference(edit.cells)[1]
    _check(draft, sheet, edit, area)
    taken = (int(book.package.xml(table.part).get("id", 0)) for table in book.tables)
    root = new_part(
        book, "table", id=max(taken, default=0) + 1, name=edit.name, displayName=edit.name, ref=area, totalsRowShown=0
    )
    markup.add(root, "autoFilter", ref=area)
    columns = markup.add(root, "tableColumns", count=area.right - area.left + 1)
    for number, header in enumerate(_headers(draft, sheet, area), 1):
        markup.add(columns, "tableColumn", id=number, name=markup.coded(header).replace("\n", "_x000a_"))
    markup.add(root, "tableStyleInfo", name=edit.style, showRowStripes=1)
    part = book.package.create("xl/tables/table{}.xml", "spreadsheetml.table", markup.serialise(root))
    listed = markup.ensure(sheet.frame, "tableParts", SHEET_ORDER)
    book.package.point_to(markup.add(listed, "tablePart"), sheet.part, "table", part)
    listed.set("count", str(len(listed)))


def _check(draft: Draft, sheet: Sheet, edit: AddTable, area: Area) -> None:
    book = draft.book
    if (
        tokens(edit.name) != (Name("", edit.name),)
        or re.fullmatch(r"(?i)r\d*c?\d*|c\d*", edit.name)
        or len(edit.name) > 255
    ):
        raise Refused(
            f"“{edit.name}” cannot name a table: use letters, digits and _, and nothing that looks like a cell."
        )
    if book.find_table(edit.name) or edit.name.lower() in (name.name.lower() for name in book.names):
        raise Refused(f"{book.name} uses the name {edit.name} already.")
    if not re.fullmatch(r"TableStyle(Light|Medium|Dark)\d\d?", edit.style):
        raise Refused(f"{edit.style} is not a table style such as TableStyleMedium2.")
    if not area.top < area.bottom < LAST_ROW:
        raise draft.refusal(sheet, area, "cannot be a table, which has a header row, at least one more, and an end")
    filters = [parse_reference(element.get("ref", "A1"))[1] for element in sheet.frame.iterfind("{*}autoFilter")]
    obstacles = [
        *sheet.merges,
        *sheet.pivots,
        *filters,
        *(a for a in sheet.arrays if a.size > 1),
        *(t.area for t in sheet.tables),
    ]
    if other := next((other for other in obstacles if other.meets(area)), None):
        raise draft.refusal(sheet, area, f"cannot be a table: {other} is merged, filtered, an array or a table already")


def _headers(draft: Draft, sheet: Sheet, area: Area) -> list[str]:
    """Excel wants each to be text, and different from the others."""
    headers: list[str] = []
    for column in range(area.left, area.right + 1):
        cell = sheet.cell(area.top, column)
        stem = cell.text or f"Column{len(headers) + 1}"
        names = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(headers) + 3))
        headers.append(next(name for name in names if name.lower() not in map(str.lower, headers)))
        if cell.formula or cell.stored != headers[-1]:
            set_cell(draft, SetCell(sheet.name, area.top, column, headers[-1]))
    return headers
