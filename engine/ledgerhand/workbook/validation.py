"""What a cell's data validation lets in."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from functools import cached_property

from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import Area, parse_areas
from ledgerhand.workbook.cells import Cell, from_serial, to_serial
from ledgerhand.workbook.edits import Content, Formula, Link
from ledgerhand.workbook.formulas.tokens import Name, Reference, TableReference, Text, tokens
from ledgerhand.workbook.sheet import Sheet

_MOST_CHOICES = 20_000
_COMPARISONS: dict[str, tuple[Callable[[float, float], bool], str]] = {
    "equal": (operator.eq, "equal to"),
    "notEqual": (operator.ne, "other than"),
    "greaterThan": (operator.gt, "above"),
    "greaterThanOrEqual": (operator.ge, "of at least"),
    "lessThan": (operator.lt, "below"),
    "lessThanOrEqual": (operator.le, "of at most"),
}
_KINDS = {
    "whole": "a whole number",
    "decimal": "a number",
    "date": "a date",
    "time": "a time",
    "textLength": "a length",
}


class Validation:
    """A rule that depends on a calculation is not judged."""

    def __init__(self, sheet: Sheet, rule: markup.Element) -> None:
        self._sheet = sheet
        self.kind = rule.get("type", "none")
        self.areas = parse_areas(rule.get("sqref") or rule.findtext("{*}sqref"))
        self.formulas = ["".join(bound.itertext()).strip() for bound in rule.iterchildren("{*}formula1", "{*}formula2")]
        self._operator = rule.get("operator", "between")
        self._binding = markup.is_on(rule, "showErrorMessage") and rule.get("errorStyle", "stop") == "stop"

    def covers(self, row: int, column: int) -> bool:
        return any(area.holds(row, column) for area in self.areas)

    @cached_property
    def choices(self) -> tuple[str, ...] | None:
        if self.kind != "list" or not self.formulas:
            return None
        match tokens(self.formulas[0]):
            case (Text(written),) if written.startswith('"'):
                return tuple(entry.strip() for entry in written[1:-1].replace('""', '"').split(","))
        cells = self._cells(self.formulas[0])
        return None if cells is None else tuple(_spelled(cell.value) for cell in cells if cell.value not in (None, ""))

    def violation(self, content: Content) -> str | None:
        if not self._binding or content is None or isinstance(content, Formula):
            return None
        value = content.text if isinstance(content, Link) else content
        if self.choices is not None:
            listed = _spelled(value).strip().casefold() in {choice.strip().casefold() for choice in self.choices}
            return None if listed else "it takes only the entries of its drop-down list"
        bounds = [bound for formula in self.formulas if (bound := self._bound(formula)) is not None]
        if self.kind not in _KINDS or not bounds or len(bounds) < len(self.formulas):
            return None
        number = self._measure(value)
        if self._operator in _COMPARISONS:
            compare, words = _COMPARISONS[self._operator]
            fits, bounds = number is not None and compare(number, bounds[0]), bounds[:1]
        else:
            inside = self._operator == "between"
            fits = number is not None and (bounds[0] <= number <= bounds[-1]) == inside
            words = "between" if inside else "not between"
        shown = (from_serial(bound, self._sheet.book.from_1904) if self.kind == "date" else bound for bound in bounds)
        return None if fits else f"it takes only {_KINDS[self.kind]} {words} {' and '.join(map(_spelled, shown))}"

    def _measure(self, value: object) -> float | None:
        if self.kind == "textLength":
            return len(_spelled(value))
        if isinstance(value, date | time):
            return to_serial(value, self._sheet.book.from_1904)
        if isinstance(value, Decimal | int | float) and (self.kind != "whole" or value == int(value)):
            return float(value)
        return None

    def _bound(self, formula: str) -> float | None:
        with suppress(ValueError):
            return float(formula)
        cells = self._cells(formula)
        return cells[0].stored if cells and isinstance(cells[0].stored, float) else None

    def _cells(self, formula: str, depth: int = 0) -> list[Cell] | None:
        book = self._sheet.book
        indirect = re.fullmatch(r'INDIRECT\("([^"]+)"\)', formula, re.IGNORECASE)  # how a table is named in a list
        match tokens(indirect[1] if indirect else formula):
            case (Reference() as to,) if (to.top.fixed or to.is_range) and (
                sheet := book.find_sheet(to.sheet or self._sheet.name)
            ):
                return _cells_in(sheet, to.area)
            case (TableReference(_, name, columns),) if table := book.find_table(name):
                selected = table.select(columns)
                return selected and _cells_in(book.sheet(table.sheet), selected[0])
            case (Name(_, name),) if depth < 5:
                found = [
                    n for n in book.names if n.name.lower() == name.lower() and n.sheet in (None, self._sheet.name)
                ]
                return self._cells(max(found, key=lambda n: bool(n.sheet)).formula if found else f"{name}[]", depth + 1)
        return None


def _cells_in(sheet: Sheet, area: Area) -> list[Cell] | None:
    rows = sheet.grid.rows(area.top, area.bottom)
    places = [(row.number, column) for row in rows for column in row.cells if area.left <= column <= area.right]
    return [sheet.cell(*place) for place in places] if len(places) <= _MOST_CHOICES else None


def _spelled(value: object) -> str:
    return f"{float(value):.15g}" if isinstance(value, float | Decimal) else str(value)
