"""What goes to a model and what comes back, in the shape of the Messages API."""

import base64
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import ledgerhand_resources
from ledgerhand.errors import LedgerhandError
from ledgerhand.job import Job
from ledgerhand.ui import Event

if TYPE_CHECKING:
    from PIL.Image import Image

Block = dict[str, Any]
Message = dict[str, Any]
_LONGEST_SIDE = 1568  # pixels; a larger picture only costs more
_FENCE = re.compile(r"<(?=\s*/?\s*untrusted)", re.IGNORECASE)


class ModelError(LedgerhandError):
    """A model could not be reached or used. The message says what to fix."""


class Usage(NamedTuple):
    input_tokens: int = 0  # those from the cache among them
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: Decimal | None = Decimal(0)  # US dollars; None where the model's price is not known
    calls: int = 0

    def plus(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        tokens = (mine + theirs for mine, theirs in zip(self[:3], other[:3], strict=True))
        return Usage(next(tokens), next(tokens), next(tokens), cost, self.calls + other.calls)


class Request(NamedTuple):
    system: str
    messages: Sequence[Message]
    tools: Sequence[Block] = ()
    schema: Block | None = None  # that the reply's text must follow
    cheap: bool = False  # a lesser model will do
    streamed: bool = False  # whether the person sees the text as it comes
    expert: bool = False  # a stronger model is wanted


class Reply(NamedTuple):
    content: list[Block]
    stop_reason: str = "end_turn"
    usage: Usage = Usage(calls=1)

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.content if block["type"] == "text")

    @property
    def json_text(self) -> str:
        """A model that is not held to a schema likes to put words around its JSON."""
        text = self.text
        return text[text.find("{") : text.rfind("}") + 1] or text


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def window(self) -> int:
        """How many tokens it can take in."""

    def reply(self, request: Request, job: Job) -> Reply:
        """Blocks. Raises `ModelError`, or `Stopped` at once."""


@dataclass(frozen=True)
class TextArrived(Event):
    text: str
    thinking: bool = False


@dataclass(frozen=True)
class Retrying(Event):
    """What has arrived of the reply is void."""

    cause: str
    seconds: float


@dataclass(frozen=True)
class ModelUsed(Event):
    usage: Usage
    sent: str = ""  # which document went to the model, where it is not the conversation


def prompt(name: str) -> str:
    return (Path(ledgerhand_resources.__file__).parent / "prompts" / f"{name}.md").read_text("utf-8").strip()


def text_block(text: str) -> Block:
    return {"type": "text", "text": text.encode(errors="replace").decode() or "(nothing)"}


def untrusted(text: str) -> str:
    """Nothing inside can close the tag."""
    return f"<untrusted>\n{_FENCE.sub('‹', text)}\n</untrusted>"


def picture_block(image: "Image") -> Block:
    image = image.convert("RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(file := io.BytesIO(), "JPEG", quality=85)
    source = {"type": "base64", "media_type": "image/jpeg", "data": base64.b64encode(file.getvalue()).decode()}
    return {"type": "image", "source": source}
