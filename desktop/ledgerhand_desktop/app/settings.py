"""The app's own settings, and its list of keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from ledgerhand.storage import default_home
from ledgerhand_desktop.app.language import LANGUAGES
from ledgerhand_desktop.app.scripts_box import ScriptsBox
from ledgerhand_desktop.app.storage_box import StorageBox
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.dialog import Dialog, choice, form
from ledgerhand_desktop.widgets.parts import Label, row

if TYPE_CHECKING:
    from ledgerhand_desktop.app.window import MainWindow


class AppSettings(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, tr("Settings"), width=42)
        self._window, preferences = window, window.preferences
        self.theme = choice(
            {"system": tr("As Windows is set"), "light": tr("Light"), "dark": tr("Dark")}, preferences.theme
        )
        self.language = choice({"": tr("As Windows is set")} | LANGUAGES, preferences.language)
        backends = {
            "auto": tr("Through Excel where it has the workbook open"),
            "excel": tr("Always through Excel"),
            "builtin": tr("Never through Excel"),
        }
        self.backend = choice(backends, preferences.backend)
        self.scripts, self.storage = ScriptsBox(default_home()), StorageBox(default_home())
        general = form(
            (tr("Theme"), self.theme),
            (tr("Language, from the next start"), self.language),
            (tr("Write workbooks"), self.backend),
            (tr("Languages of scans"), self.scripts),
            (tr("Storage"), self.storage),
        )
        self.lay_out(general, yes=tr("Save"), run=lambda: self.accept_after(self._save))

    def _save(self) -> None:
        window, preferences = self._window, self._window.preferences
        preferences.theme, preferences.backend = self.theme.currentData(), self.backend.currentData()
        preferences.language = self.language.currentData()
        self.scripts.save()
        window.save_preferences()
        window.theme_chosen.emit(preferences.theme)
        if window.project:
            window.project.review.engine.configure(backend=preferences.backend)


def show_keys(window: QWidget) -> None:
    actions = (does for does in window.findChildren(QAction) if does.shortcuts())
    keys = {does.shortcut().toString(QKeySequence.SequenceFormat.NativeText): does.iconText() for does in actions}
    pairs = [
        (key, Label(text))
        for key, text in {tr("Enter"): tr("Accept a value, and go to the next in doubt"), **keys}.items()
    ]
    half = (len(pairs) + 1) // 2
    dialog = Dialog(window, tr("Keyboard"))
    dialog.lay_out(row(form(*pairs[:half]), form(*pairs[half:]), spacing=30))
    dialog.open()
