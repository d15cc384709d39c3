"""The tax rates that the figures prove: a rate, a base and a tax that fit each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from ledgerhand.documents.lines import Line
from ledgerhand.invoices.layout.figures import Figure
from ledgerhand.invoices.model import TaxPart

_HIGHEST_RATE = 30
_MOST_PARTS, _LAST_ROWS = 4, 12
_HUNDRED, _HALF = Decimal(100), Decimal("0.5")


class _Row(NamedTuple):
    tax: Figure
    rate: Decimal | None
    base: Decimal | None


class Taxes:
    def __init__(self, figures: Sequence[Figure]) -> None:
        self.rates = {figure.size for figure in figures if figure.is_percent and figure.size <= _HIGHEST_RATE}
        self._sizes = {figure.size for figure in figures if figure.is_money}
        on_line: dict[Line, list[Figure]] = defaultdict(list)
        for figure in figures:
            on_line[figure.line].append(figure)
        self.rows = [row for own in on_line.values() for row in self._rows(own)]
        self.rates |= {row.rate for row in self.rows if row.rate and row.base}
        # Each sum that a few of the last rows make. Those of rows with a rate go first.
        self.sums: dict[Decimal, tuple[_Row, ...]] = {}
        last = [row for row in self.rows if row.tax.size][-_LAST_ROWS:]
        groups = [group for count in range(1, _MOST_PARTS + 1) for group in combinations(last, count)]
        for group in sorted(
            groups, key=lambda group: (not all(row.base for row in group), not all(row.rate for row in group))
        ):
            self.sums.setdefault(sum((row.tax.size for row in group), Decimal(0)), group)

    def parts(self, net: Decimal, tax: Decimal) -> tuple[TaxPart, ...]:
        """Empty where no printed rate explains the tax."""
        if not tax:
            return ()
        group = self.sums.get(tax, ())
        # A tax that is levied in two halves on one base is one tax.
        stacked = [sum((row.rate for row in group if row.rate), Decimal(0))] if len(group) > 1 else []
        for single in sorted({*self.rates, *stacked}):
            if single and fits(net, single, tax):
                return (TaxPart(single, net, tax),)
        if not group or not all(row.rate for row in group):
            return ()
        merged: dict[Decimal, TaxPart] = {}
        for row in group:
            rate = row.rate or _HUNDRED
            base = row.base or round(row.tax.size * _HUNDRED / rate, 2)
            earlier = merged.get(rate, TaxPart(rate, Decimal(0), Decimal(0)))
            merged[rate] = TaxPart(rate, earlier.base + base, earlier.tax + row.tax.size)
        parts = list(merged.values())
        rest = net - sum(part.base for part in parts)
        if all(row.base for row in group):
            return () if rest < 0 else (*parts, TaxPart(Decimal(0), rest, Decimal(0))) if rest else tuple(parts)
        lowest = min(parts, key=lambda part: part.rate)  # whose base is the least exactly known
        if not fits(lowest.base + rest, lowest.rate, lowest.tax):
            return ()
        return tuple(TaxPart(part.rate, part.base + rest * (part is lowest), part.tax) for part in parts)

    def _rows(self, line: list[Figure]) -> Iterator[_Row]:
        amounts = [figure for figure in line if figure.is_money][-8:]
        percents = [figure for figure in line if figure.is_percent and figure.size <= _HIGHEST_RATE]
        rates = percents or [figure for figure in line if 0 < figure.size <= _HIGHEST_RATE][-4:]
        proven = [
            _Row(tax, rate.size, base.size)
            for tax in amounts
            if tax.size
            and (
                tax.role == "tax"
                or (tax.role in ("", "total", "net") and (percents or any(f.role == "tax" for f in line)))
            )
            for rate in rates
            for base in amounts
            if base.size >= tax.size
            and len({tax, rate, base}) == 3
            and rate.size
            and fits(base.size, rate.size, tax.size)
        ]
        if proven:
            yield from {row.tax: row for row in proven}.values()
            return
        for tax in (
            figure
            for figure in line
            if figure.role == "tax" and figure.weight > 1 and (figure.is_money or figure is line[-1])
        ):
            rate = percents[0].size if len(percents) == 1 else None
            bases = [size for size in self._sizes if rate and tax.size and fits(size, rate, tax.size)]
            yield _Row(tax, rate, bases[0] if len(bases) == 1 else None)


def fits(base: Decimal, rate: Decimal, tax: Decimal) -> bool:
    """Tax that was rounded line by line can be a few cents out."""
    off = abs(base * rate / _HUNDRED - tax)
    if off > _HALF:
        return False
    is_whole = tax == int(tax) and base == int(base) and tax > 50
    return is_whole or off <= Decimal("0.011") + min(tax / 2000, Decimal("0.04"))
