"""Words, dates and numbers as the person's language and region write them."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal

from PySide6.QtCore import QCoreApplication, QDate, QDateTime, QLocale

_DAY = "d MMM yyyy"  # with the month in letters, it reads the same in every country


def tr(text: str, /, **values: object) -> str:
    """Translate, then fill in the `{names}`."""
    return QCoreApplication.translate("Ledgerhand", text).format(**values)


def plural(count: int, one: str, many: str, **values: object) -> str:
    """Like `tr`, with `{count}` filled in as well."""
    return tr(one if count == 1 else many, count=count_text(count), **values)


def engine_word(text: str) -> str:
    """Translate one of the engine's fixed labels, such as a field's name."""
    return QCoreApplication.translate("Ledgerhand", text)


def count_text(count: int) -> str:
    return QLocale().toString(count)


def number_text(number: Decimal, least_decimals: int = 2) -> str:
    """Every digit is kept: an amount never passes through a float."""
    locale = QLocale()
    whole, _, fraction = f"{number:,f}".partition(".")
    fraction = fraction.rstrip("0").ljust(least_decimals, "0")
    return whole.replace(",", locale.groupSeparator()) + (locale.decimalPoint() + fraction if fraction else "")


def money_text(amount: Decimal, currency: str) -> str:
    return f"{currency}\u00a0{number_text(amount)}".strip()


def totals_text(totals: Mapping[str, Decimal]) -> str:
    return " + ".join(money_text(amount, currency) for currency, amount in totals.items())


def time_text(moment: datetime) -> str:
    local = QDateTime.fromSecsSinceEpoch(int(moment.timestamp()))
    locale = QLocale()
    return f"{locale.toString(local.date(), _DAY)}, {locale.toString(local.time(), QLocale.FormatType.ShortFormat)}"


def value_text(value: str | Decimal | date | None) -> str:
    if isinstance(value, Decimal):
        return number_text(value)
    if isinstance(value, date):
        return QLocale().toString(QDate(value.year, value.month, value.day), _DAY)
    return value or ""


def typed_value(text: str, kind: type) -> Decimal | date | None:
    """A date or an amount typed the way this region writes it. Anything else is left to the engine's parsers."""
    locale, text = QLocale(), text.strip()
    if kind is date:
        short = re.sub(r"([dM])\1?", r"\1", locale.dateFormat(QLocale.FormatType.ShortFormat))
        for pattern in (_DAY, re.sub("y+", "yyyy", short), re.sub("y+", "yy", short)):
            if (day := locale.toDate(text, pattern, 1980)).isValid():
                return date(day.year(), day.month(), day.day())
    elif kind is Decimal:
        group = r"\s" if locale.groupSeparator().isspace() else re.escape(locale.groupSeparator())
        whole = rf"-?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)"
        if match := re.fullmatch(rf"({whole})(?:{re.escape(locale.decimalPoint())}([0-9]{{1,2}}))?", text):
            return Decimal(f"{re.sub(group, '', match[1])}.{match[2] or '':0<2}")
    return None
