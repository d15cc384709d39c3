"""Conversations. Each is a file of JSON lines that only ever grows, as current models reject an edited past."""

import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ledgerhand.errors import LedgerhandError, UnreadableFile
from ledgerhand.models.messages import Block, Message, text_block

KEEP_DAYS = 180
_VERSION = 1
_THINKING = ("thinking", "redacted_thinking")
NOT_RUN = "This was not run: the work was stopped before it."


class Summary(NamedTuple):
    id: str
    title: str
    time: datetime


class Conversation:
    """Its first line has the system prompt, which stays as it began. Each other line is a message."""

    def __init__(self, file: Path, head: dict[str, Any], entries: list[dict[str, Any]]) -> None:
        self._file, self._head, self.entries = file, head, entries

    @classmethod
    def begin(cls, folder: Path, system: str, title: str, parent: str | None = None) -> "Conversation":
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in folder.glob("*.jsonl"):
            if old.stat().st_mtime < time.time() - KEEP_DAYS * 86_400:
                old.unlink(missing_ok=True)
        head = {"version": _VERSION, "system": system, "title": " ".join(title.split())[:80], "parent": parent}
        made = cls(folder / f"{datetime.now():%Y%m%d-%H%M%S}-{os.urandom(3).hex()}.jsonl", head, [])
        made._write(head)
        return made

    @classmethod
    def load(cls, folder: Path, identity: str) -> "Conversation":
        file = folder / f"{identity}.jsonl"
        if not re.fullmatch(r"[\w-]+", identity) or not file.is_file():
            raise LedgerhandError(f"This project has no conversation {identity}.")
        head, *entries = list(_lines(file)) or [{}]
        if "system" not in head or head.get("version", 0) > _VERSION:
            raise UnreadableFile(f"{file} is damaged, or was saved by a newer Ledgerhand.")
        return cls(file, head, [entry for entry in entries if "role" in entry and "content" in entry])

    @property
    def id(self) -> str:
        return self._file.stem

    @property
    def system(self) -> str:
        return str(self._head["system"])

    @property
    def title(self) -> str:
        return str(self._head["title"])

    @property
    def tokens(self) -> int:
        """How large it was at the last reply."""
        return next((entry["tokens"] for entry in reversed(self.entries) if "tokens" in entry), 0)

    def add(self, role: str, content: Sequence[Block], **facts: object) -> None:
        self.entries.append(entry := {"role": role, "content": list(content), **facts})
        self._write(entry)

    def branch(self, length: int) -> "Conversation":
        """A new one that begins with the first `length` messages of this."""
        other = self.begin(self._file.parent, self.system, self.title, self.id)
        for entry in self.entries[:length]:
            other.add(**entry)
        return other

    def messages(self, prefix: str) -> list[Message]:
        """As they are sent. Thinking is bound to the model, system prompt and tools that `prefix` stands for."""
        messages: list[Message] = []
        for entry in self.entries:
            blocks = [b for b in entry["content"] if b["type"] not in _THINKING or entry.get("prefix") == prefix]
            if blocks and messages and messages[-1]["role"] == entry["role"]:
                messages[-1]["content"] += blocks
            elif blocks:
                messages.append({"role": entry["role"], "content": blocks})
        return messages

    def answer_open_calls(self) -> None:
        """After a crash, or a branch in mid-turn. Every call must have its result before anything else is said."""
        blocks = [block for entry in self.entries for block in entry["content"]]
        answered = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}
        unknown = [text_block("The work broke off, and it is not known whether this ran.")]
        if calls := [block["id"] for block in blocks if block["type"] == "tool_use" and block["id"] not in answered]:
            self.add(
                "user",
                [{"type": "tool_result", "tool_use_id": call, "content": unknown, "is_error": True} for call in calls],
            )

    def _write(self, entry: dict[str, Any]) -> None:
        with self._file.open("ab") as file:
            file.write(b"\n" + json.dumps(entry).encode())  # A line that a crash cut short spoils no other.


def conversations(folder: Path) -> list[Summary]:
    """The last used first."""
    found = (
        Summary(file.stem, next(_lines(file), {}).get("title", ""), datetime.fromtimestamp(file.stat().st_mtime))
        for file in folder.glob("*.jsonl")
    )
    return sorted(found, key=lambda summary: summary.time, reverse=True)


def _lines(file: Path) -> Iterator[dict[str, Any]]:
    with file.open("rb") as lines:
        for line in lines:
            try:
                entry = json.loads(line)
            except ValueError:
                continue
            if isinstance(entry, dict):
                yield entry
