"""What a tool works with, and the rules that it cannot get around."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from ledgerhand.agent.events import RunResult, ToolCall
from ledgerhand.agent.memory import Memory
from ledgerhand.changes import ApproveChange, Gate, Proposal, Receipt, files
from ledgerhand.changes.paths import lies_in
from ledgerhand.changes.plain_files import WORKBOOKS, ApproveFiles, FileChange
from ledgerhand.errors import LedgerhandError, Refused, UnreadableFile
from ledgerhand.job import Job
from ledgerhand.ledger import Batch, Bookkeeper
from ledgerhand.ledger.filling import Wish
from ledgerhand.models.messages import untrusted
from ledgerhand.storage import project_home
from ledgerhand.tools.held import Held
from ledgerhand.ui import ApproveAction, Declined, Question

PAGE = 20_000  # characters of one result
_KEY_FILES = ("*.env", ".env.*", "*.pem", "*.key", "*.pfx", "*.p12", "*.kdbx", "id_rsa*", "id_ed25519*", "id_ecdsa*")
SECRETS = (*_KEY_FILES, ".ssh", ".aws", ".azure", ".gnupg", ".git", ".netrc", ".npmrc", ".pypirc", ".git-credentials")
_NEVER_WALKED = ("node_modules", "__pycache__", ".venv", ".*_cache", "~$*")


@dataclass
class Context:
    """A tool of your own gets this through a parameter named `context`."""

    gate: Gate
    job: Job
    books: Bookkeeper
    memory: Memory
    plan: Callable[[Wish], Batch]  # reads invoices, with the second reader, and plans them
    workbooks_read: set[Path] = field(default_factory=set)
    held: Held = field(default_factory=Held)
    written: list[Path] = field(default_factory=list)  # for this message, once for each write
    delegate: Callable[[Sequence[str], bool], list[RunResult]] | None = None

    @property
    def store(self) -> Path:
        return project_home(self.gate.home, self.gate.folder)

    def admit(self, call: ToolCall) -> None:
        """Asks where one of the person's patterns fits the tool's name or one of its texts."""
        if patterns := [pattern.lower() for pattern in self.gate.limits.always_ask]:
            texts = [
                call.name,
                *(" ".join(value.split()) for value in call.arguments.values() if isinstance(value, str)),
            ]
            if any(_is_like(text, patterns) for text in texts):
                self.insist(ApproveAction(f"Use {call.name}", json.dumps(call.arguments, indent=1, ensure_ascii=False)))

    def may_see(self, file: Path) -> bool:
        """For a path that is resolved already."""
        return not self._barred(file, self._roots)

    def readable(self, path: str | Path) -> Path:
        """The real file behind a path, if the model may see it."""
        file = self.gate.resolve(path)
        if why := self._barred(file, self._roots):
            raise Refused(f"{path} {why}.")
        return file

    def document(self, path: str | Path) -> Path:
        """As `readable`, for a file's contents."""
        self.check_excel_first()
        file = self.readable(path)
        if not file.exists():
            raise UnreadableFile(f"{path} is not there.")
        return file

    def check_excel_first(self) -> None:
        if self.gate.limits.excel_first and not self.workbooks_read:
            raise Refused("Excel first: read the workbook with read_excel before any document.")

    def contents(self, path: str | Path) -> bytes:
        return files.read(self.document(path)) or b""

    def walk(self, folder: Path) -> Iterator[Path]:
        """The files that the model may see. No link is followed out of the readable folders."""
        roots = self._roots
        if folder.is_file():
            yield folder
        for parent, folders, names in os.walk(folder):
            self.job.check_stop()
            here = Path(parent)
            folders[:] = sorted(
                name for name in folders if not is_litter(name) and not self._barred((here / name).resolve(), roots)
            )
            for name in sorted(names):
                file = here / name
                if not _is_like(name, (*_NEVER_WALKED, *SECRETS)) and not (
                    file.is_symlink() and self._barred(file.resolve(), roots)
                ):
                    yield file

    def shown(self, file: Path) -> str:
        folder = self._roots[0]
        return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()

    def approve(self, question: Question[bool], always: bool = False) -> None:
        if self.gate.limits.autonomous and not always:
            return
        answer: object = self.job.ask(question)
        if not answer:
            reason = f" They said: {answer.reason}" if isinstance(answer, Declined) and answer.reason else ""
            raise LedgerhandError(f"The person declined, and nothing was changed.{reason}")

    def insist(self, question: Question[bool]) -> None:
        """Asks in autonomous mode too."""
        self.approve(question, always=True)

    def commit_files(self, label: str, *changes: FileChange, with_diff: bool = True, always_ask: bool = False) -> str:
        self.gate.check_files(changes)
        self.approve(ApproveFiles(label, changes, with_diff), always_ask)
        return self.write_files(label, *changes)

    def write_files(self, label: str, *changes: FileChange) -> str:
        """For what the person has approved in another form."""
        self.gate.check_files(changes)
        for change in changes:
            self.gate.commit_file(change, label, self.job)
            self.written.append(change.path)
        return f"{label}: done."

    def commit(self, proposal: Proposal, always_ask: bool = False) -> Receipt:
        self.approve(ApproveChange(proposal), always_ask or proposal.removes)
        receipt = self.gate.commit(proposal, self.job)
        self.written.append(proposal.path)
        if proposal.reversal:
            self.books.after_reversal(proposal.path)
        return receipt

    @cached_property
    def _home(self) -> Path:
        return self.gate.home.resolve()

    @cached_property
    def _roots(self) -> list[Path]:
        limits = self.gate.limits
        return [self.gate.resolve(path) for path in (".", *limits.write_paths, *limits.read_paths)]

    def _barred(self, file: Path, roots: Sequence[Path]) -> str | None:
        home = self._home
        if not lies_in(file, roots):
            return "is outside the project and the folders that may be read"
        # The demo is a project inside the app's home.
        if lies_in(file, [home]) and not (lies_in(file, roots[:1]) and lies_in(roots[0].parent, [home / "demos"])):
            return "belongs to Ledgerhand itself, and is never read"
        return (
            "may hold keys, and is never read or written"
            if any(_is_like(part, SECRETS) for part in file.parts)
            else None
        )


def is_litter(name: str) -> bool:
    return _is_like(name, _NEVER_WALKED)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def paged(lines: Iterable[str], skip: int = 0, nothing: str = "Nothing was found.") -> str:
    """Marked as untrusted, and cut where it gets long, with how to ask for the rest."""
    taken, size, more = [], 0, ""
    for number, line in enumerate(lines):
        if number >= skip:
            if size > PAGE:
                more = f"\nThere is more: call again with skip={number}."
                break
            taken.append(line if len(line) < 4000 else f"{line[:4000]}…")
            size += len(taken[-1]) + 1
    return untrusted("\n".join(taken)) + more if taken else nothing


def _is_like(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name.lower(), pattern) for pattern in patterns)
