"""An invoice's line items, as a small table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from ledgerhand_desktop.bridge.wording import number_text, tr
from ledgerhand_desktop.widgets.parts import tooltip

if TYPE_CHECKING:
    from ledgerhand.invoices.model import Line

_MOST_IN_VIEW = 10


class LineItems(QTreeWidget):
    chosen = Signal(object)  # a Line

    def __init__(self) -> None:
        super().__init__()
        self._lines: Sequence[Line] = ()
        self.setAccessibleName(tr("Line items"))
        self.setHeaderLabels([tr("Line items"), tr("Quantity"), tr("Amount")])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.currentItemChanged.connect(self._on_current)

    def show_lines(self, lines: Sequence[Line]) -> None:
        self.setVisible(bool(lines))
        if lines == self._lines:
            return
        self.clear()
        self._lines = lines
        for line in lines:
            quantity = "" if line.quantity is None else number_text(line.quantity, 0)
            entry = QTreeWidgetItem(self, [line.description, quantity, number_text(line.amount)])
            entry.setToolTip(0, tooltip(line.description))
            for place in (1, 2):
                entry.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        rows = min(len(lines), _MOST_IN_VIEW) * max(self.sizeHintForRow(0), 0)
        self.setFixedHeight(self.header().sizeHint().height() + rows + 4)

    def _on_current(self, entry: QTreeWidgetItem | None) -> None:
        if entry:
            self.chosen.emit(self._lines[self.indexOfTopLevelItem(entry)])
