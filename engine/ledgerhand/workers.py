"""Child processes for work that may crash, hang or have to be stopped at once.

They are started afresh and never run the host's main script, which `multiprocessing` would do on Windows.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Self, TypeVar, cast

from ledgerhand.errors import LedgerhandError
from ledgerhand.job import Job

Result = TypeVar("Result")

UNSEEN = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # Else Windows flashes a console for each child.
_FROZEN_FLAG = "--ledgerhand-worker"
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from ledgerhand.workers import serve; serve()"
_BEAT, _RETURNED, _RAISED, _ENDED = range(4)
_BETWEEN_BEATS = 0.05  # seconds at least, for each one wakes two threads of the parent


class WorkerCrashed(LedgerhandError):
    """The child process ended in the middle of a call, or could not be started."""


class WorkerTimedOut(LedgerhandError):
    """A call passed its deadline, and the child process was killed."""


class Worker:
    """One child process, started by the first call and again after a crash. One call at a time."""

    def __init__(self, job: Job | None = None) -> None:
        self._job = job
        self._child: _Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Have the child start up while the caller prepares its work."""
        self._child = self._child or _Child()

    def call(self, function: Callable[..., Result], *arguments: Any, seconds: float, heartbeat: bool = False) -> Result:
        """Run a module-level function in the child, and return or raise what it does. Stop raises `Stopped`.

        With `heartbeat`, the function gets one more argument: a callable that starts its `seconds` anew.
        """
        self._check_stop()
        child = self._child = self._child or _Child()
        try:
            with self._job.on_stop(child.kill) if self._job else nullcontext():
                kind, value = child.exchange(pickle.dumps((function, arguments, heartbeat)), seconds)
            self._check_stop()
            if kind == _ENDED:
                raise WorkerCrashed("The process that did the work ended unexpectedly.")
        except BaseException:
            self.close()
            raise
        if kind == _RAISED:
            raise value
        return cast("Result", value)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _check_stop(self) -> None:
        if self._job:
            self._job.check_stop()


class _Child:
    def __init__(self) -> None:
        # -P: a stray module in the current folder must not be imported. -S: the path is handed over ready-made.
        options = [_FROZEN_FLAG] if getattr(sys, "frozen", False) else ["-P", "-S", "-c", _BOOT, *map(str, sys.path)]
        try:
            self._process = subprocess.Popen(
                [sys.executable, *options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=UNSEEN | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
                start_new_session=True,  # Ctrl+C is for the parent
            )
        except OSError as error:
            raise WorkerCrashed(f"A process for the work could not be started ({error}).") from error
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        threading.Thread(target=self._talk, name="ledgerhand-worker", daemon=True).start()

    def exchange(self, request: bytes, seconds: float) -> tuple[int, Any]:
        self._requests.put(request)
        try:
            while (reply := self._replies.get(timeout=seconds))[0] == _BEAT:
                pass
        except Empty:
            raise WorkerTimedOut(f"The work took longer than {seconds:g} seconds.") from None
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._replies.put((_ENDED, None))

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._requests.put(None)

    def _talk(self) -> None:
        """In a thread of its own, as even writing to a child that hangs can block for ever."""
        requests, replies = cast("tuple[IO[bytes], IO[bytes]]", (self._process.stdin, self._process.stdout))
        with suppress(Exception), requests, replies:
            for request in iter(self._requests.get, None):
                pickle.dump(request, requests)
                requests.flush()
                while (reply := pickle.load(replies))[0] == _BEAT:
                    self._replies.put(reply)
                self._replies.put(reply)
        self._replies.put((_ENDED, None))


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def serve_if_worker() -> None:
    """A frozen program calls this first of all, because its own executable is what starts a worker."""
    if sys.argv[1:] == [_FROZEN_FLAG]:
        serve()


def serve() -> None:
    """The child's life: answer calls until the parent goes away."""
    gc.set_threshold(100_000)  # Collecting after every 700 new objects takes a tenth of a short life.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    if sys.platform == "win32":
        import msvcrt

        for pipe in requests, replies:
            msvcrt.setmode(pipe.fileno(), os.O_BINARY)
    else:
        os.nice(5)  # The window comes first.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in 0, 1:  # what a library prints must not get among the replies
        os.dup2(nowhere, standard)

    def reply(kind: int, value: Any = None) -> None:
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    last_heard = 0.0

    def beat() -> None:
        nonlocal last_heard
        if time.monotonic() - last_heard > _BETWEEN_BEATS:
            last_heard = time.monotonic()
            reply(_BEAT)

    with suppress(EOFError, OSError):
        while request := pickle.load(requests):
            last_heard = time.monotonic()
            try:
                function, arguments, heartbeat = pickle.loads(request)
                reply(_RETURNED, function(*arguments, *[beat] * heartbeat))
            except Exception as error:  # noqa: BLE001 - raised again in the parent
                reply(_RAISED, _portable(error))
    os._exit(0)


def _portable(error: Exception) -> Exception:
    """The error with the child's traceback as a note, or a stand-in if it cannot be pickled."""
    import traceback

    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:  # noqa: BLE001 - pickling fails in many ways
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    if not isinstance(error, LedgerhandError):
        copy.add_note("".join(traceback.format_exception(error)))
    return copy
