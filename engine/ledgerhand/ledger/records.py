"""The invoices that a ledger holds already, however they were typed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from ledgerhand.ledger.cells import Row, as_amount, as_dates, as_text, at, cents
from ledgerhand.ledger.model import Layout
from ledgerhand.ledger.names import Names, number_keys

_AT_ONCE = 5000  # rows in one call, during which no other thread runs


@dataclass(frozen=True, eq=False)
class Record:
    """One row."""

    book: str  # empty for the workbook that is being filled
    layout: Layout
    row: int
    cells: Row

    def cell(self, *roles: str) -> object:
        column = self.layout.column(*roles)
        return at(self.cells, column.index) if column else ""

    def text(self, role: str) -> str:
        return as_text(self.cell(role))

    def amount(self, role: str) -> Decimal | None:
        """As invoiced, where the ledger keeps two currencies, and over all the tax rates that have a column."""
        columns = self.layout.having(role)
        for foreign in (True, False):
            cells = [at(self.cells, column.index) for column in columns if column.foreign == foreign]
            if amounts := [amount for cell in cells if (amount := as_amount(cell)) is not None]:
                return cents(amounts[0] if self.layout.column(role) and role != "expense" else sum(amounts, Decimal(0)))
        return None

    @property
    def party(self) -> str:
        return self.text(self.layout.party)

    @property
    def dates(self) -> tuple[date, ...]:
        return as_dates(self.cell("date"))

    @property
    def total(self) -> Decimal | None:
        """The net where the ledger keeps nothing else, and never negative for a debit or a credit."""
        net = self.amount("net") or self.amount("expense")
        made_up = net and net + (self.amount("tax") or 0)
        return self.amount("total") or self.amount("debit") or self.amount("credit") or made_up

    @property
    def place(self) -> str:
        where = f"the sheet {self.layout.sheet}" if self.layout.places else f"row {self.row} of {self.layout.sheet}"
        return f"{where} in {self.book}" if self.book else where


class Records:
    """One list. Whole columns are indexed at once, and only the rows that are asked for become records."""

    def __init__(self, layout: Layout, rows: list[Row], book: str = "") -> None:
        self.layout = layout
        self._book = book
        # To the sheet's end: a row that was typed under the totals is an invoice all the same.
        self._rows = rows[layout.header_row :]
        self.count = layout.last_row - layout.header_row

    def __getitem__(self, index: int) -> Record:
        return Record(self._book, self.layout, self.layout.header_row + index + 1, self._rows[index])

    def last(self, count: int) -> list[Record]:
        return [self[index] for index in range(max(self.count - count, 0), self.count)]

    def cells(self, *roles: str) -> list[object]:
        column = self.layout.column(*roles)
        if column is None or not self._rows or column.index > len(self._rows[0]):
            return []
        index = column.index - 1
        return [row[index] for row in self._rows]

    @cached_property
    def by_party(self) -> dict[str, list[int]]:
        by_cell: dict[object, list[int]] = defaultdict(list)
        for index, cell in enumerate(self.cells(self.layout.party)[: self.count]):
            by_cell[cell].append(index)
        by_text: dict[str, list[int]] = defaultdict(list)
        for cell, indexes in by_cell.items():
            by_text[as_text(cell)] += indexes
        return {text: indexes for text, indexes in by_text.items() if text}

    @cached_property
    def names(self) -> Names:
        return Names(self.by_party)

    def numbered(self, keys: set[str]) -> Iterator[tuple[str, Record]]:
        cells = self.cells("number") if keys else []
        for start in range(0, len(cells), _AT_ONCE):
            texts = [c if isinstance(c, str) and "\n" not in c else as_text(c) for c in cells[start : start + _AT_ONCE]]
            yield from ((key, self[index]) for index, key in enumerate(number_keys(texts), start) if key in keys)

    def dated(self, days: set[date], totals: set[Decimal]) -> Iterator[tuple[date, list[Record]]]:
        """The rows of those days that have one of the totals, or share their number with a neighbour."""
        cells, numbers = self.cells("date"), self.cells("number")
        meant: dict[object, set[date]] = {}
        rough = {round(float(total), 2) for total in totals}
        plain = self.layout.column("total")
        amounts = self.cells("total") if plain and len(self.layout.having("total")) == 1 else []
        rows: dict[date, list[Record]] = defaultdict(list)
        for index, cell in enumerate(cells if days else ()):
            if cell not in meant:
                meant[cell] = days.intersection(as_dates(cell))
            if not meant[cell]:
                continue
            alone = not numbers or numbers[max(index - 1, 0) : index + 2].count(numbers[index]) == 1
            # A busy ledger has thousands of rows on these days, so most are ruled out without a closer look.
            if alone and amounts and isinstance(amount := amounts[index], float) and abs(round(amount, 2)) not in rough:
                continue
            for day in meant[cell]:
                rows[day].append(self[index])
        return iter(rows.items())


class History:
    """Every list of a workbook, after those of the earlier workbooks that the person named."""

    def __init__(self, lists: Sequence[Records]) -> None:
        self.lists = lists
        self._of_party: dict[tuple[str, str], list[Record]] = {}

    def like(self, layout: Layout) -> list[Records]:
        """Purchases say nothing about sales."""
        return [records for records in self.lists if records.layout.party == layout.party]

    def spellings(self, layout: Layout) -> dict[str, int]:
        """Each name that the other party goes by, and on how many rows."""
        counts: dict[str, int] = defaultdict(int)
        for records in self.like(layout):
            for name, indexes in records.by_party.items():
                counts[name] += len(indexes)
        return counts

    def of_party(self, layout: Layout, name: str, most: int = 200) -> list[Record]:
        """The latest rows of that supplier or customer, the oldest first."""
        if (layout.party, name) not in self._of_party:
            found: list[Record] = []
            for records in self.like(layout):
                spelled = (records.by_party[other] for other in records.names.same_as(name))
                found += map(records.__getitem__, sorted(index for rows in spelled for index in rows[-most:]))
            self._of_party[layout.party, name] = found[-most:]
        return self._of_party[layout.party, name]

    def latest(self, layout: Layout, count: int) -> list[Record]:
        return [record for records in self.like(layout) for record in records.last(count)][-count:]


def invoices_among(records: Iterable[Record]) -> list[list[Record]]:
    """Neighbouring rows with one number and party are one invoice."""
    invoices: list[list[Record]] = []
    for record in records:
        before = invoices[-1][-1] if invoices else None
        number = record.text("number")
        if before and number and number == before.text("number") and record.party in ("", invoices[-1][0].party):
            invoices[-1].append(record)
        else:
            invoices.append([record])
    return invoices


def total_of(invoice: Sequence[Record]) -> Decimal | None:
    """What the rows of one invoice come to, however the ledger spreads or repeats its total."""
    debits, credits = (sum(row.amount(side) or 0 for row in invoice) for side in ("debit", "credit"))
    if debits and debits == credits:  # double entry
        return Decimal(debits)
    stated = [total for row in invoice if (total := row.amount("total")) is not None]
    parts = sum((row.amount(role) or Decimal(0) for row in invoice for role in ("net", "tax")), Decimal(0))
    repeated = len(set(stated)) == 1 and parts and abs(stated[0] - parts) < abs(sum(stated, -parts))
    totals = stated[:1] if repeated else stated or [total for row in invoice if (total := row.total) is not None]
    return sum(totals, Decimal(0)) if totals else None
