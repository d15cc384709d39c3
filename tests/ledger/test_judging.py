"""Duplicates, guards, currencies, conventions and coding."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from ledgerhand import Session
from ledgerhand.errors import UnreadableFile
from ledgerhand.invoices import Field
from ledgerhand.ledger import LedgerSettings, Rule
from tests.books import HEADERS, invoice, plain_rows, written

A, B, DAY = "Alder Print Ltd", "Basalt Foods GmbH", date(2026, 3, 9)


@pytest.fixture
def judge(tmp_path):
    """Plans readings against a ledger of these rows, and gives the entries with the new rows as they would be."""

    def plan(rows, *readings, dress=None, **settings):
        (tmp_path / "book.xlsx").write_bytes(written(rows if isinstance(rows, dict) else {"S": rows}, dress))
        session = Session(tmp_path)
        session.save_settings("book.xlsx", LedgerSettings(**settings))
        batch = session.plan("book.xlsx", readings)
        values = batch.proposal.result.after.sheets[0].values() if batch.proposal else []
        plan.rows = [values[entry.row - 1] for entry in batch.entries if entry.outcome == "ready"]
        return batch.entries if len(readings) > 1 else batch.entries[0]

    return plan


def reasons(entry):
    return " ".join(doubt.reason for doubt in entry.doubts)


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        ([DAY, "ALDER PRINT LIMITED", "a 0900", None, None, None, "120,00"], "duplicate"),
        (["9.3.2026", "Alder Print", 900, None, 100, 20, 120], "duplicate"),
        ([DAY, A, None, None, None, None, 120], "duplicate"),
        ([DAY, A, "A-900", None, None, None, 150], "review"),
        ([DAY, A, "Z-17", None, None, None, 120], "review"),
        ([date(2026, 2, 9), A, "A-811", None, 100, 20, 120], "ready"),  # a subscription
        ([date(2026, 2, 1), B, "A-900", None, 50, 10, 60], "ready"),
    ],
)
def test_a_hand_typed_row_is_a_duplicate_a_question_or_another_invoice(judge, typed, outcome):
    assert judge([HEADERS, *plain_rows(), typed], invoice()).outcome == outcome


def test_twins_in_a_batch_are_booked_once(judge):
    first, copy, again = judge([HEADERS], invoice(), replace(invoice(number="A900"), digest="scan"), invoice())
    assert (first.outcome, copy.outcome, again.outcome, copy.twin) == ("ready", "duplicate", "duplicate", first.reading)


def test_other_sheets_and_earlier_workbooks_are_searched(judge, tmp_path):
    old = [HEADERS, [DAY, A, "A-900", 1, 100, 20, 120]]
    assert "row 2 of Archive" in reasons(judge({"S": [HEADERS], "Archive": old}, invoice(), sheet="S"))
    with pytest.raises(UnreadableFile, match="earlier ledger"):
        judge([HEADERS], invoice(), earlier=("2025.xlsx",))
    (tmp_path / "2025.xlsx").write_bytes(written({"S": old}))
    assert "in 2025.xlsx" in reasons(judge([HEADERS], invoice(), earlier=("2025.xlsx",)))


@pytest.mark.parametrize(
    ("reading", "settings", "cause"),
    [
        (invoice(), {"closed_until": date(2026, 3, 31)}, "books are closed"),
        (invoice(customer="Cirrus Labs Ltd"), {"company": "Harbour Lane Ltd"}, "addressed to Cirrus Labs Ltd"),
        (invoice("Harbour Lane Limited"), {"company": "Harbour Lane Ltd"}, "issued by Harbour Lane Ltd itself"),
        (invoice(net="9000.00"), {}, "far from this supplier's earlier totals"),
        (invoice("Alder Prnit Ltd"), {}, "The ledger has “Alder Print Ltd”"),
        (invoice(currency="USD"), {"currency": "EUR"}, "how many EUR one USD is worth"),
    ],
)
def test_a_guard_holds_an_invoice_back(judge, reading, settings, cause):
    entry = judge([HEADERS, *plain_rows(24)], reading, **settings)
    assert entry.outcome == "review"
    assert cause in reasons(entry)


def test_a_changed_iban_needs_review_until_it_is_accepted(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(written({"S": [HEADERS]}))
    session = Session(tmp_path)
    session.book(session.plan("book.xlsx", [invoice(iban="GB01OLD")]))
    (entry,) = session.plan("book.xlsx", [invoice(number="2", net="5.00", iban="GB02NEW")]).entries
    assert "GB02NEW is not the one" in reasons(entry)
    assert session.plan("book.xlsx", [session.accept(entry.reading, entry.doubts)]).entries[0].outcome == "ready"


def test_a_foreign_amount_is_converted_at_the_rate_given_and_never_just_accepted(judge, tmp_path):
    rows = [["Date", "Supplier", "Net €", "VAT €", "Total €"]]
    dollars = invoice(currency="USD", net="33.33")
    assert judge(rows, Session(tmp_path).accept(dollars, judge(rows, dollars).doubts)).outcome == "review"
    judge(rows, Session(tmp_path).correct(dollars, "exchange_rate", "0.9137"))
    assert judge.rows == [[DAY, A, 30.46, 6.09, 36.55]]


def test_the_ledgers_own_rate_of_that_month_is_used_the_way_it_writes_it(judge):
    rows = [
        ["Date", "Supplier", "Currency", "Amount", "Exchange rate", "Amount EUR"],
        [date(2026, 3, 2), B, "USD", 125, 1.25, 100],
    ]
    judge(rows, invoice(currency="USD"))
    assert judge.rows == [[DAY, A, "USD", 120, 1.25, 96]]


def test_a_ledger_formula_that_gives_another_tax_holds_that_invoice_only(judge):
    rows = [["Date", "Supplier", "Net", "VAT", "Total"], [DAY, B, 10, ("=C2*0.2", 2), ("=C2+D2", 12)]]
    reduced, usual = judge(rows, invoice(rate=5), invoice(number="2", net="50.00"))
    assert (reduced.outcome, usual.outcome, usual.row) == ("review", "ready", 3)
    assert "20.00 as its tax, not 5.00" in reasons(reduced)


def test_drop_downs_give_the_spelling_and_validations_are_respected(judge):
    def dress(book):
        book.worksheets()[0].data_validation("B2:B99", {"validate": "list", "source": ["ALDER PRINT", "Other"]})

    known, stranger = judge([HEADERS], invoice(), invoice(B, "2"), dress=dress)
    assert (known.outcome, judge.rows[0][1]) == ("ready", "ALDER PRINT")
    assert "only the entries of its drop-down list" in reasons(stranger)


def test_number_and_date_types_and_signs_follow_the_ledger(judge):
    rows = [["Date", "Supplier", "Invoice no", "Total"], *([f"2{n}.01.2026", B, 500 + 7 * n, -10.5] for n in range(4))]
    judge(rows, invoice(number="812"), invoice(number="0813", net="-1.00"))
    assert judge.rows == [["09.03.2026", A, 812, -120], ["09.03.2026", A, "0813", 1.2]]


def test_a_value_that_is_not_proven_matters_only_where_it_is_written(judge):
    reading = invoice()
    unsure = replace(
        reading, fields={**reading.fields, "iban": Field("GB00", False, note="Its check digits are wrong.")}
    )
    assert judge([HEADERS], unsure).outcome == "ready"
    assert reasons(judge([[*HEADERS, "IBAN"]], unsure)) == "Its check digits are wrong."


def test_coding_follows_history_with_its_reason(judge):
    known, new = judge([HEADERS, *plain_rows(28)], invoice(), invoice("Cirrus Labs", "2"))
    assert known.coding["account"].reason == "4510, as on 14 of 14 earlier invoices"
    assert (new.outcome, judge.rows[1][3]) == ("ready", "")


def test_mixed_history_is_settled_by_the_description_or_confirmed(judge):
    earlier = [
        [date(2026, 1, n), A, text, account, 10 + n]
        for n, (text, account) in enumerate([("Paper", 1), ("Paper A4", 1), ("Repair", 2)], 1)
    ]
    rows = [["Date", "Supplier", "Description", "Account", "Total"], *earlier]
    paper, other = judge(rows, invoice(), invoice(number="2", lines=[("Lamps", "7.00", 20)]))
    assert (paper.outcome, judge.rows[0][3]) == ("ready", 1)
    assert (reasons(other), other.coding["account"].choices) == (
        "Confirm the account: 1, as on 2 of 3 earlier invoices.",
        ("2",),
    )


def test_a_rule_wins_over_history_and_the_person_over_a_rule(judge):
    rules = (Rule("account", "7000", supplier="alder print", words="paper"),)
    judge([HEADERS, *plain_rows()], invoice(), invoice(number="2", net="1.00", account="8000"), rules=rules)
    assert [row[3] for row in judge.rows] == [7000, 8000]


def test_the_tax_code_goes_by_the_rate(judge):
    rows = [
        ["Date", "Supplier", "Net", "VAT", "Tax code"],
        [date(2026, 1, 1), B, 10, 2, "T1"],
        [date(2026, 1, 2), B, 20, 1, "T5"],
    ]
    judge(rows, invoice(rate=Decimal(5)))
    assert judge.rows[0][-1] == "T5"
