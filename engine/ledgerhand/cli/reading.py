"""`ledgerhand read`, and how invoices are printed."""

import json
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledgerhand.cli.output import DONE, NEEDS_A_PERSON, say, show, show_table
from ledgerhand.cli.terminal import Terminal
from ledgerhand.invoices import Doubt, Reading, as_json

_WORDS = {"review": "needs review", "not_invoice": "not an invoice"}


def read(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_reading_arguments(parser)
    options = parser.parse_intermixed_args(arguments)
    states: list[str] = []

    def counted(reading: Reading) -> Reading:
        states.append(reading.status)
        return reading

    with (terminal := Terminal()).session(Path(), use_model=not options.no_model) as session:
        found = map(counted, session.read_each(options.paths))
        if options.json:
            terminal.shows_progress = not sys.stdout.isatty()  # The lines would run through the bar.
            print_records(map(as_json, found), options.paths)
        else:
            readings = list(found)
            show_invoices(readings, states, [reading.doubts for reading in readings])
    check_found(states, options.paths)
    return conclude(states)


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each invoice")
    parser.add_argument("--no-model", action="store_true", help="send nothing to a model")


def check_found(readings: Sequence[object], paths: Iterable[Path]) -> None:
    if not readings:
        say(f"There are no files in {', '.join(map(str, paths))}.")


def print_records(records: Iterable[Mapping[str, Any]], given: Sequence[Path]) -> None:
    """Each file is named the way that it was given. The JSON is ASCII, which every pipe can carry."""
    here = None if any(path.is_absolute() for path in given) else Path.cwd()
    for record in records:
        file = Path(record["file"])
        with suppress(ValueError):
            file = file.relative_to(here) if here else file
        print(json.dumps({**record, "file": str(file)}))


def show_invoices(readings: Sequence[Reading], states: Sequence[str], doubts: Sequence[Sequence[Doubt]]) -> None:
    if not readings:
        return
    names = _names(readings)
    rows = [(name, *_values(r), _WORDS.get(s, s)) for name, r, s in zip(names, readings, states, strict=True)]
    show_table(("File", "Supplier", "Number", "Date", "Total", "Status"), rows, right=("Date", "Total"))
    reasons = [
        doubt.reason if doubt.reason.startswith(name) else f"{name}: {doubt.reason}"
        for name, several in zip(names, doubts, strict=True)
        for doubt in several
    ]
    if reasons:
        show("\n".join(["", *reasons, ""]))


def conclude(states: Iterable[str]) -> int:
    counts = Counter(states)
    if counts:
        say(", ".join(f"{count:,} {_WORDS.get(state, state)}" for state, count in counts.most_common()) + ".")
    return NEEDS_A_PERSON if counts["review"] or counts["unreadable"] or counts["not_invoice"] else DONE


def _names(readings: Sequence[Reading]) -> list[str]:
    in_file = Counter(reading.source for reading in readings)
    return [
        f"{reading.source.name}, page {reading.pages[0]}"
        if in_file[reading.source] > 1 and reading.pages
        else reading.source.name
        for reading in readings
    ]


def _values(reading: Reading) -> list[str]:
    total = reading.amount("total")
    money = "" if total is None else f"{total:,.2f} {reading.value('currency') or '   '}"
    return [*(str(reading.value(name) or "") for name in ("supplier", "number", "date")), money]
