"""What a long batch has read so far, so that after Stop or a crash it goes on from there. Losing it costs only time."""

import hashlib
import json
import time
import zlib
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ledgerhand.documents import Item
from ledgerhand.invoices.model import Reading
from ledgerhand.invoices.records import dump_reading, load_reading

PATIENCE = 8.0  # seconds; a shorter batch is as quickly read again
_VERSION = 1
_KEEP_SECONDS = 86_400  # so that a new release's reading soon replaces an old one's
_CATCHING_UP = 20  # documents written for each that is read


class Checkpoint:
    """Each line has a document's key, a checksum, and its readings."""

    def __init__(self, home: Path, paths: Sequence[Path]) -> None:
        name = hashlib.sha256(json.dumps(sorted(map(str, paths))).encode()).hexdigest()[:24]
        self._file = home / "cache" / "unfinished" / f"{name}-{_VERSION}.txt"
        self._began, self._waiting = time.monotonic(), deque[Sequence[Reading]]()
        self._offsets: dict[bytes, int] = {}
        with suppress(OSError):
            # What was corrected or set since may change how a document is read.
            taught = [place.stat().st_mtime for place in (home / "suppliers", home / "ocr.json") if place.exists()]
            for file in self._file.parent.iterdir():
                if file.stat().st_mtime < max([time.time() - _KEEP_SECONDS, *taught]):
                    file.unlink()
            with self._file.open("rb") as lines:
                offset = 0
                for line in lines:
                    self._offsets[line[:64]], offset = offset, offset + len(line)

    def recall(self, item: Item) -> list[Reading] | None:
        offset = self._offsets.get(_key(item.source, hashlib.sha256(item.data).hexdigest())) if self._offsets else None
        with suppress(OSError):
            if offset is not None:
                with self._file.open("rb") as lines:
                    lines.seek(offset + 64)
                    check, body = lines.read(8), lines.readline()
                if check == b"%08x" % zlib.crc32(body):
                    return list(map(load_reading, json.loads(body)))
        return None

    def keep(self, readings: Sequence[Reading]) -> None:
        if readings[0].digest and _key(readings[0].source, readings[0].digest) not in self._offsets:
            self._waiting.append(readings)
        if time.monotonic() - self._began < PATIENCE:
            return
        due = [self._waiting.popleft() for _ in range(min(len(self._waiting), _CATCHING_UP))]
        with suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._file.open("ab") as lines:
                for own in due:
                    body = json.dumps(list(map(dump_reading, own))).encode() + b"\n"
                    lines.write(b"%b%08x%b" % (_key(own[0].source, own[0].digest), zlib.crc32(body), body))

    def finish(self) -> None:
        with suppress(OSError):
            self._file.unlink()


def _key(source: object, digest: str) -> bytes:
    return hashlib.sha256(ascii((source, digest)).encode()).hexdigest().encode()
