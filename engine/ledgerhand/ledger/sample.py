"""What the last rows of a list show about its columns."""

import re
from collections.abc import Collection, Iterable
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise, permutations

from ledgerhand.ledger.cells import Row, as_amount, as_dates, as_percent, as_text, at

SIZE = 60
_SLACK = Decimal("0.021")
_USUAL_RATES = tuple(
    Decimal(rate)
    for rate in """
    0 2.1 2.6 3.8 5 5.5 6 7 7.7 8 8.1 9 10 12 13 14 15 16 17 18 19 20 21 22 23 24 25 27
""".split()
)
_COUNTER = re.compile(r"(.*?)(\d{1,15})(\D*)")


def mostly(verdicts: Iterable[object], share: float = 0.8) -> bool:
    """False where there is nothing to judge by."""
    counted = [bool(verdict) for verdict in verdicts]
    return bool(counted) and sum(counted) >= share * len(counted)


def following(text: str, step: int = 1) -> str | None:
    """The running number after this one: "ER-0099" gives "ER-0100", and "41/2026" gives "42/2026"."""
    year = re.search(r"(?<=\d)[/-]20\d\d$", text)
    stem = text[: year.start()] if year else text
    parts = _COUNTER.fullmatch(stem)
    return f"{parts[1]}{int(parts[2]) + step:0{len(parts[2])}}{parts[3]}{text[len(stem) :]}" if parts else None


class SampleColumn:
    def __init__(self, cells: list[object]) -> None:
        self.cells = cells
        self.filled = [cell for cell in cells if as_text(cell) not in ("", "-", "–")]

    @cached_property
    def amounts(self) -> list[Decimal | None]:
        return [as_amount(cell) for cell in self.cells]

    @cached_property
    def has_dates(self) -> bool:
        return mostly((isinstance(cell, date | str) and as_dates(cell) for cell in self.filled), 0.5)

    @cached_property
    def has_numbers(self) -> bool:
        return mostly((as_amount(cell) is not None for cell in self.filled), 0.6)

    @property
    def has_words(self) -> bool:
        return bool(self.filled) and not self.has_dates and not self.has_numbers

    @property
    def has_rates(self) -> bool:
        rates = [as_percent(cell) for cell in self.filled]
        return len(rates) > 2 and any(rates) and all(rate in _USUAL_RATES for rate in rates)

    @property
    def is_full(self) -> bool:
        return bool(self.filled) and len(self.filled) >= 0.8 * len(self.cells)

    @property
    def counts_up(self) -> bool:
        texts = dict.fromkeys(map(as_text, self.filled))
        return mostly(following(one) == other for one, other in pairwise(texts))


class Sample(dict[int, SampleColumn]):
    def __init__(self, rows: list[Row], columns: Iterable[int]) -> None:
        super().__init__({column: SampleColumn([at(row, column) for row in rows]) for column in columns})

    def add_up(self, parts: Collection[int], whole: int) -> bool:
        return mostly(
            abs(sum(self[part].amounts[row] or 0 for part in parts) - amount) <= _SLACK
            for row, amount in enumerate(self[whole].amounts)
            if amount
        )

    def net_tax_total(self, columns: Collection[int]) -> list[tuple[int, int, int]]:
        """Every three columns of which the first two make the third, the second being small enough for a tax."""
        full = [column for column in columns if self[column].has_numbers and any(self[column].amounts)][:12]
        return [
            (net, tax, total)
            for net, tax, total in permutations(full, 3)
            if self[net].is_full
            and mostly(abs(small) <= abs(large) * Decimal("0.3") for small, large in self._pairs(tax, net))
            and self.add_up((net, tax), total)
        ]

    def is_taxed(self, amount: int, tax: int, included: bool) -> bool:
        """Whether the tax is a usual rate of this amount, or a usual rate contained in it."""
        return mostly(
            any(abs((whole - part * included) * rate / 100 - part) <= _SLACK for rate in _USUAL_RATES)
            for part, whole in self._pairs(tax, amount)
        )

    def _pairs(self, one: int, other: int) -> list[tuple[Decimal, Decimal]]:
        return [(a, b) for a, b in zip(self[one].amounts, self[other].amounts, strict=True) if a and b]
