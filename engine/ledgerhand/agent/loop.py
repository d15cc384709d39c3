"""One run: ask the model, run the tools that it calls, and go on until it is done."""

import hashlib
import json
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ledgerhand.agent.calling import Caller
from ledgerhand.agent.compaction import compacted
from ledgerhand.agent.events import RunResult, Status, ToolCall
from ledgerhand.agent.history import Conversation
from ledgerhand.agent.spending import Metered, OverBudget
from ledgerhand.agent.tool import Tool
from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.job import Job
from ledgerhand.models.messages import Block, ModelError, ModelUsed, Reply, Request, text_block

COMPACT_AT = 200_000  # tokens, or 70% of a smaller window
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


@dataclass
class Run:
    conversation: Conversation
    folder: Path  # of the conversations
    model: Metered
    tools: Mapping[str, Tool]
    caller: Caller
    job: Job
    waiting: Waiting
    max_steps: int
    output_type: Any = None
    _mishaps: int = 0

    def go(self, content: Sequence[Block]) -> RunResult:
        try:
            self.conversation.answer_open_calls()
            self._compact_if_long()
            self.conversation.add("user", content)
            if self.output_type:
                self._tell(
                    f"End with one JSON object that follows this schema, and nothing else: {json.dumps(self._schema)}"
                )
            for _ in range(self.max_steps):
                if result := self._step():
                    return result
            raise OverBudget(f"The limit of {self.max_steps} steps is reached.")
        except LedgerhandError as error:
            status = _ENDINGS.get(type(error), "failed")
            return RunResult(status, str(error), self.model.usage, self.conversation.id)

    def _step(self) -> RunResult | None:
        self.job.check_stop()
        while self.waiting.steering:
            self.conversation.add("user", [text_block(self.waiting.steering.popleft())])
        definitions = [tool.definition for tool in self.tools.values()]
        prefix = hashlib.sha256(json.dumps([self.model.name, definitions]).encode()).hexdigest()[:16]
        request = Request(
            self.conversation.system, self.conversation.messages(prefix), definitions, self._schema, streamed=True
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
            self._compact_if_long()
        elif self.waiting.follow_ups:
            self.waiting.steering.append(self.waiting.follow_ups.popleft())
        elif reply.stop_reason != "pause_turn" and not self.waiting.steering:
            return self._conclude(reply)
        return None

    def _conclude(self, reply: Reply) -> RunResult | None:
        try:
            output = self.output_type and self.output_type.model_validate_json(reply.json_text)
        except ValueError as error:
            self._count_mishap(f"The model's answer does not fit {self.output_type.__name__}: {error}")
            self._tell(f"That does not follow the schema. Answer again. {error}")
            return None
        return RunResult("completed", reply.text, self.model.usage, self.conversation.id, output)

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

    def _compact_if_long(self) -> None:
        if self.conversation.tokens > min(COMPACT_AT, 0.7 * self.model.window):
            self.conversation = compacted(self.conversation, self.folder, self.model, self.job)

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
