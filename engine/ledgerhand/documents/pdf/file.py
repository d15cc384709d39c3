"""An open PDF: its pages as words or as pictures, and its XML attachments."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from ledgerhand.documents import limits
from ledgerhand.documents.errors import PasswordNeeded, reporting_damage
from ledgerhand.documents.geometry import area, common
from ledgerhand.documents.kinds import is_xml
from ledgerhand.documents.model import Box, Page, Source, Word
from ledgerhand.documents.pages import Pages
from ledgerhand.documents.pdf import calls
from ledgerhand.documents.pdf.drawing import Drawing
from ledgerhand.documents.pdf.text import main_direction, read_pieces, to_words, upright
from ledgerhand.documents.pdf.visibility import split_by_visibility
from ledgerhand.errors import UnreadableFile

if TYPE_CHECKING:
    from PIL.Image import Image

# No two calls into PDFium may overlap, whatever the document.
_PDFIUM = threading.RLock()
_ANNOTATIONS_WITH_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
_NO_CHARACTER = re.compile("[\x01-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_FEW_WORDS = 25  # a stamp, a page number, a printer's header
_SMALLEST_PICTURE = 8  # points


class Pdf(Pages):
    def __init__(self, data: bytes, source: Source, password: str | None) -> None:
        self._source = source
        self._flattened: set[int] = set()
        with _PDFIUM:
            try:
                self._file = pypdfium2.PdfDocument(data, password)
            except pypdfium2.PdfiumError as error:
                raise _refusal(source, error.err_code, password) from error
            form = self._file.get_formtype()
            if form == raw.FORMTYPE_XFA_FULL:
                self.close()
                raise UnreadableFile(f"{source.name} is a form that only Adobe Reader shows. Print it to a new PDF.")
            if form == raw.FORMTYPE_ACRO_FORM:
                self._file.init_forms()

    def __len__(self) -> int:
        with _PDFIUM:
            return len(self._file)

    def close(self) -> None:
        with _PDFIUM:
            self._file.close()

    def xml(self) -> tuple[bytes, ...]:
        found, room = [], limits.XML_BYTES
        with _PDFIUM:
            for index in range(self._file.count_attachments()):
                try:
                    data = bytes(self._file.get_attachment(index).get_data())
                except pypdfium2.PdfiumError:
                    continue  # the page is still there to be read
                if is_xml(data) and len(data) <= room:
                    found.append(data)
                    room -= len(data)
        return tuple(found)

    def page(self, number: int) -> Page:
        with self._open(number) as page:
            with closing(page.get_textpage()) as textpage:
                count = textpage.count_chars()
                if count > limits.PAGE_CHARACTERS:
                    most = f"{limits.PAGE_CHARACTERS:,}"
                    raise UnreadableFile(f"{self._source.name} has more than {most} characters on page {number}.")
                pieces = read_pieces(textpage.raw, count)
            bounds = raw.FS_RECTF()
            raw.FPDF_GetPageBoundingBox(page, bounds)
            frame = Box(bounds.left, -bounds.top, bounds.right, -bounds.bottom)
            drawing = Drawing(calls.address(page.raw))
            seen, hidden = split_by_visibility(page, pieces, drawing, frame)
            as_shown = page.get_rotation() // 90
        pictures = [common(box, frame) for box in drawing.pictures]
        quarter = main_direction(seen, as_shown)
        words = to_words(seen, quarter, upright(frame, quarter))
        if garbled := _is_garbled(words):
            words = ()
        scanned = garbled or _is_picture(len(words), sum(map(area, pictures)) / (area(frame) or 1), drawing.curves)
        frame = upright(frame, quarter)
        return Page(
            number,
            frame.right - frame.left,
            frame.bottom - frame.top,
            words,
            # A scanner's own OCR is unseen too, but nobody hid it.
            hidden=() if scanned else _not_repeated(to_words(hidden, quarter, frame), words),
            scanned=scanned,
            turned=(quarter - as_shown) % 4 * 90,
            pictures=_on_page(pictures, quarter, frame),
        )

    def draw(self, page: Page, scale: float) -> "Image":
        with self._open(page.number) as opened, closing(opened.render(scale, int(page.turned))) as bitmap:
            image: Image = bitmap.to_pil().convert("RGB")
            return image

    @contextmanager
    def _open(self, number: int) -> Iterator[Any]:
        with _PDFIUM, reporting_damage(self._source, "PDF"):
            page = self._file[number - 1]
            try:
                if number not in self._flattened and _has_typed_text(page):
                    # What was typed into a form becomes part of the page, though only in memory.
                    self._flattened.add(number)
                    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
                    page.close()
                    page = self._file[number - 1]
                yield page
            finally:
                page.close()


def _refusal(source: Source, code: int | None, password: str | None) -> UnreadableFile:
    if code == raw.FPDF_ERR_PASSWORD:
        problem = "does not open with that password" if password else "needs a password"
        return PasswordNeeded(f"{source.name} {problem}.")
    if code == raw.FPDF_ERR_SECURITY:
        return UnreadableFile(f"{source.name} is locked with a certificate. Open it and print it to a new PDF.")
    return UnreadableFile(f"{source.name} is a damaged or incomplete PDF.")


def _has_typed_text(page: Any) -> bool:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in _ANNOTATIONS_WITH_TEXT:
            return True
    return False


def _is_garbled(words: tuple[Word, ...]) -> bool:
    """Whether the fonts fail to say which letters they draw."""
    text = "".join([word.text for word in words])
    if len(_NO_CHARACTER.findall(text)) > 0.1 * len(text):
        return True
    signs = re.findall(r"[!\"#$%&'()<>?@\[\\\]^`{}]", text)
    return len(text) > 100 and len(signs) > 0.2 * len(text)


def _is_picture(words: int, pictured: float, curves: int) -> bool:
    """Whether the page's text is in a scan, a pasted photo or outlines. `pictured` is a share of the page."""
    if words < _FEW_WORDS:
        return pictured > (0.15 if words else 0.02) or curves > 1500
    return words < 2 * _FEW_WORDS and pictured > 0.6


def _not_repeated(hidden: tuple[Word, ...], seen: tuple[Word, ...]) -> tuple[Word, ...]:
    """Leave out shadows and searchable copies, which say what is printed in the same place."""
    if not hidden:
        return ()
    places: dict[str, list[Box]] = {}
    for word in seen:
        places.setdefault(word.text, []).append(word.box)
    return tuple(w for w in hidden if not any(area(common(w.box, box)) for box in places.get(w.text, ())))


def _on_page(pictures: list[Box], quarter: int, frame: Box) -> tuple[Box, ...]:
    boxes = [upright(box, quarter) for box in pictures]
    return tuple(
        Box(box.left - frame.left, box.top - frame.top, box.right - frame.left, box.bottom - frame.top)
        for box in boxes
        if min(box.right - box.left, box.bottom - box.top) >= _SMALLEST_PICTURE
    )
