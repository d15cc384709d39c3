"""A ledger's settings, its history, a batch's report, and a duplicate beside its twin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFileDialog, QLineEdit, QListWidget, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from ledgerhand.errors import LedgerhandError
from ledgerhand_desktop.bridge.pages import Pages
from ledgerhand_desktop.bridge.review import Review
from ledgerhand_desktop.bridge.sentences import said
from ledgerhand_desktop.bridge.wording import engine_word, money_text, time_text, tr, typed_value, value_text
from ledgerhand_desktop.widgets.dialog import Dialog, choice, form
from ledgerhand_desktop.widgets.document_pane import DocumentPane
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import Button, Callout, Label, column, made, panel, row

if TYPE_CHECKING:
    from ledgerhand.changes import Receipt
    from ledgerhand.invoices import Reading
    from ledgerhand.ledger import LedgerSettings


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, review: Review, book: Path, settings: LedgerSettings) -> None:
        from ledgerhand.invoices import FIELDS
        from ledgerhand.ledger.roles import CODES

        super().__init__(parent, tr("Settings of {name}", name=book.name), width=44)
        self._review, self._book, self._settings = review, book, settings
        self._rules = list(settings.rules)
        sheets = {sheet.name: sheet.name for sheet in review.workbook.sheets} if review.workbook else {}
        self.sheet = choice({"": tr("Find it by itself")} | sheets, review.sheet or settings.sheet)
        self.company = QLineEdit(settings.company or "", placeholderText=tr("Invoices to anybody else are held back"))
        self.currency = QLineEdit(
            settings.currency or "", placeholderText=tr("Such as EUR, where the ledger does not say")
        )
        self.closed = QLineEdit(
            value_text(settings.closed_until), placeholderText=tr("Invoices up to this day are held back")
        )
        self.filing = QLineEdit(settings.filing or "", placeholderText="Filed/{year}/{date} {supplier} {number}")
        self.earlier = QLineEdit("; ".join(settings.earlier), placeholderText=tr("Also searched for duplicates"))
        self._listing = made(
            QListWidget(), accessibleName=tr("Your coding rules"), maximumHeight=6 * self.fontMetrics().height()
        )
        self.rule_field = choice({name: engine_word(FIELDS[name].label) for name in CODES}, None)
        self.rule_parts = [
            made(QLineEdit(), placeholderText=text, accessibleName=text)
            for text in (tr("Value"), tr("Supplier"), tr("Words on it"))
        ]
        self.problem = Callout()
        fields = form(
            (tr("Sheet"), self.sheet),
            (tr("Your company"), self.company),
            (tr("Currency"), self.currency),
            (tr("Closed up to"), self.closed),
            (tr("File booked invoices as"), self.filing),
            (tr("Earlier ledgers"), panel(row(self.earlier, Button(tr("Add…"), self._add_earlier)))),
        )
        adding = row(
            self.rule_field, *self.rule_parts, Button(tr("Add"), self.add_rule), Button(tr("Remove"), self._remove_rule)
        )
        self.lay_out(
            fields,
            Label(tr("Your coding rules"), bold=True),
            self._listing,
            adding,
            self.problem,
            yes=tr("Save"),
            run=self._save,
        )
        self._list_rules()

    def add_rule(self) -> bool:
        from ledgerhand.ledger import Rule

        try:
            self._rules.append(Rule(self.rule_field.currentData(), *(part.text().strip() for part in self.rule_parts)))
        except LedgerhandError as error:
            self.problem.say(said(error), Tone.BAD)
            return False
        for part in self.rule_parts:
            part.clear()
        self._list_rules()
        return True

    def _remove_rule(self) -> None:
        if self._listing.currentRow() >= 0:
            del self._rules[self._listing.currentRow()]
            self._list_rules()

    def _list_rules(self) -> None:
        self._listing.clear()
        self._listing.addItems([rule.text for rule in self._rules])

    def _add_earlier(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self, tr("Earlier ledgers"), str(self._book.parent), "Excel (*.xlsx *.xlsm)"
        )
        self.earlier.setText("; ".join(filter(None, [self.earlier.text(), *names])))

    def _save(self) -> None:
        if self.rule_parts[0].text().strip() and not self.add_rule():
            return
        closed, book = typed_value(self.closed.text(), date), self._book
        try:
            if self.closed.text().strip() and not isinstance(closed, date):
                raise LedgerhandError(tr("Type the day like {example}.", example=value_text(date(2026, 3, 31))))
            settings = replace(
                self._settings,
                sheet=self.sheet.currentData() or None,
                company=self.company.text().strip() or None,
                currency=self.currency.text().strip() or None,
                closed_until=closed if isinstance(closed, date) else None,
                filing=self.filing.text().strip() or None,
                earlier=tuple(filter(None, map(str.strip, self.earlier.text().split(";")))),
                rules=tuple(self._rules),
            )
        except LedgerhandError as error:
            self.problem.say(said(error), Tone.BAD)
            return
        review = self._review
        review.engine.call(
            lambda session: session.save_settings(book, settings), lambda _: review.refresh(), review.failed.emit
        )
        self.accept()


class HistoryDialog(Dialog):
    def __init__(self, parent: QWidget, review: Review) -> None:
        text = tr(
            "Undo takes back one change, and keeps what you typed since. Restore brings back the whole file as it "
            "was before it. You see a preview first."
        )
        super().__init__(parent, tr("History"), text, width=46)
        self._review, self._parent = review, parent
        self._receipts: Sequence[Receipt] = list(reversed(review.history))
        self.tree = made(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True, accessibleName=tr("History"))
        self.tree.setHeaderLabels([tr("When"), tr("Change"), ""])
        for receipt in self._receipts:
            self.tree.addTopLevelItem(
                QTreeWidgetItem([time_text(receipt.time), said(receipt.label), tr("undone") if receipt.undone else ""])
            )
        self.tree.setColumnWidth(0, 11 * self.fontMetrics().height())
        self.tree.setColumnWidth(1, 24 * self.fontMetrics().height())
        self.undo_button, self.restore_button = (
            Button(tr("Undo this…"), self._undo),
            Button(tr("Restore…"), self._restore),
        )
        self.report_button = Button(tr("Report"), self._report)
        self.lay_out(self.tree, extra=(self.undo_button, self.restore_button, self.report_button))
        self.tree.currentItemChanged.connect(self._enable)
        self.tree.setCurrentIndex(self.tree.model().index(0, 0))
        self._enable()

    @property
    def _chosen(self) -> Receipt:
        return self._receipts[self.tree.currentIndex().row()]

    def _enable(self) -> None:
        self.undo_button.setEnabled(bool(self._receipts) and not self._chosen.undone)
        self.restore_button.setEnabled(bool(self._receipts))
        self.report_button.setEnabled(bool(self._receipts) and bool(self._chosen.rows))

    def _undo(self) -> None:
        number = self._chosen.id
        self._review.reverse(lambda session, book: session.undo(book, number))
        self.accept()

    def _restore(self) -> None:
        number = self._chosen.id
        self._review.reverse(lambda session, book: session.restore(book, number))
        self.accept()

    def _report(self) -> None:
        receipt, parent = self._chosen, self._parent
        self._review.engine.call(
            lambda session: session.report(receipt.path, receipt.id),
            lambda text: show_report(parent, text),
            self._review.failed.emit,
        )
        self.accept()


def show_report(parent: QWidget, text: str) -> Dialog:
    dialog = Dialog(parent, tr("Report"), width=52)
    view = made(
        QPlainTextEdit(text),
        readOnly=True,
        accessibleName=tr("Report"),
        minimumHeight=26 * dialog.fontMetrics().height(),
    )
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def copy() -> None:
        view.selectAll()
        view.copy()

    dialog.lay_out(view, extra=(Button(tr("Copy"), copy),))
    dialog.open()
    return dialog


def show_twins(parent: QWidget, home: Path, passwords: Pages, readings: Sequence[Reading]) -> Dialog:
    dialog = Dialog(parent, tr("Are these the same invoice?"), width=64)
    sides = []
    for reading in readings:
        pages = Pages(home, dialog)
        pages.passwords = passwords.passwords
        dialog.finished.connect(pages.close)
        pane = DocumentPane(pages)
        pane.setMinimumHeight(28 * dialog.fontMetrics().height())
        pane.show_reading(reading)
        total = reading.amount("total")
        facts = [value_text(reading.value(name)) for name in ("supplier", "number", "date")]
        facts += [] if total is None else [money_text(total, str(reading.value("currency") or ""))]
        sides.append(column(Label(" · ".join(filter(None, facts)), wrap=True), pane))
    dialog.lay_out(row(*sides, spacing=14))
    dialog.open()
    return dialog
