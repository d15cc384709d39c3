"""A document's pages, with the places of its values marked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from ledgerhand.documents.model import Box, Word
from ledgerhand.errors import LedgerhandError
from ledgerhand_desktop.bridge import picking
from ledgerhand_desktop.bridge.pages import PageId, Pages, Picture
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import engine_word, tr
from ledgerhand_desktop.widgets.page_view import Mark, PageView
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    EmptyState,
    Label,
    Rule,
    ShortLabel,
    ToolButton,
    action,
    column,
    on_surface,
    pane_head,
)

if TYPE_CHECKING:
    from ledgerhand.invoices.model import Line, Reading

_SHARPEN_MS = 90


class DocumentPane(QWidget):
    picked = Signal(str, list)  # a field, and the Picks that the click can mean

    def __init__(self, pages: Pages, keys_in: QWidget | None = None) -> None:
        super().__init__()
        on_surface(self)
        self._pages = pages
        self._reading: Reading | None = None
        self._page: PageId | None = None
        self._field = ""
        self._doubted: set[str | None] = set()
        self._editable = False
        self.view = view = PageView()
        view.setAccessibleName(tr("The page"))
        view.word_clicked.connect(self._on_click)
        view.area_dragged.connect(self._on_drag)
        self._sharpening = QTimer(self, singleShot=True, interval=_SHARPEN_MS)
        self._sharpening.timeout.connect(self._draw)
        view.scale_changed.connect(self._sharpen)
        self._empty = EmptyState("document")
        self._stack = QStackedWidget()
        for widget in (self._empty, view):
            self._stack.addWidget(widget)
        self._name, self._position = ShortLabel(bold=True), Label(muted=True)
        owner = keys_in or self
        self._turning = [
            ToolButton("left", action(owner, tr("Previous page"), lambda: self._turn(-1), "Ctrl+PgUp")),
            ToolButton("right", action(owner, tr("Next page"), lambda: self._turn(1), "Ctrl+PgDown")),
        ]
        self._tools = [
            ToolButton("minus", action(owner, tr("Zoom out"), lambda: view.zoom_to(view.zoom / 1.25), "Ctrl+-")),
            ToolButton(
                "plus", action(owner, tr("Zoom in"), lambda: view.zoom_to(view.zoom * 1.25), "Ctrl++", "Ctrl+=")
            ),
            ToolButton("fit", action(owner, tr("Whole page or page width"), self._fit, "Ctrl+0")),
            ToolButton("rotate", action(owner, tr("Rotate"), view.turn, "Ctrl+R")),
        ]
        head = pane_head(self._name, STRETCH, self._turning[0], self._position, self._turning[1], *self._tools)
        self.setLayout(column(head, Rule(), self._stack, spacing=0))
        self.show_reading(None)

    @property
    def page_number(self) -> int:
        return self._page.number if self._page else 0

    def show_reading(
        self, reading: Reading | None, doubted: set[str | None] | None = None, editable: bool = False
    ) -> None:
        same = reading and self._reading and (reading.key, reading.digest) == (self._reading.key, self._reading.digest)
        self._reading, self._doubted, self._editable = reading, doubted or set(), editable
        self._name.setText(reading.source.name if reading else tr("Invoice"))
        if not same:
            self._field, self.view.turns, self._page = "", 0, None
            self._open(reading.pages[0] if reading and reading.pages else 0)
        self._mark()

    def point_at(self, name: str) -> None:
        self._field = name
        field = self._reading and self._reading.fields.get(name)
        if field and field.page and field.page != self.page_number:
            self._open(field.page)
        self._mark()
        self.view.scroll_to_chosen()

    def point_at_line(self, line: Line) -> None:
        self._field = ""
        if line.page and line.page != self.page_number:
            self._open(line.page)
        self._mark(*[Mark(line.box, chosen=True)] if line.box else ())
        self.view.scroll_to_chosen()

    def _open(self, number: int) -> None:
        reading = self._reading
        pages = reading.pages if reading else ()
        for button in self._turning:
            button.setVisible(len(pages) > 1)
        for button in self._tools:
            button.setVisible(bool(pages))
        self._position.setText(f"{number} / {max(pages)}" if len(pages) > 1 else "")
        if not (reading and number):
            if reading is None:
                self._say(
                    tr("No invoice is chosen"), tr("Its page appears here, with each value marked where it was read.")
                )
            elif reading.rejected:
                self._say(tr("There is no page to show"), " ".join(said(doubt.reason) for doubt in reading.doubts))
            else:
                self._say(
                    tr("An electronic invoice"),
                    tr("It has no page. Its values are exactly those that the supplier sent."),
                )
            return
        self._page = PageId(reading.source, reading.digest, number)
        self.view.words = ()
        self.view.show_picture(None)  # The last page must not stand beside this invoice's values.
        self._stack.setCurrentWidget(self.view)
        self._draw()

    def _draw(self) -> None:
        page = self._page

        def drawn(picture: Picture) -> None:
            if page and page == self._page:
                first = self.view.picture is None
                self.view.show_picture(picture)
                if first:
                    self.view.verticalScrollBar().setValue(self.view.verticalScrollBar().minimum())
                    self.view.scroll_to_chosen()
                    self._pages.words(page, read, lambda _: None)

        def read(words: tuple[Word, ...]) -> None:
            if page == self._page:
                self.view.words = words

        def failed(error: LedgerhandError) -> None:
            if page == self._page:
                self._say(tr("The page cannot be shown"), said(error))

        if page:
            self._pages.picture(page, self.view.wanted_width, drawn, failed)

    def _sharpen(self) -> None:
        picture = self.view.picture
        if (
            picture
            and abs(picture.image.width() - self.view.wanted_width) > 2
            and picture.image.width() * picture.image.height() < 15e6
        ):
            self._sharpening.start()

    def _say(self, title: str, text: str) -> None:
        self._empty.say(title, text)
        self._stack.setCurrentWidget(self._empty)

    def _mark(self, *others: Mark) -> None:
        from ledgerhand.invoices.model import FIELDS

        fields = self._reading.fields.items() if self._reading else ()
        marked = [(name, field.box) for name, field in fields if field.box and field.page == self.page_number]
        main = ("supplier", "number", "date", "net", "tax", "total", self._field, *self._doubted)
        self.view.show_marks(
            [*others, *(Mark(box, name in self._doubted, name == self._field) for name, box in marked if name in main)]
        )
        can_pick = self._editable and self._field and FIELDS[self._field].printed
        self.view.pick_hint = tr("Use as: {field}", field=engine_word(FIELDS[self._field].label)) if can_pick else ""

    def _turn(self, by: int) -> None:
        if self._reading and self.page_number + by in self._reading.pages:
            self._open(self.page_number + by)
            self._mark()

    def _fit(self) -> None:
        self.view.zoom_to_whole_page() if self.view.zoom == 1 else self.view.zoom_to(1)

    def _on_click(self, word: Word) -> None:
        from ledgerhand.invoices.model import FIELDS

        self.picked.emit(
            self._field, picking.clicked(self.view.words, word, self.page_number, self._field, FIELDS[self._field].type)
        )

    def _on_drag(self, area: Box) -> None:
        if picks := picking.dragged(self.view.words, area, self.page_number):
            self.picked.emit(self._field, picks)
