"""Word files, web pages and plain text, which have no pages of their own. They are set on plain ones."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from ledgerhand.documents import limits
from ledgerhand.documents.errors import check_page_count, reporting_damage, too_large
from ledgerhand.documents.kinds import Kind, decode_text
from ledgerhand.documents.model import Box, Page, Source, Word
from ledgerhand.documents.pages import Pages

Row = list[str]  # cells side by side, each of one or more lines
_WIDTH, _HEIGHT, _MARGIN, _SIZE, _LEADING, _GUTTER = 595, 842, 45, 9, 13, 12
_UNSEEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d]*[1-9])", re.IGNORECASE
)
_BLOCKS = ("p", "div", "br", "li", "h1", "h2", "h3", "h4", "table", "tr", "address", "section", "header", "footer")


class Flowing(Pages):
    def __init__(self, rows: Iterable[Row], hidden: list[str], source: Source) -> None:
        self._pages: list[list[Word]] = [[]]
        top = _MARGIN
        for row in rows:
            width = (_WIDTH - 2 * _MARGIN) / len(row)
            cells = [list(_wrapped(cell, width - _GUTTER)) for cell in row]
            for index in range(max(map(len, cells))):
                if top > _HEIGHT - _MARGIN:
                    self._pages.append([])
                    check_page_count(source, len(self._pages))
                    top = _MARGIN
                for position, lines in enumerate(cells):
                    left = _MARGIN + position * width
                    line = lines[index] if index < len(lines) else []
                    self._pages[-1] += (
                        Word(text, Box(left + start, top, left + end, top + _SIZE)) for text, start, end in line
                    )
                top += _LEADING
        self._hidden = tuple(Word(word, Box(0, 0, 0, 0)) for text in hidden for word in text.split())

    def __len__(self) -> int:
        return len(self._pages)

    def page(self, number: int) -> Page:
        return Page(number, _WIDTH, _HEIGHT, tuple(self._pages[number - 1]), self._hidden if number == 1 else ())

    def draw(self, page: Page, scale: float) -> Image.Image:
        image = Image.new("RGB", (round(_WIDTH * scale), round(_HEIGHT * scale)), "white")
        pen, font = ImageDraw.Draw(image), _font(_SIZE * scale)
        for word in page.words:
            pen.text((word.box.left * scale, word.box.top * scale), word.text, "black", font, "la")
        return image


def open_flowing(data: bytes, kind: Kind, source: Source) -> Flowing:
    hidden: list[str] = []
    with reporting_damage(source, "Word file" if kind is Kind.WORD else "text"):
        unpacked = (
            sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if kind is Kind.WORD
            else len(data)
        )
        if unpacked > limits.XML_BYTES:
            raise too_large(source, limits.XML_BYTES)
        if kind is Kind.WORD:
            rows = list(_word_rows(data, hidden))
        else:
            rows = list(_text_rows(decode_text(data) if kind is Kind.TEXT else _web_text(decode_text(data), hidden)))
    return Flowing(rows, hidden, source)


def _text_rows(text: str) -> Iterator[Row]:
    return (re.split(r"\t| {3,}", line.strip(" "))[:16] for line in re.sub(r"\n\s*\n", "\n\n", text).splitlines())


def _web_text(markup: str, hidden: list[str]) -> str:
    from lxml import html

    root = html.document_fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", markup))
    for element in list(root.iter("*")):
        unseen = "hidden" in element.attrib or _UNSEEN.search(element.get("style", ""))
        hidden += [element.text_content()] if unseen else []
        if (unseen or element.tag in ("script", "style", "head")) and element.getparent() is not None:
            element.drop_tree()
    for element in root.iter("*"):
        # Only a cell with no lines of its own can stand beside another.
        beside = element.tag in ("td", "th") and not any(inner.tag in ("br", "table") for inner in element.iter())
        in_cell = element.tag in ("p", "div") and any(
            outer.tag in ("td", "th") and len(outer) == 1 for outer in element.iterancestors()
        )
        mark = "\t" if beside else "\n" if element.tag in (*_BLOCKS, "td", "th") and not in_cell else ""
        element.text = re.sub(r"\s+", " ", element.text or "")
        element.tail = mark + re.sub(r"\s+", " ", element.tail or "")
    return re.sub(r"[\t ]+\n", "\n", root.text_content())


def _word_rows(data: bytes, hidden: list[str]) -> Iterator[Row]:
    import docx

    document = docx.Document(io.BytesIO(data))
    section = document.sections[0]
    for part in (section.header, document, section.footer):
        for block in part.iter_inner_content():
            if hasattr(block, "rows"):
                rows = (dict.fromkeys(cell._tc for cell in row.cells) for row in block.rows)
                yield from (
                    [_word_text(cell, hidden).replace("\t", " ") for cell in cells][:16] or [""] for cells in rows
                )
            else:
                yield from _text_rows(_word_text(block._p, hidden) or " ")


def _word_text(element: Any, hidden: list[str]) -> str:
    """With what stands in text boxes and content controls, which python-docx leaves out."""
    lines = []
    for paragraph in element.iter("{*}p"):
        if not any(outer.tag.endswith("}Fallback") for outer in paragraph.iterancestors()):
            runs = [run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph]
            unseen = [run for run in runs if run.find("{*}rPr/{*}vanish") is not None]
            hidden += [run.text or "" for run in unseen]
            lines.append("".join(run.text or "" for run in runs if run not in unseen))
    return "\n".join(lines)


def _wrapped(text: str, width: float) -> Iterator[list[tuple[str, float, float]]]:
    font = _font(_SIZE)
    for paragraph in text.split("\n"):
        line: list[tuple[str, float, float]] = []
        for word in paragraph.split():
            start, length = line[-1][2] + _SIZE / 3 if line else 0, font.getlength(word[:200])
            if line and start + length > width:
                yield line
                line, start = [], 0
            line.append((word, start, start + length))
        yield line


@cache
def _font(size: float) -> Any:
    return ImageFont.load_default(size)
