"""What goes into the gate and what comes out of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ledgerhand.errors import Refused
from ledgerhand.ui import Event, Question

if TYPE_CHECKING:
    from ledgerhand.workbook import Result, Workbook
    from ledgerhand.workbook.edits import Edit

Backend = Literal["auto", "excel", "builtin"]


class Kind(StrEnum):
    CHANGE = "change"
    UNDO = "undo"
    RESTORE = "restore"


class Reversal(NamedTuple):
    """Which earlier change an undo or a restore goes back on."""

    kind: Kind
    receipt_id: int
    rows: Sequence[int] | None = None  # where only some appended rows are taken back
    whole_file: bool = False  # the file gets the very bytes that it had before that change


@dataclass(frozen=True, eq=False)
class Proposal:
    """A change that is worked out in full and not yet written."""

    path: Path
    label: str
    edits: Sequence[Edit]  # empty where a whole version comes back
    before: Workbook  # a blank one where the file is missing or damaged
    result: Result
    found: bytes | None = field(repr=False)  # what the file must still hold; None where there is no file
    removes: bool = False  # the undo of a workbook's creation
    notes: Sequence[Any] = ()  # one for each appended row
    remarks: Sequence[str] = ()  # what an undo leaves in place, and why
    reversal: Reversal | None = None


@dataclass(frozen=True)
class Receipt:
    """A change that was written."""

    id: int  # counts from 1 for each file
    path: Path
    label: str
    time: datetime
    kind: Kind = Kind.CHANGE
    rows: int = 0  # how many it appended
    rows_undone: frozenset[int] = frozenset()  # counted from 0, in the order they were appended
    undone: bool = False


class Version(NamedTuple):
    """The whole file as it was just before a change."""

    id: int  # that change's
    label: str
    time: datetime
    size: int


class Note(NamedTuple):
    """What was noted about an appended row."""

    receipt_id: int
    index: int  # type: ignore[assignment]  # counted from 0, in the order the rows were appended
    note: Any


class BookedRow(NamedTuple):
    """Where an appended row is now."""

    receipt_id: int
    index: int  # type: ignore[assignment]
    note: Any
    sheet: str
    row: int | None  # None where it is no longer there
    changed: bool  # one of its booked cells was changed since
    columns: Mapping[int, int]  # from each column as it was booked to where it is now


@dataclass(frozen=True)
class ApproveChange(Question[bool]):
    proposal: Proposal

    @property
    def text(self) -> str:
        proposal = self.proposal
        name = proposal.path.name
        cells = len(proposal.result.cells)
        if proposal.removes:
            action = f"delete {name}"
        elif proposal.found is None:
            action = f"create {name}"
        elif cells:
            action = f"change {cells:,} {'cell' if cells == 1 else 'cells'} in {name}"
        else:
            action = f"change {name}"
        return " ".join([*proposal.remarks, f"{proposal.label}: {action}?"])


@dataclass(frozen=True)
class WorkbookChanged(Event):
    receipt: Receipt


class UndoConflict(Refused):
    """Taking the change back would overwrite what somebody did since. Nothing was written."""

    def __init__(self, message: str, conflicts: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.conflicts = conflicts


@dataclass(frozen=True)
class UndoTheRest(Question[bool]):
    """Part of a change cannot be taken back. Yes takes back the rest; anything else ends in `UndoConflict`."""

    path: Path
    conflicts: Sequence[str]

    @property
    def text(self) -> str:
        return " ".join([*self.conflicts, f"Leave that as it is in {self.path.name}, and take back the rest?"])
