"""Small widgets that the others are made of. All show text as it is, never as markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ledgerhand_desktop.widgets.look import Tone, colour, icon, scaled_font, tint, tinted

Made = TypeVar("Made", bound=QWidget)
STRETCH = None
Part = QWidget | QLayout | int | None  # a number is a gap, and STRETCH takes what is left
Margins = tuple[int, int, int, int]


def tooltip(text: str) -> str:
    """Qt reads a tooltip as markup whenever it looks like some."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def made(widget: Made, **properties: object) -> Made:
    """The widget, with these Qt properties set."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def caption(text: str) -> str:
    """For a button, tab or menu, where a lone "&" would vanish."""
    return text.replace("&", "&&")


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: Margins) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def panel(layout: QLayout, height: int | None = None) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    if height:
        widget.setMinimumHeight(height)
        widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return widget


def pane_head(*parts: Part) -> QWidget:
    """The strip at the top of a pane. All are of one height, so that their edges line up."""
    return panel(row(*parts, spacing=4, margins=(14, 0, 8, 0)), height=42)


def on_surface(widget: QWidget) -> None:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def action(owner: QWidget, text: str, run: Callable[[], object], *keys: str) -> QAction:
    """Its keys work only while the focus is inside `owner`, so they never take a host's."""
    does = QAction(text, owner)
    does.setShortcuts([QKeySequence(key) for key in keys])
    does.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    does.triggered.connect(lambda: run())  # noqa: PLW0108 - drops the signal's argument
    owner.addAction(does)
    return does


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def with_keys(does: QAction) -> str:
    keys = does.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return f"{does.iconText()} ({keys})" if keys else does.iconText()


class Button(QPushButton):
    """Enter presses the button that has the focus. A held key does not, or it would run on through the next step."""

    def __init__(self, text: str, run: Callable[[], object], primary: bool = False, flat: bool = False) -> None:
        super().__init__(text)
        self.setAutoDefault(False)
        self.setDefault(primary)
        self.setFlat(flat)
        if primary:
            self.setFont(scaled_font(self.font(), bold=True))
        self.clicked.connect(lambda: run())  # noqa: PLW0108 - drops the signal's argument

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not is_enter(event):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


class Label(QLabel):
    def __init__(
        self, text: str = "", *, muted: bool = False, bold: bool = False, scale: float = 1, wrap: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # or one long word would push the panes apart
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        if bold or scale != 1:
            self.setFont(scaled_font(self.font(), scale, bold))


class ShortLabel(Label):
    """One line that gives way to its neighbours, and ends in "…" where it must."""

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        self.setToolTip(tooltip(self.text()) if text != self.text() else "")
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Sign(QWidget):
    """An icon that stands beside text."""

    def __init__(self, name: str = "", tone: Tone = Tone.MUTED, size: int = 16) -> None:
        super().__init__()
        self._name, self._tone = name, tone
        self.setFixedSize(size, size)

    def show_as(self, name: str, tone: Tone, meaning: str = "") -> None:
        self._name, self._tone = name, tone
        self.setToolTip(tooltip(meaning))
        self.setAccessibleName(meaning)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._name:
            with QPainter(self) as painter:
                painter.drawPixmap(0, 0, tinted(self, self._name, self._tone, self.width()))


class ToolButton(QToolButton):
    """A flat button for an action, with an icon in the colour of the text."""

    def __init__(self, icon_name: str, does: QAction, with_text: bool = False) -> None:
        super().__init__()
        self._icon_name = icon_name
        does.setIconVisibleInMenu(False)
        does.setToolTip(with_keys(does))
        self.setDefaultAction(does)
        self.setAccessibleName(does.iconText())
        self.setAutoRaise(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus if does.shortcuts() else Qt.FocusPolicy.TabFocus)
        if with_text:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        does.setIcon(icon(self, icon_name))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and (does := self.defaultAction()):
            does.setIcon(icon(self, self._icon_name))
        super().changeEvent(event)


class Rule(QWidget):
    def __init__(self, vertical: bool = False) -> None:
        super().__init__()
        (self.setFixedWidth if vertical else self.setFixedHeight)(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(self.palette(), Tone.TEXT))


class Callout(QWidget):
    """A sentence on a tinted ground, with room for buttons after it."""

    def __init__(self, radius: int = 6, margins: Margins = (9, 6, 9, 6), with_sign: bool = True) -> None:
        super().__init__()
        self.tone, self._radius = Tone.MUTED, radius
        self._sign = Sign()
        self.label = Label(wrap=True)
        self.buttons = row(spacing=6)
        layout = row(self._sign, self.label, self.buttons, margins=margins)
        layout.setStretchFactor(self.label, 1)
        self.setLayout(layout)
        self._sign.setVisible(with_sign)
        self.hide()

    def say(self, text: str, tone: Tone) -> None:
        """No text hides it."""
        self.tone = tone
        self._sign.show_as({Tone.GOOD: "ready", Tone.DOUBT: "doubt", Tone.BAD: "warning"}.get(tone, "info"), tone)
        self.label.setText(text)
        self.setVisible(bool(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            ink = colour(self.palette(), self.tone)
            painter.setBrush(tint(self.palette(), self.tone, 0.13 if ink.saturation() > 80 else 0.09))
            painter.drawRoundedRect(QRectF(self.rect()), self._radius, self._radius)


class EmptyState(QWidget):
    """Says why there is nothing here, and what to do about it."""

    def __init__(self, icon_name: str, title: str = "", text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self._title, self._text = Label(title, bold=True, scale=1.15, wrap=True), Label(text, muted=True, wrap=True)
        for label in (self._title, self._text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        sign = row(STRETCH, Sign(icon_name, size=36), STRETCH)
        parts = (STRETCH, sign, self._title, self._text, 4, row(STRETCH, *buttons, STRETCH), STRETCH)
        self.setLayout(column(*parts, spacing=6, margins=(28, 8, 28, 8)))

    def say(self, title: str, text: str) -> None:
        self._title.setText(title)
        self._text.setText(text)
