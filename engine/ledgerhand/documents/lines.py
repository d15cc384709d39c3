"""A page's words as lines, and each line as phrases: the runs of words that wide gaps set apart."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ledgerhand.documents.folding import fold
from ledgerhand.documents.geometry import around
from ledgerhand.documents.model import Box, Word

_GAP = 0.85  # of the type's height
_SAME_LINE = 0.5
_AMOUNT = re.compile(r"(?<![\d.,])\d+(?:[.,']\d{3})*[.,]\d\d\b(?![.,]\d)")


class Phrase:
    """`plain` is its folded text, letter for letter."""

    __slots__ = ("box", "height", "line", "plain", "text", "words")

    def __init__(self, words: list[Word], line: "Line") -> None:
        self.words = words
        self.line = line
        if len(words) == 1:  # as most are
            self.text, self.box = words[0].text, words[0].box
            self.height = self.box.bottom - self.box.top
        else:
            self.text, self.box = " ".join([word.text for word in words]), around(word.box for word in words)
            self.height = max([word.box.bottom - word.box.top for word in words])
        self.plain = fold(self.text)

    @property
    def _starts(self) -> list[int]:
        return [0, *accumulate([len(word.text) + 1 for word in self.words])]

    def __repr__(self) -> str:
        return f"Phrase({self.text!r})"

    def words_in(self, start: int, end: int) -> list[Word]:
        starts = self._starts
        return self.words[bisect_right(starts, start) - 1 : bisect_right(starts, max(start, end - 1))]

    def box_of(self, start: int, end: int) -> Box:
        if start == 0 and end == len(self.text):
            return self.box
        left = self._x(start, False) if start else self.box.left
        return Box(left, self.box.top, self._x(end, True) if end < len(self.text) else self.box.right, self.box.bottom)

    def _x(self, offset: int, is_end: bool) -> float:
        starts = self._starts
        index = min(max(bisect_right(starts, offset - is_end) - 1, 0), len(self.words) - 1)
        word = self.words[index]
        share = min((offset - starts[index]) / len(word.text), 1)
        return word.box.left + share * (word.box.right - word.box.left)


class Line:
    """`is_priced` marks one with two amounts or more, as a row of items has."""

    __slots__ = ("bottom", "index", "is_priced", "page", "phrases", "plain", "top")

    def __init__(self, words: list[Word], page: int) -> None:
        self.page = page
        self.index = 0  # among those of its document
        self.phrases = [Phrase(run, self) for run in _runs(sorted(words, key=lambda word: word.box.left))]
        self.top = min(phrase.box.top for phrase in self.phrases)
        self.bottom = max(phrase.box.bottom for phrase in self.phrases)
        self.plain = "  ".join(phrase.plain for phrase in self.phrases)
        self.is_priced = len(_AMOUNT.findall(self.plain)) > 1

    def __repr__(self) -> str:
        return " | ".join(phrase.text for phrase in self.phrases)


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    rows: list[list[Word]] = []
    middle = height = 0.0
    for word in sorted(words, key=lambda word: word.box.top + word.box.bottom):
        box = word.box
        own_middle, own_height = (box.top + box.bottom) / 2, box.bottom - box.top
        if not word.text.strip() or own_height <= 0:
            continue
        if rows and own_middle - middle <= _SAME_LINE * min(height, own_height):
            rows[-1].append(word)
            middle += (own_middle - middle) / len(rows[-1])
        else:
            rows.append([word])
            middle, height = own_middle, own_height
    return [Line(row, page) for row in rows]


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    run = words[:1]
    for word in words[1:]:
        last = run[-1].box
        low, high = last.bottom - last.top, word.box.bottom - word.box.top
        low, high = (low, high) if low < high else (high, low)
        widest = _GAP * low
        if word.confidence < 1:  # A till prints wide letters, and spaces to match.
            letter = (word.box.right - word.box.left + last.right - last.left) / (len(word.text) + len(run[-1].text))
            widest = max(widest, letter * (3 if "&" in (word.text, run[-1].text) else 1.5))
        if word.box.left - last.right > widest or high > 1.6 * low:
            yield run
            run = []
        run.append(word)
    yield run
