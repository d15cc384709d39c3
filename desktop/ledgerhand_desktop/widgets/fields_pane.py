"""The chosen invoice's values, for checking and correcting. Enter accepts one and goes to the next in doubt."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from ledgerhand.errors import LedgerhandError
from ledgerhand_desktop.bridge.items import Group, Item
from ledgerhand_desktop.bridge.picking import Pick
from ledgerhand_desktop.bridge.review import Review
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import engine_word, plural, tr, typed_value, value_text
from ledgerhand_desktop.widgets.field_row import FieldRow
from ledgerhand_desktop.widgets.inbox import SIGNS
from ledgerhand_desktop.widgets.line_items import LineItems
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    Button,
    Callout,
    Label,
    Rule,
    Sign,
    column,
    on_surface,
    pane_head,
    panel,
    row,
)

_ALWAYS = ("supplier", "number", "date", "currency", "net", "tax", "total")


class FieldsPane(QWidget):
    pointed = Signal(str)  # the field that has the focus
    finished = Signal()  # the person is done with this invoice
    twin_wanted = Signal()

    def __init__(self, review: Review) -> None:
        super().__init__()
        on_surface(self)
        self._review = review
        self._item: Item | None = None
        self._all = False
        self.rows: dict[str, FieldRow] = {}
        self._sign, self._state = Sign(), Label(muted=True)
        self._verdict = Callout()
        self._twin = Button(tr("Compare"), self.twin_wanted.emit, flat=True)
        self._verdict.buttons.addWidget(self._twin)
        self._form = column(spacing=4)
        self.more_button = Button("", self._toggle, flat=True)
        self.lines = LineItems()
        self._body = panel(
            column(
                self._verdict, self._form, row(self.more_button, STRETCH), self.lines, STRETCH, margins=(14, 10, 12, 8)
            )
        )
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(holder := panel(column(self._body)))
        on_surface(holder)
        self.accept_button, self.skip_button = Button("", self._accept_all), Button("", self._skip, flat=True)
        head = pane_head(self._sign, 2, self._state, STRETCH, self.skip_button, self.accept_button)
        self.setLayout(column(head, Rule(), self._scroll, spacing=0))
        self.show_item(None)
        review.changed.connect(self._build_ahead, Qt.ConnectionType.SingleShotConnection)

    def show_item(self, item: Item | None) -> None:
        is_other = not (item and self._item and item.key == self._item.key)
        self._item = item
        self._body.setVisible(item is not None)
        self._state.setText(item.group.title if item else tr("Values"))
        self._sign.setVisible(item is not None)
        self._show_buttons(item)
        if item is None:
            return
        self._build()
        self._sign.show_as(*SIGNS[item.group])
        for name in self.rows:
            self._show_field(item, name, is_other)
        general = [said(doubt.reason) for doubt in item.doubts if doubt.field not in self.rows]
        if item.booked:
            general = [tr("Booked in row {row} of {sheet}.", row=item.booked.rows[0], sheet=item.booked.sheet)]
        self._verdict.say(" ".join(general), Tone.DOUBT if item.group is Group.NEEDS_YOU else Tone.MUTED)
        self._twin.setVisible(bool(item.entry and item.doubts and (item.entry.twin or item.group is Group.DUPLICATE)))
        lines = item.reading.lines
        more = plural(len(lines), "All values and {count} line item", "All values and {count} line items")
        self.more_button.setText(tr("Show less") if self._all else more if lines else tr("All values"))
        self.more_button.setVisible(item.reading.rejected != "unreadable")
        self.lines.show_lines(lines if self._all else ())
        if is_other:
            self._scroll.verticalScrollBar().setValue(0)

    def focus_doubt(self) -> bool:
        """On the first field in doubt, or else on the button that accepts what no field is about."""
        doubts = self._item.doubts if self._item and self._item.group is Group.NEEDS_YOU else ()
        name = next((name for name in self.rows if any(doubt.field == name for doubt in doubts)), None)
        if name:
            self.focus_field(name)
        elif doubts:
            (self.accept_button if self.accept_button.isVisible() else self.skip_button).setFocus()
        return bool(doubts)

    def focus_field(self, name: str) -> None:
        if field := self.rows.get(name):
            field.show()
            field.editor.setFocus()
            field.editor.selectAll()
            self._body.layout().activate()  # type: ignore[union-attr]
            self._scroll.ensureWidgetVisible(field, 0, 30)
            self.pointed.emit(name)

    def fill(self, name: str, picks: Sequence[Pick]) -> bool:
        """False where the field does not take it, which it then says."""
        try:
            if self._item and not self._item.booked:
                self._review.correct(self._item, name, picks)
                self._show_field(self._item, name, True)
        except LedgerhandError as error:
            self.rows[name].doubt.say(said(error), Tone.BAD)
            return False
        return True

    def _build(self, most: int | None = None) -> None:
        from ledgerhand.invoices import FIELDS

        for name in list(FIELDS)[len(self.rows) :][:most]:
            self.rows[name] = field = FieldRow(engine_word(FIELDS[name].label))
            field.editor.focused.connect(partial(self.pointed.emit, name))
            field.editor.entered.connect(partial(self._on_enter, name))
            field.editor.left.connect(partial(self._take_typed, name))
            self._form.addWidget(field)
            field.ensurePolished()
        if len(self.rows) < len(FIELDS):
            QTimer.singleShot(5, self, self._build_ahead)

    def _build_ahead(self) -> None:
        """Bit by bit, so that the first invoice does not hold the window up."""
        self._build(most=1)

    def _show_field(self, item: Item, name: str, is_other: bool) -> None:
        field, widget = item.reading.fields.get(name), self.rows[name]
        suggestion = item.entry.coding.get(name) if item.entry else None
        reasons = [said(doubt.reason) for doubt in item.doubts if doubt.field == name]
        layout = self._review.batch and self._review.batch.layout
        has_column = bool(
            layout and (field or not item.booked) and any(not column.computed for column in layout.having(name))
        )
        wanted = (
            self._all
            or reasons
            or suggestion
            or has_column
            or (name in _ALWAYS and item.reading.rejected != "unreadable")
        )
        widget.setVisible(bool(wanted or widget.editor.hasFocus()))
        text = value_text(field.value) if field else str(suggestion.value) if suggestion else ""
        widget.show_text(text.replace("_", " ") if name in ("kind", "tax_treatment") else text, is_other)
        widget.editor.setReadOnly(bool(item.booked))
        if reasons:
            sign = ("doubt", Tone.DOUBT, tr("In doubt"))
        elif field and not field.sure:
            sign = ("info", Tone.MUTED, said(field.note) or tr("Not proven"))
        else:
            sign = ("check", Tone.GOOD, tr("Proven")) if text else ("", Tone.MUTED, "")
        note = suggestion.reason if suggestion and not (reasons or field) else ""
        widget.show_state(
            sign, reasons, said(note.partition(", ")[2] or note), suggestion.choices if suggestion else ()
        )

    def _show_buttons(self, item: Item | None) -> None:
        group = item.group if item else None
        acceptable = bool(item and item.doubts and all(doubt.acceptable for doubt in item.doubts))
        self.accept_button.setVisible(acceptable and group in (Group.NEEDS_YOU, Group.DUPLICATE))
        self.accept_button.setText(tr("Book it anyway") if group is Group.DUPLICATE else tr("Accept"))
        self.skip_button.setVisible(group in (Group.NEEDS_YOU, Group.READY, Group.LEFT_OUT, Group.BOOKED))
        texts = {Group.LEFT_OUT: tr("Take back in"), Group.BOOKED: tr("Unbook…")}
        self.skip_button.setText(texts.get(group, tr("Leave out")) if group is not None else "")

    def _take_typed(self, name: str) -> bool:
        from ledgerhand.invoices import FIELDS

        widget = self.rows[name]
        if not widget.is_edited:
            return True
        text = widget.editor.text()
        local = None if name == "exchange_rate" else typed_value(text, FIELDS[name].type)
        return self.fill(name, [Pick(text if local is None else str(local))])

    def _on_enter(self, name: str) -> None:
        item, edited = self._item, self.rows[name].is_edited
        if not item or (item.group not in (Group.NEEDS_YOU, Group.READY, Group.SET_ASIDE) and not edited):
            return
        if edited and not self._take_typed(name):
            return
        if not edited and any(doubt.field == name for doubt in item.doubts):
            self._review.accept([item], lambda doubt: doubt.field == name)
        if not self.focus_doubt():
            self.finished.emit()

    def _accept_all(self) -> None:
        if self._item:
            self._review.accept([self._item])
            if not self.focus_doubt():
                self.finished.emit()

    def _skip(self) -> None:
        item = self._item
        if item and (booked := item.booked):
            self._review.reverse(lambda session, book: session.unbook(book, booked.sheet, booked.rows[0]))
        elif item:
            self._review.leave_out([item], not item.left_out)
            if not item.left_out:
                self.finished.emit()

    def _toggle(self) -> None:
        self._all = not self._all
        self.show_item(self._item)
