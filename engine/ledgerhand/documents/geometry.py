"""Arithmetic on boxes."""

import math
from collections.abc import Iterable

from ledgerhand.documents.model import Box


def area(box: Box) -> float:
    return max(0.0, box.right - box.left) * max(0.0, box.bottom - box.top)


def common(a: Box, b: Box) -> Box:
    """Where both lie. It has no area if they do not meet."""
    return Box(max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def turned_size(width: float, height: float, degrees: float) -> tuple[float, float]:
    """The size of the upright page that holds a turned one."""
    cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
    return width * cos + height * sin, width * sin + height * cos


def turn_point(x: float, y: float, width: float, height: float, degrees: float) -> tuple[float, float]:
    """Where a point of a page lies once the page is turned clockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    new_width, new_height = turned_size(width, height, degrees)
    x, y = x - width / 2, y - height / 2
    return x * cos - y * sin + new_width / 2, x * sin + y * cos + new_height / 2


def turn_box(box: Box, width: float, height: float, degrees: float) -> Box:
    """The box moves with the page, but is turned only by whole quarters, so that it does not grow."""
    x, y = turn_point((box.left + box.right) / 2, (box.top + box.bottom) / 2, width, height, degrees)
    wide, high = turned_size(box.right - box.left, box.bottom - box.top, round(degrees / 90) * 90)
    return Box(x - wide / 2, y - high / 2, x + wide / 2, y + high / 2)
