"""A dialog for each question that the engine asks."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from ledgerhand.ui import ApproveAction, AskHuman, Event, Question, QuestionWithdrawn
from ledgerhand_desktop.bridge.engine import Engine, OpenQuestion
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import engine_word, tr
from ledgerhand_desktop.widgets.dialog import Dialog, choice
from ledgerhand_desktop.widgets.diff_view import DiffView
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import Label, ShortLabel, Sign, made, panel
from ledgerhand_desktop.widgets.workbook_view import WorkbookView

if TYPE_CHECKING:
    from ledgerhand.changes import ApproveChange
    from ledgerhand.changes.plain_files import ApproveFiles
    from ledgerhand.documents.model import Source
    from ledgerhand.ledger import Layout

Asking = tuple[Dialog, Callable[[], Any]]  # with the way to its answer, once it is accepted


class Questions(QObject):
    """Shows an engine's questions over `parent`, and takes them away when Stop withdraws them."""

    def __init__(self, engine: Engine, parent: QWidget, passwords: dict[Source, str] | None = None) -> None:
        super().__init__(parent)
        self._parent, self._passwords = parent, {} if passwords is None else passwords
        self._engine = engine
        self.dialog: Dialog | None = None
        engine.asked.connect(self._ask)
        engine.happened.connect(self._on_event)

    def _ask(self, asked: OpenQuestion) -> None:
        dialog, answer = self._dialog_for(asked.question)

        def finished(accepted: int) -> None:
            self.dialog = None
            asked.answer(answer() if accepted else dialog.refusal())

        self.dialog = dialog
        dialog.finished.connect(finished)
        dialog.open()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, QuestionWithdrawn) and self.dialog:
            self.dialog.reject()

    def _dialog_for(self, question: Question[Any]) -> Asking:
        from ledgerhand.changes import ApproveChange
        from ledgerhand.changes.plain_files import ApproveFiles
        from ledgerhand.invoices.batch import AskPassword
        from ledgerhand.ledger import ChooseColumns, ChooseSheet

        if isinstance(question, ApproveChange):
            return _approval(self._parent, question, by_assistant=self._engine.in_a_tool), lambda: True
        if isinstance(question, ApproveFiles):
            return _file_approval(self._parent, question), lambda: True
        if isinstance(question, ApproveAction):
            return _refusable(self._parent, said(question.text), _text_view(question.detail)), lambda: True
        if isinstance(question, ChooseColumns):
            return columns_dialog(self._parent, question.layout)
        dialog = Dialog(
            self._parent, tr("A question"), question.text if isinstance(question, AskHuman) else said(question.text)
        )
        if isinstance(question, ChooseSheet):
            sheets = choice({name: name for name in question.sheets}, None)
            dialog.lay_out(sheets, yes=tr("Use this sheet"))
            return dialog, sheets.currentData
        if isinstance(question, AskHuman):
            typing = made(
                choice({text: text for text in question.choices}, None), editable=True, accessibleName=tr("Answer")
            )
            dialog.lay_out(typing, yes=tr("Answer"))
            return dialog, typing.currentText
        if isinstance(question, AskPassword):
            typed = made(QLineEdit(echoMode=QLineEdit.EchoMode.Password), accessibleName=tr("Password"))
            dialog.lay_out(typed, yes=tr("Open"), no=tr("Skip this file"))
            dialog.accepted.connect(lambda: self._passwords.update({question.source: typed.text()}))
            return dialog, typed.text
        dialog.lay_out(yes=tr("Yes"), no=tr("No"))
        return dialog, lambda: True


def _approval(parent: QWidget, question: ApproveChange, by_assistant: bool) -> Dialog:
    proposal = question.proposal
    effect = (
        tr("{name} will be deleted.", name=proposal.path.name)
        if proposal.removes
        else tr("This is how {name} will look.", name=proposal.path.name)
    )
    dialog = Dialog(parent, said(proposal.label), " ".join([*map(said, proposal.remarks), effect]), width=56)
    view = WorkbookView()
    view.listing_action.setChecked(True)
    view.show_workbook(proposal.before, proposal.result)
    view.setMinimumHeight(19 * dialog.fontMetrics().height())
    yes = tr("Undo") if proposal.reversal and proposal.reversal.kind == "undo" else tr("Write it")
    dialog.lay_out(
        view, *[dialog.ask_for_reason()] if by_assistant else (), yes=yes, no=tr("Refuse") if by_assistant else ""
    )
    (dialog.no_button if by_assistant else dialog.yes_button).setFocus()
    QTimer.singleShot(0, view, view.go_to_first_change)
    return dialog


def _file_approval(parent: QWidget, question: ApproveFiles) -> Dialog:
    texts = question.changes[0].texts if question.with_diff and len(question.changes) == 1 else None
    if not texts:
        return _refusable(parent, question.text, _text_view("\n".join(question.lines())))
    view = DiffView()
    view.show_texts(*texts)
    view.setMinimumHeight(19 * view.fontMetrics().height())
    return _refusable(parent, question.text, view, width=56)


def _text_view(text: str) -> QWidget | None:
    if not text:
        return None
    view = made(QPlainTextEdit(text, readOnly=True), accessibleName=tr("Details"))
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    lines = sum(len(line) // 70 + 1 for line in text.split("\n"))
    view.setMinimumHeight((min(lines, 20) + 2) * view.fontMetrics().lineSpacing())
    view.setMaximumHeight(view.minimumHeight() if lines < 20 else view.maximumHeight())
    return view


def _refusable(parent: QWidget, title: str, shown: QWidget | None, width: int = 44) -> Dialog:
    dialog = Dialog(parent, title, width=width)
    dialog.lay_out(*filter(None, [shown]), dialog.ask_for_reason(), yes=tr("Yes"), no=tr("Refuse"))
    dialog.no_button.setFocus()  # It comes up by itself, perhaps while the person types.
    return dialog


def columns_dialog(parent: QWidget, layout: Layout) -> Asking:
    from ledgerhand.ledger import ROLES
    from ledgerhand.workbook import column_letters

    text = tr(
        "Say what belongs in each column of {sheet}. It is remembered, also when columns move.", sheet=layout.sheet
    )
    dialog = Dialog(parent, tr("Columns"), text, width=44)
    roles = {"": tr("Leave empty")} | {role: engine_word(name) for role, name in ROLES.items()}
    grid, boxes = QGridLayout(), {}
    grid.setHorizontalSpacing(12)
    for at, column in enumerate(layout.columns):
        boxes[column.index] = box = choice(roles, column.role)
        box.setAccessibleName(column.header)
        examples = tr("a formula") if column.computed else ", ".join(column.examples)
        sign = Sign()
        sign.show_as("" if column.sure else "doubt", Tone.DOUBT, "" if column.sure else tr("In doubt"))
        parts = (
            Label(column_letters(column.index), muted=True),
            ShortLabel(column.header, bold=True),
            ShortLabel(examples, muted=True),
            box,
            sign,
        )
        for place, part in enumerate(parts):
            grid.addWidget(part, at, place)
    grid.setColumnStretch(2, 1)
    grid.setRowStretch(len(layout.columns), 1)
    scroll = QScrollArea(widgetResizable=True)
    scroll.setFrameShape(QFrame.Shape.NoFrame)
    scroll.setWidget(panel(grid))
    scroll.setMinimumHeight(min(grid.sizeHint().height(), 28 * dialog.fontMetrics().height()))
    dialog.lay_out(scroll, yes=tr("Use these"))
    return dialog, lambda: {index: box.currentData() or None for index, box in boxes.items()}
