"""The main page: the inbox, the invoice beside its values, and the ledger."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QSplitter, QWidget

from ledgerhand.errors import FileBusy, LedgerhandError, Stopped
from ledgerhand.models import ModelUsed
from ledgerhand.ui import Event
from ledgerhand_desktop.app.booking_bar import BookingBar
from ledgerhand_desktop.app.controls_dialog import ControlsDialog
from ledgerhand_desktop.app.ledger_dialogs import show_report, show_twins
from ledgerhand_desktop.app.ledger_pane import LedgerPane
from ledgerhand_desktop.bridge.items import Group, Item
from ledgerhand_desktop.bridge.pages import Pages
from ledgerhand_desktop.bridge.review import Review
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import plural, totals_text, tr
from ledgerhand_desktop.widgets.agent_panel import AgentPanel, cost_text
from ledgerhand_desktop.widgets.document_pane import DocumentPane
from ledgerhand_desktop.widgets.fields_pane import FieldsPane
from ledgerhand_desktop.widgets.inbox import Inbox
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import Button, Callout, Rule, ToolButton, action, clear, column
from ledgerhand_desktop.widgets.questions import Questions

if TYPE_CHECKING:
    from ledgerhand.changes import Receipt
    from ledgerhand.ledger import Batch


def splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part with its first size, and its share of any more room."""
    made = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for at, (widget, _, stretch) in enumerate(parts):
        made.addWidget(widget)
        made.setStretchFactor(at, stretch)
    made.setSizes([size for _, size, _ in parts])
    return made


