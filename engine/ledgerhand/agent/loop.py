"""One run: ask the model, run the tools that it calls, and go on until it is done."""

import hashlib
import json
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ledgerhand.agent.calling import Caller
from ledgerhand.agent.compaction import compacted
from ledgerhand.agent.events import RunResult, Status, ToolCall
from ledgerhand.agent.history import Conversation
from ledgerhand.agent.spending import Metered, OverBudget
from ledgerhand.agent.tool import Tool
from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.job import Job
from ledgerhand.models.messages import Block, ModelError, ModelUsed, Reply, Request, Usage, text_block

COMPACT_AT = 200_000  # tokens, or 70% of a smaller window
NO_STEPS_LEFT = "The limit of steps for one message is reached."
_MOST_MISHAPS = 2
_ENDINGS: dict[type, Status] = {Stopped: "stopped", OverBudget: "over_budget"}
_GO_ON = {
    "max_tokens": "Your reply was cut off, and none of its calls was run. Do the work in smaller steps.",
    "schema_enforcement_failed": "Your reply did not follow the schema, and was discarded. Answer again.",
}


@dataclass
class Waiting:
    """What the person says while a run goes on."""

    steering: deque[str] = field(default_factory=deque)  # heard after the tools that are running
    follow_ups: deque[str] = field(default_factory=deque)  # heard once the model is done


class Checks(Protocol):
    failure: str  # of the last time

    def run(self) -> str: ...


@dataclass(kw_only=True)
class Run:
    """What every kind of run does around its steps."""

    conversation: Conversation
    job: Job
    steps: Iterator[int]  # those that are left, which a message's sub-agents share
    checks: Checks
    waiting: Waiting = field(default_factory=Waiting)
    output_type: Any = None
    _mishaps: int = 0

    @property
    def usage(self) -> Usage:
        raise NotImplementedError

    def go(self, content: Sequence[Block]) -> RunResult:
        try:
            self.conversation.answer_open_calls()
            self._prepare()
            self.conversation.add("user", content)
            if self.output_type:
                self._tell(
                    f"End with one JSON object that follows this schema, and nothing else: {json.dumps(self._schema)}"
                )
            for _ in self.steps:
                self.job.check_stop()
                while self.waiting.steering:
                    self.conversation.add("user", [text_block(self.waiting.steering.popleft())])
                if result := self._step():
                    return result
            raise OverBudget(NO_STEPS_LEFT)
        except LedgerhandError as error:
            status = _ENDINGS.get(type(error), "failed")
            return RunResult(status, str(error), self.usage, self.conversation.id)

    def _prepare(self) -> None:
        pass

    def _step(self) -> RunResult | None:
        raise NotImplementedError

    def _conclude(self, reply: Reply) -> RunResult | None:
        if self.waiting.follow_ups or self.waiting.steering:
            self.waiting.steering.extend([self.waiting.follow_ups.popleft()] if self.waiting.follow_ups else [])
            return None
        if failure := self.checks.run():
            self._tell(f"{failure}\nMend that, or say why you cannot.")
            return None
        if self.checks.failure:
            raise LedgerhandError(f"{reply.text}\n\n{self.checks.failure}")
        try:
            output = self.output_type and self.output_type.model_validate_json(reply.json_text)
        except ValueError as error:
            self._count_mishap(f"The model's answer does not fit {self.output_type.__name__}: {error}")
            self._tell(f"That does not follow the schema. Answer again. {error}")
            return None
        return RunResult("completed", reply.text, self.usage, self.conversation.id, output)

    def _count_mishap(self, message: str) -> None:
        self._mishaps += 1
        if self._mishaps > _MOST_MISHAPS:
            raise ModelError(message)

    def _tell(self, text: str) -> None:
        self.conversation.add("user", [text_block(text)], unseen=True)

    @property
    def _schema(self) -> Block | None:
        if not self.output_type:
            return None
        from anthropic import transform_schema

        return transform_schema(self.output_type)


@dataclass(kw_only=True)
class ModelRun(Run):
    folder: Path  # of the conversations
    model: Metered
    tools: Mapping[str, Tool]
    caller: Caller
    is_delegated: bool = False
    expert: bool = False

    @property
    def usage(self) -> Usage:
        return self.model.usage

    def _step(self) -> RunResult | None:
        definitions = [tool.definition for tool in list(self.tools.values()) if not tool.group]
        prefix = hashlib.sha256(json.dumps([self.model.name, definitions]).encode()).hexdigest()[:16]
        request = Request(
            self.conversation.system,
            self.conversation.messages(prefix),
            definitions,
            self._schema,
            streamed=not self.is_delegated,
            expert=self.expert,
        )
        reply = self.model.reply(request, self.job)
        self.job.emit(ModelUsed(reply.usage))
        if reply.stop_reason not in ("end_turn", "stop_sequence", "tool_use", "pause_turn"):
            self._recover(reply.stop_reason)
            return None
        content = [block for block in reply.content if block["type"] != "text" or block["text"].strip()]
        self.conversation.add(
            "assistant", content, prefix=prefix, tokens=reply.usage.input_tokens + reply.usage.output_tokens
        )
        if calls := [
            ToolCall(block["id"], block["name"], block["input"]) for block in content if block["type"] == "tool_use"
        ]:
            self.conversation.add("user", self.caller.answer(calls))
            self.job.check_stop()
            self._prepare()
        elif reply.stop_reason != "pause_turn":
            return self._conclude(reply)
        return None

    def _recover(self, reason: str) -> None:
        """The reply is dropped whole, so that no half-written call is ever run."""
        if reason == "model_context_window_exceeded":
            self._count_mishap("The conversation no longer fits the model. Start a new one.")
            self.conversation = compacted(self.conversation, self.folder, self.model, self.job)
        elif reason in _GO_ON:
            self._count_mishap("The model's replies keep being cut off or malformed. Ask for less at once.")
            self._tell(_GO_ON[reason])
        else:
            raise ModelError(
                "The model declined to answer." if reason == "refusal" else f"The model stopped with {reason}."
            )

    def _prepare(self) -> None:
        if self.conversation.tokens > min(COMPACT_AT, 0.7 * self.model.window):
            self.conversation = compacted(self.conversation, self.folder, self.model, self.job)
