"""IBANs and VAT numbers, proven by their check digits."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from ledgerhand.documents.lines import Phrase
from ledgerhand.invoices.layout.paper import Paper, Span
from ledgerhand.invoices.model import Field

_IBAN = re.compile(r"(?<![A-Z\d])[A-Z]{2} ?\d\d(?: ?[A-Z\d]){11,30}")
_VAT = re.compile(
    r"(?<![A-Z\d])(?:AT|BE|BG|CHE|CY|CZ|DE|DK|EE|EL|ES|EU|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|MT|NL|NO|PL|PT|RO|SE|SI|SK|XI)"
    r"[ -]?[A-Z\d](?:[ .-]?\d|[A-Z]){7,13}(?![A-Za-z\d])"
)
_GSTIN = re.compile(r"\b\d\d[A-Z]{5}\d{4}[A-Z][A-Z\d]Z[A-Z\d]\b")
_NATIONAL = {
    "PL": r"NIP\W{0,3}(\d[\d -]{8,12}\d)",
    "IT": r"(?i:p\.? ?iva|partita iva)\W{0,3}(\d{11})",
    "ES": r"[NC]\.?I\.?F\W{0,3}([A-Z]-?\d{7}[A-Z\d])",
}
_IBAN_LENGTHS = {
    15: "NO", 16: "BE", 18: "DK FI FO GL NL", 19: "MK SI", 20: "AT BA EE KZ LT LU XK", 21: "CH HR LI LV",
    22: "BG BH DE GB GE IE ME RS", 23: "AE GI IL", 24: "AD CZ ES MD PK RO SA SE SK TN", 25: "PT", 26: "IS TR",
    27: "FR GR IT MC SM", 28: "AL AZ CY HU LB PL", 29: "BR EG QA UA", 30: "JO KW MU", 31: "MT",
}  # fmt: skip
_LENGTH_IN = {country: length for length, countries in _IBAN_LENGTHS.items() for country in countries.split()}
_DEBITED = re.compile(r"ihrem konto|your account|votre compte|uw rekening|su cuenta")


def find_iban(paper: Paper) -> Field | None:
    """The first that is valid, and is not the buyer's own in a notice of direct debit."""
    found = [
        (is_valid_iban(number), span, number)
        for span, text in _matches(paper, _IBAN)
        if len(number := text[: _LENGTH_IN.get(text[:2], 0)]) == _LENGTH_IN.get(text[:2])
        and not _DEBITED.search(span.line.plain)
    ]
    labelled = [entry for entry in found if entry[0] or "iban" in entry[1].line.plain]
    valid, span, number = max(labelled, key=lambda entry: entry[0], default=(False, None, ""))
    return span and span.field(number, valid, f"The check digits of the IBAN {number} are wrong.")


def is_valid_iban(number: str) -> bool:
    return (
        number.isalnum()
        and number.isascii()
        and int("".join(str(int(sign, 36)) for sign in number[4:] + number[:4])) % 97 == 1
    )


def find_vat_number(paper: Paper, is_buyers: Callable[[Phrase], bool]) -> Field | None:
    national = [
        (span, country + number)
        for country, pattern in _NATIONAL.items()
        for span, number in _matches(paper, re.compile(pattern))
    ]
    found = [
        (span, number)
        for span, number in (*_matches(paper, _VAT), *_matches(paper, _GSTIN), *national)
        if not is_buyers(span.phrase)
        and not _IBAN.match(span.phrase.text, span.start)
        and sum(map(str.isdigit, number)) > 6
        and _is_labelled_as_the_senders(paper, span)
    ]
    if not found:
        return None
    span, number = found[0]
    several = len({other for _, other in found}) > 1
    note = (
        f"{number} may be the buyer's VAT number."
        if several
        else f"The check digits of the VAT number {number} are wrong."
    )
    return span.field(number, not several and _is_valid_vat(number), note)


def _is_labelled_as_the_senders(paper: Paper, span: Span) -> bool:
    before = span.phrase.plain[max(span.start - 30, 0) : span.start]
    beside = [*paper.left_of(span.phrase)[:1], *islice(paper.column(span, -1, 1), 1)]
    for meaning in map(paper.meaning, [before, *(phrase.plain for phrase in beside)]):
        if meaning.has("tax", "other", "buyer", "invoice"):
            return not meaning.has("buyer", "invoice")
    return False


def _is_valid_vat(number: str) -> bool:
    from stdnum.util import get_cc_module

    country = "in" if number[0].isdigit() else {"EL": "gr", "XI": "gb"}.get(number[:2], number[:2].lower())
    module = get_cc_module(country, "vat")
    return bool(module and module.is_valid(number))


def _matches(paper: Paper, pattern: re.Pattern[str]) -> Iterator[tuple[Span, str]]:
    for phrase in paper.long_with_digits:
        for found in pattern.finditer(phrase.text):
            yield Span(phrase, *found.span(pattern.groups)), re.sub(r"[ .-]", "", found[pattern.groups])
