"""Adding records to a list so that they look and calculate like those before them."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ledgerhand.workbook.addresses import LAST_COLUMN, LAST_ROW, Area, address
from ledgerhand.workbook.editing.draft import Draft
from ledgerhand.workbook.editing.formula_cells import formula_element
from ledgerhand.workbook.editing.move import Growth, Move
from ledgerhand.workbook.editing.moving import carry_out, is_running
from ledgerhand.workbook.editing.setting import make_way, table_at, write
from ledgerhand.workbook.edits import AppendRows, Content
from ledgerhand.workbook.formulas.tokens import pattern, references, translated
from ledgerhand.workbook.grid import FORMULA, Row, attribute, with_attribute
from ledgerhand.workbook.sheet import Sheet

_MODEL_ROWS = 7
_SUMMING = re.compile(r"\b(SUM|SUBTOTAL|AGGREGATE|SUMIFS?|SUMPRODUCT|COUNT\w*|AVERAGE\w*|MIN|MAX)\(", re.IGNORECASE)


class _Inherited(NamedTuple):
    text: str
    row: int  # the one that it is written for
    is_array: bool = False
    dynamic: bytes | None = None


def append_rows(draft: Draft, edit: AppendRows) -> None:
    sheet = draft.book.sheet(edit.sheet)
    area = Area(edit.header_row, edit.first_column, edit.last_row, edit.last_column)
    columns = range(edit.first_column, edit.last_column + 1)
    if not (1 <= area.top <= area.bottom <= LAST_ROW - len(edit.rows) and 1 <= area.left <= area.right <= LAST_COLUMN):
        raise draft.refusal(sheet, None, f"has no room for {len(edit.rows):,} rows after row {edit.last_row:,}")
    if any(column not in columns for record in edit.rows for column in record):
        raise draft.refusal(sheet, area, "is a list, and a new row has a value outside its columns")
    if not edit.rows:
        return
    new_last = edit.last_row + len(edit.rows)
    model = _Model(sheet, area)
    free, end = _Room(sheet, area, model).measure(len(edit.rows))
    table = table_at(sheet, edit.header_row, edit.first_column)
    if table and new_last > table.body.bottom and sheet.protection is not None:
        raise draft.refusal(sheet, None, f"is protected, so the table {table.name} cannot grow. Unprotect it in Excel")
    growth = Growth(edit.header_row, edit.last_row, new_last, end, area.left, area.right)
    carry_out(draft, Move(sheet.name, edit.last_row + free + 1, len(edit.rows) - free, growth, model.running))
    model = _Model(sheet, area)  # Its formulas may have followed the move.
    rows = []
    for number, record in enumerate(edit.rows, edit.last_row + 1):
        draft.job.check_stop()
        if number <= edit.last_row + free:
            for column in (column for column, content in record.items() if content is not None):
                make_way(draft, sheet, number, column)
        rows.append(_filled(draft, sheet, sheet.grid.row(number), record, model))
        draft.appended.append((sheet.name, number))
    sheet.grid.put(*rows)
    sheet.forget("arrays")
    draft.widen(sheet, area._replace(bottom=new_last))


def _filled(draft: Draft, sheet: Sheet, row: Row, record: Mapping[int, Content], model: "_Model") -> Row:
    row.attributes = with_attribute(row.attributes, b"hidden", None) if row.cells else model.row_attributes
    for column in model.columns:
        ready = row.cells.get(column)
        content = record.get(column)
        if content is None and ready and ready.content:
            continue
        style = (ready and ready.style) or model.style(row.number, column) or sheet.style_at(row, column)
        inherited = model.formulas.get(column) if content is None else None
        if content is not None or inherited or style:
            write(draft, sheet, row, column, content, style)
        if inherited:
            array = b' t="array" ref="%b"' % address(row.number, column).encode() if inherited.is_array else b""
            formula = formula_element(translated(inherited.text, row.number - inherited.row), array)
            cell = row.cells[column]
            row.cells[column] = cell._replace(
                attributes=with_attribute(cell.attributes, b"cm", inherited.dynamic), content=formula
            )
        elif content is None:
            draft.written[sheet.name].discard((row.number, column))
    return row


class _Model:
    """What the last rows have in common. One highlighted or overtyped row among them sets no example."""

    def __init__(self, sheet: Sheet, area: Area) -> None:
        self._sheet = sheet
        self.columns = range(area.left, area.right + 1)
        rows = sheet.grid.rows(max(area.top + 1, area.bottom - 4 * _MODEL_ROWS), area.bottom)
        self._rows = [row for row in rows if self._is_filled(row)][: -_MODEL_ROWS - 1 : -1]  # the last first
        if not self._rows and not has_typed_value(sheet, blank := sheet.grid.row(area.top + 1), self.columns):
            self._rows = [] if is_closing(sheet, blank, self.columns, area.top) else [blank]
        self.formulas = {column: found for column in self.columns if (found := self._formula(column))}
        table = table_at(sheet, area.top, area.left)
        for column, text in enumerate(table.formulas, table.area.left) if table else ():
            if table and text and column in self.columns:
                self.formulas.setdefault(column, _Inherited(text, table.body.top))
        self.running = frozenset(
            column
            for column, formula in self.formulas.items()
            if area.bottom > area.top + 1 and is_running(formula.text, formula.row, column)
        )
        self._styles = {column: self._column_styles(column) for column in self.columns}
        shown = Counter(
            with_attribute(with_attribute(row.attributes, b"hidden", None), b"spans", None) for row in self._rows
        )
        self.row_attributes = with_attribute(shown.most_common(1)[0][0], b"collapsed", None) if shown else b""

    def style(self, row: int, column: int) -> int:
        return self._styles[column][row % 2]

    def _is_filled(self, row: Row) -> bool:
        return any(cell.content for column, cell in row.cells.items() if column in self.columns)

    def _column_styles(self, column: int) -> tuple[int, int]:
        """For even and odd rows, which differ where somebody has banded the list by hand."""
        styles = [(row.number % 2, row.cells[column]) for row in self._rows if column in row.cells]
        even, odd = ({cell.style for parity, cell in styles if parity == wanted} for wanted in (0, 1))
        if len(styles) >= 4 and len(even) == len(odd) == 1:
            return even.pop(), odd.pop()
        filled = [cell for _, cell in styles if cell.content] or [cell for _, cell in styles]
        usual = Counter(cell.style for cell in filled).most_common(1)[0][0] if filled else 0
        return usual, usual

    def _formula(self, column: int) -> _Inherited | None:
        found: dict[str, list[_Inherited]] = {}
        cells = [(row.number, cell) for row in self._rows if (cell := row.cells.get(column)) and cell.content]
        for number, cell in cells:
            text = self._sheet.formula_in(cell, number, column)
            element = FORMULA.search(cell.content)
            # A sum typed as =12.5+3 belongs to its own row, and so does an array that spills.
            if text and element and re.search("[A-Za-z]", text):
                is_array = b'"array"' in element[1]
                if not (is_array and b":" in (attribute(element[1], b"ref") or b"")):
                    inherited = _Inherited(text, number, is_array, attribute(cell.attributes, b"cm"))
                    found.setdefault(pattern(text, number), []).append(inherited)
        if sum(map(len, found.values())) * 2 <= len(cells) - (len(cells) == 2):  # One of two: after an opening balance.
            return None
        return max(found.values(), key=len)[0] if found else None


class _Room:
    """The rows after a list that new records can go into without anything moving."""

    def __init__(self, sheet: Sheet, area: Area, model: _Model) -> None:
        self._sheet, self._area, self._model = sheet, area, model

    def measure(self, wanted: int) -> tuple[int, int]:
        """How many of the wanted rows are free, and the row at which the list's prepared rows end."""
        sheet, last = self._sheet, self._area.bottom
        table = table_at(sheet, self._area.top, self._area.left)
        taken = [*sheet.merges, *sheet.pivots, *(other.area for other in sheet.tables if other != table)]
        below = Area(last + 1, self._area.left, LAST_ROW, self._area.right)
        limit = min((max(area.top, last + 1) for area in taken if area.meets(below)), default=LAST_ROW + 1)
        if table and table.totals_rows:
            limit = min(limit, table.area.bottom)
        end = last
        for row in sheet.grid.rows(last + 1, limit - 1):
            columns = self._model.columns
            if has_typed_value(sheet, row, columns) or is_closing(sheet, row, columns, self._area.top, self._model):
                limit = row.number
                break
            if self._is_prepared(row):
                end = row.number
        end = max(end, min(table.body.bottom, limit - 1)) if table else end
        # One blank row before whatever follows is a spacer, and stays one.
        return min(wanted, max(end, limit - 2) - last), end

    def _is_prepared(self, row: Row) -> bool:
        cells = [(column, cell) for column, cell in row.cells.items() if column in self._model.columns]
        return any(
            cell.content or (cell.style and cell.style == self._model.style(row.number, column))
            for column, cell in cells
        )


def has_typed_value(sheet: Sheet, row: Row, columns: range) -> bool:
    cells = (cell for column, cell in row.cells.items() if column in columns and b"<f" not in cell.content)
    return any(str(value).strip() for cell in cells if (value := sheet.stored(*cell)) is not None)


def is_closing(sheet: Sheet, row: Row, columns: range, header_row: int, model: _Model | None = None) -> bool:
    """Whether the row's formulas speak of the list, rather than of a record that is yet to come."""
    for column in columns:
        cell = row.cells.get(column)
        if text := cell and sheet.formula_in(cell, row.number, column):
            usual = model and model.formulas.get(column)
            if usual and pattern(text, row.number) == pattern(usual.text, usual.row):
                continue
            near = [to.area for to in references(text) if not to.prefix]
            if "#this row" in text.lower() or any(area.bottom == row.number for area in near):
                continue
            if _SUMMING.search(text) or (model and any(header_row < area.bottom < row.number for area in near)):
                return True
    return False
