"""Which formulas depend on which cells.

A column's formulas are nearly always copies of each other, so they are parsed once and handled as one run.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ledgerhand.job import Job
from ledgerhand.workbook.addresses import Area
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.calculation.reads import Read, Resolved, Resolver
from ledgerhand.workbook.grid import RawFormula, attribute
from ledgerhand.workbook.sheet import Sheet, array_area

Spot = tuple[str, int, int]  # sheet, row and column
_FEW = 16
# A string, a quoted sheet or a table's column; else a column's letters and a relative row.
_RELATIVE_ROW = re.compile(rb"""("[^"]*"|'[^']*'|\[[^\]]*\])|(?<![\w.])(\$?[A-Z]{1,3})(\d+)(?![\w.(!\[])""")


@dataclass(eq=False)
class Run:
    sheet: str
    column: int
    rows: list[int]
    first: Resolved  # the formula of its first row
    array: Area | None = None


class Dependents:
    def __init__(self, book: Workbook, job: Job) -> None:
        self._job = job
        resolver = Resolver(book)
        self.runs = [run for sheet in book.sheets for run in _runs(sheet, resolver, job)]
        self._of_cell: dict[Spot, list[Run]] = defaultdict(list)
        self._of_column: dict[tuple[str, int], list[tuple[Run, Read]]] = defaultdict(list)  # 0 for the wide ones
        for run in self.runs:
            for read in run.first.reads:
                area = read.area(run.rows[0])
                if len(run.rows) == 1 and area.size <= _FEW:
                    for cell in area.cells():
                        self._of_cell[read.sheet, *cell].append(run)
                else:
                    for column in range(read.left, read.right + 1) if read.right - read.left < _FEW else [0]:
                        self._of_column[read.sheet, column].append((run, read))

    def reached_from(self, cells: Iterable[Spot], seams: Iterable[tuple[str, Area]] = ()) -> dict[Spot, Run]:
        """Every formula that reads one of these cells or areas, however indirectly."""
        left = {run: list(run.rows) for run in self.runs}
        reached: dict[Spot, Run] = {}
        waiting = list(cells)

        def take(run: Run, first: int, last: int) -> None:
            rows = left[run]
            span = slice(bisect_left(rows, first), bisect_right(rows, last))
            for row in rows[span]:
                reached[run.sheet, row, run.column] = run
                waiting.extend((run.sheet, *cell) for cell in (run.array.cells() if run.array else [(row, run.column)]))
            del rows[span]

        for sheet, seam in seams:
            for run, read in ((run, read) for run in self.runs for read in run.first.reads if read.sheet == sheet):
                for row in {seam.top, seam.bottom}:
                    take(run, *read.readers(row))
        columns = dict(self._of_column)
        while waiting:
            self._job.check_stop()
            sheet, row, column = spot = waiting.pop()
            for run in self._of_cell.get(spot, ()):
                take(run, run.rows[0], run.rows[0])
            for key in ((sheet, column), (sheet, 0)):
                if readers := columns.get(key):
                    for run, read in readers:
                        if read.left <= column <= read.right:
                            take(run, *read.readers(row))
                    columns[key] = [reader for reader in readers if left[reader[0]]]
        return reached


def _runs(sheet: Sheet, resolver: Resolver, job: Job) -> Iterator[Run]:
    groups: dict[object, list[RawFormula]] = defaultdict(list)
    for formula in sheet.grid.formulas():
        groups[formula.column, _likeness(formula)].append(formula)
    for cells in groups.values():
        job.check_stop()
        first = cells[0]
        if text := sheet.spelled_out(first):
            resolved = resolver.resolve(text, sheet, first.row, first.column)
            yield Run(sheet.name, first.column, [cell.row for cell in cells], resolved, array_area(first))


def _likeness(formula: RawFormula) -> object:
    """Equal for the formulas of a column that read the same cells, as seen from their own rows."""
    row, _, attributes, text = formula
    if b'"shared"' in attributes:
        return attribute(attributes, b"si"), None
    if b" t=" in attributes and b'"normal"' not in attributes:
        return row
    if b":" in text and re.search(rb"(?<![A-Z$\d])\$?\d+:\$?\d", text):  # whole rows
        return row
    pieces = _RELATIVE_ROW.split(text)
    pieces[3::4] = [digits and int(digits) - row for digits in pieces[3::4]]
    return tuple(pieces)
