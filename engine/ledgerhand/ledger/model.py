"""A ledger's layout, and what a batch of invoices would do to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from ledgerhand.invoices.model import Doubt, Reading
from ledgerhand.ui import Question

if TYPE_CHECKING:
    from ledgerhand.changes import Proposal, Receipt


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    role: str | None  # a key of `ROLES`; None leaves the column empty
    sure: bool = True
    examples: tuple[str, ...] = ()  # from the last rows


@dataclass(frozen=True)
class Layout:
    sheet: str
    header_row: int
    last_row: int  # the last one that holds an invoice; the header's where there is none
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class ChooseSheet(Question[str]):
    book: Path
    sheets: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"Which sheet of {self.book.name} takes the invoices?"


@dataclass(frozen=True)
class ChooseColumns(Question[Mapping[int, str | None]]):
    """Answer with the role of each column, by its index. A column that is not named keeps the proposed one."""

    book: Path
    layout: Layout

    @property
    def text(self) -> str:
        return f"What belongs in each column of {self.layout.sheet} in {self.book.name}?"


class Outcome(StrEnum):
    READY = "ready"
    BOOKED = "booked"
    DUPLICATE = "duplicate"
    REVIEW = "review"
    NOT_INVOICE = "not_invoice"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Entry:
    reading: Reading
    outcome: Outcome
    doubts: tuple[Doubt, ...] = ()  # the reading's and the ledger's; for a duplicate, where its twin is
    sheet: str | None = None
    row: int | None = None  # where it lands, or where the ledger has it already


@dataclass(frozen=True)
class Batch:
    """Every document of a batch, and the change that books the ready ones."""

    book: Path
    layout: Layout
    entries: tuple[Entry, ...]
    proposal: Proposal | None = None  # None where nothing is ready
    receipt: Receipt | None = None  # once it is booked

    @property
    def totals(self) -> dict[str, Decimal]:
        """What the ready or booked invoices add up to, by currency ("" where they name none)."""
        totals: dict[str, Decimal] = {}
        for entry in self.entries:
            total = entry.reading.value("total")
            if entry.outcome in (Outcome.READY, Outcome.BOOKED) and isinstance(total, Decimal):
                currency = str(entry.reading.value("currency") or "")
                totals[currency] = totals.get(currency, Decimal(0)) + total
        return totals
