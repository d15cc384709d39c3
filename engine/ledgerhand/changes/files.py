"""Reading the person's file whole, and preparing its replacement, whatever kind of file it is."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ledgerhand.changes import locks
from ledgerhand.errors import FileBusy, FileChanged, LedgerhandError, Refused, UnreadableFile

MAX_BYTES = 500_000_000
_ONLY_IN_THE_CLOUD = 0x1000 | 0x40000 | 0x400000  # offline, fetched on opening, fetched on reading


def read(path: Path) -> bytes | None:
    """All of a file as it was at one moment, or None where there is none. A brief lock or write is waited out."""
    failure: LedgerhandError = still_arriving(path)
    for _ in locks.attempts(locks.SHORT_WAIT):
        attributes = 0
        try:
            first = path.stat()
            attributes = getattr(first, "st_file_attributes", 0)
            _check_readable(path, first)
            data = path.read_bytes()
            last = path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            if attributes & _ONLY_IN_THE_CLOUD:
                raise still_arriving(path) from error
            held = locks.holder(path)
            failure = held.busy(path) if held else UnreadableFile(f"{path.name} cannot be read: {error.strerror}.")
        else:
            if (first.st_mtime_ns, first.st_size, last.st_size) == (last.st_mtime_ns, len(data), len(data)):
                return data
    raise failure


def _check_readable(path: Path, status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableFile(f"{path.name} is a folder or a device, not a file.")
    if status.st_size > MAX_BYTES:
        raise UnreadableFile(f"{path.name} is larger than {MAX_BYTES // 1_000_000} MB.")


def still_arriving(path: Path) -> FileBusy:
    return FileBusy(
        f"{path.name} is not all there: it seems to be still syncing or being saved. Nothing was written. "
        "Try again once OneDrive, or whatever is writing it, has finished."
    )


def check_unchanged(path: Path, previewed: bytes | None) -> None:
    now = read(path)
    if now != previewed:
        what = "moved or removed" if now is None else "created by something else" if previewed is None else "changed"
        raise FileChanged(f"{path.name} was {what} after the preview was made. Nothing was written.")


def check_replaceable(path: Path) -> None:
    """A rename would get past a read-only mark and would part a file from its other names, so both are refused."""
    status = path.stat()
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise Refused(f"{path.name} is read-only. Nothing was written.")
    if status.st_nlink > 1:
        raise Refused(f"{path.name} has a second name (a hard link), which would keep the old contents. Use a copy.")


def write_draft(draft: Path, data: bytes, like: Path | None) -> None:
    """Put the new contents on the disk beside the file, with that file's permissions, and read them back."""
    remove(draft)
    if like:
        _create_like(draft, like)
    with draft.open("r+b" if like else "xb") as file:
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
    if read(draft) != data:
        raise OSError(errno.EIO, "the disk gave back something other than what was written")


def remove(path: Path) -> None:
    if os.path.lexists(path):  # on a read-only disk even removing nothing fails
        path.unlink()


def _create_like(draft: Path, original: Path) -> None:
    if sys.platform == "win32":
        from ledgerhand.changes.windows import clone

        clone(original, draft)
        return
    status = original.stat()
    draft.touch(0o600, exist_ok=False)
    # Only root may give a file away, and some file systems have no owners or modes at all.
    for owner in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError):
            os.chown(draft, *owner)
    with suppress(PermissionError):
        draft.chmod(stat.S_IMODE(status.st_mode))
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(original):  # access lists are kept in these
                os.setxattr(draft, name, os.getxattr(original, name))


@contextmanager
def plain_errors(failed: str, ending: str = " Nothing was written.") -> Iterator[None]:
    """Put what the system reports into words. `failed` says what could not be done."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            cause = "the disk is full"
        elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            cause = "the folder is read-only, or you may not write there"
        elif error.errno == errno.ENOENT:
            cause = "the folder is not there"
        else:
            cause = error.strerror or str(error)
        raise Refused(f"{failed}: {cause}.{ending}") from error
