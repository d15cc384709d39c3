"""The project's workbook, with the rows that booking would add, and what can be done with it."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMenu, QStackedWidget, QToolButton, QWidget

from ledgerhand_desktop.app.ledger_dialogs import HistoryDialog, SettingsDialog
from ledgerhand_desktop.bridge.review import Review
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.parts import Button, EmptyState, ToolButton, action, caption, on_surface
from ledgerhand_desktop.widgets.questions import columns_dialog
from ledgerhand_desktop.widgets.workbook_view import WorkbookView


def ask_for_workbook(parent: QWidget, folder: Path) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, tr("Open a workbook"), str(folder), "Excel (*.xlsx *.xlsm)")
    return Path(name) if name else None


def ask_for_new_ledger(parent: QWidget, folder: Path) -> Path | None:
    proposed, option = str(folder / f"{tr('Purchases')}.xlsx"), QFileDialog.Option.DontConfirmOverwrite
    name, _ = QFileDialog.getSaveFileName(parent, tr("Start a new ledger"), proposed, "Excel (*.xlsx)", options=option)
    return Path(name if name.lower().endswith(".xlsx") else f"{name}.xlsx") if name else None


class LedgerPane(QStackedWidget):
    def __init__(self, review: Review, keys_in: QWidget) -> None:
        super().__init__()
        on_surface(self)
        self._review = review
        menu = QMenu(self)
        self._name = ToolButton("sheet", action(self, tr("Workbook"), lambda: None), with_text=True)
        self._name.setMenu(menu)
        self._name.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu.addAction(action(keys_in, tr("Another workbook…"), self._choose, "Ctrl+Shift+O"))
        menu.addAction(action(self, tr("Start a new ledger…"), self._create))
        self.view = WorkbookView(
            self._name,
            ToolButton("pencil", action(keys_in, tr("Columns"), self.show_columns, "Ctrl+M"), with_text=True),
            ToolButton("settings", action(keys_in, tr("Rules"), self.show_settings, "Ctrl+L"), with_text=True),
            ToolButton("history", action(keys_in, tr("History"), self.show_history, "Ctrl+H"), with_text=True),
            ToolButton("open", action(keys_in, tr("Open in Excel"), self._open, "Ctrl+E")),
        )
        buttons = Button(tr("Choose a workbook…"), self._choose), Button(tr("Start a new ledger…"), self._create)
        self._empty = EmptyState("sheet", "", "", *buttons)
        for widget in (self._empty, self.view):
            self.addWidget(widget)

    def show_state(self) -> None:
        review = self._review
        batch, book = review.batch, review.book
        self.setCurrentWidget(self.view if review.workbook else self._empty)
        if book and not review.problem:
            self._empty.say(tr("Opening {name}…", name=book.name), "")
        else:
            self._empty.say(
                tr("Which workbook takes the invoices?"),
                said(review.problem or tr("Drop your own ledger here, or start a new one.")),
            )
        self._name.defaultAction().setText(caption(book.name) if book else tr("Workbook"))
        if (
            self.view.show_workbook(review.workbook, batch.proposal.result if batch and batch.proposal else None)
            and batch
        ):
            appended = batch.proposal.result.appended if batch.proposal else ()
            self.view.go_to(
                *appended[len(appended) // 2 if len(appended) < 8 else 2]
                if appended
                else (batch.layout.sheet, batch.layout.last_row)
            )

    def show_columns(self) -> None:
        review, book = self._review, self._review.book
        if not (book and review.batch):
            review.refresh()  # which asks, where the columns are unclear
            return
        layout = review.batch.layout
        dialog, answer = columns_dialog(self, layout)

        def save() -> None:
            roles = answer()
            review.engine.call(
                lambda session: session.choose_columns(book, layout, roles),
                lambda _: review.refresh(),
                review.failed.emit,
            )

        dialog.accepted.connect(save)
        dialog.open()

    def show_settings(self) -> None:
        review = self._review
        if book := review.book:
            review.engine.call(
                lambda session: session.settings(book),
                lambda found: SettingsDialog(self, review, book, found).open(),
                review.failed.emit,
            )

    def show_history(self) -> None:
        HistoryDialog(self, self._review).open()

    def _open(self) -> None:
        if self._review.book:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._review.book))

    def _choose(self) -> None:
        if book := ask_for_workbook(self, self._review.folder):
            self._review.choose_book(book)

    def _create(self) -> None:
        if book := ask_for_new_ledger(self, self._review.folder):
            self._review.create_book(book)
