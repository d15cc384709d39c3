"""Whether an invoice is in the ledger already, or earlier in the same batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from ledgerhand.invoices import Doubt, Reading
from ledgerhand.invoices.values.amounts import show_amount
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.cells import cents
from ledgerhand.ledger.model import Layout
from ledgerhand.ledger.names import Likeness, is_shortened, likeness, number_key
from ledgerhand.ledger.records import Record, invoices_among, total_of


class Twin(NamedTuple):
    doubt: Doubt
    certain: bool  # it is a duplicate, rather than a question
    sheet: str | None = None
    row: int | None = None
    reading: Reading | None = None


class _Known(NamedTuple):
    """An invoice that is booked, or is about to be."""

    place: str
    party: str
    number: str
    dates: tuple[date, ...]
    amounts: frozenset[Decimal]  # without their signs, as ledgers differ in those; the total first matters
    total: Decimal | None
    origin: Record | Reading


class Duplicates:
    def __init__(self, books: Books, layout: Layout, invoices: Sequence[Reading]) -> None:
        self._books = books
        self._layout = layout
        self._documents: dict[object, Reading] = {}
        self._by_number: dict[str, list[_Known]] = defaultdict(list)
        self._by_day: dict[object, list[_Known]] = defaultdict(list)
        keys = {number_key(str(invoice.value("number") or "")) for invoice in invoices} - {""}
        days = {day for invoice in invoices if isinstance(day := invoice.value("date"), date)}
        totals = {amount for invoice in invoices for amount in _amounts(invoice)}
        for records in books.history.like(layout):
            numbered: dict[str, list[Record]] = defaultdict(list)
            for key, record in records.numbered(keys):
                numbered[key].append(record)
            for key, rows in numbered.items():
                self._by_number[key] += map(_from_rows, _by_party(rows))
            for day, rows in records.dated(days, totals):
                self._by_day[day] += map(_from_rows, invoices_among(rows))

    def add(self, reading: Reading) -> None:
        day = reading.value("date")
        known = _Known(
            reading.source.name,
            str(reading.value(self._layout.party) or ""),
            str(reading.value("number") or ""),
            (day,) if isinstance(day, date) else (),
            frozenset([abs(total)] if (total := reading.amount("total")) is not None else []),
            total,
            reading,
        )
        self._documents.setdefault((reading.digest, reading.pages), reading)
        self._by_number[number_key(known.number)].append(known)
        self._by_day[day].append(known)

    def twin_of(self, reading: Reading, party: str) -> Twin | None:
        """`party` is the other party's name as the ledger spells it."""
        if reading.digest and (same := self._documents.get((reading.digest, reading.pages))):
            return Twin(Doubt(f"It is the same document as {same.source.name}.", acceptable=False), True, reading=same)
        found = sorted(self._twins(reading, party), key=lambda twin: (not twin.certain, twin.doubt.acceptable))
        settled = found and found[0].certain and not found[0].doubt.acceptable
        if not settled and (booked := self._books.trail.same_document(reading)):
            reason = f"This document is booked already, in row {booked.rows[0]} of {booked.sheet}."
            return Twin(Doubt(reason, acceptable=False), True, booked.sheet, booked.rows[0], booked.reading)
        return next((twin for twin in found if twin.doubt not in reading.accepted), None)

    def _twins(self, reading: Reading, party: str) -> Iterator[Twin]:
        number, amounts = str(reading.value("number") or ""), _amounts(reading)
        key = number_key(number)
        for known in self._by_number.get(key, ()) if key else ():
            if twin := self._with_the_same_number(reading, party, known):
                yield twin
        for known in self._by_day.get(reading.value("date"), ()):
            alike = _likeness(party, known.party)
            if (
                not (amounts & known.amounts and alike)
                or _only_net_meets_total(reading, known)
                or (key and key == number_key(known.number))
                or _is_reversal(reading, known)
            ):
                continue
            if alike is Likeness.SAME and number and known.number and is_shortened(known.number, number):
                yield _twin(known, f"It is in {known.place} already, as number {known.number}.", certain=True)
            elif alike is Likeness.SAME and not known.number:
                yield _twin(known, f"{_capital(known.place)} has the same name, date and amount.", certain=True)
            else:
                reason = f"{_capital(known.place)} has a like name and the same date and amount"
                yield _twin(known, f"{reason}, under number {known.number}." if known.number else f"{reason}.")

    def _with_the_same_number(self, reading: Reading, party: str, known: _Known) -> Twin | None:
        alike, day = _likeness(party, known.party), reading.value("date")
        same_amount, same_day = bool(_amounts(reading) & known.amounts), day in known.dates
        if _is_reversal(reading, known):
            return _twin(known, f"It reverses {known.place}, and has the same number.") if alike else None
        # Some suppliers start their numbers anew each year, and some print one number on every bill.
        other_day = isinstance(day, date) and known.dates and all(abs((day - other).days) > 20 for other in known.dates)
        if (same_amount and same_day) or (
            alike is Likeness.SAME and not other_day and (same_amount or known.total is None)
        ):
            where = "It is in {} already." if isinstance(known.origin, Record) else "It is the same invoice as {}."
            if not alike:
                return _twin(
                    known, f"{_capital(known.place)} has the same number, date and amount, from {known.party}."
                )
            return _twin(known, where.format(known.place), certain=True, acceptable=alike is not Likeness.SAME)
        if alike or (same_amount and len(known.number) > 3):
            differs = "another date" if same_amount else f"{show_amount(known.total or Decimal(0))} as its total"
            whose = "" if alike else f" from {known.party}"
            return _twin(known, f"{_capital(known.place)} has the same number{whose}, with {differs}.")
        return None


