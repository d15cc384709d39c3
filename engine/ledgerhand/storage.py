"""Where the app keeps its own data, and how it writes a file whole or not at all."""

import json
import os
import sys
import zlib
from pathlib import Path
from typing import Any

from ledgerhand.errors import UnreadableFile

_CHECKSUM = b', "checksum": "'
_WAY_OUT = "Remove it to go on without it."
_LONG_PATH = 220  # characters, with room for the names of a draft and a lock beside the file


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
    """A list is encoded entry by entry, as no other thread runs during one call of the encoder."""
    parts = (
        f"{json.dumps(key)}: "
        + (f"[{', '.join(json.dumps(e) for e in value)}]" if isinstance(value, list) else json.dumps(value))
        for key, value in {"version": version, **record}.items()
    )
    body = f"{{{', '.join(parts)}".encode()
    write_whole(path, b'%b%b%08x"}' % (body, _CHECKSUM, zlib.crc32(body)))


class _Lacking(UnreadableFile, LookupError):
    pass


class _Record(dict[str, Any]):
    path: Path

    def __missing__(self, key: str) -> Any:
        raise _Lacking(f"{self.path} is damaged: it has no {key}. {_WAY_OUT}")


def load_record(path: Path, version: int) -> dict[str, Any] | None:
    """The stored record, or None where there is none. A damaged or newer one is refused and left alone."""
    try:
        record = _Record(json.loads(data := path.read_bytes()))
        record.path = path
        if int(record.pop("version")) > version:
            raise UnreadableFile(f"{path} was saved by a newer Ledgerhand. Update Ledgerhand to use it.")
        stated = record.pop("checksum", None)  # The first records had none.
        if stated is not None and stated != f"{zlib.crc32(data.rpartition(_CHECKSUM)[0]):08x}":
            raise ValueError("it is not as it was written")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be opened ({error.strerror}).") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UnreadableFile(f"{path} is damaged ({error}). {_WAY_OUT}") from error
    return record


def reachable(path: Path) -> Path:
    """Unless it is set up otherwise, Windows opens a path of 260 characters or more only in this spelling."""
    text = str(path)
    if sys.platform != "win32" or len(text) < _LONG_PATH or text.startswith("\\\\?\\"):
        return path
    text = os.path.abspath(text)  # noqa: PTH100 - it also takes out ".."
    return Path(f"\\\\?\\UNC{text[1:]}" if text.startswith("\\\\") else f"\\\\?\\{text}")
