"""Looking around the project, and into its text files."""

import re
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from ledgerhand.changes.plain_files import is_text
from ledgerhand.errors import Refused
from ledgerhand.text import decoded
from ledgerhand.tools.context import Context, paged
from ledgerhand.workers import Worker

_LARGEST_SEARCHED, _MOST_MATCHES, _SECONDS = 20_000_000, 2000, 30


def read_file(context: Context, path: str, skip: int = 0) -> str:
    """Read a text file. `skip` leaves out that many lines."""
    data = context.contents(path)
    if not is_text(data) or data.startswith(b"%PDF"):
        raise Refused(f"{path} is not a text file. Use the tool for its kind.")
    return paged(decoded(data)[0].splitlines(), skip, "There is nothing more in it.")


def grep(context: Context, pattern: str, path: str = ".", names: str = "*", skip: int = 0) -> str:
    """Find a regular expression, in any letter case, in the text files whose names match `names`."""
    try:
        re.compile(pattern)
    except re.error as error:
        raise Refused(f"That is not a regular expression: {error}.") from error
    found = [file for file in context.walk(context.document(path)) if fnmatch(file.name.lower(), names.lower())]
    with Worker(context.job) as worker:  # A pattern can take for ever, and only a process can be stopped in one.
        matches = worker.call(_matches, pattern, found, seconds=_SECONDS)
    return paged((f"{context.shown(file)}:{number}: {line}" for file, number, line in matches), skip)


def find_files(context: Context, pattern: str, path: str = ".", skip: int = 0) -> str:
    """Find files by a pattern such as *.pdf or 2026/*march*, in all folders below `path`."""
    names = map(context.shown, context.walk(context.readable(path)))
    return paged(
        (name for name in names if fnmatch(f"/{name.lower()}", f"*/{pattern.lower().removeprefix('**/')}")), skip
    )


def list_directory(context: Context, path: str = ".", skip: int = 0) -> str:
    """List a folder."""
    folder = context.readable(path)
    if not folder.is_dir():
        raise Refused(f"{path} is not a folder.")
    return paged(visible_entries(context, folder), skip, "It is empty.")


def visible_paths(context: Context, folder: Path) -> list[Path]:
    return [entry for entry in sorted(folder.iterdir()) if entry.exists() and context.may_see(entry.resolve())]


def visible_entries(context: Context, folder: Path) -> list[str]:
    return [
        f"{entry.name}/" if entry.is_dir() else f"{entry.name} ({entry.stat().st_size:,} bytes)"
        for entry in visible_paths(context, folder)
    ]


def _matches(pattern: str, found: Sequence[Path]) -> list[tuple[Path, int, str]]:
    wanted, matches = re.compile(pattern, re.IGNORECASE), []
    for file in found:
        if file.is_file() and file.stat().st_size < _LARGEST_SEARCHED and is_text(data := file.read_bytes()):
            matches += [
                (file, n, line[:300]) for n, line in enumerate(decoded(data)[0].splitlines(), 1) if wanted.search(line)
            ]
        if len(matches) > _MOST_MATCHES:
            break
    return matches
