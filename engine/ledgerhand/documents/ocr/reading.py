"""From a picture of a page to its words, whichever way up it lies."""

import math
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise
from statistics import fmean, median

import numpy as np
from PIL.Image import Image, Resampling

from ledgerhand.documents.geometry import turn_point
from ledgerhand.documents.model import Box, Word
from ledgerhand.documents.ocr.cache import Sight
from ledgerhand.documents.ocr.networks import Letter, Pixels, Strip, find_strips, read_strip
from ledgerhand.workers import core_count

QUICK_SHRINK, THOROUGH_SHRINK = 0.45, 0.6  # of the picture, in which lines are looked for
QUICK_SQUEEZE = 0.8
_LEAST_CONFIDENCE = 0.5  # of a line; below it lie specks, stamps and handwriting
_TYPE_SHARE = 0.72  # of a strip's height
_LEAST_SKEW = 0.2  # degrees


def read_any_way_up(image: Image, scale: float) -> Sight:
    """`scale` is the picture's pixels per point."""
    pixels = _pixels(image)
    strips = find_strips(pixels, QUICK_SHRINK)
    slope = _slope(strips)
    if _is_upside_down(pixels, [_along(strip, slope) for strip in strips]):
        slope += 180
    turned = round(-slope % 360, 2)
    if abs(_offset(slope, 0)) > 5:  # Lines are found best where they lie level, either way up.
        upright = image.rotate(-turned, Resampling.BICUBIC, expand=True, fillcolor="white")
        return Sight(turned, read_upright(upright, scale))
    return Sight(turned, _read(pixels, [_along(strip, slope) for strip in strips], QUICK_SQUEEZE, turned, scale))


def read_upright(image: Image, scale: float, *, thorough: bool = False) -> tuple[Word, ...]:
    pixels = _pixels(image)
    strips = [_along(strip, 0) for strip in find_strips(pixels, THOROUGH_SHRINK if thorough else QUICK_SHRINK)]
    return _read(pixels, strips, 1.1 if thorough else QUICK_SQUEEZE, 0, scale)


def _pixels(image: Image) -> Pixels:
    return np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)


def _slope(strips: list[Strip]) -> float:
    """The angle at which most of the text runs, from -90 to 90 degrees."""
    long = [strip for strip in strips if strip.length > 3 * strip.height]
    if not long:
        return 0
    # Doubled, the angles of -89 and 89 degrees lie side by side, as their lines do.
    x = sum(strip.length * math.cos(math.radians(2 * strip.angle)) for strip in long)
    y = sum(strip.length * math.sin(math.radians(2 * strip.angle)) for strip in long)
    rough = math.degrees(math.atan2(y, x)) / 2
    offsets = [(_offset(strip.angle, rough), strip.length**2) for strip in long]
    middle = median(offset for offset, _ in offsets)
    near = [(offset, weight) for offset, weight in offsets if abs(offset - middle) < 2] or offsets
    slope = rough + fmean(*zip(*near, strict=True))
    square = round(slope / 90) * 90
    return square if abs(slope - square) < _LEAST_SKEW else slope


def _offset(angle: float, other: float) -> float:
    return (angle - other + 90) % 180 - 90


def _along(strip: Strip, slope: float) -> Strip:
    """The strip, to be read in the page's direction. Only a long one shows an angle of its own."""
    offset = _offset(strip.angle, slope)
    if strip.length > 2.5 * strip.height:
        return strip._replace(angle=slope + offset)
    if abs(offset) > 45:
        return strip._replace(length=strip.height, height=strip.length, angle=slope)
    return strip._replace(angle=slope)


def _is_upside_down(pixels: Pixels, strips: list[Strip]) -> bool:
    """Read a few stretches both ways, until one way is clearly the better."""
    lead = 0.0
    for strip in sorted(strips, key=lambda strip: abs(strip.length / strip.height - 7))[:8]:
        sample = strip._replace(length=min(strip.length, 7 * strip.height))
        for sign, way in (1, sample), (-1, sample._replace(angle=sample.angle + 180)):
            lead += sign * sum(letter.confidence > 0.9 for letter in read_strip(pixels, way, QUICK_SQUEEZE))
        if abs(lead) > 15:
            break
    return lead < 0


def _read(pixels: Pixels, strips: list[Strip], squeeze: float, turned: float, scale: float) -> tuple[Word, ...]:
    with ThreadPoolExecutor(core_count(), "ledgerhand-ocr") as pool:
        lines = list(pool.map(lambda strip: read_strip(pixels, strip, squeeze), strips))
    rows, columns = pixels.shape[:2]
    words = []
    for strip, letters in zip(strips, lines, strict=True):
        if not letters or fmean(letter.confidence for letter in letters) < _LEAST_CONFIDENCE:
            continue
        x, y = turn_point(strip.x, strip.y, columns, rows, turned)
        upright = strip._replace(x=x, y=y, angle=strip.angle + turned)
        for text, start, end, confidence in _split(letters, strip.height / strip.length):
            words.append(Word(text, _box(upright, start, end, scale), min(round(confidence, 3), 0.999)))
    return tuple(words)


def _split(letters: list[Letter], height: float) -> Iterator[tuple[str, float, float, float]]:
    """Each word's text, start, end and lowest confidence. `height` is a share of the strip's length, as places are."""
    steps = [second.place - first.place for first, second in pairwise(letters) if " " not in (first.text, second.text)]
    pitch = median(steps) if steps else height / 2
    spaced = letters[:1]
    for first, second in pairwise(letters):
        if second.place - first.place > max(2.6 * pitch, 0.9 * height):  # a gap that the network passed over
            spaced.append(second._replace(text=" "))
        spaced.append(second)
    for is_space, group in groupby(spaced, key=lambda letter: letter.text.isspace()):
        if not is_space:
            word = list(group)
            text = "".join(_narrow(letter.text) for letter in word)
            start, end = max(0.0, word[0].place - pitch / 2), min(1.0, word[-1].place + pitch / 2)
            yield text, start, end, min(letter.confidence for letter in word)


def _narrow(letter: str) -> str:
    """The network also reads Chinese, and at times gives its wide forms of digits and punctuation."""
    return unicodedata.normalize("NFKC", letter) if "\uff01" <= letter <= "\uffe6" else letter


def _box(strip: Strip, start: float, end: float, scale: float) -> Box:
    cos, sin = math.cos(math.radians(strip.angle)), math.sin(math.radians(strip.angle))
    wide, high = (end - start) * strip.length, strip.height * _TYPE_SHARE
    along = ((start + end) / 2 - 0.5) * strip.length
    x, y = strip.x + along * cos, strip.y
    if abs(sin) > 0.2:  # across the page's lines, as in a stamp or the margin
        y += along * sin
        wide, high = wide * abs(cos) + high * abs(sin), wide * abs(sin) + high * abs(cos)
    return Box(*(round(edge / scale, 2) for edge in (x - wide / 2, y - high / 2, x + wide / 2, y + high / 2)))
