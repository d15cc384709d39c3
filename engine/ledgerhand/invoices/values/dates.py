"""Dates in figures or with a month's name, with every day that each can mean."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from ledgerhand.documents.folding import fold, letters
from ledgerhand.invoices.values.locales import locales

_YEAR = r"(?:19|20)\d\d"
_DAY = r"[0-3]?\d"
_ORDINAL = r"(?: ?(?:th|º|°|(?:st|nd|rd|er|o)(?![a-z])))?"
# OCR often glues the time to the date.
_END = r"(?:(?!\d|[.,/-]\d|:\d\d)|(?=[-,]?[0-2]?\d:\d\d))"
_DATE = re.compile(
    rf"(?<!\d)(?<!\d[./-])(?:(?P<y1>{_YEAR})(?P<s1>[-/.]) ?(?P<m1>\d\d?)(?P=s1) ?(?P<d1>{_DAY})"
    rf"|(?P<a>{_DAY}) ?(?P<s2>[-/.]) ?(?P<b>{_DAY}) ?(?P=s2) ?(?P<y2>{_YEAR}|\d\d)"
    rf"|(?P<y5>{_YEAR})[-/ ](?P<m5>[a-z]{{3,4}})[-/ ](?P<d5>\d\d)"
    rf"|(?P<d3>{_DAY}){_ORDINAL}[-./ ]{{0,3}}(?:de |of )?(?P<m3>[a-z]{{3,12}})[-.,/' ]{{0,3}}(?:del? )?"
    rf"(?P<y3>{_YEAR}|\d\d(?!,? {_YEAR}))"
    rf"|(?<![a-z])(?P<m4>[a-z]{{3,12}})[-./ ]{{0,2}}(?P<d4>{_DAY}){_ORDINAL}(?:[-.,/ ]{{1,3}}(?P<y4>{_YEAR})"
    rf"|(?:, ?|[-/])'?(?P<y6>\d\d))){_END}",
    re.ASCII,
)
_TWO_NUMBERS = re.compile(r"\d\D+\d")
_COMPACT = re.compile(rf"({_YEAR})(\d\d)(\d\d)")
_AROUND = re.compile(r"(?:[a-z]{2,13}[.,]* )?\0[t,.]? ?(?:r\.?|(?:at )?\d\d?:[\d:.+-]+ ?[a-z]{0,4})?")


class PrintedDate(NamedTuple):
    start: int
    end: int
    day_first: date | None
    month_first: date | None
    separator: str = ""  # empty where the order is plain: a named month, or the year first

    @property
    def meanings(self) -> tuple[date, ...]:
        return tuple(dict.fromkeys(day for day in (self.day_first, self.month_first) if day))


def month_number(word: str) -> int | None:
    """For a month's name or its abbreviation, in any language that is read."""
    return locales().months.get(letters(word))


def _day(year: str, month: str | int | None, day: str) -> date | None:
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)
    try:
        return date(full_year, int(month or 0), int(day))
    except ValueError:
        return None


def _printed(found: re.Match[str]) -> PrintedDate:
    if year := found["y2"]:
        first, second = found["a"], found["b"]
        return PrintedDate(*found.span(), _day(year, second, first), _day(year, first, second), found["s2"])
    if year := found["y1"]:
        day = _day(year, found["m1"], found["d1"])
    else:
        month = month_number(found["m3"] or found["m4"] or found["m5"])
        year = found["y3"] or found["y4"] or found["y5"] or found["y6"]
        day = _day(year, month, found["d3"] or found["d4"] or found["d5"])
    return PrintedDate(*found.span(), day, day)


@lru_cache(maxsize=4096)  # Each phrase is asked about several times.
def find_dates(folded: str) -> tuple[PrintedDate, ...]:
    dates, position = [], 0 if _TWO_NUMBERS.search(folded) else len(folded)
    while found := _DATE.search(folded, position):
        printed = _printed(found)
        if printed.day_first or printed.month_first:
            dates.append(printed)
            position = printed.end
        else:
            position = found.start() + 1
    return tuple(dates)


def parse_dates(text: str) -> tuple[date, ...]:
    """Every date that the text can mean, day first before month first. A weekday or a time may stand beside it."""
    plain = " ".join(fold(text).split())
    if compact := _COMPACT.fullmatch(plain):
        day = _day(*compact.groups())
        return (day,) if day else ()
    printed = next(iter(find_dates(plain)), None) if len(plain) < 80 else None
    if not printed or not _AROUND.fullmatch(f"{plain[: printed.start]}\0{plain[printed.end :]}"):
        return ()
    # Those who put the month first write slashes or dashes.
    return printed.meanings[:1] if printed.separator == "." else printed.meanings


def show_date(day: date) -> str:
    """As a sentence quotes it, in English whatever the host's locale."""
    return f"{day.day} {'JanFebMarAprMayJunJulAugSepOctNovDec'[3 * day.month - 3 : 3 * day.month]} {day.year}"
