"""What the person does to a reading: correct a field, or let a doubt pass."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal

from ledgerhand.documents.model import Box
from ledgerhand.errors import LedgerhandError
from ledgerhand.invoices.checks import check, faults
from ledgerhand.invoices.model import FIELDS, KINDS, MONEY_FIELDS, Doubt, Field, Reading, Value
from ledgerhand.invoices.values import currency_codes, parse_amount, parse_dates
from ledgerhand.invoices.values.dates import show_date

_LONGEST_TEXT = 500


def correct(reading: Reading, name: str, text: str, page: int | None = None, box: Box | None = None) -> Reading:
    """Set a field from typed or clicked text, or clear it with "", and check the invoice again.

    A rejected document becomes an invoice that is typed by hand.
    """
    if name not in FIELDS:
        raise LedgerhandError(f"An invoice has no field called {name}. The fields are {', '.join(FIELDS)}.")
    fields = dict(reading.fields)
    if text := " ".join(text.split()):
        fields[name] = Field(_parse(reading, name, text, clicked=box is not None), True, page, box)
    else:
        fields.pop(name, None)
    outdated = set(faults(reading))
    kept = () if reading.rejected else [d for d in reading.doubts if d.field != name and d not in outdated]
    # A field that only an outdated check spoke against is cleared along with it.
    for doubt in outdated.intersection(reading.doubts):
        if doubt.field in fields:
            fields[doubt.field] = replace(fields[doubt.field], sure=True)
    corrected = replace(reading, fields=fields, doubts=tuple(kept), rejected=None)
    if name == "kind" and corrected.value("kind") != reading.value("kind"):
        total, credit = corrected.amount("total") or 0, corrected.value("kind") == "credit_note"
        if (credit and total > 0) or (not credit and total < 0):
            corrected = turn_signs(corrected)
    return check(corrected)


def accept(reading: Reading, doubts: Iterable[Doubt]) -> Reading:
    """Let these doubts pass, the ledger's too. Those that need a correction stay open."""
    passed = frozenset(doubt for doubt in doubts if doubt.acceptable)
    if reading.rejected or not passed:
        return reading
    still_open = tuple(doubt for doubt in reading.doubts if doubt not in passed)
    cleared = {doubt.field for doubt in passed} - {doubt.field for doubt in still_open}
    fields = {name: replace(field, sure=True) if name in cleared else field for name, field in reading.fields.items()}
    return check(replace(reading, fields=fields, doubts=still_open, accepted=reading.accepted | passed))


def turn_signs(reading: Reading) -> Reading:
    """The same invoice with every amount the other way round."""
    turned = {
        name: replace(reading.fields[name], value=-amount)
        for name in MONEY_FIELDS
        if (amount := reading.amount(name)) is not None
    }
    return replace(
        reading,
        fields={**reading.fields, **turned},
        lines=tuple(replace(line, amount=-line.amount) for line in reading.lines),
        taxes=tuple(replace(part, base=-part.base, tax=-part.tax) for part in reading.taxes),
    )


def _parse(reading: Reading, name: str, text: str, clicked: bool) -> Value:
    if len(text) > _LONGEST_TEXT:
        raise LedgerhandError(f"{FIELDS[name].label} can hold {_LONGEST_TEXT} characters at most.")
    if FIELDS[name].type is Decimal:
        return _parse_amount(reading, name, text)
    if FIELDS[name].type is date:
        return _parse_date(text, reading.clues.day_first if clicked and reading.clues else None)
    if name == "currency":
        codes = currency_codes(text)
        if len(codes) != 1:
            raise LedgerhandError(f"“{text}” does not name one currency. Type its code, such as EUR or USD.")
        return codes[0]
    if name == "kind":
        kind = text.lower().replace(" ", "_")
        if kind not in KINDS:
            raise LedgerhandError(f"“{text}” is not a kind of document. Type invoice, credit note or receipt.")
        return kind
    return text.replace(" ", "").upper() if name in ("iban", "supplier_vat_id") else text


def _parse_amount(reading: Reading, name: str, text: str) -> Decimal:
    # A rate such as 1.125 has no thousands.
    amount = parse_amount(text, ("," if "," in text else ".") if name == "exchange_rate" else None)
    if amount is None:
        raise LedgerhandError(f"“{text}” is not an amount. Type it like 1234.56 or 1.234,56.")
    if name == "exchange_rate" and amount <= 0:
        raise LedgerhandError("An exchange rate has to be more than zero.")
    on_credit_note = name in MONEY_FIELDS and name != "rounding" and reading.value("kind") == "credit_note"
    return -abs(amount) if on_credit_note else amount


def _parse_date(text: str, day_first: bool | None) -> date:
    days = parse_dates(text)
    if not days:
        raise LedgerhandError(f"“{text}” is not a date. Type it like 14 May 2026 or 2026-05-14.")
    if len(days) > 1 and day_first is None:
        raise LedgerhandError(f"“{text}” can mean {' or '.join(map(show_date, days))}. Type it one of those ways.")
    return days[-1] if day_first is False else days[0]
