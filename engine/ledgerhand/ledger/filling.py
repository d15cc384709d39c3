"""A wish to fill a ledger, and the columns of its own that only a model can find values for."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ledgerhand.errors import Refused
from ledgerhand.invoices import Reading
from ledgerhand.ledger.headers import Weight, meaning_of
from ledgerhand.ledger.model import Layout
from ledgerhand.workbook import column_letters


class Wish(NamedTuple):
    book: Path
    paths: Sequence[Path]
    sheet: str | None = None
    columns: Mapping[str, str] = {}  # what to look for, by a column's letter or header
    dated: tuple[date, date] | None = None  # the first and the last day

    def takes(self, reading: Reading) -> bool:
        """One with no sure date may belong, and stays."""
        day = reading.fields.get("date")
        return (
            not (self.dated and day and day.sure and isinstance(day.value, date))
            or self.dated[0] <= day.value <= self.dated[1]
        )


def extra_columns(layout: Layout, wished: Mapping[str, str]) -> dict[str, str]:
    """What to look for, by header: the columns that no role fills and whose header is no known word, and those
    wished.
    """
    free = [column for column in layout.columns if column.header and not column.computed and column.role is None]
    extras = {column.header: column.header for column in free if meaning_of(column.header).weight is Weight.UNKNOWN}
    for name, description in wished.items():
        column = next(
            (c for c in free if name.casefold() in (c.header.casefold(), column_letters(c.index).casefold())), None
        )
        if column is None:
            raise Refused(
                f"{name} is not a free column of the list on {layout.sheet}. Give it a header beside the others first."
            )
        extras[column.header] = description
    return extras
