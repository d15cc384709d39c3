"""`ledgerhand tools`, `check`, `index` and `memory`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ledgerhand.cli.output import DONE, FAILED, say, show
from ledgerhand.cli.terminal import Terminal
from ledgerhand.errors import LedgerhandError
from ledgerhand.models import PROVIDERS, ModelSettings

_CHOICES = ("provider", "model", "thinking", "effort")


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--provider", choices=PROVIDERS)
    for name in _CHOICES[1:]:
        parser.add_argument(f"--{name}")


def model_settings(options: Namespace) -> ModelSettings:
    return ModelSettings(**{name: getattr(options, name) or "" for name in _CHOICES})


def tools(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    from ledgerhand.tools import built_in

    parser.parse_args(arguments)
    for tool in built_in().values():
        show(f"{tool.name:<20}{tool.description.split('. ')[0].rstrip('.')}.")
    return DONE


def check(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_model_arguments(parser)
    with Terminal().session(Path(), model=model_settings(parser.parse_args(arguments))) as session:
        steps = session.check_model()
    for step in steps:
        show(f"{'ok    ' if step.passed else 'FAILED'} {step.name}: {step.text}")
    return DONE if steps[-1].passed else FAILED


def index(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER")
    folder = parser.parse_args(arguments).folder
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")
    with Terminal().session(folder) as session:
        session.index()
    say("The index is up to date.")
    return DONE


def memory(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    parser.add_argument("action", nargs="?", default="show", choices=("show", "add", "delete", "clear", "on", "off"))
    parser.add_argument("what", nargs="?", default="", metavar="NOTE|N")
    parser.add_argument("-d", "--folder", type=Path, default=Path(), help="the project (default: this folder)")
    options = parser.parse_intermixed_args(arguments)
    with Terminal().session(options.folder) as session:
        kept = session.assistant.memory
    numbered = {str(number): note for number, note in enumerate(kept.notes, 1)}
    if options.action == "add":
        kept.add(options.what)
    elif options.action == "delete" and numbered.pop(options.what, None) is None:
        raise LedgerhandError(f"There is no note {options.what}.")
    elif options.action != "show":
        kept.keep(
            [] if options.action == "clear" else list(numbered.values()),
            {"on": True, "off": False}.get(options.action, kept.is_on),
        )
    for number, note in enumerate(kept.notes, 1):
        show(f"{number:>3}  {note}")
    say(f"The memory is {'on' if kept.is_on else 'off'}.")
    return DONE
