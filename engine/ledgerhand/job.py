"""One piece of work: its way to the front end, and its Stop."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, cast

from ledgerhand.errors import Stopped
from ledgerhand.ui import UI, Answer, Event, NoUI, Question, QuestionWithdrawn


class Job:
    """Handed to everything that takes time or needs the person. A stopped job stays stopped."""

    def __init__(self, ui: UI | None = None) -> None:
        self._ui = ui or NoUI()
        self._stopped = False
        self._lock = threading.RLock()
        self._one_question = threading.Lock()  # Sub-agents work side by side.
        self._on_stop: list[Callable[[], object]] = []

    def emit(self, event: Event) -> None:
        self._ui.emit(event)

    def ask(self, question: Question[Answer]) -> Answer | None:
        """Wait for the person's answer, or raise `Stopped`."""
        self.check_stop()
        replies: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()

        def put_question() -> None:
            try:
                with self._one_question:
                    replies.put((None if self._stopped else self._ui.ask(question), None))
            except BaseException as error:  # noqa: BLE001 - raised again in the thread that asked
                replies.put((None, error))

        # The front end may block for ever, so it gets a thread that Stop can walk away from.
        threading.Thread(target=put_question, name="ledgerhand-question", daemon=True).start()
        with self.on_stop(lambda: replies.put((None, None))):
            answer, error = replies.get()
        if self._stopped:
            self.emit(QuestionWithdrawn(question))
            raise Stopped
        if error:
            raise error
        return cast("Answer | None", answer)

    def stop(self) -> None:
        """Callable from any thread. Once it has returned, the job writes nothing more."""
        with self._lock:
            self._stopped = True
            for wake in list(self._on_stop):
                wake()

    def check_stop(self) -> None:
        if self._stopped:
            raise Stopped

    @contextmanager
    def on_stop(self, wake: Callable[[], object]) -> Iterator[None]:
        """Call `wake` if Stop comes, or has come, to end a wait inside the block. It must not block."""
        with self._lock:
            self._on_stop.append(wake)
            if self._stopped:
                wake()
        try:
            yield
        finally:
            with self._lock:
                self._on_stop.remove(wake)

    @contextmanager
    def point_of_no_return(self) -> Iterator[None]:
        """Guard a brief, final write: it either starts before Stop and finishes, or does not happen."""
        with self._lock:
            self.check_stop()
            yield
