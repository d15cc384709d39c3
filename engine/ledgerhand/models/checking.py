"""Trying each step of a call, to say which one fails."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ledgerhand.job import Job
from ledgerhand.models.hosted import HostedModel
from ledgerhand.models.messages import ModelError, Request, text_block
from ledgerhand.models.providers import client_for, litellm_caller
from ledgerhand.models.rules import reasoning
from ledgerhand.models.settings import NOT_SET_UP, PROVIDERS, ModelSettings
from ledgerhand.models.sign_in import SignIn

_ECHO = {
    "name": "echo",
    "description": "Repeats a word.",
    "input_schema": {"type": "object", "properties": {"word": {"type": "string"}}},
}


class Step(NamedTuple):
    name: str
    passed: bool
    text: str


def check(settings: ModelSettings, home: Path, job: Job, window: int = 0) -> Iterator[Step]:
    """Ends with the first step that fails."""
    model, sign_in = HostedModel(settings, home, window), SignIn(settings, home, window)

    def chosen() -> str:
        if not settings.provider:
            raise ModelError(NOT_SET_UP)
        reasoning(settings.model, settings.thinking, settings.effort)
        return f"{settings.model} from {PROVIDERS[settings.provider]}"

    def credentials() -> str:
        litellm_caller(settings) if settings.provider == "litellm" else client_for(settings, sign_in)
        return "a key was found" if settings.key() else "the provider's own sign-in is used"

    def answers() -> str:
        reply = model.reply(
            Request("Answer in one word.", [{"role": "user", "content": [text_block("Say hello.")]}]), job
        )
        return f"it said “{reply.text.strip()[:40]}”"

    def uses_tools() -> str:
        request = Request(
            "Use your tool.", [{"role": "user", "content": [text_block("Echo the word ledger.")]}], [_ECHO]
        )
        if model.reply(request, job).stop_reason != "tool_use":
            raise ModelError("The model did not call a tool when asked to. Choose one that can.")
        return "it called one"

    steps: dict[str, Callable[[], str]] = {
        "Settings": chosen,
        "Credentials": credentials,
        "A reply": answers,
        "Tools": uses_tools,
    }
    for name, step in steps.items():
        try:
            yield Step(name, True, step())
        except ModelError as error:
            yield Step(name, False, str(error))
            return
