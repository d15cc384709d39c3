"""From a document to invoices, each value with its place on the page and its proof or doubt."""

from ledgerhand.invoices.lessons import learn
from ledgerhand.invoices.model import FIELDS, KINDS, Doubt, Field, InvoiceRead, Line, Reading, Status, TaxPart
from ledgerhand.invoices.records import as_json, dump_reading, load_reading
from ledgerhand.invoices.review import accept, correct

__all__ = [
    "FIELDS",
    "KINDS",
    "Doubt",
    "Field",
    "InvoiceRead",
    "Line",
    "Reading",
    "Status",
    "TaxPart",
    "accept",
    "as_json",
    "correct",
    "dump_reading",
    "learn",
    "load_reading",
]
