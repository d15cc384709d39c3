"""Cells as people type them: numbers as text, dates as numbers, stray spaces."""

from datetime import date, datetime, timedelta
from decimal import Decimal

from ledgerhand.invoices.values import parse_amount, parse_dates

Row = list[object]
_SERIALS = range(32_874, 73_051)  # 1990 to 2099


def at(row: Row, column: int) -> object:
    return row[column - 1] if column <= len(row) else ""


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return " ".join(str(value).split())


def as_amount(value: object) -> Decimal | None:
    if isinstance(value, str):
        return parse_amount(value.replace("%", "")) if value else None
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(f"{value:.15g}")  # Excel shows 15 digits; the rest is binary noise.
    return None


def as_dates(value: object) -> tuple[date, ...]:
    """Every day that a cell of a date column can mean."""
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value,)
    if isinstance(value, int | float) and int(value) in _SERIALS:
        return (date(1899, 12, 30) + timedelta(int(value)),)
    return parse_dates(as_text(value)) if value else ()


def as_percent(value: object) -> Decimal | None:
    """A tax rate kept as 20, "20 %" or 0.2."""
    rate = as_amount(value)
    return rate * 100 if rate and abs(rate) < 1 and "%" not in str(value) else rate


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), "ROUND_HALF_UP")
