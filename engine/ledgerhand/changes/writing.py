"""Replacing a workbook so that, wherever the process dies, it is wholly old or wholly new and the journal agrees."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from ledgerhand.changes import backups, files, locks
from ledgerhand.changes.journal import Journal, Record
from ledgerhand.changes.limits import is_formatting, sheets_named
from ledgerhand.changes.model import Backend, Proposal
from ledgerhand.changes.plain_files import FileChange
from ledgerhand.changes.trace import trace_of
from ledgerhand.errors import LedgerhandError
from ledgerhand.job import Job


def write(home: Path, journal: Journal, proposal: Proposal, backend: Backend, job: Job) -> Record:
    change = FileChange(proposal.path, proposal.found, None if proposal.removes else proposal.result.after.data)
    facts = {
        "rows": len(proposal.result.appended),
        "sheets": sheets_named(proposal.edits),
        "formats": any(map(is_formatting, proposal.edits)),
        "reversal": proposal.reversal,
    }
    notes = {"notes": {"rows": list(proposal.notes)}} if proposal.notes else {}
    return write_file(
        home, journal, change, proposal.label, job, facts, {"trace": trace_of(proposal), **notes}, backend
    )


def write_file(
    home: Path,
    journal: Journal,
    change: FileChange,
    label: str,
    job: Job,
    facts: Mapping[str, Any] = {},
    parts: Mapping[str, Any] = {},
    backend: Backend = "builtin",
) -> Record:
    path = change.path
    before, after = (None if data is None else backups.digest(data) for data in (change.before, change.after))
    with files.plain_errors(f"{path.name} cannot be written"), locks.our_turn(path, job):
        journal.settle()
        files.check_unchanged(path, change.before)
        record = Record(journal.next_id(), label, datetime.now().astimezone(), before, after, **facts)
        try:
            with _excel_aside(path, backend, job):
                _replace(journal, record, change, parts, job)
        except BaseException:
            with suppress(OSError, LedgerhandError):  # the next write settles it otherwise
                journal.settle()
            raise
        journal.confirm(record)
    with suppress(OSError):
        backups.prune(home)
    return record


def _excel_aside(path: Path, backend: Backend, job: Job) -> AbstractContextManager[None]:
    held = locks.holder(path) if backend == "auto" else None
    if backend != "excel" and not (held and held.program == "Excel"):
        return nullcontext()
    from ledgerhand.changes.excel import released

    return released(path, job, always=backend == "excel")


def _replace(journal: Journal, record: Record, change: FileChange, parts: Mapping[str, Any], job: Job) -> None:
    path, found = change.path, change.before
    locks.wait_until_free(path, job)
    if found is not None:
        files.check_replaceable(path)
    if change.after is not None:
        files.write_draft(journal.draft, change.after, like=None if found is None else path)
    with files.plain_errors(f"No backup of {path.name} can be made in {journal.folder.parent}"):
        journal.begin(record, found, parts)

    def swap() -> None:
        files.check_unchanged(path, found)
        with job.point_of_no_return():
            if change.after is None:
                path.unlink()
            else:
                journal.draft.replace(path)

    locks.retry_while_held(path, swap, job)
