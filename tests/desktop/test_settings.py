import subprocess
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont

from ledgerhand.documents import page_words
from ledgerhand.documents.model import Source
from ledgerhand.documents.ocr.scripts import installed_languages
from tests.books import ubl
from tests.invoices.test_reading import HEAD, SUMS, pdf


def test_a_ticked_language_is_read_from_then_on(app, qtbot, home, tmp_path):
    if "ell" not in installed_languages():
        pytest.skip("Tesseract with Greek is not installed")
    page = Image.new("L", (1240, 1754), "white")
    ImageDraw.Draw(page).text(
        (100, 200), "Τιμολόγιο πώλησης\nΣύνολο πληρωμής 120,00", font=ImageFont.truetype("DejaVuSans.ttf", 36)
    )
    page.save(scan := tmp_path / "greek.png")
    app.window.show_settings()
    dialog = app.dialog()
    qtbot.waitUntil(lambda: "ell" in dialog.scripts.boxes, timeout=20_000)
    dialog.scripts.boxes["ell"].setChecked(True)
    app.click(dialog.yes_button)
    assert {"Σύνολο", "πληρωμής", "120,00"} <= {word.text for word in page_words(Source(scan), 1, home).words}


def test_emptying_the_cache_keeps_the_backups(app, qtbot, home):
    app.click(app.page.bar.book_button)
    (home / "cache").mkdir()
    (home / "cache" / "scan.json").write_bytes(bytes(5000))
    app.window.show_settings()
    storage = app.dialog().storage
    qtbot.waitUntil(lambda: storage.sizes.text().endswith("4.9 kB"))
    storage.clear_button.click()
    qtbot.waitUntil(lambda: storage.sizes.text().endswith(" 0 bytes"))
    assert list((home / "history").rglob("*.bak"))
    assert not (home / "cache").exists()


def test_the_undo_menu_takes_back_an_earlier_batch(app, tmp_path):
    app.click(app.page.bar.book_button)
    (later := tmp_path / "later.xml").write_bytes(ubl("Basalt Foods GmbH", "B-2", net="30.00", currency="GBP"))
    app.drop(later)
    app.click(app.page.bar.book_button)
    app.page.bar.earlier_action.trigger()
    app.page.bar.undo_menu.actions()[1].trigger()
    app.page.bar.undo_menu.close()
    app.click(app.dialog().yes_button)
    assert [booked.reading.value("number") for booked in app.page.review.booked] == ["B-2"]


def test_a_line_item_leads_to_its_place_on_the_page(app, tmp_path):
    (tmp_path / "lines.pdf").write_bytes(pdf([*HEAD, "Paper|2|30.00|60.00", "Ink|1|40.00|40.00", *SUMS[1:]]))
    app.drop(tmp_path / "lines.pdf")
    item = next(item for item in app.page.inbox.shown if item.reading.source.name == "lines.pdf")
    app.page.inbox.choose(item.key)
    app.click(app.page.fields.more_button)
    lines = app.page.fields.lines
    lines.setCurrentItem(lines.topLevelItem(1))
    assert [lines.currentItem().text(place) for place in range(3)] == ["Ink", "1", "40.00"]
    assert [mark.box for mark in app.page.document.view.marks if mark.chosen] == [item.reading.lines[1].box]


def test_what_is_locked_cannot_be_changed(app, managed):
    managed({"resource": "contoso", "second_reader": "never"})
    app.window.show_model()
    lines = (dialog := app.dialog()).lines
    assert (lines["resource"].text(), lines["resource"].isEnabled(), lines["base_url"].isEnabled()) == (
        "contoso",
        False,
        False,
    )
    assert (dialog.provider.currentData(), dialog.provider.isEnabled()) == ("foundry", False)
    dialog.reject()
    app.page.show_controls()
    assert (app.dialog().second_reader.currentData(), app.dialog().second_reader.isEnabled()) == ("never", False)


def test_a_second_launch_on_a_project_raises_the_first_window(app, qtbot, tmp_path):
    app.window.showMinimized()
    with subprocess.Popen(
        [sys.executable, "-c", "import ledgerhand_desktop.app as a; exit(a.main())", tmp_path]
    ) as second:
        try:
            qtbot.waitUntil(lambda: second.poll() == 0 and not app.window.isMinimized(), timeout=60_000)
        finally:
            second.kill()
