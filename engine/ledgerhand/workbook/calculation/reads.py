"""What a formula reads, with its names and tables turned into plain references."""

from functools import cached_property
from typing import NamedTuple

from ledgerhand.workbook.addresses import LAST_COLUMN, LAST_ROW, Area, quoted, unquoted
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.calculation.dialect import respelled
from ledgerhand.workbook.formulas.tokens import (
    BROKEN,
    Call,
    Edge,
    Name,
    Reference,
    TableReference,
    Text,
    Token,
    joined,
    tokens,
)
from ledgerhand.workbook.sheet import Sheet

_DEEPEST_NAME = 16
_MOST_PIECES = 20_000
_UNKNOWN = Call("", "UNRESOLVED")  # No calculator knows it, so the result is left to Excel.


class Read(NamedTuple):
    """Its rows count from the formula's own where they are not fixed."""

    sheet: str
    top: Edge
    bottom: Edge
    left: int
    right: int

    def area(self, row: int) -> Area:
        top, bottom = sorted(edge.at if edge.fixed else row + edge.at for edge in (self.top, self.bottom))
        return Area(max(top, 1), self.left, min(bottom, LAST_ROW), self.right)

    def readers(self, row: int) -> tuple[int, int]:
        """The first and the last row from which it reaches that row."""
        top, bottom = self.top, self.bottom
        if (top.fixed and row < top.at) or (bottom.fixed and row > bottom.at):
            return 1, 0
        return 1 if bottom.fixed else row - bottom.at, LAST_ROW if top.fixed else row - top.at


class Resolved(NamedTuple):
    text: str  # for the calculator
    reads: tuple[Read, ...]
    functions: frozenset[str]


class Resolver:
    def __init__(self, book: Workbook) -> None:
        self._book = book

    def resolve(self, formula: str, sheet: Sheet, row: int, column: int) -> Resolved:
        pieces = self._expanded(formula, sheet, row, column, 0)
        functions = frozenset(piece.function for piece in pieces if isinstance(piece, Call))
        reads = [
            Read(source.name, *_rows(piece, row), piece.area.left, piece.area.right)
            for piece in pieces
            if isinstance(piece, Reference)
            for source in (self._book.sheets_in(piece.sheet) if piece.sheet else [sheet])
        ]
        # Where these lead shows only once they are calculated.
        if functions & {"OFFSET", "ANCHORARRAY"} or any(isinstance(piece, str) and ":" in piece for piece in pieces):
            reads += [_all_of(name) for name in {read.sheet for read in reads}]
        if "INDIRECT" in functions:
            reads += [_all_of(other.name) for other in self._book.sheets]
        if any(
            isinstance(piece, Reference) and piece.sheet and not self._book.sheets_in(piece.sheet) for piece in pieces
        ):
            functions |= {_UNKNOWN.name}
        over_sheets = "INDIRECT" in functions or any(isinstance(to, Reference) and ":" in to.sheet for to in pieces)
        text = respelled(pieces, self._book) if over_sheets else joined(pieces)
        return Resolved(text, tuple(dict.fromkeys(reads)), functions)

    def _expanded(self, formula: str, sheet: Sheet, row: int, column: int, depth: int) -> list[Token]:
        pieces: list[Token] = []
        for piece in tokens(formula):
            meant = isinstance(piece, Name | Call) and self._meaning(piece, sheet)
            if depth > _DEEPEST_NAME or len(pieces) > _MOST_PIECES:
                return [*pieces, _UNKNOWN, ")"]
            if isinstance(piece, TableReference):
                pieces.append(self._in_table(piece, sheet, row, column))
            elif meant:
                inner = self._expanded(meant, sheet, row, column, depth + 1)
                pieces += inner if len(inner) == 1 else ["(", *inner, ")"]
                pieces += [_UNKNOWN] * isinstance(piece, Call)  # a named LAMBDA
            elif isinstance(piece, Name) and self._book.find_table(piece.name):
                pieces.append(self._in_table(TableReference("", piece.name, "[]"), sheet, row, column))
            elif isinstance(piece, Reference) and pieces and str(pieces[-1]).upper() == "_XLFN.ANCHORARRAY(":
                pieces[-1:] = self._spilled_from(piece, sheet) or [pieces[-1], piece]
            elif isinstance(piece, Reference) and depth:
                pieces.append(_seen_from(piece, row, column))
            else:
                pieces.append(piece)
        return pieces

    def _spilled_from(self, anchor: Reference, sheet: Sheet) -> list[Token]:
        home = self._book.find_sheet(anchor.sheet or sheet.name)
        for area in home.arrays if home else ():
            if area[:2] == anchor.area[:2]:
                return [
                    "(",
                    anchor._replace(bottom=Edge(area.bottom, True), right=Edge(area.right, True), is_range=True),
                ]
        return []

    def _meaning(self, name: Name | Call, sheet: Sheet) -> str | None:
        home = self._book.find_sheet(unquoted(name.prefix[:-1])) or sheet
        return self._names.get((name.name.lower(), home.name)) or self._names.get((name.name.lower(), None))

    @cached_property
    def _names(self) -> dict[tuple[str, str | None], str]:
        return {(entry.name.lower(), entry.sheet): entry.formula for entry in self._book.names}

    def _in_table(self, to: TableReference, sheet: Sheet, row: int, column: int) -> Token:
        around = (table for table in sheet.tables if table.area.holds(row, column))
        table = self._book.find_table(to.table) if to.table else next(around, None)
        selected = table and table.select(to.columns.replace("[@[", "[[#This Row],[").replace("[@", "[[#This Row],["))
        if not (table and selected):
            return Text(BROKEN)
        area, own_row = selected
        top, bottom = (Edge(row, False),) * 2 if own_row else (Edge(area.top, True), Edge(area.bottom, True))
        is_range = top != bottom or area.left != area.right
        return Reference(
            f"{quoted(table.sheet)}!", top, Edge(area.left, True), bottom, Edge(area.right, True), is_range
        )


def _rows(to: Reference, row: int) -> tuple[Edge, Edge]:
    if not to.top.at:
        return Edge(1, True), Edge(LAST_ROW, True)
    top, bottom = sorted((to.top, to.bottom), key=lambda edge: (edge.at, not edge.fixed))
    top, bottom = (edge if edge.fixed else Edge(edge.at - row, False) for edge in (top, bottom))
    return top, bottom


def _all_of(sheet: str) -> Read:
    return Read(sheet, Edge(1, True), Edge(LAST_ROW, True), 1, LAST_COLUMN)


def _seen_from(to: Reference, row: int, column: int) -> Reference:
    """A name's relative reference is written as seen from A1, and wraps around the sheet's edge."""

    def wrapped(edge: Edge, by: int, size: int) -> Edge:
        return edge if edge.fixed or not edge.at else Edge((edge.at + by - 2) % size + 1, False)

    rows = [wrapped(edge, row, LAST_ROW) for edge in (to.top, to.bottom)]
    columns = [wrapped(edge, column, LAST_COLUMN) for edge in (to.left, to.right)]
    return Reference(to.prefix, rows[0], columns[0], rows[1], columns[1], to.is_range)
