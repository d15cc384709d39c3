"""Amounts in any of the usual number formats."""

import re
from decimal import Decimal
from functools import lru_cache

from ledgerhand.documents.folding import fold
from ledgerhand.invoices.values.currencies import currency_codes

_DIGITS = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[ .,'])(?:\d\d(?P=group)){0,3}\d{3}(?:(?P=group)\d{3}){0,4}|\d{0,15})"
    r"(?:(?P<mark>[.,])(?P<fraction>\d{1,10}))?",
    re.ASCII,
)
_AMOUNT = re.compile(r"([^\d]*?)((?<![a-z])[.,]\d+|\d(?:[\d .,']*\d)?)(?:[.,/]--?|[.,]=)?([^\d]*)", re.ASCII)
_SIGN_MARKS = re.compile(r"[-+()]|\b(?:cr|dr)\b")


@lru_cache(maxsize=4096)
def parse_digits(digits: str, decimal_mark: str | None = None) -> Decimal | None:
    """Digits with their separators. In 1.234 and 1,234 the separator groups thousands, unless it is `decimal_mark`."""
    found = _DIGITS.fullmatch(digits)
    if not found or not digits:
        return None
    whole, group, mark, fraction = found.group("whole", "group", "mark", "fraction")
    if group and group == mark:
        return None
    if group and not mark and group == decimal_mark and whole.count(group) == 1:
        return Decimal(whole.replace(group, "."))
    whole = whole.replace(group, "") if group else whole
    return Decimal(f"{whole}.{fraction}" if mark else whole)


def parse_amount(text: str, decimal_mark: str | None = None) -> Decimal | None:
    """One amount, with or without a currency. A minus on either side, brackets or "CR" make it negative."""
    plain = fold(text).strip()
    found = _AMOUNT.fullmatch(plain) if len(plain) < 80 else None
    if not found:
        return None
    before, digits, after = found.groups()
    for side in (before, after):
        currency = _SIGN_MARKS.sub("", side).strip()
        if currency and not currency_codes(currency):
            return None
    amount = parse_digits(digits, decimal_mark)
    marks = _SIGN_MARKS.findall(f"{before} {after}")
    return -amount if amount and ("-" in marks or "cr" in marks or ("(" in before and ")" in after)) else amount


def show_amount(amount: Decimal) -> str:
    """As a sentence quotes it."""
    return f"{amount:,.2f}" if amount == round(amount, 2) else f"{amount:,f}"
