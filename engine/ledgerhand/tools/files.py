"""Writing, moving and removing files, each through the gate."""

from collections.abc import Sequence
from pathlib import Path

from ledgerhand.changes import files
from ledgerhand.changes.plain_files import FileChange, is_text
from ledgerhand.errors import Refused, UnreadableFile
from ledgerhand.text import decoded
from ledgerhand.tools.context import Context, is_workbook, paged

_MOST_FILES, _MOST_BYTES = 500, 500_000_000


def write_file(context: Context, path: str, text: str) -> str:
    """Create or replace a text file."""
    file = _text_file(context, path)
    return context.commit_files(f"Write {context.shown(file)}", FileChange(file, files.read(file), text.encode()))


def edit_file(context: Context, path: str, old: str, new: str, everywhere: bool = False) -> str:
    """Replace a passage of a text file. It must occur once, unless `everywhere`."""
    file, data = _text_file(context, path), context.contents(path)
    text, encoding = decoded(data)
    if "\r\n" in text:
        old, new = (part.replace("\r\n", "\n").replace("\n", "\r\n") for part in (old, new))
    count = text.count(old) if old else 0
    if count == 0 or (count > 1 and not everywhere):
        raise Refused(f"That passage occurs {count} times in {path}.")
    try:
        edited = text.replace(old, new).encode(encoding)
    except UnicodeEncodeError as error:
        raise Refused(f"{path} is in {encoding}, which cannot hold “{error.object[error.start]}”.") from error
    if not is_text(data):
        raise Refused(f"{path} is not a text file.")
    return context.commit_files(f"Edit {context.shown(file)}", FileChange(file, data, edited))


def copy_path(context: Context, source: str, target: str) -> str:
    """Copy a file or folder to a new full name. Nothing is overwritten."""
    return context.commit_files(f"Copy {source} to {target}", *_copies(context, source, target), with_diff=False)


def move_path(context: Context, source: str, target: str) -> str:
    """Move or rename a file or folder to a new full name. Nothing is overwritten."""
    changes = (*_copies(context, source, target), *_removals(context, source))
    return context.commit_files(f"Move {source} to {target}", *changes, with_diff=False)


def delete_path(context: Context, path: str) -> str:
    """Delete a file, or the files of a folder. A backup is kept."""
    removals = _removals(context, path)
    label = f"Delete {path}" if len(removals) == 1 else f"Delete the {len(removals):,} files in {path}"
    return context.commit_files(label, *removals, with_diff=False, always_ask=True)


def restore_backup(context: Context, path: str, change: int | None = None, whole: bool = False) -> str:
    """Without `change`, list a file's changes. With it, undo that one; a workbook keeps later edits unless `whole`."""
    file, gate = context.readable(path), context.gate
    if change is None:
        receipts = (
            f"{r.id} {r.time:%Y-%m-%d %H:%M} {r.label}{' (undone)' * r.undone}" for r in reversed(gate.history(file))
        )
        return paged(receipts, nothing="Ledgerhand has not changed that file.")
    if not is_workbook(file):
        earlier = gate.content_before(file, change)
        return context.commit_files(
            f"Restore {path}", FileChange(file, files.read(file), earlier), always_ask=earlier is None
        )
    # A whole version drops whatever the person typed since, so it is never theirs to miss.
    proposal = (
        gate.propose_restore(file, change, context.job) if whole else gate.propose_undo(file, context.job, change)
    )
    return f"{context.commit(proposal, always_ask=whole).label}: done."


def check_size(what: str, found: Sequence[Path]) -> None:
    if len(found) > _MOST_FILES or sum(file.stat().st_size for file in found) > _MOST_BYTES:
        raise Refused(
            f"{what} has over {_MOST_FILES} files or {_MOST_BYTES // 1_000_000} MB. The person has to do this."
        )


def _text_file(context: Context, path: str) -> Path:
    file = context.readable(path)
    if is_workbook(file):
        raise Refused(f"{path} is a workbook. Use edit_excel.")
    return file


def _contents(context: Context, path: str) -> dict[Path, bytes]:
    found = list(context.walk(context.readable(path)))
    if not found:
        raise UnreadableFile(f"{path} is not there, or holds no files.")
    check_size(path, found)
    return {file: files.read(file) or b"" for file in found if not file.is_symlink()}


def _copies(context: Context, source: str, target: str) -> list[FileChange]:
    old, new = context.readable(source), context.readable(target)
    changes = [
        FileChange(context.readable(new / file.relative_to(old)), None, data)
        for file, data in _contents(context, source).items()
    ]
    if taken := [change.path for change in changes if change.path.exists()]:
        raise Refused(f"{context.shown(taken[0])} exists already.")
    return changes


def _removals(context: Context, path: str) -> list[FileChange]:
    if (context.gate.folder / path).is_symlink():
        raise Refused(f"{path} is a link. The person has to move or remove it.")
    return [FileChange(file, data, None) for file, data in _contents(context, path).items()]
