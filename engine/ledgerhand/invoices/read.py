"""The invoices in one document: from its XML where it has some, or else from its pages."""

from pathlib import Path

from ledgerhand.documents.model import CloserLook, Document
from ledgerhand.invoices.checks import check
from ledgerhand.invoices.model import Doubt, Reading, Status


def read_document(document: Document, closer: CloserLook, home: Path) -> list[Reading]:
    """One reading for each invoice, in page order, or a single rejected one that says why there is none."""
    if electronic := _from_xml(document):
        return [check(reading) for reading in electronic]
    reason = Doubt("It holds no e-invoice.", acceptable=False)
    return [Reading(document.source, document.digest, doubts=(reason,), rejected=Status.NOT_INVOICE)]


def _from_xml(document: Document) -> list[Reading]:
    if not document.xml:
        return []
    from ledgerhand.invoices.einvoice import parse_einvoice

    return [reading for xml in document.xml for reading in parse_einvoice(xml, document.source, document.digest)]
