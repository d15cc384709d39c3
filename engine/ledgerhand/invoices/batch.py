"""Read many files at once. PDFium and OCR run in child processes, so that a bad file costs only itself."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from ledgerhand.documents import Examiner, Item, PasswordNeeded, fetch, find_files, limits, unpack
from ledgerhand.documents.kinds import Kind, kind_of
from ledgerhand.documents.model import Source
from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.invoices.checkpoint import Checkpoint
from ledgerhand.invoices.model import Doubt, InvoiceRead, Reading, Status
from ledgerhand.job import Job
from ledgerhand.ui import Progress, Question
from ledgerhand.workers import Worker, WorkerCrashed, WorkerTimedOut, core_count

_FILES_THAT_PAY = 12  # files of text that are read in the time that a worker takes to start
_PATIENCE = 0.3  # seconds after which a batch that is still running gets one more worker
_ACTIVITY = "Reading invoices"
Groups = Sequence[Sequence[int]]


@dataclass(frozen=True)
class AskPassword(Question[str]):
    source: Source
    again: bool = False  # the last answer was wrong

    @property
    def text(self) -> str:
        return f"{'That password is wrong. ' if self.again else ''}What is the password of {self.source.name}?"


class _Outcome(NamedTuple):
    readings: list[Reading]
    locked: bool = False


def read_invoices(paths: Sequence[Path], job: Job, home: Path) -> Iterator[Reading]:
    """At least one reading for every file, in the order of the files. Each is emitted as soon as it is there.

    While a password is asked for, the rest go on being read.
    """
    files, checkpoint = find_files(paths), Checkpoint(home, paths)
    job.emit(Progress(_ACTIVITY, 0, len(files)))
    early: dict[int, list[Reading]] = {}
    due = 0
    with closing(_Lanes(files, job, home, checkpoint)) as lanes, Worker(job) as worker:
        for done, (place, (readings, locked)) in enumerate(lanes.outcomes(), 1):
            early[place] = _unlock(readings, worker, job, home) if locked else readings
            if not locked:  # What a password protects is not left lying about.
                checkpoint.keep(readings)
            for reading in early[place]:
                job.emit(InvoiceRead(reading))
            job.emit(Progress(_ACTIVITY, done, lanes.total))
            while due in early:
                yield from early.pop(due)
                due += 1
    checkpoint.finish()


class _Lanes:
    """Threads that each take the next document and wait for a worker of their own to read it."""

    def __init__(self, files: list[Path], job: Job, home: Path, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self.total = len(files)  # grows as mails and zips are opened
        self._files = files
        self._job = job
        self._home = home
        self._own_job = Job()  # also ends the workers when the caller fails
        self._items = enumerate(self._unpacked())
        self._taking = threading.Lock()
        self._results: SimpleQueue[tuple[int, _Outcome] | BaseException | None] = SimpleQueue()

    def outcomes(self) -> Iterator[tuple[int, _Outcome]]:
        most = min(core_count(), limits.WORKERS)
        with_pages = sum(file.suffix.lower() != ".xml" for file in self._files)
        wanted = 1 + with_pages // _FILES_THAT_PAY
        started = ended = 0
        begun = time.monotonic()
        with self._job.on_stop(lambda: self._results.put(None)):
            while not started or ended < started:
                while not ended and started < min(most, wanted + int((time.monotonic() - begun) / _PATIENCE)):
                    threading.Thread(target=self._work, name="ledgerhand-reading", daemon=True).start()
                    started += 1
                try:
                    result = self._results.get(timeout=_PATIENCE)
                except Empty:
                    continue
                self._job.check_stop()
                if isinstance(result, BaseException):
                    raise result
                if result:
                    yield result
                else:
                    ended += 1

    def close(self) -> None:
        self._own_job.stop()

    def _unpacked(self) -> Iterator[Item]:
        for file in self._files:
            for index, item in enumerate(unpack(file)):
                self.total += index > 0
                yield item

    def _take(self) -> tuple[int, Item] | None:
        with self._taking:
            self._own_job.check_stop()
            return next(self._items, None)

    def _work(self) -> None:
        try:
            with suppress(Stopped), Worker(self._own_job) as worker:
                for place, item in iter(self._take, None):
                    known = self._checkpoint.recall(item)
                    self._results.put((place, _Outcome(known) if known else _read(item, None, worker, self._home)))
            self._results.put(None)
        except BaseException as error:  # noqa: BLE001 - raised again in the thread that waits
            self._results.put(error)


def read_pages(source: Source, groups: Groups, job: Job, home: Path) -> list[Reading]:
    """One reading for each group of pages, as the person has divided them."""
    with Worker(job) as worker:
        outcome = _read(fetch(source), None, worker, home, groups)
        return _unlock(outcome.readings, worker, job, home, groups) if outcome.locked else outcome.readings


def _unlock(refusal: list[Reading], worker: Worker, job: Job, home: Path, groups: Groups = ()) -> list[Reading]:
    source, again = refusal[0].source, False
    while password := job.ask(AskPassword(source, again)):
        outcome = _read(fetch(source), password, worker, home, groups)
        if not outcome.locked:
            return outcome.readings
        again = True
    return refusal


def _read(item: Item, password: str | None, worker: Worker, home: Path, groups: Groups = ()) -> _Outcome:
    source = item.source
    if item.problem:
        return _unreadable(source, item.problem)
    try:
        if kind_of(item.data, source) is Kind.XML:  # read in less time than it takes to hand it over
            return _Outcome(_examine(item, password, home))
        return _Outcome(
            worker.call(_examine, item, password, home, groups, seconds=limits.PAGE_SECONDS, heartbeat=True)
        )
    except Stopped:
        raise
    except WorkerTimedOut:
        return _unreadable(source, f"{source.name} has a page that takes over {limits.PAGE_SECONDS} seconds to read.")
    except WorkerCrashed as error:
        return _unreadable(source, f"{source.name} could not be read, and may be damaged. {error}")
    except LedgerhandError as error:
        message = str(error) if source.name in str(error) else f"{source.name}: {error}"
        return _unreadable(source, message)._replace(locked=isinstance(error, PasswordNeeded))
    except Exception as error:  # noqa: BLE001 - a fault of ours must not end the batch either
        return _unreadable(source, f"{source.name} could not be read, through a fault in Ledgerhand ({error!r:.200}).")


def _examine(
    item: Item, password: str | None, home: Path, groups: Groups = (), on_step: Callable[[], object] = bool
) -> list[Reading]:
    from ledgerhand.invoices.read import read_document

    with closing(Examiner(item, home, password, on_step)) as examiner:
        return read_document(examiner.document(), examiner, home, groups)


def _unreadable(source: Source, reason: str) -> _Outcome:
    return _Outcome([Reading(source, doubts=(Doubt(reason, acceptable=False),), rejected=Status.UNREADABLE)])
