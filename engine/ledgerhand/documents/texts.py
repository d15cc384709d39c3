"""Any document as plain text that keeps its layout, for a model and for searching."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from ledgerhand.documents import limits
from ledgerhand.documents.errors import check_page_count, reporting_damage, too_large
from ledgerhand.documents.files import fetch, unpack
from ledgerhand.documents.lines import lines_of
from ledgerhand.documents.loading import Examiner
from ledgerhand.documents.model import Page, Source
from ledgerhand.errors import LedgerhandError

if TYPE_CHECKING:
    from PIL.Image import Image

_WIDEST = 160  # characters


def laid_out(page: Page) -> str:
    """Hidden text is left out."""
    lines = lines_of(page.words, page.number)
    if not lines:
        return ""
    margin = min(line.phrases[0].box.left for line in lines)
    letter = max(
        median((word.box.right - word.box.left) / len(word.text) for word in page.words if word.text),
        page.width / _WIDEST,
    )
    texts = []
    for line in lines:
        text = ""
        for phrase in line.phrases:
            text = (text + "  " * bool(text)).ljust(round((phrase.box.left - margin) / letter)) + phrase.text
        texts.append(text)
    return "\n".join(texts)


def page_texts(
    source: Source, home: Path, pages: range | None, on_step: Callable[[], object]
) -> tuple[int, dict[int, str]]:
    """How many pages there are, and the text of those that are asked for."""
    if source.path.suffix.lower() == ".pptx":
        slides = dict(enumerate(_slides(source), 1))
        return len(slides), slides
    with closing(Examiner(fetch(source), home, on_step=on_step)) as examiner:
        count = examiner.page_count
        check_page_count(source, count)
        return count, {n: laid_out(examiner.page(n)) for n in range(1, count + 1) if pages is None or n in pages}


def all_texts(file: Path, home: Path, on_step: Callable[[], object]) -> list[tuple[str, int, str]]:
    """Of each page of everything in a file, with the attachment that it is in. What cannot be read has none."""
    found = []
    for source in [Source(file)] if file.suffix.lower() == ".pptx" else [item.source for item in unpack(file)]:
        try:
            pages = page_texts(source, home, None, on_step)[1]
        except LedgerhandError:
            continue
        found += [
            (source.name.removeprefix(file.name), number, " ".join(text.split())) for number, text in pages.items()
        ]
    return found


def page_picture(source: Source, number: int) -> "Image":
    with closing(Examiner(fetch(source), None)) as examiner:
        return examiner.draw_as_stored(number, 2)


def _slides(source: Source) -> Iterator[str]:
    import pptx

    def texts(shapes: Any) -> Iterator[str]:
        for shape in shapes:
            yield from texts(getattr(shape, "shapes", ()))
            if shape.has_text_frame:
                yield shape.text_frame.text
            elif getattr(shape, "has_table", False):
                yield from (" | ".join(cell.text for cell in row.cells) for row in shape.table.rows)

    with reporting_damage(source, "PowerPoint file"):
        if source.path.stat().st_size > limits.FILE_BYTES:
            raise too_large(source, limits.FILE_BYTES)
        data = io.BytesIO(source.path.read_bytes())
        if sum(entry.file_size for entry in zipfile.ZipFile(data).infolist()) > limits.UNPACKED_BYTES:
            raise too_large(source, limits.UNPACKED_BYTES)
        for slide in pptx.Presentation(data).slides:
            notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
            yield "\n".join([*texts(slide.shapes), *([f"Notes: {notes.text}"] if notes else [])])
