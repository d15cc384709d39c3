"""From invoices and a workbook to rows: columns, duplicates, coding and the tie-out."""

from ledgerhand.ledger.bookkeeper import Bookkeeper
from ledgerhand.ledger.model import (
    Batch,
    BatchPlanned,
    Booked,
    ChooseColumns,
    ChooseSheet,
    Column,
    Entry,
    Layout,
    Outcome,
    Suggestion,
)
from ledgerhand.ledger.roles import ROLES
from ledgerhand.ledger.settings import LedgerSettings, Rule

__all__ = [
    "ROLES",
    "Batch",
    "BatchPlanned",
    "Booked",
    "Bookkeeper",
    "ChooseColumns",
    "ChooseSheet",
    "Column",
    "Entry",
    "Layout",
    "LedgerSettings",
    "Outcome",
    "Rule",
    "Suggestion",
]
