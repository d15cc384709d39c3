"""The account, category, cost centre and tax code of an invoice, from the person's rules and the earlier rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from ledgerhand.invoices import Reading
from ledgerhand.invoices.values import month_number
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.cells import as_amount, as_percent, as_text, at
from ledgerhand.ledger.model import Column, Layout, Suggestion
from ledgerhand.ledger.names import Likeness, likeness
from ledgerhand.ledger.records import Record, invoices_among
from ledgerhand.ledger.words import plain_words

_RECENT = 24  # invoices: a change of practice further back than this no longer counts
_ROWS_SEARCHED = 1000


class _Practice(NamedTuple):
    """How some rows were coded. It is worked out once, however many invoices ask."""

    rows: list[Record]
    recent: list[set[str]]  # the codes of each recent invoice
    by_words: dict[frozenset[str], Counter[str]]  # the latest first


class Coder:
    def __init__(self, books: Books, layout: Layout) -> None:
        self._books, self._layout = books, layout
        self._from_history = cache(self._look_up)
        self._practice = cache(self._practice_of)

    def suggest(
        self, field: str, reading: Reading, party: str, description: str, rate: Decimal | None
    ) -> Suggestion | None:
        telling = _telling_words(description) if self._layout.column("description") else frozenset()
        chosen = self.chosen(field, reading, party, description)
        return chosen or self._from_history(field, party, telling, rate if field == "tax_code" else None)

    def chosen(self, field: str, reading: Reading, party: str, description: str) -> Suggestion | None:
        """What the person entered, or laid down in a rule."""
        if given := reading.value(field):
            return Suggestion(str(given), "as you entered it")
        for rule in self._books.settings.rules:
            said = set(plain_words(description))
            names = (party, str(reading.value(self._layout.party)))
            theirs = not rule.supplier or any(likeness(rule.supplier, name) is Likeness.SAME for name in names)
            if rule.field == field and theirs and said.issuperset(plain_words(rule.words)):
                return Suggestion(rule.value, f"{rule.value}, by your rule")
        return None

    def usual(self, column: Column, party: str) -> object:
        """What all of this party's rows have in that column."""
        rows = [row for row in self._books.history.of_party(self._layout, party)[-_RECENT:] if _has_column(row, column)]
        values = {cell for row in rows if as_text(cell := at(row.cells, column.index))}
        return values.pop() if len(values) == 1 else None

    def _practice_of(self, field: str, party: str | None, rate: Decimal | None) -> _Practice:
        """With no party, that of the latest rows of all."""
        history, layout = self._books.history, self._layout
        rows = history.latest(layout, _ROWS_SEARCHED) if party is None else history.of_party(layout, party)
        rows = [row for row in rows if _coded(row, field) and (rate is None or _rate_of(row) in (None, rate))]
        by_words: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
        for row in reversed(rows):
            by_words[_telling_words(row.text("description"))][_coded(row, field)] += 1
        return _Practice(
            rows, [{_coded(row, field) for row in own} for own in invoices_among(rows)[-_RECENT:]], by_words
        )

    def _look_up(self, field: str, party: str, words: frozenset[str], rate: Decimal | None) -> Suggestion | None:
        own = self._practice(field, party, rate)
        invoices = own.recent
        counts = Counter(code for codes in reversed(invoices) for code in sorted(codes))
        if len(counts) == 1:
            return _suggestion(counts, len(invoices), "earlier invoice", sure=True)
        if alike := _described_alike(own, words):
            return _suggestion(
                alike, alike.total(), "earlier row", len(alike) == 1 and alike.total() > 1, counts, " like it"
            )
        if counts:
            return _suggestion(counts, len(invoices), "earlier invoice", sure=False)
        others = self._practice(field, None, rate)
        if rate is not None:
            taxed = Counter(_coded(row, field) for row in others.rows if _rate_of(row) == rate)
            return (
                _suggestion(taxed, taxed.total(), "earlier row", len(taxed) == 1, ending=f" taxed at {rate:g}%")
                if taxed
                else None
            )
        alike = _described_alike(others, words)
        return _suggestion(alike, alike.total(), "earlier row", sure=False, ending=" like it") if alike else None


def _suggestion(
    counts: Counter[str], of: int, noun: str, sure: bool, others: Sequence[str] | Counter[str] = (), ending: str = ""
) -> Suggestion:
    ranked = [code for code, _ in counts.most_common()]
    reason = f"{ranked[0]}, as on {counts[ranked[0]]} of {of} {noun}{'s' * (of != 1)}{ending}"
    return Suggestion(ranked[0], reason, sure, tuple(dict.fromkeys([*ranked, *others]))[1:])


def _coded(row: Record, field: str) -> str:
    """In an analysis book, the category is the column that has the amount."""
    if field == "category" and not row.layout.column("category"):
        return next(
            (column.header for column in row.layout.having("expense") if as_amount(at(row.cells, column.index))), ""
        )
    return row.text(field)


def _has_column(row: Record, column: Column) -> bool:
    return any((other.index, other.header) == (column.index, column.header) for other in row.layout.columns)


def _rate_of(row: Record) -> Decimal | None:
    if (stated := as_percent(row.cell("tax_rate"))) is not None:
        return stated
    tax, total = row.amount("tax") or Decimal(0), row.amount("total")
    net = row.amount("net") or (total and total - tax)
    return round(tax / net * 200) / Decimal(2) if net and row.layout.having("tax") else None


def _described_alike(practice: _Practice, words: frozenset[str]) -> Counter[str]:
    scored = [
        (len(shared) / min(len(words), len(theirs)), codes)
        for theirs, codes in practice.by_words.items()
        if (shared := words & theirs)
    ]
    best = max((score for score, _ in scored), default=0)
    return sum((codes for score, codes in scored if score == best and score >= 0.6), Counter())


@lru_cache(maxsize=4096)
def _telling_words(text: str) -> frozenset[str]:
    return frozenset(
        word[:7] for word in plain_words(text) if len(word) > 3 and word.isalpha() and not month_number(word)
    )
