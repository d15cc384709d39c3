"""The cells that one invoice becomes."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from ledgerhand.invoices import FIELDS, Doubt
from ledgerhand.ledger import parts
from ledgerhand.ledger.booking import Booking
from ledgerhand.ledger.coding import Coder
from ledgerhand.ledger.currency import Currencies
from ledgerhand.ledger.double_entry import post
from ledgerhand.ledger.habits import Habits
from ledgerhand.ledger.model import Column, Layout, Suggestion
from ledgerhand.ledger.parts import Part
from ledgerhand.ledger.roles import AMOUNTS, CODES, MONEY
from ledgerhand.workbook.edits import Content

_COPIED = ("supplier", "customer", "supplier_vat_id", "iban", "order_number", "payment_reference")


class RowMaker:
    def __init__(self, layout: Layout, habits: Habits, currencies: Currencies, coder: Coder) -> None:
        self._layout, self._habits, self._currencies, self._coder = layout, habits, currencies, coder
        self._typed = [column for column in layout.columns if column.role and not column.computed]

    def fill(self, booking: Booking) -> None:
        pieces = self._parts(booking)
        if booking.exchange.suggestion:
            booking.coding["exchange_rate"] = booking.exchange.suggestion
        booking.rows = [dict(self._facts(booking, part)) for part in pieces]
        for column in self._layout.having(*MONEY):
            factor = self._currencies.factor(column, booking.exchange)
            if factor is not None:
                self._amounts(booking, column, pieces, factor)
        if self._habits.entries:
            post(booking, pieces[0], self._habits, self._coder)
        booking.doubts += self._unsure(booking)

    def _parts(self, booking: Booking) -> list[Part]:
        reading, layout = booking.reading, self._layout
        entire = parts.whole(reading)
        if entire.net is None and not any(column.role in ("total", "debit", "credit") for column in self._typed):
            booking.doubts.append(Doubt("It shows no tax, so its whole total would be booked as the net.", "net"))
            return [replace(entire, net=entire.total, tax=Decimal(0), rate=Decimal(0))]
        if self._habits.by_line:
            if lines := parts.by_line(reading):
                return lines
            booking.doubts.append(Doubt("Its line items were not all read, so it would be booked without them."))
        one_row = layout.places or self._habits.entries or any(column.rate is not None for column in layout.columns)
        if not one_row and layout.having("tax_rate", "tax_code") and len(reading.taxes) > 1:
            if rates := parts.by_rate(reading):
                return rates
            booking.doubts.append(
                Doubt("Its tax rates do not add up to its totals, so it would take a single row.", "tax")
            )
        return [entire]

    def _facts(self, booking: Booking, part: Part) -> Iterator[tuple[int, Content]]:
        for column in self._layout.columns:
            if not (column.role or column.computed) and (extra := booking.reading.extras.get(column.header)):
                yield column.index, extra.value
        for column in self._typed:
            content = self._fact(booking, column, part)
            if content is not None and content != "":
                yield column.index, content
                if column.role in booking.reading.fields:
                    booking.sources[column.index] = column.role or ""

    def _fact(self, booking: Booking, column: Column, part: Part) -> Content:
        reading, habits, role = booking.reading, self._habits, column.role or ""
        value = reading.value(role)
        match role:
            case self._layout.party:
                return booking.party
            case "date" | "due_date" | "booked_on":
                day = date.today() if role == "booked_on" else value
                return habits.day(column, day) if isinstance(day, date) else None
            case "number":
                return value and habits.code(column, str(value))
            case "currency":
                code = booking.exchange.currency if self._currencies.keeps_both else booking.exchange.booked_in
                return self._currencies.spellings.get(code, code)
            case "exchange_rate":
                converts = booking.exchange.rate != 1 or len(habits.cells(column)) >= len(habits.rows)
                return self._currencies.as_written(booking.exchange.rate) if converts else None
            case "kind":
                return habits.kind(column, booking.is_credit)
            case "tax_rate":
                return None if part.rate is None else habits.tax_rate(column, part.rate)
            case "description" | "quantity":
                return part.description if role == "description" else part.quantity
            case "usual":
                usual = self._coder.usual(column, booking.party)
                return usual if isinstance(usual, str | float) else None
        if role in CODES and not (role == "account" and habits.entries):
            chosen = self._code(booking, role, part)
            return chosen and habits.code(column, chosen)
        return value if role in _COPIED else None

    def _code(self, booking: Booking, role: str, part: Part) -> str | None:
        found = self._coder.suggest(role, booking.reading, booking.party, part.description, part.rate)
        if not found:
            return None
        if not found.sure:
            booking.doubts.append(Doubt(f"Confirm the {FIELDS[role].label.lower()}: {found.reason}.", role))
        if role not in booking.coding or not found.sure:
            booking.coding[role] = found
        return str(found.value)

    def _amounts(self, booking: Booking, column: Column, pieces: list[Part], factor: Decimal) -> None:
        role = column.role or ""
        if role in ("debit", "credit"):
            both = len(self._layout.having("debit", "credit")) > 1
            if both and (role == self._habits.side) == booking.is_credit:
                return
            factor *= -1 if both and booking.is_credit else 1
        else:
            factor *= self._habits.sign(booking.is_credit)
        amounts = self._shares(booking, column, pieces, factor)
        known = [amount for amount in amounts if amount is not None]
        if role in (*AMOUNTS, "debit", "credit") and known and (column.foreign or not self._has_foreign(role)):
            kind = role if role in AMOUNTS else "total"
            summed = sum(known, Decimal(0))
            booking.expected[kind] = summed + (booking.expected.get(kind, 0) if column.rate is not None else 0)
            booking.sources[column.index] = kind
            if role == "total" and self._habits.total_on != "each":
                rows = {"first": [0], "last": [len(amounts) - 1]}.get(self._habits.total_on, range(len(amounts)))
                amounts = [summed if at in rows else None for at in range(len(amounts))]
        for row, amount in zip(booking.rows, amounts, strict=True):
            if amount is not None and not column.computed:
                row[column.index] = amount

    def _has_foreign(self, role: str) -> bool:
        return any(column.foreign for column in self._layout.having(role))

    def _shares(self, booking: Booking, column: Column, pieces: list[Part], factor: Decimal) -> list[Decimal | None]:
        role = column.role or ""
        if column.rate is not None and len(pieces) == 1:
            rates = self._by_rate(booking, role)
            return [
                next((getattr(part, role) for part in parts.converted(rates, factor) if part.rate == column.rate), None)
            ]
        shares = parts.converted(pieces, factor)
        if role == "expense":
            return [self._analysed(booking, column, part) for part in shares]
        if role == "unit_price":
            return [_unit_price(part) for part in shares]
        name = role if role in AMOUNTS else "total"
        return [getattr(part, name) if column.rate in (None, part.rate) else None for part in shares]

    def _by_rate(self, booking: Booking, role: str) -> list[Part]:
        rates = parts.by_rate(booking.reading)
        kept = {column.rate for column in self._layout.having(role)}
        if rates is None:
            reason = "The ledger has a column for each tax rate, and the invoice's rates could not be told apart."
            booking.doubts.append(Doubt(reason, "tax", acceptable=False))
        rates = [part if part.rate is not None else replace(part, rate=Decimal(0)) for part in rates or ()]
        for part in rates:
            if None not in kept and part.rate not in kept and getattr(part, role):
                booking.doubts.append(Doubt(f"The ledger has no column for {role} at {part.rate:g}%.", "tax", False))
        return rates

    def _analysed(self, booking: Booking, column: Column, part: Part) -> Decimal | None:
        headers = [other.header for other in self._layout.having("expense")]
        category = (self._code(booking, "category", part) or "").casefold()
        if category not in map(str.casefold, headers):
            booking.coding["category"] = Suggestion("", "no earlier row tells", False, tuple(headers))
            booking.doubts.append(Doubt(f"Choose its category: {', '.join(headers)}.", "category"))
        gross = part.net is None or not self._layout.having("tax")
        return (part.total if gross else part.net) if category == column.header.casefold() else None

    @staticmethod
    def _unsure(booking: Booking) -> Iterator[Doubt]:
        """A value that the reader would not vouch for matters once it is written."""
        fields = booking.reading.fields
        for name in dict.fromkeys(booking.sources.values()):
            found = fields.get(name)
            settled = name == "currency" and booking.exchange.currency == booking.exchange.booked_in
            # Where all three were read off the page, their sum is checked, and a fault there is the total's doubt.
            settled |= name in ("net", "tax") and all(role in fields and fields[role].box for role in ("net", "tax"))
            if (
                found
                and not found.sure
                and not settled
                and all(doubt.field != name for doubt in booking.reading.doubts)
            ):
                yield Doubt(found.note or f"Check the {FIELDS[name].label.lower()}: it could not be proven.", name)


def _unit_price(part: Part) -> Decimal | None:
    """With the sign that makes quantity times price the line's amount."""
    if part.unit_price is None:
        return None
    return -part.unit_price if part.unit_price * (part.quantity or 1) * part.total < 0 else part.unit_price
