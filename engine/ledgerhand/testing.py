"""A scripted model and front end, for the tests of apps that embed the engine."""

import itertools
from collections.abc import Callable
from typing import Any

from ledgerhand.job import Job
from ledgerhand.models.messages import Block, ModelError, Reply, Request, TextArrived, text_block
from ledgerhand.ui import Event, Question

__all__ = ["ScriptedModel", "ScriptedUI", "call"]

Scripted = str | Block | list[Block] | Reply


def call(tool: str, /, **arguments: Any) -> Block:
    """A reply, or part of one, that calls a tool."""
    return {"type": "tool_use", "name": tool, "input": arguments}


class ScriptedModel:
    """Gives the replies in order: a text, a `call`, a list of calls, or a function from the request to one of those."""

    name, window = "scripted", 1_000_000

    def __init__(self, *replies: Scripted | Callable[[Request], Scripted]) -> None:
        self.replies = list(replies)
        self.requests: list[Request] = []
        self._numbers = itertools.count(1)

    @property
    def results(self) -> list[str]:
        """The text of each tool result so far, as the model got it."""
        blocks = (block for message in self.requests[-1].messages for block in message["content"])
        return [block["content"][0]["text"] for block in blocks if block["type"] == "tool_result"]

    def reply(self, request: Request, job: Job) -> Reply:
        job.check_stop()
        self.requests.append(request)
        if not self.replies:
            raise ModelError("The script has no more replies.")
        scripted = self.replies.pop(0)
        scripted = scripted(request) if callable(scripted) else scripted
        if isinstance(scripted, str):
            scripted = Reply([text_block(scripted)])
        elif not isinstance(scripted, Reply):
            calls = scripted if isinstance(scripted, list) else [scripted]
            scripted = Reply([block | {"id": f"call_{next(self._numbers)}"} for block in calls], "tool_use")
        if scripted.text and request.streamed:
            job.emit(TextArrived(scripted.text))
        return scripted


class ScriptedUI:
    """Gives the answers in order and then `otherwise`, and records everything. An answer can be a function."""

    def __init__(self, *answers: Any, otherwise: Any = None) -> None:
        self.answers, self.otherwise = list(answers), otherwise
        self.events: list[Event] = []
        self.questions: list[Question[Any]] = []

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def ask(self, question: Question[Any]) -> Any:
        self.questions.append(question)
        answer = self.answers.pop(0) if self.answers else self.otherwise
        return answer(question) if callable(answer) else answer
