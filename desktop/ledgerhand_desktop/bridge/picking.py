"""Which words a click or a drag on the page means."""

from collections.abc import Sequence
from typing import NamedTuple

from ledgerhand.documents.model import Box, Word

_REACH = 3  # points by which a click may miss a word
_ONE_WORD = frozenset({"number", "order_number", "currency"})
_LONGEST_VALUE = 5  # words, as in "3 de junio de 2026"


class Pick(NamedTuple):
    """Text for a field, and where it stands if it came from the page."""

    text: str
    page: int | None = None
    box: Box | None = None


def word_at(words: Sequence[Word], x: float, y: float) -> Word | None:
    def distance(word: Word) -> float:
        box = word.box
        return max(box.left - x, x - box.right, box.top - y, y - box.bottom)

    nearest = min(words, key=distance, default=None)
    return nearest if nearest and distance(nearest) <= _REACH else None


def clicked(words: Sequence[Word], word: Word, page: int, field: str, kind: type) -> list[Pick]:
    """What the click can mean, the most likely first. The first that the field accepts is taken."""
    phrase = _phrase(words, word)
    if kind is str:
        return [_joined([word] if field in _ONE_WORD else phrase, page)]
    at = phrase.index(word)
    spans = [
        phrase[start : start + length]
        for length in range(min(len(phrase), _LONGEST_VALUE), 0, -1)
        for start in range(max(0, at - length + 1), min(at, len(phrase) - length) + 1)
    ]
    return [_joined(span, page) for span in spans]


def dragged(words: Sequence[Word], area: Box, page: int) -> list[Pick]:
    """The words whose middle lies in the area, in reading order."""
    inside = [
        word
        for word in words
        if area.left <= (word.box.left + word.box.right) / 2 <= area.right and area.top <= _middle(word) <= area.bottom
    ]
    ordered: list[Word] = []
    while inside:
        line = _line(inside, min(inside, key=_middle))
        ordered += line
        inside = [word for word in inside if word not in line]
    return [_joined(ordered, page)] if ordered else []


def _middle(word: Word) -> float:
    return (word.box.top + word.box.bottom) / 2


def _line(words: Sequence[Word], word: Word) -> list[Word]:
    line = [other for other in words if word.box.top <= _middle(other) <= word.box.bottom]
    return sorted(line, key=lambda other: other.box.left)


def _phrase(words: Sequence[Word], word: Word) -> list[Word]:
    """The word with its close neighbours, up to a label's colon or a separator."""
    line = _line(words, word)
    widest_gap = (word.box.bottom - word.box.top) * 0.6

    def joined(left: Word, right: Word) -> bool:
        apart = left.text.endswith(":") or {left.text, right.text} & {"|", "·", "•"}
        return not apart and right.box.left - left.box.right <= widest_gap

    start = end = line.index(word)
    while start > 0 and joined(line[start - 1], line[start]):
        start -= 1
    while end + 1 < len(line) and joined(line[end], line[end + 1]):
        end += 1
    return line[start : end + 1]


def _joined(words: Sequence[Word], page: int) -> Pick:
    lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
    return Pick(" ".join(word.text for word in words), page, Box(min(lefts), min(tops), max(rights), max(bottoms)))
