"""Changes to files other than by workbook edits. They get the same checks, backup, atomic swap and journal."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ledgerhand.text import decoded
from ledgerhand.ui import Question

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".xltx", ".xltm", ".ods")


def is_text(data: bytes) -> bool:
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" not in data[:4096]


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
