"""Who sent the invoice, and to whom."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import islice

from ledgerhand.documents.folding import letters
from ledgerhand.documents.lines import Phrase
from ledgerhand.invoices.layout.blocks import Blocks, is_address
from ledgerhand.invoices.layout.names import Name, NameFinder
from ledgerhand.invoices.layout.paper import CLEAR, Paper, overlap
from ledgerhand.invoices.layout.words import mentions, words_of
from ledgerhand.invoices.model import HARD_TO_READ, Doubt, Field

CONVINCING = 3.0
_DOMAIN = re.compile(
    r"(?:@|www\.|https?://(?:www\.)?)(?:[a-z\d-]+\.)*?([a-z\d-]{3,})\.(?:com?\.)?[a-z]{2,6}\b(?![.\w]*@)"
)
_FREE_MAIL = ("gmail", "hotmail", "outlook", "yahoo", "icloud", "example", "orange", "gmx", "web", "facebook")
_POSTCODE = re.compile(r"\b\d{4,5}\b|\b\d\d-\d{3}\b|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b")
_BANK = re.compile(r"bank|banque|banco|banca|sparkasse|credit agricole|insurance co")


class Parties:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._blocks = Blocks(paper)

    def is_buyers(self, phrase: Phrase) -> bool:
        return self._blocks.sides.get(phrase, ("", 0))[0] in ("buyer", "delivery")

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
            for phrase in self._blocks.head[:6]
            if not self.is_buyers(phrase) and is_address(phrase)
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
            if self._blocks.sides.get(name.span.phrase, ("", 0))[0] == "buyer"
            and self._blocks.sides[name.span.phrase][1] < 4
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
    def _names(self) -> list[Name]:
        pages = (self._paper.pages[0].number, self._paper.pages[-1].number)
        phrases = (
            phrase for line in self._paper.lines if line.page in pages and not line.is_priced for phrase in line.phrases
        )
        finder = NameFinder(self._paper, self._blocks)
        return [name for phrase in phrases if (name := finder.name_in(phrase))]

    @cached_property
    def _ranked(self) -> list[Name]:
        same: dict[str, list[Name]] = defaultdict(list)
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
                self.is_buyers(name.span.phrase) and self._blocks.sides[name.span.phrase][1] < 4 for name in names
            )
            for name in names:
                position = (2.0, 1.2)[leading.index(name)] if name in leading and name.span.line.index < 12 else 0
                position += name.span.line.index == 0 and self._paper.is_a_till_roll
                name.score = shared + position + self._own_score(name)
                name.is_attested = shared > 2 or name.span.phrase in self._blocks.sides or self._is_large(name)
        # The first name on a page is often the addressee's, so it counts for less beside one that the page vouches for.
        if any(name.is_attested and name.score >= CONVINCING and self._heads_address(name) for name in self._names):
            for name in self._names:
                name.score -= 2 * (not name.is_attested and not (name.has_form and self._paper.is_a_till_roll))
        return sorted(self._names, key=lambda name: -name.score)

    def _own_score(self, name: Name) -> float:
        phrase = name.span.phrase
        side, depth = self._blocks.sides.get(phrase, ("", 0))
        # Above a till receipt stand a brand and a branch, and then the company.
        registered = (
            name.has_form
            and self._paper.is_a_till_roll
            and name.span.line.index < 10
            and "buyer" not in dict(self._blocks.sides.values())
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

    def _is_return_address(self, name: Name, addressee: Name) -> bool:
        """The one line with the sender's name and address that stands over the addressee in an envelope's window."""
        is_above = name.span.phrase in islice(self._paper.column(addressee.span, -1, 1.6), 1)
        return (
            is_above
            and not _is_alike(name.key, addressee.key)
            and bool(_POSTCODE.search(name.span.phrase.plain, name.span.end))
        )

    def _is_large(self, name: Name) -> bool:
        return name.span.phrase.height > 1.25 * self._paper.usual_height and name.span.line.index < 12

    def _is_in_footer(self, name: Name) -> bool:
        page = next(page for page in self._paper.pages if page.number == name.span.line.page)
        return name.span.box.top > 0.86 * page.height and (name.has_form or self._heads_address(name))

    def _heads_address(self, name: Name) -> bool:
        phrase = name.span.phrase
        rest = phrase.plain[name.span.end :]
        below = islice(self._paper.column(name.span, 1, 1.6), 3)
        return bool((_POSTCODE.search(rest) and re.search("[,|•·-]", rest)) or mentions(rest, "streets")) or any(
            map(is_address, below)
        )


def _is_alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) > 3 and short in long)
