import threading

import pytest

from ledgerhand import Session, Stopped
from ledgerhand.errors import LedgerhandError
from ledgerhand.ledger import LedgerSettings, inbox
from tests.books import HEADERS, at, by_hand, plain_ledger, ubl, written
from tests.made_up import made_up
from tests.support import Agreeing


@pytest.fixture
def session(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "book.xlsx").write_bytes(written({"S": [[*HEADERS, "File"]]}))
    return Session(tmp_path, Agreeing())


def test_a_cell_leads_to_its_place_on_the_page_after_filing_and_sorting(session, tmp_path):
    paper = made_up(3, supplier="Cirrus Labs Ltd", number="CL/17")
    (tmp_path / "in" / "scan.pdf").write_bytes(paper.pdf)
    (tmp_path / "in" / "z.xml").write_bytes(ubl(currency=paper.fields["currency"]))
    session.save_settings("book.xlsx", LedgerSettings(filing="Filed/{year}/{supplier} {number}"))
    session.fill("book.xlsx", ["in"])
    assert at(session.open("book.xlsx"), "H2").link == "Filed/2026/Cirrus%20Labs%20Ltd%20CL-17.pdf"
    by_hand(tmp_path / "book.xlsx", lambda sheet: sheet.move_range("A2:H2", rows=2))
    booked = session.source_of("book.xlsx", "S", 4)
    assert booked.reading.source.path.read_bytes() == paper.pdf
    total = booked.reading.fields[booked.fields[7]]
    assert (total.value, total.page, total.box.right > total.box.left) == (paper.fields["total"], 1, True)


def test_unbooking_takes_back_one_invoice_and_its_file_and_undo_the_rest(session, tmp_path):
    for number in "12":
        (tmp_path / "in" / f"{number}.xml").write_bytes(ubl(number=number, net=number))
    session.save_settings("book.xlsx", LedgerSettings(filing="Filed/{number}"))
    session.fill("book.xlsx", ["in"])
    assert list((tmp_path / "in").iterdir()) == []
    session.unbook("book.xlsx", "S", 3)
    assert [booked.reading.value("number") for booked in session.booked("book.xlsx")] == ["1"]
    assert [file.name for file in (tmp_path / "in").iterdir()] == ["2.xml"]
    session.undo("book.xlsx")
    assert (len(list((tmp_path / "in").iterdir())), list((tmp_path / "Filed").iterdir())) == (2, [])


def test_nothing_that_an_invoice_says_files_it_outside_the_folder_or_over_another(session, tmp_path):
    (tmp_path / "in" / "a.xml").write_bytes(ubl(supplier="..", number="../../x"))
    (tmp_path / "_").mkdir()
    (taken := tmp_path / "_" / "-..-x.xml").write_text("mine")
    session.save_settings("book.xlsx", LedgerSettings(filing="{supplier}/{number}"))
    assert list(session.fill("book.xlsx", ["in"]).filing.values()) == [taken.with_stem("-..-x (2)")]
    assert taken.read_text() == "mine"
    with pytest.raises(LedgerhandError, match="stays inside"):
        LedgerSettings(filing="../{number}")


def test_the_report_accounts_for_every_file(session, tmp_path):
    for name, data in {"a.xml": ubl(), "b.xml": ubl(), "c.pdf": b"", "d.xml": b"<other/>"}.items():
        (tmp_path / "in" / name).write_bytes(data)
    session.fill("book.xlsx", ["in"])
    report = session.report("book.xlsx")
    for line in (
        "4 files",
        "The ledger moved by EUR 120.00",
        "Booked (1)\n  a.xml",
        "Duplicate (1)\n  b.xml",
        "c.pdf is empty",
        "Not an invoice (1)\n  d.xml",
    ):
        assert line in report


def test_a_retry_after_stop_books_nothing_twice(tmp_path):
    class StopsOnceWritten(Agreeing):
        def emit(self, event):
            if type(event).__name__ == "WorkbookChanged":
                session.stop()

    book = plain_ledger(tmp_path / "book.xlsx")
    (tmp_path / "a.xml").write_bytes(ubl())
    session = Session(tmp_path, StopsOnceWritten())
    assert [session.fill(book, ["a.xml"]).entries[0].outcome for _ in range(2)] == ["booked", "duplicate"]


def test_a_watched_folder_gives_each_new_file_once(session, tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "PAUSE", 0.02)
    (tmp_path / "in" / "a.xml").write_bytes(ubl(number="1"))
    watching = session.watch("in")
    assert [reading.value("number") for reading in next(watching)] == ["1"]
    (tmp_path / "in" / "b.xml").write_bytes(ubl(number="2"))
    assert [reading.value("number") for reading in next(watching)] == ["2"]
    threading.Timer(0.2, session.stop).start()
    with pytest.raises(Stopped):
        next(watching)
