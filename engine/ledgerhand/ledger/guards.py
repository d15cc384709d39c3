"""What only the ledger can see is wrong with an invoice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property

from ledgerhand.invoices import Doubt, Reading
from ledgerhand.invoices.values.amounts import show_amount
from ledgerhand.invoices.values.dates import show_date
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.model import Layout
from ledgerhand.ledger.names import Likeness, Names, likeness, name_of
from ledgerhand.ledger.records import invoices_among, total_of

_LONG_HISTORY = 10
_TIMES_THE_LARGEST, _PART_OF_THE_SMALLEST = 4, 20
_ENOUGH_NAMES = 5


class Guards:
    def __init__(self, books: Books, layout: Layout, invoices: Sequence[Reading]) -> None:
        self._books, self._layout, self._invoices = books, layout, invoices
        self._own_field = "supplier" if layout.party == "customer" else "customer"
        self._noted_ibans: dict[str, list[str]] = defaultdict(list)
        self._with_ibans: dict[str, list[Reading]] = defaultdict(list)
        for invoice in (invoice for invoice in invoices if invoice.value("iban")):
            self._with_ibans[str(invoice.value("supplier"))].append(invoice)
        for noted in books.trail.noted if self._with_ibans else ():
            self._noted_ibans[noted.party].append(noted.text("iban"))
        self._names = Names([*self._noted_ibans, *self._with_ibans])
        self._ibans = cache(self._known_ibans)
        self._usual = cache(self._usual_totals)

    def doubts(self, reading: Reading, party: str) -> Iterator[Doubt]:
        day, closed = reading.value("date"), self._books.settings.closed_until
        if isinstance(day, date) and closed and day <= closed:
            yield Doubt(f"It is dated {show_date(day)}, and the books are closed up to {show_date(closed)}.", "date")
        yield from self._company(reading)
        if self._layout.party == "supplier":
            yield from self._bank_account(reading, party)
        total, usual = abs(reading.amount("total") or Decimal(0)), self._usual(party)
        if (
            usual
            and not usual[0] / _PART_OF_THE_SMALLEST * (reading.value("kind") != "credit_note")
            <= total
            <= usual[1] * _TIMES_THE_LARGEST
        ):
            span = f"{show_amount(usual[0])} to {show_amount(usual[1])}"
            yield Doubt(
                f"{show_amount(total)} is far from this {self._layout.party}'s earlier totals, {span}.", "total"
            )

    def _company(self, reading: Reading) -> Iterator[Doubt]:
        named, company = reading.fields.get(self._own_field), self._own_name
        other = str(reading.value(self._layout.party) or "")
        if company and likeness(other, company) is Likeness.SAME:
            direction = "issued by" if self._layout.party == "supplier" else "addressed to"
            yield Doubt(f"It is {direction} {company} itself, so it may belong in another ledger.", self._layout.party)
        elif company and named and named.sure and not likeness(str(named.value), company):
            direction = "addressed to" if self._own_field == "customer" else "issued by"
            yield Doubt(f"It is {direction} {named.value}, not {company}.", self._own_field)

    @cached_property
    def _own_name(self) -> str | None:
        """As the settings have it, or else as nearly all invoices so far do."""
        if self._books.settings.company:
            return self._books.settings.company
        names = [name for noted in self._books.trail.noted[-200:] if (name := noted.text(self._own_field))]
        if len(names) < _ENOUGH_NAMES:
            fields = (invoice.fields.get(self._own_field) for invoice in self._invoices)
            names += [str(field.value) for field in fields if field and field.sure]
        key, count = max(
            Counter(name_of(name).key for name in names).items(), key=lambda pair: pair[1], default=("", 0)
        )
        agreed = count >= _ENOUGH_NAMES and count >= 0.8 * len(names)
        return next(name for name in names if name_of(name).key == key) if agreed else None

    def _bank_account(self, reading: Reading, party: str) -> Iterator[Doubt]:
        iban = str(reading.value("iban") or "")
        known = self._ibans(party) if iban else []
        if known and iban not in known:
            reason = f"The IBAN {iban} is not the one on this supplier's other invoices, {known[-1]}."
            yield Doubt(f"{reason} Confirm it with the supplier before you pay.", "iban")

    def _known_ibans(self, party: str) -> list[str]:
        rows = self._books.history.of_party(self._layout, party) if self._layout.column("iban") else []
        booked = [row.text("iban").replace(" ", "").upper() for row in rows]
        names = self._names.same_as(party)
        booked += [iban for name in names for iban in self._noted_ibans.get(name, ())]
        if any(booked):
            return list(filter(None, booked))
        # With no history, the batch's oldest invoice sets the example.
        dated = [invoice for name in names for invoice in self._with_ibans.get(name, ())]
        return [str(min(dated, key=lambda invoice: str(invoice.value("date"))).value("iban"))] if dated else []

    def _usual_totals(self, party: str) -> tuple[Decimal, Decimal] | None:
        invoices = invoices_among(self._books.history.of_party(self._layout, party))
        totals = [abs(total) for rows in invoices if (total := total_of(rows))]
        return (min(totals), max(totals)) if len(totals) >= _LONG_HISTORY else None
