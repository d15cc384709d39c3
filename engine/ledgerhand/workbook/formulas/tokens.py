"""A formula cut into its references, names and functions. Joined again, the pieces are the formula."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from ledgerhand.workbook.addresses import LAST_COLUMN, LAST_ROW, Area, column_letters, column_number, unquoted

BROKEN = "#REF!"
_LETTERS, _DIGITS = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
_TOKEN = re.compile(
    rf"""
    (?P<text> "(?:[^"]|"")*+" | \#(?:N/A|DIV/0!|NAME\?|[A-Z]++!) )
    | (?P<prefix> (?: '(?:[^']|'')++' | \[\d+\] | (?:\[[^\[\]]+\])? [\w.]++ (?::[\w.]++)? ) ! )?
      (?: (?P<cells> {_LETTERS}{_DIGITS} (?::{_LETTERS}{_DIGITS})? | {_LETTERS}:{_LETTERS} | {_DIGITS}:{_DIGITS} )
          (?![\w.(\[!])
        | (?P<broken> \#REF! )
        | (?P<table> [^\W\d][\w.]*+ | \\[\w.]*+ )? (?P<columns> \[ (?: '. | \[ (?:'.|[^\]])*+ \] | [^\[\]] )*+ \] )
        | (?P<name> [^\W\d][\w.?\\]*+ | \\[\w.?\\]*+ ) (?P<call> \( )?
      )
    | [0-9.]++ (?:[Ee][+-]?[0-9]++)?
    """,
    re.VERBOSE | re.DOTALL,
)
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")


class Edge(NamedTuple):
    at: int  # 0 where a whole row or column is meant
    fixed: bool

    def moved(self, by: int) -> "Edge":
        return self if self.fixed or not self.at else Edge(self.at + by or -1, False)


class Reference(NamedTuple):
    prefix: str  # "'My sheet'!", or empty
    top: Edge
    left: Edge
    bottom: Edge
    right: Edge
    is_range: bool

    def __str__(self) -> str:
        rows, columns = (self.top.at, self.bottom.at), (self.left.at, self.right.at)
        if min(*rows, *columns) < 0 or max(rows) > LAST_ROW or max(columns) > LAST_COLUMN:
            return self.prefix + BROKEN
        first = self.prefix + _corner(self.top, self.left)
        return f"{first}:{_corner(self.bottom, self.right)}" if self.is_range else first

    @property
    def sheet(self) -> str:
        """Empty for the formula's own. "Jan:Dec" spans sheets, and "[1]Costs" is in another workbook."""
        return unquoted(self.prefix[:-1])

    @property
    def area(self) -> Area:
        top, bottom = sorted((self.top.at or 1, self.bottom.at or LAST_ROW))
        left, right = sorted((self.left.at or 1, self.right.at or LAST_COLUMN))
        return Area(top, left, bottom, right)


class TableReference(NamedTuple):
    prefix: str
    table: str  # empty inside the table itself
    columns: str  # with the brackets

    def __str__(self) -> str:
        return "".join(self)


class Name(NamedTuple):
    prefix: str
    name: str

    def __str__(self) -> str:
        return "".join(self)


class Call(NamedTuple):
    prefix: str
    name: str

    def __str__(self) -> str:
        return f"{self.prefix}{self.name}("

    @property
    def function(self) -> str:
        return re.sub(r"^(_XL\w+?\.)+", "", self.name.upper())


class Text(NamedTuple):
    """A string or an error value."""

    written: str

    def __str__(self) -> str:
        return self.written


Token = Reference | TableReference | Name | Call | Text | str  # a plain string holds operators and numbers


@lru_cache(maxsize=4096)
def tokens(formula: str) -> tuple[Token, ...]:
    found: list[Token] = []
    end = 0
    for match in _TOKEN.finditer(formula):
        if token := _token(match):
            found += filter(None, (formula[end : match.start()], token))
            end = match.end()
    return (*found, formula[end:]) if end < len(formula) else tuple(found)


def joined(pieces: Iterable[Token]) -> str:
    return "".join(map(str, pieces))


def references(formula: str) -> list[Reference]:
    return [token for token in tokens(formula) if isinstance(token, Reference)]


def with_references(formula: str, changed: Callable[[Reference], Token]) -> str:
    return joined(changed(token) if isinstance(token, Reference) else token for token in tokens(formula))


def translated(formula: str, rows: int, columns: int = 0) -> str:
    """The formula as it reads when copied that far down and to the right."""
    if not rows and not columns:
        return formula
    return with_references(
        formula,
        lambda to: Reference(
            to.prefix,
            to.top.moved(rows),
            to.left.moved(columns),
            to.bottom.moved(rows),
            to.right.moved(columns),
            to.is_range,
        ),
    )


def pattern(formula: str, row: int) -> str:
    """The same text for all the formulas of a column that were copied from each other."""

    def edge(of: Edge) -> str:
        return f"${of.at}" if of.fixed or not of.at else f"{of.at - row:+}"

    return with_references(formula, lambda to: f"{to.prefix}<{edge(to.top)} {to.left} {edge(to.bottom)} {to.right}>")


def _token(match: re.Match[str]) -> Token | None:
    prefix = match["prefix"] or ""
    if match["text"] or match["broken"]:
        return Text(match[0])
    if match["columns"]:
        return TableReference(prefix, match["table"] or "", match["columns"])
    if match["name"]:
        return Call(prefix, match["name"]) if match["call"] else Name(prefix, match["name"])
    if not match["cells"]:
        return None
    first, colon, last = match["cells"].partition(":")
    reference = Reference(prefix, *_edges(first), *_edges(last or first), bool(colon))
    # TAX2024 is a cell, but ZZZ1 can only be a name.
    return Name(prefix, match["cells"]) if str(reference).endswith(BROKEN) else reference


def _edges(corner: str) -> tuple[Edge, Edge]:
    parts = _CORNER.fullmatch(corner)
    assert parts
    row = (int(parts[4]) or -1) if parts[4] else 0
    return Edge(row, bool(parts[3])), Edge(column_number(parts[2] or ""), bool(parts[1]))


def _corner(row: Edge, column: Edge) -> str:
    letters = "$" * column.fixed + column_letters(column.at) if column.at else ""
    return letters + ("$" * row.fixed + str(row.at) if row.at else "")
