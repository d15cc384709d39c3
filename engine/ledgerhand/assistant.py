"""A session's conversations with its model."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledgerhand.agent.calling import Caller
from ledgerhand.agent.compaction import compacted
from ledgerhand.agent.events import Hooks, RunResult
from ledgerhand.agent.history import Conversation, Summary, conversations
from ledgerhand.agent.loop import Run, Waiting
from ledgerhand.agent.memory import Memory
from ledgerhand.agent.spending import Metered
from ledgerhand.errors import LedgerhandError
from ledgerhand.job import Job
from ledgerhand.models import Model, Usage
from ledgerhand.models.messages import prompt, text_block, untrusted

if TYPE_CHECKING:
    from ledgerhand.agent import Tool
    from ledgerhand.tools import Context, ToolChoice

_MOST_LISTED = 40


class Assistant:
    def __init__(
        self, store: Path, tools: Iterable[ToolChoice] | None, system: str | None, hooks: Hooks | None
    ) -> None:
        self.memory = Memory(store)
        self.conversation: Conversation | None = None
        self.usage = Usage()  # of all runs so far
        self.waiting = Waiting()
        self.workbooks_read: set[Path] = set()
        self._folder = store / "conversations"
        self._choices, self._system, self._hooks = tools, system, hooks or Hooks()
        self._turn = threading.Lock()

    @cached_property
    def tools(self) -> dict[str, Tool]:
        from ledgerhand.tools import chosen

        return chosen(self._choices)

    def conversations(self) -> list[Summary]:
        """The last used first."""
        return conversations(self._folder)

    def open(self, identity: str | None, length: int | None = None) -> None:
        """Go on with an earlier conversation, or with a branch of its first `length` messages. None starts anew."""
        found = Conversation.load(self._folder, identity) if identity else None
        self.conversation = found.branch(length) if found and length is not None else found
        self.workbooks_read.clear()

    def compact(self, model: Model, job: Job) -> None:
        if self.conversation:
            self.conversation = compacted(self.conversation, self._folder, model, job)

    def send(
        self, text: str, attachments: Sequence[str | Path], output_type: Any, model: Metered, context: Context
    ) -> RunResult:
        if not self._turn.acquire(blocking=False):
            raise LedgerhandError("The assistant is still working. Use steer or follow_up, or stop it.")
        try:
            names = [context.shown(context.readable(path)) for path in attachments]
            content = [
                text_block(text),
                *[text_block(f"Attached files:\n{untrusted(chr(10).join(names))}")] * bool(names),
            ]
            self.conversation = self.conversation or Conversation.begin(
                self._folder, self._system_prompt(context), text
            )
            caller = Caller(self.tools, self._hooks, context, context.job)
            run = Run(
                self.conversation,
                self._folder,
                model,
                self.tools,
                caller,
                context.job,
                self.waiting,
                context.gate.limits.max_steps,
                output_type,
            )
            result = run.go(content)
            self.conversation, self.usage = run.conversation, self.usage.plus(result.usage)
            return result
        finally:
            if self.waiting.steering or self.waiting.follow_ups:  # They were meant for the run that has ended.
                self.waiting = Waiting()
            self._turn.release()

    def _system_prompt(self, context: Context) -> str:
        from ledgerhand.tools.finding import visible_entries

        if self._system is not None:
            return self._system
        entries = visible_entries(context, context.readable("."))
        listing = untrusted("\n".join([*entries[:_MOST_LISTED], *["…"] * (len(entries) > _MOST_LISTED)]))
        parts = [
            prompt("system"),
            f"The conversation began on {date.today()}. The project's folder then held:\n{listing}",
        ]
        if extra := context.gate.limits.read_paths:
            parts.append(f"These folders can be read too: {', '.join(map(str, extra))}")
        if self.memory.is_on and (notes := self.memory.notes):
            parts.append("Notes that the person has approved:\n" + "\n".join(f"- {note}" for note in notes))
        return "\n\n".join(parts)
