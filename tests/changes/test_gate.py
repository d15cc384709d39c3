import os
import time

import pytest

from ledgerhand import Limits, Session, Stopped
from ledgerhand.changes import backups
from ledgerhand.errors import FileChanged, Refused, UnreadableFile
from ledgerhand.workbook.edits import Format, SetCell
from tests.books import at, by_hand, plain_ledger
from tests.support import Agreeing, ScriptedUI

EDIT = [SetCell("Purchases", 2, 3, "changed")]


@pytest.fixture
def book(tmp_path):
    return plain_ledger(tmp_path / "costs.xlsx")


def test_with_no_front_end_nothing_is_written(book):
    original = book.read_bytes()
    assert Session(book.parent).edit(book, EDIT) is None
    assert book.read_bytes() == original


def test_a_workbook_that_changed_during_the_preview_is_left_alone(book):
    def change_it(question):
        by_hand(book, lambda sheet: sheet.cell(2, 4, 1))
        return True

    with pytest.raises(FileChanged):
        Session(book.parent, ScriptedUI(change_it)).edit(book, EDIT)
    assert [at(Session(book.parent).open(book), cell).value for cell in ("C2", "D2")] == ["R-700", 1]


def test_no_save_goes_ahead_after_stop(book):
    original = book.read_bytes()
    session = Session(book.parent, ScriptedUI(lambda question: session.stop() or True))
    with pytest.raises(Stopped):
        session.edit(book, EDIT)
    assert (book.read_bytes(), session.history(book)) == (original, [])


def test_a_half_synced_workbook_is_neither_read_nor_replaced(book):
    book.write_bytes(half := book.read_bytes()[:2000])
    with pytest.raises(UnreadableFile, match="still syncing"):
        Session(book.parent, Agreeing()).edit(book, EDIT)
    assert book.read_bytes() == half


def test_ledgers_of_one_name_keep_their_own_backups(tmp_path):
    session, books = Session(tmp_path, Agreeing()), []
    for count, client in enumerate(("one", "two"), 3):
        (tmp_path / client).mkdir()
        books.append(plain_ledger(tmp_path / client / "costs.xlsx", count))
    originals = [book.read_bytes() for book in books]
    for step in (lambda book: session.edit(book, EDIT), session.undo):
        for book in books:
            step(book)
    assert [book.read_bytes() for book in books] == originals


@pytest.mark.parametrize(
    "limits",
    [
        Limits(writable_workbooks=["other.xlsx"]),
        Limits(writable_sheets=["Other"]),
        Limits(write_paths=["sub"]),
        Limits(no_formatting=True),
    ],
)
def test_limits_bind_an_edit_and_its_undo(book, limits):
    edits = [*EDIT, Format("Purchases", "A1", bold=True)]
    bound = Session(book.parent, Agreeing(), limits=limits)
    with pytest.raises(Refused):
        bound.edit(book, edits)
    Session(book.parent, Agreeing()).edit(book, edits)
    changed = book.read_bytes()
    for step in (lambda: bound.undo(book), lambda: bound.restore(book, 1)):
        with pytest.raises(Refused):
            step()
    assert book.read_bytes() == changed


def test_old_backups_go_but_the_last_ten_stay(book, home):
    session = Session(book.parent, Agreeing())
    for number in range(12):
        session.edit(book, [SetCell("Purchases", 2, 3, number)])
    long_ago = time.time() - (backups.KEEP_DAYS + 1) * 86_400
    for backup in home.rglob("*.bak"):
        os.utime(backup, (long_ago, long_ago))
    session.edit(book, EDIT)
    assert [version.id for version in session.versions(book)] == list(range(4, 14))
