"""Addresses on the first page, and whose their labels say that they are."""

import re
from collections.abc import Iterator

from ledgerhand.documents.lines import Phrase
from ledgerhand.invoices.layout.paper import Paper
from ledgerhand.invoices.layout.words import mentions

_BLOCK = 7  # lines of an address
_STREET_ENDING = re.compile(r"(?:stras+e|str|weg|platz|allee|gasse|straat|laan|plein)\b")
_BARE_LABELS = {"from": "seller", "from:": "seller", "von:": "seller", "van:": "seller", "an": "buyer", "an:": "buyer"}
_ADDRESSING = ("buyer", "seller", "delivery", "name", "other", "description")


class Blocks:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self.sides: dict[Phrase, tuple[str, int]] = {}  # "buyer", "seller" or "delivery", and how far below the label
        self.after_label: dict[Phrase, int] = {}
        self.named_like_labels: set[Phrase] = set()
        first = paper.pages[0].number
        self.head = [phrase for phrase in paper.phrases if phrase.line.page == first]
        for phrase in self.head:
            self._mark_block(phrase)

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
            if first is None or is_address(first) or self._paper.meaning(first.plain).has("buyer"):
                self.named_like_labels.add(phrase)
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
            (phrase in self.sides and self.sides[phrase][0] == side)
            or (side != "buyer" and len(phrase.line.phrases) > 4)
            or len(phrase.line.phrases) > 6
        ):
            return
        if rest.strip():
            self.after_label[phrase] = len(phrase.plain) - len(rest.lstrip())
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
        self.sides[start] = side, 0
        for depth, below in enumerate(self._block_under(start), 1):
            self.sides[below] = side, depth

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


def is_address(phrase: Phrase) -> bool:
    plain = phrase.plain
    numbered = bool(re.search(r"\d", plain))
    town = re.match(r"(?:[a-z]{1,2}[ -])?(?:\d{4,5}|\d\d-\d{3}|\d{4}-\d{3}),? ?[a-z]{2}|[a-z .,]+,? \d{5}$", plain)
    return bool(town) or (
        (numbered or "," in plain) and (mentions(plain, "streets") or bool(_STREET_ENDING.search(plain)))
    )
