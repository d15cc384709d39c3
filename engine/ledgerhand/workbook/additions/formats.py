"""Changing how cells and columns look."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cache

from ledgerhand.errors import Refused
from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import LAST_COLUMN, LAST_ROW, parse_reference
from ledgerhand.workbook.editing.draft import SHEET_ORDER, Draft
from ledgerhand.workbook.edits import Format
from ledgerhand.workbook.grid import RawCell, with_attribute
from ledgerhand.workbook.markup import Element
from ledgerhand.workbook.sheet import Sheet
from ledgerhand.workbook.styles import Styles

MOST_CELLS = 2_000_000
_FONT_ORDER = """
    b i strike condense extend outline shadow u vertAlign sz color name family charset scheme
    """.split()


def format_cells(draft: Draft, sheet: Sheet, edit: Format) -> None:
    area = parse_reference(edit.cells)[1]
    _check(edit)
    restyles = replace(edit, width=None) != Format(edit.sheet, edit.cells)
    restyled = cache(lambda index: _restyled(draft.book.styles, index, edit))
    whole_columns = (area.top, area.bottom) == (1, LAST_ROW)
    if area.right == LAST_COLUMN and area.left == 1:  # whole rows: as far as the sheet is used
        area = area._replace(right=max(sheet.last_column, 1))
    if not whole_columns and area.size > MOST_CELLS:
        raise draft.refusal(sheet, area, f"has more than {MOST_CELLS:,} cells. Format whole columns instead")
    numbers = [row.number for row in sheet.grid.rows()] if whole_columns else range(area.top, area.bottom + 1)
    for row in map(sheet.grid.row, numbers if restyles else ()):
        draft.job.check_stop()
        for column in range(area.left, area.right + 1):
            if not whole_columns or column in row.cells:
                cell, style = row.cells.get(column, RawCell(b"", b"")), restyled(sheet.style_at(row, column))
                row.cells[column] = cell._replace(attributes=with_attribute(cell.attributes, b"s", b"%d" % style))
        sheet.grid.put(row)
    if edit.width is not None or (whole_columns and restyles):
        for column in range(area.left, area.right + 1):
            _set_column(sheet, column, edit.width, restyled if whole_columns and restyles else None)


def freeze(sheet: Sheet, rows: int) -> None:
    if not 0 <= rows < 100:
        raise Refused("From 0 to 99 rows can be frozen.")
    view = markup.ensure(markup.ensure(sheet.frame, "sheetViews", SHEET_ORDER), "sheetView", ["sheetView"])
    sheet.book.package.edit(sheet.part)
    view.set("workbookViewId", view.get("workbookViewId", "0"))
    for old in list(view.iterchildren("{*}pane", "{*}selection")):
        view.remove(old)
    if rows:
        view.insert(
            0,
            markup.add(view, "pane", ySplit=rows, topLeftCell=f"A{rows + 1}", activePane="bottomLeft", state="frozen"),
        )


def _check(edit: Format) -> None:
    if any(not re.fullmatch("#[0-9A-Fa-f]{6}", colour) for colour in (edit.colour, edit.fill) if colour is not None):
        raise Refused("A colour is written like #1F3864.")
    if not (0 <= (edit.width or 0) <= 255 and 1 <= (11 if edit.size is None else edit.size) <= 409):
        raise Refused("A column is 0 to 255 characters wide, and type is 1 to 409 points high.")
    code = re.sub(r'"[^"]*"|\\.|[_*].', "", edit.number_format or "")
    if (
        '"' in code
        or code.count("[") != code.count("]")
        or code.count(";") > 3
        or len(edit.number_format or "") > 255
        or not code.isprintable()
    ):
        raise Refused(f"{edit.number_format} is not a number format that Excel takes.")


def _restyled(styles: Styles, index: int, edit: Format) -> int:
    entry = styles.copy_of(
        "cellXfs", styles.with_number_format(index, edit.number_format) if edit.number_format else index
    )
    colour = edit.colour and f"FF{edit.colour[1:].upper()}"
    traits = {"b": ("val", edit.bold), "i": ("val", edit.italic), "sz": ("val", edit.size), "color": ("rgb", colour)}
    if changed := {name: trait for name, trait in traits.items() if trait[1] is not None}:
        font = styles.copy_of("fonts", entry.get("fontId", 0))
        for name, (key, value) in changed.items():
            (element := markup.ensure(font, name, _FONT_ORDER)).attrib.clear()
            element.set(key, str(int(value) if isinstance(value, bool) else value))
        entry.attrib.update({"fontId": str(styles.register("fonts", font)), "applyFont": "1"})
    if edit.fill:
        (fill := styles.copy_of("fills", 0)).clear()
        markup.add(markup.add(fill, "patternFill", patternType="solid"), "fgColor", rgb=f"FF{edit.fill[1:].upper()}")
        entry.attrib.update({"fillId": str(styles.register("fills", fill)), "applyFill": "1"})
    for key, setting in (("horizontal", edit.align), ("wrapText", edit.wrap)):
        if setting is not None:
            markup.ensure(entry, "alignment", ["alignment"]).set(
                key, str(int(setting) if isinstance(setting, bool) else setting)
            )
            entry.set("applyAlignment", "1")
    return styles.register("cellXfs", entry)


def _set_column(sheet: Sheet, column: int, width: float | None, restyled: Callable[[int], int] | None) -> None:
    columns = markup.ensure(sheet.frame, "cols", SHEET_ORDER)
    sheet.book.package.edit(sheet.part)
    own = _alone(columns, column)
    if width is not None:
        own.attrib.update({"width": f"{width:g}", "customWidth": "1"})
    if restyled:
        own.set("style", str(restyled(int(own.get("style", 0)))))
    columns[:] = sorted(columns, key=lambda entry: int(entry.get("min", 0)))


def _alone(columns: Element, column: int) -> Element:
    """The entry of that column, parted from the neighbours that shared it."""
    for entry in columns:
        first, last = int(entry.get("min", 0)), int(entry.get("max", 0))
        if first <= column <= last:
            for low, high in ((first, column - 1), (column + 1, last)):
                if low <= high:
                    columns.append(rest := deepcopy(entry))
                    rest.attrib.update({"min": str(low), "max": str(high)})
            entry.attrib.update({"min": str(column), "max": str(column)})
            return entry
    return markup.add(columns, "col", min=column, max=column, width=9.14)
