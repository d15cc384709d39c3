"""What must hold for any invoice, whether it came from XML, from a page or from the person."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from ledgerhand.invoices.model import Doubt, Reading
from ledgerhand.invoices.values.amounts import show_amount
from ledgerhand.invoices.values.dates import show_date


def check(reading: Reading) -> Reading:
    """Add the doubts that the fields themselves raise. No field that is in doubt stays sure."""
    if reading.rejected:
        return reading
    explained = {doubt.field for doubt in reading.doubts if doubt.field not in reading.fields}
    raised = [doubt for doubt in faults(reading) if doubt.field not in explained]
    doubts = tuple(doubt for doubt in dict.fromkeys((*reading.doubts, *raised)) if doubt not in reading.accepted)
    doubted = {doubt.field for doubt in doubts}
    fields = {name: replace(field, sure=False) if name in doubted else field for name, field in reading.fields.items()}
    return replace(reading, fields=fields, doubts=doubts)


def faults(reading: Reading) -> Iterator[Doubt]:
    yield from _missing(reading)
    yield from _sums(reading)
    issued, due = reading.value("date"), reading.value("due_date")
    if isinstance(issued, date) and not 1990 <= issued.year <= date.today().year + 2:
        yield Doubt(f"The date, {show_date(issued)}, is in an unlikely year.", "date")
    # A few days are common where a card was charged first and the invoice written afterwards.
    if isinstance(issued, date) and isinstance(due, date) and (issued - due).days > 31:
        yield Doubt(f"It is due on {show_date(due)}, before its own date, {show_date(issued)}.", "due_date")


def _missing(reading: Reading) -> Iterator[Doubt]:
    if "supplier" not in reading.fields:
        yield Doubt("The supplier's name was not found.", "supplier", acceptable=False)
    if "number" not in reading.fields and reading.value("kind") != "receipt":
        yield Doubt("No invoice number was found.", "number")
    if "date" not in reading.fields:
        yield Doubt("No invoice date was found.", "date", acceptable=False)
    if "total" not in reading.fields:
        yield Doubt("No total was found.", "total", acceptable=False)


def _sums(reading: Reading) -> Iterator[Doubt]:
    net, tax, total = (reading.amount(name) for name in ("net", "tax", "total"))
    if total is None:
        return
    rounding = reading.amount("rounding") or Decimal(0)
    if net is not None and tax is not None:
        if total not in (net + tax, net + tax + rounding):
            sums = f"Net {show_amount(net)} plus tax {show_amount(tax)} is {show_amount(net + tax)}"
            yield Doubt(f"{sums}, but the total is {show_amount(total)}.", "total", acceptable=False)
    elif net is not None and abs(net) > abs(total) + abs(rounding):
        yield Doubt(f"The net, {show_amount(net)}, is more than the total, {show_amount(total)}.", "net")
    elif tax is not None and abs(tax) > abs(total):
        yield Doubt(f"The tax, {show_amount(tax)}, is more than the total, {show_amount(total)}.", "tax")
