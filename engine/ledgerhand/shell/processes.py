"""Running a program with a deadline, bounded output, and an end to all that it started."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from ledgerhand.errors import LedgerhandError
from ledgerhand.job import Job
from ledgerhand.workers import UNSEEN

_HEAD, _TAIL = 6000, 12_000  # bytes of output that are kept
_SUSPENDED = 4
_HARMLESS = (
    "PATH LANG LC_ALL LC_CTYPE TZ SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT PROGRAMFILES PROGRAMDATA "
    "PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS"
).split()
PERSONAL = "HOME USER USERNAME USERPROFILE APPDATA LOCALAPPDATA TEMP TMP TMPDIR".split()
# For `Popen`, ahead of `family`.
APART: dict[str, Any] = (
    {"creationflags": UNSEEN | _SUSPENDED} if sys.platform == "win32" else {"start_new_session": True}
)


class Outcome(NamedTuple):
    status: int | None  # None where the time ran out
    output: str


def clean_environment(*also: str) -> dict[str, str]:
    """Only what is named goes along, as a secret can go by any name."""
    return {name: os.environ[name] for name in (*_HARMLESS, *also) if name in os.environ}


def program(name: str) -> str:
    """By PATH alone. Windows would look in the current folder first, which somebody may have sent."""
    endings = (
        ("", *os.environ.get("PATHEXT", "").lower().split(";"))
        if Path(name).suffix or sys.platform != "win32"
        else (".exe", ".cmd")
    )
    places = (Path(folder, name + ending) for folder in os.get_exec_path() for ending in endings)
    if found := next((place for place in places if place.is_absolute() and place.is_file()), None):
        return str(found)
    raise LedgerhandError(f"{name} is not installed.")


def run(
    command: Sequence[str] | str, folder: Path, environment: Mapping[str, str], seconds: float, job: Job
) -> Outcome:
    job.check_stop()
    pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.Popen(command, cwd=folder, env=environment, **pipes, **APART)
    end, kept = family(process.pid), _Kept()
    reading = threading.Thread(target=kept.read, args=[process.stdout], name="ledgerhand-output", daemon=True)
    reading.start()
    status = None
    try:
        with job.on_stop(end), suppress(subprocess.TimeoutExpired):
            status = process.wait(seconds)
    finally:
        end()
        process.wait()
        reading.join(2)
    job.check_stop()
    return Outcome(status, kept.text)


class _Kept:
    def __init__(self) -> None:
        self._data, self._dropped = bytearray(), 0

    def read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 65_536):
                self._data += chunk
                self._dropped += max(len(self._data) - _HEAD - _TAIL, 0)
                del self._data[_HEAD:-_TAIL]

    @property
    def text(self) -> str:
        gap = f"\n… {self._dropped:,} bytes left out …\n".encode() * bool(self._dropped)
        return (self._data[:_HEAD] + gap + self._data[_HEAD:]).decode(errors="replace").replace("\r\n", "\n")


def family(pid: int) -> Callable[[], None]:
    """Takes charge of a process that was started `APART`. What is returned ends it and all that it started."""
    import psutil

    leader = psutil.Process(pid)
    if sys.platform == "win32":
        import win32api
        import win32con
        import win32job

        held = win32job.CreateJobObject(None, "")
        facts = win32job.QueryInformationJobObject(held, win32job.JobObjectExtendedLimitInformation)
        facts["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        win32job.SetInformationJobObject(held, win32job.JobObjectExtendedLimitInformation, facts)
        win32job.AssignProcessToJobObject(held, win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, pid))
        leader.resume()
        return lambda: win32job.TerminateJobObject(held, 1)

    def end() -> None:
        with suppress(psutil.Error):
            for child in leader.children(recursive=True):  # also those that have left the group
                with suppress(psutil.Error):
                    child.kill()
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)

    return end
