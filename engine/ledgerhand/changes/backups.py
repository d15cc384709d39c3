"""Where backups and their records are kept, and for how long."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledgerhand.changes.paths import identity
from ledgerhand.errors import UnreadableFile
from ledgerhand.storage import load_record

KEEP_DAYS = 90
KEEP_BYTES = 2_000_000_000  # for all files together
KEEP_LAST = 10  # of each file, whatever their age and size


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def history_of(home: Path, resolved: Path) -> Path:
    """Named after the full path: two clients' ledgers often have the same name."""
    return home / "history" / digest(os.fsencode(identity(resolved)))[:32]


def load_intact(file: Path, version: int) -> dict[str, Any] | None:
    """None where a record is missing or damaged. One that is only out of reach, or from a newer release, raises."""
    try:
        return load_record(file, version)
    except UnreadableFile as error:
        if error.__cause__ is None or isinstance(error.__cause__, OSError):
            raise
        return None


def prune(home: Path) -> None:
    """Remove the backups that are too old, then the oldest until the rest fit. Records and traces stay."""
    total = 0
    spare: list[tuple[float, int, Path]] = []
    for folder in (home / "history").iterdir():
        for rank, backup in enumerate(sorted(folder.glob("*.bak"), reverse=True)):
            with suppress(FileNotFoundError):  # another instance prunes too
                status = backup.stat()
                total += status.st_size
                if rank >= KEEP_LAST:
                    spare.append((status.st_mtime, status.st_size, backup))
    oldest_kept = time.time() - KEEP_DAYS * 86_400
    for made, size, backup in sorted(spare):
        if made < oldest_kept or total > KEEP_BYTES:
            backup.unlink(missing_ok=True)
            total -= size
