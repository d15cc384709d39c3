"""Scans in scripts that the built-in OCR does not read, such as Greek or Cyrillic. Tesseract does, where installed."""

import os
import shutil
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledgerhand.documents.model import Box, Word
from ledgerhand.errors import UnreadableFile
from ledgerhand.storage import load_record, save_record

if TYPE_CHECKING:
    from PIL.Image import Image

_VERSION = 1
_FOREIGN_SHARE = 0.2  # of the letters, from which a page counts as being in another script
_LEGIBLE = 0.8


def chosen_languages(home: Path) -> list[str]:
    """Tesseract's codes, such as ell and rus."""
    return list((load_record(home / "ocr.json", _VERSION) or {}).get("languages", ()))


def choose_languages(home: Path, languages: Sequence[str]) -> None:
    save_record(home / "ocr.json", _VERSION, {"languages": sorted(languages)})


def installed_languages() -> list[str]:
    tesseract = _tesseract()
    return sorted(set(tesseract.get_languages()) - {"osd", "eng"}) if tesseract else []


def read_other_scripts(image: "Image", scale: float, languages: Sequence[str]) -> tuple[Word, ...]:
    """Nothing where the page turns out to be in Latin letters."""
    if missing := set(languages) - set(installed_languages()):
        raise UnreadableFile(f"Tesseract or its language {min(missing)} is missing. Install it, or clear the setting.")
    table = _tesseract().image_to_data(image, "+".join([*languages, "eng"]), "--psm 11", output_type="dict")
    rows = zip(*(table[key] for key in ("text", "left", "top", "width", "height", "conf")), strict=True)
    words = tuple(
        Word(text, Box(x / scale, y / scale, (x + wide) / scale, (y + high) / scale), min(percent / 100, 0.999))
        for text, x, y, wide, high, percent in rows
        if text.strip()
    )
    letters = [letter for word in words if word.confidence > _LEGIBLE for letter in word.text if letter.isalpha()]
    foreign = sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    return words if foreign > _FOREIGN_SHARE * len(letters) else ()


def _tesseract() -> Any:
    import pytesseract

    usual = Path(os.environ.get("PROGRAMFILES", ""), "Tesseract-OCR")  # Its installer leaves PATH alone.
    program = shutil.which("tesseract") or (usual.is_absolute() and shutil.which("tesseract", path=usual))
    pytesseract.pytesseract.tesseract_cmd = program
    return pytesseract if program else None
