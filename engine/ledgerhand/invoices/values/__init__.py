"""Amounts, dates and currencies, as people print and type them."""

from ledgerhand.invoices.values.amounts import parse_amount
from ledgerhand.invoices.values.currencies import currency_code, currency_codes
from ledgerhand.invoices.values.dates import month_number, parse_dates

__all__ = ["currency_code", "currency_codes", "month_number", "parse_amount", "parse_dates"]
