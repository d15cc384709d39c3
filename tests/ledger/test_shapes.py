"""Each shape of ledger, as it is drawn up and as people really keep it."""

from datetime import date
from decimal import Decimal

import pytest

from ledgerhand import Session
from ledgerhand.errors import Refused
from ledgerhand.ledger import ChooseColumns, ChooseSheet
from tests.books import HEADERS, by_hand, invoice, plain_rows, written
from tests.support import Agreeing, ScriptedUI

A, B, DAY, JAN = "Alder Print Ltd", "Basalt Foods GmbH", date(2026, 3, 9), date(2026, 1, 20)
MIXED = invoice(lines=[("Paper", "60.00", 20), ("Books", "30.00", 5), ("Toner", "10.00", 20)])
# The earlier rows, an invoice, and the rows that it must become.
SHAPES = {
    "a row for each invoice": ([HEADERS, *plain_rows()], invoice(), [[DAY, A, "A-900", 4510, 100, 20, 120]]),
    "abbreviated, in German": (
        [["Rg.-Nr.", "Lief.", "Datum", "Netto €", "MwSt", "Brutto €"], ["1", A, JAN, 10, 2, 12]],
        invoice(),
        [["A-900", A, DAY, 100, 20, 120]],
    ),
    "in Polish": (
        [
            ["Lp.", "Data wystawienia", "Nr faktury", "Kontrahent", "Wartość netto", "VAT", "Brutto"],
            *([n, JAN, f"X{n * 7}", A, 10, 2, 12] for n in (1, 2, 3)),
        ],
        invoice(),
        [[4, DAY, "A-900", A, 100, 20, 120]],
    ),
    "headers on two rows": (
        [
            ["Invoice", "Invoice", "Supplier", "Amount", "Amount"],
            ["date", "number", None, "net", "gross"],
            [JAN, "1", A, 10, 12],
        ],
        invoice(),
        [[DAY, "A-900", A, 100, 120]],
    ),
    "a row for each line item": (
        [
            ["Date", "Supplier", "Invoice no", "Description", "Qty", "Unit price", "Net", "VAT"],
            [JAN, A, "1", "Ink", 2, 5, 10, 2],
        ],
        MIXED,
        [
            [DAY, A, "A-900", text, 1, net, net, tax]
            for text, net, tax in (("Paper", 60, 12), ("Books", 30, 1.5), ("Toner", 10, 2))
        ],
    ),
    "a row for each tax rate": (
        [["Date", "Supplier", "Invoice no", "Net", "VAT rate", "VAT", "Total"], [JAN, A, "1", 10, 0.2, 2, 12]],
        MIXED,
        [[DAY, A, "A-900", 70, 0.2, 14, 84], [DAY, A, "A-900", 30, 0.05, 1.5, 31.5]],
    ),
    "a column for each tax rate": (
        [
            ["Date", "Supplier", "Invoice no", "Net 20%", "VAT 20%", "Net 5%", "VAT 5%", "Total"],
            [JAN, A, "1", 10, 2, None, None, 12],
        ],
        MIXED,
        [[DAY, A, "A-900", 70, 14, 30, 1.5, 115.5]],
    ),
    "a column for each category": (
        [
            ["Date", "Supplier", "Invoice no", "Total", "VAT", "Net", "Office", "Kitchen"],
            [JAN, A, "1", 12, 2, 10, 10],
            [JAN, B, "2", 24, 4, 20, None, 20],
            [JAN, A, "3", 36, 6, 30, 30],
        ],
        invoice(B),
        [[DAY, B, "A-900", 120, 20, 100, "", 100]],
    ),
    "debit and credit": (
        [["Date", "Supplier", "Invoice no", "Debit", "Credit"], [JAN, A, "1", None, 12], [JAN, B, "2", None, 24]],
        invoice(net="-50.00"),
        [[DAY, A, "A-900", 60, ""]],
    ),
    "double entry": (
        [
            ["Date", "Supplier", "Invoice no", "Account", "Debit", "Credit"],
            [JAN, A, "1", 6060, 10],
            [JAN, A, "1", 4456, 2],
            [JAN, A, "1", 4010, None, 12],
        ],
        invoice(),
        [[DAY, A, "A-900", 6060, 100, ""], [DAY, A, "A-900", 4456, 20, ""], [DAY, A, "A-900", 4010, "", 120]],
    ),
    "running numbers and a typed balance": (
        [
            ["Entry no", "Date", "Supplier", "Invoice no", "Total", "Balance"],
            ["E-098", JAN, A, "x7", 12, 88],
            ["E-099", JAN, B, "k2", 8, 80],
        ],
        invoice(),
        [["E-100", DAY, A, "A-900", 120, -40]],
    ),
    "sales": (
        [["Date", "Customer", "Invoice no", "Total"], [JAN, B, "7-1", 12]],
        invoice(customer="BASALT FOODS"),
        [[DAY, B, "A-900", 120]],
    ),
    "only headers": ([HEADERS], invoice(), [[DAY, A, "A-900", "", 100, 20, 120]]),
    "credit notes by their type": (
        [["Date", "Type", "Supplier", "Invoice no", "Total"], [JAN, "INV", A, "1", 12], [JAN, "CN", A, "2", 6]],
        invoice(net="-50.00"),
        [[DAY, "CN", A, "A-900", 60]],
    ),
}


