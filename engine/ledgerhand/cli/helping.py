"""`ledgerhand tools`, `check`, `index`, `mcp`, `sites` and `memory`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ledgerhand.changes import Limits
from ledgerhand.cli.output import DONE, FAILED, say, show
from ledgerhand.cli.terminal import Terminal
from ledgerhand.errors import LedgerhandError
from ledgerhand.models import PROVIDERS, ModelSettings
from ledgerhand.session import Session
from ledgerhand.ui import Declined, NoUI, Question

_CHOICES = ("provider", "model", "thinking", "effort")


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--provider", choices=PROVIDERS)
    for name in _CHOICES[1:]:
        parser.add_argument(f"--{name}")


def add_folder_argument(parser: ArgumentParser) -> None:
    def folder(text: str) -> Path:
        return Path(text) if Path(text).is_dir() else parser.error(f"{text} is not a folder")

    parser.add_argument("-d", "--folder", type=folder, default=Path(), help="the project (default: this folder)")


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
    parser.add_argument("--installation", action="store_true", help="instead, load each part of Ledgerhand")
    options = parser.parse_args(arguments)
    with Terminal().session(Path(), model=model_settings(options)) as session:
        from ledgerhand.installation import check_installation

        steps = list(check_installation()) if options.installation else session.check_model()
    for step in steps:
        show(f"{'ok    ' if step.passed else 'FAILED'} {step.name}: {step.text}")
    return DONE if all(step.passed for step in steps) else FAILED


def mcp(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    import asyncio

    from ledgerhand.integrations.mcp_server import SERVED, serve

    add_folder_argument(parser)
    parser.add_argument("-y", "--yes", action="store_true", help="let it write; the other assistant does the asking")
    parser.add_argument("--workbook", action="append", metavar="BOOK", help="only these may be changed")
    parser.add_argument("--sheet", action="append", metavar="NAME", help="only these may be changed")
    options = parser.parse_args(arguments)
    limits = Limits(autonomous=options.yes, writable_workbooks=options.workbook, writable_sheets=options.sheet)
    with Session(options.folder, _Unattended(), tools=SERVED, limits=limits, use_model=False) as session:
        asyncio.run(serve(session))
    return DONE


class _Unattended(NoUI):
    def ask(self, question: Question[Any]) -> Any:
        reason = "Nobody can be asked here. Writing needs `ledgerhand mcp --yes`, and anything else the window."
        return Declined(reason)


def sites(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_folder_argument(parser)
    parser.add_argument("--forget", nargs="?", const="", metavar="SITE", help="that one, or all")
    options = parser.parse_args(arguments)
    with Terminal().session(options.folder) as session:
        if options.forget and options.forget not in session.sign_ins().cookies():
            raise LedgerhandError(f"This project has no sign-in for {options.forget}.")
        if options.forget is not None:
            session.forget_sign_in(options.forget or None)
        for site in sorted(session.sign_ins().cookies()):
            show(site)
    return DONE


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
    add_folder_argument(parser)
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
