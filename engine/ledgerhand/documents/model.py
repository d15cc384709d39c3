"""A document as pages of positioned words."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Box(NamedTuple):
    """In points, from the top left corner of the upright page."""

    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    text: str
    box: Box  # as high as its line of type, so that the words of a line share top and bottom
    confidence: float = 1.0  # below 1 where OCR read it


class Code(NamedTuple):
    """A QR code."""

    text: str
    box: Box


@dataclass(frozen=True)
class Page:
    number: int  # from 1
    width: float
    height: float
    words: tuple[Word, ...]  # what a person sees, in no particular order
    hidden: tuple[Word, ...] = ()  # in the file but not to be seen: white, tiny, covered or off the page
    scanned: bool = False
    turned: float = 0  # degrees by which the stored page was turned to stand upright


@dataclass(frozen=True)
class Source:
    """A file, or something inside one, such as a mail's attachment."""

    path: Path
    inside: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return " > ".join((self.path.name, *self.inside))


@dataclass(frozen=True)
class Document:
    source: Source
    digest: str  # SHA-256 of its bytes
    pages: tuple[Page, ...] = ()
    xml: tuple[bytes, ...] = ()  # an XML file's own bytes, or a PDF's XML attachments
