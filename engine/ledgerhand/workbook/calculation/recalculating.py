"""A new result is stored only where the calculator has earned trust. Any other is dropped, and left to Excel.

It earns trust for a formula by reproducing the result that was stored before the edit. A new formula borrows
that from a copy of itself further up its column, or needs none if it is plain arithmetic.
"""

import math
from collections import defaultdict
from functools import cached_property

from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import LAST_COLUMN, Area
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.calculation.dependents import Dependents, Run, Spot
from ledgerhand.workbook.cells import ErrorValue, Stored
from ledgerhand.workbook.editing.draft import BOOK_ORDER, Draft
from ledgerhand.workbook.editing.formula_cells import store_results

__all__ = ["Spot", "leave_to_excel", "recalculate_draft"]

SECONDS = 30
MOST_FORMULAS = 200_000
_PLAIN = frozenset(
    ("SUM", "MIN", "MAX", "COUNT", "COUNTA", "AVERAGE", "ROUND", "ABS", "SUBTOTAL", "IF", "SUMIF", "SUMIFS")
)
_POSITIONAL = frozenset(("ROW", "CELL", "OFFSET", "INDIRECT"))
_OF_THE_MOMENT = frozenset(("TODAY", "NOW"))
_OF_THE_CALENDAR = _OF_THE_MOMENT | frozenset(
    """
    DATE DATEVALUE DAY MONTH YEAR EDATE EOMONTH WEEKDAY WEEKNUM ISOWEEKNUM WORKDAY WORKDAY.INTL NETWORKDAYS
    NETWORKDAYS.INTL YEARFRAC DAYS360 DATEDIF TEXT
    """.split()
)
_EXCEL_ERRORS = ("#DIV/0!", "#N/A", "#NUM!", "#REF!", "#VALUE!")


def recalculate_draft(draft: Draft) -> tuple[list[Spot], list[Spot]]:
    """Returns the earlier formulas whose result moved or was dropped, and the cells that newly hold an error."""
    if not (draft.shifts or any(draft.written.values())):
        return [], []
    recalculation = _Recalculation(draft)
    moved, errors = [], []
    by_sheet: dict[str, dict[tuple[int, int], Stored]] = defaultdict(dict)
    for spot, result in sorted(recalculation.results().items()):
        sheet, row, column = spot
        if not _same(result, earlier := recalculation.stored(draft.book, spot)):
            by_sheet[sheet][row, column] = result
            moved += [spot] * ((row, column) not in draft.written[sheet])
            errors += [spot] * (isinstance(result, ErrorValue) and not isinstance(earlier, ErrorValue))
    for name, results in by_sheet.items():
        store_results(draft.book.sheet(name), results)
    if recalculation.stale:
        leave_to_excel(draft.book)
    return moved, errors


def leave_to_excel(book: Workbook) -> None:
    if not markup.is_on(book.root.find("{*}calcPr"), "fullCalcOnLoad"):
        markup.ensure(book.package.edit(book.part), "calcPr", BOOK_ORDER).set("fullCalcOnLoad", "1")


