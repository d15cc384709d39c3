"""The strip along the bottom: what would be booked, the progress, Stop, Undo and Book."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QProgressBar, QWidget

from ledgerhand.ui import Progress
from ledgerhand_desktop.bridge.items import Group, Item
from ledgerhand_desktop.bridge.review import Review
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import count_text, engine_word, plural, time_text, totals_text, tr
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    Button,
    ShortLabel,
    ToolButton,
    action,
    caption,
    made,
    on_surface,
    row,
    tooltip,
    with_keys,
)

if TYPE_CHECKING:
    from ledgerhand.changes import Receipt


_MOST_IN_THE_MENU, _PROGRESS_MS = 8, 70


class BookingBar(QWidget):
    history_wanted = Signal()

    def __init__(self, review: Review, book: QAction, undo: QAction, stop: QAction, *tools: QWidget) -> None:
        super().__init__()
        on_surface(self)
        self._review, self._undo = review, undo
        self._progress: Progress | None = None
        self._items: list[Item] = []
        self.summary = ShortLabel()
        self._bar = made(QProgressBar(), textVisible=False, accessibleName=tr("Progress"))
        self._bar.setFixedWidth(160)
        self.stop_button, self.undo_button = Button(tr("Stop"), stop.trigger), Button(tr("Undo…"), undo.trigger)
        self.undo_menu = QMenu(self)
        self.earlier_action = action(self, tr("Undo an earlier change"), self._open_menu, "Alt+Z")
        self._earlier = ToolButton("up", self.earlier_action)
        self.book_button = Button("", book.trigger, primary=True)
        self.book_button.setMinimumWidth(7 * self.fontMetrics().height())
        for button, does in ((self.stop_button, stop), (self.undo_button, undo), (self.book_button, book)):
            button.setToolTip(tooltip(with_keys(does)))
        self.setLayout(
            row(
                self.summary,
                STRETCH,
                self._bar,
                *tools,
                6,
                self.stop_button,
                row(self.undo_button, self._earlier, spacing=0),
                self.book_button,
                margins=(14, 8, 12, 8),
            )
        )
        self._catching_up = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._catching_up.timeout.connect(self.show_state)
        review.progressed.connect(self._on_progress)
        review.engine.busy_changed.connect(self.show_state)

    def show_state(self, items: list[Item] | None = None) -> None:
        self._items = self._items if items is None else items
        review = self._review
        busy, batch = review.engine.busy, review.batch
        self._progress = self._progress if busy else None
        self._bar.setVisible(busy)
        self._bar.setRange(0, (self._progress and self._progress.total) or 0)
        self._bar.setValue(self._progress.done if self._progress else 0)
        self.stop_button.setEnabled(busy or review.is_waiting)
        for part in (self._undo, self.undo_button, self.earlier_action):
            part.setEnabled(bool(self._standing))
        count = batch.tie_out.count if batch and batch.tie_out else 0
        self.book_button.setText(tr("Book {count}", count=count_text(count)) if count else tr("Book"))
        self.book_button.setEnabled(review.can_book)
        self.summary.setText(self._text())

    @property
    def _standing(self) -> list[Receipt]:
        return [receipt for receipt in reversed(self._review.history) if not receipt.undone and receipt.kind != "undo"]

    def _list_changes(self) -> None:
        def undo(number: int) -> None:
            self._review.reverse(lambda session, book: session.undo(book, number))

        self.undo_menu.clear()
        for receipt in self._standing[:_MOST_IN_THE_MENU]:
            self.undo_menu.addAction(
                caption(f"{said(receipt.label)}\t{time_text(receipt.time)}"), partial(undo, receipt.id)
            )
        self.undo_menu.addSeparator()
        self.undo_menu.addAction(tr("History and backups…"), self.history_wanted.emit)

    def _open_menu(self) -> None:
        self._list_changes()
        size = self.undo_menu.sizeHint()
        self.undo_menu.popup(
            self._earlier.mapToGlobal(QPoint(self._earlier.width() - size.width(), -size.height() - 4))
        )

    def _text(self) -> str:
        review, progress = self._review, self._progress
        if progress and progress.total:
            return tr(
                "{activity}: {done} of {total}",
                activity=engine_word(progress.activity),
                done=count_text(progress.done),
                total=count_text(progress.total),
            )
        if review.is_waiting and review.book:
            return tr(
                "Waiting for {name} to be closed. The invoices are booked as soon as it is.", name=review.book.name
            )
        waiting = sum(item.group is Group.NEEDS_YOU for item in self._items)
        rest = plural(waiting, "{count} needs you.", "{count} need you.") if waiting else ""
        if not (tie := review.batch and review.batch.tie_out):
            return rest or (
                tr("Nothing is waiting to be booked.") if review.book else tr("Choose the workbook to book into.")
            )
        invoices = plural(
            tie.count, "{count} invoice, {sums}.", "{count} invoices, {sums}.", sums=totals_text(tie.invoiced)
        )
        moved = tr("The ledger moves by {sums}.", sums=totals_text(tie.moved) + engine_word(tie.basis))
        return f"{invoices} {moved} {rest}"

    def _on_progress(self, progress: Progress) -> None:
        self._progress = None if progress.done == progress.total else progress
        if not self._catching_up.isActive():
            self._catching_up.start()
