"""The proof that a booking does what it says, from reading the new file with a second, independent reader."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ledgerhand.errors import Refused
from ledgerhand.invoices import Doubt
from ledgerhand.invoices.values.amounts import show_amount
from ledgerhand.ledger.booking import Booking
from ledgerhand.ledger.books import records_of
from ledgerhand.ledger.cells import at, cents
from ledgerhand.ledger.records import Record, total_of
from ledgerhand.workbook import Result, Workbook, address

Place = tuple[str, int]  # a booking's sheet and first row


@dataclass(frozen=True)
class TieOut:
    count: int
    invoiced: Mapping[str, Decimal]  # by currency; "" where none is named
    moved: Mapping[str, Decimal]  # the ledger's amounts, with the invoices' signs
    basis: str = ""  # what the ledger's amounts are, where they are not the totals as invoiced
    saved: bool = False  # the file on the disk has been read back

    @property
    def agrees(self) -> bool:
        return self.invoiced == self.moved

    @property
    def text(self) -> str:
        invoices = f"{self.count:,} {'invoice' if self.count == 1 else 'invoices'}, {_sums(self.invoiced)}."
        return f"{invoices} The ledger {'moved' if self.saved else 'moves'} by {_sums(self.moved)}{self.basis}."


def disagreements(booking: Booking, rows: Sequence[Record]) -> Iterator[Doubt]:
    """A formula in the ledger may work out a tax or total other than the invoice's."""
    for role, wanted in booking.expected.items():
        amounts = [amount for row in rows if (amount := row.amount(role)) is not None]
        found = total_of(rows) if role == "total" else sum(amounts, Decimal(0)) if amounts else None
        if found is not None and found != cents(wanted):
            yield Doubt(
                f"The ledger would work out {show_amount(found)} as its {role}, not {show_amount(wanted)}.", role
            )


def rows_of(after: Workbook, bookings: Sequence[Booking], places: Sequence[Place]) -> Iterator[list[Record]]:
    for booking, (sheet, first) in zip(bookings, places, strict=True):
        records = records_of(after, replace(booking.layout, sheet=sheet)) if booking.layout.places else None
        values = after.sheet(sheet).values()
        rows = range(first, first + len(booking.rows))
        yield [records[0]] if records else [Record("", booking.layout, row, values[row - 1]) for row in rows]


def tie_out(bookings: Sequence[Booking], rows: Sequence[Sequence[Record]]) -> TieOut:
    invoiced: dict[str, Decimal] = defaultdict(Decimal)
    moved: dict[str, Decimal] = defaultdict(Decimal)
    for booking, own in zip(bookings, rows, strict=True):
        total, exchange = booking.reading.amount("total") or Decimal(0), booking.exchange
        as_invoiced = any(column.foreign for column in booking.layout.columns) or booking.layout.column("exchange_rate")
        invoiced[exchange.currency] += total
        moved[exchange.currency if as_invoiced else exchange.booked_in] += abs(total_of(own) or Decimal(0)).copy_sign(
            total
        )
    untaxed = not bookings[0].layout.having("total", "tax", "debit", "credit")
    converted = invoiced.keys() != moved.keys() and any(booking.exchange.rate != 1 for booking in bookings)
    return TieOut(len(bookings), dict(invoiced), dict(moved), " before tax" * untaxed + " after conversion" * converted)


def check_nothing_else_changed(before: Workbook, result: Result) -> None:
    """Every value that was typed in must be where the inserted rows have put it."""
    after = result.after
    written = {(change.sheet, change.row, change.column) for change in result.cells}
    for sheet in before.sheets:
        if after.has_same_part(before, sheet.part):
            continue
        old, new = sheet.values(), after.sheet(sheet.name).values()
        kept = (number for number in range(1, len(old) + 1 + sum(count for *_, count in result.shifts)))
        for number in kept:
            earlier = result.earlier_row(sheet.name, number) if result.shifts else number
            if not earlier or earlier > len(old):
                continue
            was, now = old[earlier - 1], new[number - 1] if number <= len(new) else []
            for column in range(1, max(len(was), len(now)) + 1) if was != now else ():
                same = at(was, column) == at(now, column) or (
                    (sheet.name, number, column) in written and not str(at(was, column)).strip()
                )
                if not (
                    same
                    or sheet.cell(earlier, column).formula
                    or any(area.holds(earlier, column) for area in sheet.arrays)
                ):
                    raise Refused(
                        f"{sheet.name}!{address(earlier, column)} in {before.name} would change along with the booking."
                    )


def _sums(amounts: Mapping[str, Decimal]) -> str:
    return " and ".join(f"{currency} {show_amount(amount)}".strip() for currency, amount in amounts.items())
