"""The engine's sentences, in the person's language and with their region's dates and numbers.

The engine speaks English, and a doubt is known by its sentence. So a sentence is translated only as it is shown, by
finding which of the patterns in translations/sentences.toml it follows.
"""

import re
import tomllib
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files

from ledgerhand_desktop.bridge.wording import engine_word, number_text, value_text

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_SHAPES = {"amount": r"-?[\d,]+\.\d+", "day": r"\d\d? [A-Z][a-z]{2} \d{4}", "count": r"[\d,]+"}
_SLOT = re.compile(r"\{(\w+)\}")
_LONGEST = 2000  # characters; what is longer is a document's text, and no sentence of ours


def said(text: object) -> str:
    """What follows no pattern stays as it is."""
    rest, parts = str(text), []
    while rest:
        if found := _pattern_at_start(rest) if len(rest) < _LONGEST else None:
            pattern, match = found
            parts.append(_filled(pattern, match))
            rest = rest[match.end() :]
        else:
            passed = re.match(r"\s+|.*?[.?](?=\s)|.+", rest)
            assert passed
            parts.append(passed[0])
            rest = rest[passed.end() :]
    return "".join(parts)


@cache
def patterns() -> dict[str, dict[str, list[str]]]:
    """Of whole "sentences", and of the "phrases" that fill their `{phrase}` slots."""
    return tomllib.loads((files("ledgerhand_resources") / "translations" / "sentences.toml").read_text("utf-8"))


@lru_cache(maxsize=4096)
def _pattern_at_start(text: str) -> tuple[str, re.Match[str]] | None:
    """The one that ends first, and of those the one with the most words of its own."""
    fitting = [(pattern, match) for pattern in _candidates("sentences", text) if (match := _regex(pattern).match(text))]
    return min(fitting, key=lambda pair: (pair[1].end(), -len(_SLOT.sub("", pair[0]))), default=None)


def _candidates(kind: str, text: str) -> list[str]:
    return [pattern for pattern in patterns()[kind] if _longest_piece(pattern) in text]


@cache
def _longest_piece(pattern: str) -> str:
    return max(_SLOT.split(pattern)[::2], key=len)


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    pieces = (
        f"(?P<{piece}>{_SHAPES.get(piece.rstrip('234'), r'[^ ].*?')})" if is_slot % 2 else re.escape(piece)
        for is_slot, piece in enumerate(_SLOT.split(pattern))
    )
    return re.compile("".join(pieces) + (r"(?=\s|$)" if pattern.endswith((".", "?")) else "$"))


def _filled(pattern: str, match: re.Match[str]) -> str:
    values = {name: _value(name.rstrip("234"), text) for name, text in match.groupdict().items()}
    filled = engine_word(pattern).format(**values)
    return filled[0].upper() + filled[1:] if pattern.startswith("{phrase") and match[0][0].isupper() else filled


def _value(kind: str, text: str) -> str:
    if kind in ("amount", "count"):
        return number_text(Decimal(text.replace(",", "")), 2 * (kind == "amount"))
    if kind == "day" and (parts := text.split())[1] in _MONTHS:
        return value_text(date(int(parts[2]), _MONTHS.index(parts[1]) + 1, int(parts[0])))
    if kind == "phrase":
        for spelled in (text, text[0].lower() + text[1:]):
            for pattern in _candidates("phrases", spelled):
                if match := _regex(pattern).match(spelled):
                    return _filled(pattern, match)
    return text
