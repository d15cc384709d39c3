"""The app's look: the system's font, light or dark as the system is, and its own colours in a contrast theme."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from ledgerhand_desktop.widgets.look import Tone, is_dark, mix, tint

Role = QPalette.ColorRole
_LIGHT = {"window": "#f3f5f4", "base": "#ffffff", "text": "#1a211f", "accent": "#17705c", "on_accent": "#ffffff"}
_DARK = {"window": "#191c1c", "base": "#222626", "text": "#e9edeb", "accent": "#62cdb0", "on_accent": "#0b231d"}


def _palette(dark: bool) -> QPalette:
    window, base, text, accent, on_accent = map(QColor, (_DARK if dark else _LIGHT).values())
    palette = QPalette(base, window)
    for roles, colour in (
        ((Role.Base, Role.ToolTipBase), base),
        ((Role.AlternateBase,), window),
        ((Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText), text),
        ((Role.Accent, Role.Highlight, Role.Link), accent),
        ((Role.HighlightedText,), on_accent),
        ((Role.PlaceholderText,), mix(base, text, 0.66)),
    ):
        for role in roles:
            palette.setColor(role, colour)
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, mix(base, text, 0.4))
    return palette


def _style_sheet(palette: QPalette) -> str:
    accent, text = palette.accent().color(), palette.text().color()
    colours = {
        "base": palette.base().color(),
        "text": text,
        "accent": accent,
        "on_accent": palette.highlightedText().color(),
        "accent_hover": mix(accent, text, 0.15),
        "chosen": tint(palette, Tone.ACCENT, 0.16),
        "muted": palette.placeholderText().color(),
        "faint": tint(palette, Tone.TEXT, 0.4),
        "edge": tint(palette, Tone.TEXT, 0.22),
        "rule": tint(palette, Tone.TEXT, 0.12),
        "hover": tint(palette, Tone.TEXT, 0.06),
    }
    resources = files("ledgerhand_resources")
    return Template((resources / "window.qss").read_text("utf-8")).substitute(
        {name: colour.name() for name, colour in colours.items()},
        icons=str(resources / "icons").replace("\\", "/"),
        tick="tick-dark" if is_dark(palette) else "tick-light",
    )


class Theme(QObject):
    """Only the app makes one. A host application's style is never touched."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self._choice = "system"
        hints = application.styleHints()
        hints.colorSchemeChanged.connect(self._apply)
        hints.accessibility().contrastPreferenceChanged.connect(self._apply)
        application.setStyle("Fusion")

    def choose(self, choice: str) -> None:
        """One of "system", "light" and "dark"."""
        self._choice = choice
        schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        self._application.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
        self._apply()

    def _apply(self) -> None:
        hints = self._application.styleHints()
        if hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast:
            self._application.setPalette(QPalette())
            self._application.setStyleSheet("")
            return
        dark = hints.colorScheme() == Qt.ColorScheme.Dark if self._choice == "system" else self._choice == "dark"
        palette = _palette(dark)
        self._application.setPalette(palette)
        self._application.setStyleSheet(_style_sheet(palette))
