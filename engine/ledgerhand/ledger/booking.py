"""One invoice on its way into the ledger."""

from dataclasses import dataclass, field
from decimal import Decimal

from ledgerhand.invoices import Doubt, Reading
from ledgerhand.ledger.currency import Exchange
from ledgerhand.ledger.model import Layout, Suggestion
from ledgerhand.workbook.edits import Content


@dataclass
class Booking:
    reading: Reading
    layout: Layout
    party: str
    exchange: Exchange
    rows: list[dict[int, Content]] = field(default_factory=list)
    expected: dict[str, Decimal] = field(default_factory=dict)  # what its rows must come to when read back, by role
    doubts: list[Doubt] = field(default_factory=list)
    coding: dict[str, Suggestion] = field(default_factory=dict)
    sources: dict[int, str] = field(default_factory=dict)  # the field behind each column

    @property
    def is_credit(self) -> bool:
        return (self.reading.amount("total") or 0) < 0