class _Recalculation:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._dependents = Dependents(draft.book, draft.job)

    @cached_property
    def stale(self) -> dict[Spot, Run]:
        draft = self._draft
        touched: dict[tuple[str, int], set[int]] = defaultdict(set)
        for sheet, places in draft.written.items():
            for row, column in places:
                touched[sheet, column].add(row)
        own = {}
        for run in self._dependents.runs:
            displaced = draft.shifts and (run.first.functions & _POSITIONAL or "#REF!" in run.first.text)
            for row in run.rows if displaced else touched.get((run.sheet, run.column), set()).intersection(run.rows):
                own[run.sheet, row, run.column] = run
        written = [(sheet, *place) for sheet, places in draft.written.items() for place in places]
        spread = [cell for spot, run in own.items() for cell in _cells(spot, run)]
        reached = self._dependents.reached_from([*written, *spread], self._seams())
        return own | reached

    def results(self) -> dict[Spot, Stored]:
        """For each cell of each stale formula. None where it must be dropped."""
        if not self.stale:
            return {}
        results, doubted = self._calculated() if len(self.stale) <= MOST_FORMULAS else ({}, set(self.stale))
        seeds = [cell for spot in doubted for cell in _cells(spot, self.stale.get(spot))]
        doubted |= self._dependents.reached_from(seeds).keys() if doubted else set()
        return {
            cell: None if spot in doubted else results[cell]
            for spot, run in self.stale.items()
            for cell in _cells(spot, run)
        }

    @staticmethod
    def stored(book: Workbook, spot: Spot) -> Stored:
        sheet = book.sheet(spot[0])
        cell = sheet.grid.row(spot[1]).cells.get(spot[2])
        return sheet.stored(*cell) if cell else None

    def _calculated(self) -> tuple[dict[Spot, Stored], set[Spot]]:
        from ledgerhand.workbook.calculation.calculator import solve
        from ledgerhand.workbook.calculation.problems import Excerpt
        from ledgerhand.workers import Worker, WorkerCrashed, WorkerTimedOut

        draft = self._draft
        witnesses = {spot: self._witness(spot, run) for spot, run in self.stale.items()}
        try:
            with Worker(draft.job) as worker:
                worker.start()  # It starts up while the values are gathered.
                earlier = Excerpt(draft.before, set(filter(None, witnesses.values())))
                later = Excerpt(draft.book, self.stale)
                functions = sorted(frozenset().union(*later.functions.values()))
                answers, unknown = worker.call(solve, [earlier.problem, later.problem], functions, seconds=SECONDS)
        except (ArithmeticError, WorkerCrashed, WorkerTimedOut):
            return {}, set(self.stale)
        before, after = earlier.results(answers[0]), later.results(answers[1])
        unknown |= _OF_THE_CALENDAR if draft.book.from_1904 else set()
        doubted = set(later.missing)
        for spot, run in self.stale.items():
            used, witness = later.functions[spot], witnesses[spot]
            cells = _cells(spot, run)
            if used & unknown or not all(cell in after and _is_possible(after[cell]) for cell in cells):
                doubted.add(spot)
            elif witness is None:
                doubted |= {spot} if run.array or not used <= _PLAIN else set()
            else:
                twins = [(sheet, row + witness[1] - spot[1], column) for sheet, row, column in cells]
                if not all(twin in before and _same(before[twin], self.stored(draft.before, twin)) for twin in twins):
                    # Yesterday's result cannot be reproduced today, but the edit can be shown not to move it.
                    unmoved = (
                        used & _OF_THE_MOMENT and not self._is_new(spot) and _same(before.get(witness), after[spot])
                    )
                    after[spot] = self.stored(draft.before, witness)
                    doubted |= set() if unmoved and not run.array else {spot}
        return after, doubted

    def _witness(self, spot: Spot, run: Run) -> Spot | None:
        """The formula, in the earlier workbook, whose stored result the calculator must reproduce."""
        sheet, row, column = spot
        if self._is_new(spot):
            row = self._last_old_rows.get(run, 0)
        earlier_row = row and self._draft.before.find_sheet(sheet) and self._draft.earlier_row(sheet, row)
        if not earlier_row:
            return None
        witness = sheet, earlier_row, column
        return None if self.stored(self._draft.before, witness) is None else witness

    @cached_property
    def _last_old_rows(self) -> dict[Run, int]:
        return {
            run: next((row for row in reversed(run.rows) if not self._is_new((run.sheet, row, run.column))), 0)
            for run in set(self.stale.values())
        }

    def _is_new(self, spot: Spot) -> bool:
        return spot[1:] in self._draft.written[spot[0]]

    def _seams(self) -> list[tuple[str, Area]]:
        """Where rows came or went, in the present rows. A range that held them touches that place."""
        seams: list[tuple[str, Area]] = []
        for name, first, count in self._draft.shifts:
            seams = [
                (sheet, area._replace(top=_after(area.top, first, count), bottom=_after(area.bottom, first, count)))
                if sheet == name
                else (sheet, area)
                for sheet, area in seams
            ]
            seams.append((name, Area(first - (count < 0), 1, first, LAST_COLUMN)))
        return seams


def _after(row: int, first: int, count: int) -> int:
    return row if row < first else max(row + count, first)


def _cells(spot: Spot, run: Run | None) -> list[Spot]:
    return [(spot[0], *cell) for cell in run.array.cells()] if run and run.array else [spot]


def _is_possible(result: Stored) -> bool:
    """The calculator has errors of its own, which say only that it gave up."""
    if isinstance(result, float):
        return math.isfinite(result)
    return not isinstance(result, ErrorValue) or result in _EXCEL_ERRORS


def _same(one: Stored, other: Stored) -> bool:
    if type(one) is float and type(other) is float:
        return math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-9)
    return type(one) is type(other) and one == other
