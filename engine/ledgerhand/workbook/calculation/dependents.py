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
_WHOLE_ROWS = re.compile(rb"(?<![A-Z$\d])\$?\d+:\$?\d")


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
            for run, read in ((each, read) for each in self.runs for read in each.first.reads if read.sheet == sheet):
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
    for first, rows in formula_runs(sheet):
        job.check_stop()
        if spelled := sheet.spelled_out(first):
            resolved = resolver.resolve(spelled, sheet, first.row, first.column)
            yield Run(sheet.name, first.column, rows, resolved, array_area(first))


def formula_runs(sheet: Sheet) -> list[tuple[RawFormula, list[int]]]:
    """Each pattern of each column: its first formula, and all the rows that have it."""
    groups: dict[object, tuple[RawFormula, list[int]]] = {}
    # Each column's last pattern, as its next formula is nearly always one more of that kind.
    latest: dict[int, tuple[bytes, tuple[int, ...], list[int]]] = {}
    for formula in sheet.grid.formulas():
        row, column, attributes, text = formula
        template, offsets, rows = latest.get(column) or (b"", (), [])
        if attributes or text != (template % tuple([row + offset for offset in offsets]) if offsets else template):
            likeness, template, offsets = _pattern(formula)
            rows = groups.setdefault((column, likeness), (formula, []))[1]
            latest[column] = template, offsets, rows
        rows.append(row)
    return list(groups.values())


def _pattern(formula: RawFormula) -> tuple[object, bytes, tuple[int, ...]]:
    """What is equal for the formulas of a column that read the same cells, as seen from their own rows.

    With it come the text as a template, and how far from its own row each relative row in it is.
    """
    row, _, attributes, text = formula
    if b'"shared"' in attributes:
        return attribute(attributes, b"si"), b"\0", ()
    if (b" t=" in attributes and b'"normal"' not in attributes) or _WHOLE_ROWS.search(text):
        return row, b"\0", ()
    offsets = tuple(int(digits) - row for _, _, digits in _RELATIVE_ROW.findall(text) if digits)
    template = (
        _RELATIVE_ROW.sub(lambda found: found[1] or found[2] + b"%d", text.replace(b"%", b"%%")) if offsets else text
    )
    return (template, offsets), template, offsets
