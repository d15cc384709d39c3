"""Which text of a PDF page a person can see.

Colours and the order of painting settle nearly all of it. For the rest, the page is drawn with and without that text.
"""

from collections import defaultdict
from math import ceil
from operator import sub
from typing import Any

from pypdfium2 import PdfBitmap, raw

from ledgerhand.documents.geometry import around, common
from ledgerhand.documents.model import Box
from ledgerhand.documents.pdf import calls
from ledgerhand.documents.pdf.drawing import Drawing, Ink, Shape
from ledgerhand.documents.pdf.text import Piece

_SMALLEST_TYPE = 2.5  # points, on a page no smaller than A5
_CLEAR_CONTRAST = 60  # in lightness, of 255
_FAINTEST_TRACE = 12  # the change of a pixel, of 255
_BAND = 16  # points; shapes are looked up by the horizontal bands that they cross
_MOST_PIXELS = 4_000_000


def split_by_visibility(
    page: Any, pieces: list[Piece], drawing: Drawing, frame: Box
) -> tuple[list[Piece], list[Piece]]:
    """The pieces that are seen, and those that are not."""
    band = max(_BAND, (frame.bottom - frame.top) / 200)
    bands: dict[float, list[Shape]] = defaultdict(list)
    for shape in reversed(drawing.shapes):
        box = common(shape.box, frame)
        for index in range(int(box.top // band), int(box.bottom // band) + 1):
            bands[index].append(shape)
    smallest = _SMALLEST_TYPE * min(1, (frame.bottom - frame.top) / 595)
    seen, hidden, unsure = [], [], []
    for piece in pieces:
        left, top, right, bottom = piece.box
        x, y = (left + right) / 2, (top + bottom) / 2
        ink = drawing.inks.get(piece.owner)
        if piece.size < smallest or not (frame.left <= x <= frame.right and frame.top <= y <= frame.bottom):
            hidden.append(piece)
        elif ink and _plainly_seen(x, y, ink, bands.get(y // band, [])):
            seen.append(piece)
        else:
            unsure.append(piece)
    if unsure:
        for piece, shows in zip(unsure, _leave_traces(page, unsure, frame), strict=True):
            (seen if shows else hidden).append(piece)
    return seen, hidden


def _plainly_seen(x: float, y: float, ink: Ink, topmost_first: list[Shape]) -> bool:
    order, lightness, clip = ink
    if lightness is None or not (clip.left <= x <= clip.right and clip.top <= y <= clip.bottom):
        return False
    for shape in topmost_first:
        box = shape.box
        if box.left <= x <= box.right and box.top <= y <= box.bottom:
            if shape.order > order or shape.lightness is None:
                return False
            return abs(shape.lightness - lightness) > _CLEAR_CONTRAST
    return 255 - lightness > _CLEAR_CONTRAST


def _leave_traces(page: Any, pieces: list[Piece], frame: Box) -> list[bool]:
    region = common(around(piece.box for piece in pieces), frame)
    width, height = region.right - region.left + 1, region.bottom - region.top + 1
    scale = min(1.0, (_MOST_PIXELS / (width * height)) ** 0.5)
    columns, rows = ceil(width * scale), ceil(height * scale)
    matrix = raw.FS_MATRIX(scale, 0, 0, scale, (frame.left - region.left) * scale, (frame.top - region.top) * scale)
    owners = {piece.owner for piece in pieces}
    rotation = page.get_rotation()
    page.set_rotation(0)
    with_text = _grey_pixels(page, matrix, columns, rows)
    for owner in owners:
        calls.object_set_active(owner, False)
    without = _grey_pixels(page, matrix, columns, rows)
    for owner in owners:
        calls.object_set_active(owner, True)
    page.set_rotation(rotation)

    def leaves_trace(piece: Piece) -> bool:
        box = common(piece.box, region)
        left, right = int((box.left - region.left) * scale), ceil((box.right - region.left) * scale)
        top, high = (box.top - region.top) * scale, (box.bottom - box.top) * scale
        # Not the edges, where the lines above and below leave their own traces.
        for row in range(int(top + 0.3 * high), ceil(top + 0.8 * high)):
            start = row * columns
            one, other = with_text[start + left : start + right], without[start + left : start + right]
            if one != other and max(map(abs, map(sub, one, other))) > _FAINTEST_TRACE:
                return True
        return False

    return [leaves_trace(piece) for piece in pieces]


def _grey_pixels(page: Any, matrix: Any, columns: int, rows: int) -> bytes:
    bitmap = PdfBitmap.new_native(columns, rows, raw.FPDFBitmap_Gray)
    try:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, columns, rows)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, columns, rows), 0)
        return bytes(bitmap.buffer)
    finally:
        bitmap.close()
