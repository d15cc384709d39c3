"""Net, tax and total: of all the ways to read the figures, the one that is most consistent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import product

from ledgerhand.invoices.layout.figures import Figure
from ledgerhand.invoices.layout.items import Items
from ledgerhand.invoices.layout.paper import CLEAR, Paper
from ledgerhand.invoices.layout.taxes import Taxes
from ledgerhand.invoices.model import HARD_TO_READ, Doubt, Field, Line, TaxPart
from ledgerhand.invoices.values.amounts import show_amount

ZERO = Decimal(0)
_MOST_TOTALS = 24
_STRONG = 2.0
_UNTAXED = {"reverse_charge", "exempt"}
_COIN = Decimal("0.05")  # the smallest that cash is rounded to
_HIGHEST_SHARE = Decimal("0.35")  # of the net, that a tax can be


@dataclass
class Totals:
    fields: dict[str, Field] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    taxes: tuple[TaxPart, ...] = ()
    lines: tuple[Line, ...] = ()
    total: Figure | None = None
    proven: bool = False


@dataclass
class _Reading:
    score: float
    total: Decimal
    tax: Decimal | None = None
    rounding: Decimal = ZERO
    parts: tuple[TaxPart, ...] = ()
    adds_up: bool = False  # a net and a tax that the page shows make the total

    @property
    def net(self) -> Decimal:
        return self.total - self.rounding - (self.tax or 0)


class TotalsSearch:
    """All amounts are sizes here. They get their sign at the end."""

    def __init__(self, paper: Paper, figures: Sequence[Figure]) -> None:
        self._paper = paper
        self._figures = [
            f
            for f in figures
            if not f.is_percent
            and (f.is_money or (f.role not in ("", "other") and f.weight >= _STRONG and f.size < 10**8))
        ]
        if sum(figure.is_money for figure in self._figures) > 2:
            self._figures = [
                f
                for f in self._figures
                if f.is_money or (f.span.phrase is f.line.phrases[-1] and f.span.text == f.span.phrase.text)
            ]
        self._showing: dict[Decimal, list[Figure]] = defaultdict(list)
        self._with_role: dict[str, list[Figure]] = defaultdict(list)
        for figure in self._figures:
            self._showing[figure.size].append(figure)
            self._with_role[figure.role].append(figure)
        self._ends = [
            figure for role in ("total", "due") for figure in self._with_role[role] if figure.weight >= _STRONG
        ]
        self._taxes = Taxes(
            [figure for figure in figures if figure.is_percent or not figure.is_money or figure.size in self._showing]
        )
        self._items = Items(paper, self._figures if len(self._figures) > 3000 else figures)

    def best(self, is_credit: bool) -> Totals:
        readings = sorted((r for total in self._candidates() for r in self._readings(total)), key=lambda r: -r.score)
        if not readings:
            return Totals()
        best = readings[0]
        figure = self._figure(best.total, "total", "due")
        assert figure
        sign = -1 if is_credit or self._is_negative(best.total, figure) else 1
        found = Totals(total=figure)
        found.doubts += self._doubts(best, figure, readings)
        found.proven = not found.doubts
        found.fields["total"] = figure.span.field(sign * best.total, found.proven)
        self._net_and_tax(found, best, sign)
        self._extras(found, best, sign)
        parts = best.parts or ((TaxPart(ZERO, best.net, ZERO),) if "tax" in found.fields and not best.tax else ())
        found.taxes = tuple(TaxPart(part.rate, sign * part.base, sign * part.tax) for part in parts)
        found.lines = self._lines(best, figure, sign, [part.rate for part in parts])
        return found

    def _lines(self, best: _Reading, total: Figure, sign: int, rates: Sequence[Decimal]) -> tuple[Line, ...]:
        """Those that make the net or the total. Where they make a subtotal, one more line has the difference."""
        subtotals = [
            figure.size
            for role in ("subtotal", "net")
            for figure in self._with_role[role]
            if figure.weight > 1.2 and not figure.by_header
        ]
        targets = [best.net, best.total - best.rounding, *subtotals[-3:] * self._follows_from_subtotal(best.net)]
        run, target = max(
            ((self._items.making(amount), amount) for amount in targets),
            key=lambda pair: len(pair[0]) * (total not in pair[0]),
        )
        lines = self._items.lines(run, sign, rates) if total not in run else ()
        rest = Line("Discounts and charges", sign * (best.net - target), tax_rate=rates[0] if len(rates) == 1 else None)
        return (*lines, rest) if lines and target not in targets[:2] else lines

    def _candidates(self) -> list[Decimal]:
        named = {figure.size for role in ("total", "due") for figure in self._with_role[role]}
        labelled = sorted(named, key=lambda size: (-self._weight(size, "total", "due"), -size))
        largest = sorted(
            (size for size, own in self._showing.items() if any(f.role != "other" for f in own)), reverse=True
        )
        sizes = [*(size for size in labelled[:_MOST_TOTALS] if self._weight(size, "total", "due")), *largest[:5]]
        return [
            size
            for size in dict.fromkeys(sizes)
            if size or len(self._showing) == 1 or self._weight(size, "total") > _STRONG
        ]

    def _readings(self, total: Decimal) -> Iterator[_Reading]:
        base = self._standing(total)
        yield _Reading(base + self._net_evidence(total) * 0.4, total)
        stated = {figure.size for figure in self._with_role["tax"]}
        least = total / (1 + _HIGHEST_SHARE) - 1  # that a net can be, with a unit for rounding
        unlabelled = {total - net for net in self._showing if least <= net <= total < 2 * net} & self._showing.keys()
        for tax, rounding in product(stated | self._taxes.sums.keys() | unlabelled, self._roundings(total)):
            net = total - rounding - tax
            if not 0 <= tax <= net * _HIGHEST_SHARE:
                continue
            label, shown = self._weight(tax, "tax"), self._net_evidence(net)
            parts = self._taxes.parts(net, tax) if label or shown or len(self._taxes.sums.get(tax, ())) < 3 else ()
            summed = len(self._taxes.sums.get(tax, ())) > 1
            if not tax:
                yield _Reading(base + 0.5 + shown * 0.5 - bool(rounding) * 0.1, total, tax, rounding)
            elif (label or summed or (parts and shown)) and (shown or parts or label >= _STRONG):
                score = (
                    max(label, 1.5 * summed) * (1 if shown or parts else 0.5)
                    + shown
                    + 2.5 * bool(parts)
                    + 2 * bool(shown)
                )
                yield _Reading(base + score, total, tax, rounding, parts, bool(shown))

    def _standing(self, total: Decimal) -> float:
        """What speaks for this being the total, apart from its net and tax."""
        own = self._weight(total, "total")
        score = max(own, self._weight(total, "due") - 0.3) * 1.5 + min(self._witnesses(total) - 1, 2) * 0.5
        score += 1.5 * self._is_settled(total) - 2 * (
            not own and self._weight(total, "net", "subtotal", "tax", "carried") >= _STRONG
        )
        last = self._showing[total][0].line.index
        if any(f.size - total in self._roundings(f.size)[1:] and f.line.index > last for f in self._ends):
            return score - 6  # It is the sum before rounding.
        larger = [
            f.weight
            for role in ("total", "due")
            for f in self._with_role[role]
            if f.size > total + 1 and f.weight >= 1.7
        ]
        return score - max(larger, default=0) * 0.9

    def _roundings(self, total: Decimal) -> list[Decimal]:
        """What may have been added to make this total: nothing, or what is printed as rounding."""
        if total % _COIN or not self._with_role["rounding"]:
            return [ZERO]
        sizes = {figure.size for figure in self._with_role["rounding"] if 0 < figure.size < 1}
        sizes |= {gap for figure in self._ends if 0 < (gap := abs(figure.size - total)) < _COIN}
        return [ZERO, *(signed for size in sorted(sizes) for signed in (size, -size))]

    def _net_evidence(self, net: Decimal) -> float:
        items = self._items.making(net)
        bases = [row.base for row in self._taxes.rows if row.base]
        worked_out = len(items) > 1 or (len(bases) > 1 and net == sum(bases[-2:])) or self._follows_from_subtotal(net)
        return max(self._weight(net, "net", "subtotal"), 0.7 * (net in self._showing)) + 1.2 * worked_out

    def _follows_from_subtotal(self, net: Decimal) -> bool:
        return net in self._adjusted

    @cached_property
    def _adjusted(self) -> set[Decimal]:
        """What the subtotals come to with some of the discounts and charges."""
        changes = [
            figure.size * (-1 if role == "discount" else 1)
            for role in ("discount", "charge")
            for figure in self._with_role[role][-3:]
            if figure.size
        ]
        starts = {figure.size for role in ("subtotal", "net") for figure in self._with_role[role][-4:]}
        return {
            start + sum(chosen)
            for chosen in product(*((ZERO, change) for change in changes))
            if any(chosen)
            for start in starts
        }

    def _is_settled(self, total: Decimal) -> bool:
        """What was paid, less the change, or with what is left to pay, comes to it."""
        given = {figure.size for role in ("paid", "tender") for figure in self._with_role[role]}
        withheld = {figure.size for figure in self._with_role["withheld"]}
        change = {ZERO, *(figure.size for figure in self._with_role["change"])}
        left = {figure.size for role in ("due", "total") for figure in self._with_role[role]}
        paid_in_full = any(amount - back == total for amount in given for back in change)
        return paid_in_full or any(amount and total - amount in left for amount in given | withheld)

    def _doubts(self, best: _Reading, figure: Figure, readings: Sequence[_Reading]) -> Iterator[Doubt]:
        total, label = best.total, self._weight(best.total, "total", "due")
        computed = best.adds_up or bool(best.parts)
        repeated = self._witnesses(total) > 1 or self._is_settled(total) or len(self._items.making(total)) > 1
        alone = len(self._showing) == 1 or label >= _STRONG
        rivals = [other.total for other in readings if other.total != total and other.score > best.score - 1]
        rivals += [
            f.size
            for f in self._with_role["total"]
            if f.weight >= 2.5 and not f.by_header and f.size > total + 1 and not (computed and label >= f.weight)
        ]
        rivals += [
            f.size for f in self._with_role["due"] if f.weight >= _STRONG and f.size and not self._explains(best, f)
        ]
        if rivals := [
            size
            for size in rivals
            if abs(size - total) not in self._roundings(total) and not self._is_converted(figure, size)
        ]:
            yield Doubt(f"The total may be {show_amount(total)} or {show_amount(rivals[0])}.", "total")
        elif not (
            (computed and (label or best.parts)) or (repeated and label >= 1) or (alone and figure.span.confidence == 1)
        ):
            legible = "Nothing else on the page confirms" if label else "No label says which amount is the total. Check"
            yield Doubt(f"{legible} the total, {show_amount(total)}.", "total")
        elif (
            not computed
            and max(other.span.confidence for other in self._showing[total]) < CLEAR
            and not self._is_settled(total)
        ):
            yield Doubt(f"The total, {show_amount(total)}, {HARD_TO_READ}", "total")

    def _explains(self, best: _Reading, due: Figure) -> bool:
        """Whether the sum to pay differs from the total for a reason that the page gives."""
        gap = abs(best.total - due.size)
        reasons = [
            f.size
            for role in ("paid", "tender", "withheld", "carried", "discount", "rounding", "other")
            for f in self._with_role[role][-4:]
        ]
        pairs = {abs(one + sign * other) for one in reasons for other in reasons for sign in (1, -1)}
        lesser = (
            due.size < best.total
            and (best.adds_up or bool(best.parts))
            and self._weight(best.total, "total") >= _STRONG
        )
        return not gap or gap in reasons or gap in pairs or lesser or due.by_header or gap == best.tax

    def _is_converted(self, total: Figure, size: Decimal) -> bool:
        return any(
            other.currency and total.currency and other.currency != total.currency for other in self._showing[size]
        )

    def _net_and_tax(self, found: Totals, best: _Reading, sign: int) -> None:
        net, tax = best.net, best.tax
        stated = [f for role in ("net", "subtotal") for f in self._with_role[role] if f.weight >= _STRONG]
        levied = [f for f in self._with_role["tax"] if f.size and f.weight >= _STRONG and f.size < best.total]
        proven = best.adds_up or bool(best.parts) or (tax == 0 and (not levied or self._weight(net, "net") >= _STRONG))
        if (
            not (proven and (net in self._showing or self._follows_from_subtotal(net)))
            and stated
            and not any(f.size in (net, best.total) for f in stated)
        ):
            printed = max(stated, key=lambda figure: (figure.weight, figure.line.index))
            if tax or levied or not (printed.by_header or self._follows_from_subtotal(net)):
                # The page's own net contradicts the total. Both are given, and the check of the sums says so.
                found.fields["net"] = printed.span.field(sign * printed.size, False)
                self._set(found, "tax", levied[-1].size if levied and not tax else tax or ZERO, sign, False)
                return
        if tax is None:
            taxed = levied or (any(self._taxes.rates - {ZERO}) and "tax" in self._paper.ideas)
            untaxed = (
                self._paper.ideas & _UNTAXED
                or ZERO in self._taxes.rates
                or self._weight(net, "net") >= _STRONG
                or "tax" not in self._paper.ideas
            )
            if levied:
                found.doubts.append(Doubt(f"The tax, {show_amount(levied[-1].size)}, does not fit the total.", "tax"))
            if taxed or not untaxed or not (self._net_evidence(net) >= 1.2 or self._paper.ideas & _UNTAXED):
                return
            tax, proven = ZERO, True
        figure = self._figure(tax, "tax")
        sure = proven or bool(figure and figure.span.confidence == 1 and not {f.size for f in levied} - {tax})
        if not sure:
            found.doubts.append(Doubt(f"Nothing else on the page confirms the tax, {show_amount(tax)}.", "tax"))
        self._set(found, "tax", tax, sign, sure)
        self._set(found, "net", net, sign, sure)

    def _extras(self, found: Totals, best: _Reading, sign: int) -> None:
        if best.rounding:
            found.fields["rounding"] = Field(sign * best.rounding, True)
        due = [figure for figure in self._with_role["due"] if figure.weight >= _STRONG and not figure.by_header]
        if due and due[-1].size != best.total:
            found.fields["amount_due"] = due[-1].span.field(sign * due[-1].size, self._is_settled(best.total))
        for figure in self._with_role["withheld"]:
            if figure.size and best.total - figure.size in self._showing:
                found.fields["withholding"] = figure.span.field(sign * figure.size, True)

    def _set(self, found: Totals, name: str, size: Decimal, sign: int, sure: bool) -> None:
        figure = self._figure(size, *(("net", "subtotal") if name == "net" else (name,)))
        value = sign * size if size else round(size, 2)
        found.fields[name] = (
            figure.span.field(value, sure) if figure and (size or figure.role == name) else Field(value, sure)
        )

    def _is_negative(self, total: Decimal, figure: Figure) -> bool:
        labelled = [other for other in self._showing[total] if other.role in ("total", "due")] or [figure]
        return all(other.negative for other in labelled)

    def _figure(self, size: Decimal, *roles: str) -> Figure | None:
        return max(
            self._showing.get(size, ()), key=lambda f: (f.weight * (f.role in roles), f.line.index), default=None
        )

    def _weight(self, size: Decimal, *roles: str) -> float:
        best = 0.0
        for figure in self._showing.get(size, ()):
            if figure.weight > best and figure.role in roles:
                best = figure.weight
        return best

    def _witnesses(self, size: Decimal) -> int:
        return len({figure.line for figure in self._showing[size]})