def untidy(rows):
    """A title, shouted headers, stray spaces, a blank row, values typed as text, and a note below."""
    heads = 2 if rows[1:] and rows[1][0] == "date" else 1

    def typed(cell):
        return f"{cell:%d.%m.%Y}" if isinstance(cell, date) else f" {cell} " if isinstance(cell, str | int) else cell

    shouted = [[cell and f" {cell.upper()}" for cell in row] for row in rows[:heads]]
    records = (
        [list(map(typed, rows[heads])), [], *rows[heads + 1 :]]
        if len(rows) > heads + 1 and rows[heads][2] != rows[heads + 1][2]
        else rows[heads:]
    )
    return [["Harbour Lane: purchases"], [], *shouted, *records, [], ["Checked up to the end of January"]]


def filtered(book):
    book.worksheets()[0].autofilter(2, 0, 3, 3)
    book.worksheets()[0].set_row(3, None, None, {"hidden": True})


def filled(tmp_path, sheets, readings, dress=None, ui=None):
    (book := tmp_path / "book.xlsx").write_bytes(written(sheets, dress))
    session = Session(tmp_path, ui or ScriptedUI())
    batch = session.book(session.plan(book, readings))
    assert [(entry.outcome, entry.doubts) for entry in batch.entries] == [("booked", ())] * len(readings)
    return session, book, batch


@pytest.mark.parametrize("kept", ["tidy", "untidy"])
@pytest.mark.parametrize("shape", SHAPES)
def test_an_invoice_takes_the_ledgers_shape_once_and_ties_out(tmp_path, shape, kept):
    rows, reading, expected = SHAPES[shape]
    dress = filtered if kept == "untidy" and len(rows) > 1 and "two rows" not in shape else None
    session, book, batch = filled(tmp_path, {"Ledger": untidy(rows) if kept == "untidy" else rows}, [reading], dress)
    first, sheet = batch.entries[0].row, session.open(book).sheets[0]
    assert sheet.values()[first - 1 : first - 1 + len(expected)] == expected
    assert first not in sheet.hidden_rows
    assert batch.tie_out.agrees
    assert batch.tie_out.saved
    from_elsewhere = Session(tmp_path, home=tmp_path / "another PC")
    assert from_elsewhere.plan(book, [reading]).entries[0].outcome == "duplicate"