def _twin(known: _Known, reason: str, certain: bool = False, acceptable: bool = True) -> Twin:
    doubt, origin = Doubt(reason, None if certain else "number", acceptable), known.origin
    if isinstance(origin, Reading):
        return Twin(doubt, certain, reading=origin)
    return Twin(doubt, certain) if origin.book else Twin(doubt, certain, origin.layout.sheet, origin.row)


def _likeness(party: str, known: str) -> Likeness:
    """A row that names nobody can be anybody's."""
    return likeness(party, known) if party and known else Likeness.NEAR


def _is_reversal(reading: Reading, known: _Known) -> bool:
    """A credit note for the whole of an invoice. Only where the signs are known to mean that."""
    total, origin = reading.amount("total"), known.origin
    unsigned = isinstance(origin, Record) and origin.layout.having("kind", "debit", "credit")
    return bool(
        total and known.total and total == -known.total and not unsigned and (total < 0 or isinstance(origin, Reading))
    )


def _amounts(reading: Reading) -> frozenset[Decimal]:
    total, rate = reading.amount("total"), reading.amount("exchange_rate")
    candidates = (total, reading.amount("net"), total and rate and total * rate)
    return frozenset(abs(cents(amount)) for amount in candidates if amount is not None)


def _only_net_meets_total(reading: Reading, known: _Known) -> bool:
    """A ledger's one amount can be either. Of two documents it is known which is which."""
    other = known.origin
    if not isinstance(other, Reading) or other.value("currency") != reading.value("currency"):
        return False
    return all(other.amount(name) != reading.amount(name) for name in ("net", "total"))


def _by_party(rows: list[Record]) -> list[list[Record]]:
    """An invoice's rows, also where sorting has parted them; and each alone, should it be in there twice."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for invoice in invoices_among(rows):
        groups[invoice[0].party] += invoice
    return [*groups.values(), *([row] for group in groups.values() if len(group) > 1 for row in group)]


def _from_rows(rows: list[Record]) -> _Known:
    first, total = rows[0], total_of(rows)
    amounts = frozenset([] if total is None else [abs(total)])
    return _Known(first.place, first.party, first.text("number"), first.dates, amounts, total, first)


def _capital(place: str) -> str:
    return place.capitalize()[0] + place[1:] if place.startswith(("row ", "the ")) else place
