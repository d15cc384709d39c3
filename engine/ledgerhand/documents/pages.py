"""What every kind of file offers once it is open."""

from typing import TYPE_CHECKING, Protocol

from ledgerhand.documents.model import Page

if TYPE_CHECKING:
    from PIL.Image import Image


class Pages(Protocol):
    def __len__(self) -> int: ...

    def page(self, number: int) -> Page:
        """The text that the file itself holds. `scanned` says that OCR has yet to read the rest."""

    def draw(self, page: Page, scale: float) -> "Image":
        """One of those pages in RGB, at `scale` pixels a point."""

    def xml(self) -> tuple[bytes, ...]:
        return ()

    def close(self) -> None:
        return
