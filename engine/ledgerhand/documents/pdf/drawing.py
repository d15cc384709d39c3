"""What a PDF page paints, and in which order."""

from ctypes import c_float, c_uint, c_ulong
from typing import NamedTuple

from pypdfium2 import PdfMatrix, raw

from ledgerhand.documents.geometry import common
from ledgerhand.documents.model import Box
from ledgerhand.documents.pdf import calls

_EVERYWHERE = Box(-1e9, -1e9, 1e9, 1e9)
_RULE_WIDTH = 2.5  # points; a thinner shape is a rule, which neither hides text nor backs it
_RECTANGLE_SEGMENTS = 5
_FILLED_TEXT = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
_LAYER_MARK = "OC\0".encode("utf-16-le")


class Ink(NamedTuple):
    """How a text object is painted."""

    order: int
    lightness: float | None  # from 0 to 255; None where only drawing it can tell
    clip: Box


class Shape(NamedTuple):
    order: int
    box: Box
    lightness: float | None  # known only for a rectangle in one solid colour


class Drawing:
    """The objects of a page, nested forms included. Boxes are in PDF space with y turned downwards."""

    def __init__(self, page: int) -> None:
        self.inks: dict[int, Ink] = {}
        self.shapes: list[Shape] = []
        self.pictures: list[Box] = []
        self.curves = 0  # segments of filled outlines, which may be letters
        self._order = 0
        self._floats, self._float_slots = calls.slots(c_float, 6)
        self._numbers, self._number_slots = calls.slots(c_uint, 4)
        self._length = calls.slots(c_ulong, 1)
        self._clips: dict[int, Box] = {}
        objects = [calls.page_object(page, index) for index in range(calls.page_count(page))]
        self._walk(objects, None, _EVERYWHERE, plain=True)

    def _walk(self, objects: list[int], matrix: PdfMatrix | None, clip: Box, *, plain: bool) -> None:
        for handle in objects:
            self._order += 1
            kind = calls.object_type(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                known = plain and calls.text_mode(handle) in _FILLED_TEXT and not self._in_layer(handle)
                lightness = self._lightness(handle) if known else None
                self.inks[handle] = Ink(self._order, lightness, self._clip(handle, matrix, clip))
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._add_path(handle, matrix, clip, plain=plain)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                calls.object_matrix(handle, self._float_slots[0])
                inner = PdfMatrix(*self._floats)
                self._walk(
                    [calls.form_object(handle, index) for index in range(calls.form_count(handle))],
                    inner.multiply(matrix) if matrix else inner,
                    self._clip(handle, matrix, clip),
                    plain=plain and self._lightness(handle) is not None and not self._in_layer(handle),
                )
            else:
                box = common(self._bounds(handle, matrix), self._clip(handle, matrix, clip))
                self.shapes.append(Shape(self._order, box, None))
                if kind == raw.FPDF_PAGEOBJ_IMAGE:
                    self.pictures.append(box)

    def _add_path(self, handle: int, matrix: PdfMatrix | None, clip: Box, *, plain: bool) -> None:
        calls.path_mode(handle, *self._number_slots[:2])
        filled, segments = self._numbers[0], calls.path_segment_count(handle)
        if not filled and segments > 2:
            return  # a frame; a single stroke can be broad enough to cover text
        box = self._bounds(handle, matrix)
        if min(box.right - box.left, box.bottom - box.top) < _RULE_WIDTH:
            return
        if segments > _RECTANGLE_SEGMENTS:
            self.curves += segments
        known = plain and filled and segments <= _RECTANGLE_SEGMENTS
        box = common(box, self._clip(handle, matrix, clip))
        self.shapes.append(Shape(self._order, box, self._lightness(handle) if known else None))

    def _lightness(self, handle: int) -> float | None:
        if not calls.object_fill(handle, *self._number_slots):
            return 0.0 if calls.object_type(handle) == raw.FPDF_PAGEOBJ_FORM else None
        red, green, blue, opacity = self._numbers[:]
        return float(0.3 * red + 0.59 * green + 0.11 * blue) if opacity > 200 else None

    def _in_layer(self, handle: int) -> bool:
        """Optional content, which may be switched off."""
        for index in range(calls.object_mark_count(handle)):
            self._numbers[0] = 0
            calls.mark_name(calls.object_mark(handle, index), self._number_slots[0], 16, self._length[1][0])
            if bytes(self._numbers).startswith(_LAYER_MARK):
                return True
        return False

    def _bounds(self, handle: int, matrix: PdfMatrix | None) -> Box:
        calls.object_bounds(handle, *self._float_slots[:4])
        return _placed(self._floats[:4], matrix)

    def _clip(self, handle: int, matrix: PdfMatrix | None, outer: Box) -> Box:
        clip = calls.object_clip(handle)
        for path in range(calls.clip_count(clip)):
            # Objects share their clip paths, so the address of the first point names a path.
            key = calls.clip_segment(clip, path, 0)
            if key not in self._clips:
                xs, ys = [], []
                for index in range(calls.clip_segment_count(clip, path)):
                    calls.segment_point(calls.clip_segment(clip, path, index), *self._float_slots[:2])
                    xs.append(self._floats[0])
                    ys.append(self._floats[1])
                self._clips[key] = _placed([min(xs), min(ys), max(xs), max(ys)], matrix) if xs else _EVERYWHERE
            outer = self._clips[key] if outer is _EVERYWHERE else common(outer, self._clips[key])
        return outer


def _placed(bounds: list[float], matrix: PdfMatrix | None) -> Box:
    left, bottom, right, top = matrix.on_rect(*bounds) if matrix else bounds
    return Box(left, -top, right, -bottom)
