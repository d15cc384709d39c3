"""Payment QR codes: the European (EPC) and the Swiss one."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ledgerhand.documents.folding import letters
from ledgerhand.documents.model import Code
from ledgerhand.invoices.model import Doubt, Field, Reading
from ledgerhand.invoices.values.amounts import show_amount


class _Payment(NamedTuple):
    supplier: str
    iban: str
    currency: str
    amount: str
    payment_reference: str


def with_payment_code(reading: Reading, codes: Iterable[Code], page: int) -> Reading:
    """The code fills what the page left open, and proves or contradicts the rest."""
    code, payment = next(((code, payment) for code in codes if (payment := _parsed(code.text))), (None, None))
    if not (code and payment):
        return reading
    fields, doubts = dict(reading.fields), list(reading.doubts)

    def settle(name: str, value: str | Decimal) -> None:
        known = fields.get(name)
        fields[name] = (
            replace(known, sure=True, note="") if known and known.value == value else Field(value, True, page, code.box)
        )
        doubts[:] = [doubt for doubt in doubts if doubt.field != name]

    for name in ("supplier", "iban", "currency", "payment_reference"):
        value, known = getattr(payment, name), fields.get(name)
        if value and not (known and known.sure):
            settle(name, value)
        elif value and known and name in ("iban", "currency") and letters(str(known.value)) != letters(value):
            doubts.append(Doubt(f"The payment code says {value}, but the page says {known.value}.", name))
    if re.fullmatch(r"\d{1,12}(\.\d\d?)?", payment.amount) and (amount := Decimal(payment.amount)):
        if amount == reading.amount("total"):
            settle("total", amount)
        elif amount != reading.amount("amount_due"):
            doubts.append(Doubt(f"The payment code asks for {show_amount(amount)}, which is not the total.", "total"))
    return replace(reading, fields=fields, doubts=tuple(doubts))


def _parsed(text: str) -> _Payment | None:
    lines = [" ".join(line.split())[:140] for line in text.splitlines()] + [""] * 32
    if lines[0] == "BCD":
        return _Payment(lines[5], lines[6].replace(" ", ""), lines[7][:3], lines[7][3:], lines[9] or lines[10])
    if lines[0] == "SPC":
        return _Payment(lines[5], lines[3].replace(" ", ""), lines[19], lines[18], lines[28])
    return None
