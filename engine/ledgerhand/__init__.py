"""Ledgerhand's engine: book invoices into a person's own Excel workbook, with nothing else changed."""

from typing import TYPE_CHECKING

from ledgerhand.lazy import lazy_names

if TYPE_CHECKING:
    from ledgerhand.agent import Hooks, Tool
    from ledgerhand.changes import ApproveChange, Limits
    from ledgerhand.errors import LedgerhandError, Stopped
    from ledgerhand.models import ModelSettings
    from ledgerhand.runtimes import Runtime
    from ledgerhand.session import Session
    from ledgerhand.ui import UI, ApproveAction, Declined, Event, Question

__all__ = [
    "UI",
    "ApproveAction",
    "ApproveChange",
    "Declined",
    "Event",
    "Hooks",
    "LedgerhandError",
    "Limits",
    "ModelSettings",
    "Question",
    "Runtime",
    "Session",
    "Stopped",
    "Tool",
]
_HOMES = {
    "ApproveAction": "ui",
    "Runtime": "runtimes",
    "Declined": "ui",
    "Hooks": "agent",
    "ModelSettings": "models",
    "Tool": "agent",
    "ApproveChange": "changes.model",
    "Limits": "changes.limits",
    "LedgerhandError": "errors",
    "Stopped": "errors",
    "Session": "session",
    "UI": "ui",
    "Event": "ui",
    "Question": "ui",
}
__getattr__ = lazy_names(__name__, _HOMES)
