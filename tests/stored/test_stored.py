"""Every release opens what the earlier ones stored, and refuses what is newer or damaged."""

import json
import os
import random
import re
import shutil
import time
import zlib
from datetime import date
from pathlib import Path

import pytest

from ledgerhand import LedgerhandError, ModelSettings, Session
from ledgerhand.changes.backups import history_of
from ledgerhand.documents.ocr.scripts import chosen_languages
from ledgerhand.ledger.settings import folder_of
from ledgerhand.storage import project_home
from ledgerhand.testing import ScriptedModel, ScriptedUI
from ledgerhand.web.sign_ins import SignIns
from ledgerhand_desktop.app.preferences import Preferences
from ledgerhand_desktop.bridge.controls import Controls
from ledgerhand_desktop.bridge.saving import load_review
from tests.agent.test_web import Vault
from tests.stored.scenario import live_in

HERE = Path(__file__).parent


def uses(folder, home):
    """Each way that stored data is used, with what it must give."""
    book, model = folder / "costs.xlsx", ScriptedModel("Yes.")
    session = Session(folder, ScriptedUI(otherwise=True), model=model)

    def resumed():
        for earlier in session.assistant.conversations():
            session.assistant.open(earlier.id)
        return session.send("Still there?").status, len(model.requests[0].messages)

    return {
        "settings": (
            lambda: (session.settings(book).closed_until, session.settings(book).rules[0].value),
            (date(2025, 12, 31), "4999"),
        ),
        "history": (lambda: [receipt.label for receipt in session.history(book)], ["Book 1 invoice"]),
        "trail": (lambda: [(one.reading.value("number"), one.rows) for one in session.booked(book)], [("N-1", (8,))]),
        "report": (lambda: "a.xml" in session.report(book), True),
        "lessons": (
            lambda: [(r.value("supplier"), r.status) for r in session.read(["b.pdf"])],
            [("Alder Printing", "ready")],
        ),
        "review": (lambda: [r.value("supplier") for r in load_review(home, folder).readings], ["Alder Printing"]),
        "controls": (lambda: Controls.load(project_home(home, folder)).writable_sheets, ["Purchases"]),
        "preferences": (lambda: Preferences.load().theme, "dark"),
        "model": (lambda: ModelSettings.stored(home).resource, "books"),
        "languages": (lambda: chosen_languages(home) or ["ell"], ["ell"]),
        "memory": (lambda: session.assistant.memory.notes, ["Pay on Fridays."]),
        "conversation": (resumed, ("completed", 7)),
        "index": (session.index, None),
        "duplicate": (lambda: [entry.outcome for entry in session.fill(book, ["a.xml"]).entries], ["duplicate"]),
        "undo": (lambda: bool(session.undo(book)) and session.booked(book), []),
    }


@pytest.mark.parametrize("sample", sorted(HERE.glob("*.zip")), ids=lambda sample: sample.stem)
def test_what_an_earlier_release_stored_opens_whole(sample, tmp_path, home):
    shutil.unpack_archive(sample, tmp_path)
    folder, earlier = tmp_path / "project", (tmp_path / "made in.txt").read_text()
    shutil.copytree(tmp_path / "home", home, dirs_exist_ok=True, copy_function=shutil.copyfile)
    # The sample was made in another folder, and what is stored goes by the full path.
    for place in (
        history_of(home, folder / "costs.xlsx"),
        folder_of(home, folder / "costs.xlsx"),
        project_home(home, folder),
    ):
        next(place.parent.iterdir()).rename(place)
    review = project_home(home, folder) / "review.json"
    body, marker, _ = (
        review.read_bytes().replace(earlier.encode(), folder.as_posix().encode()).partition(b', "checksum": "')
    )
    review.write_bytes(body + (b'%b%08x"}' % (marker, zlib.crc32(body)) if marker else b""))
    os.utime(review, (time.time() + 9,) * 2)
    for name, (use, wanted) in uses(folder, home).items():
        assert use() == wanted, name


def test_a_stored_sign_in_opens(tmp_path, monkeypatch):
    sample, vault = json.loads((HERE / "sign-in.json").read_bytes()), Vault()
    vault.set_password("Ledgerhand", "web sign-ins", "A" * 43 + "=")
    monkeypatch.setattr("keyring.core._keyring_backend", vault)
    monkeypatch.setattr("ledgerhand.web.sign_ins.KEEP_DAYS", 10**6)
    shutil.copy(HERE / "sign-in.json", (tmp_path / "sign-ins").mkdir() or tmp_path / "sign-ins")
    assert SignIns(tmp_path).cookies() == {sample["site"]: [{"name": "token", "value": "sample"}]}


def altered(data, chance):
    """One letter or digit of the contents, so that it is still well-formed."""
    at = chance.choice([found.start() for found in re.finditer(rb"[a-y1-8]", data)][8:])
    return data[:at] + bytes([data[at] + 1]) + data[at + 1 :]


HARMS = {
    "emptied": lambda data, _: b"",
    "cut short": lambda data, _: data[: len(data) // 2],
    "half zeroed": lambda data, _: data[: len(data) // 2].ljust(len(data), b"\0"),
    "altered": altered,
    "newer": lambda data, _: re.sub(rb'"version": \d+', b'"version": 99', data, count=1),
}


@pytest.mark.timeout(900)
@pytest.mark.parametrize("harm", HARMS)
def test_each_file_in_turn_is_harmed(tmp_path, home, harm):
    live_in(folder := tmp_path / "project", home)
    whole = {file: file.read_bytes() for root in (home, folder) for file in root.rglob("*") if file.is_file()}
    victims = [file for file in whole if file.is_relative_to(home)]
    assert len(victims) >= 15
    for victim in victims:
        shutil.rmtree(home)
        for file, data in whole.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        os.utime(project_home(home, folder) / "review.json", (time.time() + 9,) * 2)
        victim.write_bytes(harmed := HARMS[harm](whole[victim], random.Random(victim.suffix)))
        refusals = []
        for name, (use, wanted) in uses(folder, home).items():
            try:
                got = use()
            except LedgerhandError as error:
                refusals.append(str(error))
            else:
                # A damaged record may be missed, or held back for review. It never passes for something else.
                lesser = {
                    "history": ["A change whose record is damaged"],
                    "trail": [],
                    "lessons": [("Alder Print Ltd", "review")],
                }
                assert got in (wanted, lesser.get(name, wanted)) or victim.suffix == ".jsonl", (victim.name, name)
        assert all(victim.stem in refusal or "costs.xlsx" in refusal for refusal in refusals), (victim.name, refusals)
        if harm == "newer" and harmed != whole[victim]:
            assert victim.read_bytes() == harmed
            assert victim.parent.name == "suppliers" or any("newer" in refusal for refusal in refusals), victim.name
        rows = Session(folder).open("costs.xlsx").sheets[0].values()
        assert sum(row[2] == "N-1" for row in rows) <= 1
