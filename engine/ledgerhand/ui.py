"""How the engine talks to a front end: it emits events and asks questions.

Each layer defines the events and questions that carry its own types.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

Answer = TypeVar("Answer")


class Event:
    """Something happened. A front end ignores the kinds that it does not know."""


class Question(Generic[Answer]):
    """Something that only the person can decide. The answer `None` declines it."""

    @property
    def text(self) -> str:
        """The question as one sentence, for a front end that has no dialog for its kind."""
        raise NotImplementedError


class UI(Protocol):
    """A front end. Both methods are called from the engine's threads, never from the window's."""

    def emit(self, event: Event) -> None: ...

    def ask(self, question: Question[Any]) -> Any: ...


class NoUI:
    """Shows nothing and declines every question."""

    def emit(self, event: Event) -> None:
        pass

    def ask(self, question: Question[Any]) -> Any:
        return None


@dataclass(frozen=True)
class Progress(Event):
    activity: str
    done: int = 0
    total: int | None = None  # None while the end is unknown


@dataclass(frozen=True)
class QuestionWithdrawn(Event):
    """Stop ended an open question: close its dialog, as the answer no longer counts."""

    question: Question[Any]


@dataclass(frozen=True)
class DraftWritten(Event):
    """A mail, for the front end to open in the person's mail program."""

    path: Path


@dataclass(frozen=True)
class Declined:
    """An answer that declines, with a reason for the assistant."""

    reason: str = ""

    def __bool__(self) -> bool:
        return False


@dataclass(frozen=True)
class AskHuman(Question[str]):
    question: str
    choices: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.question


@dataclass(frozen=True)
class ApproveAction(Question[bool]):
    """Something that is no change to a file: a command, a visit to a site, data that would leave."""

    action: str
    detail: str = ""  # exactly what would be run or sent; a front end shows all of it

    @property
    def text(self) -> str:
        return f"{self.action}?"
