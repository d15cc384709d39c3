"""The ledger's vocabulary, and text reduced to the plain words that it is compared by."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib import resources
from typing import Any

# Letters that have no accent to strip, and signs that stand for words.
_SPELLED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "°": "o ", "#": " no ", "%": " pct "})
_WORD = re.compile(r"[^\W\d_]+|\d+")


def plain_words(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_SPELLED)).casefold()
    return _WORD.findall("".join(letter for letter in decomposed if not unicodedata.combining(letter)))


@cache
def _vocabulary() -> dict[str, Any]:
    file = resources.files("ledgerhand_resources") / "vocabularies" / "ledger.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


def _phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in re.split("[,\n]", listed) if phrase.strip()]


@cache
def phrases(section: str, name: str) -> frozenset[str]:
    return frozenset(_phrases(_vocabulary()[section][name]))


@cache
def ideas() -> dict[str, str]:
    """The idea that each word or phrase of a header stands for. Where two share a word, the first has it."""
    listed = reversed(_vocabulary()["ideas"].items())
    return {phrase: idea for idea, words in listed for phrase in _phrases(words)}
