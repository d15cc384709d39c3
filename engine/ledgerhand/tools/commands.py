"""Real commands, in the project's folder."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ledgerhand.errors import LedgerhandError
from ledgerhand.models.messages import untrusted
from ledgerhand.shell import processes, sandbox
from ledgerhand.shell.processes import Outcome
from ledgerhand.tools.context import Context
from ledgerhand.tools.mirror import Mirror
from ledgerhand.ui import ApproveAction

LONGEST = 1800  # seconds
_NO_SANDBOX = "This computer has no sandbox for commands, so it can do whatever you can. Run it"


def run_shell(
    context: Context, command: str, seconds: int = 120, changes_files: bool = False, network: bool = False
) -> str:
    """Run a command in the project's folder, with its .venv if it has one. The project is read-only unless
    `changes_files`, which runs it on a copy and proposes what it changed.
    """
    context.check_excel_first()
    if network or not sandbox.is_available():
        context.insist(
            ApproveAction("Run this, with access to the network" if sandbox.is_available() else _NO_SANDBOX, command)
        )
    else:
        context.approve(ApproveAction("Run this in a sandbox", command))
    if not changes_files:
        return told(execute(context, command, seconds, network=network))
    with tempfile.TemporaryDirectory(prefix="ledgerhand-", ignore_cleanup_errors=True) as folder:
        mirror = Mirror(context, Path(folder))
        outcome = execute(context, command, seconds, mirror.folder, network)
        return "\n".join([told(outcome), *(mirror.bring_back() if outcome.status is not None else ())])


def run_check(context: Context, command: str) -> Outcome:
    """The person has named it, but the code that it runs may be the model's."""
    if not sandbox.is_available():
        context.insist(ApproveAction(_NO_SANDBOX, command))
    return execute(context, command, LONGEST)


def told(outcome: Outcome) -> str:
    ending = "Its time ran out, and it was ended." if outcome.status is None else f"Exit status {outcome.status}."
    return f"{ending}\n{untrusted(outcome.output)}" if outcome.output.strip() else ending


def execute(context: Context, command: str, seconds: float, copy: Path | None = None, network: bool = False) -> Outcome:
    project, limits = context.readable("."), context.gate.limits
    if "\0" in command or (sys.platform == "win32" and "\n" in command):
        raise LedgerhandError("A command must be one line of text.")
    with tempfile.TemporaryDirectory(prefix="ledgerhand-", ignore_cleanup_errors=True) as folder:
        (scratch := Path(folder, "scratch")).mkdir()
        venv = project / ".venv"
        environment = processes.clean_environment() | dict.fromkeys(
            ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(scratch)
        )
        places = [str(venv / ("Scripts" if sys.platform == "win32" else "bin")), *os.get_exec_path()]
        environment |= {"PATH": os.pathsep.join(places), "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        started: list[str] | str
        if sys.platform == "win32":
            started = f'"{os.environ["COMSPEC"]}" /d /s /c "{command}"'
        elif sandbox.is_available():
            listable, whole = _visible(context, [project, *map(context.gate.resolve, limits.read_paths)])
            started = sandbox.confined(
                ["/bin/sh", "-c", command],
                Path(folder, "bounds.json"),
                readable=[*whole, *_python_behind(venv), *map(context.gate.resolve, limits.shell_read_paths)],
                listable=listable,
                writable=[scratch, *filter(None, [copy]), *map(context.gate.resolve, limits.shell_write_paths)],
                network=network,
            )
        else:
            started = ["/bin/sh", "-c", command]
        return processes.run(started, copy or project, environment, min(max(seconds, 1), LONGEST), context.job)


def _visible(context: Context, roots: list[Path]) -> tuple[list[Path], list[Path]]:
    """The folders to list, and what may be read whole. Landlock only allows, so a folder with a key file is taken
    apart.
    """
    whole: list[Path] = []

    def is_clean(folder: Path) -> bool:
        context.job.check_stop()
        entries = [entry for entry in folder.iterdir() if not entry.is_symlink()]
        clean = [e for e in entries if context.may_see(e) and (not e.is_dir() or e.name == ".venv" or is_clean(e))]
        if len(clean) < len(entries):
            whole.extend(clean)
        return len(clean) == len(entries)

    roots = [root for root in roots if root.is_dir() and context.may_see(root)]
    whole += [root for root in roots if is_clean(root)]
    return roots, whole


def _python_behind(venv: Path) -> Iterator[Path]:
    """A project's file names it, so only what really is a Python is opened up."""
    settings = venv / "pyvenv.cfg"
    if settings.is_file() and (
        home := re.search(r"^home *= *(/.+)", settings.read_text("utf-8", "replace"), re.MULTILINE)
    ):
        prefix = Path(home[1].strip()).resolve().parent
        if any(prefix.glob("lib/python3*/os.py")):
            yield from (prefix / "bin", prefix / "lib")
