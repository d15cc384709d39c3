"""One worksheet, for reading."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING

from ledgerhand.errors import UnreadableFile
from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import Area, column_number, parse_area
from ledgerhand.workbook.cells import Cell, Stored, stored_value
from ledgerhand.workbook.formulas.tokens import translated
from ledgerhand.workbook.grid import FORMULA, Grid, RawCell, RawFormula, Row, attribute
from ledgerhand.workbook.tables import Table

if TYPE_CHECKING:
    from ledgerhand.workbook.book import Workbook
    from ledgerhand.workbook.edits import Content
    from ledgerhand.workbook.validation import Validation

MOST_CELLS = 30_000_000
_FILLED = re.compile(rb'<c r="([A-Z]++)(\d++)"[^>]*+(?<!/)>')
_WIDE = re.compile(rb'<c r="[A-Z]{2}')
_REMEMBERED_ROWS = 2000


class Sheet:
    def __init__(self, book: Workbook, name: str, part: str, hidden: bool) -> None:
        self.book = book
        self.name = name
        self.part = part
        self.hidden = hidden
        self.earlier_values: list[list[object]] = []  # of the sheet that this one was made from
        self._rows: dict[int, Row] = {}

    def cell(self, row: int, column: int) -> Cell:
        with self.book.package.reading(f"the sheet {self.name}"):
            found = self._row(row)
            raw = found.cells.get(column)
            style = self.book.styles[self.style_at(found, column)]
            stored = self.stored(*raw) if raw else None
            formula = self.formula_in(raw, row, column) if raw else None
            return Cell(stored, formula, style, self.links.get((row, column)), self.book.from_1904)

    def values(self) -> list[list[object]]:
        """Every value from A1 on, with "" for none, as calamine reads the saved file. Do not change the lists."""
        return self._values

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The last row and the last column that hold something."""
        last_row, letters = 0, set()
        for block in self.grid.blocks:
            if filled := _FILLED.findall(block):
                last_row = int(filled[-1][1])
                letters |= {column for column, _ in filled}
        return last_row, max(map(column_number, letters), default=0)

    @property
    def last_row(self) -> int:
        return self.extent[0]

    @property
    def last_column(self) -> int:
        return self.extent[1]

    @cached_property
    def tables(self) -> list[Table]:
        package = self.book.package
        with package.reading(f"a table on {self.name}"):
            return [Table.read(package.xml(part), self.name, part) for part in package.related(self.part, "table")]

    @cached_property
    def merges(self) -> list[Area]:
        with self.book.package.reading(f"the sheet {self.name}"):
            return [parse_area(merge.get("ref", "")) for merge in self.frame.iterfind("{*}mergeCells/{*}mergeCell")]

    @cached_property
    def arrays(self) -> list[Area]:
        """The cells of each array formula and data table."""
        found = self.grid.formulas(
            worth=lambda block: _holds(block, b"array", b"y") or _holds(block, b"dataTable", b"T")
        )
        return [area for formula in found if (area := array_area(formula))]

    @cached_property
    def pivots(self) -> list[Area]:
        package = self.book.package
        roots = map(package.xml, package.related(self.part, "pivotTable"))
        return [parse_area(place.get("ref", "")) for root in roots for place in root.iterfind("{*}location")]

    @cached_property
    def validations(self) -> list[Validation]:
        from ledgerhand.workbook.validation import Validation

        with self.book.package.reading(f"a validation on {self.name}"):
            return [Validation(self, rule) for rule in self.frame.iter("{*}dataValidation")]

    def choices(self, row: int, column: int) -> tuple[str, ...] | None:
        """The entries of the cell's drop-down list."""
        return next((rule.choices for rule in self.validations if rule.covers(row, column)), None)

    def violation(self, row: int, column: int, content: Content) -> str | None:
        """Why the cell's validation would turn this content down."""
        return next((rule.violation(content) for rule in self.validations if rule.covers(row, column)), None)

    @property
    def protection(self) -> markup.Element | None:
        found = self.frame.find("{*}sheetProtection")
        return found if markup.is_on(found, "sheet") else None

    @property
    def frozen(self) -> tuple[int, int]:
        """How many rows and columns stay in view."""
        pane = self.frame.find("{*}sheetViews/{*}sheetView/{*}pane")
        if pane is None or not pane.get("state", "").startswith("frozen"):
            return 0, 0
        return int(float(pane.get("ySplit", 0))), int(float(pane.get("xSplit", 0)))

    def column_width(self, column: int) -> float:
        """In characters; 0 for a hidden column."""
        settings = self._column(column)
        return 0 if settings.get("hidden") in ("1", "true") else float(settings.get("width", 9.14))

    @cached_property
    def hidden_rows(self) -> frozenset[int]:
        tags = self.grid.row_attributes(b' hidden="')
        return frozenset(row for row, tag in tags.items() if attribute(tag, b"hidden") in (b"1", b"true"))

    def prepare(self) -> None:
        """Work out now what showing the sheet would otherwise have to wait for."""
        for fact in ("extent", "shared", "links", "merges", "tables"):
            getattr(self, fact)
        _ = self.cell(1, 1).text

    # What the editor and the calculator build on

    @property
    def grid(self) -> Grid:
        return self.book.package.sheet(self.part).grid

    @property
    def frame(self) -> markup.Element:
        self.book.package.sheet(self.part)
        return self.book.package.xml(self.part)

    def stored(self, attributes: bytes, content: bytes) -> Stored:
        return stored_value(attributes, content, self.book.strings, self.book.from_1904)

    def style_at(self, row: Row, column: int) -> int:
        if column in row.cells:
            return row.cells[column].style
        if attribute(row.attributes, b"customFormat") in (b"1", b"true"):
            return int(attribute(row.attributes, b"s") or 0)
        return int(self._column(column).get("style", 0))

    def formula_in(self, cell: RawCell, row: int, column: int) -> str | None:
        found = FORMULA.search(cell.content)
        return found and self.spelled_out(RawFormula(row, column, found[1], found[2] or b""))

    def spelled_out(self, formula: RawFormula) -> str | None:
        if formula.text:
            return markup.unescape(formula.text)
        if b'"shared"' in formula.attributes and (group := self.shared.get(attribute(formula.attributes, b"si"))):
            master = group[0]
            return translated(markup.unescape(master.text), formula.row - master.row, formula.column - master.column)
        return "TABLE()" if b'"dataTable"' in formula.attributes else None

    @cached_property
    def shared(self) -> dict[bytes | None, list[RawFormula]]:
        """The cells of each shared formula, led by the one that has its text."""
        groups: dict[bytes | None, list[RawFormula]] = defaultdict(list)
        for formula in self.grid.formulas(worth=lambda block: _holds(block, b'"shared"', b"h")):
            if b'"shared"' in formula.attributes:
                groups[attribute(formula.attributes, b"si")].append(formula)
        led = {key: sorted(cells, key=lambda cell: not cell.text) for key, cells in groups.items()}
        return {key: cells for key, cells in led.items() if cells[0].text}

    def hand_values_to(self, later: Sheet) -> None:
        later.earlier_values = vars(self).get("_values", [])

    def forget(self, *names: str) -> None:
        """After an edit of a draft: drop these, or all, of the facts that were worked out."""
        for name in names or [name for name, fact in vars(Sheet).items() if isinstance(fact, cached_property)]:
            self.__dict__.pop(name, None)

    def _row(self, number: int) -> Row:
        if self.grid.changed:
            return self.grid.row(number)
        if len(self._rows) > _REMEMBERED_ROWS:
            self._rows = {}
        return self._rows.get(number) or self._rows.setdefault(number, self.grid.row(number))

    def _column(self, column: int) -> dict[str, str]:
        return next((settings for first, last, settings in self._columns if first <= column <= last), {})

    @cached_property
    def _columns(self) -> list[tuple[int, int, dict[str, str]]]:
        columns = self.frame.iterfind("{*}cols/{*}col")
        return [(int(column.get("min", 0)), int(column.get("max", 0)), dict(column.items())) for column in columns]

    @cached_property
    def links(self) -> dict[tuple[int, int], str]:
        links = self.frame.findall("{*}hyperlinks/{*}hyperlink")
        targets = {link.id: link.target for link in self.book.package.relations(self.part)} if links else {}
        return {
            parse_area(link.get("ref", ""))[:2]: targets.get(markup.link_id(link)) or f"#{link.get('location', '')}"
            for link in links
        }

    @cached_property
    def _values(self) -> list[list[object]]:
        grid = self.grid
        # calamine sets memory aside for every cell of the rectangle, filled or not.
        if any(_WIDE.search(block) for block in grid.blocks) and self.last_row * self.last_column > MOST_CELLS:
            corner = Area(*self.extent, *self.extent)
            raise UnreadableFile(
                f"{self.name} in {self.book.name} reaches to {corner}, which is more than {MOST_CELLS:,} cells. "
                "Delete the stray cells far below or beside the data."
            )
        if not grid.blocks:
            return []
        # Rows that an edit left alone are shared. Else each preview would hold, and later free, a copy of them all.
        earlier, self.earlier_values = self.earlier_values, []
        pairs = zip(self.book.read_values(self.name), chain(earlier, repeat(None)), strict=False)
        return [known if known is not None and known == row else row for row, known in pairs]


def _holds(block: bytes, word: bytes, rare_letter: bytes) -> bool:
    """One byte is looked for ten times as fast as a word."""
    return rare_letter in block and word in block


def array_area(formula: RawFormula) -> Area | None:
    if attribute(formula.attributes, b"t") not in (b"array", b"dataTable"):
        return None
    cells = attribute(formula.attributes, b"ref")
    return parse_area(cells.decode()) if cells else Area(formula.row, formula.column, formula.row, formula.column)
