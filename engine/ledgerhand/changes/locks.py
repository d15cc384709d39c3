"""Who else has a file: Excel, LibreOffice, any program on Windows, or another Ledgerhand."""

import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ledgerhand.errors import FileBusy
from ledgerhand.job import Job

SHORT_WAIT = 3.0  # seconds: a virus scanner, an indexer or a sync client lets go within this
TURN_WAIT = 90.0  # another Ledgerhand may be writing through Excel


def attempts(seconds: float, job: Job | None = None, pause: float = 0.05) -> Iterator[None]:
    """Go round at once, then after each pause, until the time is up or the job is stopped."""
    deadline = time.monotonic() + seconds
    yield
    while time.monotonic() < deadline:
        time.sleep(pause)
        if job:
            job.check_stop()
        yield


class Holder(NamedTuple):
    program: str | None  # None where it left no lock file
    person: str = ""
    lock_file: Path | None = None

    def busy(self, path: Path) -> FileBusy:
        message = f"{path.name} is open in {self.program or 'another program'}"
        message += f" by {self.person}." if self.person else "."
        message += " Nothing was written. Try again once it is closed."
        if self.lock_file:
            message += f" If nobody has it open, delete the leftover file {self.lock_file.name} beside it."
        return FileBusy(message)


def holder(path: Path) -> Holder | None:
    """Who has the file open for writing, as far as its lock files and the system tell."""
    libreoffice = path.with_name(f".~lock.{path.name}#")
    excel = path.with_name(f"~${path.name}")
    held = _is_held(path)
    if os.path.lexists(libreoffice):
        name, _, rest = _start_of(libreoffice).decode("utf-8", "replace").partition(",")
        return Holder("LibreOffice", _printable(name or rest.partition(",")[0]), libreoffice)
    # Excel on Windows holds the workbook itself, so there a lock file alone is what a crash left behind.
    if held is not False and os.path.lexists(excel):
        return Holder("Excel", _excel_user(_start_of(excel)), None if held else excel)
    return Holder(None) if held else None


def _is_held(path: Path) -> bool | None:
    """Only Windows knows."""
    held = None
    if sys.platform == "win32":
        from ledgerhand.changes.windows import is_held

        held = is_held(path)
    return held


def wait_until_free(path: Path, job: Job) -> None:
    """A person's program is reported at once. One that left no lock file gets a moment to let go."""
    for _ in attempts(SHORT_WAIT, job):
        held = holder(path)
        if held is None or held.program:
            break
    if held:
        raise held.busy(path)


def retry_while_held(path: Path, step: Callable[[], object], job: Job) -> None:
    """Rename or remove a file. Windows refuses both while any program has it open, if only to read it."""
    for _ in attempts(SHORT_WAIT, job):
        wait_until_free(path, job)
        try:
            step()
        except PermissionError:
            if sys.platform != "win32":
                raise
        else:
            return
    raise Holder(None).busy(path)


def _start_of(lock_file: Path) -> bytes:
    try:
        with lock_file.open("rb") as file:
            return file.read(512)
    except OSError:
        return b""


def _excel_user(record: bytes) -> str:
    """The name is there twice, each after its length: in the local code page at 0, and in UTF-16 at 55."""
    length = int.from_bytes(record[55:57], "little")
    if 0 < length <= 54:
        return _printable(record[57 : 57 + 2 * length].decode("utf-16-le", "replace"))
    return _printable(record[1 : 1 + int.from_bytes(record[:1])].decode("cp1252", "replace"))


def _printable(name: str) -> str:
    return "".join(filter(str.isprintable, name)).strip()[:60]


@contextmanager
def our_turn(path: Path, job: Job) -> Iterator[None]:
    """Keep every other Ledgerhand from writing the file, or its journal, until the block ends or we are killed.

    The lock lies beside the file, so that it also binds other people on a share. The filelock package would
    add a tenth to the time of a whole edit just by being imported.
    """
    lock = path.with_name(f"~$ledgerhand-{zlib.crc32(os.fsencode(path.name.casefold())):08x}.tmp")
    for _ in attempts(TURN_WAIT, job):
        if (descriptor := _take(lock)) is not None:
            break
    else:
        raise FileBusy(f"Another Ledgerhand is writing {path.name}. Nothing was written. Try again in a moment.")
    try:
        yield
    finally:
        if sys.platform != "win32":
            with suppress(OSError):
                lock.unlink()
        os.close(descriptor)


def _take(lock: Path) -> int | None:
    if sys.platform == "win32":
        from ledgerhand.changes.windows import open_alone

        # A lock that is just vanishing answers "access denied", as a read-only folder does.
        for _ in attempts(0.3):
            with suppress(PermissionError):
                return open_alone(lock)
        return open_alone(lock)
    import fcntl

    descriptor = os.open(lock, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        with suppress(BlockingIOError, FileNotFoundError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The last holder may have removed this file between our opening and our locking it.
            if os.path.samestat(os.fstat(descriptor), lock.stat()):
                return os.dup(descriptor)
        return None
    finally:
        os.close(descriptor)
