"""A session in its own thread, with its events and questions as signals."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QCoreApplication, QObject, Signal

from ledgerhand.agent.events import ToolFinished, ToolStarted
from ledgerhand.errors import Stopped
from ledgerhand.ui import Event, Question
from ledgerhand_desktop.bridge.worker import Failed, Result, Worker

if TYPE_CHECKING:
    from ledgerhand import Session


class OpenQuestion:
    """A question that the engine waits on. The first answer counts, and `None` declines."""

    def __init__(self, question: Question[Any]) -> None:
        self.question = question
        self.reply: Any = None
        self._answered = threading.Event()

    @property
    def is_open(self) -> bool:
        return not self._answered.is_set()

    def answer(self, reply: object) -> None:
        if self.is_open:
            self.reply = reply
            self._answered.set()

    def wait(self) -> Any:
        self._answered.wait()
        return self.reply


class _Line:
    """The engine's `UI`. It owns the session and no Qt object, so it can still stop both once the window is gone."""

    def __init__(
        self,
        folder: Path,
        arguments: Mapping[str, Any],
        on_event: Callable[[Event], None],
        on_ask: Callable[[OpenQuestion], None],
    ) -> None:
        self._folder, self._arguments, self._on_event, self._on_ask = folder, arguments, on_event, on_ask
        self._session: Session | None = None
        self._options: Mapping[str, Any] = {}
        self._question: OpenQuestion | None = None
        self._began_at = 0
        self.stops = 0

    def run(self, work: Callable[[Session], Result], options: Mapping[str, Any], stops: int) -> Result:
        from ledgerhand import Limits, Session

        self._began_at = stops
        self._session = session = self._session or Session(self._folder, ui=self, **self._arguments)
        if options != self._options:
            self._options = options
            session.configure(**{**options, "limits": Limits(**options["limits"])} if "limits" in options else options)
        if self.stops != stops:
            raise Stopped
        return work(session)

    def emit(self, event: Event) -> None:
        self._repeat_missed_stop()
        self._on_event(event)

    def ask(self, question: Question[Any]) -> Any:
        self._question = asked = OpenQuestion(question)
        self._repeat_missed_stop()
        if asked.is_open:
            self._on_ask(asked)
        return asked.wait()

    def stop(self) -> None:
        self.stops += 1
        self._interrupt()

    def steer(self, text: str) -> bool:
        if session := self._session:
            session.steer(text)
        return session is not None

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None

    def _repeat_missed_stop(self) -> None:
        # A Stop that came just before the session began its call had nothing to stop yet.
        if self.stops != self._began_at:
            self._interrupt()

    def _interrupt(self) -> None:
        if session := self._session:
            session.stop()
        if asked := self._question:
            asked.answer(None)


class Engine(QObject):
    """Runs calls on a `Session`, in order. The engine is imported and opened in the background, by the first call."""

    happened = Signal(object)  # an Event
    asked = Signal(object)  # an OpenQuestion
    busy_changed = Signal()

    def __init__(self, folder: Path, parent: QObject | None = None, **arguments: Any) -> None:
        """`arguments` are the session's, such as `tools` and `limits`."""
        super().__init__(parent)
        self._options: dict[str, Any] = {}
        self._tools_running = 0
        self._line = _Line(folder, arguments, self._post_event, self._post_question)
        self._worker = Worker(self, interrupt=self._line.stop)
        self._worker.busy_changed.connect(self.busy_changed)
        self.destroyed.connect(self._line.close)  # or a browser would outlive a host's panel
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.close)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def in_a_tool(self) -> bool:
        """Whether the event or question at hand comes from one of the assistant's tools."""
        return self._tools_running > 0

    def configure(self, **options: Any) -> None:
        """As `Session.configure`, from the next call on. `limits` is a dict of the arguments for `Limits`."""
        self._options = self._options | options

    def limit(self, **limits: Any) -> None:
        self.configure(limits=self._options.get("limits", {}) | limits)

    def call(
        self,
        work: Callable[[Session], Result],
        done: Callable[[Result], object],
        failed: Failed,
        topic: str | None = None,
    ) -> None:
        """`work` runs in the engine's thread, then `done` or `failed` in the GUI thread."""
        line, options, stops = self._line, self._options, self._line.stops
        self._worker.submit(lambda: line.run(work, options, stops), done, failed, topic)

    def stop(self) -> None:
        """The running call and those that wait fail with `Stopped`, and an open question is withdrawn."""
        self._line.stop()
        self._worker.cancel_waiting()

    def steer(self, text: str) -> bool:
        """As `Session.steer`. False where the session is not open yet."""
        return self._line.steer(text)

    def close(self) -> None:
        self._worker.close()
        self._line.close()

    def _post_event(self, event: Event) -> None:
        self._worker.post(lambda: self._announce(event))

    def _announce(self, event: Event) -> None:
        self._tools_running += isinstance(event, ToolStarted) - isinstance(event, ToolFinished)
        self.happened.emit(event)

    def _post_question(self, asked: OpenQuestion) -> None:
        self._worker.post(lambda: self.asked.emit(asked) if asked.is_open else None)
