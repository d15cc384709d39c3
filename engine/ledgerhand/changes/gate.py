"""The one way to write a workbook: propose, check the limits, preview, back up, replace, record."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

from ledgerhand.changes import files, paths, writing
from ledgerhand.changes.journal import Journal, standing
from ledgerhand.changes.limits import Limits, Rules
from ledgerhand.changes.model import Backend, BookedRow, Note, Proposal, Receipt, Version, WorkbookChanged
from ledgerhand.changes.plain_files import WORKBOOKS, FileChange
from ledgerhand.errors import Refused, UnreadableFile
from ledgerhand.job import Job
from ledgerhand.workbook import Workbook, apply, new_workbook
from ledgerhand.workbook.edits import Edit


class Gate:
    """Proposing writes nothing. Whoever commits a proposal has had it approved. Relative paths start at `folder`."""

    def __init__(self, home: Path, folder: Path, limits: Limits | None = None, backend: Backend = "auto") -> None:
        if backend not in get_args(Backend):
            raise ValueError(f"The back end is one of {', '.join(get_args(Backend))}, not {backend!r}.")
        self.home = home
        self.folder = folder.absolute()
        self.limits = limits or Limits()
        self.backend = backend
        self._last_opened: Workbook | None = None

    def resolve(self, path: str | Path) -> Path:
        return paths.resolve(self.folder, path)

    def open(self, path: str | Path) -> Workbook:
        """The workbook as it is on the disk now. While its bytes stay the same, so does what was parsed of them."""
        file = self.resolve(path)
        data = files.read(file)
        if data is None:
            raise UnreadableFile(f"{file.name} is not there: {file.parent} has no such file.")
        known = self._last_opened
        if not (known and known.name == file.name and known.data == data):
            known = self._last_opened = Workbook(data, file.name)
        return known

    def propose(
        self,
        path: str | Path,
        edits: Sequence[Edit],
        label: str,
        job: Job,
        workbook: Workbook | None = None,
        notes: Sequence[Any] = (),
    ) -> Proposal:
        """`workbook` is the one that the edits were planned on. `notes` has JSON data for each appended row."""
        file = self._writable(path)
        before = workbook or self.open(file)
        return self._worked_out(file, edits, label, job, before, before.data, notes)

    def propose_new(
        self, path: str | Path, edits: Sequence[Edit], label: str, job: Job, workbook: Workbook | None = None
    ) -> Proposal:
        """Create a workbook, from a blank one unless another is given."""
        file = self._writable(path)
        if file.exists():
            raise Refused(f"{file.name} exists already. Nothing was written.")
        if file.suffix.lower() != ".xlsx":
            raise Refused(f"{file.name} cannot be created: a new workbook's name ends in .xlsx.")
        return self._worked_out(file, edits, label, job, workbook or new_workbook(file.name), None, ())

    def commit(self, proposal: Proposal, job: Job) -> Receipt:
        """After `FileBusy`, the same proposal can be committed again."""
        job.check_stop()
        if self._writable(proposal.path) != proposal.path:
            raise Refused(f"{proposal.path.name} now leads to another file than in the preview. Nothing was written.")
        self._rules.check_edits(proposal.path, proposal.edits)
        journal = self._journal(proposal.path)
        receipt = journal.receipt(writing.write(self.home, journal, proposal, self.backend, job))
        self._last_opened = proposal.result.after
        job.emit(WorkbookChanged(receipt))
        return receipt

    def history(self, path: str | Path) -> list[Receipt]:
        """Oldest first."""
        return self._journal(path).receipts()

    def versions(self, path: str | Path) -> list[Version]:
        """Oldest first."""
        return self._journal(path).versions()

    def propose_undo(
        self, path: str | Path, job: Job, receipt_id: int | None = None, rows: Collection[int] | None = None
    ) -> Proposal:
        """Take back the last change that stands, or the one named, or only some of the rows that it appended."""
        from ledgerhand.changes.reversing import Reverser

        return Reverser(self._journal(self._writable(path)), self._rules, job).undo(receipt_id, rows)

    def propose_restore(self, path: str | Path, version_id: int, job: Job) -> Proposal:
        """Bring back a whole version, even where the workbook is damaged or gone."""
        from ledgerhand.changes.reversing import Reverser

        return Reverser(self._journal(self._writable(path)), self._rules, job).restore(version_id)

    def notes(self, path: str | Path) -> list[Note]:
        """Of the appended rows that were not undone. No workbook is read, so rows deleted by hand are among them."""
        journal = self._journal(path)
        records = journal.records()
        left = standing(records)
        return [
            Note(record.id, index, note)
            for record in records
            if record.rows and record.id in left
            for index, note in enumerate(journal.notes(record))
            if index not in left[record.id]
        ]

    def booked_rows(self, path: str | Path, workbook: Workbook | None = None) -> list[BookedRow]:
        """The same rows, each with where it is now, however the list was sorted or its columns were moved."""
        from ledgerhand.changes.locating import booked_rows

        return booked_rows(self._journal(path), workbook or self.open(path))

    def check_files(self, changes: Iterable[FileChange]) -> None:
        for change in changes:
            if self.resolve(change.path) != change.path:
                raise Refused(f"{change.path.name} now leads to another file than in the preview. Nothing was written.")
            self._rules.check_path(change.path)
            if change.path.suffix.lower() in WORKBOOKS:
                self._rules.check_workbook(change.path)
                if change.before is not None and self.limits.writable_sheets is not None:
                    raise Refused(f"Only some sheets of {change.path.name} may be changed, so it cannot go as a whole.")

    def commit_file(self, change: FileChange, label: str, job: Job) -> Receipt:
        job.check_stop()
        self.check_files([change])
        with files.plain_errors(f"The folder for {change.path.name} cannot be made"):
            change.path.parent.mkdir(parents=True, exist_ok=True)
        journal = self._journal(change.path)
        return journal.receipt(writing.write_file(self.home, journal, change, label, job))

    def content_before(self, path: str | Path, receipt_id: int) -> bytes | None:
        """None where that change created the file."""
        journal = self._journal(path)
        for record in journal.records():
            if record.id == receipt_id:
                return None if record.before is None else journal.backup(record)
        raise Refused(f"{journal.path.name} has no change {receipt_id}.")

    def file_away(self, old: Path, new: Path) -> None:
        """Move a document. One that lies outside the folders that may be written is copied."""
        from ledgerhand.changes.documents import transfer

        self._rules.check_path(new := self.resolve(new))
        transfer(old, new, keep=not self._rules.allows(self.resolve(old)))

    def put_back(self, filed: Path, origin: Path) -> None:
        from ledgerhand.changes.documents import drop_copy, transfer

        self._rules.check_path(filed := self.resolve(filed))
        if self._rules.allows(self.resolve(origin)):
            transfer(filed, origin, keep=False)
        else:
            drop_copy(filed, origin)

    @property
    def _rules(self) -> Rules:
        return Rules(self.limits, self.home, self.folder)

    def _journal(self, path: str | Path) -> Journal:
        return Journal(self.home, self.resolve(path))

    def _writable(self, path: str | Path) -> Path:
        file = self.resolve(path)
        self._rules.check_workbook(file)
        return file

    def _worked_out(
        self,
        file: Path,
        edits: Sequence[Edit],
        label: str,
        job: Job,
        before: Workbook,
        found: bytes | None,
        notes: Sequence[Any],
    ) -> Proposal:
        self._rules.check_edits(file, edits)
        result = apply(before, edits, job, protect_formulas=self.limits.protect_formulas, recalculate=True)
        if notes and len(notes) != len(result.appended):
            raise ValueError(f"{len(notes)} notes were given for {len(result.appended)} appended rows.")
        return Proposal(file, label, tuple(edits), before, result, found, notes=tuple(notes))
