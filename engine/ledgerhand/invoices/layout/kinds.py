"""What a document calls itself."""

import re
from typing import NamedTuple

from ledgerhand.invoices.layout.paper import Paper, Span, has_words, whole

BOOKED = ("credit", "invoice", "receipt")
NOT_BOOKED = {
    "pro_forma": "a pro forma invoice",
    "quotation": "a quotation",
    "reminder": "a payment reminder",
    "statement": "a statement",
    "delivery_note": "a delivery note",
    "order_form": "an order confirmation",
    "order": "an order",
    "conditions": "a text of terms and conditions",
}
_LINES_SEARCHED = 40
_AROUND_A_TITLE = re.compile(r"^\d\.? |\(\d{3}\)")
_AFTER_A_TITLE = re.compile(r"(?: [a-z]{1,4}[-/]?)?\d| - |:")
_BESIDE_A_TITLE = {"number", "on", "tax", "date", "tender", "page", "seller"}


class Title(NamedTuple):
    kind: str
    weight: float
    span: Span


def titles(paper: Paper) -> list[Title]:
    """The most prominent first. A label such as "Quote no." names a document too, but more faintly."""
    found = []
    first = paper.pages[0].number
    for phrase in (
        phrase
        for line in paper.lines[:_LINES_SEARCHED]
        if line.page == first and not line.is_priced
        for phrase in line.phrases
        if has_words(phrase.plain)
    ):
        words = _AFTER_A_TITLE.split(_AROUND_A_TITLE.sub("", phrase.plain), 1)[0]
        meaning = paper.meaning(words)
        if not meaning.ideas:
            continue
        kind = next((kind for kind in ("pro_forma", "credit", *NOT_BOOKED, *BOOKED) if meaning.has(kind)), None)
        others = meaning.ideas - {kind, *BOOKED}
        if (
            not kind
            or others - _BESIDE_A_TITLE
            or meaning.strange > (3 if kind in BOOKED else 1)
            or words.strip() in ("cn", "check", "bon")
        ):
            continue
        if kind in NOT_BOOKED and re.match(r"[a-z]{1,3}[-/]?\d", phrase.plain):  # PO123 is a number.
            continue
        size = min(phrase.height / paper.usual_height, 2.5)
        has_value = ":" in phrase.plain or any(
            re.match(r"[:\W]*\w*\d", other.plain) for other in paper.right_of(phrase)[:1]
        )
        is_label = has_value or meaning.has("date") or len(phrase.line.phrases) > 3
        weight = (
            2 * size
            + 1.5 * (not is_label)
            + 0.5 * words.strip().isalpha() * phrase.text.isupper()
            - 0.5 * meaning.strange
            - 0.02 * phrase.line.index
        )
        found.append(
            Title(kind, weight - 1.2 * (kind in ("order", "conditions", "delivery_note") and size < 1.2), whole(phrase))
        )
    return sorted(found, key=lambda title: -title.weight)
