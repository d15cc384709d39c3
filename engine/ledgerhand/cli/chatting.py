"""`ledgerhand chat`."""

import json
import os
import re
import subprocess
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from ledgerhand.agent import RunResult, ToolFinished, ToolStarted
from ledgerhand.agent.events import PlanChanged
from ledgerhand.changes import Limits
from ledgerhand.cli.helping import add_folder_argument, add_model_arguments, model_settings
from ledgerhand.cli.output import DONE, FAILED, harmless, say, show, usage_text
from ledgerhand.cli.terminal import Terminal
from ledgerhand.errors import LedgerhandError
from ledgerhand.models.messages import Retrying, TextArrived, untrusted
from ledgerhand.runtimes import RUNTIMES
from ledgerhand.session import Session
from ledgerhand.storage import project_home
from ledgerhand.text import decoded
from ledgerhand.ui import DraftWritten, Event

_LONGEST_INPUT = 400_000  # bytes
_MARKS = {"done": "x", "now": ">", "later": " "}
_HELP = """/new           start a new conversation
/compact       go on from a summary
/model [NAME]  show or change the model
/stats         tokens and cost so far
/quit          leave, as Ctrl+D does
@file attaches a file. Ctrl+C stops the assistant."""


class _ChatTerminal(Terminal):
    streams = True

    def emit(self, event: Event) -> None:
        super().emit(event)
        if isinstance(event, TextArrived) and self.streams and not event.thinking:
            print(harmless(event.text), end="", flush=True)
        elif isinstance(event, ToolStarted):
            say(
                f"{chr(10) * self.streams}> {event.call.name} "
                f"{json.dumps(event.call.arguments, ensure_ascii=False)[:150]}"
            )
        elif isinstance(event, ToolFinished) and event.result.is_error:
            say(f"  {event.result.text[:300]}")
        elif isinstance(event, PlanChanged):
            say("\n".join(f"  [{_MARKS[step.state]}] {step.text}" for step in event.steps))
        elif isinstance(event, DraftWritten) and self.attended:
            _open(event.path)
        elif isinstance(event, Retrying):
            say(f"\n{event.cause} Trying again in {event.seconds:g} s.")


def _open(file: Path) -> None:
    with suppress(OSError):  # The reply says where it is.
        if sys.platform == "win32":
            os.startfile(file)
        else:
            opener = "open" if sys.platform == "darwin" else "xdg-open"
            threading.Thread(
                target=subprocess.Popen([opener, file], stderr=subprocess.DEVNULL).wait, daemon=True
            ).start()


def chat(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    parser.add_argument("prompt", nargs="?", default="", metavar="PROMPT")
    add_folder_argument(parser)
    parser.add_argument("-p", "--print", action="store_true", help="run once, print the answer, and exit")
    parser.add_argument("--json", action="store_true", help="with -p: print the result as JSON")
    parser.add_argument("--resume", nargs="?", const="last", metavar="ID", help="go on with a conversation")
    parser.add_argument("--read", action="append", default=[], type=Path, metavar="FOLDER", help="may also be read")
    parser.add_argument("-y", "--yes", action="store_true", help="autonomous: write without asking, but never delete")
    parser.add_argument("--excel-first", action="store_true", help="no document is read before a workbook")
    parser.add_argument("--max-cost", type=float, metavar="DOLLARS", help="for each message")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="append each request and reply, without secrets")
    parser.add_argument(
        "--ask", action="append", default=[], metavar="PATTERN", help="always ask for such a tool or command"
    )
    parser.add_argument(
        "--check", action="append", default=[], help="after changes: syntax, tests, bandit or a command"
    )
    parser.add_argument("--runtime", choices=RUNTIMES, help="an outside agent, in place of the built-in one")
    add_model_arguments(parser)
    options = parser.parse_intermixed_args(arguments)
    terminal = _ChatTerminal()
    terminal.streams = not options.print
    cost = None if options.max_cost is None else Decimal(str(options.max_cost))
    limits = Limits(
        read_paths=[path.absolute() for path in options.read],
        autonomous=options.yes,
        excel_first=options.excel_first,
        max_cost=cost,
        always_ask=options.ask,
        checks=options.check,
    )
    with terminal.session(
        options.folder, limits, model=model_settings(options), trace=options.trace, runtime=options.runtime
    ) as session:
        if options.resume:
            _resume(session, options.resume)
        if options.print or not sys.stdin.isatty():
            return _once(session, terminal, options, parser)
        _converse(session, terminal, options)
    return DONE


def _resume(session: Session, identity: str) -> None:
    earlier = session.assistant.conversations()
    if not earlier:
        raise LedgerhandError("This project has no conversation to resume.")
    session.assistant.open(earlier[0].id if identity == "last" else identity)


def _send(session: Session, text: str, piped: str = "") -> RunResult:
    names = (quoted or bare.rstrip(".,;:?!") for quoted, bare in re.findall(r'(?<!\S)@(?:"([^"]+)"|(\S+))', text))
    return session.send(f"{text}\n{piped}".strip(), [name for name in names if (session.folder / name).exists()])


def _once(session: Session, terminal: _ChatTerminal, options: Namespace, parser: ArgumentParser) -> int:
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(_LONGEST_INPUT + 1)
    if len(data) > _LONGEST_INPUT:
        raise LedgerhandError(f"At most {_LONGEST_INPUT:,} bytes can be piped in. Save it in the project instead.")
    piped = decoded(data)[0].strip()
    if not (options.prompt or piped):
        parser.error("give a prompt, or pipe one in")
    terminal.streams = False
    result = _send(session, options.prompt or piped, untrusted(piped) if options.prompt and piped else "")
    if options.json:
        print(
            json.dumps(
                {
                    "status": result.status,
                    "text": result.text,
                    "conversation": result.conversation,
                    "usage": result.usage._asdict(),
                },
                default=str,
            )
        )
    else:
        (show if result.status == "completed" else say)(result.text)
    return DONE if result.status == "completed" else FAILED


def _converse(session: Session, terminal: Terminal, options: Namespace) -> None:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory

    (store := project_home(session.home, session.folder)).mkdir(mode=0o700, parents=True, exist_ok=True)
    reader: PromptSession[str] = PromptSession("You: ", history=FileHistory(store / "typed.txt"))
    say(f"{options.runtime or session.model.name} in {session.folder}. /help lists the commands.")
    session.warm_up()
    first = options.prompt
    while True:
        try:
            text, first = (first or reader.prompt()).strip(), ""
            terminal.catch_interrupt(session)
            if text in ("/quit", "/exit"):
                return
            if text.startswith("/"):
                _command(session, options, *text.split(maxsplit=1))
            elif text:
                result = _send(session, text)
                terminal.clear()
                say(f"\n{result.text + ' ' if result.status != 'completed' else ''}({usage_text(result.usage)})")
        except EOFError:
            return
        except KeyboardInterrupt:
            continue
        except LedgerhandError as error:
            say(str(error))


def _command(session: Session, options: Namespace, name: str, argument: str = "") -> None:
    if name == "/new":
        session.assistant.open(None)
    elif name == "/compact":
        session.compact()
    elif name == "/model":
        options.model = argument or options.model
        session.configure(model=model_settings(options))
        say(session.model.name)
    else:
        say(usage_text(session.assistant.usage) if name == "/stats" else _HELP)
