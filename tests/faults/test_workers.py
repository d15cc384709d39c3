"""The real child processes are killed or frozen in the middle of their work."""

import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from ledgerhand import Session, Stopped
from ledgerhand.documents import limits
from ledgerhand.invoices import InvoiceRead, checkpoint
from ledgerhand.testing import ScriptedUI
from ledgerhand.workbook.calculation import recalculating
from tests.documents.test_arrivals import PAPER, picture
from tests.made_up import made_up


@contextmanager
def first_worker(harm):
    def lurk():
        while not (found := [child for child in psutil.Process().children() if child not in known]):
            time.sleep(0.002)
        harmed.append(found[0])
        for process in (found[0], *found[0].children()):  # On Windows, an environment's python.exe starts the real one.
            with suppress(psutil.NoSuchProcess):
                getattr(process, harm)()

    known, harmed = psutil.Process().children(), []
    threading.Thread(target=lurk, daemon=True).start()
    yield
    assert not harmed[0].is_running()


@pytest.mark.parametrize(("harm", "cause"), [("kill", "may be damaged"), ("suspend", "seconds")])
@pytest.mark.parametrize("name", ["a.pdf", "a.png"])
def test_a_reading_worker_costs_only_its_file(tmp_path, monkeypatch, harm, cause, name):
    (tmp_path / name).write_bytes(PAPER + b" " * 200_000 if name == "a.pdf" else picture("PNG", 0))  # fills a pipe
    with monkeypatch.context() as patch, first_worker(harm):
        patch.setattr(limits, "PAGE_SECONDS", 2)
        (lost,) = Session(tmp_path).read([name])
    assert (lost.status, name in lost.doubts[0].reason, cause in lost.doubts[0].reason) == ("unreadable", True, True)
    assert Session(tmp_path).read([name])[0].status == "ready"


def test_the_rest_of_a_batch_outlives_a_crash(tmp_path):
    for number in range(4):
        (tmp_path / f"{number}.pdf").write_bytes(PAPER)
    with first_worker("kill"):
        assert sorted(reading.status for reading in Session(tmp_path).read(["."])) == [*["ready"] * 3, "unreadable"]


@pytest.mark.parametrize("harm", ["kill", "suspend"])
def test_without_its_recalculation_a_booking_leaves_the_totals_to_excel(make, monkeypatch, harm):
    project = make()
    readings = project.session.read(["in"])
    monkeypatch.setattr(recalculating, "SECONDS", 2)
    with first_worker(harm):
        batch = project.session.plan(project.book, readings)
    assert {change.after.pending for change in batch.proposal.result.moved} == {True}
    project.session.book(batch)
    assert project.check_whole()


def test_a_long_batch_goes_on_where_it_was_stopped(tmp_path, home, monkeypatch):
    class Stopping(ScriptedUI):
        def emit(self, event):
            super().emit(event)
            if sum(isinstance(seen, InvoiceRead) for seen in self.events) == 8:
                session.stop()

    monkeypatch.setattr(checkpoint, "PATIENCE", 0)
    for seed in range(12):
        (tmp_path / f"{seed}.pdf").write_bytes(made_up(seed).pdf)
    session = Session(tmp_path, Stopping())
    with pytest.raises(Stopped):
        session.read(["."])
    (tmp_path / "0.pdf").write_bytes(PAPER)
    recalled, recall = [], checkpoint.Checkpoint.recall
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint.Checkpoint, "recall", lambda *given: recalled.append(found := recall(*given)) or found)
        resumed = Session(tmp_path).read(["."])
    assert sum(map(bool, recalled)) in (7, 8)
    assert resumed == Session(tmp_path).read(["."])
    assert not list(home.rglob("unfinished/*"))
