"""OCR results, kept by the content of their file. Losing one costs only time."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ledgerhand.documents.model import Box, Word
from ledgerhand.errors import UnreadableFile
from ledgerhand.storage import load_record, save_record

VERSION = 1  # also raised when OCR itself changes, as the file names carry it
KEPT_PER_FOLDER = 80  # in each of 256 folders, so about 20,000 pages in all


class Sight(NamedTuple):
    turned: float  # degrees clockwise that make the picture upright
    words: tuple[Word, ...]  # on the upright picture


def recall(cache: Path, key: str) -> Sight | None:
    with suppress(UnreadableFile, LookupError, TypeError, ValueError):
        if record := load_record(_path(cache, key), VERSION):
            words = (Word(text, Box(*box), confidence) for text, box, confidence in record["words"])
            return Sight(float(record["turned"]), tuple(words))
    return None


def remember(cache: Path, key: str, sight: Sight) -> None:
    path = _path(cache, key)
    with suppress(OSError):
        save_record(path, VERSION, sight._asdict())
        newest_first = sorted(path.parent.glob("*.json"), key=lambda file: -file.stat().st_mtime)
        for file in newest_first[KEPT_PER_FOLDER:]:
            file.unlink()


def _path(cache: Path, key: str) -> Path:
    name = hashlib.sha256(f"{key}-{VERSION}".encode()).hexdigest()[:32]
    return cache / "ocr" / name[:2] / f"{name}.json"
