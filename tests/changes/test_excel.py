import json
from pathlib import Path

import pytest

from ledgerhand import Session
from ledgerhand.changes import excel, locks
from ledgerhand.errors import FileBusy
from ledgerhand.workbook.edits import SetCell
from tests.books import at, plain_ledger
from tests.support import Agreeing

EDIT = [SetCell("Purchases", 2, 3, "changed")]


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Opens a ledger in the fake Excel, and returns it with the way to read what Excel was made to do."""

    def open_it(**state):
        book = plain_ledger(tmp_path / "costs.xlsx")
        book.with_name("~$costs.xlsx").write_bytes(b"\x08Accounts")
        (file := tmp_path / "excel.json").write_text(json.dumps({"open": [str(book)], **state}))
        monkeypatch.setenv("FAKE_EXCEL", str(file))
        monkeypatch.syspath_prepend(Path(__file__).with_name("fake_excel"))
        # Windows knows that no program really holds the file, so the lock file alone has to count.
        monkeypatch.setattr(locks, "_is_held", lambda path: None)
        return book, lambda: json.loads(file.read_text()).get("log", [])

    return open_it


def test_an_open_workbook_is_changed_and_comes_back_where_it_was(opened):
    book, log = opened()
    original = book.read_bytes()
    session = Session(book.parent, Agreeing())
    session.edit(book, EDIT)
    assert at(session.open(book), "C2").value == "changed"
    assert log() == [["close", False], ["open", False], ["activate"], ["select", "$B$3"]]
    session.undo(book)
    assert book.read_bytes() == original


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"saved": False}, "not saved"),
        ({"busy": True}, "Excel is busy"),
        ({"address": "https://example.invalid/costs.xlsx"}, "OneDrive or SharePoint"),
        ({"open": []}, "open in Excel by Accounts"),
    ],
)
def test_where_excel_cannot_let_go_nothing_is_written_and_the_cause_is_named(opened, monkeypatch, state, cause):
    monkeypatch.setattr(excel, "SECONDS", 2 if state.get("busy") else 30)
    book, log = opened(**state)
    original = book.read_bytes()
    with pytest.raises(FileBusy, match=cause):
        Session(book.parent, Agreeing()).edit(book, EDIT)
    assert (book.read_bytes(), log()) == (original, [])


def test_the_built_in_editor_leaves_excel_alone(opened):
    book, log = opened()
    with pytest.raises(FileBusy, match="open in Excel"):
        Session(book.parent, Agreeing(), backend="builtin").edit(book, EDIT)
    assert log() == []
