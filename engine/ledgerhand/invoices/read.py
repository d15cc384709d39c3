"""The invoices in one document: from its XML where it has some, or else from its pages.

A closer look, which is slow, is taken only where the first leaves something open.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ledgerhand.documents.model import CloserLook, Document, Page, Word
from ledgerhand.errors import UnreadableFile
from ledgerhand.invoices.checks import check
from ledgerhand.invoices.model import FIELDS, HARD_TO_READ, Doubt, Field, Reading, Status

if TYPE_CHECKING:
    from ledgerhand.invoices.layout.paper import Paper

_CODE_HINT = re.compile(r"zahlteil|section paiement|payment part|sezione pagamento|girocode|\bqr\b|\bepc\b")
_AGREED = 0.6  # the confidence from which a word that was read alike twice counts as legible
_KEY_FIELDS = ("number", "date", "currency", "total")
_MOST_REREAD = 4  # pages


def read_document(
    document: Document, closer: CloserLook, home: Path, groups: Sequence[Sequence[int]] = ()
) -> list[Reading]:
    """One reading for each invoice, in page order, or a single rejected one that says why there is none.

    `groups` are the pages of each invoice, where the person has said which they are.
    """
    electronic, damage = ([], []) if groups else _from_xml(document)
    if not document.pages:
        reason = Doubt("It is XML, but no e-invoice of a kind that is read.", acceptable=False)
        return [*map(check, electronic)] or [
            Reading(document.source, document.digest, doubts=(reason,), rejected=Status.NOT_INVOICE)
        ]
    from ledgerhand.invoices.layout.paper import Paper
    from ledgerhand.invoices.layout.splitting import Part, split

    if electronic:
        from ledgerhand.invoices.hybrids import beside_its_page

        paper = Paper(document.pages)
        return [check(reading if reading.rejected else beside_its_page(reading, paper)) for reading in electronic]
    chosen = [Part(Paper([document.pages[number - 1] for number in group]), tuple(group)) for group in groups]
    readings = [
        replace(_from_pages(part.paper, document, closer, home), pages=part.pages)
        for part in chosen or split(document.pages)
    ]
    return [
        reading if reading.rejected else check(replace(reading, doubts=(*reading.doubts, *damage)))
        for reading in readings
    ]


def _from_xml(document: Document) -> tuple[list[Reading], list[Doubt]]:
    readings: list[Reading] = []
    for xml in document.xml:
        from ledgerhand.invoices.einvoice import parse_einvoice

        try:
            readings = readings or parse_einvoice(xml, document.source, document.digest)
        except UnreadableFile:
            if not document.pages:
                raise
            return [], [Doubt("The data inside the PDF is damaged, so only its pages were read.")]
    return readings, []


def _from_pages(paper: "Paper", document: Document, closer: CloserLook, home: Path) -> Reading:
    from ledgerhand.invoices.layout.paper import Paper
    from ledgerhand.invoices.layout.reader import read_paper
    from ledgerhand.invoices.payment_codes import with_payment_code

    def better(reading: Reading, pages: Sequence[Page]) -> Reading:
        other = read_paper(Paper(pages), document, home)
        if _openness(other) >= _openness(reading):
            return reading
        firm = (name for name in _KEY_FIELDS if name in reading.fields and reading.fields[name].sure)
        differing = [name for name in firm if other.value(name) not in (None, reading.value(name))]
        clashes = (
            Doubt(f"The {FIELDS[name].label.lower()} may be {other.value(name)} or {reading.value(name)}.", name)
            for name in differing
        )
        return replace(other, doubts=(*other.doubts, *clashes))

    reading = read_paper(paper, document, home)
    first, *rest = pages = paper.pages
    if reading.rejected and not paper.scanned and (paper.ideas or not first.pictures) and len(paper.ideas) > 2:
        return reading
    supplier = reading.fields.get("supplier")
    if not (supplier and supplier.sure) and (words := closer.picture_words(first)):
        reading = better(reading, [replace(first, words=(*first.words, *words)), *rest])
    if faint := _all_that_is_faint(reading):
        reading = better(reading, [_with_places_confirmed(page, faint, closer) for page in pages])
    # A text layer that makes no sense is read like a scan.
    if _openness(reading) and (paper.scanned or len(paper.ideas) <= 2) and len(pages) <= _MOST_REREAD and paper.lines:
        reading = better(reading, [_agreeing(closer.reread(page), page.words) for page in pages])
    if not reading.rejected:
        hinted = _CODE_HINT.search(paper.plain) or (paper.scanned and "iban" in reading.fields)
        for page in (
            {pages[0], pages[-1]} if hinted else filter(_has_a_square, pages if "iban" in reading.fields else ())
        ):
            reading = with_payment_code(reading, closer.codes(page), page.number)
    return reading


def _openness(reading: Reading) -> int:
    return 100 if reading.rejected else sum(1 + (not doubt.acceptable) for doubt in check(reading).doubts)


def _all_that_is_faint(reading: Reading) -> list[Field]:
    """The values in doubt, where nothing is wrong but that they are hard to read."""
    doubts = () if reading.rejected else check(reading).doubts
    faint = [reading.fields[doubt.field] for doubt in doubts if doubt.field and doubt.reason.endswith(HARD_TO_READ)]
    return faint if len(faint) == len(doubts) else []


def _with_places_confirmed(page: Page, fields: Sequence[Field], closer: CloserLook) -> Page:
    places = (field.box for field in fields if field.box and field.page == page.number)
    return _agreeing(page, [word for place in places for word in closer.reread_around(page, place)])


def _agreeing(page: Page, other_look: Sequence[Word]) -> Page:
    seen = {word.text for word in other_look if word.confidence >= _AGREED}
    words = (
        word._replace(confidence=max(word.confidence, 0.95))
        if word.text in seen and word.confidence >= _AGREED
        else word
        for word in page.words
    )
    return replace(page, words=tuple(words))


def _has_a_square(page: Page) -> bool:
    """As a QR code is, below the letterhead."""
    sides = ((box.right - box.left, box.bottom - box.top) for box in page.pictures if box.top > page.height / 4)
    return any(40 < wide < 200 and abs(wide - high) < 2 for wide, high in sides)
