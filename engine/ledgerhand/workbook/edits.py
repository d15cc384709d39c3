"""The changes that can be asked of a workbook. Rows and columns count from 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True)
class Formula:
    """As typed in English Excel, without the "=". A plain string is always text, whatever it starts with."""

    text: str


@dataclass(frozen=True)
class Link:
    text: str
    target: str  # a web address, or a file's path from the workbook's folder


Content = str | Decimal | int | float | bool | date | datetime | time | Formula | Link | None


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


@dataclass(frozen=True)
class TakeBackRows(DeleteRows):
    """Delete appended rows with the formulas that they inherited. A running balance closes over the gap."""


@dataclass(frozen=True)
class AddSheet:
    sheet: str


@dataclass(frozen=True)
class CopySheet:
    sheet: str  # the copy's name
    original: str


@dataclass(frozen=True)
class Format:
    """What is None stays as it is."""

    sheet: str
    cells: str  # "B2:D9", or whole columns as "B:D"
    number_format: str | None = None
    bold: bool | None = None
    italic: bool | None = None
    size: float | None = None
    colour: str | None = None  # "#1F3864"
    fill: str | None = None
    align: Literal["left", "center", "right"] | None = None
    wrap: bool | None = None
    width: float | None = None  # of the columns, in characters


@dataclass(frozen=True)
class Freeze:
    sheet: str
    rows: int


@dataclass(frozen=True)
class AddTable:
    sheet: str
    cells: str  # with the header row
    name: str
    style: str = "TableStyleMedium2"


@dataclass(frozen=True)
class AddChart:
    sheet: str
    data: str  # "Costs!A1:C13": labels in the first column, a series in each other, and names in the first row
    at: str  # the cell of its top left corner
    kind: Literal["column", "bar", "line", "pie"] = "column"
    title: str = ""


@dataclass(frozen=True)
class AddPivotTable:
    sheet: str
    data: str  # a table's name, or "Costs!A1:F200" with the header row
    at: str
    rows: str  # the header of the column to group by
    values: str  # that of the column to add up
    function: Literal["sum", "count", "average", "min", "max"] = "sum"


Addition = AddSheet | CopySheet | Format | Freeze | AddTable | AddChart | AddPivotTable
Edit = SetCell | AppendRows | InsertRows | DeleteRows | Addition