def test_each_month_has_its_sheet(tmp_path):
    sheets = {"Jan": [HEADERS, *plain_rows()], "Feb": [HEADERS], "Mar": [HEADERS]}
    session, book, batch = filled(tmp_path, sheets, [invoice(), invoice(number="2", day=JAN)])
    assert [(entry.sheet, entry.row, entry.coding["account"].value) for entry in batch.entries] == [
        ("Mar", 2, "4510"),
        ("Jan", 8, "4510"),
    ]
    late, old = session.plan(
        book, [invoice(number="3", day=date(2026, 4, 1)), invoice(number="4", day=date(2025, 1, 2))]
    ).entries
    assert "has no sheet for 1 Apr 2026" in late.doubts[0].reason
    assert "Jan is for 2026" in old.doubts[0].reason


def test_a_form_is_filled_once_for_each_invoice(tmp_path):
    form = [
        ["Payment voucher"],
        [],
        ["Supplier:"],
        ["Invoice no:", None, None, "Date:"],
        ["Net"],
        ["VAT"],
        ["Total", ("=B5+B6", 0)],
    ]
    session, book, _ = filled(tmp_path, {"Voucher": form}, [invoice(), invoice(B, "B/1", net="5.00")])
    blank, one, two = session.open(book).sheets
    assert (blank.cell(3, 2).value, one.cell(3, 2).value, one.cell(4, 5).value, two.cell(7, 2).value) == (
        None,
        A,
        DAY,
        6,
    )
    assert session.plan(book, [invoice()]).entries[0].outcome == "duplicate"


def test_a_new_ledger_takes_invoices_and_links_to_them(tmp_path):
    session = Session(tmp_path, Agreeing())
    session.new_ledger("new.xlsx")
    batch = session.book(session.plan("new.xlsx", [invoice(number="007"), invoice(B, net="1.00")]))
    sheet = session.open("new.xlsx").sheets[0]
    assert [entry.row for entry in batch.entries] == [5, 6]
    assert (sheet.cell(2, 9).text, sheet.cell(5, 3).value, sheet.cell(6, 9).text) == ("121.20", "007", "1.20")
    assert sheet.cell(5, 12).link.endswith(".pdf")
    with pytest.raises(Refused, match="exists already"):
        session.new_ledger("new.xlsx")


def test_a_running_balance_formula_carries_on_and_the_closing_balance_follows(tmp_path):
    rows = [
        ["Date", "Supplier", "Total", "Balance"],
        [JAN, A, 10, ("=C2", 10)],
        *([JAN, B, n, (f"=D{n - 1}+C{n}", total)] for n, total in ((3, 13), (4, 17))),
    ]
    session, book, _ = filled(tmp_path, {"Ledger": rows, "Cover": [["Closing", ("=Ledger!D4", 17)]]}, [invoice()])
    assert session.open(book).sheet("Cover").values() == [["Closing", 137]]


def test_unclear_columns_are_asked_about_and_remembered_after_they_move(tmp_path):
    rows = [["Date", "Supplier", "Invoice no", "Amount", "VAT"]]
    (tmp_path / "book.xlsx").write_bytes(written({"S": rows}))
    with pytest.raises(Refused, match="D “Amount”"):
        Session(tmp_path).plan("book.xlsx", [invoice()])
    session, book, _ = filled(tmp_path, {"S": rows}, [invoice()], ui=(ui := ScriptedUI({4: "net"})))
    by_hand(book, lambda sheet: sheet.insert_cols(1))
    session.book(session.plan(book, [invoice(B, net="7.00")]))
    assert [row[4] for row in session.open(book).sheets[0].values()[1:]] == [100, Decimal(7)]
    assert [type(question) for question in ui.questions] == [ChooseColumns]


def test_of_two_lists_the_person_chooses_once(tmp_path):
    session, book, _ = filled(tmp_path, {"One": [HEADERS], "Two": [HEADERS]}, [invoice()], ui=(ui := ScriptedUI("Two")))
    assert session.plan(book, [invoice(B)]).entries[0].sheet == "Two"
    assert [type(question) for question in ui.questions] == [ChooseSheet]
