"""Background work, one task at a time, with every result handed back to the GUI thread."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QThread, QTimer, Signal

from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand_desktop.bridge.wording import tr

Result = TypeVar("Result")
Failed = Callable[[LedgerhandError], object]
_MOST_YIELDED = 0.15  # seconds
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Task:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Failed
    topic: str | None

    def run(self) -> Callable[[], object]:
        """Do the work, and return the call that reports it."""
        try:
            return partial(self.done, self.work())
        except LedgerhandError as error:
            return partial(self.failed, error)
        except BaseException as error:  # a panic in a Rust library is no Exception
            log.exception("A background task failed")
            cause = f"{type(error).__name__}: {error}"
            return partial(self.failed, LedgerhandError(tr("Something went wrong ({cause}).", cause=cause)))


class _Thread(QThread):
    """Runs only while there are tasks. It has no parent, so it can be ended after its owner is gone."""

    posted = Signal(object)
    finished_task = Signal(object)

    def __init__(self, interrupt: Callable[[], object]) -> None:
        super().__init__()
        self._interrupt = interrupt
        self._lock = threading.Lock()
        self._waiting: deque[_Task] = deque()
        self._working = False
        self.drawn = threading.Event()

    def add(self, task: _Task) -> None:
        with self._lock:
            self._waiting.append(task)
            was_working, self._working = self._working, True
        if not was_working:
            self.wait()
            self.start()

    def take(self, topic: str | None = None) -> list[_Task]:
        """Remove the waiting tasks of one topic, or all."""
        with self._lock:
            taken = [task for task in self._waiting if topic in (None, task.topic)]
            for task in taken:
                self._waiting.remove(task)
        return taken

    def run(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._working = False
                    return
            # Beside a busy Python thread, drawing takes ten times as long. So the window goes first.
            self.drawn.wait(_MOST_YIELDED)
            with self._lock:
                task = self._waiting.popleft() if self._waiting else None
            if task:
                report = task.run()
                self.drawn.clear()
                self.finished_task.emit(report)

    def end(self) -> None:
        self.take()
        self.drawn.set()
        self._interrupt()
        while not self.wait(50):
            self._interrupt()


class Worker(QObject):
    """Its thread ends with `close`, with its parent or with the application. `interrupt` hurries the running task."""

    busy_changed = Signal()

    def __init__(self, parent: QObject, interrupt: Callable[[], object] = lambda: None) -> None:
        super().__init__(parent)
        self._unfinished = 0
        self._closed = False
        self._thread = _Thread(interrupt)
        self._drawing = QTimer(self, singleShot=True, interval=1)  # It fires after the paint events that are due.
        self._drawing.timeout.connect(self._thread.drawn.set)
        self._thread.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self._thread.finished_task.connect(self._report, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(self._thread.end)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.close)

    @property
    def busy(self) -> bool:
        return self._unfinished > 0 and not self._closed

    def submit(
        self, work: Callable[[], Result], done: Callable[[Result], object], failed: Failed, topic: str | None = None
    ) -> None:
        """Queue `work`. It takes the place of a waiting task of the same topic, which never reports."""
        if self._closed:
            return
        self._unfinished += 1 - (len(self._thread.take(topic)) if topic else 0)
        self._let_the_window_draw()
        self._thread.add(_Task(work, done, failed, topic))
        self.busy_changed.emit()

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: have the GUI thread make this call, in order with the results."""
        self._thread.posted.emit(call)

    def cancel_waiting(self) -> None:
        for task in self._thread.take():
            self._report(partial(task.failed, Stopped()))

    def close(self) -> None:
        self._closed = True
        self._thread.end()

    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

    def _report(self, call: Callable[[], object]) -> None:
        self._unfinished -= 1
        self._call(call)
        self._call(self.busy_changed.emit)
        self._call(self._let_the_window_draw)

    def _let_the_window_draw(self) -> None:
        self._thread.drawn.clear()
        self._drawing.start()
