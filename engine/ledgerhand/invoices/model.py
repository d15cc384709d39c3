"""What was read from a document, with its evidence and its doubts."""

import marshal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from ledgerhand.documents.model import Box, Source
from ledgerhand.ui import Event

Value = str | Decimal | date


class Status(StrEnum):
    READY = "ready"
    REVIEW = "review"
    NOT_INVOICE = "not_invoice"
    UNREADABLE = "unreadable"


class FieldKind(NamedTuple):
    label: str
    type: type[Value]
    printed: bool = True  # False for what only the person or the ledger knows


FIELDS: Mapping[str, FieldKind] = {
    "supplier": FieldKind("Supplier", str),
    "number": FieldKind("Invoice number", str),
    "date": FieldKind("Invoice date", date),
    "due_date": FieldKind("Due date", date),
    "currency": FieldKind("Currency", str),
    "net": FieldKind("Net", Decimal),
    "tax": FieldKind("Tax", Decimal),
    "total": FieldKind("Total", Decimal),
    "kind": FieldKind("Kind", str),  # one of `KINDS`
    "amount_due": FieldKind("Left to pay", Decimal),
    "supplier_vat_id": FieldKind("Supplier's VAT number", str),
    "iban": FieldKind("IBAN", str),
    "customer": FieldKind("Customer", str),
    "order_number": FieldKind("Order number", str),
    "payment_reference": FieldKind("Payment reference", str),
    "rounding": FieldKind("Rounding", Decimal),  # net + tax + rounding = total
    "withholding": FieldKind("Tax withheld", Decimal),  # part of the total, but not paid to the supplier
    "tax_treatment": FieldKind("Tax treatment", str),  # reverse_charge
    "account": FieldKind("Account", str, printed=False),
    "category": FieldKind("Category", str, printed=False),
    "cost_centre": FieldKind("Cost centre", str, printed=False),
    "tax_code": FieldKind("Tax code", str, printed=False),
    "exchange_rate": FieldKind("Exchange rate", Decimal, printed=False),
}
KINDS = ("invoice", "credit_note", "receipt")
HARD_TO_READ = "is hard to read."  # how the doubt about a faint value ends
MONEY_FIELDS = ("net", "tax", "total", "amount_due", "rounding", "withholding")  # a credit note turns their signs


@dataclass(frozen=True)
class Field:
    value: Value
    sure: bool  # proven by the document, or set by the person
    page: int | None = None  # None where the value stands on no page: bare XML, or worked out from others
    box: Box | None = None
    note: str = ""  # why it is not sure, where that alone does not hold the invoice back


@dataclass(frozen=True)
class Doubt:
    reason: str  # a sentence that a bookkeeper understands
    field: str | None = None
    acceptable: bool = True  # False where a look is not enough, and something has to be corrected


@dataclass(frozen=True)
class Line:
    description: str
    amount: Decimal
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    tax_rate: Decimal | None = None  # in percent
    page: int | None = None
    box: Box | None = None


@dataclass(frozen=True)
class TaxPart:
    rate: Decimal  # in percent
    base: Decimal
    tax: Decimal


class Spot(NamedTuple):
    """A value on the page that a correction may turn out to mean."""

    label: str  # the letters of the words that introduce it
    text: str
    page: int
    box: Box


@dataclass(frozen=True)
class Spots:
    """Packed, as few are ever looked at, and they would be a third of what a batch holds in memory."""

    packed: bytes = field(default=marshal.dumps((), 2), repr=False)

    @classmethod
    def of(cls, spots: Iterable[tuple[str, str, int, Sequence[float]]]) -> "Spots":
        return cls(marshal.dumps(tuple((label, text, page, *box) for label, text, page, box in spots), 2))

    def __iter__(self) -> Iterator[Spot]:
        return (Spot(label, text, page, Box(*box)) for label, text, page, *box in marshal.loads(self.packed))


@dataclass(frozen=True)
class Clues:
    """What the reader saw, kept so that a correction can be understood and learned."""

    name: str = ""  # the supplier as the page was read, before any lesson or correction
    marks: frozenset[str] = frozenset()  # bank accounts, tax numbers, domains and postcodes
    day_first: bool | None = None
    spots: Spots = field(default_factory=Spots)


@dataclass(frozen=True)
class Reading:
    """One invoice, or a document that holds none. A missing value is absent from `fields`."""

    source: Source
    digest: str = ""
    pages: tuple[int, ...] = ()
    fields: Mapping[str, Field] = field(default_factory=dict)
    lines: tuple[Line, ...] = ()
    taxes: tuple[TaxPart, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # open ones; for a rejected document, the cause
    accepted: frozenset[Doubt] = frozenset()  # those that the person has looked at and let pass
    rejected: Status | None = None  # NOT_INVOICE or UNREADABLE
    extras: Mapping[str, Field] = field(default_factory=dict, kw_only=True)  # for a ledger's own columns, by header
    clues: Clues | None = field(default=None, repr=False)  # None where no page was read

    @property
    def status(self) -> Status:
        return self.rejected or (Status.REVIEW if self.doubts else Status.READY)

    @property
    def key(self) -> tuple[Source, tuple[int, ...]]:
        """Names this invoice among those of a batch, also after a correction."""
        return self.source, self.pages

    def value(self, name: str) -> Value | None:
        found = self.fields.get(name)
        return found.value if found else None

    def amount(self, name: str) -> Decimal | None:
        found = self.value(name)
        return found if isinstance(found, Decimal) else None


@dataclass(frozen=True)
class InvoiceRead(Event):
    reading: Reading
