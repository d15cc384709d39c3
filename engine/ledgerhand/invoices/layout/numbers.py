"""The invoice's number, as against the order's, the customer's and all the others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ledgerhand.documents.folding import letters
from ledgerhand.documents.lines import Phrase
from ledgerhand.invoices.layout.paper import CLEAR, Paper, Span, has_words
from ledgerhand.invoices.layout.words import Meaning
from ledgerhand.invoices.model import HARD_TO_READ, Doubt, Field
from ledgerhand.invoices.values import parse_dates
from ledgerhand.invoices.values.dates import find_dates

NAMED = 3.0  # the score of a number that its label calls the invoice's
_PIECE = r"[a-z\d](?:[a-z\d_/\\.-]*[a-z\d])?"
_WITH_DIGIT = re.compile(rf"(?<![a-z\d])(?=[a-z_/\\.-]*\d){_PIECE}")
_GLUED_LABEL = re.compile(r"(?:[a-z]{5,}[.-]?|n[or]\.|inv\.)+(?=[a-z]{0,4}[-/]?\d)")
_PREFIX = re.compile(r"(?<![^ :#.°º])[A-Z]{1,4}(?:[-/]| [-/])? $")
_CONTINUATION = re.compile(rf"(?: ?[-/] ?| )(?=[a-z_/\\.-]*\d){_PIECE}")
_AMOUNT = re.compile(r"[\d.,]*\d[.,]\d\d")
_PRICE = re.compile(r"\D{0,5}\d[\d .,']*[.,]\d\d\D{0,5}")
_TYPE_CODE = re.compile(r"\(\d{3}\)")
_FOREIGN = (
    "other",
    "buyer",
    "seller",
    "order",
    "delivery",
    "delivery_note",
    "related",
    "date",
    "tax",
    "page",
    "count",
    "due",
)
_AMOUNTS = (
    "total",
    "amount",
    "net",
    "gross",
    "pay",
    "paid",
    "tender",
    "price",
    "days",
    "payment_reference",
    "currency",
)


class Code(NamedTuple):
    span: Span
    label: str
    meaning: Meaning
    below: bool  # it stands under its label

    @property
    def text(self) -> str:
        text = self.span.text
        return re.sub(r" ?([-/]) ?", r"\1", text) if " " in text else text


def find_codes(paper: Paper) -> list[Code]:
    """Everything with a digit in it that has a label."""
    return [
        code
        for phrase in paper.with_digits
        if len(phrase.plain) < 200
        and not (phrase.line.is_priced and len(phrase.plain) < 14)
        and not _PRICE.fullmatch(phrase.plain)
        for code in _in_phrase(paper, phrase)
    ]


def score_of(code: Code, paper: Paper, is_credit: bool) -> float:
    meaning = code.meaning
    has = meaning.has
    if has(*_FOREIGN, *_AMOUNTS, "quotation", "order_form") or meaning.strange > 3:
        return 0
    if has("credit" if is_credit else "invoice"):
        score = NAMED + has("number") - has("reference", "on") * 0.5
    elif has("invoice", "credit"):
        score = 1.4  # on a credit note, usually the invoice that it corrects
    elif has("document", "receipt"):
        score = 2 + has("number") * 0.8
    elif has("number") and not has("reference"):
        # A bare "No." is the invoice's under its title, or beside its date.
        at, alone = code.span.line.index, code.span.end >= len(code.span.phrase.plain) - 1 and not meaning.strange
        above = (
            paper.meaning(phrase.plain)
            for line in paper.lines[max(at - 2, 0) : at + 1]
            for phrase in line.phrases
            if len(phrase.words) < 4
        )
        around = (
            paper.meaning(phrase.plain) for line in paper.lines[max(at - 8, 0) : at + 9] for phrase in line.phrases
        )
        score = (
            2.9
            if any(other.has("invoice", "credit", "receipt") for other in above)
            else 2.3
            if alone and any(other.has("date", "issued") for other in around)
            else 1.5
        )
    else:
        score = 1.2 * has("reference")
    return score - meaning.strange * 0.7 - code.below * 0.2 - (len(code.text) < 3) * 0.5


def invoice_number(paper: Paper, codes: list[Code], is_credit: bool) -> tuple[Field | None, list[Doubt]]:
    scored = [(score, code) for code in codes if (score := score_of(code, paper, is_credit)) > 0.9]
    if not scored:
        return None, []
    score, best = max(
        scored,
        key=lambda pair: (
            round(pair[0] - 0.3 * (pair[1].span.line.page - paper.pages[0].number), 1),
            -pair[1].span.line.index,
        ),
    )
    key = letters(best.text)
    rivals = [
        code.text
        for other, code in scored
        if other > score - 0.3 and key not in letters(code.text) and letters(code.text) not in key
    ]
    repeated = len(key) > 4 and paper.letters.count(key) > 1
    if rivals:
        reason = f"The invoice number may be {best.text} or {rivals[0]}."
    elif score < 2 and not (score > 1.3 and repeated):
        reason = f"{best.text} is not clearly labelled as the invoice number."
    elif (
        best.span.confidence < 1
        and not repeated
        and (best.span.confidence < CLEAR or re.search(r"\d[OIl]|[OIl]\d{2}", best.text[1:]))
    ):
        reason = f"The invoice number, {best.text}, {HARD_TO_READ}"
    else:
        return best.span.field(best.text, True), []
    return best.span.field(best.text, False, reason), [Doubt(reason, "number")]


def labelled(codes: list[Code], idea: str) -> Field | None:
    """The order number or the payment reference."""
    fitting = [
        code
        for code in codes
        if code.meaning.has(idea)
        and not code.meaning.has("date", "total", "amount", "count", "delivery")
        and len(code.text) > 2
    ]
    if idea == "order":
        fitting = [code for code in fitting if code.meaning.strange < 2]
    best = min(fitting, key=lambda code: (code.meaning.strange, not code.meaning.has("number", "buyer")), default=None)
    return best and best.span.field(best.text, best.span.confidence >= CLEAR, f"{best.text} {HARD_TO_READ}")


def _in_phrase(paper: Paper, phrase: Phrase) -> Iterator[Code]:
    plain = _TYPE_CODE.sub("     ", phrase.plain)
    found = _WITH_DIGIT.search(plain)
    dates = list(find_dates(plain)) if found and len(plain) > 5 else []
    end = 0
    while found:
        start, stop = found.span()
        labelled = has_words(plain[end:start]) or any(
            paper.meaning(other.plain).ideas for other in paper.left_of(phrase)[:1]
        )
        if not labelled and (glued := _GLUED_LABEL.match(found[0])) and paper.meaning(glued[0]).ideas:
            start += glued.end()
        elif (
            (prefix := _PREFIX.search(phrase.text, end, start))
            and not paper.meaning(plain[prefix.start() : start]).has(
                "number", "invoice", "reference", "order", "on", "tax"
            )
            and not plain[end:start].endswith(("note ", "memo "))
        ):
            start = prefix.start()
        while (
            (more := _CONTINUATION.match(plain, stop))
            and not _AMOUNT.fullmatch(more[0].strip())
            and not any(day.start <= more.end() - 1 < day.end for day in dates)
        ):
            stop = more.end()
        is_date = any(day.start <= start and stop <= day.end + 9 and start < day.end for day in dates) and not (
            plain[start:stop].isdigit()
            and not parse_dates(plain[start:stop])
            and not any(day.start <= start < day.end for day in dates)
        )
        if (
            not is_date
            and not _AMOUNT.fullmatch(plain[start:stop])
            and stop - start < 45
            and plain[stop : stop + 2].strip()[:1] != "%"
        ):
            yield from _with_labels(paper, Span(phrase, start, stop), plain[end:start])
        end = stop
        found = _WITH_DIGIT.search(plain, stop)


def _with_labels(paper: Paper, span: Span, before: str) -> Iterator[Code]:
    before = re.split(r"[,;|]| - ", before)[-1]
    beside = next((phrase.plain for phrase in paper.left_of(span.phrase)[:2] if phrase.plain.strip(" :.")), "")
    leads = span.start == len(before)
    if has_words(before) or before.strip(" .:") == "n":
        # "Invoice | No. 17"
        if (
            leads
            and paper.meaning(before).only("number")
            and paper.meaning(beside).only("invoice", "credit", "receipt", "order", "buyer")
        ):
            before = f"{beside} {before}"
        yield Code(span, before, paper.meaning(before), False)
    elif leads:
        label = re.split(r"\d", beside)[-1]
        meaning = paper.meaning(label)
        if meaning.ideas or (meaning.strange and len(label) < 40):
            yield Code(span, label, meaning, False)
        above = next(paper.header_of(span), None)
        if (
            above
            and not re.search(r"\d", above.plain)
            and (not meaning.ideas or meaning.strange or len(span.line.phrases) > 2)
        ):
            header = paper.part_over(above, span.box)
            value_beside = any(re.search(r"\d", other.plain) for other in paper.right_of(above)[:1])
            if (span.end >= len(span.phrase.plain) - 1 and not value_beside) or len(above.line.phrases) > 2:
                yield Code(span, header, paper.meaning(header), True)
