"""The main window: the welcome page or one project, and the menus."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSize, QStandardPaths, Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from ledgerhand.errors import LedgerhandError
from ledgerhand.storage import default_home
from ledgerhand_desktop.app.language import speak
from ledgerhand_desktop.app.preferences import Preferences
from ledgerhand_desktop.app.welcome import Welcome
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import ToolButton, action

if TYPE_CHECKING:
    from ledgerhand_desktop.app.project_page import ProjectPage

_USUAL_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    theme_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.project: ProjectPage | None = None
        self._may_save, problem = True, ""
        try:
            self.preferences = Preferences.load()
        except LedgerhandError as error:
            self.preferences, self._may_save = Preferences(), False
            problem = str(error)
        speak(self, self.preferences.language)
        self.welcome = welcome = Welcome()
        welcome.notice.say(problem, Tone.BAD)
        welcome.workbook_wanted.connect(self._open_workbook)
        welcome.ledger_wanted.connect(self._new_ledger)
        welcome.demo_wanted.connect(self.open_demo)
        welcome.project_chosen.connect(self.open_project)
        self._stack = QStackedWidget()
        self._stack.addWidget(welcome)
        self.setCentralWidget(self._stack)
        self.setAcceptDrops(True)
        self._add_menus()
        room = self.screen().availableSize()
        self.resize((room * 0.9).boundedTo(_USUAL_SIZE))
        if room.height() < _USUAL_SIZE.height():
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(QByteArray.fromHex(self.preferences.geometry.encode()))
        self._show_welcome()

    def open_project(self, folder: Path) -> ProjectPage | None:
        """None where another window has it, which then comes forward."""
        from ledgerhand_desktop.app.one_window import knock

        if self.project and self.project.review.folder == folder:
            return self.project
        return None if knock(folder) else self._enter(folder)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def _enter(self, folder: Path) -> ProjectPage:
        from ledgerhand_desktop.app.one_window import Door
        from ledgerhand_desktop.app.project_page import ProjectPage

        self._leave_project()
        self.project = project = ProjectPage(folder)
        self._door = Door(project)
        self._door.open_for(folder)
        self._door.knocked.connect(self.come_forward)
        project.review.engine.configure(backend=self.preferences.backend, window=int(self.winId()))
        project.assistant.head.addWidget(
            ToolButton("settings", action(project.assistant, tr("Model"), self.show_model))
        )
        if self.preferences.assistant:
            project.show_assistant.trigger()
        self._stack.setCurrentIndex(self._stack.addWidget(project))
        project.inbox.view.setFocus()
        self.setWindowTitle(f"{folder.name} – Ledgerhand")
        self.preferences.opened(folder)
        self.save_preferences()
        return project

    def open_demo(self) -> ProjectPage:
        from ledgerhand_desktop.app.demo import INBOX, new_demo

        folder = new_demo(default_home() / "demos")
        project = self._enter(folder)
        project.add([folder / INBOX])
        return project

    def take(self, paths: list[Path]) -> None:
        """What was dropped. With no project open, the workbook's folder becomes one, or else that of the rest."""
        from ledgerhand_desktop.bridge.review import WORKBOOKS

        first = next((path for path in paths if path.suffix.lower() in WORKBOOKS), paths[0])
        if project := self.project or self.open_project(first if first.is_dir() else first.parent):
            project.add(paths)

    def save_preferences(self) -> None:
        if self._may_save:
            with suppress(OSError):  # They are a convenience, and must not stand in the way of the work.
                self.preferences.save()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            event.setDropAction(Qt.DropAction.CopyAction)  # After a move, Explorer would delete the files.
            event.accept()
            self.take(paths)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.project:
            self.project.review.refresh_if_changed()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.preferences.geometry = bytes(self.saveGeometry().toHex().data()).decode()
        self._leave_project()
        self.save_preferences()
        super().closeEvent(event)

    def _add_menus(self) -> None:
        project = self.menuBar().addMenu(tr("&Project"))
        project.addAction(action(self, tr("Open a workbook…"), self._open_workbook))
        project.addAction(action(self, tr("Open a folder…"), self._open_folder))
        project.addAction(action(self, tr("Try the demo"), self.open_demo))
        project.addSeparator()
        project.addAction(action(self, tr("Settings…"), self.show_settings, "Ctrl+,"))
        project.addAction(action(self, tr("Model…"), self.show_model))
        project.addSeparator()
        project.addAction(action(self, tr("Close the project"), self._close_project, "Ctrl+W"))
        project.addAction(action(self, tr("Quit"), self.close, "Ctrl+Q"))
        helping = self.menuBar().addMenu(tr("&Help"))
        helping.addAction(action(self, tr("Keyboard"), self._show_keys, "F1"))
        logs = QUrl.fromLocalFile(default_home() / "logs")
        helping.addAction(action(self, tr("Show the log for a bug report"), lambda: QDesktopServices.openUrl(logs)))

    def show_settings(self) -> None:
        from ledgerhand_desktop.app.settings import AppSettings

        AppSettings(self).open()

    def show_model(self) -> None:
        from ledgerhand_desktop.app.model_dialog import ModelDialog

        try:
            ModelDialog(self).open()
        except LedgerhandError as error:
            (self.project or self.welcome.notice).say(str(error), Tone.BAD)

    def _show_keys(self) -> None:
        from ledgerhand_desktop.app.settings import show_keys

        show_keys(self)

    def _documents(self) -> Path:
        return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))

    def _open_workbook(self) -> None:
        from ledgerhand_desktop.app.ledger_pane import ask_for_workbook

        if (book := ask_for_workbook(self, self._documents())) and (project := self.open_project(book.parent)):
            project.review.choose_book(book)

    def _new_ledger(self) -> None:
        from ledgerhand_desktop.app.ledger_pane import ask_for_new_ledger

        if (book := ask_for_new_ledger(self, self._documents())) and (project := self.open_project(book.parent)):
            project.review.create_book(book)

    def _open_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr("Open a folder"), str(self._documents())):
            self.open_project(Path(name))

    def _close_project(self) -> None:
        self._leave_project()
        self.preferences.reopen = False
        self.save_preferences()
        self._show_welcome()

    def _leave_project(self) -> None:
        if project := self.project:
            self.project, self.preferences.assistant = None, project.show_assistant.isChecked()
            project.shut_down()
            self._door.close()
            self._stack.removeWidget(project)
            project.deleteLater()

    def _show_welcome(self) -> None:
        self.setWindowTitle("Ledgerhand")
        self.welcome.show_recent([Path(folder) for folder in self.preferences.recent])
        self._stack.setCurrentWidget(self.welcome)
