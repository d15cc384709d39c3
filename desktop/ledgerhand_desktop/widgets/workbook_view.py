"""A workbook with its sheet tabs, and the list of everything that a change would alter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QFrame, QListView, QTabBar, QWidget

from ledgerhand_desktop.bridge.wording import plural, tr
from ledgerhand_desktop.widgets.cell_picture import shown
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    Label,
    Part,
    Rule,
    ToolButton,
    action,
    caption,
    column,
    on_surface,
    pane_head,
    panel,
    row,
)
from ledgerhand_desktop.widgets.sheet_grid import SheetGrid

if TYPE_CHECKING:
    from ledgerhand.workbook import CellChange, Result, Workbook


class _Changes(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.changes: Sequence[CellChange] = ()

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex | None = None) -> int:
        return len(self.changes)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        from ledgerhand.workbook import address

        if role != Qt.ItemDataRole.DisplayRole:
            return None
        change = self.changes[index.row()]
        texts = (shown(cell) or tr("empty") for cell in (change.before, change.after))
        return f"{change.sheet}!{address(change.row, change.column)}   {'  →  '.join(texts)}"


class WorkbookView(QWidget):
    cell_chosen = Signal(str, int, int)

    def __init__(self, *tools: Part) -> None:
        super().__init__()
        on_surface(self)
        self._workbook: Workbook | None = None
        self._result: Result | None = None
        self.grid, self.tabs = SheetGrid(), QTabBar(expanding=False)
        self.grid.cell_chosen.connect(lambda row, column: self.cell_chosen.emit(self.sheet_name, row, column))
        self.tabs.setAccessibleName(tr("Sheets"))
        self.tabs.currentChanged.connect(self._show_sheet)
        self._changes = _Changes(self)
        listing = QListView(uniformItemSizes=True)
        listing.setModel(self._changes)
        listing.setFrameShape(QFrame.Shape.NoFrame)
        listing.setAccessibleName(tr("Changed cells"))
        listing.selectionModel().currentChanged.connect(self._on_change_chosen)
        heading = row(Label(tr("Before and after"), muted=True), margins=(8, 6, 0, 0))
        self._side = panel(row(Rule(vertical=True), column(heading, listing, spacing=2), spacing=0))
        self._side.setFixedWidth(self.fontMetrics().height() * 21)
        self.listing_action = action(self, "", self._show_listing)
        self.listing_action.setCheckable(True)
        self._toggle = ToolButton("columns", self.listing_action, with_text=True)
        head = pane_head(*tools[:1], 8, self.tabs, STRETCH, self._toggle, *tools[1:])
        self.setLayout(column(head, Rule(), row(self.grid, self._side, spacing=0), spacing=0))
        self.show_workbook(None)

    @property
    def sheet_name(self) -> str:
        return str(self.tabs.tabData(self.tabs.currentIndex()) or "")

    def show_workbook(self, workbook: Workbook | None, result: Result | None = None) -> bool:
        """With a result, it is shown as that leaves it. False where nothing is new."""
        workbook = result.after if result else workbook
        if workbook and workbook is self._workbook and result is self._result:
            return False
        self._workbook, self._result, current = workbook, result, self.sheet_name
        appended = set(result.appended) if result else set()
        edited = [change for change in result.cells if (change.sheet, change.row) not in appended] if result else []
        self._changes.beginResetModel()
        self._changes.changes = list(dict.fromkeys([*result.new_errors, *edited, *result.moved])) if result else ()
        self._changes.endResetModel()
        count = len(self._changes.changes)
        text = (
            plural(count, "{count} cell changes", "{count} cells change")
            if edited
            else plural(count, "{count} total moves", "{count} totals move")
        )
        errors = (
            plural(len(result.new_errors), "{count} new error", "{count} new errors")
            if result and result.new_errors
            else ""
        )
        self.listing_action.setText(", ".join(filter(None, (text, errors))))
        self.listing_action.setChecked(self.listing_action.isChecked() or bool(errors))
        self._show_listing()
        touched = {sheet for sheet, _ in appended} | {change.sheet for change in self._changes.changes}
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for sheet in (
            sheet for sheet in (workbook.sheets if workbook else ()) if not sheet.hidden or sheet.name in touched
        ):
            self.tabs.setTabData(
                at := self.tabs.addTab(caption(sheet.name) + " •" * (sheet.name in touched)), sheet.name
            )
            if sheet.name == current:
                self.tabs.setCurrentIndex(at)
        self.tabs.blockSignals(False)
        self._show_sheet()
        return True

    def go_to(self, sheet: str, row: int, column: int | None = None) -> None:
        for at in range(self.tabs.count()):
            if self.tabs.tabData(at) == sheet:
                self.tabs.setCurrentIndex(at)
                self.grid.go_to(row, column)

    def go_to_first_change(self) -> None:
        if self._result and self._result.appended:
            self.go_to(*self._result.appended[0])
        elif self._changes.changes:
            first = self._changes.changes[0]
            self.go_to(first.sheet, first.row, first.column)
        elif sheet := self.grid.sheet_model.sheet:
            self.go_to(sheet.name, sheet.last_row)

    def _show_listing(self) -> None:
        self._toggle.setVisible(bool(self._changes.changes))
        self._side.setVisible(bool(self._changes.changes) and self.listing_action.isChecked())

    def _show_sheet(self) -> None:
        self.grid.show_sheet(self._workbook.find_sheet(self.sheet_name) if self._workbook else None, self._result)

    def _on_change_chosen(self, index: QModelIndex) -> None:
        if index.isValid():
            change = self._changes.changes[index.row()]
            self.go_to(change.sheet, change.row, change.column)
