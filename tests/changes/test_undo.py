import pytest

from ledgerhand import Session
from ledgerhand.changes import UndoConflict
from ledgerhand.errors import Refused
from ledgerhand.workbook.edits import InsertRows, SetCell
from tests.books import at, by_hand, invoice, plain_ledger
from tests.support import Agreeing, ScriptedUI


@pytest.fixture
def book(tmp_path):
    return plain_ledger(tmp_path / "costs.xlsx", 3)


@pytest.fixture
def session(book):
    session = Session(book.parent, Agreeing())
    for numbers in (("A-1", "A-2"), ("B-1",)):
        session.book(
            session.plan(book, [invoice(number=number, net=f"{ord(number[0])}.{number[-1]}") for number in numbers])
        )
    return session


def numbers(session, book):
    return [row[2] for row in session.open(book).sheets[0].values()[1:-1]]


def turn_over(sheet):
    rows = [[cell.value for cell in row] for row in sheet["A2:G7"]]
    for number, row in enumerate(reversed(rows), 2):
        for column, value in enumerate(row, 1):
            sheet.cell(number, column).value = value


def test_an_earlier_batch_goes_after_sorting_and_hand_edits_stay(session, book):
    by_hand(book, turn_over)
    by_hand(book, lambda sheet: sheet.cell(7, 4, 9999))
    session.undo(book, 1)
    assert numbers(session, book) == ["B-1", "R-702", "R-701", "R-700"]
    assert (at(session.open(book), "D5").value, at(session.open(book), "G6").formula) == (9999, "SUM(G2:G5)")
    session.undo(book)
    assert numbers(session, book) == ["R-702", "R-701", "R-700"]
    with pytest.raises(Refused, match="no change left"):
        session.undo(book)


def test_rows_are_found_after_columns_moved_and_the_sheet_was_renamed(session, book):
    def rearrange(sheet):
        sheet.insert_cols(2)
        sheet.cell(1, 2, "Note")
        sheet.title = "Bought"

    by_hand(book, rearrange)
    session.undo(book, 1)
    assert [row[3] for row in session.open(book).sheets[0].values()[1:-1]] == ["R-700", "R-701", "R-702", "B-1"]


def test_a_row_that_was_changed_since_is_shown_and_never_overwritten(session, book):
    by_hand(book, lambda sheet: sheet.cell(5, 4, 1234))
    changed = book.read_bytes()
    with pytest.raises(UndoConflict, match="Row 5 of Purchases was changed by hand"):
        Session(book.parent, ScriptedUI()).undo(book, 1)
    assert book.read_bytes() == changed
    session.undo(book, 1)  # Yes, take back the rest.
    assert numbers(session, book)[3:] == ["A-1", "B-1"]


def test_a_cell_edit_is_undone_in_its_row_wherever_that_went(session, book):
    session.edit(book, [SetCell("Purchases", 2, 4, 1111)])
    by_hand(book, turn_over)
    session.undo(book)
    assert [at(session.open(book), cell).value for cell in ("C7", "D7")] == ["R-700", 4510]


def test_a_restore_is_itself_undone(session, book):
    by_hand(book, lambda sheet: sheet.cell(2, 4, 1))
    latest = book.read_bytes()
    session.restore(book, 1)
    assert (len(numbers(session, book)), session.booked(book)) == (3, [])
    session.undo(book)
    assert (book.read_bytes(), len(session.booked(book))) == (latest, 3)


def test_a_deleted_workbook_is_restored(session, book):
    book.unlink()
    session.restore(book, 2)
    assert numbers(session, book)[3:] == ["A-1", "A-2"]


def test_moved_rows_are_not_guessed_at_once_the_file_has_changed(session, book):
    session.edit(book, [InsertRows("Purchases", 2)])
    by_hand(book, lambda sheet: sheet.cell(2, 1, "typed"))
    with pytest.raises(UndoConflict, match="Restoring version 3"):
        session.undo(book)
