"""Whatever happens, the workbook is old or new, the journal agrees, and a second run books each invoice once."""

import errno
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ledgerhand import LedgerhandError
from ledgerhand.errors import FileChanged
from tests.books import by_hand

KILLED = """
import os, sys
from ledgerhand.cli import main
left = int(sys.argv[1])
def die(event, arguments):
    global left
    if event in ("os.rename", "os.remove") or (event == "open" and str(arguments[0]).endswith(".tmp")):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(die)
main(sys.argv[2:])
"""


def booking(project):
    return ["fill", project.book, project.folder / "in", "--yes"]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("undoing", [False, True])
def test_killed_at_every_step(make, undoing):
    states = []
    for step in itertools.count():
        project = make(step)
        if undoing:
            project.check_a_second_run()
        words = ["undo", project.book, "--yes"] if undoing else booking(project)
        status = subprocess.run(
            [sys.executable, "-c", KILLED, str(step), *words], capture_output=True, check=False
        ).returncode
        states.append(project.check_whole())
        project.check_a_second_run()
        if status != 9:
            break
    assert (status, states[0], states[-1]) == (0, undoing, not undoing)
    assert len(states) > 10


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "the disk is full"), (errno.EROFS, "read-only")])
def test_the_disk_fails_from_every_step_on(make, monkeypatch, code, cause):
    def failing(real):
        def call(*arguments, **options):
            if next(calls) >= step:
                raise OSError(code, os.strerror(code))
            return real(*arguments, **options)

        return call

    failures = []
    for step in range(12):
        project, calls = make(step), itertools.count()
        batch = (session := project.session).plan(project.book, session.read(["in"]))
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", failing(os.fsync))
            patch.setattr(Path, "replace", failing(Path.replace))
            try:
                batch = session.book(batch)
            except LedgerhandError as error:
                failures.append(str(error))
        assert project.check_whole() == bool(batch.receipt)
        assert sorted(file.name for file in project.folder.iterdir()) == ["costs.xlsx", "in"]
        project.check_a_second_run()
    assert 5 < len(failures) < 12
    assert all(cause in failure and "costs.xlsx" in failure for failure in failures)


@pytest.mark.parametrize("removed", [False, True])
def test_the_workbook_is_changed_or_removed_during_the_review(make, removed):
    project = make()
    batch = (session := project.session).plan(project.book, session.read(["in"]))
    project.book.unlink() if removed else by_hand(project.book, lambda sheet: sheet.cell(1, 12, "mine"))
    with pytest.raises(FileChanged, match="removed" if removed else "changed"):
        session.book(batch)
    assert (project.book.exists(), session.history(project.book)) == (not removed, [])
    if removed:
        project.book.write_bytes(project.original)
    project.check_a_second_run()
    assert session.open(project.book).sheets[0].cell(1, 12).value == (None if removed else "mine")


def test_several_instances_on_one_ledger(make):
    project = make()
    command = [sys.executable, "-m", "ledgerhand", *booking(project)]
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for _ in range(4)]
    errors = [process.communicate()[1] for process in running]
    assert not any(b"Traceback" in error for error in errors)
    assert project.check_whole()
    assert len(project.session.history(project.book)) == 1
