"""PDFium's functions that run for every word or shape of a page.

They take and give handles as plain numbers, which can key a dict and cost half as much as typed pointers.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_int, c_void_p
from typing import Any

from pypdfium2 import raw


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def _bind(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


_P = c_void_p
char_object = _bind(raw.FPDFText_GetTextObject, _P, _P, c_int)
char_box = _bind(raw.FPDFText_GetLooseCharBox, c_int, _P, c_int, _P)
char_origin = _bind(raw.FPDFText_GetCharOrigin, c_int, _P, c_int, _P, _P)
char_matrix = _bind(raw.FPDFText_GetMatrix, c_int, _P, c_int, _P)
char_size = _bind(raw.FPDFText_GetFontSize, c_double, _P, c_int)
char_is_generated = _bind(raw.FPDFText_IsGenerated, c_int, _P, c_int)

page_count = _bind(raw.FPDFPage_CountObjects, c_int, _P)
page_object = _bind(raw.FPDFPage_GetObject, _P, _P, c_int)
form_count = _bind(raw.FPDFFormObj_CountObjects, c_int, _P)
form_object = _bind(raw.FPDFFormObj_GetObject, _P, _P, ctypes.c_ulong)

object_type = _bind(raw.FPDFPageObj_GetType, c_int, _P)
object_bounds = _bind(raw.FPDFPageObj_GetBounds, c_int, _P, _P, _P, _P, _P)
object_matrix = _bind(raw.FPDFPageObj_GetMatrix, c_int, _P, _P)
object_fill = _bind(raw.FPDFPageObj_GetFillColor, c_int, _P, _P, _P, _P, _P)
object_set_active = _bind(raw.FPDFPageObj_SetIsActive, c_int, _P, c_int)
object_clip = _bind(raw.FPDFPageObj_GetClipPath, _P, _P)
object_mark_count = _bind(raw.FPDFPageObj_CountMarks, c_int, _P)
object_mark = _bind(raw.FPDFPageObj_GetMark, _P, _P, ctypes.c_ulong)
mark_name = _bind(raw.FPDFPageObjMark_GetName, c_int, _P, _P, ctypes.c_ulong, _P)
text_mode = _bind(raw.FPDFTextObj_GetTextRenderMode, c_int, _P)
path_mode = _bind(raw.FPDFPath_GetDrawMode, c_int, _P, _P, _P)
path_segment_count = _bind(raw.FPDFPath_CountSegments, c_int, _P)
clip_count = _bind(raw.FPDFClipPath_CountPaths, c_int, _P)
clip_segment_count = _bind(raw.FPDFClipPath_CountPathSegments, c_int, _P, c_int)
clip_segment = _bind(raw.FPDFClipPath_GetPathSegment, _P, _P, c_int, c_int)
segment_point = _bind(raw.FPDFPathSegment_GetPoint, c_int, _P, _P, _P)


def slots(kind: Any, count: int) -> tuple[Any, list[int]]:
    """An array for PDFium to write into, and the address of each of its items."""
    array = (kind * count)()
    return array, [ctypes.addressof(array) + index * ctypes.sizeof(kind) for index in range(count)]
