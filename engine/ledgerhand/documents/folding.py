"""Text reduced to what matters when it is compared."""

import re
import unicodedata

_NOT_LETTER = re.compile(r"[\W_]+")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_STAND_INS = dict(zip("łøđßı’‘´`−–—‐‑\u00ad", "lodsi''''------", strict=True))


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        lower = chr(code).lower()[0]
        if lower.isspace():
            plain = " "
        else:
            plain = lower if lower in "ºª²³™…" else _STAND_INS.get(lower) or unicodedata.normalize("NFKD", lower)[0]
        self[code] = plain
        return plain


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower case with no accents, character for character, so that an offset in one is an offset in the other."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


def letters(text: str) -> str:
    """Only the folded letters and digits."""
    plain = fold(text)
    return plain.encode().translate(None, _ASCII_SIGNS).decode() if plain.isascii() else _NOT_LETTER.sub("", plain)
