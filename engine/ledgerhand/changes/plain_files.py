"""Changes to files other than by workbook edits. They get the same checks, backup, atomic swap and journal."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ledgerhand.ui import Question

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".xltx", ".xltm", ".ods")


def decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding: by its mark, else UTF-8, else Windows-1252."""
    marked = (
        "utf-16"
        if data.startswith((b"\xff\xfe", b"\xfe\xff"))
        else "utf-8-sig"
        if data.startswith(b"\xef\xbb\xbf")
        else "utf-8"
    )
    try:
        return data.decode(marked), marked
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace"), "cp1252"


def is_text(data: bytes) -> bool:
    return "\0" not in decoded(data[:4096])[0]


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None = field(repr=False)  # None where there is no file
    after: bytes | None = field(repr=False)

    @property
    def texts(self) -> tuple[str, str] | None:
        """None where either side is not text."""
        before, after = self.before or b"", self.after or b""
        return (decoded(before)[0], decoded(after)[0]) if is_text(before) and is_text(after) else None

    def diff(self) -> Iterator[str]:
        import difflib

        before, after = self.texts or ("", "")
        return difflib.unified_diff(
            before.splitlines(), after.splitlines(), self.path.name, self.path.name, lineterm=""
        )


@dataclass(frozen=True)
class ApproveFiles(Question[bool]):
    label: str
    changes: tuple[FileChange, ...]
    with_diff: bool = True  # False where the contents only move

    @property
    def text(self) -> str:
        return f"{self.label}?"

    def lines(self) -> Iterator[str]:
        for change in self.changes:
            yield f"{'Remove' if change.after is None else 'Write'}: {change.path}"
            yield from change.diff() if self.with_diff else ()
