"""A watched folder, as a signal."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.job import Job
from ledgerhand_desktop.bridge.worker import Worker

if TYPE_CHECKING:
    from ledgerhand.ledger import Booked


def unbooked(files: Iterable[Path], booked: Iterable["Booked"]) -> list[Path]:
    """What is booked and still lies in the folder should not come back as a duplicate."""
    digests = {one.reading.source.path: one.reading.digest for one in booked}
    return [f for f in files if f not in digests or digests[f] != hashlib.sha256(f.read_bytes()).hexdigest()]


class Watcher(QObject):
    arrived = Signal(list)  # of paths
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs = [Job()]
        self._worker = Worker(self, interrupt=lambda: jobs[0].stop())  # noqa: PLW0108 - the job changes

    def watch(self, folder: Path | None) -> None:
        """None ends the watch."""
        self._jobs[0].stop()
        self._jobs[0] = job = Job()

        def run(folder: Path) -> None:
            from ledgerhand.ledger.inbox import arrivals

            for files in arrivals(folder, job):
                self._worker.post(lambda files=files: self.arrived.emit(files))  # type: ignore[misc]

        if folder:
            self._worker.submit(lambda: run(folder), lambda _: None, self._on_failed)

    def close(self) -> None:
        self._worker.close()

    def _on_failed(self, error: LedgerhandError) -> None:
        if not isinstance(error, Stopped):
            self.failed.emit(error)
