"""Where on a sheet a list of invoices begins: its header, on one row or two."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from ledgerhand.ledger.cells import Row, as_text, at
from ledgerhand.ledger.headers import Weight, meaning_of
from ledgerhand.workbook import Sheet

_ROWS_SEARCHED = 100
_PILLARS = {
    "date": "when", "booked_on": "when", "number": "which", "description": "which",
    "supplier": "who", "customer": "who", "party": "who",
    "total": "sum", "net": "sum", "amount": "sum", "debit": "sum", "credit": "sum",
}  # fmt: skip


class Heading(NamedTuple):
    row: int  # the lower one of two
    headers: dict[int, str]
    table_end: int | None = None  # a table's last row above its totals

    @property
    def strength(self) -> tuple[int, int]:
        meanings = [meaning_of(header) for header in self.headers.values()]
        pillars = {_PILLARS[meaning.role] for meaning in meanings if meaning.role in _PILLARS}
        return len(pillars), len({(meaning.role, meaning.rate) for meaning in meanings if meaning.role})

    @property
    def is_evident(self) -> bool:
        return self.strength[0] >= 3


def find_heading(sheet: Sheet) -> Heading | None:
    rows = sheet.values()
    tables = [
        Heading(table.area.top, dict(enumerate(table.columns, table.area.left)), table.area.bottom - table.totals_rows)
        for table in sheet.tables
        if table.header_rows
    ]
    # Of equals, max keeps the first: a table, or else the topmost.
    candidates = [*tables, *(heading for heading in _on_rows(sheet, rows) if not _in_table(sheet, heading))]
    best = max(candidates, key=lambda heading: heading.strength, default=None)
    if best and best.is_evident:
        return best
    return next((heading for heading in candidates if _stands_over_invoices(heading, rows)), None)


def _on_rows(sheet: Sheet, rows: list[Row]) -> Iterator[Heading]:
    above: dict[int, str] = {}
    for number, row in enumerate(rows[:_ROWS_SEARCHED], 1):
        labels = _labels(row)
        if len(labels) >= 3:
            yield Heading(number, _widest_block(labels))
        if len(above) >= 2 and len(labels) >= 2 and not any(label.endswith(":") for label in above.values()):
            joined = Heading(number, _widest_block(_joined(above, labels, sheet, number - 1)))
            if any(meaning_of(label).role or meaning_of(label).rate for label in labels.values()):
                yield joined
        above = labels


def _labels(row: Row) -> dict[int, str]:
    """The row's cells, unless it holds data rather than headers."""
    labels = {}
    values = 0
    for column, cell in enumerate(row, 1):
        if isinstance(cell, float) and 0 < cell < 0.3:  # a tax rate as a header
            labels[column] = f"{cell * 100:g}%"
        elif isinstance(cell, str):
            if text := as_text(cell):
                labels[column] = text
                values += not any(map(str.isalpha, text)) and any(map(str.isdigit, text)) and "%" not in text
        else:
            values += 1
    return labels if values * 4 <= len(labels) else {}


def _joined(upper: dict[int, str], lower: dict[int, str], sheet: Sheet, upper_row: int) -> dict[int, str]:
    spread = dict(upper)
    for area in sheet.merges:
        if area.top == upper_row and area.left in upper:
            spread |= dict.fromkeys(range(area.left, area.right + 1), upper[area.left])
    joined = {}
    for column in sorted(upper.keys() | lower.keys()):
        both = f"{spread.get(column, '')} {lower.get(column, '')}".strip()
        says_more = meaning_of(both).weight > Weight.UNKNOWN and not meaning_of(both).strange
        joined[column] = both if says_more or column not in lower else lower[column]
    return joined


def _widest_block(labels: dict[int, str]) -> dict[int, str]:
    """Leave out what stands beside the list: beyond a gap, unless that is one spacer column inside it."""
    blocks = [
        {column: labels[column] for _, column in run}
        for _, run in groupby(enumerate(sorted(labels)), key=lambda pair: pair[1] - pair[0])
    ]
    kept = max(blocks, key=lambda block: Heading(0, block).strength)
    for block in sorted(blocks, key=lambda block: abs(min(block) - min(kept))):
        roles, known = ({meaning_of(label).role for label in part.values()} - {None} for part in (block, kept))
        if (min(block) == max(kept) + 2 or max(block) == min(kept) - 2) and roles and not roles & known:
            kept = kept | block
    return {column: kept.get(column, "") for column in range(min(kept), max(kept) + 1)}


def _in_table(sheet: Sheet, heading: Heading) -> bool:
    return any(
        area.top <= heading.row <= area.bottom
        and area.left <= max(heading.headers)
        and min(heading.headers) <= area.right
        for area in (table.area for table in sheet.tables if table.header_rows)
    )


def _stands_over_invoices(heading: Heading, rows: list[Row]) -> bool:
    """Headers in an unknown language are still headers where a date, a name and an amount follow them."""
    for row in rows[heading.row : heading.row + 2]:
        cells = [at(row, column) for column in heading.headers]
        if all(any(cell and isinstance(cell, kind) for cell in cells) for kind in (date, str, float)):
            return True
    return False
