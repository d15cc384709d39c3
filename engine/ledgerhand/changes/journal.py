"""What was written to one workbook, and the backup from before each write.

Each workbook has a folder of its own under `history`, named after its full path. Change 12 is `000012.json`, with
`000012.bak` (the file before it), `000012.trace` (how to find its cells again) and `000012.notes`. The record is
written as `pending.json` before the file is replaced, and gets its number as its name afterwards.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ledgerhand.changes import files
from ledgerhand.changes.backups import KEEP_DAYS, digest, history_of, load_intact
from ledgerhand.changes.model import Kind, Receipt, Reversal, Version
from ledgerhand.errors import Refused
from ledgerhand.storage import save_record, write_whole

FORMAT = 1
UNKNOWN = ""  # the digest of what Excel has yet to save, and those of a damaged record
_PARTS = ("bak", "trace", "notes")


class Record(NamedTuple):
    id: int
    label: str
    time: datetime
    before: str | None  # digests; None where there is no file
    after: str | None
    rows: int = 0  # how many it appended
    sheets: Sequence[str] = ()  # those that its edits name
    formats: bool = False  # whether one of them is a formatting
    reversal: Reversal | None = None

    @property
    def is_damaged(self) -> bool:
        return self.before == UNKNOWN


class Journal:
    """Reading needs no lock. Everything from `settle` on needs `locks.our_turn`."""

    def __init__(self, home: Path, path: Path) -> None:
        self.path = path
        self.folder = history_of(home, path)
        # One fixed name for each journal: a draft that a kill left behind shows that its rename never happened.
        self.draft = path.with_name(f"~$ledgerhand-{digest(os.fsencode(self.folder))[:12]}.tmp")
        self._pending = self.folder / "pending.json"

    def records(self) -> list[Record]:
        """Oldest first."""
        pending = self._load_pending()
        records = [record for number in self._numbers() if (record := _load(self._file(number, "json"), number))]
        if pending and all(record.id != pending.id for record in records) and self._happened(pending):
            records.append(pending)
        return records

    def receipts(self) -> list[Receipt]:
        """Oldest first, each with how much of it has been taken back since."""
        records = self.records()
        left = standing(records)
        return [self.receipt(record, left.get(record.id)) for record in records]

    def receipt(self, record: Record, rows_undone: frozenset[int] | None = frozenset()) -> Receipt:
        kind = record.reversal.kind if record.reversal else Kind.CHANGE
        gone = frozenset(range(record.rows)) if rows_undone is None else rows_undone
        return Receipt(record.id, self.path, record.label, record.time, kind, record.rows, gone, rows_undone is None)

    def versions(self) -> list[Version]:
        versions = []
        for record in self.records():
            with suppress(FileNotFoundError):
                size = self._file(record.id, "bak").stat().st_size
                versions.append(Version(record.id, f"Before: {record.label}", record.time, size))
        return versions

    def backup(self, record: Record) -> bytes:
        """The file as it was before a change."""
        data = files.read(self._file(record.id, "bak"))
        if data is None:
            raise Refused(f"That version of {self.path.name} is no longer kept: backups last {KEEP_DAYS} days.")
        if not (_is_sound_zip(data) if record.is_damaged else digest(data) == record.before):
            raise Refused(f"The backup of that version of {self.path.name} is damaged. Nothing was written.")
        return data

    def part(self, record: Record, name: str) -> dict[str, Any] | None:
        """A change's trace or notes. None where it has none, or they are damaged."""
        return load_intact(self._file(record.id, name), FORMAT)

    def notes(self, record: Record) -> list[Any]:
        """One for each appended row."""
        notes = (self.part(record, "notes") or {}).get("rows")
        return notes if isinstance(notes, list) and len(notes) == record.rows else [None] * record.rows

    def settle(self) -> None:
        """Finish the books on a write that was cut short, and clear away what it left."""
        pending = self._load_pending()
        if pending and self._happened(pending):
            self._pending.replace(self._file(pending.id, "json"))
        number = self.next_id()
        # The record goes first: without its draft it could pass for a write that happened.
        for scrap in (self._pending, *(self._file(number, part) for part in _PARTS), *self.folder.glob("*.tmp")):
            scrap.unlink(missing_ok=True)
        files.remove(self.draft)

    def next_id(self) -> int:
        return max(self._numbers(), default=0) + 1

    def begin(self, record: Record, before: bytes | None, parts: Mapping[str, dict[str, Any]]) -> None:
        if before is not None:
            write_whole(self._file(record.id, "bak"), before)
        for name, part in parts.items():
            save_record(self._file(record.id, name), FORMAT, part)
        self.intend(record)

    def intend(self, record: Record) -> None:
        reversal = record.reversal and record.reversal._asdict()
        stored = record._asdict() | {"time": record.time.isoformat(), "reversal": reversal}
        save_record(self._pending, FORMAT, {"path": str(self.path), **stored})

    def confirm(self, record: Record) -> None:
        # The file is written by now, so this must not fail. A record left pending counts all the same.
        with suppress(OSError):
            self._pending.replace(self._file(record.id, "json"))

    def _happened(self, pending: Record) -> bool:
        if self.draft.exists():
            return False
        data = files.read(self.path)
        now = None if data is None else digest(data)
        return now == pending.after or (pending.after is not None and now != pending.before)

    def _load_pending(self) -> Record | None:
        return _load(self._pending, self.next_id()) if self._pending.exists() else None

    def _numbers(self) -> list[int]:
        return sorted(int(file.stem) for file in self.folder.glob("*.json") if file.stem.isdecimal())

    def _file(self, number: int, suffix: str) -> Path:
        return self.folder / f"{number:06}.{suffix}"


def _load(file: Path, number: int) -> Record | None:
    """A damaged record keeps its place, so that Undo does not pass over it to an earlier change."""
    with suppress(TypeError, LookupError, ValueError):
        stored = load_intact(file, FORMAT) or {}
        del stored["path"]  # only there for whoever looks into the folder
        if reversal := stored["reversal"]:
            stored["reversal"] = Reversal(**reversal | {"kind": Kind(reversal["kind"])})
        stored["time"] = datetime.fromisoformat(stored["time"])
        return Record(**stored)
    try:
        time = datetime.fromtimestamp(file.stat().st_mtime).astimezone()
    except FileNotFoundError:
        return None
    return Record(number, "A change whose record is damaged", time, UNKNOWN, UNKNOWN)


def _is_sound_zip(data: bytes) -> bool:
    import io
    import zipfile
    import zlib

    with suppress(zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        return zipfile.ZipFile(io.BytesIO(data)).testzip() is None
    return False


def standing(records: Sequence[Record]) -> dict[int, frozenset[int]]:
    """The changes that still stand, each with the rows that were taken back from it."""
    returned_to = {r.reversal.receipt_id for r in records if r.reversal and r.reversal.whole_file}
    sizes = {record.id: record.rows for record in records}
    earlier: dict[int, dict[int, frozenset[int]]] = {}
    left: dict[int, frozenset[int]] = {}
    for record in records:
        if record.id in returned_to:
            earlier[record.id] = dict(left)
        reversal = record.reversal
        if reversal and reversal.whole_file:
            left = dict(earlier.get(reversal.receipt_id, left))
        elif reversal:
            gone = left.pop(reversal.receipt_id, frozenset()).union(reversal.rows or ())
            if reversal.rows is not None and len(gone) < sizes.get(reversal.receipt_id, 0):
                left[reversal.receipt_id] = gone
        left[record.id] = frozenset()
    return left
