"""A watched folder."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ledgerhand.documents import find_files
from ledgerhand.errors import UnreadableFile
from ledgerhand.job import Job

PAUSE = 1.0  # seconds


def arrivals(folder: Path, job: Job) -> Iterator[list[Path]]:
    """Its files, and then those that are new or changed, each once it has stopped growing. Only Stop ends it.

    It looks rather than listens, as change notifications get lost on network shares and in synced folders.
    """
    if not folder.is_dir():
        raise UnreadableFile(f"{folder} is not a folder that can be watched.")
    given = last = _states(folder)
    yield list(given)
    stopped = threading.Event()
    with job.on_stop(stopped.set):
        while not stopped.wait(PAUSE):
            now = _states(folder)
            settled = [file for file, state in now.items() if state == last.get(file) and state != given.get(file)]
            given = {file: state for file, state in given.items() if file in now} | {
                file: now[file] for file in settled
            }
            last = now
            if settled:
                yield settled
    job.check_stop()


def _states(folder: Path) -> dict[Path, tuple[int, int]]:
    states = {}
    for file in find_files([folder]):
        with suppress(OSError):
            if file.suffix.lower() not in (".crdownload", ".part", ".tmp", ".xlsx", ".xlsm") and file != folder:
                status = file.stat()
                states[file] = status.st_size, status.st_mtime_ns
    return states
