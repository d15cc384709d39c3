"""What the app keeps on this computer, and how much room that takes."""

import shutil
from pathlib import Path

from PySide6.QtCore import QLocale, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from ledgerhand.changes.backups import KEEP_DAYS
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.bridge.worker import Worker
from ledgerhand_desktop.widgets.parts import STRETCH, Button, Label, column, row, tooltip

_KINDS = ("history", "projects", "cache")


class StorageBox(QWidget):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home, self._worker = home, Worker(self)
        self.sizes = Label(wrap=True)
        self.clear_button = Button(tr("Empty the cache"), lambda: self._measure(after_clearing=True))
        show = Button(tr("Show the folder"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(home)))
        show.setToolTip(tooltip(str(home)))
        self.setLayout(column(self.sizes, row(show, self.clear_button, STRETCH), spacing=6))
        self._show([0] * len(_KINDS))
        self._measure()

    def _measure(self, after_clearing: bool = False) -> None:
        home = self._home

        def measure() -> list[int]:
            if after_clearing:
                shutil.rmtree(home / "cache", ignore_errors=True)
            return [sum(file.stat().st_size for file in (home / kind).rglob("*") if file.is_file()) for kind in _KINDS]

        self._worker.submit(measure, self._show, lambda error: self.sizes.setText(str(error)))

    def _show(self, sizes: list[int]) -> None:
        backups, projects, cache = (
            QLocale().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeTraditionalFormat) for size in sizes
        )
        lines = (
            tr("Backups, kept for {days} days: {size}", days=KEEP_DAYS, size=backups),
            tr("Reviews, conversations and search: {size}", size=projects),
            tr("Cache of scans that were read: {size}", size=cache),
        )
        self.sizes.setText("\n".join(lines))
