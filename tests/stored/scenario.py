"""A little of everything that the app stores.

`python -m tests.stored.scenario FOLDER` works in FOLDER, and prints the zip that it makes of it. When a format changes,
add that zip to the samples here, and never change an earlier one.
"""

import shutil
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

from ledgerhand import ModelSettings, Session
from ledgerhand.ledger import Rule
from ledgerhand.storage import project_home
from ledgerhand.testing import ScriptedModel, ScriptedUI, call
from ledgerhand_desktop.app.preferences import Preferences
from ledgerhand_desktop.bridge.controls import Controls
from ledgerhand_desktop.bridge.saving import SavedReview, save_review
from tests.books import plain_ledger, ubl
from tests.invoices.test_reading import HEAD, SUMS, pdf


def live_in(folder, home):
    """`home` must be the app's."""
    from ledgerhand.documents.ocr.scripts import choose_languages

    folder.mkdir()
    book = plain_ledger(folder / "costs.xlsx")
    (folder / "a.xml").write_bytes(ubl(number="N-1"))
    (folder / "b.pdf").write_bytes(pdf([*HEAD, *SUMS]))
    model = ScriptedModel(call("search_library", query="Paper"), call("remember", note="Pay on Fridays."), "Noted.")
    session = Session(folder, ScriptedUI(otherwise=True), model=model, home=home)
    session.save_settings(
        book,
        replace(
            session.settings(book),
            closed_until=date(2025, 12, 31),
            rules=(Rule("account", "4999", "Alder Print Ltd", ""),),
        ),
    )
    session.fill(book, ["a.xml"])
    corrected = session.correct(session.read(["b.pdf"])[0], "supplier", "Alder Printing")
    session.send("Remember when we pay")
    save_review(home, folder, SavedReview(book, [corrected], {corrected.key}))
    Controls(writable_sheets=["Purchases"]).save(project_home(home, folder))
    Preferences(theme="dark").save()
    ModelSettings("foundry", resource="books", second_reader="never").save(home)
    choose_languages(home, ["ell"])


if __name__ == "__main__":
    import os

    root = Path(sys.argv[1]).absolute()
    root.mkdir()
    os.environ["LEDGERHAND_HOME"] = str(root / "home")
    live_in(root / "project", root / "home")
    (root / "made in.txt").write_text(str(root / "project"))
    print(shutil.make_archive(str(root), "zip", root))
