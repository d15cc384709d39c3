"""The changes that can be asked of a workbook. Rows and columns count from 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal


@dataclass(frozen=True)
class Formula:
    """As typed in English Excel, without the "=". A plain string is always text, whatever it starts with."""

    text: str


Content = str | Decimal | int | float | bool | date | datetime | time | Formula | None


@dataclass(frozen=True)
class SetCell:
    sheet: str
    row: int
    column: int
    content: Content  # None clears the cell and keeps its format


@dataclass(frozen=True)
class AppendRows:
    """Add records to a list, be it a table, a plain range or a prepared form.

    They go into the empty rows that follow `last_row`, and rows are inserted where those run out. Each takes
    its column's format and formula, and whatever covered the list's rows grows to cover the new ones.
    """

    sheet: str
    header_row: int
    last_row: int  # the last one that holds a record; the header's where there is none
    first_column: int
    last_column: int
    rows: Sequence[Mapping[int, Content]]  # by column


@dataclass(frozen=True)
class InsertRows:
    sheet: str
    before: int
    count: int = 1


@dataclass(frozen=True)
class DeleteRows:
    sheet: str
    first: int
    count: int = 1


Edit = SetCell | AppendRows | InsertRows | DeleteRows
