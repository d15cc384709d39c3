"""Open a document of any kind, with OCR where the file itself holds no text."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ledgerhand.documents import limits
from ledgerhand.documents.errors import check_page_count, too_large
from ledgerhand.documents.files import Item, fetch
from ledgerhand.documents.kinds import Kind, kind_of
from ledgerhand.documents.model import Box, Code, Document, Page, Source, Word
from ledgerhand.documents.pages import Pages
from ledgerhand.errors import UnreadableFile

if TYPE_CHECKING:
    from PIL.Image import Image

    from ledgerhand.documents.scans import Scans

_LARGEST_SIDE = 2000  # pixels


class Examiner:
    """One open document. Besides loading it, it takes the closer looks of `CloserLook`.

    `home` is the app's, which has the settings and results of OCR. `on_step` is called before each page's work.
    """

    def __init__(
        self, item: Item, home: Path | None, password: str | None = None, on_step: Callable[[], object] = bool
    ) -> None:
        if item.problem:
            raise UnreadableFile(item.problem)
        self._item = item
        self._password = password
        self._home = home
        self._on_step = on_step
        self._kind = kind_of(item.data, item.source)
        self._digest = hashlib.sha256(item.data).hexdigest()

    def document(self) -> Document:
        source, data, _ = self._item
        if self._kind is Kind.XML:
            if len(data) > limits.XML_BYTES:
                raise too_large(source, limits.XML_BYTES)
            return Document(source, self._digest, xml=(data,))
        count = len(self._pages)
        check_page_count(source, count)
        return Document(source, self._digest, tuple(map(self.page, range(1, count + 1))), self._pages.xml())

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def draw_as_stored(self, number: int, scale: float) -> "Image":
        """Without the OCR that standing it upright takes."""
        page = self._stored(number)
        return self._pages.draw(page, min(scale, _LARGEST_SIDE / max(page.width, page.height)))

    def page(self, number: int) -> Page:
        page = self._stored(number)
        return self._scans.read(page) if page.scanned else page

    def draw(self, number: int, scale: float) -> "Image":
        return self._scans.draw(self._stored(number), scale)

    def picture_words(self, page: Page) -> tuple[Word, ...]:
        return self._scans.picture_words(self._stored(page.number)) if page.pictures and not page.scanned else ()

    def codes(self, page: Page) -> tuple[Code, ...]:
        return self._scans.codes(self._stored(page.number))

    def reread(self, page: Page) -> Page:
        return replace(page, words=self._scans.reread(self._stored(page.number)), scanned=True)

    def reread_around(self, page: Page, place: Box) -> tuple[Word, ...]:
        return self._scans.reread_around(self._stored(page.number), place)

    def close(self) -> None:
        if "_pages" in vars(self):
            self._pages.close()

    def _stored(self, number: int) -> Page:
        self._on_step()
        if not 1 <= number <= len(self._pages):
            raise UnreadableFile(f"{self._item.source.name} has no page {number}.")
        return self._pages.page(number)

    @cached_property
    def _pages(self) -> Pages:
        source, data, _ = self._item
        if self._kind is Kind.PDF:
            from ledgerhand.documents.pdf import Pdf

            return Pdf(data, source, self._password)
        if self._kind is Kind.PICTURE:
            from ledgerhand.documents.pictures import Pictures

            return Pictures(data, source)
        if self._kind is Kind.XML:
            raise UnreadableFile(f"{source.name} is an XML file, which has no pages to show.")
        from ledgerhand.documents.flowing import open_flowing

        return open_flowing(data, self._kind, source)

    @cached_property
    def _scans(self) -> "Scans":
        from ledgerhand.documents.ocr.scripts import chosen_languages
        from ledgerhand.documents.scans import Scans

        # What a password protects is not left lying in the cache.
        cache = self._home / "cache" if self._home and not self._password else None
        return Scans(self._pages, self._digest, cache, chosen_languages(self._home) if self._home else ())


def page_words(source: Source, number: int, home: Path | None, password: str | None = None) -> Page:
    with closing(Examiner(fetch(source), home, password)) as examiner:
        return examiner.page(number)


def render_page(
    source: Source, number: int, scale: float, password: str | None = None, home: Path | None = None
) -> "Image":
    """The upright page in RGB, at `scale` pixels for each point of its words' boxes. Callable from any thread."""
    with closing(Examiner(fetch(source), home, password)) as examiner:
        return examiner.draw(number, scale)
