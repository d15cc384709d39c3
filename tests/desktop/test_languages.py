import re
import runpy
from itertools import pairwise
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QLocale

from ledgerhand_desktop.app.preferences import Preferences
from ledgerhand_desktop.bridge.sentences import patterns, said

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "make_translations.py"))


@pytest.mark.parametrize(("at", "language", "book"), [(0, "fr", "Saisir 1"), (1, "de", "1 buchen")])
def test_every_text_is_translated_with_its_values(start, project, at, language, book):
    Preferences(language=language).save()
    app, wording = start(), SCRIPT["wording"]()
    app.drop(*project)
    assert app.page.bar.book_button.text() == book
    for text in SCRIPT["texts"]():
        shown = QCoreApplication.translate("Ledgerhand", text)
        assert shown == wording[text][at]
        assert sorted(re.findall(r"\{\w+\}", shown)) == sorted(re.findall(r"\{(?!things\})\w+\}", text))


def test_every_pattern_still_has_its_words_in_the_engine():
    source = " ".join(file.read_text("utf-8") for file in (ROOT / "engine").rglob("*.py"))
    source = re.sub(r'"\s+f?"', "", source).lower()
    for pattern in (*patterns()["sentences"], *patterns()["phrases"]):
        words = re.findall(r"[a-z']+", re.sub(r"\{\w+\}", " ", pattern.lower()))
        pairs = [" ".join(pair) for pair in pairwise(words)] or words
        assert sum(pair in source for pair in pairs) >= len(pairs) // 2, pattern


def test_a_doubt_is_shown_in_the_language_and_the_numbers_of_the_region(start, project):
    Preferences(language="de").save()
    QLocale.setDefault(QLocale("de_DE"))
    try:
        app = start()
        app.drop(*project)
        shown = app.page.fields.rows["total"].doubt.label.text()
        assert "Netto 100,00 plus Steuer 20,00 ergibt 120,00, der Gesamtbetrag ist aber 210,00." in shown
        assert said(
            "Row 7 of Costs has the same number, with 1,200.00 as its total. Odd words. Nothing was written."
        ) == (
            "Zeile 7 von Costs hat dieselbe Nummer, aber den Betrag 1.200,00. Odd words. Es wurde nichts geschrieben."
        )
        assert said("Check that Total is the supplier.") == "Prüfen Sie, ob Total der Lieferant ist."
    finally:
        QLocale.setDefault(QLocale.system())
