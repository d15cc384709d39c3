"""Photos, scans and faxes."""

import io

from PIL import Image, ImageOps, UnidentifiedImageError

from ledgerhand.documents import limits
from ledgerhand.documents.errors import reporting_damage
from ledgerhand.documents.model import Page, Source
from ledgerhand.documents.pages import Pages
from ledgerhand.errors import UnreadableFile

_SHORTER_SIDE = 595  # points, as on A4; what a picture says of its own size is seldom true
_FORMATS = ("JPEG", "PNG", "TIFF", "GIF", "BMP", "WEBP", "AVIF")


class Pictures(Pages):
    def __init__(self, data: bytes, source: Source) -> None:
        self._source = source
        self._decoded: tuple[int, Image.Image] | None = None
        with reporting_damage(source, "picture"):
            self._file = self._open(data)
            # The further frames of other formats are previews, depth maps or animation.
            self._count: int = getattr(self._file, "n_frames", 1) if self._file.format == "TIFF" else 1

    def __len__(self) -> int:
        return self._count

    def page(self, number: int) -> Page:
        frame = self._frame(number)
        scale = _SHORTER_SIDE / min(frame.size)
        return Page(number, frame.width * scale, frame.height * scale, (), scanned=True)

    def draw(self, page: Page, scale: float) -> Image.Image:
        size = max(1, round(page.width * scale)), max(1, round(page.height * scale))
        return self._frame(page.number).resize(size, Image.Resampling.BICUBIC, reducing_gap=2).convert("RGB")

    def close(self) -> None:
        self._file.close()

    def _open(self, data: bytes) -> Image.Image:
        if data[4:8] == b"ftyp" and data[8:12] != b"avif":
            import pi_heif

            heif = pi_heif.open_heif(io.BytesIO(data))
            self._check_size(heif.size)
            image: Image.Image = heif.to_pillow()
            return image
        try:
            return Image.open(io.BytesIO(data), formats=_FORMATS)
        except UnidentifiedImageError as error:
            raise UnreadableFile(f"{self._source.name} is a damaged or incomplete picture.") from error
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise self._too_large() from error

    def _check_size(self, size: tuple[int, int]) -> None:
        if size[0] * size[1] > limits.PIXELS:
            raise self._too_large()

    def _too_large(self) -> UnreadableFile:
        return UnreadableFile(f"{self._source.name} has more than {limits.PIXELS // 10**6} million pixels.")

    def _frame(self, number: int) -> Image.Image:
        if not self._decoded or self._decoded[0] != number:
            with reporting_damage(self._source, "picture"):
                if self._count > 1:
                    self._file.seek(number - 1)
                self._check_size(self._file.size)
                self._decoded = number, _as_seen(self._file)
        return self._decoded[1]


def _as_seen(stored: Image.Image) -> Image.Image:
    """On white paper, with square pixels, and the way up that the camera was held."""
    image = stored
    if image.mode.startswith(("I", "F")):
        image = image.convert("F")
        brightest = max(image.getextrema()[1], 1)
        image = image.point(lambda value: value * (255 / brightest))  # type: ignore[operator]
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("L" if image.mode in {"1", "L", "F"} else "RGB")
    across, down = (float(dots) for dots in stored.info.get("dpi", (1, 1)))
    if down and 1.2 < across / down < 2.2:  # a fax
        image = image.resize((image.width, round(image.height * across / down)), Image.Resampling.BICUBIC)
    image.info = stored.info
    return ImageOps.exif_transpose(image)
