"""An invoice cut into the amounts of its rows: as a whole, by tax rate, or by line item."""

from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from ledgerhand.invoices import Reading
from ledgerhand.ledger.cells import cents

_LONGEST_DESCRIPTION = 120
_ROUNDING = Decimal("0.011")


@dataclass(frozen=True)
class Part:
    total: Decimal
    net: Decimal | None
    tax: Decimal | None
    rate: Decimal | None = None
    description: str = ""
    quantity: Decimal | None = None
    unit_price: Decimal | None = None


def whole(reading: Reading) -> Part:
    total, net, tax = reading.amount("total") or Decimal(0), reading.amount("net"), reading.amount("tax")
    untaxed = total - (reading.amount("rounding") or 0)
    if net is None and tax is not None:
        net = untaxed - tax
    rate = reading.taxes[0].rate if len(reading.taxes) == 1 else None
    if not reading.taxes and net and tax is not None:
        guess = round(tax / net * 1000) / Decimal(10)
        rate = guess if guess % Decimal("0.5") == 0 and abs(net * guess / 100 - tax) <= _ROUNDING else None
    return Part(total, net, tax, rate, _described([line.description for line in reading.lines]))


def by_rate(reading: Reading) -> list[Part] | None:
    """None where the invoice does not say what is taxed at which rate."""
    entire = whole(reading)
    if len(reading.taxes) < 2:
        return [entire] if entire.rate is not None or not entire.tax else None
    if (sum(part.base for part in reading.taxes), sum(part.tax for part in reading.taxes)) != (entire.net, entire.tax):
        return None
    parts = [
        Part(
            base + tax,
            base,
            tax,
            rate,
            _described([line.description for line in reading.lines if line.tax_rate == rate]) or entire.description,
        )
        for rate, base, tax in ((part.rate, part.base, part.tax) for part in reading.taxes)
        if base or tax
    ]
    return _with_the_rest(parts, entire.total) if parts else [entire]


def by_line(reading: Reading) -> list[Part] | None:
    """None where the lines do not add up. Each rate's tax is shared out so that no cent is lost."""
    entire, rates = whole(reading), by_rate(reading)
    summed = sum(line.amount for line in reading.lines)
    with_tax = summed != entire.net
    if not reading.lines or summed not in (entire.net, entire.total):
        return None
    groups = rates if rates and len(rates) > 1 else [entire]
    members: dict[Part, list[int]] = defaultdict(list)
    for index, line in enumerate(reading.lines):
        members[next((group for group in groups if group.rate == line.tax_rate), groups[0])].append(index)
    parts: dict[int, Part] = {}
    for group in groups:
        amount = left = sum(reading.lines[index].amount for index in members[group])
        if len(groups) > 1 and amount != (group.net or 0) + (group.tax or 0) * with_tax:
            return None
        tax_left = group.tax or Decimal(0)
        for index in members[group]:
            line = reading.lines[index]
            tax = tax_left if index == members[group][-1] or not left else cents(tax_left * line.amount / left)
            tax_left, left = tax_left - tax, left - line.amount
            net = line.amount - tax * with_tax
            known = None if group.tax is None else tax
            parts[index] = Part(net + tax, net, known, group.rate, line.description, line.quantity, line.unit_price)
    return _with_the_rest([parts[index] for index in sorted(parts)], entire.total)


def converted(parts: list[Part], factor: Decimal) -> list[Part]:
    """Rounded so that the rows still add up, across and down."""
    if abs(factor) == 1:
        return [
            replace(p, total=p.total * factor, net=p.net and p.net * factor, tax=p.tax and p.tax * factor)
            for p in parts
        ]
    rounded = [replace(part, total=cents(part.total * factor)) for part in parts]
    done = []
    for part in _with_the_rest(rounded, cents(sum(part.total for part in parts) * factor)):
        tax = part.tax and cents(part.tax * factor)
        net = None if part.net is None else cents(part.net * factor) if tax is None else part.total - tax
        done.append(
            replace(part, net=net, tax=tax, unit_price=part.unit_price and round(part.unit_price * abs(factor), 4))
        )
    return done


def _with_the_rest(parts: list[Part], total: Decimal) -> list[Part]:
    return [*parts[:-1], replace(parts[-1], total=total - sum(part.total for part in parts[:-1]))]


def _described(descriptions: list[str]) -> str:
    text = "; ".join(dict.fromkeys(filter(None, descriptions)))
    return text if len(text) <= _LONGEST_DESCRIPTION else text[: _LONGEST_DESCRIPTION - 1].rstrip() + "…"
