"""E-invoices, read exactly from their XML: CII (Factur-X, ZUGFeRD, XRechnung), UBL and FatturaPA."""

from ledgerhand.documents.model import Source
from ledgerhand.invoices.einvoice.cii import read_cii
from ledgerhand.invoices.einvoice.fatturapa import read_fatturapa
from ledgerhand.invoices.einvoice.tree import parse_xml
from ledgerhand.invoices.einvoice.ubl import read_ubl
from ledgerhand.invoices.model import Reading

__all__ = ["parse_einvoice"]

_READERS = {
    "CrossIndustryInvoice": read_cii,
    "CrossIndustryDocument": read_cii,  # ZUGFeRD 1
    "FatturaElettronica": read_fatturapa,
    "FatturaElettronicaSemplificata": read_fatturapa,
    **dict.fromkeys(("Invoice", "CreditNote", "DebitNote", "SelfBilledInvoice", "SelfBilledCreditNote"), read_ubl),
}


def parse_einvoice(xml: bytes, source: Source, digest: str) -> list[Reading]:
    """What the XML states, not yet checked; nothing for XML of another kind. Damaged XML raises `UnreadableFile`."""
    root = parse_xml(xml, source)
    # Peppol delivers an invoice in an envelope.
    nodes = root.children() if root.name == "StandardBusinessDocument" else [root]
    statements = [statement for node in nodes if node.name in _READERS for statement in _READERS[node.name](node)]
    if len(statements) == 1:
        return [statements[0].reading(source, digest)]
    # They have no pages to tell them apart.
    return [
        statement.reading(Source(source.path, (*source.inside, f"invoice {number}")), f"{digest}-{number}")
        for number, statement in enumerate(statements, 1)
    ]
