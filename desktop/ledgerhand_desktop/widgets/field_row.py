"""One value of an invoice: its label, its text, whether it is proven, and why not."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import Callout, Label, ShortLabel, Sign, column, is_enter, row

_LABEL_WIDTH = 7.2  # lines' heights


class _Editor(QLineEdit):
    focused = Signal()
    entered = Signal()
    left = Signal()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.left.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        completer = self.completer()
        popup = completer and completer.popup()
        if not is_enter(event) or (popup and popup.isVisible() and popup.currentIndex().isValid()):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # A held key would accept doubts unseen.
            if popup:
                popup.hide()
            self.entered.emit()


class FieldRow(QWidget):
    def __init__(self, label: str) -> None:
        super().__init__()
        self.editor = _Editor()
        self.editor.setAccessibleName(label)
        self._shown = ""
        self._choices = QStringListModel(self)
        completer = QCompleter(self._choices, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.editor.setCompleter(completer)
        self._sign, self.doubt, self._note = Sign(), Callout(), Label(muted=True, wrap=True, scale=0.92)
        name = ShortLabel(label, muted=True)
        name.setFixedWidth(width := round(_LABEL_WIDTH * self.fontMetrics().height()))
        note = row(self._note, margins=(width + 14, 0, 0, 0))
        self.setLayout(column(row(name, self.editor, self._sign), note, self.doubt, spacing=3))

    @property
    def is_edited(self) -> bool:
        return self.editor.text().strip() != self._shown

    def show_text(self, text: str, force: bool) -> None:
        """What the person is typing is left alone, unless another invoice comes."""
        if force or not self.is_edited or text != self._shown:
            if force or text != self.editor.text():
                self.editor.setText(text)
                self.editor.setCursorPosition(0)
            self._shown = text

    def show_state(
        self, sign: tuple[str, Tone, str], reasons: Sequence[str], note: str, choices: Sequence[str]
    ) -> None:
        self._sign.show_as(*sign)
        self.doubt.say(" ".join(reasons), Tone.DOUBT)
        self.editor.setAccessibleDescription(" ".join(reasons) or sign[2])
        self._note.setText(note)
        self._note.setVisible(bool(note))
        if list(choices) != self._choices.stringList():
            self._choices.setStringList(list(choices))
