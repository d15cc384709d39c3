"""What a tool works with, and the rules that it cannot get around."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from ledgerhand.agent.memory import Memory
from ledgerhand.changes import ApproveChange, Gate, Proposal, Receipt, files
from ledgerhand.changes.paths import lies_in
from ledgerhand.changes.plain_files import WORKBOOKS
from ledgerhand.errors import LedgerhandError, Refused, UnreadableFile
from ledgerhand.job import Job
from ledgerhand.ledger import Batch, Bookkeeper
from ledgerhand.ledger.filling import Wish
from ledgerhand.models.messages import untrusted
from ledgerhand.ui import Declined, Question

PAGE = 20_000  # characters of one result
_KEY_FILES = ("*.env", ".env.*", "*.pem", "*.key", "*.pfx", "*.p12", "*.kdbx", "id_rsa*", "id_ed25519*", "id_ecdsa*")
_SECRETS = (*_KEY_FILES, ".ssh", ".aws", ".azure", ".gnupg", ".git", ".netrc", ".npmrc", ".pypirc", ".git-credentials")
_NEVER_WALKED = ("node_modules", "__pycache__", ".venv", "~$*")


@dataclass
class Context:
    """A tool of your own gets this through a parameter named `context`."""

    gate: Gate
    job: Job
    books: Bookkeeper
    memory: Memory
    plan: Callable[[Wish], Batch]  # reads invoices, with the second reader, and plans them
    workbooks_read: set[Path] = field(default_factory=set)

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
                name
                for name in folders
                if not _is_like(name, _NEVER_WALKED) and not self._barred((here / name).resolve(), roots)
            )
            for name in sorted(names):
                file = here / name
                if not _is_like(name, (*_NEVER_WALKED, *_SECRETS)) and not (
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

    def commit(self, proposal: Proposal, always_ask: bool = False) -> Receipt:
        self.approve(ApproveChange(proposal), always_ask or proposal.removes)
        receipt = self.gate.commit(proposal, self.job)
        if proposal.reversal:
            self.books.after_reversal(proposal.path)
        return receipt

    @property
    def _roots(self) -> list[Path]:
        limits = self.gate.limits
        return [self.gate.resolve(path) for path in (".", *limits.write_paths, *limits.read_paths)]

    def _barred(self, file: Path, roots: Sequence[Path]) -> str | None:
        home = self.gate.home.resolve()
        if not lies_in(file, roots):
            return "is outside the project and the folders that may be read"
        # The demo is a project inside the app's home.
        if lies_in(file, [home]) and not (lies_in(file, roots[:1]) and lies_in(roots[0].parent, [home / "demos"])):
            return "belongs to Ledgerhand itself, and is never read"
        return (
            "may hold keys, and is never read or written"
            if any(_is_like(part, _SECRETS) for part in file.parts)
            else None
        )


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
