"""Some formulas of a workbook, with just the stored values that they read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ledgerhand.workbook.addresses import Area
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.calculation.calculator import Answer, Place, Problem, Sum
from ledgerhand.workbook.calculation.dependents import Spot
from ledgerhand.workbook.calculation.reads import Resolver
from ledgerhand.workbook.cells import ErrorValue, Stored
from ledgerhand.workbook.grid import FORMULA, RawFormula
from ledgerhand.workbook.sheet import Sheet, array_area

_NARROW = 8


class Excerpt:
    def __init__(self, book: Workbook, formulas: Iterable[Spot]) -> None:
        self._book = book
        self._positions = {sheet.name: position for position, sheet in enumerate(book.sheets)}
        self._sums: dict[Place, Sum] = {}
        self._calculated: set[Spot] = set()
        self._wanted: dict[tuple[str, int, int], list[tuple[int, int]]] = defaultdict(list)
        self._values: dict[tuple[int, int], dict[int, object]] = defaultdict(dict)
        self.functions: dict[Spot, frozenset[str]] = {}
        self.missing: list[Spot] = []  # formulas that are read, and have no stored result
        resolver = Resolver(book)
        for spot in formulas:
            self._take(resolver, spot)
        for (name, left, right), spans in self._wanted.items():
            for top, bottom in _merged(spans):
                self._gather(book.sheet(name), Area(top, left, bottom, right))

    @property
    def problem(self) -> Problem:
        minds_hidden = any(used & {"SUBTOTAL", "AGGREGATE"} for used in self.functions.values())
        sheets = {name for name, _, _ in self._wanted} if minds_hidden else ()
        hidden = {self._positions[name]: sorted(self._book.sheet(name).hidden_rows) for name in sheets}
        return Problem(list(self._positions), dict(self._values), hidden, self._sums)

    def results(self, answers: dict[Place, Answer]) -> dict[Spot, Stored]:
        names = list(self._positions)
        return {
            (names[sheet], row, column): ErrorValue(value) if is_error else 0.0 if value is None else value
            for (sheet, row, column), (value, is_error) in answers.items()
        }

    def _take(self, resolver: Resolver, spot: Spot) -> None:
        name, row, column = spot
        sheet = self._book.sheet(name)
        cell = sheet.grid.row(row).cells.get(column)
        found = cell and FORMULA.search(cell.content)
        formula = found and RawFormula(row, column, found[1], found[2] or b"")
        if not (cell and formula and (text := sheet.spelled_out(formula))):
            return
        resolved = resolver.resolve(text, sheet, row, column)
        array = array_area(formula)
        size = (array.bottom - array.top + 1, array.right - array.left + 1) if array else (0, 0)
        self._sums[self._positions[name], row, column] = Sum(
            resolved.text, *size, bool(array) and b" cm=" in cell.attributes
        )
        self._calculated.update((name, *place) for place in (array.cells() if array else [(row, column)]))
        self.functions[spot] = resolved.functions
        for read in resolved.reads:
            area = read.area(row)
            self._wanted[read.sheet, area.left, area.right].append((area.top, area.bottom))

    def _gather(self, sheet: Sheet, area: Area) -> None:
        position = self._positions[sheet.name]
        for row, column, attributes, content in _cells(sheet, area):
            if (sheet.name, row, column) not in self._calculated:
                value = sheet.stored(attributes, content)
                if value is not None:
                    self._values[position, column][row] = (str(value),) if isinstance(value, ErrorValue) else value
                elif b"<f" in content:
                    self.missing.append((sheet.name, row, column))


def _cells(sheet: Sheet, area: Area) -> Iterator[tuple[int, int, bytes, bytes]]:
    if area.top == area.bottom:
        rows = [sheet.grid.row(area.top)]
    elif area.right - area.left >= _NARROW:
        rows = list(sheet.grid.rows(area.top, area.bottom))
    else:
        rows = []
        for column in range(area.left, area.right + 1):
            yield from ((row, column, *cell) for row, *cell in sheet.grid.column(column, area.top, area.bottom))  # type: ignore[misc]
    for row in rows:
        yield from ((row.number, at, *cell) for at, cell in row.cells.items() if area.left <= at <= area.right)


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for top, bottom in sorted(spans):
        if merged and top <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(bottom, merged[-1][1])
        else:
            merged.append((top, bottom))
    return merged
