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
from ledgerhand.changes.trace import trace_of
from ledgerhand.errors import LedgerhandError
from ledgerhand.job import Job


def write(home: Path, journal: Journal, proposal: Proposal, backend: Backend, job: Job) -> Record:
    path = proposal.path
    parts = _parts(proposal)
    with files.plain_errors(f"{path.name} cannot be written"), locks.our_turn(path, job):
        journal.settle()
        files.check_unchanged(path, proposal.found)
        record = _record(journal.next_id(), proposal)
        try:
            with _excel_aside(path, backend, job):
                _replace(journal, record, proposal, parts, job)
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


def _replace(journal: Journal, record: Record, proposal: Proposal, parts: Mapping[str, Any], job: Job) -> None:
    path, found = proposal.path, proposal.found
    locks.wait_until_free(path, job)
    if found is not None:
        files.check_replaceable(path)
    if not proposal.removes:
        files.write_draft(journal.draft, proposal.result.after.data, like=None if found is None else path)
    with files.plain_errors(f"No backup of {path.name} can be made in {journal.folder.parent}"):
        journal.begin(record, found, parts)

    def swap() -> None:
        files.check_unchanged(path, found)
        with job.point_of_no_return():
            if proposal.removes:
                path.unlink()
            else:
                journal.draft.replace(path)

    locks.retry_while_held(path, swap, job)


def _record(number: int, proposal: Proposal) -> Record:
    return Record(
        number,
        proposal.label,
        datetime.now().astimezone(),
        before=None if proposal.found is None else backups.digest(proposal.found),
        after=None if proposal.removes else backups.digest(proposal.result.after.data),
        rows=len(proposal.result.appended),
        sheets=sheets_named(proposal.edits),
        formats=any(map(is_formatting, proposal.edits)),
        reversal=proposal.reversal,
    )


def _parts(proposal: Proposal) -> dict[str, dict[str, Any]]:
    notes = {"notes": {"rows": list(proposal.notes)}} if proposal.notes else {}
    return {"trace": trace_of(proposal), **notes}
