"""What each model allows, from models.toml."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from ledgerhand.models.messages import ModelError

_THINKING_TOKENS = 4096


class Rules(NamedTuple):
    thinking: Sequence[str]
    efforts: Sequence[str]
    sees: bool
    structured: bool
    longest_reply: int
    window: int
    need_thinking: Sequence[str] = ()  # efforts that are not allowed without it


@cache
def rules_of(model: str) -> Rules:
    table = tomllib.loads((files("ledgerhand_resources") / "models.toml").read_text("utf-8"))
    own = dict(table["models"].get(max((name for name in table["models"] if name in model), key=len, default=""), {}))
    return Rules(**table["default"] | table.get(own.pop("like", ""), {}) | own)


def reasoning(model: str, thinking: str, effort: str) -> dict[str, Any]:
    """The request's parameters for these wishes, or an explanation of why the model would turn them down."""
    rules = rules_of(model)
    for what, wish, allowed in (("thinking", thinking, rules.thinking), ("effort", effort, rules.efforts)):
        if wish and wish not in allowed:
            instead = f"It takes {', '.join(allowed)}, or none." if allowed else "Leave it unset."
            raise ModelError(f"{model} does not take “{wish}” as its {what}. {instead}")
    if effort in rules.need_thinking and thinking not in ("", "adaptive"):
        raise ModelError(f"{model} takes the effort “{effort}” only with thinking on.")
    budget = {"budget_tokens": _THINKING_TOKENS} if thinking == "enabled" else {}
    parameters: dict[str, Any] = {"thinking": {"type": thinking, **budget}} if thinking else {}
    return parameters | ({"output_config": {"effort": effort}} if effort else {})
