"""Moving a person's documents. Nothing is ever overwritten, and no only copy is removed."""

import filecmp
import os
import shutil
from pathlib import Path

from ledgerhand.changes.files import plain_errors
from ledgerhand.errors import Refused


def transfer(old: Path, new: Path, keep: bool) -> None:
    with plain_errors(f"{old.name} cannot be filed as {new}", ending=""):
        if not (new.is_file() and filecmp.cmp(old, new, shallow=False)):
            if new.exists():
                raise Refused(f"{old.name} was left where it is, as {new} exists already.")
            new.parent.mkdir(parents=True, exist_ok=True)
            _copy(old, new)
        if not keep:
            old.unlink()


def drop_copy(copy: Path, original: Path) -> None:
    with plain_errors(f"{copy} cannot be removed", ending=""):
        if original.is_file() and filecmp.cmp(copy, original, shallow=False):
            copy.unlink()


def _copy(old: Path, new: Path) -> None:
    with old.open("rb") as source, new.open("xb") as target:
        try:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        except OSError:
            target.close()
            new.unlink()
            raise
    shutil.copystat(old, new)
