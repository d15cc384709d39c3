"""Who sent the invoice, and to whom."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from ledgerhand.documents.folding import letters
from ledgerhand.documents.lines import Phrase
from ledgerhand.invoices.layout.paper import CLEAR, Paper, Span, overlap, whole
from ledgerhand.invoices.layout.words import mentions, vocabulary, words_of
from ledgerhand.invoices.model import HARD_TO_READ, Doubt, Field
from ledgerhand.invoices.values.dates import find_dates
from ledgerhand.invoices.values.locales import locales

CONVINCING = 3.0
_BLOCK = 7  # lines of an address
_DOMAIN = re.compile(
    r"(?:@|www\.|https?://(?:www\.)?)(?:[a-z\d-]+\.)*?([a-z\d-]{3,})\.(?:com?\.)?[a-z]{2,6}\b(?![.\w]*@)"
)
_FREE_MAIL = ("gmail", "hotmail", "outlook", "yahoo", "icloud", "example", "orange", "gmx", "web", "facebook")
_BREAK = re.compile(r" [-–|•·] |[|•·;:]|, (?!(?:inc|llc|ltd|lda|s\.? ?[al])\b)| ?\((?=[^)]*\d)")
_INTRODUCTION = re.compile(r"(?:for|from|logo|©|\(c\)|copyright)(?: \d{4})? ")
_POSTCODE = re.compile(r"\b\d{4,5}\b|\b\d\d-\d{3}\b|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b")
_POLISH_FORM = re.compile(r"\bsp\. ?z ?[o0]\. ?[o0]\.?", re.IGNORECASE)  # OCR reads its letters as noughts.
_BANK = re.compile(r"bank|banque|banco|banca|sparkasse|credit agricole|insurance co")
_STREET_ENDING = re.compile(r"(?:stras+e|str|weg|platz|allee|gasse|straat|laan|plein)\b")
_BARE_LABELS = {"from": "seller", "from:": "seller", "von:": "seller", "van:": "seller", "an": "buyer", "an:": "buyer"}
_ADDRESSING = ("buyer", "seller", "delivery", "name", "other", "description")


@dataclass
class _Name:
    span: Span
    key: str
    has_form: bool
    text: str
    score: float = 0
    is_attested: bool = False  # by a label, a web address, the footer or large type


class Parties:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._sides: dict[Phrase, tuple[str, int]] = {}  # "buyer", "seller" or "delivery", and how far below the label
        self._after_label: dict[Phrase, int] = {}
        self._named_like_labels: set[Phrase] = set()
        first = paper.pages[0].number
        self._head = [phrase for phrase in paper.phrases if phrase.line.page == first]
        for phrase in self._head:
            self._mark_block(phrase)

    def is_buyers(self, phrase: Phrase) -> bool:
        return self._sides.get(phrase, ("", 0))[0] in ("buyer", "delivery")

    @cached_property
    def domains(self) -> set[str]:
        found = (
            name
            for phrase in self._paper.phrases
            if "." in phrase.plain and not self.is_buyers(phrase)
            for name in _DOMAIN.findall(phrase.plain)
        )
        return {letters(name) for name in found if name not in _FREE_MAIL}

    @cached_property
    def postcodes(self) -> set[str]:
        """Of the letterhead."""
        return {
            code
            for phrase in self._head[:6]
            if not self.is_buyers(phrase) and self._is_address(phrase)
            for code in _POSTCODE.findall(phrase.plain)
        }

    @property
    def strength(self) -> float:
        return self._ranked[0].score if self._ranked else 0

    def supplier(self) -> tuple[Field | None, list[Doubt]]:
        if self.strength < 1:
            return None, []
        best = self._ranked[0]
        rivals = [
            name
            for name in self._ranked
            if name.score > best.score - 0.7
            and not _is_alike(name.key, best.key)
            and abs(name.span.line.index - best.span.line.index) > 2
        ]
        if not best.is_attested:  # Of two addresses side by side, either can be the sender's.
            beside = (
                name for name in self._names if abs(name.span.box.top - best.span.box.top) < 2 * best.span.phrase.height
            )
            rivals += [
                name
                for name in beside
                if overlap(name.span.box, best.span.box) < 0
                and not self.is_buyers(name.span.phrase)
                and self._heads_address(name)
            ]
            rivals += [name for name in self._names if self._is_return_address(name, best)]
        rivals += [
            name
            for name in self._names
            if self._is_in_footer(name)
            and not _is_alike(name.key, best.key)
            and not best.is_attested
            and not _BANK.search(name.span.phrase.plain)
        ]
        if rivals or best.score < CONVINCING:
            reason = (
                f"The supplier may be {best.text} or {rivals[0].text}."
                if rivals
                else f"Check that {best.text} is the supplier."
            )
            return best.span.field(best.text, False), [Doubt(reason, "supplier")]
        if best.span.confidence < CLEAR:
            return best.span.field(best.text, False), [Doubt(f"The name {best.text} {HARD_TO_READ}", "supplier")]
        return best.span.field(best.text, True), []

    def customer(self) -> Field | None:
        supplier = self._ranked[0].key if self._ranked else ""
        others = [name for name in self._names if not _is_alike(name.key, supplier)]
        labelled = [
            name
            for name in others
            if self._sides.get(name.span.phrase, ("", 0))[0] == "buyer" and self._sides[name.span.phrase][1] < 4
        ]
        addressed = [
            name
            for name in others
            if name.span.line.page == self._paper.pages[0].number
            and self._heads_address(name)
            and not _BANK.search(name.span.phrase.plain)
        ]
        addressed = [name for name in addressed if name.has_form or not self._paper.scanned]
        best = max(labelled[:3] or addressed[:3], key=lambda name: name.has_form, default=None)
        return (
            None
            if best is None
            else best.span.field(
                best.text,
                bool(labelled) or (best.has_form and len(addressed) == 1),
                f"Check that {best.text} is the customer.",
            )
        )

    @cached_property
    def _names(self) -> list[_Name]:
        pages = (self._paper.pages[0].number, self._paper.pages[-1].number)
        phrases = (
            phrase for line in self._paper.lines if line.page in pages and not line.is_priced for phrase in line.phrases
        )
        return [name for phrase in phrases if (name := self._name_in(phrase))]

    @cached_property
    def _ranked(self) -> list[_Name]:
        same: dict[str, list[_Name]] = defaultdict(list)
        for name in self._names:
            same[name.key].append(name)
        first_page = self._paper.pages[0].number
        leading = [
            name for name in self._names if not self.is_buyers(name.span.phrase) and name.span.line.page == first_page
        ][:2]
        for key, names in same.items():
            shared = 2.5 * any(
                _is_alike(key, domain)
                or (
                    len(word := words_of(names[0].span.phrase.plain[names[0].span.start :])[0]) > 3
                    and domain.startswith(word)
                )
                for domain in self.domains
            )
            shared += 0.7 * (len({name.span.line.index for name in names if name.span.line.page == first_page}) > 1)
            shared += 2.5 * any(map(self._is_in_footer, names))
            shared -= 6 * any(
                self.is_buyers(name.span.phrase) and self._sides[name.span.phrase][1] < 4 for name in names
            )
            for name in names:
                position = (2.0, 1.2)[leading.index(name)] if name in leading and name.span.line.index < 12 else 0
                position += name.span.line.index == 0 and self._paper.is_a_till_roll
                name.score = shared + position + self._own_score(name)
                name.is_attested = shared > 2 or name.span.phrase in self._sides or self._is_large(name)
        # The first name on a page is often the addressee's, so it counts for less beside one that the page vouches for.
        if any(name.is_attested and name.score >= CONVINCING and self._heads_address(name) for name in self._names):
            for name in self._names:
                name.score -= 2 * (not name.is_attested and not (name.has_form and self._paper.is_a_till_roll))
        return sorted(self._names, key=lambda name: -name.score)

    def _own_score(self, name: _Name) -> float:
        phrase = name.span.phrase
        side, depth = self._sides.get(phrase, ("", 0))
        # Above a till receipt stand a brand and a branch, and then the company.
        registered = (
            name.has_form
            and self._paper.is_a_till_roll
            and name.span.line.index < 10
            and "buyer" not in dict(self._sides.values())
        )
        score = (
            2 * name.has_form
            + 3 * (registered and name is next(other for other in self._names if other.has_form))
            + self._is_large(name)
            + 1.3 * self._heads_address(name)
            + (4 - 0.4 * depth) * (side == "seller")
        )
        return (
            score
            - 3 * bool(_BANK.search(phrase.plain))
            - 2 * (name.span.confidence < 0.6)
            - 0.5 * (len(name.key) < 5)
            - 2 * self.is_buyers(phrase)
        )

    def _is_return_address(self, name: _Name, addressee: _Name) -> bool:
        """The one line with the sender's name and address that stands over the addressee in an envelope's window."""
        is_above = name.span.phrase in islice(self._paper.column(addressee.span, -1, 1.6), 1)
        return (
            is_above
            and not _is_alike(name.key, addressee.key)
            and bool(_POSTCODE.search(name.span.phrase.plain, name.span.end))
        )

    def _is_large(self, name: _Name) -> bool:
        return name.span.phrase.height > 1.25 * self._paper.usual_height and name.span.line.index < 12

    def _is_in_footer(self, name: _Name) -> bool:
        page = next(page for page in self._paper.pages if page.number == name.span.line.page)
        return name.span.box.top > 0.86 * page.height and (name.has_form or self._heads_address(name))

    def _heads_address(self, name: _Name) -> bool:
        phrase = name.span.phrase
        rest = phrase.plain[name.span.end :]
        below = islice(self._paper.column(name.span, 1, 1.6), 3)
        return bool((_POSTCODE.search(rest) and re.search("[,|•·-]", rest)) or mentions(rest, "streets")) or any(
            map(self._is_address, below)
        )

    @staticmethod
    def _is_address(phrase: Phrase) -> bool:
        plain = phrase.plain
        numbered = bool(re.search(r"\d", plain))
        town = re.match(r"(?:[a-z]{1,2}[ -])?(?:\d{4,5}|\d\d-\d{3}|\d{4}-\d{3}),? ?[a-z]{2}|[a-z .,]+,? \d{5}$", plain)
        return bool(town) or (
            (numbered or "," in plain) and (mentions(plain, "streets") or bool(_STREET_ENDING.search(plain)))
        )

    def _mark_block(self, phrase: Phrase) -> None:
        label, colon, rest = phrase.plain.partition(":")
        meaning = self._paper.meaning(label)
        if not meaning.ideas and label.strip() + colon not in _BARE_LABELS:
            return
        side = next((side for side in ("buyer", "seller", "delivery") if meaning.has(side)), None)
        side = _BARE_LABELS.get(label.strip() + colon, side)
        if (
            side == "seller"
            and meaning.only("seller", "on")
            and not colon
            and phrase.text.isupper()
            and len(phrase.words) > 1
        ):
            # A label is followed by a name. Where an address or another party follows, this is the name.
            first = next(self._block_under(phrase), None)
            if first is None or self._is_address(first) or self._paper.meaning(first.plain).has("buyer"):
                self._named_like_labels.add(phrase)
                return
        harmless = (
            meaning.strange <= (side == "buyer" and bool(colon))
            and meaning.ideas <= {*_ADDRESSING, "reference"}
            and not re.search(r"\d", label)
        )
        if (
            not side
            or not harmless
            or (meaning.has("other") and not re.search(r"ad+res|anschrift|direc|indiri|morada", label))
            or meaning.has("reference")
        ):
            return
        beside = self._paper.right_of(phrase)[:1]
        if (
            (phrase in self._sides and self._sides[phrase][0] == side)
            or (side != "buyer" and len(phrase.line.phrases) > 4)
            or len(phrase.line.phrases) > 6
        ):
            return
        if rest.strip():
            self._after_label[phrase] = len(phrase.plain) - len(rest.lstrip())
            start = phrase
        elif (
            colon
            and beside
            and beside[0].box.left - phrase.box.right < 9 * phrase.height
            and self._paper.meaning(beside[0].plain).strange
        ):
            start = beside[0]
        else:
            start = phrase
        self._sides[start] = side, 0
        for depth, below in enumerate(self._block_under(start), 1):
            self._sides[below] = side, depth

    def _block_under(self, start: Phrase) -> Iterator[Phrase]:
        edge, count = start.box.bottom, 0
        for line in self._paper.lines[start.line.index + 1 : start.line.index + 3 * _BLOCK]:
            if (
                line.page != start.line.page
                or line.top - edge > (2.4 if count == 0 else 1.5) * start.height
                or count >= _BLOCK
            ):
                return
            near = [
                p
                for p in line.phrases
                if abs(p.box.left - start.box.left) < 2.5 * start.height
                or abs(p.box.right - start.box.right) < start.height
            ]
            if near:
                meaning = self._paper.meaning(near[0].plain)
                if (
                    not meaning.strange
                    and meaning.has("invoice", "credit", "description", "total", "date")
                    and not meaning.has("buyer")
                ):
                    return
                edge, count = near[0].box.bottom, count + 1
                # "Name: | Acme Ltd"
                yield from [
                    near[0],
                    *self._paper.right_of(near[0])[: meaning.only("name", "other", "tax", "number") and bool(meaning)],
                ]

    def _name_in(self, phrase: Phrase) -> _Name | None:
        if sum(map(str.isalpha, phrase.plain)) < 3:
            return None
        start = self._after_label.get(phrase, 0)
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
            and phrase not in self._sides
            and phrase is not phrase.line.phrases[0]
            and phrase.line.index > 1
        )
        if not form and not (
            (own_words or phrase in self._named_like_labels) and not among_headers and self._is_plain_name(span, plain)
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
            _Name(span, key or letters(plain), bool(form) or bool(_form_end(text.lower())), text)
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
                (self._is_address(span.phrase) and span.end == len(span.phrase.plain.rstrip(" ,.")))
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
            if (joined in forms and closing and plain[words[first].start() - 1] not in "@.-/" + "'" * 1) or (
                joined in forms and end
            ):
                end = max(end, words[last].end() + plain.startswith(".", words[last].end()))
    if not end and len(words) > 1 and words[0][0] in ("sarl", "sas", "eurl", "sasu"):
        return len(plain)
    rest = plain[end:]
    return len(plain) if end and re.fullmatch(r"( [a-z]+){1,2}", rest) else end


def _is_alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) > 3 and short in long)
