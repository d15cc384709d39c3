"""The invoice's date and its due date, as against all the other dates on it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from ledgerhand.invoices.layout.paper import CLEAR, Paper, Span, has_words
from ledgerhand.invoices.layout.words import Meaning
from ledgerhand.invoices.model import HARD_TO_READ, Doubt, Field
from ledgerhand.invoices.values.dates import PrintedDate, find_dates, show_date

_FOREIGN = (
    "delivery",
    "delivery_note",
    "order",
    "related",
    "other",
    "quotation",
    "discount",
    "paid",
    "due",
    "pay",
    "terms",
    "days",
    "tender",
)
_TERMS = re.compile(r"\bnet ?(\d{1,3})\b(?![.,]\d)|\b(\d{1,3}) ?(?:days|jours|tagen?|dagen|dias|giorni|gg|dni)\b")
_TIME = re.compile(r" ?\d\d?:\d\d")
_YEAR = re.compile(r"\d\d")


class Day(NamedTuple):
    span: Span
    printed: PrintedDate
    label: str
    meaning: Meaning

    def read(self, day_first: bool) -> date:
        meanings = self.printed.meanings
        return meanings[0] if day_first or self.printed.separator == "." else meanings[-1]

    @property
    def is_ambiguous(self) -> bool:
        return len(self.printed.meanings) > 1 and self.printed.separator != "."


class Dates(NamedTuple):
    fields: dict[str, Field]
    doubts: list[Doubt]
    day_first: bool | None


def find_days(paper: Paper) -> list[Day]:
    return [
        day
        for phrase in paper.phrases
        if len(phrase.plain) > 5 and _YEAR.search(phrase.plain)
        for day in _in_phrase(paper, Span(phrase, 0, 0))
    ]


def read_dates(paper: Paper, days: Sequence[Day], custom: bool | None, is_credit: bool) -> Dates:
    """`custom` is whether the sender usually puts the day first."""
    scored = [
        (score, day)
        for day in days
        if (score := _score(day, is_credit) - 0.3 * (day.span.line.page != paper.pages[0].number)) > 0
    ]
    scored = scored or [(1, day) for day in days if _TIME.match(day.span.phrase.plain, day.span.end)]  # a till's stamp
    score, issued = max(scored, key=lambda pair: pair[0], default=(0, None))
    due = max(
        (day for day in days if _is_due(day)),
        key=lambda day: (not day.meaning.strange, day.meaning.has("date")),
        default=None,
    )
    order = _order(paper, days, issued, due, custom)
    found = Dates({}, [], order)
    if issued:
        value = issued.read(order is not False)
        same = [day for day in days if day.read(order is not False) == value]
        rivals = [day for other, day in scored if (other > score - 0.5 or score < 2) and day not in same]
        if issued.is_ambiguous and order is None:
            reason = f"{issued.span.text} can mean {' or '.join(map(show_date, issued.printed.meanings))}."
        elif rivals:
            reason = f"The invoice date may be {show_date(value)} or {show_date(rivals[0].read(order is not False))}."
        elif len(same) < 2 and issued.span.confidence < CLEAR:
            reason = f"The date, {show_date(value)}, {HARD_TO_READ}"
        else:
            reason = ""
        found.fields["date"] = issued.span.field(value, not reason)
        found.doubts.extend([Doubt(reason, "date")] * bool(reason))
    if due:
        sure = not (due.is_ambiguous and order is None) and due.span.confidence >= CLEAR
        found.fields["due_date"] = due.span.field(
            due.read(order is not False), sure, f"Check the due date, {due.span.text}."
        )
    elif issued and len(terms := _terms(paper)) == 1 and not is_credit:
        found.fields["due_date"] = Field(issued.read(order is not False) + timedelta(terms.pop()), True)
    return found


def _score(day: Day, is_credit: bool) -> float:
    meaning = day.meaning
    has = meaning.has
    if has("issued") and not has("due", "related", "order"):
        return 4 - meaning.strange * 0.3
    if has(*_FOREIGN):
        return 0
    if has("credit" if is_credit else "invoice", "document", "receipt"):
        return 3.5 + has("date") * 0.5 - min(meaning.strange, 5) * 0.5
    if has("invoice", "credit"):
        return 1.6 * has("date")
    return (2.8 if has("date") else 1.9 if has("on") and meaning.strange < 4 else 1.3) - min(meaning.strange, 4) * 0.25


def _is_due(day: Day) -> bool:
    return (
        day.meaning.has("due", "pay")
        and not day.meaning.has("discount", "delivery", "order")
        and day.meaning.strange < 5
    )


def _order(paper: Paper, days: Sequence[Day], issued: Day | None, due: Day | None, custom: bool | None) -> bool | None:
    """Whether the day comes first: by a date that can be read only one way, by the terms, or else by custom."""
    plain = [day for day in days if day.printed.separator in ("/", "-")]
    shown = {
        day.printed.day_first is not None for day in plain if not (day.printed.day_first and day.printed.month_first)
    }
    if len(shown) == 1:
        return shown.pop()
    if issued and issued.is_ambiguous:
        spelled = {day.read(True) for day in days if not day.is_ambiguous}
        fitting = [order for order in (True, False) if issued.read(order) in spelled]
        if len(fitting) != 1 and due:
            gaps = {order: (due.read(order) - issued.read(order)).days for order in (True, False)}
            fitting = [order for order, gap in gaps.items() if gap in _terms(paper)] or [
                order for order, gap in gaps.items() if gap >= 0
            ]
            fitting = (
                fitting
                if len(fitting) == 1 or custom is not None
                else [
                    order
                    for order, gap in gaps.items()
                    if gap in (7, 10, 14, 15, 21, 30, 45, 60) and gaps[not order] > 100
                ]
            )
        if len(fitting) == 1:
            return fitting[0]
    return None if shown else custom


def _terms(paper: Paper) -> set[int]:
    """The days that are allowed for payment."""
    found = set()
    for line in paper.lines:
        for part in re.split(r"[,;] ", line.plain) if _TERMS.search(line.plain) else ():
            meaning = paper.meaning(part)
            if (
                meaning.has("due", "pay", "terms", "tender")
                and not meaning.has("discount", "delivery")
                and not re.search(r"end of|fin de|eom|fine mese|return|refund|%", part)
            ):
                found |= {int(net or days) for net, days in _TERMS.findall(part)}
    return found


def _in_phrase(paper: Paper, start: Span) -> Iterator[Day]:
    phrase, end = start.phrase, 0
    printed_dates = list(find_dates(phrase.plain))
    for position, printed in enumerate(printed_dates):
        span = Span(phrase, printed.start, printed.end)
        before = re.split(r"[;|]|\. (?=[a-z]{4})(?<=[a-z]{5}\. )|, (?=\d+ ?%)", phrase.plain[end : printed.start])[-1][
            -90:
        ]
        after_code = re.split(r"\d\b", before)[-1]  # In "Order 17 Date 3 May", the label is what follows the 17.
        before = after_code if paper.meaning(after_code).has("date", "due", "issued") else before
        following = (
            phrase.plain[printed.end : printed_dates[position + 1].start] if position + 1 < len(printed_dates) else "?"
        )
        is_range = following.strip() in ("-", "to", "au", "bis", "al", "a", "t/m", "tot") or (
            position and before.strip() in ("-", "to", "au", "bis", "al", "a", "t/m", "tot")
        )
        label = (
            before
            if has_words(before) and paper.meaning(before).ideas - {"on"}
            else f"{_label(paper, span, bool(before.strip(' :')))} {before}"
        )
        yield Day(span, printed, label, Meaning(frozenset({"delivery"})) if is_range else paper.meaning(label))
        end = printed.end


def _label(paper: Paper, span: Span, is_introduced: bool) -> str:
    beside = next((phrase.plain for phrase in paper.left_of(span.phrase)[:2] if phrase.plain.strip(" :.")), "")
    meaning = paper.meaning(beside)
    is_value = bool(re.search(r"\d[^a-z]*$", beside))
    if meaning.has("date", "due", "issued", "delivery") and not is_value:
        return beside
    if is_introduced and has_words(span.phrase.plain[: span.start]):
        return beside if meaning.has("invoice", "credit", "order") and not meaning.strange else ""
    for count, above in enumerate(paper.header_of(span)):
        header = paper.part_over(above, span.box)
        if not any(find_dates(above.plain)):
            ideas = paper.meaning(header)
            if ideas.has("date", "due", "issued", "delivery") or (
                count == 0 and header.endswith((" vom", " du", " del", " of"))
            ):
                return header
            break
    return "" if is_value else beside
