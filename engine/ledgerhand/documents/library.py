"""A full-text index of a project's documents. It is only a cache: one that cannot be used is made anew."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from queue import LifoQueue
from typing import NamedTuple

from ledgerhand.documents import limits
from ledgerhand.errors import UnreadableFile
from ledgerhand.job import Job
from ledgerhand.ui import Progress
from ledgerhand.workers import Worker, WorkerCrashed, WorkerTimedOut, core_count

INDEXED = (
    ".pdf",
    ".docx",
    ".pptx",
    ".txt",
    ".html",
    ".htm",
    ".eml",
    ".msg",
    ".jpg",
    ".jpeg",
    ".png",
    ".tif",
    ".tiff",
    ".heic",
)
_VERSION = 1
_MOST_HITS = 100
_PAGES_A_FILE = 1 << 20  # A page's row id starts with its file's, so that a file's pages are found at once.
_SCHEMA = f"""
create table if not exists files(id integer primary key, path text unique, state text);
create virtual table if not exists pages using fts5(
    text, inside unindexed, page unindexed, tokenize='unicode61 remove_diacritics 2'
);
pragma user_version = {_VERSION};
"""


class Hit(NamedTuple):
    file: Path
    inside: str
    page: int
    passage: str


class Library:
    def __init__(self, file: Path, home: Path) -> None:
        self._file, self._home = file, home

    def update(self, files: Iterable[Path], job: Job) -> int:
        """Read what is new or changed, and forget what is gone. Returns how many files were read."""
        states = {}
        for file in (file for file in files if file.name.lower().endswith(INDEXED)):
            with suppress(OSError):
                status = file.stat()
                states[str(file)] = f"{status.st_size} {status.st_mtime_ns}"
        with self._connected() as base:
            known = {path: (number, state) for number, path, state in base.execute("select * from files")}
            with base:
                for number in (number for path, (number, state) in known.items() if states.get(path) != state):
                    base.execute(
                        "delete from pages where rowid between ? and ?",
                        (number * _PAGES_A_FILE, (number + 1) * _PAGES_A_FILE - 1),
                    )
                    base.execute("delete from files where id = ?", (number,))
            stale = [path for path, state in states.items() if known.get(path, (0, ""))[1] != state]
            for done, (path, pages) in enumerate(self._read(stale, job), 1):
                with base:
                    if number := next(
                        base.execute(
                            "insert or ignore into files values (null, ?, ?) returning id", (path, states[path])
                        ),
                        [0],
                    )[0]:
                        rows = (
                            (at, text, inside, page)
                            for at, (inside, page, text) in enumerate(pages, number * _PAGES_A_FILE)
                        )
                        base.executemany("insert into pages(rowid, text, inside, page) values (?, ?, ?, ?)", rows)
                job.emit(Progress("Indexing documents", done, len(stale)))
        return len(stale)

    def _read(self, paths: Sequence[str], job: Job) -> Iterator[tuple[str, list[tuple[str, int, str]]]]:
        from ledgerhand.documents.texts import all_texts

        def read(path: str) -> tuple[str, list[tuple[str, int, str]]]:
            worker = idle.get()
            try:
                return path, worker.call(all_texts, Path(path), self._home, seconds=limits.PAGE_SECONDS, heartbeat=True)
            except (WorkerCrashed, WorkerTimedOut):
                return path, []
            finally:
                idle.put(worker)

        idle, count = LifoQueue[Worker](), min(core_count(), limits.WORKERS)
        with ExitStack() as stack:
            for _ in range(count):
                idle.put(stack.enter_context(Worker(job)))
            pool = stack.enter_context(ThreadPoolExecutor(count, "ledgerhand-indexing"))
            yield from pool.map(read, paths)

    def search(self, query: str) -> list[Hit]:
        """The best first. Nothing in the query is syntax but "|" and quotation marks."""
        groups = (
            [phrase or word for phrase, word in re.findall(r'"([^"]+)"|([^\s"]+)', part)]
            for part in query.replace("\0", " ").split("|")
        )
        match = " OR ".join("(" + " ".join(f'"{term}"' for term in terms) + ")" for terms in groups if terms)
        statement = f"""select (select path from files where id = pages.rowid / {_PAGES_A_FILE}), inside, page,
            snippet(pages, 0, '«', '»', '…', 24) from pages where pages match ? order by rank limit {_MOST_HITS}"""
        with self._connected() as base:
            return [Hit(Path(path), *rest) for path, *rest in base.execute(statement, (match,))] if match else []

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        version = None
        with closing(sqlite3.connect(self._file, timeout=30)) as base, suppress(sqlite3.DatabaseError):
            version = base.execute("pragma user_version").fetchone()[0]
        if version not in (0, _VERSION):
            self._file.unlink()
        try:
            with closing(sqlite3.connect(self._file, timeout=30)) as base:
                if version != _VERSION:
                    base.executescript(_SCHEMA)
                base.execute("pragma synchronous = off")
                yield base
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname not in ("SQLITE_BUSY", "SQLITE_LOCKED"):
                self._file.unlink()
            raise UnreadableFile(f"The search index {self._file} could not be used ({error}). Try again.") from error
