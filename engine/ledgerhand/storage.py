"""Where the app keeps its own data, and how it writes a file whole or not at all."""

import json
import os
from pathlib import Path
from typing import Any

from ledgerhand.errors import UnreadableFile


def default_home() -> Path:
    if chosen := os.environ.get("LEDGERHAND_HOME"):
        return Path(chosen).absolute()
    import platformdirs

    return platformdirs.user_data_path("Ledgerhand", appauthor=False)


def project_home(home: Path, folder: Path) -> Path:
    """What is kept about a project lies here, where nothing that arrives in its folder can change it."""
    import hashlib

    return home / "projects" / hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:24]


def write_whole(path: Path, data: bytes) -> None:
    """Write one of the app's own files. The user's files go through the gate instead."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f"{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_record(path: Path, version: int, record: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"version": version, **record}).encode())


def load_record(path: Path, version: int) -> dict[str, Any] | None:
    """The stored record, or None where there is none. A damaged or newer one is refused and left alone."""
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        stored = int(record.pop("version"))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UnreadableFile(f"{path} is damaged or cannot be opened ({error}).") from error
    if stored > version:
        raise UnreadableFile(f"{path} was saved by a newer Ledgerhand. Update Ledgerhand to use it.")
    return record
