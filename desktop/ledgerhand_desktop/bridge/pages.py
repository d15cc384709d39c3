"""Pictures of pages and their words, made in the background."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QObject, QSizeF
from PySide6.QtGui import QImage

from ledgerhand.documents.model import Source, Word
from ledgerhand_desktop.bridge.worker import Failed, Worker

_A4_WIDTH = 595.0
_MOST_PIXELS = 16e6


@dataclass(frozen=True)
class PageId:
    source: Source
    digest: str  # so that a file that was replaced is drawn anew
    number: int


@dataclass(frozen=True)
class Picture:
    image: QImage
    size: QSizeF  # in points


class Pages(QObject):
    """Only the latest request is served: the person has moved on from the others."""

    def __init__(self, home: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.passwords: dict[Source, str] = {}  # never stored
        self._home = home
        self._sizes: dict[PageId, QSizeF] = {}
        self._picture = lru_cache(maxsize=4)(self._render)
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def picture(self, page: PageId, width: int, done: Callable[[Picture], object], failed: Failed) -> None:
        """The page, about `width` pixels wide."""
        self._worker.submit(lambda: self._picture(page, width), done, failed, topic="picture")

    def words(self, page: PageId, done: Callable[[tuple[Word, ...]], object], failed: Failed) -> None:
        def read() -> tuple[Word, ...]:
            from ledgerhand.documents import page_words

            return page_words(page.source, page.number, self._home, self.passwords.get(page.source)).words

        self._worker.submit(read, done, failed, topic="words")

    def close(self) -> None:
        self._worker.close()

    def _render(self, page: PageId, width: int) -> Picture:
        from ledgerhand.documents import render_page

        known = self._sizes.get(page)
        scale = width / _A4_WIDTH
        if known:
            scale = min(width / known.width(), (_MOST_PIXELS / (known.width() * known.height())) ** 0.5)
        drawn = render_page(page.source, page.number, scale, self.passwords.get(page.source), self._home)
        size = self._sizes.setdefault(page, QSizeF(drawn.width / scale, drawn.height / scale))
        if not known and abs(drawn.width - width) > 2:
            return self._render(page, width)
        pixels = drawn.convert("RGB").tobytes()
        image = QImage(pixels, drawn.width, drawn.height, 3 * drawn.width, QImage.Format.Format_RGB888)
        return Picture(image.convertToFormat(QImage.Format.Format_RGB32), size)
