"""What only Windows does to files and keys."""

import os
import sys
import threading
from pathlib import Path

import pytest

from ledgerhand import ModelSettings, Session
from ledgerhand.errors import FileBusy
from ledgerhand.storage import reachable
from ledgerhand.testing import ScriptedUI
from tests.books import plain_ledger, ubl
from tests.invoices.test_reading import HEAD, SUMS, pdf

if sys.platform != "win32":
    pytest.skip("this needs Windows", allow_module_level=True)

import _winapi

import keyring
from keyring.backends.Windows import WinVaultKeyring

SHARE_READ, SHARE_READ_WRITE = 1, 3


def book_and_undo(folder):
    reachable(folder).mkdir(parents=True, exist_ok=True)
    before = plain_ledger(reachable(folder / "Einkäufe.xlsx")).read_bytes()
    reachable(folder / "請求書.pdf").write_bytes(pdf([*HEAD, *SUMS]))
    session = Session(folder, ScriptedUI(otherwise=True))
    (reading,) = session.read(["請求書.pdf"])
    reading = session.accept(reading, session.plan("Einkäufe.xlsx", [reading]).entries[0].doubts)
    assert session.book(session.plan("EINKÄUFE.XLSX", [reading])).receipt
    session.undo("einkäufe.xlsx")
    assert reachable(folder / "Einkäufe.xlsx").read_bytes() == before


@pytest.mark.parametrize(
    "name", ["Büro Łódź 帳簿", "\\".join(["a long name for a folder"] * 12)], ids=["foreign", "long"]
)
def test_an_awkward_folder_is_booked_in(tmp_path, name):
    book_and_undo(tmp_path / name)


def test_a_network_share_is_booked_in(tmp_path):
    share = Path(rf"\\localhost\{tmp_path.drive[0]}$", *tmp_path.parts[1:])
    if not os.path.isdir(share):  # noqa: PTH112 - It also says no where access is denied.
        pytest.skip("this drive is not shared with this user")
    book_and_undo(share)


def held(path, access, sharing):
    return _winapi.CreateFile(str(path), access, sharing, 0, _winapi.OPEN_EXISTING, 0, 0)


@pytest.fixture
def planned(tmp_path):
    book, session = plain_ledger(tmp_path / "costs.xlsx"), Session(tmp_path)
    (tmp_path / "a.xml").write_bytes(ubl())
    return book, session, session.plan(book, session.read(["a.xml"]))


def test_a_workbook_that_another_program_holds_is_left_alone_until_it_is_free(planned):
    book, session, batch = planned
    before, handle = book.read_bytes(), held(book, _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, SHARE_READ)
    with pytest.raises(FileBusy, match=r"costs\.xlsx is open in another program"):
        session.book(batch)
    _winapi.CloseHandle(handle)
    assert (book.read_bytes(), session.history(book)) == (before, [])
    assert session.book(batch).receipt.id == 1


@pytest.mark.parametrize("sharing", [0, SHARE_READ_WRITE])
def test_a_virus_scanners_short_look_is_waited_out(planned, sharing):
    book, session, batch = planned
    threading.Timer(1, _winapi.CloseHandle, [held(book, _winapi.GENERIC_READ, sharing)]).start()
    assert session.book(batch).receipt


def test_a_key_goes_to_the_credential_vault_and_not_to_a_file(home, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", WinVaultKeyring())
    settings = ModelSettings("only-for-this-test", api_key="sk-ünusual")
    settings.save(home)
    try:
        assert ModelSettings.stored(home).key() == "sk-ünusual"
    finally:
        settings.forget_key()
    assert (ModelSettings.stored(home).key(), b"sk-" in (home / "model.json").read_bytes()) == ("", False)
