"""When two spellings are one company, or one invoice number."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ledgerhand.ledger.words import phrases, plain_words

_INITIAL = re.compile(r"\b(\w)\.\s?(?=\w\b)")
_UMLAUT = re.compile(r"(?<=[aou])e")
# Both leave line ends alone, so that a whole column goes through in one call.
_SEPARATORS = re.compile(r"[^\w\n]+|_")
_LEADING_ZEROS = re.compile(r"0(?<!\d0)0*(?=\d)")


class Likeness(IntEnum):
    DIFFERENT = 0
    NEAR = 1  # for the person to say
    SAME = 2


class Name(NamedTuple):
    words: tuple[str, ...]
    legal_form: frozenset[str]  # initials, so that Ltd is Limited

    @property
    def key(self) -> str:
        return "".join(self.words)


@lru_cache(maxsize=16_384)
def name_of(text: str) -> Name:
    words = plain_words(_INITIAL.sub(r"\1", text))
    forms = phrases("names", "legal_forms")
    proper = [word for at, word in enumerate(words) if word not in forms or (at == 0 and word != "the")]
    joiners = phrases("names", "joiners")
    initials = frozenset(word[0] for word in words[1:] if word in forms and word not in joiners)
    return Name(tuple(_UMLAUT.sub("", word) for word in proper), initials)


@lru_cache(maxsize=65_536)
def likeness(one: str, other: str) -> Likeness:
    short, long = sorted((name_of(one), name_of(other)), key=lambda name: len(name.key))
    if not short.key:
        return Likeness.DIFFERENT
    forms_agree = short.legal_form <= long.legal_form or long.legal_form <= short.legal_form
    if short.key == long.key:
        return Likeness.SAME if forms_agree else Likeness.NEAR
    if long.words[: len(short.words)] == short.words:
        # "Van Dijk" is how people shorten "Van Dijk Transport"; "Orange" need not be "Orange Tree Catering".
        shortened = not short.legal_form and (len(short.words) > 1 or len(short.key) >= 8)
        return Likeness.SAME if shortened else Likeness.NEAR
    if len(short.key) < 6 or len(long.key) - len(short.key) > 2 or short.key[0] != long.key[0]:
        return Likeness.DIFFERENT
    from rapidfuzz.distance import OSA

    return Likeness.NEAR if OSA.distance(short.key, long.key) <= 1 + (len(short.key) > 14) else Likeness.DIFFERENT


class Names:
    """Many spellings, among which those of one company are found without a look at all the others."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_beginning: dict[str, list[str]] = defaultdict(list)
        for name in dict.fromkeys(names):
            self._by_beginning[name_of(name).key[:1]].append(name)

    def beginning_like(self, name: str) -> list[str]:
        """No other has any likeness to it."""
        return self._by_beginning.get(name_of(name).key[:1], [])

    def same_as(self, name: str) -> list[str]:
        return [other for other in self.beginning_like(name) if likeness(name, other) is Likeness.SAME]


def number_keys(numbers: Iterable[str]) -> list[str]:
    """Each number without its case, separators and leading zeros. A number holds no line end."""
    return _LEADING_ZEROS.sub("", _SEPARATORS.sub("", "\n".join(numbers).casefold())).split("\n")


def number_key(number: str) -> str:
    return number_keys([number])[0]


def is_shortened(typed: str, number: str) -> bool:
    """Whether a hand-typed number is this one with its prefix or padding left out, or as Excel mangled it."""
    one, other = ([run.lstrip("0") for run in re.findall(r"\d+", text)] for text in (typed, number))
    short, long = sorted((one, other), key=len)
    if short and long[-len(short) :] == short:
        return True
    try:
        return float(typed) == float(number)  # 26E3 became 26000; a long number lost its last digits
    except ValueError:
        return False
