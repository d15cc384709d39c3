"""The first page: drop something, open a project, or try the demo."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.look import Tone, tint
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    Button,
    Callout,
    EmptyState,
    Label,
    ShortLabel,
    Sign,
    caption,
    clear,
    column,
    panel,
    row,
)


class _DropZone(EmptyState):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(tint(self.palette(), Tone.ACCENT, 0.55), 1.5, Qt.PenStyle.DashLine))
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 12, 12)


class Welcome(QWidget):
    workbook_wanted = Signal()
    ledger_wanted = Signal()
    demo_wanted = Signal()
    project_chosen = Signal(object)  # its folder

    def __init__(self) -> None:
        super().__init__()
        line = self.fontMetrics().height()
        self.demo_button = Button(tr("Try the demo"), self.demo_wanted.emit)
        buttons = (
            Button(tr("Open a workbook…"), self.workbook_wanted.emit, primary=True),
            Button(tr("Start a new ledger…"), self.ledger_wanted.emit),
            self.demo_button,
        )
        promise = tr("The rows land in your own workbook, and nothing else in it changes.\nNo account is needed.")
        zone = _DropZone("drop", tr("Drop a workbook and invoices here"), promise, *buttons)
        zone.setFixedHeight(15 * line)
        self.notice = Callout()
        self._recent = column(spacing=0)
        title = row(Sign("app", size=round(2.6 * line)), Label("Ledgerhand", bold=True, scale=2), STRETCH, spacing=14)
        middle = panel(column(STRETCH, title, 8, self.notice, zone, 8, self._recent, STRETCH, STRETCH, spacing=10))
        middle.setFixedWidth(40 * line)
        self.setLayout(row(STRETCH, middle, STRETCH))

    def show_recent(self, folders: Sequence[Path]) -> None:
        clear(self._recent)
        if folders:
            self._recent.addWidget(panel(row(Label(tr("Recent projects"), bold=True), margins=(0, 0, 0, 6))))
        for folder in folders:
            button = Button(caption(folder.name), partial(self.project_chosen.emit, folder), flat=True)
            self._recent.addWidget(
                panel(row(Sign("folder"), button, ShortLabel(str(folder.parent), muted=True), STRETCH, spacing=6))
            )
