"""The checks that a task names. They run when the model thinks that it is done, and what fails goes back to it."""

import ast
import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ledgerhand.models.messages import untrusted
from ledgerhand.text import decoded
from ledgerhand.tools.commands import run_check, told
from ledgerhand.tools.context import Context

_PARSERS: dict[str, Callable[[str], object]] = {".py": ast.parse, ".json": json.loads, ".toml": tomllib.loads}
_COMMANDS = {"tests": "python -m pytest -q -p no:cacheprovider", "bandit": "python -m bandit -q -ll"}


class Checks:
    def __init__(self, context: Context, names: Sequence[str]) -> None:
        """Each name is syntax, tests, bandit, or else a command."""
        self._context, self._names = context, names
        self._writes_checked = 0
        self.failure = ""

    def run(self) -> str:
        """What fails. Nothing where all is well, or nothing was written since the last time."""
        if len(written := self._context.written) == self._writes_checked:
            return ""
        self._writes_checked = len(written)
        changed = [file for file in dict.fromkeys(written) if file.is_file()]
        self.failure = "\n".join(fault for name in self._names for fault in self._faults(name, changed))
        return self.failure

    def _faults(self, name: str, changed: Sequence[Path]) -> Iterator[str]:
        context = self._context
        if name == "syntax":
            for file in (file for file in changed if file.suffix.lower() in _PARSERS):
                try:
                    _PARSERS[file.suffix.lower()](decoded(file.read_bytes())[0])
                except (SyntaxError, ValueError, RecursionError) as error:
                    yield f"The check “syntax” failed.\n{untrusted(f'{context.shown(file)}: {error}')}"
            return
        command = _COMMANDS.get(name, name)
        if name == "bandit":
            scripts = [f"./{context.shown(file)}" for file in changed if file.suffix.lower() == ".py"]
            if not scripts:
                return
            is_plain = all(re.fullmatch(r"[\w./-]+", script) for script in scripts)  # A name must not become a command.
            command += f" {' '.join(scripts)}" if is_plain else " -r . -x ./.venv"
        if (outcome := run_check(context, command)).status != 0:
            yield f"The check “{name}” failed. {told(outcome)}"
