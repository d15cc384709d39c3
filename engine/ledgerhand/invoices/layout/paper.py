"""The pages of one invoice, and what stands beside, above and below each phrase."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from statistics import median
from typing import NamedTuple

from ledgerhand.documents.folding import letters
from ledgerhand.documents.lines import Line, Phrase, lines_of
from ledgerhand.documents.model import Box, Page
from ledgerhand.invoices.layout.words import Meaning, meaning_of
from ledgerhand.invoices.model import Field, Value

CLEAR = 0.9  # the OCR confidence from which a word counts as legible
DIGIT = re.compile(r"\d")
_LETTERS = re.compile(r"[a-z]\.?[a-z]|#|n[°º]")


class Span(NamedTuple):
    """Part of a phrase."""

    phrase: Phrase
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.phrase.text[self.start : self.end]

    @property
    def box(self) -> Box:
        return self.phrase.box_of(self.start, self.end)

    @property
    def line(self) -> Line:
        return self.phrase.line

    @property
    def confidence(self) -> float:
        return min(word.confidence for word in self.phrase.words_in(self.start, self.end))

    def field(self, value: Value, sure: bool, note: str = "") -> Field:
        return Field(value, sure, self.line.page, self.box, "" if sure else note)


class Paper:
    def __init__(self, pages: Sequence[Page], lines: Sequence[Sequence[Line]] | None = None) -> None:
        self.pages = pages
        self.lines = [line for own in lines or [lines_of(page.words, page.number) for page in pages] for line in own]
        for index, line in enumerate(self.lines):
            line.index = index
        self.phrases = [phrase for line in self.lines for phrase in line.phrases]
        self.scanned = any(page.scanned for page in pages)
        self.meaning: Callable[[str], Meaning] = partial(meaning_of, blurred=True) if self.scanned else meaning_of

    @cached_property
    def plain(self) -> str:
        return "\n".join(line.plain for line in self.lines)

    @cached_property
    def with_digits(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if DIGIT.search(phrase.plain)]

    @cached_property
    def long_with_digits(self) -> list[Phrase]:
        """Those that can hold an account or a tax number."""
        return [phrase for phrase in self.with_letters if len(phrase.plain) > 9 and DIGIT.search(phrase.plain)]

    @cached_property
    def with_letters(self) -> list[Phrase]:
        """Or with signs: all but the bare numbers, which are most of a long invoice."""
        return [phrase for phrase in self.phrases if phrase.plain.strip("0123456789.,% -")]

    @cached_property
    def letters(self) -> str:
        return letters(self.plain)

    @cached_property
    def ideas(self) -> frozenset[str]:
        return frozenset().union(*(self.meaning(phrase.plain).ideas for phrase in self.with_letters))

    @cached_property
    def usual_height(self) -> float:
        return median(phrase.height for phrase in self.phrases) if self.phrases else 10

    @cached_property
    def is_a_till_roll(self) -> bool:
        """By how few letters fit on its lines."""
        edges = [edge for phrase in self.phrases for edge in (phrase.box.left, phrase.box.right)]
        return bool(edges) and max(edges) - min(edges) < 36 * self.usual_height

    def left_of(self, phrase: Phrase) -> list[Phrase]:
        """The nearest first."""
        phrases = phrase.line.phrases
        return phrases[: phrases.index(phrase)][::-1]

    def right_of(self, phrase: Phrase) -> list[Phrase]:
        phrases = phrase.line.phrases
        return phrases[phrases.index(phrase) + 1 :]

    def column(self, span: Span, step: int, reach: float = 2.6) -> Iterator[Phrase]:
        """The phrases above (-1) or below (1) it, the nearest first, until a gap of `reach` times the type's height."""
        box, line, height = span.box, span.line, span.phrase.height
        edge = box.top if step < 0 else box.bottom
        for index in range(line.index + step, -1 if step < 0 else len(self.lines), step):
            other = self.lines[index]
            if other.page != line.page or (edge - other.bottom if step < 0 else other.top - edge) > reach * height:
                return
            if over := [
                phrase for phrase in other.phrases if phrase.box.left < box.right and box.left < phrase.box.right
            ]:
                nearest = max(over, key=lambda phrase: overlap(phrase.box, box)) if len(over) > 1 else over[0]
                edge = nearest.box.top if step < 0 else nearest.box.bottom
                yield nearest

    def header_of(self, span: Span) -> Iterator[Phrase]:
        """A row of several values stands further from its headers than a lone one from its label."""
        return self.column(span, -1, 4.5 if len(span.line.phrases) > 2 else 2)

    def part_over(self, phrase: Phrase, box: Box) -> str:
        """Of a header that has run together with its neighbours, the words over this column."""
        over = [at for at, word in enumerate(phrase.words) if overlap(word.box, box) > 0]
        if len(phrase.words) < 5 or not over:
            return phrase.plain
        return " ".join(phrase.plain.split(" ")[max(over[0] - 1, 0) : over[-1] + 2])


def whole(phrase: Phrase) -> Span:
    return Span(phrase, 0, len(phrase.text))


def overlap(one: Box, other: Box) -> float:
    """Across the page; negative where they are apart."""
    return min(one.right, other.right) - max(one.left, other.left)


@lru_cache(maxsize=4096)
def has_words(plain: str) -> bool:
    return bool(_LETTERS.search(plain))
