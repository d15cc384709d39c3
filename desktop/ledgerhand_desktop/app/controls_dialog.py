"""The dialog for a project's controls and memory."""

from collections.abc import Iterable

from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from ledgerhand.agent.memory import Memory
from ledgerhand.models.policy import current_policy
from ledgerhand_desktop.bridge.controls import Controls
from ledgerhand_desktop.bridge.review import Review
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.dialog import Dialog, choice, form
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import STRETCH, Button, ToolButton, action, made, panel, row

_BETWEEN = " | "  # No file's name has it.


class ControlsDialog(Dialog):
    def __init__(self, parent: QWidget, review: Review) -> None:
        super().__init__(parent, tr("Controls"), tr("They hold for this project. Separate several names with |."), 42)
        self._review, self._memory, now = review, Memory(review.store), review.controls
        self.workbooks, self.sheets = _names(now.writable_workbooks, tr("All")), _names(now.writable_sheets, tr("All"))
        self.folders, self.watched = _names(now.read_paths, tr("None")), _names([now.watched], tr("None"))
        self.protect = _switch(tr("Never overwrite a formula"), now.protect_formulas)
        self.excel_first = _switch(tr("Read the workbook before any document"), now.excel_first)
        self.autonomous = _switch(tr("Write without asking (deleting always asks)"), now.autonomous)
        locked = current_policy().locked.get("second_reader")
        sent = {"never": tr("None"), "doubt": tr("Those in doubt"), "always": tr("All")}
        self.second_reader = choice(sent, locked or now.second_reader)
        self.second_reader.setEnabled(not locked)
        self.budget = QDoubleSpinBox(prefix="$", maximum=9999, value=float(now.max_cost or 0))
        self.budget.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.budget.setSpecialValueText(tr("No limit"))
        self.remembers = _switch(tr("Start each conversation with these notes"), self._memory.is_on)
        self.notes = QPlainTextEdit(
            "\n".join(self._memory.notes), tabChangesFocus=True, placeholderText=tr("One on each line")
        )
        self.notes.setFixedHeight(5 * self.fontMetrics().height())
        self.always_ask = _names(now.always_ask, tr("Such as {names}", names="run_shell | web_* | *rm *"))
        self.checks = _names(now.checks, tr("Such as {names}", names="syntax | tests | bandit"))
        agents = {"": "Ledgerhand", "claude-code": "Claude Code", "codex": "Codex", "openhands": "OpenHands"}
        self.runtime = choice(agents, now.runtime)
        self.runtime.currentIndexChanged.connect(self._on_runtime)
        self.forget_button = Button(tr("Forget the sign-ins to websites"), self._forget)
        booking = form(
            (tr("Workbooks that may change"), self.workbooks),
            (tr("Sheets that may change"), self.sheets),
            ("", self.protect),
            (tr("Watch a folder for invoices"), self._with_browsing(self.watched, adds=False)),
            (tr("Invoices sent to the model"), self.second_reader),
            (tr("Budget for each message"), self.budget),
        )
        assisting = form(
            (tr("The assistant may also read"), self._with_browsing(self.folders, adds=True)),
            ("", self.excel_first),
            ("", self.autonomous),
            (tr("Memory"), self.remembers),
            (tr("Notes"), self.notes),
        )
        further = form(
            (tr("Always ask before"), self.always_ask),
            (tr("Checks after changes"), self.checks),
            (tr("Agent"), self.runtime),
            ("", panel(row(self.forget_button, STRETCH))),
        )
        tabs, pages = QTabBar(expanding=False), QStackedWidget()
        for title, fields in ((tr("Booking"), booking), (tr("Assistant"), assisting), (tr("Code and web"), further)):
            fields.setContentsMargins(0, 6, 0, 0)
            tabs.addTab(title)
            pages.addWidget(panel(fields))
        tabs.currentChanged.connect(pages.setCurrentIndex)
        self.lay_out(tabs, pages, yes=tr("Save"), run=lambda: self.accept_after(self._save))

    def _on_runtime(self) -> None:
        text = tr(
            "It works on a copy of the project, and its changes come back for your approval. What else it can "
            "reach on this PC is up to that program."
        )
        self.notice.say(text if self.runtime.currentData() else "", Tone.DOUBT)

    def _forget(self) -> None:
        self.forget_button.setEnabled(False)
        self._review.engine.call(lambda session: session.forget_sign_in(), lambda _: None, self._review.failed.emit)

    def _with_browsing(self, line: QLineEdit, adds: bool) -> QWidget:
        def browse() -> None:
            if name := QFileDialog.getExistingDirectory(self, tr("Choose a folder"), str(self._review.folder)):
                line.setText(_BETWEEN.join([*((adds and _listed(line)) or ()), name]))

        return panel(row(line, ToolButton("folder", action(self, tr("Choose a folder"), browse)), spacing=4))

    def _save(self) -> None:
        notes = [line.strip() for line in self.notes.toPlainText().splitlines() if line.strip()]
        self._memory.keep(notes, self.remembers.isChecked())
        self._review.set_controls(
            Controls(
                excel_first=self.excel_first.isChecked(),
                autonomous=self.autonomous.isChecked(),
                protect_formulas=self.protect.isChecked(),
                writable_workbooks=_listed(self.workbooks),
                writable_sheets=_listed(self.sheets),
                read_paths=_listed(self.folders),
                max_cost=f"{self.budget.value():.2f}" if self.budget.value() else "",
                second_reader=self.second_reader.currentData(),
                always_ask=_listed(self.always_ask),
                checks=_listed(self.checks),
                runtime=self.runtime.currentData(),
                watched=self.watched.text().strip(),
            )
        )


def _switch(text: str, on: bool) -> QCheckBox:
    return made(QCheckBox(text), checked=on)


def _names(names: Iterable[str] | None, otherwise: str) -> QLineEdit:
    return QLineEdit(_BETWEEN.join(names or ()), placeholderText=otherwise)


def _listed(line: QLineEdit) -> list[str] | None:
    return [name.strip() for name in line.text().split("|") if name.strip()] or None
