import re
import runpy
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication

from ledgerhand_desktop.app.preferences import Preferences

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "make_translations.py"))


@pytest.mark.parametrize(("at", "language", "book"), [(0, "fr", "Saisir 1"), (1, "de", "1 buchen")])
def test_every_text_is_translated_with_its_values(start, project, at, language, book):
    Preferences(language=language).save()
    app, wording = start(), SCRIPT["wording"]()
    app.drop(*project)
    assert app.page.bar.book_button.text() == book
    for text in SCRIPT["texts"]():
        shown = QCoreApplication.translate("Ledgerhand", text)
        assert shown == wording[text][at]
        assert sorted(re.findall(r"\{\w+\}", shown)) == sorted(re.findall(r"\{\w+\}", text))
