"""What a run shows of itself, and how it ends."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ledgerhand.models.messages import Block, Usage
from ledgerhand.ui import Event

Status = Literal["completed", "stopped", "failed", "over_budget"]


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Mapping[str, Any]


class ToolResult(NamedTuple):
    text: str
    pictures: Sequence[Block] = ()
    is_error: bool = False


class Hooks(NamedTuple):
    """`before` can return a result in place of the tool's, and `after` can replace the tool's."""

    before: Callable[[ToolCall], ToolResult | None] = lambda call: None
    after: Callable[[ToolCall, ToolResult], ToolResult | None] = lambda call, result: None


@dataclass(frozen=True)
class ToolStarted(Event):
    call: ToolCall


@dataclass(frozen=True)
class ToolFinished(Event):
    call: ToolCall
    result: ToolResult


@dataclass(frozen=True)
class Compacted(Event):
    """The conversation goes on in a fresh one, from a summary."""

    conversation: str


class PlanStep(NamedTuple):
    text: str
    state: str  # done, now or later


@dataclass(frozen=True)
class PlanChanged(Event):
    steps: tuple[PlanStep, ...]


@dataclass(frozen=True)
class RunResult:
    status: Status
    text: str  # the last reply, or why the run ended
    usage: Usage
    conversation: str
    output: Any = None  # the validated `output_type`
