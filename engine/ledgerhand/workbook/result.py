"""What a set of edits comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.cells import Cell


@dataclass(frozen=True, slots=True)
class CellChange:
    """Its place is the one that it has afterwards. The cells are read only when they are asked for."""

    sheet: str
    row: int
    column: int
    earlier_row: int | None  # None in an inserted row
    books: tuple[Workbook, Workbook] = field(repr=False, compare=False)

    @property
    def before(self) -> Cell:
        sheet = self.books[0].find_sheet(self.sheet)
        return sheet.cell(self.earlier_row, self.column) if sheet and self.earlier_row else Cell()

    @property
    def after(self) -> Cell:
        return self.books[1].sheet(self.sheet).cell(self.row, self.column)


@dataclass(frozen=True)
class Result:
    after: Workbook
    cells: Sequence[CellChange] = ()  # every one that an edit wrote
    appended: Sequence[tuple[str, int]] = ()  # the sheet and row of each appended record, in order
    moved: Sequence[CellChange] = ()  # earlier formulas whose result changed, or is left to Excel
    new_errors: Sequence[CellChange] = ()
    shifts: Sequence[tuple[str, int, int]] = ()  # sheet, row and count, in order; a negative count deletes

    def earlier_row(self, sheet: str, row: int) -> int | None:
        return earlier_row(self.shifts, sheet, row)


def earlier_row(shifts: Sequence[tuple[str, int, int]], sheet: str, row: int) -> int | None:
    """Where a row was before. None for one that was inserted."""
    for name, first, count in reversed(shifts):
        if name == sheet and row >= first:
            if row < first + count:
                return None
            row -= count
    return row
