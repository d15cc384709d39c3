"""What the person allows to be written. The gate enforces it, whoever asks for the change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from ledgerhand.changes.paths import lies_in, resolve
from ledgerhand.errors import Refused
from ledgerhand.workbook.edits import Edit, Format, Freeze


@dataclass(frozen=True)
class Limits:
    """Relative paths start at the project's folder. `None` allows all, and an empty list allows none."""

    write_paths: Sequence[str | Path] = (".",)  # folders and files; nothing outside them is written
    writable_workbooks: Sequence[str | Path] | None = None
    writable_sheets: Sequence[str] | None = None
    protect_formulas: bool = True  # array formulas, totals rows and table headers too
    no_formatting: bool = False
    # These bind the assistant.
    read_paths: Sequence[str | Path] = ()  # further folders, which it can read and not write
    excel_first: bool = False  # it reads no document before it has read a workbook
    autonomous: bool = False  # it writes without asking, though it never deletes so
    max_steps: int = 50  # calls to the model, for each message
    max_tokens: int | None = None
    max_cost: Decimal | float | None = None  # US dollars
    always_ask: Sequence[str] = ()  # patterns for a tool's name or one of its arguments, such as "web_*" or "*rm *"
    checks: Sequence[str] = ()  # run after its changes: syntax, tests, bandit, or a command
    shell_read_paths: Sequence[str | Path] = ()  # what a sandboxed command may read besides the project and the system
    shell_write_paths: Sequence[str | Path] = ()  # where it may write directly, with no preview and no backup

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            # Taken letter by letter, "/books" would allow "/".
            if isinstance(value, str | Path):
                raise TypeError(f"Limits.{name} takes a list, even of one.")


class Rules:
    """The limits, applied to one project."""

    def __init__(self, limits: Limits, home: Path, folder: Path) -> None:
        self.limits = limits
        self._home = home
        self._folder = folder

    def allows(self, path: Path) -> bool:
        return lies_in(path, self._places(self.limits.write_paths))

    def check_path(self, path: Path) -> None:
        if not self.allows(path):
            raise Refused(f"{path} is outside the folders that may be written. Nothing was written.")

    def check_workbook(self, path: Path) -> None:
        self.check_path(path)
        allowed = self.limits.writable_workbooks
        if allowed is not None and not lies_in(path, self._places(allowed)):
            raise Refused(f"{path.name} is not one of the workbooks that may be changed. Nothing was written.")

    def check_edits(self, path: Path, edits: Sequence[Edit]) -> None:
        self.check_sheets(path, sheets_named(edits))
        if any(map(is_formatting, edits)):
            self.check_formatting(path)

    def check_sheets(self, path: Path, sheets: Iterable[str]) -> None:
        if self.limits.writable_sheets is None:
            return
        allowed = {name.casefold() for name in self.limits.writable_sheets}
        for sheet in sheets:
            if sheet.casefold() not in allowed:
                raise Refused(f"{sheet} in {path.name} is not one of the sheets that may be changed.")

    def check_formatting(self, path: Path) -> None:
        if self.limits.no_formatting:
            raise Refused(f"The formatting of {path.name} may not be changed. Nothing was written.")

    def _places(self, paths: Iterable[str | Path]) -> list[Path]:
        return [resolve(self._folder, path) for path in paths]


def sheets_named(edits: Iterable[Edit]) -> list[str]:
    return list(dict.fromkeys(edit.sheet for edit in edits))


def is_formatting(edit: Edit) -> bool:
    return isinstance(edit, Format | Freeze)
