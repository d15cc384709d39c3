"""Which sheet takes an invoice."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ledgerhand.errors import Refused
from ledgerhand.invoices import Doubt, Reading
from ledgerhand.invoices.values import month_number
from ledgerhand.invoices.values.dates import show_date
from ledgerhand.job import Job
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.model import ChooseSheet, Layout
from ledgerhand.ledger.names import name_of
from ledgerhand.ledger.roles import MONEY
from ledgerhand.ledger.words import plain_words

_ALL_YEAR = range(1, 13)


class Period(NamedTuple):
    stem: str  # the rest of the sheet's name
    year: int | None
    months: range

    def holds(self, day: date) -> bool:
        return self.year in (None, day.year) and day.month in self.months


def period_of(name: str) -> Period | None:
    """From such names as "March", "Achats 2026-03", "Q1 26" or "2026"."""
    words = plain_words(name)
    years = [word for word in words if re.fullmatch(r"20\d\d", word)]
    rest = [word for word in words if word not in years]
    numbers = [int(word) for word in rest if word.isdigit()]
    named = [word for word in rest if not word.isdigit() and len(word) > 2 and month_number(word)]
    quarter = re.search(r"\b(?:q|t|k|kw|quarter|quartal|trim\w*) ([1-4])\b", " ".join(rest))
    if len(years) > 1 or len(named) > 1:  # It spans several.
        return None
    if named:
        first, count = month_number(named[0]) or 1, 1
    elif quarter:
        first, count, named = 3 * int(quarter[1]) - 2, 3, quarter[0].split()
    elif numbers and numbers[0] in _ALL_YEAR and (years or re.search(r"\b(0\d|1[0-2])\b", name)):
        first, count = numbers[0], 1
    elif years and not numbers:
        first, count = 1, 12
    else:
        return None
    year = int(years[0]) if years else next((2000 + number for number in numbers if 19 < number < 100), None)
    stem = " ".join(word for word in rest if not word.isdigit() and word not in named)
    return Period(stem, year, range(first, first + count))


class Route:
    """One list, or one for each period."""

    def __init__(self, books: Books, layouts: Sequence[Layout], chosen: bool = False) -> None:
        self.layouts = layouts
        self._books = books
        self._periods = {} if chosen else {layout.sheet: self._period(layout) for layout in layouts}

    def layout_for(self, reading: Reading) -> tuple[Layout, list[Doubt]]:
        day = reading.value("date")
        if not isinstance(day, date) or not any(self._periods.values()):
            return self.layouts[-1], []
        periods = [(layout, period) for layout in self.layouts if (period := self._periods[layout.sheet])]
        for layout, period in periods:
            if period.holds(day):
                return layout, []
        for layout, period in periods:
            if day.month in period.months and (len(period.months) < 12 or len(periods) == 1):
                return layout, [
                    Doubt(f"It is dated {show_date(day)}, but {layout.sheet} is for {period.year}.", "date")
                ]
        reason = f"{self._books.path.name} has no sheet for {show_date(day)}. Add one, or choose the sheet yourself."
        return self.layouts[-1], [Doubt(reason, "date", acceptable=False)]

    def _period(self, layout: Layout) -> Period | None:
        """A month's sheet that names no year is for the year of its rows."""
        period = None if layout.places else period_of(layout.sheet)
        if period and period.year is None:
            own = [records for records in self._books.history.lists if records.layout is layout]
            years = Counter(day.year for records in own for record in records.last(50) for day in record.dates[:1])
            return period._replace(year=years.most_common(1)[0][0] if years else None)
        return period


def choose_route(books: Books, invoices: Sequence[Reading], sheet: str | None, job: Job) -> tuple[Route, bool]:
    """Also says whether the person was asked."""
    usable = [layout for layout in books.layouts if not (layout.places and layout.last_row > layout.header_row)]
    if sheet is not None:
        name = books.workbook.sheet(sheet).name
        if chosen := [layout for layout in usable if layout.sheet == name]:
            return Route(books, chosen, chosen=True), False
        raise Refused(f"{name} in {books.path.name} has no list with headers such as Date, Supplier and Total.")
    families = _families(usable)
    if not families:
        raise Refused(
            f"{books.path.name} has no list of invoices: no sheet has headers such as Date, Supplier and Total. "
            "Add them, or have Ledgerhand create a new ledger."
        )
    likely = _narrowed(families, books, invoices)
    if len(likely) == 1:
        return Route(books, likely[0]), False
    names = tuple(family[0].sheet for family in families)
    answer = job.ask(ChooseSheet(books.path, names))
    if answer not in names:
        raise Refused(
            f"{books.path.name} has several lists that could take invoices: {', '.join(names)}. Choose the sheet."
        )
    return Route(books, families[names.index(answer)]), True


def _families(layouts: Sequence[Layout]) -> list[list[Layout]]:
    families: dict[object, list[Layout]] = defaultdict(list)
    for layout in layouts:
        period = period_of(layout.sheet)
        families[(period.stem, len(period.months), layout.party) if period else layout.sheet].append(layout)
    return list(families.values())


def _narrowed(families: list[list[Layout]], books: Books, invoices: Sequence[Reading]) -> list[list[Layout]]:
    def knows_the_parties(family: list[Layout]) -> bool:
        names = {name_of(str(name)).key for invoice in invoices if (name := invoice.value(family[0].party))}
        lists = (records for records in books.history.lists if any(records.layout is layout for layout in family))
        return any(name_of(name).key in names for records in lists for name in records.by_party)

    tests = (
        lambda family: any(layout.sheet == books.settings.sheet for layout in family),
        lambda family: any(not books.workbook.sheet(layout.sheet).hidden for layout in family),
        lambda family: not family[0].places,
        lambda family: any(not column.computed for column in family[0].having(*MONEY)),  # not a summary
        lambda family: family[0].column("date") and family[0].column(family[0].party),
        knows_the_parties,
    )
    for test in tests:
        if len(families) > 1:
            families = [family for family in families if test(family)] or families
    return families
