"""The choice of further languages for OCR."""

from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from ledgerhand.documents.ocr.scripts import choose_languages, chosen_languages, installed_languages
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.bridge.worker import Worker
from ledgerhand_desktop.widgets.parts import Label, column, made

_ACROSS = 3


class ScriptsBox(QWidget):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home, self._grid = home, QGridLayout()
        self.boxes: dict[str, QCheckBox] = {}
        text = tr(
            "Latin letters, Chinese and Japanese are always read. For Greek, Cyrillic and others, install Tesseract "
            "with their languages, and tick them here."
        )
        self.setLayout(column(hint := Label(text, wrap=True), self._grid, spacing=6))
        Worker(self).submit(
            lambda: (installed_languages(), chosen_languages(home)), self._show, lambda error: hint.setText(str(error))
        )

    def save(self) -> None:
        if self.boxes:
            choose_languages(self._home, [code for code, box in self.boxes.items() if box.isChecked()])

    def _show(self, found: tuple[list[str], list[str]]) -> None:
        installed, chosen = found
        for at, code in enumerate(sorted({*installed, *chosen})):
            language = QLocale.codeToLanguage(code)
            name = code if language is QLocale.Language.AnyLanguage else QLocale(language).nativeLanguageName() or code
            self.boxes[code] = box = made(QCheckBox(name), checked=code in chosen)
            self._grid.addWidget(box, *divmod(at, _ACROSS))
