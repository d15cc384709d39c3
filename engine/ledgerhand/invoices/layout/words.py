"""What the words of a label mean, in any of the languages."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ledgerhand.documents.folding import fold
from ledgerhand.invoices.values.locales import VOCABULARIES

LANGUAGES = ("en", "fr", "de", "nl", "es", "it", "pt", "pl")
_LISTS = ("legal_forms", "streets", "pleasantries", "instructions")
_WORD = re.compile(r"[a-z]+|#|(?<=n)[°º]")
_NOT_WORDS = re.compile(r"\d[\d ,.%-]*")
_LONGEST_ENTRY = 5


class Meaning(NamedTuple):
    ideas: frozenset[str] = frozenset()
    strange: int = 0  # how many of its words are not known

    def has(self, *ideas: str) -> bool:
        return not self.ideas.isdisjoint(ideas)

    def only(self, *ideas: str) -> bool:
        return not self.strange and self.ideas.issubset(ideas)

    def __bool__(self) -> bool:
        return bool(self.ideas or self.strange)


class _Vocabulary(NamedTuple):
    ideas: dict[str, str]  # where two languages share a word, the first has it
    languages: dict[str, str]  # of the words that only one language lists
    lists: dict[str, frozenset[str]]
    beginnings: frozenset[str]


@cache
def vocabulary() -> _Vocabulary:
    ideas = {"#": "number"}
    languages: dict[str, str] = {}
    beginnings: set[str] = set()
    lists: dict[str, set[str]] = {name: set() for name in _LISTS}
    for language in LANGUAGES:
        for idea, entries in tomllib.loads((VOCABULARIES / f"{language}.toml").read_text("utf-8")).items():
            for words in map(str.split, fold(entries).split(",")):
                key = "".join(words)
                if idea in lists:
                    lists[idea].add(key)
                elif ideas.setdefault(key, idea) == idea:
                    languages.setdefault(key, language)
                    beginnings.update(key[:end] for end in range(1, len(key)))
    return _Vocabulary(
        ideas, languages, {name: frozenset(words) for name, words in lists.items()}, frozenset(beginnings)
    )


def words_of(plain: str) -> list[str]:
    return _WORD.findall(plain.replace("n°", "no ").replace("nº", "no ").replace("n.º", "no "))


def mentions(plain: str, listed: str) -> bool:
    return not vocabulary().lists[listed].isdisjoint(words_of(plain))


@lru_cache(maxsize=20_000)
def meaning_of(plain: str, blurred: bool = False) -> Meaning:
    """`blurred` allows for a letter that OCR got wrong."""
    words = _NOT_WORDS.sub(" ", plain)
    if words != plain:  # Lines differ in their figures far more often than in their words.
        return meaning_of(words, blurred)
    found = list(_ideas(words_of(plain), blurred))
    return Meaning(frozenset(idea for idea in found if idea and idea != "filler"), found.count(None))


def _ideas(words: list[str], blurred: bool) -> Iterator[str | None]:
    known, beginnings = vocabulary().ideas, vocabulary().beginnings
    at = 0
    while at < len(words):
        key, longest = "", None
        for count, word in enumerate(words[at : at + _LONGEST_ENTRY], 1):
            key += word
            longest = (count, known[key]) if key in known else longest
            if key not in beginnings:
                break
        if longest:
            yield longest[1]
        elif len(words[at]) > 1:
            yield from _parts(words[at]) or [_nearest(words[at]) if blurred else None]
        at += longest[0] if longest else 1


@lru_cache(maxsize=20_000)
def _parts(word: str) -> tuple[str | None, ...]:
    """Of a compound, or of words that OCR ran together."""
    known = vocabulary().ideas
    if word in known:
        return (known[word],)
    if len(word) > 5 and word[-1] == "s" and word[:-1] in known:  # a plural, or the "Rechnungs" of "Rechnungs-Nr."
        return (known[word[:-1]],)
    if len(word) > 40:
        return ()
    for cut in range(len(word) - 2, 2, -1):
        if word[:cut] in known:
            for rest in dict.fromkeys((word[cut:], word[cut:].removeprefix("s"), word[cut:].removeprefix("n"))):
                if (len(rest) > 2 or rest in ("nr", "no", "id")) and (others := _parts(rest)):
                    return (known[word[:cut]], *others)
    # The last part says what a compound is: a "Sondernachlass" is a "Nachlass".
    tail = next(
        (word[cut:] for cut in range(3, len(word) - 4) if vocabulary().languages.get(word[cut:]) in ("de", "nl")), None
    )
    return (None, known[tail]) if tail else ()


@lru_cache(maxsize=4096)
def _nearest(word: str) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import Levenshtein

    known = vocabulary().ideas
    found = (
        process.extract(word, _long_words(), scorer=Levenshtein.distance, score_cutoff=1 + (len(word) > 9))
        if len(word) > 3
        else []
    )
    # A slip of OCR seldom touches the first letter of a short word, whereas another word often differs just there.
    ideas = [known[other] for other, _, _ in found if other[0] == word[0] or len(word) > 6]
    return ideas[0] if ideas else None


@cache
def _long_words() -> list[str]:
    return [word for word in vocabulary().ideas if len(word) > 3]
