"""A sheet's rows, kept as the bytes that they are in the file.

They are cut into blocks, so that an edit copies one block and a copy of the grid shares all the others.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ledgerhand.workbook.addresses import LAST_ROW, column_letters, column_number

BLOCK = 65_536
_ROW_START = b'<row r="'
_ROW = re.compile(rb'<row r="(\d+)"([^>]*?)(?:/>|>(.*?)</row>)', re.DOTALL)
_ROW_TAG = re.compile(rb'<row r="(\d+)"([^>]*)>')
_CELL = rb'<c r="(%b)(\d+)"([^>]*?)(?:/>|>(.*?)</c>)'
_ANY_CELL = re.compile(_CELL % b"[A-Z]+", re.DOTALL)
_FORMULA = rb"<f\b([^>]*?)(?:/>|>([^<]*)</f>)"
_FORMULA_CELL = re.compile(rb'<c r="([A-Z]++)(\d++)"[^>]*+>\s*+' + _FORMULA)
_NUMBERED = re.compile(rb'(<(?:row|c) r="[A-Z]*)(\d+)')
FORMULA = re.compile(_FORMULA)


class RawCell(NamedTuple):
    attributes: bytes  # all but its address
    content: bytes

    @property
    def style(self) -> int:
        return int(attribute(self.attributes, b"s") or 0)


class RawFormula(NamedTuple):
    row: int
    column: int
    attributes: bytes
    text: bytes


@dataclass
class Row:
    number: int
    attributes: bytes = b""
    cells: dict[int, RawCell] = field(default_factory=dict)
    extension: bytes = b""

    def render(self) -> bytes:
        cells = b"".join(
            b'<c r="%b%d"%b%b' % (column_letters(column).encode(), self.number, attributes, _closed(content, b"c"))
            for column, (attributes, content) in sorted(self.cells.items())
        )
        # "spans" is a hint that new cells would make false.
        attributes = with_attribute(self.attributes, b"spans", None)
        return b'<row r="%d"%b%b' % (self.number, attributes, _closed(cells + self.extension, b"row"))


class Grid:
    """Every row and cell in the blocks has its address as its first attribute, and no namespace prefix."""

    def __init__(self, blocks: list[bytes]) -> None:
        self.blocks = blocks
        self._firsts = [_first_row(block) for block in blocks]
        self.changed = False

    def copy(self) -> "Grid":
        return Grid(list(self.blocks))

    @property
    def last_row(self) -> int:
        return _first_row(self.blocks[-1], self.blocks[-1].rfind(_ROW_START)) if self.blocks else 0

    def row(self, number: int) -> Row:
        """A copy, which is empty where the sheet has no such row."""
        block = self.blocks[self._block_of(number)] if 0 < number <= self.last_row else b""
        start = block.find(b'<row r="%d"' % number)
        found = _ROW.match(block, start) if start >= 0 else None
        return _parsed(found) if found else Row(number)

    def rows(self, top: int = 1, bottom: int = LAST_ROW) -> Iterator[Row]:
        for block in self.between(top, bottom):
            yield from (_parsed(found) for found in _ROW.finditer(block) if top <= int(found[1]) <= bottom)

    def row_attributes(self, having: bytes) -> dict[int, bytes]:
        tags = (tag for block in self.blocks if having in block for tag in _ROW_TAG.findall(block))
        return {int(number): attributes for number, attributes in tags if having in attributes}

    def column(self, column: int, top: int, bottom: int) -> Iterator[tuple[int, bytes, bytes]]:
        """The row, attributes and content of each cell that has any."""
        pattern = re.compile(_CELL % column_letters(column).encode(), re.DOTALL)
        for block in self.between(top, bottom):
            for _, digits, attributes, content in pattern.findall(block):
                if content and top <= (row := int(digits)) <= bottom:
                    yield row, attributes, content

    def formulas(
        self, top: int = 1, bottom: int = LAST_ROW, worth: Callable[[bytes], object] = bool
    ) -> Iterator[RawFormula]:
        """Those of every block that reaches into these rows and is worth the look."""
        for block in self.between(top, bottom):
            if b"<f" in block and worth(block):
                for letters, row, attributes, text in _FORMULA_CELL.findall(block):
                    yield RawFormula(int(row), column_number(letters), attributes, text)

    def between(self, top: int, bottom: int) -> list[bytes]:
        return self.blocks[self._block_of(top) : self._block_of(bottom) + 1]

    def put(self, *rows: Row) -> None:
        """Replace or add rows that follow each other."""
        self._splice(rows[0].number, rows[-1].number, b"".join(row.render() for row in rows))

    def shift(self, first: int, count: int) -> None:
        """Insert empty rows before `first`, or with a negative count delete rows from there on."""
        if count < 0:
            self._splice(first, first - count - 1, b"")

        def renumbered(found: re.Match[bytes]) -> bytes:
            row = int(found[2])
            return b"%b%d" % (found[1], row + count) if row >= first else found[0]

        for index in range(self._block_of(first), len(self.blocks)):
            self.blocks[index] = _NUMBERED.sub(renumbered, self.blocks[index])
            self._firsts[index] = _first_row(self.blocks[index])
        self.changed = True

    def _splice(self, top: int, bottom: int, rows: bytes) -> None:
        span = slice(self._block_of(top), self._block_of(bottom) + 1)
        old = self.blocks[span] or [b""]
        joined = old[0][: _offset_of(old[0], top)] + rows + old[-1][_offset_of(old[-1], bottom + 1) :]
        self.blocks[span] = blocks = cut(joined, 0, len(joined))
        self._firsts[span] = map(_first_row, blocks)
        self.changed = True

    def _block_of(self, row: int) -> int:
        return max(bisect_right(self._firsts, row) - 1, 0)


def cut(data: bytes, start: int, end: int) -> list[bytes]:
    blocks = []
    start = data.find(_ROW_START, start, end)
    while 0 <= start < end:
        following = data.find(_ROW_START, start + BLOCK, end) if end - start > 2 * BLOCK else -1
        blocks.append(data[start : following if following >= 0 else end])
        start = following
    return blocks


def attribute(attributes: bytes, name: bytes) -> bytes | None:
    _, found, rest = attributes.partition(b' %b="' % name)
    return rest[: rest.index(b'"')] if found else None


def with_attribute(attributes: bytes, name: bytes, value: bytes | None) -> bytes:
    head, found, rest = attributes.partition(b' %b="' % name)
    tail = rest[rest.index(b'"') + 1 :] if found else b""
    return head + (b"" if value is None else b' %b="%b"' % (name, value)) + tail


def _offset_of(block: bytes, row: int) -> int:
    """Where that row, or else the next one, starts."""
    low, high = 0, len(block)
    while low < high:
        start = block.rfind(_ROW_START, low, (low + high) // 2 + len(_ROW_START))
        if _first_row(block, start) >= row:
            high = start
        elif (low := block.find(_ROW_START, start + 1)) < 0:
            return len(block)
    return low


def _first_row(block: bytes, start: int = 0) -> int:
    start += len(_ROW_START)
    return int(block[start : block.index(b'"', start)])


def _parsed(row: re.Match[bytes]) -> Row:
    inner = row[3] or b""
    cells = {column_number(letters): RawCell(*rest) for letters, _, *rest in _ANY_CELL.findall(inner)}
    extended = inner.rstrip().endswith(b"</extLst>")
    return Row(int(row[1]), row[2], cells, inner[inner.rfind(b"<extLst") :] if extended else b"")


def _closed(content: bytes, tag: bytes) -> bytes:
    return b">%b</%b>" % (content, tag) if content else b"/>"
