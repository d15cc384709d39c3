"""A project is open in one window at most, as two would save their reviews over each other."""

import hashlib
import os
import sys
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from ledgerhand.storage import default_home, project_home

_WAIT_MS = 1000
_ANY_PROCESS = -1


def knock(folder: Path) -> bool:
    """Have the window that has this project come forward. False where there is none."""
    socket = QLocalSocket()
    if sys.platform == "win32":  # Windows lets only the program in front hand the front over.
        import ctypes

        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
    socket.connectToServer(_name(folder))
    is_there = socket.waitForConnected(_WAIT_MS)
    socket.abort()
    return is_there


class Door(QObject):
    knocked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._on_knock)

    def open_for(self, folder: Path) -> None:
        QLocalServer.removeServer(_name(folder))  # which a crash may have left
        self._server.listen(_name(folder))

    def close(self) -> None:
        self._server.close()

    def _on_knock(self) -> None:
        if socket := self._server.nextPendingConnection():
            socket.deleteLater()
        self.knocked.emit()


def _name(folder: Path) -> str:
    return f"ledgerhand-{hashlib.sha256(os.fsencode(project_home(default_home(), folder))).hexdigest()[:24]}"
