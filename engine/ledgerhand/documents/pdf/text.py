"""The characters of a PDF page, gathered into words."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from ctypes import c_double, c_float
from functools import partial
from itertools import groupby, pairwise
from math import hypot
from typing import Any, NamedTuple, cast

from pypdfium2 import raw

from ledgerhand.documents.model import Box, Word
from ledgerhand.documents.pdf import calls

# PDFium marks a hyphen at the end of a line with one of two codes, and leaves out the line break.
_HYPHEN_MARKS = "\x02\ufffe"
_UNBROKEN = re.compile(rf"[^\s{_HYPHEN_MARKS}]+[{_HYPHEN_MARKS}]?|[{_HYPHEN_MARKS}]")
_PLAIN = str.maketrans(
    dict.fromkeys(_HYPHEN_MARKS + "\xad", "-")
    | dict.fromkeys("\0\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
ASCENT, DESCENT = 0.8, 0.2  # of the type size; what fonts say of themselves is too often wrong


class Piece(NamedTuple):
    """Characters without a gap, drawn by one text object. Its box is in PDF space with y turned downwards."""

    text: str
    box: Box
    size: float
    quarter: int  # the quarter turns, clockwise, that make it read from left to right
    owner: int  # the text object
    spaced: bool  # whether the file has a space character after it


# Twice as quick as the constructors, which counts at one call for every word.
_box = cast("Callable[[tuple[float, ...]], Box]", partial(tuple.__new__, Box))
_piece = cast("Callable[[tuple[object, ...]], Piece]", partial(tuple.__new__, Piece))


def upright(box: Box, quarter: int) -> Box:
    """The box after that many clockwise quarter turns about the origin."""
    for _ in range(quarter):
        box = Box(-box.bottom, box.left, -box.top, box.right)
    return box


def main_direction(pieces: Iterable[Piece], otherwise: int) -> int:
    letters = [0] * 4
    for piece in pieces:
        letters[piece.quarter] += len(piece.text)
    return max((otherwise, *range(4)), key=letters.__getitem__)


def _characters(textpage: Any, count: int) -> str:
    """The text, with each character at the index that PDFium knows it by."""
    buffer = (raw.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(textpage, 0, count, buffer)
    text = bytes(buffer)[: 2 * max(0, written - 1)].decode("utf-16-le", "replace")
    if len(text) == count:
        return text
    codes = (raw.FPDFText_GetUnicode(textpage, index) for index in range(count))
    return "".join(chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd" for code in codes)


def _runs(handle: int, text: str) -> Iterator[tuple[int, int, int]]:
    """Start, end and text object of each stretch without white space."""
    owner_of = calls.char_object
    for match in _UNBROKEN.finditer(text):
        start, end = match.span()
        owner = owner_of(handle, start)
        if end - start == 1 or owner == owner_of(handle, end - 1):
            yield start, end, owner
            continue
        for owner, run in groupby(owner_of(handle, index) for index in range(start, end)):
            end = start + len(list(run))
            yield start, end, owner
            start = end


def read_pieces(textpage: Any, count: int) -> list[Piece]:
    text, handle = _characters(textpage, count), calls.address(textpage)
    floats, (first, _, _, _, last, _, _, _) = calls.slots(c_float, 8)
    origin, (origin_x, origin_y) = calls.slots(c_double, 2)
    pieces: list[Piece] = []
    current, size, quarter = None, 0.0, 0
    for start, end, owner in _runs(handle, text):
        if not owner:
            continue
        if owner != current:
            calls.char_matrix(handle, start, first)
            a, b, c, d = floats[:4]
            current, size = owner, calls.char_size(handle, start)
            quarter = ((0 if a > 0 else 2) if abs(a) >= abs(b) else (1 if b > 0 else 3)) ^ (2 if size < 0 else 0)
            size = abs(size * (a * d - b * c)) / (hypot(a, b) or 1)
        calls.char_box(handle, start, first)
        calls.char_box(handle, end - 1, last)
        left, top, right, bottom, left2, top2, right2, bottom2 = floats[:]
        left, right = left if left < left2 else left2, right if right > right2 else right2
        high = size
        measured = 0.5 * size < top - bottom < 3 * size
        if quarter == 0 and (measured or (pieces and not any(map(str.isalnum, text[start:end])))):
            high = size if measured else pieces[-1].size  # A dash that is drawn by itself is as flat as its ink.
            calls.char_origin(handle, start, origin_x, origin_y)
            base = -origin[1]
            box = _box((left, base - ASCENT * high, right, base + DESCENT * high))
        else:  # turned, or in a bitmap font, whose size says nothing
            box = Box(left, -max(top, top2), right, -min(bottom, bottom2))
            high = box.right - box.left if quarter % 2 else box.bottom - box.top
        spaced = text[end : end + 1].isspace() and not calls.char_is_generated(handle, end)
        pieces.append(_piece((text[start:end], box, high, quarter, owner, spaced)))
    return pieces


def _lines(pieces: list[Piece]) -> Iterator[list[Piece]]:
    line: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.bottom):
        if line and piece.box.bottom - line[0].box.bottom > 0.15 * piece.size:
            yield line
            line = []
        line.append(piece)
    if line:
        yield line


def _joined(first: Piece, second: Piece) -> Piece:
    box = Box(first.box.left, first.box.top, max(first.box.right, second.box.right), first.box.bottom)
    return Piece(first.text + second.text, box, first.size, first.quarter, second.owner, second.spaced)


def _join_touching(line: list[Piece]) -> list[Piece]:
    """Whatever the order in which they were drawn, pieces that touch are one word."""
    line.sort(key=lambda piece: piece.box.left)
    words, previous = [line[0]], line[0]
    for piece in line[1:]:
        gap = (piece.box.left - previous.box.right) / (piece.size or 1)
        if gap > 0.13:
            words.append(piece)
        elif piece.text == previous.text and piece.box.left - previous.box.left < 0.1 * piece.size:
            continue  # printed twice, to look bold
        elif gap > -0.35 and not previous.spaced and piece.size < 1.4 * previous.size < 2 * piece.size:
            words[-1] = _joined(words[-1], piece)
        else:
            words.append(piece)
        previous = piece
    return words


def _join_spaced_out(line: list[Piece]) -> Iterator[Piece]:
    """Make words of a heading that is set as I N V O I C E."""
    for single, group in groupby(line, key=lambda piece: len(piece.text) == 1 and piece.text.isalpha()):
        run = list(group)
        if not single or len(run) < 4:
            yield from run
            continue
        gaps = [second.box.left - first.box.right for first, second in pairwise(run)]
        widest = min(sorted(gaps)[len(gaps) // 2] + 0.15 * run[0].size, 0.8 * run[0].size)
        word = run[0]
        for gap, piece in zip(gaps, run[1:], strict=True):
            if gap > widest:
                yield word
            word = piece if gap > widest else _joined(word, piece)
        yield word


def _words_of_line(pieces: list[Piece]) -> Iterable[Piece]:
    words = _join_touching(pieces)
    return _join_spaced_out(words) if len(words) > 3 and sum([len(word.text) == 1 for word in words]) > 3 else words


def to_words(pieces: list[Piece], quarter: int, frame: Box) -> tuple[Word, ...]:
    """The words of a page that stands upright after `quarter` turns, and then fills `frame`."""
    words = []
    x, y = frame.left, frame.top
    for direction in {piece.quarter for piece in pieces}:
        along = [piece for piece in pieces if piece.quarter == direction]
        turns = (quarter - direction) % 4
        if direction:
            along = [piece._replace(box=upright(piece.box, direction)) for piece in along]
        for line in _lines(along):
            for piece in _words_of_line(line):
                left, top, right, bottom = upright(piece.box, turns) if turns else piece.box
                text = piece.text
                if not (text.isascii() and text.isprintable()):
                    text = unicodedata.normalize("NFC", text.translate(_PLAIN))
                if text:
                    words.append(Word(text, _box((left - x, top - y, right - x, bottom - y))))
    return tuple(words)
