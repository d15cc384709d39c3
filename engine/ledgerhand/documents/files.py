"""From what was dropped to the documents in it: folders are walked, mails and zips are opened."""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ledgerhand.documents import limits
from ledgerhand.documents.errors import reporting_damage, too_large
from ledgerhand.documents.kinds import CONTAINERS, Kind, is_litter, kind_of
from ledgerhand.documents.model import Source
from ledgerhand.errors import UnreadableFile
from ledgerhand.storage import reachable

Member = tuple[str, Callable[[], bytes]]  # a name, and the way to get the content


class Item(NamedTuple):
    """One document's bytes, or why there are none."""

    source: Source
    data: bytes = b""
    problem: str | None = None


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once, folders walked in the order of their names. What cannot be reached is kept, for its error."""
    found: dict[str, Path] = {}
    for path in map(reachable, paths):
        for real, file in _walk(path, set()) if os.path.isdir(path) else [(os.path.realpath(path), path)]:  # noqa: PTH112
            found.setdefault(os.path.normcase(real), file)
    return list(found.values())


def _walk(folder: Path, visited: set[str]) -> Iterator[tuple[str, Path]]:
    real = os.path.realpath(folder)
    if real in visited:
        return
    visited.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = [(e.name, e.is_dir(), e.is_symlink()) for e in listing if not is_litter(e.name)]
    except OSError:
        yield real, folder
        return
    for name, is_folder, is_link in sorted(entries, key=lambda entry: _natural_order(entry[0])):
        if is_folder:
            yield from _walk(reachable(folder / name), visited)
        else:
            yield os.path.realpath(folder / name) if is_link else real + os.sep + name, reachable(folder / name)


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold()), name


def unpack(path: Path) -> Iterator[Item]:
    """The file itself, or each document in a mail or zip. There is always at least one item."""
    return _Unpacker().items(Source(path), lambda: _read(path))


def fetch(source: Source) -> Item:
    """The item that `unpack` gave for this source."""
    for item in _Unpacker(only=source.inside).items(Source(source.path), lambda: _read(source.path)):
        if item.source == source or item.problem:
            return item
    return Item(source, problem=f"{source.name} is no longer there.")


def _read(path: Path) -> bytes:
    name = path.name or str(path)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise UnreadableFile(f"{name} is a folder that cannot be opened.")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile(f"{name} is not an ordinary file.")
        if status.st_size > limits.FILE_BYTES:
            raise too_large(Source(path), limits.FILE_BYTES)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise UnreadableFile(f"{name} was not found.") from error
    except PermissionError as error:
        raise UnreadableFile(f"{name} is locked by another program, or you may not open it.") from error
    except OSError as error:
        raise UnreadableFile(f"{name} cannot be opened ({error.strerror}).") from error


class _Unpacker:
    """Counts what comes out of one dropped file."""

    def __init__(self, only: tuple[str, ...] = ()) -> None:
        self._only = only
        self._bytes = self._files = 0

    @property
    def _full(self) -> bool:
        return self._bytes > limits.UNPACKED_BYTES or self._files > limits.UNPACKED_FILES

    def items(self, source: Source, read: Callable[[], bytes]) -> Iterator[Item]:
        try:
            with reporting_damage(source, "file"):
                data = read()
            self._bytes += len(data)
            kind = kind_of(data, source)
            if kind in CONTAINERS:
                yield from self._contents(source, data, kind)
            else:
                yield Item(source, data)
        except UnreadableFile as error:
            yield Item(source, problem=str(error))

    def _contents(self, source: Source, data: bytes, kind: Kind) -> Iterator[Item]:
        from ledgerhand.documents.containers import members

        depth = len(source.inside)
        if depth >= limits.NESTING:
            raise UnreadableFile(f"{source.name} is packed more than {limits.NESTING} levels deep. Unpack it first.")
        with reporting_damage(source, CONTAINERS[kind]):
            found = members(data, kind, source)
        if not found:
            raise UnreadableFile(f"{source.name} is an empty {CONTAINERS[kind]}.")
        seen: Counter[str] = Counter()
        for given, read in found:
            name = "".join(filter(str.isprintable, given))[-200:]
            seen[name] += 1
            while seen[name] > 1:
                name = f"({seen[name]}) {name}"
                seen[name] += 1
            if self._only[depth : depth + 1] not in ((), (name,)):
                continue
            self._files += 1
            if self._full:
                raise UnreadableFile(
                    f"{source.name} was read only up to {name}: {source.path.name} holds more than "
                    f"{limits.UNPACKED_FILES:,} files or {limits.UNPACKED_BYTES // limits.MEGABYTE:,} MB."
                )
            yield from self.items(Source(source.path, (*source.inside, name)), read)
