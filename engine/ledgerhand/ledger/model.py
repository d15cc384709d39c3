"""A ledger's layout, and what a batch of invoices would do to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ledgerhand.invoices.model import Doubt, Reading
from ledgerhand.ui import Event, Question

if TYPE_CHECKING:
    from ledgerhand.changes import Proposal, Receipt
    from ledgerhand.ledger.tie_out import TieOut


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    role: str | None  # a key of `ROLES`; None leaves the column empty
    sure: bool = True
    examples: tuple[str, ...] = ()  # from the last rows
    rate: Decimal | None = None  # where it takes only what is taxed at this rate
    currencies: tuple[str, ...] = ()  # what its header or format names; "$" can mean several
    foreign: bool = False  # it holds the amount as invoiced, beside one in the ledger's currency
    computed: bool = False  # a formula fills it


@dataclass(frozen=True)
class Layout:
    sheet: str
    header_row: int
    last_row: int  # the last one that holds an invoice; the header's where there is none
    columns: tuple[Column, ...]
    places: tuple[tuple[int, int], ...] = ()  # on a form, the row and column of the cell that each "column" stands for

    def next_cell(self, column: Column) -> tuple[int, int]:
        """Where the next invoice's value for that column goes."""
        return self.places[column.index - 1] if self.places else (self.last_row + 1, column.index)

    def having(self, *roles: str) -> list[Column]:
        return [column for role in roles for column in self.columns if column.role == role]

    def column(self, *roles: str) -> Column | None:
        """The first that has one of these roles for every invoice, rather than for one tax rate."""
        return next((column for column in self.having(*roles) if column.rate is None), None)

    @property
    def party(self) -> str:
        """The field that names the other party: in a sales ledger, the customer."""
        return "customer" if self.column("customer") and not self.column("supplier") else "supplier"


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
class Suggestion:
    """What goes into a column that the invoice says nothing about, such as the account."""

    value: str | int
    reason: str  # "4510, as on 14 of 14 earlier invoices"
    sure: bool = True
    choices: tuple[str, ...] = ()  # what else the ledger has used, the likeliest first


@dataclass(frozen=True)
class Entry:
    reading: Reading
    outcome: Outcome
    doubts: tuple[Doubt, ...] = ()  # the reading's and the ledger's; for a duplicate, where its twin is
    sheet: str | None = None
    row: int | None = None  # where it lands, or where the ledger has it already
    rows: int = 1  # several where each line item, tax rate or account has its own
    coding: Mapping[str, Suggestion] = field(default_factory=dict)  # by field
    twin: Reading | None = None  # the invoice that it may repeat, where its document is known


@dataclass(frozen=True)
class Batch:
    """Every document of a batch, and the change that books the ready ones."""

    book: Path
    layout: Layout
    entries: tuple[Entry, ...]
    proposal: Proposal | None = None  # None where nothing is ready
    tie_out: TieOut | None = None  # likewise
    receipt: Receipt | None = None  # once it is booked
    filing: Mapping[Path, Path] = field(default_factory=dict)  # where each document goes once it is booked
    remarks: tuple[str, ...] = ()  # what went wrong after the booking, such as a file that could not be moved

    @property
    def report(self) -> str:
        """What became, or would become, of every file."""
        from ledgerhand.ledger.report import report_of

        return report_of(self)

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


@dataclass(frozen=True)
class BatchPlanned(Event):
    batch: Batch


class Booked(NamedTuple):
    """An invoice that was booked, and where it is now."""

    reading: Reading
    sheet: str
    rows: tuple[int, ...]  # empty where they have been removed by hand
    receipt_id: int
    indexes: tuple[int, ...]  # of its rows among those of that batch
    fields: Mapping[int, str]  # the field that each column was filled from
