"""A real sheet as a grid, with its formats, and with what a change would do to it."""

from __future__ import annotations

import time
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QFrame, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.cell_picture import CellLook, cell_picture, shown
from ledgerhand_desktop.widgets.parts import tooltip

if TYPE_CHECKING:
    from ledgerhand.workbook import Cell, CellChange, Result, Sheet

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_SPARE_ROWS, _FEWEST_COLUMNS, _TITLE_ROWS, _MOST_MARKED = 3, 12, 12, 2000
_WIDEST = 3000  # pixels of a merged cell that are drawn
_MOST_PICTURES, _FRAME_SECONDS = 6000, 0.015
_CHANGES_OF_LOOK = (QEvent.Type.PaletteChange, QEvent.Type.FontChange)


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet: Sheet | None = None
        self.new_rows: set[int] = set()
        self.changes: dict[tuple[int, int], CellChange] = {}
        self._size = 0, 0
        self._headers: dict[int, str] = {}
        self.cell = lru_cache(maxsize=8192)(self._read)

    def show_sheet(self, sheet: Sheet | None, result: Result | None) -> None:
        self.beginResetModel()
        self.sheet = sheet
        self.cell.cache_clear()
        name = sheet and sheet.name
        self.new_rows = {row for own, row in result.appended if own == name} if result else set()
        changes = (change for change in (*result.cells, *result.moved) if change.sheet == name) if result else ()
        self.changes = {(change.row, change.column): change for change in changes if change.row not in self.new_rows}
        self._size = (sheet.last_row + _SPARE_ROWS, max(sheet.last_column + 1, _FEWEST_COLUMNS)) if sheet else (0, 0)
        self._headers = _headers_of(sheet) if sheet else {}
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._size[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self._size[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        from ledgerhand.workbook import column_letters

        if orientation is Qt.Orientation.Horizontal:
            return f"{column_letters(section + 1)}  {self._headers.get(section + 1, '')}".strip()
        return f"+ {section + 1}" if section + 1 in self.new_rows else str(section + 1)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        place = index.row() + 1, index.column() + 1
        if role == Role.DisplayRole:
            return shown(self.cell(*place))
        if role != Role.ToolTipRole:
            return None
        cell, change = self.cell(*place), self.changes.get(place)
        before = [tr("Before: {text}", text=shown(change.before) or tr("empty"))] if change else []
        return tooltip("\n".join([shown(cell), *before, *([f"={cell.formula}"] if cell.formula else [])]).strip())

    def look(self, row: int, column: int) -> CellLook:
        change, tables = self.changes.get((row, column)), self.sheet.tables if self.sheet else ()
        is_end = any(table.area.holds(row, column) and not table.body.holds(row, column) for table in tables)
        cell = self.cell(row, column)
        return CellLook(cell, type(cell.stored), is_end, row in self.new_rows, change.before if change else None)

    def _read(self, row: int, column: int) -> Cell:
        assert self.sheet
        return self.sheet.cell(row, column)


def _headers_of(sheet: Sheet) -> dict[int, str]:
    """A table's, or those in the last frozen row, as they scroll out of view."""
    if len(sheet.tables) == 1:
        return dict(enumerate(sheet.tables[0].columns, sheet.tables[0].area.left))
    row = sheet.frozen[0]
    return {column: " ".join(sheet.cell(row, column).text.split()) for column in sheet.grid.row(row).cells}


class _Painter(QStyledItemDelegate):
    """A frame draws new cells only for so long. The rest follow in the next, so that no key has to wait."""

    def __init__(self, model: SheetModel, view: QTableView) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self.pictures: dict[tuple[CellLook, int, int, float], QPixmap] = {}
        self.deadline = 0.0
        self._going_on = QTimer(self, singleShot=True, interval=3)
        self._going_on.timeout.connect(view.viewport().update)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, selected = option.rect, bool(option.state & QStyle.StateFlag.State_Selected)
        look = self._model.look(index.row() + 1, index.column() + 1)._replace(selected=selected)
        key = look, min(area.width(), _WIDEST), min(area.height(), _WIDEST), self._view.devicePixelRatioF()
        if key not in self.pictures and time.monotonic() > self.deadline:
            self._going_on.start()
            return
        if key not in self.pictures:
            self.pictures[key] = cell_picture(*key, self._view.palette(), self._view.font())
        painter.drawPixmap(area.topLeft(), self.pictures[key])


class SheetGrid(QTableView):
    """`show_sheet(sheet, result)` shows a sheet. With a result, the sheet is one of `result.after`."""

    cell_chosen = Signal(int, int)  # row and column, from 1

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.sheet_model = SheetModel(self)
        self.setModel(self.sheet_model)
        self._painter = _Painter(self.sheet_model, self)
        self.setItemDelegate(self._painter)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("The sheet"))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setMinimumSectionSize(0)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().setSectionResizeMode(self.verticalHeader().ResizeMode.Fixed)
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: self.cell_chosen.emit(index.row() + 1, index.column() + 1))

    def show_sheet(self, sheet: Sheet | None, result: Result | None = None) -> None:
        model = self.sheet_model
        same = sheet and model.sheet and (sheet.name, sheet.book.name) == (model.sheet.name, model.sheet.book.name)
        scrolled = self.verticalScrollBar().value()
        self.clearSpans()
        model.show_sheet(sheet, result)
        if not sheet:
            return
        letter = self.fontMetrics().horizontalAdvance("0") * 0.95
        for column in range(min(model.columnCount(), _MOST_MARKED)):
            self.setColumnWidth(column, round((width := sheet.column_width(column + 1)) * letter) + 8 * bool(width))
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(f"+ {model.rowCount()}") + 16)
        for area in sheet.merges[:_MOST_MARKED]:
            if area.size > 1:
                self.setSpan(area.top - 1, area.left - 1, area.bottom - area.top + 1, area.right - area.left + 1)
        self._let_titles_run_on(sheet)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if same else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = self._painter
        if len(painter.pictures) > _MOST_PICTURES:
            painter.pictures = dict(list(painter.pictures.items())[_MOST_PICTURES // 3 :])
        painter.deadline = time.monotonic() + _FRAME_SECONDS
        super().paintEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in _CHANGES_OF_LOOK and hasattr(self, "_painter"):
            self._painter.pictures.clear()
        super().changeEvent(event)

    def go_to(self, row: int, column: int | None = None) -> None:
        index = self.sheet_model.index(row - 1, (column or 1) - 1)
        self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
        self.setCurrentIndex(index) if column else self.clearSelection()

    def _let_titles_run_on(self, sheet: Sheet) -> None:
        """As in Excel, text runs on into the empty cells beside it."""
        model = self.sheet_model
        for row in sheet.grid.rows(1, _TITLE_ROWS):
            filled = sorted(column for column, cell in row.cells.items() if cell.content)
            for column, following in zip(filled, [*filled[1:], model.columnCount() + 1], strict=False):
                cell, count = model.cell(row.number, column), 1
                needed = (
                    self.fontMetrics().horizontalAdvance(cell.text) * max(cell.style.size / 10, 1)
                    if isinstance(cell.stored, str)
                    else 0
                )
                while (
                    column + count < following
                    and needed > sum(self.columnWidth(column - 1 + at) for at in range(count)) - 10
                ):
                    count += 1
                if count > 1 and not any(area.top <= row.number <= area.bottom for area in sheet.merges):
                    self.setSpan(row.number - 1, column - 1, 1, count)
