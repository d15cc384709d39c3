"""The lists of invoices that a workbook holds, each with its extent and its columns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ledgerhand.invoices import Reading
from ledgerhand.ledger import sample
from ledgerhand.ledger.cells import Row, as_amount, as_dates, as_text, at
from ledgerhand.ledger.columns import interpret
from ledgerhand.ledger.headers import meaning_of, named_currency
from ledgerhand.ledger.heading import Heading, find_heading
from ledgerhand.ledger.model import Column, Layout
from ledgerhand.ledger.roles import MONEY
from ledgerhand.ledger.sample import Sample
from ledgerhand.ledger.settings import LedgerSettings
from ledgerhand.ledger.words import phrases, plain_words
from ledgerhand.workbook import Cell, Sheet, Workbook

_LOCALE_TAG = re.compile(r"\[\$([^-\]]*)[^\]]*\]")  # [$€-407] names a currency, [$-409] none


def find_lists(workbook: Workbook, invoices: Sequence[Reading], settings: LedgerSettings) -> list[Layout]:
    """At most one for each sheet. Sheets with the same headers are read together, so an empty month has its roles."""
    alike: dict[object, list[tuple[Sheet, Heading]]] = defaultdict(list)
    for sheet in workbook.sheets:
        if heading := find_heading(sheet):
            alike[tuple(heading.headers.items())].append((sheet, heading))
    layouts = {}
    for group in alike.values():
        headers = group[0][1].headers
        extents = [_Extent(sheet, heading) for sheet, heading in group]
        rows = [row for extent in extents for row in extent.last_records][-sample.SIZE :]
        columns = settings.apply_to(interpret(headers, Sample(rows, headers), invoices))
        for (sheet, heading), extent in zip(group, extents, strict=True):
            own = (dressed(column, [sheet.cell(row, column.index) for row in extent.model_rows]) for column in columns)
            calculated = {
                index
                for table in sheet.tables
                for index, formula in enumerate(table.formulas, table.area.left)
                if formula and table.area.top == heading.row
            }
            marked = tuple(replace(column, computed=True) if column.index in calculated else column for column in own)
            layouts[sheet.name] = Layout(sheet.name, heading.row, extent.last_row, marked)
    return [layouts[sheet.name] for sheet in workbook.sheets if sheet.name in layouts]


def dressed(column: Column, cells: Sequence[Cell]) -> Column:
    """Add what only the cells' formulas and formats show."""
    # A sum typed as =12.5+3 refers to nothing, and is no formula of the column.
    formulas = sum(bool(cell.formula and re.search("[A-Za-z]", cell.formula)) for cell in cells)
    currencies = column.currencies
    if column.role in MONEY and not currencies:
        named = {named_currency(_LOCALE_TAG.sub(r" \1 ", cell.style.number_format)) for cell in cells}
        currencies = named.pop() if len(named) == 1 else ()
    return replace(column, computed=formulas * 2 > len(cells), currencies=currencies)


class _Extent:
    """Tells a list's records from the blank, prepared, totals and note rows among and below them."""

    def __init__(self, sheet: Sheet, heading: Heading) -> None:
        self._rows: list[Row] = sheet.values()
        self._heading = heading
        roles = {column: meaning_of(header).role for column, header in heading.headers.items()}
        self._dates = [column for column, role in roles.items() if role in ("date", "booked_on")]
        self._sums = [column for column, role in roles.items() if role in (*MONEY, "amount")] or list(roles)
        self._names = [column for column, role in roles.items() if role in ("supplier", "customer", "party", "number")]
        end = min(heading.table_end or self._next_list() - 1, len(self._rows))
        found = self._find_last(end)
        self.last_row = found[0] if found else heading.row
        self.last_records = [self._rows[number - 1] for number in reversed(found)]
        first_is_closing = len(self._rows) > heading.row and self._is_totals(self._rows[heading.row])
        self.model_rows = found[:5] or [heading.row + 1] * (not first_is_closing)
        while self.last_row < end and self._is_begun(self._rows[self.last_row]):
            self.last_row += 1

    def _find_last(self, end: int) -> list[int]:
        found = []
        for number in range(end, self._heading.row, -1):
            if self._is_record(self._rows[number - 1]):
                found.append(number)
                if len(found) == sample.SIZE:
                    break
        return found

    def _next_list(self) -> int:
        """The row of another list's header further down, or the one after the sheet's end."""
        first, headers = self._heading.row, self._heading.headers
        probe = self._sums[0] - 1
        for number, row in enumerate(self._rows[first:], first + 1):
            if probe < len(row) and isinstance(row[probe], str):
                labels = {column: cell for column in headers if isinstance(cell := at(row, column), str) and cell}
                repeated = all(as_text(label) == headers[column] for column, label in labels.items())
                wordy = not repeated and not any(re.search(r"\d", label) for label in labels.values())
                if wordy and Heading(number, labels).strength[0] >= 2 and not self._is_record(self._rows[number - 2]):
                    return number
        return len(self._rows) + 1

    def _is_record(self, row: Row) -> bool:
        if not any(as_amount(at(row, column)) for column in self._sums):
            return False
        if any(as_dates(at(row, column)) for column in self._dates):
            return not self._is_totals(row) or all(at(row, column) != "" for column in self._names)
        named = [at(row, column) != "" for column in self._names or self._heading.headers]
        return sum(named) >= min(len(named), 2) and (len(named) > 1 or not self._dates) and not self._is_totals(row)

    def _is_begun(self, row: Row) -> bool:
        """A row that somebody started and left unfinished is theirs, and is not written over."""
        typed = [column for column in (*self._dates, *self._names) if as_text(at(row, column))]
        return len(typed) > 1 and not self._is_totals(row)

    def _is_totals(self, row: Row) -> bool:
        starts = phrases("rows", "totals")
        texts = (plain_words(cell) for column in self._heading.headers if isinstance(cell := at(row, column), str))
        return any(words and (words[0] in starts or " ".join(words[:2]) in starts) for words in texts)
