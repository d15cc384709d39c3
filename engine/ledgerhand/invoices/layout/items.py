"""Line items: a column of amounts that adds up to one of the totals."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, permutations

from ledgerhand.documents.lines import Line as PageLine
from ledgerhand.invoices.layout.figures import Figure
from ledgerhand.invoices.layout.paper import Paper, has_words
from ledgerhand.invoices.model import Line

_SUMMARY = ("total", "due", "net", "subtotal", "tax", "paid", "tender", "carried", "change", "rounding", "withheld")
_STRAY_ROWS = 4  # amounts that may stand in the column above the items, such as the sum to pay
_CENT = Decimal("0.011")
_WORDY = re.compile(r"[^\W\d_]{3}")


class Items:
    def __init__(self, paper: Paper, figures: Sequence[Figure]) -> None:
        self._paper = paper
        self._on_line: dict[PageLine, list[Figure]] = defaultdict(list)
        for figure in figures:
            self._on_line[figure.line].append(figure)
        self._runs: dict[Decimal, tuple[list[Figure], int, int]] = {}
        for own in dict.fromkeys(map(tuple, self._columns())):  # Most are found by both of their edges.
            column, amounts = list(own), list(map(_signed, own))
            for start in range(min(len(column), _STRAY_ROWS)):
                for end, total in enumerate(accumulate(amounts[start:]), start + 1):
                    known = self._runs.get(abs(total))
                    if not known or (end - start > known[2] - known[1] and column[end - 1].size):
                        self._runs[abs(total)] = column, start, end

    def making(self, amount: Decimal) -> list[Figure]:
        """The longest run of items that adds up to this."""
        column, start, end = self._runs.get(amount, ([], 0, 0))
        return column[start:end] if amount else []

    def lines(self, run: Sequence[Figure], sign: int, rates: Sequence[Decimal]) -> tuple[Line, ...]:
        sign *= -1 if sum(map(_signed, run)) < 0 else 1
        return tuple(self._line(figure, sign, rates) for figure in run)

    def _columns(self) -> Iterator[list[Figure]]:
        rows = [
            [figure for figure in own if _may_be_an_item(figure)]
            for line, own in self._on_line.items()
            if not self._sums_up(line, own)
        ]
        amounts = [figure for row in rows for figure in row]
        slack = self._paper.usual_height * 1.2
        boxes = {figure: figure.span.box for figure in amounts}
        for edges in ({f: box.right for f, box in boxes.items()}, {f: box.left for f, box in boxes.items()}):
            column: list[Figure] = []
            for figure in sorted(amounts, key=edges.__getitem__, reverse=True):
                if column and edges[column[-1]] - edges[figure] > slack:
                    yield _one_a_line(column)
                    column = []
                column.append(figure)
            yield _one_a_line(column)
        yield [row[-1] for row in rows if row]

    def _sums_up(self, line: PageLine, figures: Sequence[Figure]) -> bool:
        """A row of totals or of a tax table has no words of its own, and no quantity times a price."""
        meaning = self._paper.meaning(line.plain)
        if meaning.strange > 1:  # as in nearly every item
            return False
        under_totals = (
            sum(figure.role in ("net", "tax", "total", "subtotal") and figure.is_money for figure in figures) > 1
        )

        return (
            (under_totals or meaning.has("total", "subtotal", "tax"))
            and meaning.strange < 1 + meaning.has("total")
            and not meaning.has("discount", "charge")
            and not (meaning.has("count") and not meaning.has("total"))
            and not any(_products(figures[:at], figures[at]) for at in range(len(figures))[-3:])
        )

    def _line(self, amount: Figure, sign: int, rates: Sequence[Decimal]) -> Line:
        others = [figure for figure in self._on_line[amount.line] if figure is not amount]
        box = amount.span.box
        numbers = [figure for figure in others if not figure.is_percent and figure.span.box.left < box.left][-6:]
        products = _products(numbers, amount)
        # The price is the one that looks like money, or else the later one.
        pair = max(
            products, key=lambda pair: (pair[1].is_money, not pair[0].is_money, pair[0].span.box.left), default=None
        )
        stated = [
            figure.size
            for figure in others
            if figure.size in rates and (figure.is_percent or figure not in (pair or ()))
        ]
        rate = rates[0] if len(rates) == 1 else stated[-1] if stated else None
        quantity, price = (pair[0].size, pair[1].size) if pair else (None, None)
        text = self._description(amount, pair or ())
        return Line(text, sign * _signed(amount), quantity, price, rate, amount.line.page, box)

    def _description(self, amount: Figure, used: Sequence[Figure]) -> str:
        """On its own line, or else on a neighbouring one that has no amounts."""
        lines, at = self._paper.lines, amount.line.index
        for line in (lines[index] for index in (at, at - 1, at + 1) if 0 <= index < len(lines)):
            if line is amount.line or not any(figure.is_money for figure in self._on_line.get(line, ())):
                texts = []
                for phrase in (phrase for phrase in line.phrases if len(phrase.text) > 2):
                    cut = min((f.span.start for f in (amount, *used) if f.span.phrase is phrase), default=None)
                    texts.append(phrase.text[:cut].strip(" :€$£"))
                best = max(
                    texts, key=lambda text: sum(map(str.islower, text)) + sum(map(str.isalpha, text)), default=""
                )
                if _WORDY.search(best) and (line is amount.line or self._paper.meaning(line.plain).strange):
                    return best
        return ""


def _products(numbers: Sequence[Figure], amount: Figure) -> list[tuple[Figure, Figure]]:
    return [
        (one, other)
        for one, other in permutations(numbers[-6:], 2)
        if abs(one.size * other.size - amount.size) <= _CENT
    ]


def _may_be_an_item(figure: Figure) -> bool:
    summary = figure.role in _SUMMARY and not figure.by_header and figure.weight > 1.6
    return figure.is_money and not summary and (has_words(figure.line.plain) or len(figure.line.phrases) > 1)


def _signed(figure: Figure) -> Decimal:
    return -figure.size if figure.role == "discount" and not figure.by_header and figure.weight > 1 else figure.value


def _one_a_line(column: list[Figure]) -> list[Figure]:
    chosen = {figure.line: figure for figure in sorted(column, key=lambda figure: figure.size)}
    return sorted(chosen.values(), key=lambda figure: figure.line.index)
