"""The terminal front end. A command's module is imported only when it runs, as start-up is most of a short job."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ledgerhand.cli.output import FAILED, say
from ledgerhand.errors import LedgerhandError

# Each is a function of that name in that module. It adds its arguments to a parser, parses, runs, and returns a status.
COMMANDS = {
    "read": ("reading", "Read invoices and show what they say."),
    "fill": ("filling", "Book invoices into a workbook."),
    "new": ("ledgers", "Create a purchase ledger."),
    "columns": ("ledgers", "Show or change what goes into each column of a ledger."),
    "settings": ("ledgers", "Show or change a ledger's company, currency, closed period, rules and filing."),
    "report": ("ledgers", "Show what became of every file of a booked batch."),
    "source": ("ledgers", "Show the document, page and place that a booked cell came from."),
    "unbook": ("ledgers", "Take back one booked invoice."),
    "edit": ("workbooks", "Set cells of a workbook."),
    "undo": ("workbooks", "Take back a change to a workbook."),
    "history": ("workbooks", "List the changes made to a workbook."),
    "restore": ("workbooks", "Bring back a whole workbook as it was before a change."),
    "chat": ("chatting", "Work with the assistant."),
    "tools": ("helping", "List the assistant's tools."),
    "check": ("helping", "Test each step of a call to the model."),
    "index": ("helping", "Index a project's documents for searching."),
    "mcp": ("helping", "Serve the invoice and workbook tools to another assistant, over MCP."),
    "sites": ("helping", "List or forget the sites that you have signed in to."),
    "memory": ("helping", "Show or change what the assistant remembers about a project."),
}


def run() -> NoReturn:
    """The program. Collecting garbage early, and taking everything apart at the end, would double a short job."""
    gc.set_threshold(100_000)
    status = main()
    sys.stderr.flush()
    os._exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A Windows pipe has no letter for every name.
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in COMMANDS:
        _overview().parse_args(words[:1])
    name = words[0]
    module, purpose = COMMANDS[name]
    command = getattr(import_module(f"{__name__}.{module}"), name)
    try:
        status: int = command(argparse.ArgumentParser(f"ledgerhand {name}", description=purpose), words[1:])
        sys.stdout.flush()
    except LedgerhandError as error:
        sys.stdout.flush()
        say(str(error))
        return FAILED
    except KeyboardInterrupt:
        say("Stopped.")
        return FAILED
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    return status


def _overview() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        "ledgerhand",
        description="Book invoices into your own Excel workbook, with nothing else changed.",
        epilog="Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some document needs a person.",
    )
    parser.add_argument("--version", action="version", version=f"Ledgerhand {version('ledgerhand')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (_, purpose) in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    return parser
