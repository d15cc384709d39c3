"""How this ledger writes things: names, numbers, dates, signs, and how many rows an invoice takes."""

import re
from collections import Counter
from datetime import date
from decimal import Decimal
from functools import cache, cached_property

from ledgerhand.invoices import Doubt, Reading
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.cells import as_amount, as_dates, as_text, at
from ledgerhand.ledger.model import Column, Layout
from ledgerhand.ledger.names import Likeness, Names, likeness
from ledgerhand.ledger.records import Record, invoices_among, total_of
from ledgerhand.ledger.sample import SIZE, mostly
from ledgerhand.ledger.words import phrases, plain_words

_DATE_SPELLINGS = [
    f"{first}{mark}{second}{mark}{year}"
    for first, second in (
        ("{0:%d}", "{0:%m}"),
        ("{0.day}", "{0.month}"),
        ("{0:%m}", "{0:%d}"),
        ("{0.month}", "{0.day}"),
    )
    for mark in "./-"
    for year in ("{0:%Y}", "{0:%y}")
] + ["{0:%Y-%m-%d}", "{0:%Y/%m/%d}"]
_WHOLE_NUMBER = re.compile(r"[1-9]\d{0,14}")


class Habits:
    def __init__(self, books: Books, layout: Layout) -> None:
        self._books, self._layout = books, layout
        self._sheet = books.workbook.sheet(layout.sheet)
        self.rows = books.history.latest(layout, 4 * SIZE)
        self.invoices = invoices_among(self.rows)
        self.cells = cache(self._cells)
        self._date_spelling = cache(self._find_date_spelling)
        self._keeps_numbers = cache(self._find_keeps_numbers)
        self._spelled = cache(self._find_spelling)

    def choices(self, column: Column) -> tuple[str, ...]:
        return (
            self._sheet.choices(*self._layout.next_cell(column))
            or self._sheet.choices(self._layout.last_row, column.index)
            or ()
        )

    def party(self, reading: Reading) -> tuple[str, list[Doubt]]:
        """The other party as the ledger or its drop-down spells it."""
        field = self._layout.party
        name = str(reading.value(field) or "")
        same, near = self._spelled(name)
        if not same and field == "supplier":
            same = self._by_vat_number.get(str(reading.value("supplier_vat_id") or ""))
        if same or not near:
            return same or name, []
        reason = f"The ledger has “{near}”. If “{name}” is the same {field}, correct the name; if not, accept it."
        return name, [Doubt(reason, field)]

    def code(self, column: Column, text: str) -> str | int:
        """An invoice number or account as a number, but only where the column keeps them so and nothing is lost."""
        listed = next((choice for choice in self.choices(column) if _means(choice, text)), text)
        return int(listed) if _WHOLE_NUMBER.fullmatch(listed) and self._keeps_numbers(column) else listed

    def day(self, column: Column, day: date) -> date | str:
        spelling = self._date_spelling(column)
        return spelling.format(day) if spelling else day

    def tax_rate(self, column: Column, percent: Decimal) -> Decimal:
        rates = [rate for cell in self.cells(column) if isinstance(cell, float) and (rate := as_amount(cell))]
        shown_in_percent = "%" in self._sheet.cell(*self._layout.next_cell(column)).style.number_format
        return percent / 100 if (mostly(rate < 1 for rate in rates) if rates else shown_in_percent) else percent

    def kind(self, column: Column, is_credit: bool) -> str:
        words = [*Counter(map(as_text, self.cells(column))), *self.choices(column)]
        fitting = (word for word in words if _names_a_credit(word) == is_credit)
        return next(fitting, "Credit note" if is_credit else "Invoice")

    def sign(self, is_credit: bool) -> int:
        """What turns the invoice's amounts into the ledger's."""
        if is_credit and self._credit_totals:
            return -1 if mostly((total > 0 for total in self._credit_totals), 0.5) else 1
        return self._usual_sign

    @cached_property
    def total_on(self) -> str:
        """Where an invoice of several rows has its total: "first", "last", on "all", or a part of it on "each"."""
        for rows in reversed([rows for rows in self.invoices if len(rows) > 1]):
            stated = [row.amount("total") for row in rows]
            if sum(total is not None for total in stated) == 1:
                return "first" if stated[0] is not None else "last"
            if any(stated):
                return "all" if total_of(rows) == stated[0] else "each"
        return "each"

    @cached_property
    def by_line(self) -> bool:
        if self._layout.having("quantity", "unit_price"):
            return not self._layout.places
        described = (
            len({row.text("description") for row in rows}) > len({row.text("tax_rate") for row in rows})
            for rows in self.invoices
        )
        return not self.entries and mostly(described, 0.25)

    @cached_property
    def entries(self) -> list[list[Record]]:
        """In a double-entry journal, the invoices whose debits and credits balance."""
        balanced = [
            rows
            for rows in self.invoices
            if len(rows) > 1
            and sum(row.amount("debit") or 0 for row in rows) == sum(row.amount("credit") or 0 for row in rows) != 0
        ]
        return balanced if 2 * len(balanced) >= len(self.invoices) else []

    @cached_property
    def side(self) -> str:
        """Whether an invoice is a "debit" or a "credit"."""
        numbered = [row for row in self.rows if row.text("number")] or self.rows
        debits, credits = (sum(bool(row.amount(side)) for row in numbered) for side in ("debit", "credit"))
        if debits != credits:
            return "debit" if debits > credits else "credit"
        return "debit" if self._layout.party == "supplier" else "credit"

    def _cells(self, column: Column) -> list[object]:
        own = (
            at(row.cells, column.index)
            for row in self.rows
            if row.layout.columns[0].header == self._layout.columns[0].header
        )
        return [cell for cell in own if as_text(cell)]

    def _find_keeps_numbers(self, column: Column) -> bool:
        numeric = [isinstance(cell, float) for cell in self.cells(column) if _WHOLE_NUMBER.fullmatch(as_text(cell))]
        as_text_cells = self._sheet.cell(*self._layout.next_cell(column)).style.number_format == "@"
        return mostly(numeric) if numeric else column.role != "number" and not as_text_cells

    def _find_date_spelling(self, column: Column) -> str | None:
        """Only where every date of the column is text, and there is one way to read them."""
        cells = self.cells(column)
        if len(cells) < 3 or not all(isinstance(cell, str) for cell in cells):
            return None
        fitting = [
            spelling
            for spelling in _DATE_SPELLINGS
            if mostly(as_text(cell) in map(spelling.format, as_dates(cell)) for cell in cells)
        ]
        orders = {spelling.startswith(("{0:%m", "{0.m")) for spelling in fitting}
        return fitting[0] if len(orders) == 1 else None

    def _find_spelling(self, name: str) -> tuple[str | None, str | None]:
        counts = self._spellings
        column = self._layout.column(self._layout.party)
        listed = self.choices(column) if column else ()
        ranked = [
            (likeness(name, other), other in listed, counts.get(other, 0), other)
            for other in {*listed, *self._names.beginning_like(name)}
        ]
        alike, _, _, best = max(ranked, default=(Likeness.DIFFERENT, False, 0, ""))
        return best if alike is Likeness.SAME else None, best if alike is Likeness.NEAR else None

    @cached_property
    def _spellings(self) -> dict[str, int]:
        return self._books.history.spellings(self._layout)

    @cached_property
    def _names(self) -> Names:
        return Names(self._spellings)

    @cached_property
    def _by_vat_number(self) -> dict[str, str]:
        known = {row.text("supplier_vat_id").replace(" ", "").upper(): row.party for row in self.rows}
        known |= {noted.text("supplier_vat_id"): noted.party for noted in self._books.trail.noted}
        # The buyer's own number, misread as the supplier's, would turn up with many names.
        names = Counter(number for number, _ in {(n.text("supplier_vat_id"), n.party) for n in self._books.trail.noted})
        return {number: party for number, party in known.items() if number and names[number] < 2}

    @cached_property
    def _usual_sign(self) -> int:
        totals = [total for rows in self.invoices if (total := total_of(rows))]
        return -1 if len(totals) > 2 and mostly(total < 0 for total in totals) else 1

    @cached_property
    def _credit_totals(self) -> list[Decimal]:
        return [total for row in self.rows if _names_a_credit(row.text("kind")) and (total := row.total)]


def _names_a_credit(text: str) -> bool:
    return " ".join(plain_words(text)) in phrases("kinds", "credit_note")


def _means(choice: str, text: str) -> bool:
    """ "4510" means the list's "4510 Office supplies"."""
    one, other = choice.casefold().strip(), text.casefold().strip()
    return one == other or (other.isdigit() and re.match(rf"{other}\b", one) is not None)
