"""A document as pages of positioned words."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol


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
    turned: float = 0  # degrees by which the page, as a viewer shows it, was turned clockwise to stand upright
    pictures: tuple[Box, ...] = ()  # on a page of text: logos, letterheads and the like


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


class CloserLook(Protocol):
    """What costs too much time to find out about every page. Each method takes a page of the document."""

    def picture_words(self, page: Page) -> tuple[Word, ...]:
        """The words in the pictures of a page of text, such as the name in a logo."""

    def codes(self, page: Page) -> tuple[Code, ...]:
        """The page's QR codes."""

    def reread(self, page: Page) -> Page:
        """The page once more, by slower and more thorough OCR, in the same coordinates."""

    def reread_around(self, page: Page, place: Box) -> tuple[Word, ...]:
        """The same for one place, in a twentieth of the time."""
