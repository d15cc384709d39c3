"""A real sheet as a grid, with its formats, and with what a change would do to it."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.look import Tone, colour, is_dark, mix, scaled_font, tint
from ledgerhand_desktop.widgets.parts import tooltip

if TYPE_CHECKING:
    from ledgerhand.workbook import Cell, CellChange, Result, Sheet

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_SPARE_ROWS, _FEWEST_COLUMNS, _TITLE_ROWS, _MOST_MARKED = 3, 12, 12, 2000


def shown(cell: Cell) -> str:
    return tr("Excel will calculate this") if cell.pending else cell.text


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet: Sheet | None = None
        self.new_rows: set[int] = set()
        self.changes: dict[tuple[int, int], CellChange] = {}
        self._size = 0, 0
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
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._size[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self._size[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        from ledgerhand.workbook import column_letters

        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role != Role.DisplayRole:
            return None
        if orientation is Qt.Orientation.Horizontal:
            return column_letters(section + 1)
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

    def _read(self, row: int, column: int) -> Cell:
        assert self.sheet
        return self.sheet.cell(row, column)


class _Painter(QStyledItemDelegate):
    def __init__(self, model: SheetModel, view: QTableView) -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, palette = self._model, self._view.palette()
        place = row, column = index.row() + 1, index.column() + 1
        cell, change = model.cell(*place), model.changes.get(place)
        tables = [table for table in (model.sheet.tables if model.sheet else ()) if table.area.holds(row, column)]
        is_end = any(not table.body.holds(row, column) for table in tables)
        ground = (
            QColor(cell.style.fill)
            if cell.style.fill
            else tint(palette, Tone.TEXT, 0.08)
            if is_end
            else palette.base().color()
        )
        ink = _legible(QColor(cell.style.colour) if cell.style.colour else None, ground, colour(palette, Tone.TEXT))
        if row in model.new_rows or change:
            ground, ink = (
                tint(palette, Tone.DOUBT if change else Tone.GOOD, 0.24 if is_dark(palette) else 0.13),
                colour(palette, Tone.TEXT),
            )
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.fillRect(option.rect, mix(ground, colour(palette, Tone.ACCENT), 0.2) if selected else ground)
        if "bottom" in cell.style.borders or "top" in cell.style.borders:
            edge = option.rect.bottom() if "bottom" in cell.style.borders else option.rect.top()
            painter.fillRect(QRect(option.rect.left(), edge, option.rect.width(), 1), tint(palette, Tone.TEXT, 0.25))
        font = scaled_font(
            self._view.font(),
            min(max(cell.style.size / 11, 0.9), 1.3) * 0.95,
            cell.style.bold or is_end or bool(change),
        )
        font.setItalic(cell.style.italic or cell.pending)
        font.setUnderline(cell.link is not None)
        self._write(painter, option.rect.adjusted(5, 0, -5, 0), cell, font, ink, change)

    def _write(
        self, painter: QPainter, area: QRect, cell: Cell, font: QFont, ink: QColor, change: CellChange | None
    ) -> None:
        metrics = QFontMetrics(font)
        text = metrics.elidedText(" ".join(shown(cell).split()), Qt.TextElideMode.ElideRight, area.width())
        align = cell.style.align or ("right" if isinstance(cell.stored, float) else "left")
        flags = {
            "left": Qt.AlignmentFlag.AlignLeft,
            "center": Qt.AlignmentFlag.AlignHCenter,
            "right": Qt.AlignmentFlag.AlignRight,
        }
        painter.setFont(font)
        painter.setPen(ink)
        painter.drawText(area, flags[align] | Qt.AlignmentFlag.AlignVCenter, text)
        old = shown(change.before) if change else ""
        if old and align != "center" and metrics.horizontalAdvance(f"{old} {text}") < area.width():
            font.setStrikeOut(True)
            font.setBold(False)
            painter.setFont(font)
            painter.setPen(colour(self._view.palette(), Tone.MUTED))
            painter.drawText(area, flags["left" if align == "right" else "right"] | Qt.AlignmentFlag.AlignVCenter, old)


def _legible(wanted: QColor | None, ground: QColor, usual: QColor) -> QColor:
    """A sheet's colours were chosen for white paper, and can vanish in a dark theme."""
    for ink in (wanted, usual):
        if ink and abs(ink.lightness() - ground.lightness()) > 90:
            return ink
    return QColor("#111111" if ground.lightness() > 128 else "#f4f4f4")


class SheetGrid(QTableView):
    """`show_sheet(sheet, result)` shows a sheet. With a result, the sheet is one of `result.after`."""

    cell_chosen = Signal(int, int)  # row and column, from 1

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.sheet_model = SheetModel(self)
        self.setModel(self.sheet_model)
        self.setItemDelegate(_Painter(self.sheet_model, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("The sheet"))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setMinimumSectionSize(0)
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
