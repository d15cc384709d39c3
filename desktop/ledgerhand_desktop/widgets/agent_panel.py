"""The assistant, as a widget for any PySide6 app."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeyEvent
from PySide6.QtWidgets import QFileDialog, QMenu, QPlainTextEdit, QStackedWidget, QWidget

from ledgerhand.agent.events import Compacted, PlanChanged, PlanStep, RunResult, ToolFinished, ToolStarted
from ledgerhand.errors import LedgerhandError
from ledgerhand.models.messages import ModelUsed, Retrying, TextArrived, Usage
from ledgerhand.ui import DraftWritten, Event
from ledgerhand_desktop.bridge.engine import Engine
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import count_text, number_text, time_text, tr
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    Button,
    EmptyState,
    Label,
    ShortLabel,
    Sign,
    ToolButton,
    action,
    caption,
    clear,
    column,
    is_enter,
    on_surface,
    pane_head,
    panel,
    row,
)
from ledgerhand_desktop.widgets.questions import Questions
from ledgerhand_desktop.widgets.transcript import Transcript

if TYPE_CHECKING:
    from ledgerhand import Session
    from ledgerhand.agent.history import Summary

_MOST_EARLIER, _MOST_STEPS = 20, 12


class _Prompt(QPlainTextEdit):
    def __init__(self, send: Callable[[], object]) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=tr("Ask, or say what to do"))
        self._send = send
        self.setAccessibleName(tr("Your message"))
        self.setFixedHeight(4 * self.fontMetrics().height() + 8)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._send()
        else:
            super().keyPressEvent(event)


class AgentPanel(QWidget):
    finished = Signal(object)  # a RunResult

    def __init__(
        self, folder: str | Path, parent: QWidget | None = None, *, engine: Engine | None = None, **arguments: Any
    ) -> None:
        """`arguments` are the session's. Whoever brings an `engine` also shows its questions, and has Esc stop it."""
        super().__init__(parent)
        on_surface(self)
        self._folder, self.running, self.usage = Path(folder), False, Usage()
        self._attached: list[Path] = []
        self.engine = engine or Engine(self._folder, self, **arguments)
        if not engine:
            self.questions = Questions(self.engine, self)
            action(self, tr("Stop"), self.stop, "Esc")
        self.transcript, self.prompt, self.cost = Transcript(), _Prompt(self._submit), ShortLabel(muted=True)
        self._attachments, self._views = ShortLabel(muted=True), QStackedWidget()
        example = tr("For example: “Book the March invoices, and chart fuel by month.”")
        self._views.addWidget(EmptyState("assistant", tr("Ask about your books"), example))
        self._views.addWidget(self.transcript)
        self.button = Button("", lambda: self.stop() if self.running else self._submit())
        self._earlier = QMenu(self)
        self.head = row(
            ToolButton("plus", action(self, tr("New conversation"), lambda: self.open_conversation(None))),
            ToolButton("history", action(self, tr("Earlier conversations"), self._list_earlier)),
            spacing=2,
        )
        attach = ToolButton("document", action(self, tr("Attach files"), self._attach))
        self.plan = column(spacing=3)
        typing = column(
            self.plan,
            self.prompt,
            row(attach, self._attachments, STRETCH, self.button),
            margins=(10, 4, 10, 8),
            spacing=6,
        )
        head = pane_head(Label(tr("Assistant"), bold=True), 6, self.cost, STRETCH, self.head)
        self.setLayout(layout := column(head, self._views, typing, spacing=0))
        layout.setStretchFactor(self._views, 1)
        self.setFocusProxy(self.prompt)
        self.prompt.textChanged.connect(self._warm_up, Qt.ConnectionType.SingleShotConnection)
        self.engine.happened.connect(self._on_event)
        self._set_running(False)

    def send(self, text: str, attachments: Sequence[Path] = ()) -> None:
        """While the assistant works, this steers it."""
        self._note("\n".join([text, *(file.name for file in attachments)]), Tone.ACCENT)
        if self.running and not attachments and self.engine.steer(text):
            return
        self._set_running(True)
        self.engine.call(lambda session: session.send(text, attachments), self._on_finished, self._on_failed)

    def stop(self) -> None:
        self.engine.stop()

    def open_conversation(self, identity: str | None) -> None:
        def load(session: Session) -> list[dict[str, Any]]:
            session.assistant.open(identity)
            return list(opened.entries) if (opened := session.assistant.conversation) else []

        self.engine.call(load, self._replay, self._on_failed)

    def _warm_up(self) -> None:
        self.engine.call(lambda session: session.warm_up(), lambda _: None, lambda _: None)

    def _submit(self) -> None:
        if text := self.prompt.toPlainText().strip():
            attached, self._attached = self._attached, []
            self.prompt.clear()
            self._attachments.clear()
            self.send(text, attached)

    def _attach(self) -> None:
        self._attached += map(Path, QFileDialog.getOpenFileNames(self, tr("Attach files"), str(self._folder))[0])
        self._attachments.setText(", ".join(file.name for file in self._attached))

    def _list_earlier(self) -> None:
        def show(found: list[Summary]) -> None:
            self._earlier.clear()
            for summary in found[:_MOST_EARLIER]:
                title = caption(f"{summary.title[:50]}\t{time_text(summary.time)}")
                self._earlier.addAction(title, partial(self.open_conversation, summary.id))
            if not found:
                self._earlier.addAction(tr("There are none yet")).setEnabled(False)
            self._earlier.popup(self.mapToGlobal(self._views.pos()))

        self.engine.call(lambda session: session.assistant.conversations(), show, self._on_failed)

    def _replay(self, entries: list[dict[str, Any]]) -> None:
        self.transcript.clear()
        clear(self.plan)
        self._views.setCurrentIndex(int(bool(entries)))
        for role, block in ((e["role"], block) for e in entries if not e.get("unseen") for block in e["content"]):
            if block["type"] == "tool_use":
                self.transcript.begin_step(block["id"], block["name"], json.dumps(block["input"], ensure_ascii=False))
            elif block["type"] == "tool_result":
                self.transcript.end_step(block["tool_use_id"], block["content"][0]["text"], block["is_error"])
            elif block["type"] == "text":
                self._note(block["text"], Tone.ACCENT) if role == "user" else self.transcript.reply(block["text"])

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TextArrived) and not event.thinking:
            self.transcript.reply(event.text)
        elif isinstance(event, ToolStarted):
            self.transcript.begin_step(
                event.call.id, event.call.name, json.dumps(event.call.arguments, ensure_ascii=False)
            )
        elif isinstance(event, ToolFinished):
            self.transcript.end_step(event.call.id, event.result.text, event.result.is_error)
        elif isinstance(event, Retrying):
            self.transcript.void_reply()
            self._note(f"{event.cause} {tr('Trying again…')}", Tone.MUTED)
        elif isinstance(event, PlanChanged):
            self._show_plan(event.steps)
        elif isinstance(event, DraftWritten):
            QDesktopServices.openUrl(QUrl.fromLocalFile(event.path))
        elif isinstance(event, Compacted):
            self._note(tr("The conversation was long, and goes on from a summary."), Tone.MUTED)
        elif isinstance(event, ModelUsed):
            self.usage = self.usage.plus(event.usage)
            self.cost.setText(cost_text(self.usage))
            if event.sent:
                self._note(
                    tr("Sent to the model: {what} ({cost})", what=event.sent, cost=cost_text(event.usage)), Tone.MUTED
                )

    def _show_plan(self, steps: Sequence[PlanStep]) -> None:
        signs = {
            "done": ("check", Tone.GOOD, tr("Done")),
            "now": ("right", Tone.ACCENT, tr("Now")),
            "later": ("more", Tone.MUTED, tr("Later")),
        }
        clear(self.plan)
        for step in steps[:_MOST_STEPS]:
            (sign := Sign()).show_as(*signs[step.state])
            text = ShortLabel(step.text, muted=step.state == "done", bold=step.state == "now")
            self.plan.addWidget(panel(row(sign, text, STRETCH, margins=(4, 0, 0, 0))))

    def _on_finished(self, result: RunResult) -> None:
        self._set_running(False)
        if result.status != "completed":
            self._note(said(result.text), Tone.MUTED if result.status == "stopped" else Tone.BAD)
        self.finished.emit(result)

    def _on_failed(self, error: LedgerhandError) -> None:
        self._on_finished(RunResult("failed", str(error), Usage(), ""))

    def _note(self, text: str, tone: Tone) -> None:
        self._views.setCurrentWidget(self.transcript)
        self.transcript.note(text, tone)

    def _set_running(self, running: bool) -> None:
        self.running = running
        self.button.setText(tr("Stop") if running else tr("Send"))


def cost_text(usage: Usage) -> str:
    if usage.cost is None:
        return tr("{count} tokens", count=count_text(usage.input_tokens + usage.output_tokens))
    return f"${number_text(round(usage.cost, 3))}"
