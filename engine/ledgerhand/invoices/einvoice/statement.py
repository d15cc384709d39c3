"""What an e-invoice states, whatever its syntax, and how that becomes a reading."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from ledgerhand.documents.model import Source
from ledgerhand.invoices.einvoice.tree import Node
from ledgerhand.invoices.model import Doubt, Field, Line, Reading, Status, TaxPart, Value
from ledgerhand.invoices.review import turn_signs

# Document types, from UNTDID 1001.
CREDIT_NOTE, _CORRECTION, _PRO_FORMA = "381", "384", "325"
_CREDIT_NOTES = {CREDIT_NOTE, "81", "83", "261", "262", "296", "308", "396", "420", "458", "502", "503", "532"}
REVERSE_CHARGE = "AE"  # a tax category, from UNTDID 5305


@dataclass
class Statement:
    """Amounts have the signs that the XML gives them. Empty values are those that it lacks."""

    type_code: str
    values: dict[str, Value | None]
    lines: list[Line | None]
    taxes: list[TaxPart | None]
    faults: list[str]
    reverse_charge: bool = False
    corrects: str = ""  # an earlier invoice's number
    doubts: list[Doubt] = field(default_factory=list)

    def reading(self, source: Source, digest: str) -> Reading:
        if self.type_code == _PRO_FORMA:
            reason = Doubt("It is a pro forma invoice, which is not booked.", acceptable=False)
            return Reading(source, digest, doubts=(reason,), rejected=Status.NOT_INVOICE)
        taxes = _by_rate(filter(None, self.taxes))
        values = self._completed(taxes)
        total = values.get("total")
        negative = isinstance(total, Decimal) and total < 0
        credit = self.type_code in _CREDIT_NOTES
        values["kind"] = "credit_note" if credit or negative else "invoice"
        doubts = [*map(Doubt, dict.fromkeys(self.faults[:5])), *self.doubts]
        if credit and negative:
            doubts.append(Doubt("It is a credit note of a negative amount, so it may be meant as a charge.", "kind"))
        if self.type_code == _CORRECTION and not negative and self.corrects not in ("", values.get("number")):
            doubts.append(Doubt(f"It replaces invoice {self.corrects}, which may be booked already."))
        fields = {name: Field(value, sure=True) for name, value in values.items()}
        reading = Reading(source, digest, (), fields, tuple(filter(None, self.lines)), taxes, tuple(doubts))
        return turn_signs(reading) if credit and not negative else reading

    def _completed(self, taxes: tuple[TaxPart, ...]) -> dict[str, Value]:
        values = {name: value for name, value in self.values.items() if value is not None and value != ""}
        if "tax" not in values and taxes:
            values["tax"] = sum(part.tax for part in taxes) or Decimal(0)
        elif "net" in values and values["net"] == values.get("total"):
            values.setdefault("tax", Decimal(0))
        for name in "iban", "supplier_vat_id", "currency":
            if name in values:
                values[name] = str(values[name]).replace(" ", "").upper()
        for name, says_nothing in ("rounding", 0), ("withholding", 0), ("amount_due", values.get("total")):
            if values.get(name) == says_nothing:
                values.pop(name, None)
        return values | {"tax_treatment": "reverse_charge"} if self.reverse_charge else values


def line(
    description: str,
    amount: Decimal | None,
    tax_rate: Decimal | None,
    quantity: Decimal | None = None,
    price: Decimal | None = None,
    per: Decimal | None = None,
) -> Line | None:
    """Nothing for a heading or a remark, which has no amount."""
    if amount is None:
        return None
    return Line(description, amount, quantity, price / per if price and per else price, tax_rate)


def adjustment(reason: str, amount: Decimal | None, tax_rate: Decimal | None, indicator: str) -> Line | None:
    """A charge or a discount on the whole invoice. With these, the lines add up to the net."""
    if not amount:
        return None
    if indicator.lower() in ("true", "1"):
        return line(reason or "Charge", amount, tax_rate)
    return line(reason or "Discount", -amount, tax_rate)


def tax_part(rate: Decimal | None, base: Decimal | None, tax: Decimal | None) -> TaxPart | None:
    return None if base is None or tax is None or (tax and rate is None) else TaxPart(rate or Decimal(0), base, tax)


def in_currency(amounts: list[Node], currency: str) -> list[Decimal]:
    """Tax may be stated once more in the seller's own currency."""
    wanted = [node for node in amounts if not currency or node.attribute("currencyID") in ("", currency)]
    return [amount for node in wanted if (amount := node.number()) is not None]


def first_iban(accounts: list[Node]) -> str:
    texts = (node.text() for node in accounts)
    return next((text for text in texts if text[:2].isalpha() and text[2:4].isdigit() and len(text) > 14), "")


def _by_rate(parts: Iterable[TaxPart]) -> tuple[TaxPart, ...]:
    merged: dict[Decimal, TaxPart] = {}
    for part in parts:
        same = merged.get(part.rate)
        merged[part.rate] = TaxPart(part.rate, same.base + part.base, same.tax + part.tax) if same else part
    return tuple(merged.values())
