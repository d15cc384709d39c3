"""One invoice's pages become a reading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ledgerhand.documents.folding import fold, letters
from ledgerhand.documents.model import Document
from ledgerhand.invoices.layout import numbers
from ledgerhand.invoices.layout.dating import Day, find_days, read_dates
from ledgerhand.invoices.layout.figures import Figure, find_figures
from ledgerhand.invoices.layout.identities import find_iban, find_vat_number
from ledgerhand.invoices.layout.kinds import BOOKED, NOT_BOOKED, Title, titles
from ledgerhand.invoices.layout.origin import Origin
from ledgerhand.invoices.layout.paper import Paper
from ledgerhand.invoices.layout.parties import Parties
from ledgerhand.invoices.layout.totals import TotalsSearch
from ledgerhand.invoices.layout.words import mentions
from ledgerhand.invoices.lessons import recall
from ledgerhand.invoices.model import Clues, Doubt, Field, Reading, Spots, Status
from ledgerhand.invoices.teaching import taught

_A_HEADING = 2.8
_MOST_SPOTS = 400


def read_paper(paper: Paper, document: Document, home: Path) -> Reading:
    blank = Reading(document.source, document.digest, tuple(page.number for page in paper.pages))
    named = titles(paper)
    title = named[0] if named else None
    bookable = next((other for other in named if other.kind in BOOKED), None)
    if (
        title
        and title.kind in NOT_BOOKED
        and title.weight < _A_HEADING
        and title.kind in ("order", "delivery_note", "conditions")
    ):
        title = bookable  # Invoices refer to these.
    if (
        title
        and title.kind in NOT_BOOKED
        and not (bookable and bookable.weight > title.weight - 0.6 and title.kind != "pro_forma")
    ):
        return _rejected(blank, f"It is {NOT_BOOKED[title.kind]}, which is not booked.")
    credit = next((other for other in named if other.kind == "credit"), None)
    is_credit = bool(credit and bookable and credit.weight > bookable.weight - 1)
    figures, codes, days = find_figures(paper), numbers.find_codes(paper), find_days(paper)
    totals = TotalsSearch(paper, figures).best(is_credit)
    if not bookable and not (totals.total and totals.total.role in ("total", "due")):
        return _rejected(
            blank,
            "Nothing on it says that it is an invoice, and it has no total."
            if paper.lines
            else "No text was found on it.",
        )
    parties = Parties(paper)
    found: dict[str, Field | None] = {
        **totals.fields,
        "customer": parties.customer(),
        "iban": find_iban(paper),
        "supplier_vat_id": find_vat_number(paper, parties.is_buyers),
        "order_number": numbers.labelled(codes, "order"),
        "payment_reference": numbers.labelled(codes, "payment_reference"),
    }
    registered = [str(field.value) for name in ("iban", "supplier_vat_id") if (field := found[name])]
    origin = Origin(paper, figures, registered)
    found["supplier"], about_supplier = parties.supplier()
    found["currency"], about_currency = origin.currency(totals.total)
    found["number"], about_number = numbers.invoice_number(paper, codes, is_credit)
    name = str(found["supplier"].value) if found["supplier"] else ""
    clues = Clues(name, frozenset({*registered, *parties.domains, *parties.postcodes}))
    lesson = recall(clues, home)
    currency = str(found["currency"].value) if found["currency"] else None
    dates = read_dates(
        paper, days, origin.day_first(currency) if lesson.day_first is None else lesson.day_first, is_credit
    )
    is_negative = is_credit or (replace(blank, fields=totals.fields).amount("total") or 0) < 0
    kind = _kind(paper, bookable, figures, is_negative, bool(found["number"] and found["number"].sure))
    found |= dates.fields | {"kind": Field(kind, True)}
    if "reverse_charge" in paper.ideas and "tax" in totals.fields and not totals.fields["tax"].value:
        found["tax_treatment"] = Field("reverse_charge", True)
    doubts = [
        *about_supplier,
        *about_number * (kind != "receipt"),
        *dates.doubts,
        *about_currency,
        *totals.doubts,
        *_hidden(paper, figures),
        *lesson.lost,
    ]
    if title and title.kind in NOT_BOOKED:
        doubts.append(Doubt(f"It may be {NOT_BOOKED[title.kind]} rather than an invoice.", "kind"))
    elif not bookable and kind != "receipt":
        doubts.append(Doubt("Nothing on it says that it is an invoice.", "kind"))
    reading = replace(
        blank,
        fields={name: field for name, field in found.items() if field},
        lines=totals.lines,
        taxes=totals.taxes,
        doubts=tuple(doubts),
        clues=replace(clues, day_first=dates.day_first, spots=_spots(figures, codes, days)),
    )
    return taught(reading, lesson)


def _rejected(blank: Reading, reason: str) -> Reading:
    return replace(blank, doubts=(Doubt(reason, acceptable=False),), rejected=Status.NOT_INVOICE)


def _kind(paper: Paper, title: Title | None, figures: Sequence[Figure], is_negative: bool, is_numbered: bool) -> str:
    if is_negative:
        return "credit_note"
    from_a_till = any(figure.role == "change" and figure.is_money for figure in figures)
    from_a_till |= paper.is_a_till_roll and paper.scanned
    is_receipt = (title and title.kind == "receipt") or (from_a_till and not (is_numbered and title))
    return "receipt" if is_receipt else "invoice"


def _hidden(paper: Paper, figures: Sequence[Figure]) -> Iterator[Doubt]:
    """Text that a person cannot see is never read, but it can be a sign of tampering."""
    text = " ".join(word.text for page in paper.pages for word in page.hidden)
    if not text:
        return
    visible = {letters(figure.span.text) for figure in figures}
    amounts = [
        amount for amount in re.findall(r"\d[\d.,]*[.,]\d\d\b(?![.,]\d)", text) if letters(amount) not in visible
    ]
    if amounts:
        yield Doubt(f"It holds hidden text with an amount, {amounts[0][:20]}, that the page does not show.")
    elif mentions(fold(text), "instructions") and len(text.split()) > 3:
        yield Doubt("It holds hidden text that reads like instructions to a program.")


@lru_cache(maxsize=1024)
def _without_digits(label: str) -> str:
    return re.sub(r"\d", "", letters(label))


def _spots(figures: Sequence[Figure], codes: Sequence[numbers.Code], days: Sequence[Day]) -> Spots:
    # The price of an item is no place to learn a total from.
    amounts = [figure for figure in figures if figure.is_money and not figure.in_an_item]
    seen: list[Figure | numbers.Code | Day] = [*days[:50], *codes[:100], *amounts[-(_MOST_SPOTS - 150) :]]
    return Spots.of((_without_digits(each.label), each.span.text, each.span.line.page, each.span.box) for each in seen)
