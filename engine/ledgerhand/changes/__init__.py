"""The gate: every write to a person's files is proposed, checked, backed up, made whole or not at all, and recorded."""

from ledgerhand.changes.gate import Gate
from ledgerhand.changes.limits import Limits
from ledgerhand.changes.model import (
    ApproveChange,
    Backend,
    BookedRow,
    Kind,
    Note,
    Proposal,
    Receipt,
    UndoConflict,
    UndoTheRest,
    Version,
    WorkbookChanged,
)

__all__ = [
    "ApproveChange",
    "Backend",
    "BookedRow",
    "Gate",
    "Kind",
    "Limits",
    "Note",
    "Proposal",
    "Receipt",
    "UndoConflict",
    "UndoTheRest",
    "Version",
    "WorkbookChanged",
]
