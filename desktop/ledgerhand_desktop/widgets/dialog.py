"""The frame that all dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.parts import STRETCH, Button, Label, Part, column, row


class Dialog(QDialog):
    """It never blocks: `open` shows it, and it deletes itself once it is closed."""

    def __init__(self, parent: QWidget, title: str, text: str = "", width: int = 30) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._heading = [Label(title, bold=True, scale=1.2, wrap=True), *([Label(text, wrap=True)] if text else [])]
        self.setMinimumWidth(width * self.fontMetrics().height())

    def refusal(self) -> object:
        """The answer to the engine's question where the dialog is turned down."""
        return None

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
        self.setLayout(column(*self._heading, *parts, 4, buttons, spacing=10, margins=(20, 18, 20, 16)))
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
