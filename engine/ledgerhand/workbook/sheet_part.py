"""A worksheet's XML, split into its grid of rows and the small frame around that."""

import re
from collections.abc import Iterator

from lxml import etree

from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import address, parse_area
from ledgerhand.workbook.grid import Grid, cut

_OPENING = re.compile(rb"<((?:[\w.-]+:)?)sheetData\b[^>]*?(/?)>")
_UNPREFIXED = re.compile(rb"(</?)(?=\w+[\s/>])")
_UNADDRESSED_ROW = re.compile(rb'<row(?! r="[1-9])')
_UNADDRESSED_CELL = re.compile(rb'<c(?! r="[A-Z])[\s/>]')
_ODD_SPELLING = re.compile(rb"<(?:row|c|f|v)\b[^>]*?(?:'|\s=|=\s|[\t\r\n])|</\w+\s")
_DECLARED = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml[^>]*?encoding=.([\w-]+)|[^\0])")


class SheetPart:
    def __init__(self, frame: bytes, grid: Grid, prefix: bytes) -> None:
        self.frame = frame  # the XML with an empty sheetData
        self.grid = grid
        self._prefix = prefix

    @classmethod
    def split(cls, data: bytes) -> "SheetPart":
        declared = _DECLARED.match(data)
        usual = declared and (declared[1] or b"utf-8").lower() == b"utf-8" and cls._split(data)
        part = usual or cls._split(_respelled(data), trusted=True)
        if not part:
            raise ValueError("a sheet has no rows element")
        return part

    @classmethod
    def _split(cls, data: bytes, trusted: bool = False) -> "SheetPart | None":
        opening = _OPENING.search(data)
        if not opening:
            return None
        prefix, start = opening[1], opening.end()
        if opening[2]:
            return cls(data, Grid([]), prefix)
        end = data.rindex(b"</%bsheetData" % prefix)
        frame = data[:start] + data[end:]
        if prefix:
            data = data[start:end].replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
            start, end = 0, len(data)
        # A writer spells all its tags alike, so the first rows tell.
        if not trusted and _ODD_SPELLING.search(data, start, start + 20_000):
            return None
        blocks = cut(data, start, end)
        lead = data[start : end - sum(map(len, blocks))]
        return cls(frame, Grid(blocks), prefix) if trusted or all(map(_is_addressed, (lead, *blocks))) else None

    def copy(self) -> "SheetPart":
        return SheetPart(self.frame, self.grid.copy(), self._prefix)

    def pieces(self) -> Iterator[bytes]:
        opening = _OPENING.search(self.frame)
        assert opening
        yield self.frame[: opening.end()].removesuffix(b"/>").removesuffix(b">") + b">"
        for block in self.grid.blocks:
            yield _UNPREFIXED.sub(rb"\g<1>" + self._prefix, block) if self._prefix else block
        yield (b"</%bsheetData>" % self._prefix if opening[2] else b"") + self.frame[opening.end() :]


def _is_addressed(rows: bytes) -> bool:
    """Whether every row and cell begins with its address, and no comment or the like stands among them."""
    if any(mark in rows and b"<" + mark in rows for mark in (b"!", b"?")):
        return False
    return not _UNADDRESSED_ROW.search(rows) and not _UNADDRESSED_CELL.search(rows)


def _respelled(data: bytes) -> bytes:
    """The same sheet with an address on every row and cell, spelled the usual way."""
    root = markup.parse(data)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number, column = int(row.get("r") or number + 1), 0
        _put_first(row, str(number))
        for cell in row.iterchildren("{*}c"):
            column = parse_area(cell.get("r", "")).left if cell.get("r") else column + 1
            _put_first(cell, address(number, column))
    return markup.serialise(root)


def _put_first(element: markup.Element, place: str) -> None:
    attributes = {"r": place} | {key: value for key, value in element.items() if key != "r"}
    element.attrib.clear()
    element.attrib.update(attributes)
