"""Another coding agent in place of the built-in one, driven over the Agent Client Protocol.

It works on a copy of the project, and its changes come back through the gate. What else it can reach on this computer
is up to its own isolation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Runtime:
    command: Sequence[str]
    passed_on: Sequence[str] = ()  # the names of variables that it gets, such as that of its key
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)


RUNTIMES = {
    "claude-code": Runtime(["claude-agent-acp"], ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"]),
    "codex": Runtime(["codex-acp"], ["OPENAI_API_KEY", "CODEX_API_KEY"]),
    "openhands": Runtime(["openhands", "acp"], ["LLM_API_KEY", "LLM_MODEL", "LLM_BASE_URL"]),
}
