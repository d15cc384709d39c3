import os
import subprocess
import sys
from decimal import Decimal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton

from ledgerhand.changes import locks
from tests.books import by_hand, ubl
from tests.invoices.test_reading import HEAD, SUMS, pdf
from tests.made_up import made_up, scanned


def button(widget, text):
    return next(found for found in widget.findChildren(QPushButton) if found.text() == text and found.isVisible())


def test_from_a_drop_through_a_correction_to_book_and_undo(app, project):
    book, _ = project
    original, page = book.read_bytes(), app.page
    assert app.groups() == {"wrong.pdf": "NEEDS_YOU", "good.xml": "READY"}
    assert "but the total is 210.00" in page.fields.rows["total"].doubt.label.text()
    app.type("total", "120")
    assert page.bar.summary.text().startswith("2 invoices, GBP")
    grid = page.ledger.view.grid.model()
    assert [grid.index(8, column).data() for column in (1, 3, 6)] == ["Alder Print Ltd", "4510", "120"]
    assert book.read_bytes() == original
    app.click(page.bar.book_button)
    assert set(app.groups().values()) == {"BOOKED"}
    assert page.review.workbook.sheets[0].values()[-1][-1] == 450 + 132
    app.click(page.bar.undo_button)
    app.click(app.dialog().yes_button)
    app.settle()
    assert (book.read_bytes(), set(app.groups().values())) == (original, {"READY"})


def test_a_click_on_the_page_fills_the_field_and_a_bad_value_is_turned_down(app, qtbot):
    fields, view = app.page.fields, app.page.document.view
    app.type("date", "soon")
    assert "is not a date" in fields.rows["date"].doubt.label.text()
    fields.focus_field("total")
    qtbot.waitUntil(lambda: bool(view.words), timeout=30_000)
    box = next(word.box for word in view.words if word.text == "120.00")
    qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.mapFromScene(QPointF(box.left + 4, box.top + 4))
    )
    app.settle()
    total = app.page.inbox.current.reading.fields["total"]
    assert (total.value, total.box) == (Decimal(120), box)


def test_a_sum_that_is_wrong_cannot_be_accepted_and_what_is_left_out_is_not_booked(app, qtbot):
    page = app.page
    qtbot.keyClick(page.fields.rows["total"].editor, Qt.Key.Key_Return)
    app.settle()
    assert app.groups()["wrong.pdf"] == "NEEDS_YOU"
    page.inbox.search.setText("basalt")
    app.click(page.fields.skip_button)
    assert (app.groups(), page.bar.book_button.isEnabled()) == ({"good.xml": "LEFT_OUT"}, False)


def test_an_unfinished_review_comes_back(app, start, project):
    app.type("total", "120")
    app.window.close()
    again = start()
    again.window.open_project(project[0].parent)
    again.settle()
    assert again.groups() == {"wrong.pdf": "READY", "good.xml": "READY"}


def test_a_booked_cell_leads_to_its_invoice_which_can_be_unbooked(app):
    app.type("total", "120")
    app.click(app.page.bar.book_button)
    app.page.ledger.view.grid.cell_chosen.emit(9, 3)
    assert app.page.inbox.current.reading.source.name == "wrong.pdf"
    assert [mark.box for mark in app.page.document.view.marks if mark.chosen] == [
        app.page.inbox.current.reading.fields["number"].box
    ]
    app.click(app.page.fields.skip_button)
    app.click(app.dialog().yes_button)
    app.settle()
    assert app.groups() == {"wrong.pdf": "READY", "good.xml": "BOOKED"}


def test_a_busy_workbook_keeps_the_review_and_is_booked_once_it_is_free(app, project, qtbot):
    (lock := project[0].with_name(".~lock.costs.xlsx#")).write_text("Accounts,")
    assert locks.holder(project[0])
    app.click(app.page.bar.book_button)
    assert "open in LibreOffice by Accounts" in app.page.notice.label.text()
    app.click(button(app.page.notice, "Book once it is free"))
    lock.unlink()
    qtbot.waitUntil(lambda: app.groups().get("good.xml") == "BOOKED", timeout=30_000)


def test_a_workbook_that_was_changed_meanwhile_is_planned_again(app, project):
    by_hand(project[0], lambda sheet: sheet.cell(2, 3, "typed"))
    app.click(app.page.bar.book_button)
    assert app.groups()["good.xml"] == "READY"
    app.click(app.page.bar.book_button)
    assert [row[2] for row in app.page.review.workbook.sheets[0].values()][1::6] == ["typed", "B-1"]


def test_stop_ends_the_reading_and_keeps_what_was_read(app, project):
    for seed in range(6):
        (project[1] / f"{seed}.jpg").write_bytes(scanned(made_up(seed).pdf, seed))
    app.page.add([project[1]])
    app.click(app.page.bar.stop_button)
    assert 2 <= len(app.groups()) < 8
    assert app.page.bar.book_button.isEnabled()


def test_a_password_is_asked_for(app, project):
    (locked := project[1] / "locked.pdf").write_bytes(
        pdf([*HEAD[:3], "Invoice no|Z-5", "Date|1 May 2026", *SUMS], encrypt="secret")
    )
    app.drop(locked)
    app.dialog().findChild(QLineEdit).setText("secret")
    app.click(app.dialog().yes_button)
    app.settle()
    assert app.groups()["locked.pdf"] == "READY"


def test_the_columns_and_rules_dialogs_change_the_rows(app):
    app.page.ledger.show_columns()
    vat = app.dialog().findChildren(QComboBox)[5]
    vat.setCurrentIndex(0)
    app.click(app.dialog().yes_button)
    app.page.ledger.show_settings()
    app.dialog().rule_parts[0].setText("7000")
    app.click(app.dialog().yes_button)
    app.settle()
    assert app.page.review.batch.proposal.result.after.sheets[0].values()[7][3:] == [7000, 10, "", 12]


def test_a_duplicate_is_shown_beside_its_twin(app, project):
    (copy := project[1] / "copy.xml").write_bytes(ubl("BASALT FOODS", "B1", net="10.00", currency="GBP"))
    app.drop(copy)
    app.page.inbox.search.setText("duplicate")
    app.click(button(app.page.fields, "Compare"))
    assert app.dialog().windowTitle() == "Are these the same invoice?"


def test_the_self_test_passes():
    command = [sys.executable, "-c", "from ledgerhand_desktop.app import main; raise SystemExit(main(['--self-test']))"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ, check=False)
    assert (done.returncode, done.stdout.strip()) == (0, "The self-test passed."), done.stderr
