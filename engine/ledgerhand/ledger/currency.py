"""Which currency each amount column is in, and the rate for an invoice that is in another."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from ledgerhand.invoices import Doubt, Reading
from ledgerhand.invoices.values import currency_codes
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.cells import as_amount, at
from ledgerhand.ledger.headers import named_currency
from ledgerhand.ledger.model import Column, Layout, Suggestion
from ledgerhand.ledger.records import Record
from ledgerhand.ledger.roles import MONEY

_ROWS_SEARCHED = 500
ONE = Decimal(1)


class Exchange(NamedTuple):
    currency: str  # as invoiced; empty where neither the invoice nor the ledger says
    booked_in: str  # what the ledger's own amounts are in for this invoice
    rate: Decimal = ONE  # from the first to the second
    doubts: tuple[Doubt, ...] = ()
    suggestion: Suggestion | None = None


class Currencies:
    def __init__(self, books: Books, layout: Layout, invoices: Sequence[Reading]) -> None:
        self._books, self._layout, self._invoices = books, layout, invoices
        self._rows = books.history.latest(layout, _ROWS_SEARCHED) if layout.having("currency", "exchange_rate") else []
        self.spellings = {
            codes[0]: text for row in self._rows if (codes := currency_codes(text := row.text("currency")))
        }
        self._rated = cache(self._rows_with_a_rate)
        self._named = [
            column.currencies for column in layout.having(*MONEY) if column.currencies and not column.foreign
        ]
        self.keeps_both = any(column.foreign for column in layout.having(*MONEY)) or bool(
            layout.column("exchange_rate")
        )

    def exchange(self, reading: Reading) -> Exchange:
        home, field = self.home, reading.fields.get("currency")
        currency = str(field.value) if field else ""
        if not field or (not field.sure and set(home) & set(_sharing_a_sign(currency))):
            currency = home[0] if home else currency  # no sign at all, or a "$" in a ledger of dollars
            return Exchange(currency, currency)
        if currency in home or any(currency in codes for codes in self._named) or not (home or self._is_mixed):
            return Exchange(currency, currency)
        labelled = self._layout.column("currency") and not (self._named or self.keeps_both)
        given = reading.amount("exchange_rate")
        if labelled and not given and (currency in self.spellings or len(self.spellings) != 1):
            return Exchange(currency, currency)
        if not home:
            reason = (
                f"The invoices are in several currencies, and {self._books.path.name} does not say which is its own."
            )
            return Exchange(
                currency, currency, doubts=(Doubt(f"{reason} Set that in its settings.", "currency", False),)
            )
        if given:
            return Exchange(currency, home[0], given)
        if own := self._own_rate(currency, reading.value("date")):
            return Exchange(currency, home[0], own[0], suggestion=Suggestion(f"{own[0]:f}", f"the rate in {own[1]}"))
        reason = f"It is in {currency} and the ledger is in {home[0]}. Enter how many {home[0]} one {currency} is worth"
        ending = f", or accept it to book the amounts in {currency}." if labelled else "."
        return Exchange(currency, currency, doubts=(Doubt(reason + ending, "exchange_rate", bool(labelled)),))

    def factor(self, column: Column, exchange: Exchange) -> Decimal | None:
        """What an invoiced amount is multiplied by for that column. None where the column is for another currency."""
        if column.foreign or exchange.currency in column.currencies:
            return ONE
        if column.currencies and exchange.booked_in:
            return exchange.rate if exchange.booked_in in column.currencies else None
        beside_converted = self._layout.column("exchange_rate") and not any(c.foreign for c in self._layout.columns)
        return ONE if beside_converted and self._layout.column("currency") else exchange.rate

    def as_written(self, rate: Decimal) -> Decimal:
        return round(1 / rate, 8).normalize() if self._divides else rate

    @cached_property
    def home(self) -> tuple[str, ...]:
        """Several where a sign such as "$" is all that is known."""
        if self._books.settings.currency:
            return (self._books.settings.currency,)
        used = Counter(codes for row in self._rows if (codes := currency_codes(row.text("currency"))))
        booked = Counter(noted.currency for noted in self._books.trail.noted if noted.currency)
        stated = next(iter(self._named), ()) or self._in_title or (used.most_common(1)[0][0] if used else ())
        if len(stated) == 1:
            return stated
        known = [
            i for i in self._invoices if self._books.history.of_party(self._layout, str(i.value(self._layout.party)))
        ]
        for counts in (booked, _currencies_of(known), _currencies_of(self._invoices)):
            for code, count in counts.most_common(1):
                if count >= 0.75 * counts.total() and code in (stated or (code,)):
                    return (code,)
        return stated

    @cached_property
    def _is_mixed(self) -> bool:
        return len(_currencies_of(self._invoices)) > 1

    @property
    def _in_title(self) -> tuple[str, ...]:
        above = self._books.workbook.sheet(self._layout.sheet).values()[: self._layout.header_row - 1]
        named = {codes for row in above for cell in row if isinstance(cell, str) and (codes := named_currency(cell))}
        return named.pop() if len(named) == 1 else ()

    def _rows_with_a_rate(self, currency: str) -> list[tuple[Decimal, Record]]:
        return [
            (1 / rate if self._divides else rate, row)
            for row in self._rows
            if currency in currency_codes(row.text("currency")) and (rate := as_amount(row.cell("exchange_rate")))
        ]

    def _own_rate(self, currency: str, day: object) -> tuple[Decimal, str] | None:
        """That of the same month, or one that the ledger has always used."""
        rated = self._rated(currency)
        month = day.replace(day=1) if isinstance(day, date) else None
        near = [(rate, row) for rate, row in rated if any(other.replace(day=1) == month for other in row.dates)]
        usable = near or (rated if len(rated) > 2 else [])
        return (round(usable[-1][0], 10).normalize(), usable[-1][1].place) if len({r for r, _ in usable}) == 1 else None

    @cached_property
    def _divides(self) -> bool:
        """Whether the ledger's rates say how much foreign money one unit of its own buys."""
        for row in reversed(self._rows):
            rate, amounts = as_amount(row.cell("exchange_rate")), self._both_amounts(row)
            if rate and rate != 1 and amounts:
                return abs(amounts[0] / rate - amounts[1]) < abs(amounts[0] * rate - amounts[1])
        return False

    def _both_amounts(self, row: Record) -> tuple[Decimal, Decimal] | None:
        for role in ("total", "net"):
            amounts = {column.foreign: as_amount(at(row.cells, column.index)) for column in row.layout.having(role)}
            if (foreign := amounts.get(True)) and (own := amounts.get(False)):
                return foreign, own
        return None


def _currencies_of(invoices: Sequence[Reading]) -> Counter[str]:
    return Counter(str(field.value) for invoice in invoices if (field := invoice.fields.get("currency")) and field.sure)


def _sharing_a_sign(currency: str) -> tuple[str, ...]:
    return next((codes for sign in ("$", "kr", "rs", "¥") if currency in (codes := currency_codes(sign))), (currency,))
