"""The list of documents, in groups, with the doubtful ones first."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListView,
    QStackedWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from ledgerhand_desktop.bridge.items import Group, Item
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import count_text, money_text, tr, value_text
from ledgerhand_desktop.widgets.look import Tone, colour, icon_pixmap, scaled_font, tint
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    Button,
    EmptyState,
    Label,
    Rule,
    ToolButton,
    action,
    column,
    made,
    on_surface,
    pane_head,
    row,
)

Index = QModelIndex | QPersistentModelIndex
Heading = tuple[Group, int]
SIGNS = {
    Group.NEEDS_YOU: ("doubt", Tone.DOUBT),
    Group.READY: ("ready", Tone.GOOD),
    Group.DUPLICATE: ("duplicate", Tone.MUTED),
    Group.SET_ASIDE: ("document", Tone.MUTED),
    Group.LEFT_OUT: ("skip", Tone.MUTED),
    Group.BOOKED: ("booked", Tone.ACCENT),
}


def _texts(item: Item) -> tuple[str, str, str]:
    """Its name, its amount, and a second line."""
    reading, total = item.reading, item.reading.amount("total")
    party = reading.value("supplier")
    facts = " · ".join(filter(None, (value_text(reading.value(name)) for name in ("number", "date"))))
    second = said(item.doubts[0].reason) if item.group in (Group.NEEDS_YOU, Group.SET_ASIDE) else facts
    amount = "" if total is None else money_text(total, str(reading.value("currency") or ""))
    return str(party or reading.source.name), amount, second


class _Model(QStringListModel):
    """Qt keeps the count itself, as it asks for that once for every row that it lays out."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[Item | Heading] = []

    def show_rows(self, rows: list[Item | Heading]) -> None:
        self.setStringList([])
        self.rows = rows
        self.setStringList([""] * len(rows))

    def flags(self, index: Index) -> Qt.ItemFlag:
        selectable = index.isValid() and isinstance(self.rows[index.row()], Item)
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable if selectable else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.rows[index.row()]
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        return ", ".join((entry.group.title, *_texts(entry))) if isinstance(entry, Item) else entry[0].title


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Model, view: QListView) -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * self._view.fontMetrics().height() + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, palette, font = self._model.rows[index.row()], self._view.palette(), self._view.font()
        area, line = option.rect.adjusted(14, 6, -12, -6), self._view.fontMetrics().height()

        def write(text: str, where: QRect, tone: Tone, bold: bool = False, right: bool = False) -> int:
            painter.setFont(own := scaled_font(font, bold=bold))
            painter.setPen(colour(palette, tone))
            fitted = QFontMetrics(own).elidedText(text, Qt.TextElideMode.ElideRight, where.width())
            painter.drawText(
                where,
                Qt.TextFlag.TextSingleLine | (Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft),
                fitted,
            )
            return QFontMetrics(own).horizontalAdvance(fitted)

        if not isinstance(entry, Item):
            bottom = area.adjusted(0, line + 2, 0, 0)
            write(entry[0].title, bottom, Tone.MUTED, bold=True)
            write(count_text(entry[1]), bottom, Tone.MUTED, bold=True, right=True)
            return
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            chosen = bool(option.state & QStyle.StateFlag.State_Selected)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                colour(palette, Tone.ACCENT)
                if option.state & QStyle.StateFlag.State_HasFocus
                else Qt.GlobalColor.transparent
            )
            painter.setBrush(tint(palette, Tone.ACCENT, 0.15) if chosen else tint(palette, Tone.TEXT, 0.05))
            painter.drawRoundedRect(option.rect.adjusted(6, 1, -4, -1), 6, 6)
        sign, tone = SIGNS[entry.group]
        sign, tone = ("warning", Tone.BAD) if entry.reading.rejected == "unreadable" else (sign, tone)
        painter.drawPixmap(
            area.left(),
            area.top() + (line - 16) // 2 + 1,
            icon_pixmap(sign, colour(palette, tone), 16, self._view.devicePixelRatioF()),
        )
        name, amount, second = _texts(entry)
        top = QRect(area.left() + 24, area.top(), area.width() - 24, line)
        write(name, top.adjusted(0, 0, -write(amount, top, Tone.TEXT, right=True) - 8, 0), Tone.TEXT, bold=True)
        write(second, top.translated(0, line + 2), Tone.MUTED)


class Inbox(QWidget):
    chosen = Signal()

    def __init__(self, add: QAction) -> None:
        super().__init__()
        on_surface(self)
        self._items: Sequence[Item] = ()
        self._model = _Model(self)
        self.view = view = made(QListView(), uniformItemSizes=True, mouseTracking=True)
        view.setModel(self._model)
        view.setItemDelegate(_Painter(self._model, view))
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        view.setAccessibleName(tr("Documents"))
        view.selectionModel().selectionChanged.connect(self.chosen)
        self.search = QLineEdit(placeholderText=tr("Search a name, number, amount or group"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        self.search.textChanged.connect(lambda: self.show_items(self._items))
        action(self.search, tr("To the list"), view.setFocus, "Down")
        hint = tr("PDFs, scans, photos, e-invoices, mails, zips or whole folders.")
        self._stack = QStackedWidget()
        self._stack.addWidget(
            EmptyState("drop", tr("Drop invoices here"), hint, Button(tr("Choose files…"), add.trigger))
        )
        self._stack.addWidget(view)
        head = pane_head(Label(tr("Inbox"), bold=True), STRETCH, ToolButton("plus", add, with_text=True))
        self.setLayout(column(head, Rule(), row(self.search, margins=(10, 8, 10, 0)), self._stack, spacing=0))

    @property
    def current(self) -> Item | None:
        return self._item_at(self.view.currentIndex()) if self.view.selectionModel().hasSelection() else None

    @property
    def selected(self) -> list[Item]:
        return [item for index in self.view.selectionModel().selectedIndexes() if (item := self._item_at(index))]

    @property
    def shown(self) -> list[Item]:
        return [entry for entry in self._model.rows if isinstance(entry, Item)]

    def show_items(self, items: Sequence[Item]) -> None:
        """The chosen document stays chosen, wherever it moves to."""
        self._items, current, scrolled = items, self.current, self.view.verticalScrollBar().value()
        words = self.search.text().casefold().split()
        groups: dict[Group, list[Item]] = {group: [] for group in Group}
        for item in items:
            if not words or all(word in _searchable(item) for word in words):
                groups[item.group].append(item)
        rows: list[Item | Heading] = []
        for group, own in groups.items():
            rows += [(group, len(own)), *own] if own else []
        self._model.show_rows(rows)
        self._stack.setCurrentIndex(bool(items))
        self.search.setVisible(bool(items))
        if not (current and self.choose(current.key)) and not self.choose_first():
            self.chosen.emit()
        self.view.verticalScrollBar().setValue(scrolled)

    def choose(self, key: object) -> bool:
        at = next(
            (at for at, entry in enumerate(self._model.rows) if isinstance(entry, Item) and entry.key == key), None
        )
        if at is not None:
            self.view.selectionModel().setCurrentIndex(
                self._model.index(at), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
        return at is not None

    def choose_first(self) -> bool:
        return len(self._model.rows) > 1 and isinstance(first := self._model.rows[1], Item) and self.choose(first.key)

    def _item_at(self, index: Index) -> Item | None:
        entry = self._model.rows[index.row()] if index.isValid() else None
        return entry if isinstance(entry, Item) else None


def _searchable(item: Item) -> str:
    values = (str(field.value) for field in item.reading.fields.values())
    return " ".join((item.group.title, item.reading.source.name, *_texts(item), *values)).casefold()
