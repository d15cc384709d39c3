"""The frame that all dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from ledgerhand.errors import LedgerhandError
from ledgerhand.ui import Declined
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import STRETCH, Button, Callout, Label, Part, column, row


class Dialog(QDialog):
    """It never blocks: `open` shows it, and it deletes itself once it is closed."""

    def __init__(self, parent: QWidget, title: str, text: str = "", width: int = 30) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._heading = [Label(title, bold=True, scale=1.2, wrap=True), *([Label(text, wrap=True)] if text else [])]
        self.notice = Callout()
        self.reason: QLineEdit | None = None
        self.setMinimumWidth(width * self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        """It grows with what arrives later, as wrapped text would else be squeezed."""
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        return handled

    def refusal(self) -> object:
        """The answer to the engine's question where the dialog is turned down."""
        return Declined(self.reason.text().strip()) if self.reason else None

    def ask_for_reason(self) -> QLineEdit:
        """A line for `lay_out`. Enter in it turns the dialog down."""
        self.reason = line = QLineEdit(placeholderText=tr("To refuse, say what to do instead"))
        line.setAccessibleName(line.placeholderText())
        line.textChanged.connect(lambda text: self.yes_button.setEnabled(not text.strip()))
        line.returnPressed.connect(self.reject)
        return line

    def accept_after(self, save: Callable[[], object]) -> None:
        """It stays open where that fails, and says why."""
        try:
            save()
        except (LedgerhandError, OSError) as error:
            self.notice.say(said(error), Tone.BAD)
        else:
            self.accept()

    def lay_out(
        self,
        *parts: Part,
        yes: str = "",
        no: str = "",
        run: Callable[[], object] | None = None,
        extra: tuple[Part, ...] = (),
    ) -> None:
        """`yes` names the main button, which accepts the dialog unless it is given something else to run."""
        self.no_button = Button(no or (tr("Cancel") if yes else tr("Close")), self.reject)
        self.yes_button = Button(yes, run or self.accept, primary=True)
        buttons = row(*extra, STRETCH, self.yes_button, self.no_button)
        self.setLayout(column(*self._heading, *parts, self.notice, 4, buttons, spacing=10, margins=(20, 18, 20, 16)))
        self.yes_button.setVisible(bool(yes))


def form(*pairs: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    for text, widget in pairs:
        widget.setAccessibleName(text or widget.accessibleName())
        layout.addRow(Label(text, muted=True), widget)
    return layout


def choice(options: dict[str, str], chosen: str | None) -> QComboBox:
    """The texts by their values. `currentData()` is the chosen value."""
    box = QComboBox(maxVisibleItems=20)
    for value, text in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen or ""), 0))
    return box
