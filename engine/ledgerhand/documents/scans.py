"""What takes a picture of the page: OCR, QR codes, and the upright view of a scan."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ledgerhand.documents import limits
from ledgerhand.documents.geometry import area, around, common, turn_box, turned_size
from ledgerhand.documents.model import Box, Code, Page, Word
from ledgerhand.documents.ocr.cache import Sight, recall, remember
from ledgerhand.documents.ocr.scripts import read_other_scripts
from ledgerhand.documents.pages import Pages

if TYPE_CHECKING:
    from PIL.Image import Image

_OCR_PIXELS = 4_000_000  # A4 at 200 dots an inch
_LONGEST_SIDE = 16_000  # pixels


class Scans:
    """Every method takes a page as the file holds it, and answers in the coordinates of the upright page."""

    def __init__(self, pages: Pages, digest: str, cache: Path | None, languages: Sequence[str]) -> None:
        self._languages = languages
        self._pages = pages
        self._digest = digest
        self._cache = cache
        self._sights: dict[str, Sight] = {}

    def read(self, page: Page) -> Page:
        turned, words = self._first_sight(page)
        words = self._in_other_scripts(page) or words
        width, height = turned_size(page.width, page.height, turned)
        # Text that the file holds, such as a stamp, is exact where OCR is not.
        exact = [word._replace(box=turn_box(word.box, page.width, page.height, turned)) for word in page.words]
        words = (*exact, *_not_among(words, exact))
        return replace(page, width=width, height=height, words=words, turned=(page.turned + turned) % 360, pictures=())

    def reread(self, page: Page) -> tuple[Word, ...]:
        def look() -> Sight:
            from ledgerhand.documents.ocr.reading import read_upright

            scale = _scale_for(page, 1.5 * _OCR_PIXELS)
            return Sight(0, read_upright(self.draw(page, scale), scale, thorough=True))

        return self._in_other_scripts(page) or self._sight(page, "thorough", look).words

    def reread_around(self, page: Page, place: Box) -> tuple[Word, ...]:
        def look() -> Sight:
            from ledgerhand.documents.ocr.reading import read_upright

            scale, margin = _scale_for(page, 1.5 * _OCR_PIXELS), place.bottom - place.top
            left, top = max(place.left - 3 * margin, 0), max(place.top - margin, 0)
            region = Box(left, top, place.right + 3 * margin, place.bottom + margin)
            found = read_upright(self.draw(page, scale, region), scale, thorough=True)
            return Sight(0, _moved(found, region.left, region.top))

        return self._sight(page, "-".join(f"{edge:.0f}" for edge in place), look).words

    def picture_words(self, page: Page) -> tuple[Word, ...]:
        def look() -> Sight:
            from PIL import Image

            from ledgerhand.documents.ocr.reading import read_upright

            # With the rest of the page left white, OCR has little to read.
            scale = _scale_for(page, _OCR_PIXELS)
            drawn = self.draw(page, scale)
            pictures = Image.new("RGB", drawn.size, "white")
            for box in page.pictures:
                pictures.paste(drawn.crop(_pixels(box, scale)), _pixels(box, scale))
            region = around(page.pictures)
            region = Box(region.left - 10, region.top - 10, region.right + 10, region.bottom + 10)
            region = common(region, Box(0, 0, page.width, page.height))
            found = read_upright(pictures.crop(_pixels(region, scale)), scale)
            return Sight(0, _not_among(_moved(found, region.left, region.top), list(page.words)))

        return self._sight(page, "pictures", look).words

    def codes(self, page: Page) -> tuple[Code, ...]:
        import zxingcpp

        scale = _scale_for(page, _OCR_PIXELS)
        codes = []
        for found in zxingcpp.read_barcodes(
            self._pages.draw(page, scale).convert("L"), zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
        ):
            at = found.position
            corners = at.top_left, at.top_right, at.bottom_left, at.bottom_right
            box = around(Box(c.x / scale, c.y / scale, c.x / scale, c.y / scale) for c in corners)
            codes.append(Code(found.text, turn_box(box, page.width, page.height, self._turn_of(page))))
        return tuple(codes)

    def draw(self, page: Page, scale: float, region: Box | None = None) -> "Image":
        """Only the region is turned upright, as that takes longer than drawing does."""
        from PIL.Image import Resampling, Transform

        scale = min(scale, _scale_for(page, limits.PIXELS))
        image = self._pages.draw(page, scale)
        if not (turned := self._turn_of(page)):
            return image.crop(_pixels(common(region, Box(0, 0, page.width, page.height)), scale)) if region else image
        width, height = turned_size(page.width, page.height, turned)
        left, top, right, bottom = _pixels(region or Box(0, 0, width, height), scale)
        cos, sin = math.cos(math.radians(turned)), math.sin(math.radians(turned))
        x, y = left - width * scale / 2, top - height * scale / 2
        back = (cos, sin, x * cos + y * sin + image.width / 2, -sin, cos, y * cos - x * sin + image.height / 2)
        return image.transform(
            (right - left, bottom - top), Transform.AFFINE, back, Resampling.BICUBIC, fillcolor="white"
        )

    def _in_other_scripts(self, page: Page) -> tuple[Word, ...]:
        def look() -> Sight:
            scale = _scale_for(page, 2 * _OCR_PIXELS)
            return Sight(0, read_other_scripts(self.draw(page, scale), scale, self._languages))

        return self._sight(page, "+".join(self._languages), look).words if self._languages else ()

    def _turn_of(self, page: Page) -> float:
        return self._first_sight(page).turned if page.scanned else 0

    def _first_sight(self, page: Page) -> Sight:
        def look() -> Sight:
            from ledgerhand.documents.ocr.reading import read_any_way_up

            scale = _scale_for(page, _OCR_PIXELS)
            return read_any_way_up(self._pages.draw(page, scale), scale)

        return self._sight(page, "quick", look)

    def _sight(self, page: Page, manner: str, look: Callable[[], Sight]) -> Sight:
        key = f"{self._digest}-{page.number}-{manner}"
        sight = self._sights.get(key) or (self._cache and recall(self._cache, key))
        if not sight:
            sight = look()
            if self._cache:
                remember(self._cache, key, sight)
        self._sights[key] = sight
        return sight


def _scale_for(page: Page, pixels: float) -> float:
    return min(math.sqrt(pixels / (page.width * page.height)), _LONGEST_SIDE / max(page.width, page.height))


def _pixels(box: Box, scale: float) -> tuple[int, int, int, int]:
    return round(box.left * scale), round(box.top * scale), round(box.right * scale), round(box.bottom * scale)


def _moved(words: tuple[Word, ...], x: float, y: float) -> tuple[Word, ...]:
    return tuple(w._replace(box=Box(w.box.left + x, w.box.top + y, w.box.right + x, w.box.bottom + y)) for w in words)


def _not_among(words: tuple[Word, ...], known: list[Word]) -> tuple[Word, ...]:
    return tuple(
        word for word in words if sum(area(common(word.box, other.box)) for other in known) < area(word.box) / 2
    )
