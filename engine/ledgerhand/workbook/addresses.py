"""Where cells are. Rows and columns count from 1."""

import re
from functools import cache
from typing import NamedTuple

from ledgerhand.errors import Refused

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_CORNER = re.compile(r"\$?([A-Za-z]{0,3})\$?([0-9]{0,7})")


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        first, last = address(self.top, self.left), address(self.bottom, self.right)
        return first if first == last else f"{first}:{last}"

    @property
    def size(self) -> int:
        return (self.bottom - self.top + 1) * (self.right - self.left + 1)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def meets(self, other: "Area") -> bool:
        rows = self.top <= other.bottom and other.top <= self.bottom
        return rows and self.left <= other.right and other.left <= self.right

    def cells(self) -> list[tuple[int, int]]:
        return [
            (row, column) for row in range(self.top, self.bottom + 1) for column in range(self.left, self.right + 1)
        ]


WHOLE_SHEET = Area(1, 1, LAST_ROW, LAST_COLUMN)


@cache
def column_letters(column: int) -> str:
    higher, last = divmod(column - 1, 26)
    return (column_letters(higher) if higher else "") + chr(65 + last)


@cache
def column_number(letters: str | bytes) -> int:
    number = 0
    for code in letters.upper().encode() if isinstance(letters, str) else letters:
        number = number * 26 + code - 64
    return number


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def parse_area(text: str) -> Area:
    """From "B2", "B2:C9", "B:C" or "2:9". Anything else is a ValueError."""
    first, colon, last = text.partition(":")
    one, other = _CORNER.fullmatch(first), _CORNER.fullmatch(last if colon else first)
    if one and other and (bool(one[1]), bool(one[2])) == (bool(other[1]), bool(other[2])):
        top, bottom = sorted((int(one[2] or 1), int(other[2] or LAST_ROW)))
        left, right = sorted((column_number(one[1] or "A"), column_number(other[1] or "XFD")))
        complete = (one[1] or one[2]) if colon else (one[1] and one[2])
        if complete and top >= 1 and bottom <= LAST_ROW and right <= LAST_COLUMN:
            return Area(top, left, bottom, right)
    raise ValueError(f"{text} is not a cell or a range")


def parse_areas(text: str | None) -> list[Area]:
    return [parse_area(part) for part in (text or "").split()]


def parse_reference(text: str) -> tuple[str, Area]:
    """From "'My sheet'!A1:B2". The sheet is empty where none is named."""
    sheet, _, cells = text.strip().rpartition("!")
    try:
        return unquoted(sheet), parse_area(cells)
    except ValueError:
        raise Refused(f"“{text}” is not a cell or a range, such as Costs!B2:D9.") from None


def quoted(sheet: str) -> str:
    return "'" + sheet.replace("'", "''") + "'"


def unquoted(sheet: str) -> str:
    return sheet[1:-1].replace("''", "'") if len(sheet) > 1 and sheet[0] == sheet[-1] == "'" else sheet
