"""The two neural networks: one finds lines of text, the other reads a line.

They are run directly. RapidOCR's own pipeline pads every line to 320 pixels or more, checks the direction of each,
searches at full size, and downloads whatever it misses.
"""

import math
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ledgerhand.errors import LedgerhandError
from ledgerhand.workers import core_count

Pixels = NDArray[Any]  # rows, columns, and blue, green and red

LINE_HEIGHT = 48  # pixels, as the reading network takes them
_TEXT_THRESHOLD, _LINE_THRESHOLD = 0.3, 0.5
_MARGIN = 1.6  # the network marks only the core of a line; this is the margin that it was trained with
_MOST_LINES = 3000


class Strip(NamedTuple):
    """Where a line of text lies in a picture, in pixels."""

    x: float
    y: float
    length: float
    height: float
    angle: float  # degrees clockwise from the horizontal


class Letter(NamedTuple):
    text: str
    place: float  # from 0 to 1 along the strip
    confidence: float


def _session(model: str, threads: int) -> Any:
    package = find_spec("rapidocr")
    path = Path(*(package and package.submodule_search_locations) or (), "models", model)
    if not path.is_file():
        raise LedgerhandError(f"Scans cannot be read, because {model} is missing. Install Ledgerhand again.")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # no two inputs have the same size
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # other workers need the cores
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def _finder() -> Any:
    return _session("PP-OCRv6_det_small.onnx", core_count())


@cache
def _reader() -> tuple[Any, list[str]]:
    session = _session("PP-OCRv6_rec_small.onnx", 1)  # the lines are spread over the cores instead
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _run(session: Any, pixels: Pixels) -> Pixels:
    values = np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32) / 127.5 - 1
    result: Pixels = session.run(None, {"x": values[None]})[0][0]
    return result


def find_strips(pixels: Pixels, shrink: float) -> list[Strip]:
    """The lines of text, looked for in a copy that is `shrink` times the size."""
    rows, columns = (max(32, round(side * shrink / 32) * 32) for side in pixels.shape[:2])
    likelihood = _run(_finder(), cv2.resize(pixels, (columns, rows), interpolation=cv2.INTER_AREA))[0]
    mask = cv2.dilate((likelihood > _TEXT_THRESHOLD).astype(np.uint8), np.ones((2, 2), np.uint8))
    stretch = np.array([pixels.shape[1] / columns, pixels.shape[0] / rows], np.float32)
    strips = []
    for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0][:_MOST_LINES]:
        left, top, wide, high = cv2.boundingRect(outline)
        window = np.s_[top : top + high, left : left + wide]
        if min(wide, high) < 3 or cv2.mean(likelihood[window], mask[window])[0] < _LINE_THRESHOLD:
            continue
        (x, y), (length, height), angle = cv2.minAreaRect(outline.astype(np.float32) * stretch)
        if length < height:
            length, height, angle = height, length, angle + 90
        margin = _MARGIN * length * height / (length + height)
        strips.append(Strip(x, y, length + margin, height + margin, (angle + 90) % 180 - 90))
    return strips


def read_strip(pixels: Pixels, strip: Strip, squeeze: float) -> list[Letter]:
    """The letters of a line, spaces included. Time goes with its width, which is multiplied by `squeeze`."""
    cos, sin = math.cos(math.radians(strip.angle)), math.sin(math.radians(strip.angle))
    wide, high = max(1, round(strip.length)), max(1, round(strip.height))
    x, y = strip.x - (wide * cos - high * sin) / 2 + 0.5, strip.y - (wide * sin + high * cos) / 2 + 0.5
    line = cv2.warpAffine(
        pixels,
        np.array([[cos, -sin, x], [sin, cos, y]]),
        (wide, high),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    columns = max(32, min(4000, round(wide * LINE_HEIGHT / high * squeeze / 8) * 8))
    method = cv2.INTER_AREA if high > LINE_HEIGHT else cv2.INTER_CUBIC
    session, alphabet = _reader()
    steps = _run(session, cv2.resize(line, (columns, LINE_HEIGHT), interpolation=method))
    letters: list[Letter] = []
    previous = 0
    for step, index in enumerate(steps.argmax(1).tolist()):
        confidence = float(steps[step, index])
        if index and index != previous:
            letters.append(Letter(alphabet[index], (step + 0.5) / len(steps), confidence))
        elif index and confidence > letters[-1].confidence:
            letters[-1] = letters[-1]._replace(confidence=confidence)
        previous = index
    return letters
