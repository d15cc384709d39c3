"""The UI interface in a terminal: a progress bar, and questions where there is somebody to answer them."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledgerhand.changes import ApproveChange, Limits
from ledgerhand.cli.output import say, usage_text
from ledgerhand.models import ModelUsed
from ledgerhand.session import Session
from ledgerhand.ui import Event, Progress, Question

if TYPE_CHECKING:
    import rich.progress


class Terminal:
    def __init__(self, yes: bool = False) -> None:
        self.yes, self.shows_progress = yes, True
        self.attended = not yes and bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()
        self._bar: rich.progress.Progress | None = None

    def emit(self, event: Event) -> None:
        if isinstance(event, Progress) and self.shows_progress and sys.stderr.isatty():
            self._show_progress(event)
        elif isinstance(event, ModelUsed) and event.sent:
            self.clear()
            say(f"Sent to the model: {event.sent} ({usage_text(event.usage)})")

    def ask(self, question: Question[Any]) -> Any:
        self.clear()
        if self.yes and isinstance(question, ApproveChange):
            return True
        from ledgerhand.cli.questions import answer, introduce

        introduce(question)
        try:
            return answer(question) if self.attended else None
        except EOFError:
            return None

    def clear(self) -> None:
        """Take the progress bar away, before anything else is printed."""
        if self._bar:
            self._bar.stop()
            self._bar = None

    @property
    def declined(self) -> str:
        return "Nothing was written." if self.attended else "Nothing was written. Add --yes to write it."

    @contextmanager
    def session(self, folder: Path, limits: Limits | None = None, **options: Any) -> Iterator[Session]:
        with Session(folder, self, limits=limits, **options) as session:
            earlier = self.catch_interrupt(session)
            try:
                yield session
            finally:
                signal.signal(signal.SIGINT, earlier)
                self.clear()

    def catch_interrupt(self, session: Session) -> Any:
        """Ctrl+C is Stop, and a second one gives up waiting for that. Returns the handler that there was."""

        def stop(*_: object) -> None:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=session.stop).start()  # The interrupted code may hold the locks that Stop takes.

        return signal.signal(signal.SIGINT, stop)

    def _show_progress(self, event: Progress) -> None:
        if event.done == event.total:
            self.clear()
            return
        if not self._bar:
            from rich import progress
            from rich.console import Console

            activity = progress.TextColumn("{task.description}", markup=False)
            columns = (activity, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
            self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(event.activity)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=event.activity, completed=event.done, total=event.total)


def workbook_path(text: str) -> Path:
    """The project of a terminal command is the folder that its workbook really lies in."""
    return Path(text).resolve()