class ProjectPage(QWidget):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.review = review = Review(folder, self)
        self.pages = Pages(review.home, self)
        self.questions = Questions(review.engine, self, self.pages.passwords)
        self._follows_doubts = True  # until the person chooses a document
        self._problem: LedgerhandError | None = None
        self.inbox = Inbox(action(self, tr("Add"), self._choose_files, "Ctrl+O"))
        self.document, self.fields, self.ledger = (
            DocumentPane(self.pages, self),
            FieldsPane(review),
            LedgerPane(review, self),
        )
        self.notice = Callout(radius=0, margins=(14, 6, 10, 6))
        book = action(self, tr("Book"), review.book_now, "Ctrl+B")
        undo = action(self, tr("Undo"), lambda: review.reverse(lambda session, path: session.undo(path)), "Ctrl+Z")
        self.assistant = AgentPanel(folder, engine=review.engine)
        self.show_assistant = action(self, tr("Assistant"), self._toggle_assistant, "Ctrl+J")
        self.show_assistant.setCheckable(True)
        tools = (
            ToolButton("controls", action(self, tr("Controls"), self.show_controls, "Ctrl+K"), with_text=True),
            ToolButton("assistant", self.show_assistant, with_text=True),
        )
        self.bar = BookingBar(review, book, undo, action(self, tr("Stop"), self.stop, "Esc"), *tools)
        self.addAction(self.bar.earlier_action)
        self.bar.history_wanted.connect(self.ledger.show_history)
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        invoice = splitter(across, (self.document, 620, 1), (self.fields, 380, 0))
        self.panes = splitter(
            across,
            (self.inbox, 310, 0),
            (splitter(down, (invoice, 440, 3), (self.ledger, 270, 2)), 1000, 1),
            (self.assistant, 330, 0),
        )
        self.assistant.hide()
        self.setLayout(layout := column(self.panes, self.notice, Rule(), self.bar, spacing=0))
        layout.setStretchFactor(self.panes, 1)
        self._connect()
        self._add_list_actions()
        self._show()

    def stop(self) -> None:
        self.review.stop()

    def show_controls(self) -> None:
        try:
            ControlsDialog(self, self.review).open()
        except LedgerhandError as error:
            self._on_failed(error)

    def shut_down(self) -> None:
        self.pages.close()
        self.review.close()

    def add(self, paths: list[Path]) -> None:
        self._follows_doubts = True
        self.say("")
        self.review.add(paths)

    def say(self, text: str, tone: Tone = Tone.MUTED, *offers: tuple[str, Callable[[], object]]) -> None:
        clear(self.notice.buttons)
        for label, run in (*offers, (tr("Dismiss"), lambda: self.say(""))):
            self.notice.buttons.addWidget(Button(label, run, flat=True))
        self.notice.say(text, tone)

    def _connect(self) -> None:
        review = self.review
        review.changed.connect(self._show)
        review.failed.connect(self._on_failed)
        review.was_interrupted.connect(self._on_interrupted)
        review.was_booked.connect(self._on_booked)
        review.was_reversed.connect(self._on_reversed)
        review.engine.happened.connect(self._on_event)
        self.assistant.finished.connect(review.refresh)
        self.inbox.chosen.connect(self._show_chosen)
        self.inbox.view.pressed.connect(self._on_pressed)
        self.inbox.view.activated.connect(
            lambda: None if self.fields.focus_doubt() else self.fields.focus_field("supplier")
        )
        self.fields.pointed.connect(self.document.point_at)
        self.fields.lines.chosen.connect(self.document.point_at_line)
        self.fields.finished.connect(self._next_doubt)
        self.fields.twin_wanted.connect(self._compare)
        self.document.picked.connect(self.fields.fill)
        self.ledger.view.cell_chosen.connect(self._trace)
        action(self, tr("Search"), self.inbox.search.setFocus, "Ctrl+F")
        action(self, tr("Next doubt"), self._next_doubt, "F8")
        action(self, tr("Refresh"), review.refresh, "F5")

    def _toggle_assistant(self) -> None:
        self.assistant.setVisible(self.show_assistant.isChecked())
        (self.assistant if self.show_assistant.isChecked() else self.inbox.view).setFocus()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ModelUsed) and event.sent and self.assistant.isHidden():
            text = tr(
                "Invoices were sent to the model for a second reading ({cost}).", cost=cost_text(self.assistant.usage)
            )
            self.say(text, Tone.MUTED, (tr("Show which"), self.show_assistant.trigger))

    def _add_list_actions(self) -> None:
        view, review, inbox = self.inbox.view, self.review, self.inbox
        action(view, tr("Accept"), lambda: review.accept(inbox.selected), "Ctrl+Return")
        action(
            view,
            tr("Leave out or take back in"),
            lambda: review.leave_out(inbox.selected, not all(item.left_out for item in inbox.selected)),
            "Ctrl+Space",
        )
        action(view, tr("Remove from the list"), lambda: review.remove(inbox.selected), "Del")
        action(view, tr("Split before the page shown"), self._split)
        action(view, tr("Merge into one invoice"), self._merge)

    def _show(self) -> None:
        review, items = self.review, self.review.items
        self.inbox.show_items(items)
        self.ledger.show_state()
        self.bar.show_state(items)
        if self._follows_doubts and items:
            self.inbox.choose_first()
            if review.batch and len(review.batch.entries) == len(review.readings) - len(review.left_out) > 0:
                self._follows_doubts = False
                self.fields.focus_doubt()
        if review.problem is not self._problem:
            self._problem = review.problem
            shown = review.problem and review.workbook and said(review.problem)
            if shown or self.notice.tone is Tone.DOUBT:
                self.say(shown or "", Tone.DOUBT, (tr("Try again"), review.refresh))

    def _show_chosen(self) -> None:
        item = self.inbox.current
        self.document.show_reading(
            item.reading if item else None,
            {doubt.field for doubt in item.doubts} if item else None,
            bool(item and not item.booked),
        )
        self.fields.show_item(item)

    def _on_pressed(self) -> None:
        self._follows_doubts = False
        if place := _place_of(self.inbox.current):
            self.ledger.view.go_to(*place)

    def _next_doubt(self) -> None:
        self._follows_doubts = False
        current = self.inbox.current
        waiting = [item for item in self.inbox.shown if item.group is Group.NEEDS_YOU]
        at = next((at + 1 for at, item in enumerate(waiting) if current and item.key == current.key), 0)
        if waiting:
            self.inbox.choose(waiting[at % len(waiting)].key)
            self.fields.focus_doubt()
        else:
            self.inbox.view.setFocus()

    def _trace(self, sheet: str, row: int, column: int) -> None:
        """From a cell to the invoice behind it, and to the place on its page."""
        shifts = self.review.batch.proposal.result if self.review.batch and self.review.batch.proposal else None
        stored = shifts.earlier_row(sheet, row) if shifts else row
        for item in self.review.items:
            entry, booked = item.entry, item.booked
            is_new = (
                entry
                and entry.outcome == "ready"
                and entry.sheet == sheet
                and entry.row
                and entry.row <= row < entry.row + entry.rows
            )
            if is_new or (booked and booked.sheet == sheet and stored in booked.rows):
                self.inbox.search.clear()
                self.inbox.choose(item.key)
                columns = self.review.batch.layout.columns if self.review.batch else ()
                role = (
                    booked.fields.get(column)
                    if booked
                    else next((own.role for own in columns if own.index == column), None)
                )
                self.document.point_at(role if role and role in item.reading.fields else "")

    def _compare(self) -> None:
        item = self.inbox.current
        if not (item and item.entry):
            return
        booked = (
            other.reading
            for other in self.review.booked
            if other.sheet == item.entry.sheet and item.entry.row in other.rows
        )
        if twin := item.entry.twin or next(booked, None):
            show_twins(self, self.review.home, self.pages, [item.reading, twin])
        elif place := _place_of(item):
            self.ledger.view.go_to(*place, 1)

    def _split(self) -> None:
        item, page = self.inbox.current, self.document.page_number
        if item and not item.booked and page in item.reading.pages[1:]:
            at = item.reading.pages.index(page)
            self.review.regroup([item], [item.reading.pages[:at], item.reading.pages[at:]])
        else:
            self.say(tr("Turn to the page on which the second invoice begins, and split there."))

    def _merge(self) -> None:
        items = [item for item in self.inbox.selected if not item.booked]
        if len(items) > 1 and len({item.reading.source for item in items}) == 1:
            self.review.regroup(items, [sorted(page for item in items for page in item.reading.pages)])
        else:
            self.say(tr("Select the parts of one file that belong together, and merge those."))

    def _choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, tr("Add invoices"), str(self.review.folder))
        self.add([Path(name) for name in names])

    def _on_failed(self, error: LedgerhandError) -> None:
        def wait() -> None:
            self.say("")
            self.review.book_when_free()

        if isinstance(error, Stopped):
            self.say(tr("Stopped. Nothing more was written."))
        elif isinstance(error, FileBusy) and self.review.batch and self.review.batch.proposal:
            self.say(said(error), Tone.BAD, (tr("Book once it is free"), wait))
        else:
            self.say(said(error), Tone.BAD)

    def _on_interrupted(self, paths: list[Path]) -> None:
        self.say(tr("Stopped. What was read so far stays."), Tone.MUTED, (tr("Go on"), lambda: self.add(paths)))

    def _on_booked(self, batch: Batch) -> None:
        assert batch.tie_out
        done = plural(batch.tie_out.count, "{count} invoice is booked.", "{count} invoices are booked.")
        checked = tr(
            "The saved file was read back: the ledger moved by {sums}, and nothing else changed.",
            sums=totals_text(batch.tie_out.moved),
        )
        text = " ".join([done, *(batch.remarks or [checked])])
        self.say(
            text, Tone.BAD if batch.remarks else Tone.GOOD, (tr("Report"), lambda: show_report(self, batch.report))
        )

    def _on_reversed(self, receipt: Receipt) -> None:
        self.say(tr("{label}: done.", label=said(receipt.label)), Tone.GOOD)


def _place_of(item: Item | None) -> tuple[str, int] | None:
    if item and item.booked:
        return item.booked.sheet, item.booked.rows[0]
    return (item.entry.sheet, item.entry.row) if item and item.entry and item.entry.sheet and item.entry.row else None
