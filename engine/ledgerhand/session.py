"""The engine's front door: one project folder, one front end, one Stop."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ledgerhand.changes import ApproveChange, Backend, Gate, Limits, Proposal, Receipt, Version
from ledgerhand.job import Job
from ledgerhand.storage import default_home
from ledgerhand.ui import UI

if TYPE_CHECKING:
    from ledgerhand.documents.model import Box, Source
    from ledgerhand.invoices import Doubt, Reading
    from ledgerhand.ledger import Batch, Booked, Bookkeeper, Layout, LedgerSettings
    from ledgerhand.workbook import Workbook
    from ledgerhand.workbook.edits import Edit

PathLike = str | Path


class Session:
    """Relative paths start at `folder`. Every call blocks, and raises `Stopped` when `stop` ends it.

    A call that writes asks the front end `ApproveChange` first, and returns None where that is declined.
    """

    def __init__(
        self,
        folder: PathLike,
        ui: UI | None = None,
        limits: Limits | None = None,
        home: PathLike | None = None,
        backend: Backend = "auto",
        use_model: bool = True,
    ) -> None:
        self.folder = Path(folder).absolute()
        self.home = Path(home).absolute() if home else default_home()
        self._ui = ui
        self._gate = Gate(self.home, self.folder, limits or Limits(), backend)
        self._jobs: set[Job] = set()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def configure(self, limits: Limits | None = None, backend: Backend | None = None) -> None:
        """Change what is given, from the next call on."""
        self._gate.limits = limits or self._gate.limits
        self._gate.backend = backend or self._gate.backend

    def close(self) -> None:
        self.stop()

    def stop(self) -> None:
        """End every running call and open question, from any thread. Once it returns, they write nothing more."""
        with self._lock:
            running = list(self._jobs)
        for job in running:
            job.stop()

    # Invoices

    def read(self, paths: Iterable[PathLike]) -> list[Reading]:
        """One reading for each invoice in these files and folders, and one for each file that holds none."""
        with self._job() as job:
            return self._read(paths, job)

    def watch(self, folder: PathLike) -> Iterator[list[Reading]]:
        """The folder's invoices, and then those of each file that arrives, until Stop."""
        from ledgerhand.ledger.inbox import arrivals

        with self._job() as job:
            for files in arrivals(self.folder / folder, job):
                yield self._read(files, job)

    def correct(
        self, reading: Reading, name: str, text: str, page: int | None = None, box: Box | None = None
    ) -> Reading:
        """Set one field, and remember the lesson for that supplier's next invoice."""
        from ledgerhand.invoices import correct

        return self.learn(reading, correct(reading, name, text, page, box))

    def accept(self, reading: Reading, doubts: Iterable[Doubt]) -> Reading:
        """Let these doubts pass, be they the reading's or the ledger's."""
        from ledgerhand.invoices import accept

        return self.learn(reading, accept(reading, doubts))

    def learn(self, original: Reading, settled: Reading) -> Reading:
        """Remember, for that supplier's next invoice, how the person settled this one."""
        from ledgerhand.invoices import learn

        learn(original, settled, self.home)
        return settled

    def regroup(self, source: Source, groups: Sequence[Sequence[int]]) -> list[Reading]:
        """Read a file again, with one invoice on each group of pages."""
        from ledgerhand.invoices.batch import read_pages

        with self._job() as job:
            return read_pages(source, groups, job, self.home)

    # Ledgers

    def fill(self, book: PathLike, paths: Iterable[PathLike], sheet: str | None = None, dry_run: bool = False) -> Batch:
        """The main job: read, plan, ask, and book what is ready."""
        from ledgerhand.ledger import BatchPlanned

        with self._job() as job:
            self._gate.open(book)  # A wrong name should fail before an hour of reading.
            batch = self._books.plan(book, self._read(paths, job), job, sheet)
            job.emit(BatchPlanned(batch))
            approved = batch.proposal and not dry_run and job.ask(ApproveChange(batch.proposal))
            return self._books.book(batch, job) if approved else batch

    def plan(self, book: PathLike, readings: Sequence[Reading], sheet: str | None = None) -> Batch:
        """What booking these would do. Writes nothing, and may ask `ChooseSheet` or `ChooseColumns`."""
        with self._job() as job:
            return self._books.plan(book, readings, job, sheet)

    def book(self, batch: Batch) -> Batch:
        """Write a planned batch. Calling this is the approval."""
        with self._job() as job:
            return self._books.book(batch, job)

    def layouts(self, book: PathLike) -> list[Layout]:
        """The workbook's lists of invoices, with the meaning of each column."""
        return self._books.layouts(book)

    def choose_columns(self, book: PathLike, layout: Layout, roles: Mapping[int, str | None]) -> None:
        """Confirm a layout, with these roles changed. It is remembered."""
        self._books.choose_columns(book, layout, roles)

    def settings(self, book: PathLike) -> LedgerSettings:
        return self._books.settings(book)

    def save_settings(self, book: PathLike, settings: LedgerSettings) -> None:
        self._books.save_settings(book, settings)

    def new_ledger(self, book: PathLike) -> Receipt:
        """Create a ledger for somebody who has none. An existing file is never replaced."""
        with self._job() as job:
            return self._books.create(book, job)

    def booked(self, book: PathLike) -> list[Booked]:
        """The invoices that Ledgerhand booked and the workbook still holds, the oldest first."""
        return self._books.booked(book)

    def unfiled(self, book: PathLike, booked: Booked) -> Reading:
        """An invoice that was taken back, at the place that its file has returned to."""
        return self._books.unfiled(book, booked)

    def source_of(self, book: PathLike, sheet: str, row: int) -> Booked | None:
        """The invoice that a row was booked from, with each field's page and box."""
        return self._books.source_of(book, sheet, row)

    def unbook(self, book: PathLike, sheet: str, row: int) -> Receipt | None:
        """Take back the one invoice that this row belongs to."""
        with self._job() as job:
            return self._commit(self._books.propose_unbooking(book, sheet, row, job), job)

    def report(self, book: PathLike, receipt_id: int | None = None) -> str:
        """What became of every file of a booked batch; by default, of the last one."""
        return self._books.report(book, receipt_id)

    # Workbooks

    def workbooks(self) -> list[Path]:
        """Those in the project's folder, the last changed first."""
        found = (path for path in self.folder.iterdir() if path.suffix.lower() in (".xlsx", ".xlsm"))
        visible = (path for path in found if path.is_file() and not path.name.startswith(("~$", ".")))
        return sorted(visible, key=lambda path: -path.stat().st_mtime)

    def open(self, book: PathLike) -> Workbook:
        return self._gate.open(book)

    def edit(self, book: PathLike, edits: Sequence[Edit], label: str = "Edit") -> Receipt | None:
        with self._job() as job:
            return self._commit(self._gate.propose(book, edits, label, job), job)

    def undo(self, book: PathLike, receipt_id: int | None = None) -> Receipt | None:
        """Take back one change, by default the last. What was edited by hand since stays."""
        with self._job() as job:
            return self._commit(self._gate.propose_undo(book, job, receipt_id), job)

    def history(self, book: PathLike) -> Sequence[Receipt]:
        return self._gate.history(book)

    def versions(self, book: PathLike) -> Sequence[Version]:
        return self._gate.versions(book)

    def restore(self, book: PathLike, version_id: int) -> Receipt | None:
        with self._job() as job:
            return self._commit(self._gate.propose_restore(book, version_id, job), job)

    @cached_property
    def _books(self) -> Bookkeeper:
        from ledgerhand.ledger import Bookkeeper

        return Bookkeeper(self._gate, self.home)

    @contextmanager
    def _job(self) -> Iterator[Job]:
        job = Job(self._ui)
        with self._lock:
            self._jobs.add(job)
        try:
            yield job
        finally:
            with self._lock:
                self._jobs.remove(job)

    def _read(self, paths: Iterable[PathLike], job: Job) -> list[Reading]:
        from ledgerhand.invoices.batch import read_invoices

        several = [paths] if isinstance(paths, str | Path) else paths
        return read_invoices([self.folder / path for path in several], job, self.home)

    def _commit(self, proposal: Proposal, job: Job) -> Receipt | None:
        if not job.ask(ApproveChange(proposal)):
            return None
        receipt = self._gate.commit(proposal, job)
        if proposal.reversal:
            self._books.after_reversal(proposal.path)
        return receipt
