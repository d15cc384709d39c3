"""A cell's value: as the file stores it, and as Python and people see it."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from ledgerhand.workbook.markup import unescape
from ledgerhand.workbook.styles import Style

Value = str | float | bool | date | datetime | time | None
_STORED = re.compile(rb"<v(?: [^>]*)?(?:/>|>([^<]*))")
_TEXT = re.compile(rb"<(?:\w+:)?t(?:\s[^>]*)?(?<!/)>([^<]*)")
_PHONETIC = re.compile(rb"<(?:\w+:)?rPh\b.*?</(?:\w+:)?rPh>", re.DOTALL)
_PIECE = 500_000  # bytes
_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_LAST_SERIAL = 2_957_003  # the year 9999 in either date system


class ErrorValue(str):
    """Such as #DIV/0!, as against text that only looks like it."""


Stored = str | float | bool | None


@dataclass(frozen=True)
class Cell:
    stored: Stored = None  # a date is its serial number here
    formula: str | None = None  # without the "="
    style: Style = Style()  # noqa: RUF009 - it is immutable
    link: str | None = None
    from_1904: bool = False

    @property
    def value(self) -> Value:
        if isinstance(self.stored, float) and self.style.is_date and 0 <= self.stored < _LAST_SERIAL:
            return from_serial(self.stored, self.from_1904)
        return self.stored

    @property
    def is_error(self) -> bool:
        return isinstance(self.stored, ErrorValue)

    @property
    def pending(self) -> bool:
        """A formula with no stored result: Excel will calculate it."""
        return self.formula is not None and self.stored is None

    @property
    def text(self) -> str:
        """As Excel shows it."""
        if self.stored is None or self.is_error:
            return str(self.stored or "")
        from xlfmt import format_value

        try:
            return str(format_value(self.stored, self.style.number_format, self.from_1904))
        except (ValueError, ArithmeticError, LookupError):  # a format or a date that it cannot show
            return str(self.stored)


class SharedStrings:
    """Each is decoded only when it is asked for."""

    def __init__(self, data: bytes) -> None:
        self._items: list[bytes] = []
        start = 0
        while start < len(data):  # In pieces, as no other thread runs during one split.
            following = _STRING.search(data, start + _PIECE)
            end = following.start() if following else len(data)
            self._items += _STRING.split(data[start:end])[1:]
            start = end

    def __getitem__(self, index: int) -> str:
        return _text_of(self._items[index])


def stored_value(attributes: bytes, content: bytes, strings: "SharedStrings", from_1904: bool) -> Stored:
    if (
        b" t=" not in attributes
        and content.endswith(b"</v>")
        and (number := content.rpartition(b"<v>")[2][:-4])
        and b"<" not in number
    ):
        return float(number)
    kind = attributes.partition(b' t="')[2].partition(b'"')[0]
    if kind == b"inlineStr" and b"<is" in content:
        return _text_of(content)
    found = _STORED.search(content)
    if not found or not (found[1] or kind == b"str"):
        return None
    if kind in (b"", b"n"):
        return float(found[1])
    if kind == b"s":
        return strings[int(found[1])]
    text = unescape(found[1] or b"")
    if kind == b"d":
        return to_serial(datetime.fromisoformat(text) if "-" in text else time.fromisoformat(text), from_1904)
    return text in ("1", "true") if kind == b"b" else ErrorValue(text) if kind == b"e" else text


def to_serial(moment: date | time, from_1904: bool) -> float:
    if isinstance(moment, time):
        return (datetime.combine(date.min, moment, None) - datetime.min) / timedelta(1)
    whole = moment.replace(tzinfo=None) if isinstance(moment, datetime) else datetime.combine(moment, time())
    days = (whole - _epoch(from_1904)) / timedelta(1)
    return days - 1 if days < 61 and not from_1904 else days  # Excel believes in 29 February 1900.


def from_serial(serial: float, from_1904: bool) -> date | datetime | time:
    days = serial + 1 if 1 <= serial < 60 and not from_1904 else serial
    moment = _epoch(from_1904) + timedelta(milliseconds=round(days * 86_400_000))
    return moment.time() if serial < 1 else moment if moment.time() != time() else moment.date()


def _epoch(from_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)


def _text_of(item: bytes) -> str:
    return unescape(b"".join(_TEXT.findall(_PHONETIC.sub(b"", item) if b"rPh" in item else item)))
