"""`ledgerhand-desktop`."""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib.resources import files
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ledgerhand.errors import LedgerhandError
from ledgerhand.storage import default_home
from ledgerhand_desktop.app.preferences import Preferences
from ledgerhand_desktop.app.theme import Theme
from ledgerhand_desktop.app.window import MainWindow


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("ledgerhand-desktop", description="Book invoices into your own Excel workbook.")
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="the project to open")
    parser.add_argument("--demo", action="store_true", help="open a fresh demo project")
    parser.add_argument("--self-test", action="store_true", help="book the demo, undo it, and exit")
    options = parser.parse_args(arguments)
    if options.folder and not options.folder.exists():
        parser.error(f"{options.folder} is not there")
    keep_responsive()
    with ExitStack() as stack:
        if options.self_test:
            import tempfile

            os.environ["LEDGERHAND_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
                os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        _keep_a_log()
        application = QApplication(sys.argv[:1])
        path = None if options.demo else options.folder.absolute() if options.folder else _last_project()
        if path and _is_open_elsewhere(path):
            return 0
        window = open_window(application)
        if options.self_test:
            from ledgerhand_desktop.app.self_test import self_test

            return self_test(window)
        application.processEvents()
        _open_first(window, path, options.demo)
        return application.exec()


def keep_responsive() -> None:
    """For the whole process, so only the app does it, and never a widget in somebody's host."""
    sys.setswitchinterval(0.00005)  # how long the engine's thread may keep the window's waiting for its turn
    gc.set_threshold(5000, 1, 5000)  # A full collection stops every thread, for a second with a large ledger.


def open_window(application: QApplication) -> MainWindow:
    application.setApplicationName("Ledgerhand")
    application.setWindowIcon(QIcon(str(files("ledgerhand_resources") / "icons" / "app.svg")))
    theme = Theme(application)
    window = MainWindow()
    theme.choose(window.preferences.theme)
    window.theme_chosen.connect(theme.choose)
    window.show()
    return window


def _last_project() -> Path | None:
    with suppress(LedgerhandError):  # The window says what is wrong.
        preferences = Preferences.load()
        return Path(preferences.recent[0]) if preferences.reopen else None
    return None


def _is_open_elsewhere(path: Path) -> bool:
    from ledgerhand_desktop.app.one_window import knock

    return knock(path.parent if path.is_file() else path)


def _open_first(window: MainWindow, path: Path | None, demo: bool) -> None:
    if demo:
        window.open_demo()
    elif path and path.is_file():
        window.take([path])
    elif path and path.is_dir():
        window.open_project(path)


def _keep_a_log() -> None:
    with suppress(OSError):
        (folder := default_home() / "logs").mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            folder / "ledgerhand.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True
        )
        logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    shown = sys.excepthook

    def log_and_show(*fault: object) -> None:
        logging.getLogger("ledgerhand").error("A fault in the window", exc_info=fault)  # type: ignore[arg-type]
        shown(*fault)  # type: ignore[arg-type]

    sys.excepthook = log_and_show
