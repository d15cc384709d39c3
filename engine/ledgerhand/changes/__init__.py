"""The gate: every write to a person's files is proposed, checked, backed up, made whole or not at all, and recorded."""

from typing import TYPE_CHECKING

from ledgerhand.lazy import lazy_names

if TYPE_CHECKING:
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
_HOMES = {
    "Gate": "gate",
    "Limits": "limits",
    "ApproveChange": "model",
    "Backend": "model",
    "BookedRow": "model",
    "Kind": "model",
    "Note": "model",
    "Proposal": "model",
    "Receipt": "model",
    "UndoConflict": "model",
    "UndoTheRest": "model",
    "Version": "model",
    "WorkbookChanged": "model",
}
__getattr__ = lazy_names(__name__, _HOMES)
