import json
import subprocess
import sys

import pytest

from ledgerhand.cli import main
from ledgerhand.installation import check_installation
from tests.books import plain_ledger, ubl


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    plain_ledger(tmp_path / "book.xlsx")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.xml").write_bytes(ubl())

    def command(*words):
        status = main(words)
        return status, *capsys.readouterr()

    return command


def test_read_prints_one_record_for_each_file_and_says_when_a_person_is_needed(run, tmp_path):
    (tmp_path / "in" / "b.pdf").touch()
    status, out, _ = run("read", "in", "--json")
    good, bad = map(json.loads, out.splitlines())
    assert (status, good["fields"]["total"]["value"], bad["status"], bad["reasons"]) == (
        3,
        "120.00",
        "unreadable",
        ["b.pdf is empty."],
    )


def test_fill_writes_only_with_yes_and_undo_gives_back_the_bytes(run, tmp_path):
    original = (tmp_path / "book.xlsx").read_bytes()
    assert [run("fill", "book.xlsx", "in", *more)[0] for more in ((), ("--dry-run", "--yes"))] == [1, 0]
    assert (tmp_path / "book.xlsx").read_bytes() == original
    status, out, err = run("fill", "book.xlsx", "in", "--yes", "--json")
    assert (status, json.loads(out)["outcome"], json.loads(out)["row"]) == (0, "booked", 8)
    assert "The ledger moved by EUR 120.00" in err
    assert "total: 120.00" in run("source", "book.xlsx", "Purchases!G8")[1]
    assert "Book 1 invoice" in run("history", "book.xlsx")[1]
    assert "Account: 4510, as on 3 of 3" in run("report", "book.xlsx")[1]
    assert run("undo", "book.xlsx", "--yes")[0] == 0
    assert (tmp_path / "book.xlsx").read_bytes() == original


def test_settings_columns_and_rates_reach_the_booking(run, tmp_path):
    (tmp_path / "in" / "a.xml").write_bytes(ubl(currency="USD"))
    assert (
        "Account 7000 for all invoices"
        in run("settings", "book.xlsx", "--currency", "eur", "--rule", "account=7000", "", "")[1]
    )
    assert run("fill", "book.xlsx", "in", "--yes")[0] == 3
    assert "none" in run("columns", "book.xlsx", "VAT=none")[1]
    _, out, err = run("fill", "book.xlsx", "in", "--yes", "--json", "--rate", "USD=0.5")
    assert json.loads(out)["coding"]["account"]["value"] == "7000"
    assert "moved by EUR 60.00 after conversion" in err
    assert run("unbook", "book.xlsx", "Purchases!A8", "--yes")[0] == 0


def test_edit_shows_what_would_move(run):
    status, _, err = run("edit", "book.xlsx", "'Purchases'!G2", "-40")
    assert status == 1
    assert "Purchases!G8" in err
    assert "350" in err


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["fill", "gone.xlsx", "in"], 1, "gone.xlsx is not there"),
        (["edit", "book.xlsx", "Nope!A1", "1", "--yes"], 1, "has no sheet"),
        (["undo", "book.xlsx", "--yes"], 1, "no change left"),
        (["edit", "book.xlsx", "A1", "1"], 2, "not one cell with its sheet"),
        (["frobnicate"], 2, "invalid choice"),
    ],
)
def test_the_real_program_fails_in_plain_words(run, words, status, message):
    done = subprocess.run([sys.executable, "-m", "ledgerhand", *words], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_every_part_of_this_installation_loads():
    pytest.importorskip("playwright")
    assert [step for step in check_installation() if not step.passed] == []
