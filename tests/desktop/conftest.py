import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog

from ledgerhand_desktop.app.window import MainWindow
from tests.books import plain_ledger, ubl
from tests.invoices.test_reading import HEAD, SUMS, pdf


class Driver:
    """Works the window as a person would."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.window.show()

    @property
    def page(self):
        return self.window.project

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        keys = (
            Qt.DropAction.CopyAction | Qt.DropAction.MoveAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(99, 99), *keys))
        QApplication.sendEvent(self.window, dropped := QDropEvent(QPointF(99, 99), *keys))
        assert dropped.dropAction() is Qt.DropAction.CopyAction
        self.settle()

    def settle(self):
        self.qtbot.waitUntil(
            lambda: not self.page.review.engine.busy or bool(self.page.questions.dialog), timeout=90_000
        )

    def click(self, button):
        assert button.isEnabled()
        assert button.isVisible()
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        self.settle()

    def type(self, field, text):
        editor = self.page.fields.rows[field].editor
        editor.selectAll()
        self.qtbot.keyClicks(editor, text)
        self.qtbot.keyClick(editor, Qt.Key.Key_Return)
        self.settle()

    def dialog(self):
        self.qtbot.waitUntil(
            lambda: any(dialog.isVisible() for dialog in self.window.findChildren(QDialog)), timeout=30_000
        )
        return next(dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible())

    def groups(self):
        return {item.reading.source.name: item.group.name for item in self.page.inbox.shown}


@pytest.fixture
def start(qtbot):
    drivers = []
    yield lambda: drivers.append(Driver(qtbot)) or drivers[-1]
    for driver in drivers:
        driver.window.close()
        driver.window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def project(tmp_path):
    """A ledger, a good invoice, and one whose total is misprinted."""
    (inbox := tmp_path / "in").mkdir()
    (inbox / "good.xml").write_bytes(ubl("Basalt Foods GmbH", "B-1", net="10.00", currency="GBP"))
    (inbox / "wrong.pdf").write_bytes(pdf([*HEAD, *SUMS[:-1], "Total|||£210.00", "Checked|||120.00"]))
    return plain_ledger(tmp_path / "costs.xlsx"), inbox


@pytest.fixture
def app(start, project):
    driver = start()
    driver.drop(*project)
    return driver
