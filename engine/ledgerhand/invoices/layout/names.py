"""Which phrases can be the name of a company or a person."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ledgerhand.documents.folding import letters
from ledgerhand.documents.lines import Phrase
from ledgerhand.invoices.layout.blocks import Blocks, is_address
from ledgerhand.invoices.layout.paper import Paper, Span, whole
from ledgerhand.invoices.layout.words import mentions, vocabulary, words_of
from ledgerhand.invoices.values.dates import find_dates
from ledgerhand.invoices.values.locales import locales

_BREAK = re.compile(r" [-–|•·] |[|•·;:]|, (?!(?:inc|llc|ltd|lda|s\.? ?[al])\b)| ?\((?=[^)]*\d)")
_INTRODUCTION = re.compile(r"(?:for|from|logo|©|\(c\)|copyright)(?: \d{4})? ")
_POLISH_FORM = re.compile(r"\bsp\. ?z ?[o0]\. ?[o0]\.?", re.IGNORECASE)  # OCR reads its letters as noughts.


@dataclass
class Name:
    span: Span
    key: str
    has_form: bool
    text: str
    score: float = 0
    is_attested: bool = False  # by a label, a web address, the footer or large type


class NameFinder:
    def __init__(self, paper: Paper, blocks: Blocks) -> None:
        self._paper, self._blocks = paper, blocks

    def name_in(self, phrase: Phrase) -> Name | None:
        if sum(map(str.isalpha, phrase.plain)) < 3:
            return None
        start = self._blocks.after_label.get(phrase, 0)
        label, colon, rest = phrase.plain.partition(":")
        if colon and not start:
            if not self._paper.meaning(label).has("name", "seller") and not _form_end(rest):
                start = 0 if _form_end(label) else len(phrase.plain)
            else:
                start = len(phrase.plain) - len(rest.lstrip())
        if introduced := _INTRODUCTION.match(phrase.plain, start):
            start = introduced.end()
        cut = _BREAK.search(phrase.plain, start)
        plain = _POLISH_FORM.sub(
            lambda form: form[0].replace("0", "o"), phrase.plain[start : cut.start() if cut else None]
        )
        if not 2 < len(plain) < 80 or not (phrase.text[start].isalnum() or phrase.text[start] in "\"'"):
            return None
        form = _form_end(plain)
        plain = plain[:form] if form else plain.rstrip(" ,.")
        span = Span(phrase, start, start + len(plain))
        meaning, words = self._paper.meaning(plain), words_of(plain)
        if len(words) > 9 or sum(map(str.isalpha, plain)) < 3 or mentions(plain, "pleasantries"):
            return None
        if form and len(words) > 4 and sum(word[0].islower() for word in span.text.split()) > 2:  # a sentence
            return None
        labelling = meaning.has(
            "invoice", "credit", "date", "total", "number", "tax", "receipt", "page", "reference", "description"
        )
        own_words = meaning.strange and meaning.strange + (not labelling) > len(meaning.ideas)
        among_headers = (
            len(phrase.line.phrases) > 3
            and phrase not in self._blocks.sides
            and phrase is not phrase.line.phrases[0]
            and phrase.line.index > 1
        )
        if not form and not (
            (own_words or phrase in self._blocks.named_like_labels)
            and not among_headers
            and self._is_plain_name(span, plain)
        ):
            return None
        text = _POLISH_FORM.sub("Sp. z o.o.", self._with_its_other_line(span))
        key = letters(
            re.sub(
                r"\b\w+\b",
                lambda word: "" if word[0] in vocabulary().lists["legal_forms"] else word[0],
                re.sub(r"\.(?=\w\b)", "", plain),
            )
        )
        return (
            Name(span, key or letters(plain), bool(form) or bool(_form_end(text.lower())), text)
            if key or text != span.text
            else None
        )

    def _is_plain_name(self, span: Span, plain: str) -> bool:
        if any(find_dates(span.phrase.plain)) or re.search(r"@|www\.|http|%|\d[.,]\d\d|\w \w+ \w+\.com", plain):
            return False
        if sum(map(str.isdigit, plain)) > 3 or letters(plain) in locales().countries:
            return False
        shouted_or_titled = sum(word[0].islower() for word in span.text.split()) <= max(len(span.text.split()) // 2, 1)
        return (
            shouted_or_titled
            and len(plain) < 50
            and not (
                (is_address(span.phrase) and span.end == len(span.phrase.plain.rstrip(" ,.")))
                or (mentions(plain, "streets") and re.search(r"\d", plain))
            )
        )

    def _with_its_other_line(self, span: Span) -> str:
        """A name that is broken after "&", or just before or inside its legal form."""
        beside = span.phrase.line.phrases[span.phrase.line.phrases.index(span.phrase) + 1 :][:1]
        if beside and (form := _POLISH_FORM.search(joined := f"{span.phrase.text[span.start :]} {beside[0].text}")):
            return joined[: form.end()] if form.start() < len(span.text) else span.text
        below = next(self._paper.column(whole(span.phrase), 1, 1), None)
        if below and span.end >= len(span.phrase.plain) - 1 and not _form_end(span.text.lower()):
            form_only = set(words_of(below.plain)) <= {
                "sdn",
                "bhd",
                "co",
                *vocabulary().lists["legal_forms"],
            } and _form_end(f"x {below.plain}")
            if span.text.endswith(("&", " and", " y", " et")) or form_only:
                return f"{span.text} {below.text}"
        return span.text


@lru_cache(maxsize=4096)
def _form_end(plain: str) -> int:
    """Where the legal form ends that closes a company's name; 0 where there is none."""
    forms = vocabulary().lists["legal_forms"]
    words = list(re.finditer(r"[a-z]+", plain))
    end = 0
    for first in range(1, len(words)):
        for last in range(first, min(first + 4, len(words))):
            joined = "".join(word[0] for word in words[first : last + 1])
            # Two letters are a legal form only at the very end, and before a place or "& Co".
            closing = (
                len(joined) > 2
                or last == len(words) - 1
                or joined in ("ag", "co", "sb")
                or plain[words[last].end() :].startswith((" &", "("))
            )
            if (joined in forms and closing and plain[words[first].start() - 1] not in "@.-/'") or (
                joined in forms and end
            ):
                end = max(end, words[last].end() + plain.startswith(".", words[last].end()))
    if not end and len(words) > 1 and words[0][0] in ("sarl", "sas", "eurl", "sasu"):
        return len(plain)
    rest = plain[end:]
    return len(plain) if end and re.fullmatch(r"( [a-z]+){1,2}", rest) else end
