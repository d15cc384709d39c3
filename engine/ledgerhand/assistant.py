"""A session's conversations with its model."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from ledgerhand.agent import Hooks, RunResult, Tool, ToolCall, ToolResult
from ledgerhand.agent.calling import Caller
from ledgerhand.agent.compaction import compacted
from ledgerhand.agent.history import Conversation, Summary, conversations
from ledgerhand.agent.loop import ModelRun, Run, Waiting
from ledgerhand.agent.memory import Memory
from ledgerhand.agent.spending import Metered
from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.job import Job
from ledgerhand.models import Model, Usage
from ledgerhand.models.messages import prompt, text_block, untrusted
from ledgerhand.models.policy import current_policy
from ledgerhand.runtimes import RUNTIMES, Runtime
from ledgerhand.storage import project_home
from ledgerhand.tools import Context, ToolChoice, chosen
from ledgerhand.tools.checks import Checks
from ledgerhand.tools.finding import visible_entries
from ledgerhand.tools.held import Held
from ledgerhand.tools.loading import with_loaders
from ledgerhand.tools.servers import Server, servers_of
from ledgerhand.tools.skills import skills_text

_MOST_LISTED, _SIDE_BY_SIDE = 40, 4
_NOT_DELEGATED = ("delegate", "todo", "remember", "ask_human")


class Setup(NamedTuple):
    """The session's arguments that are the assistant's."""

    tools: Sequence[ToolChoice] | None = None
    system: str | None = None
    hooks: Hooks | None = None
    servers: Mapping[str, Mapping[str, Any]] | None = None
    runtime: Runtime | str | None = None


class Assistant:
    def __init__(self, home: Path, folder: Path, setup: Setup) -> None:
        store = project_home(home, folder)
        self.memory, self.setup = Memory(store), setup
        self.conversation: Conversation | None = None
        self.usage = Usage()  # of all runs so far
        self.waiting, self.held = Waiting(), Held()
        self.workbooks_read: set[Path] = set()
        self._places, self._folder = (home, folder), store / "conversations"
        self._turn = threading.Lock()

    @cached_property
    def tools(self) -> dict[str, Tool]:
        """With a list of tools and no "*", the only MCP servers are those that were handed in."""
        given, named = self.setup.servers or {}, self.setup.tools
        found = (
            servers_of(*self._places, given)
            if named is None or "*" in named
            else [Server(*one) for one in given.items()]
        )
        return with_loaders(chosen(named), found)

    def conversations(self) -> list[Summary]:
        """The last used first."""
        return conversations(self._folder)

    def open(self, identity: str | None, length: int | None = None) -> None:
        """Go on with an earlier conversation, or with a branch of its first `length` messages. None starts anew."""
        found = Conversation.load(self._folder, identity) if identity else None
        self.conversation = found.branch(length) if found and length is not None else found
        self.workbooks_read.clear()
        self.held.close()

    def compact(self, model: Model, job: Job) -> None:
        if self.conversation:
            self.conversation = compacted(self.conversation, self._folder, model, job)

    def call(self, name: str, arguments: Mapping[str, Any], context: Context) -> ToolResult:
        return self._caller(self.tools, context).results([ToolCall(os.urandom(6).hex(), name, arguments)])[0]

    def send(
        self, text: str, attachments: Sequence[str | Path], output_type: Any, model: Metered | None, context: Context
    ) -> RunResult:
        """With no model, the outside agent of the setup does the work."""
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
            run = self._run(self.conversation, model, context)
            run.waiting, run.output_type = self.waiting, output_type
            result = run.go(content)
            self.conversation, self.usage = run.conversation, self.usage.plus(result.usage)
            return result
        finally:
            if self.waiting.steering or self.waiting.follow_ups:  # They were meant for the run that has ended.
                self.waiting = Waiting()
            self._turn.release()

    def _run(self, conversation: Conversation, model: Metered | None, context: Context) -> Run:
        limits = context.gate.limits
        common: dict[str, Any] = {
            "conversation": conversation,
            "job": context.job,
            "steps": iter(range(limits.max_steps)),
            "checks": Checks(context, limits.checks),
        }
        if model is None:
            from ledgerhand.runtimes.run import OutsideRun

            return OutsideRun(**common, runtime=_runtime(self.setup.runtime), context=context)
        run = ModelRun(
            **common, folder=self._folder, model=model, tools=self.tools, caller=self._caller(self.tools, context)
        )
        context.delegate = partial(self._delegate, run, context)
        return run

    def _delegate(self, parent: ModelRun, context: Context, tasks: Sequence[str], expert: bool) -> list[RunResult]:
        """Each has a conversation and a browser of its own, and shares the parent's model, steps, limits and Stop."""
        kept = {name: tool for name, tool in chosen(self.setup.tools).items() if name not in _NOT_DELEGATED}
        tools = with_loaders(kept, ())
        folder = self._folder / "delegated"

        def work(task: str) -> RunResult:
            with closing(Held()) as held:
                own = replace(context, held=held, delegate=None)
                conversation = Conversation.begin(
                    folder, f"{parent.conversation.system}\n\n{prompt('delegated')}", task
                )
                fresh: dict[str, Any] = {
                    "waiting": Waiting(),
                    "output_type": None,
                    "checks": Checks(own, ()),
                    "_mishaps": 0,
                }
                run = replace(
                    parent,
                    conversation=conversation,
                    folder=folder,
                    tools=tools,
                    caller=self._caller(tools, own),
                    is_delegated=True,
                    expert=expert,
                    **fresh,
                )
                return run.go([text_block(task)])

        with ThreadPoolExecutor(_SIDE_BY_SIDE, "ledgerhand-delegate") as pool:
            return list(pool.map(work, tasks))

    def _caller(self, tools: Mapping[str, Tool], context: Context) -> Caller:
        return Caller(tools, self.setup.hooks or Hooks(), context, context.job)

    def _system_prompt(self, context: Context) -> str:
        if self.setup.system is not None:
            return self.setup.system
        entries = visible_entries(context, context.readable("."))
        listing = untrusted("\n".join([*entries[:_MOST_LISTED], *["…"] * (len(entries) > _MOST_LISTED)]))
        parts = [
            prompt("system"),
            f"The conversation began on {date.today()}. The project's folder then held:\n{listing}",
        ]
        if extra := context.gate.limits.read_paths:
            parts.append(f"These folders can be read too: {', '.join(map(str, extra))}")
        if "load_skill" in self.tools:
            parts.append(skills_text(context))
        if self.memory.is_on and (notes := self.memory.notes):
            parts.append("Notes that the person has approved:\n" + "\n".join(f"- {note}" for note in notes))
        return "\n\n".join(parts)


def _runtime(given: Runtime | str | None) -> Runtime:
    if current_policy().locks_endpoint:
        raise Refused("Whoever manages this PC has set which model is used, so no outside agent can be.")
    if found := given if isinstance(given, Runtime) else RUNTIMES.get(given or ""):
        return found
    raise LedgerhandError(f"There is no runtime {given}. There are {', '.join(RUNTIMES)}.")
