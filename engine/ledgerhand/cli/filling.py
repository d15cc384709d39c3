"""`ledgerhand fill`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress

from ledgerhand.changes import ApproveChange
from ledgerhand.cli.output import DONE, FAILED, say
from ledgerhand.cli.questions import parse_roles, prompt
from ledgerhand.cli.reading import add_reading_arguments, check_found, conclude, print_records, show_invoices
from ledgerhand.cli.terminal import Terminal
from ledgerhand.cli.workbooks import add_writing_arguments
from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.invoices import FIELDS, Reading, as_json
from ledgerhand.ledger import Batch, Entry, Outcome
from ledgerhand.session import Session


def fill(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_writing_arguments(parser)
    add_reading_arguments(parser)
    parser.add_argument("--sheet", metavar="NAME", help="the sheet that takes the invoices")
    parser.add_argument("--dry-run", action="store_true", help="show what would be booked, and write nothing")
    parser.add_argument("--watch", action="store_true", help="go on booking what arrives in the folder, until Ctrl+C")
    parser.add_argument("--column", action="append", default=[], metavar="C=ROLE", help="a column's role; remembered")
    parser.add_argument(
        "--rate", action="append", default=[], metavar="USD=0.92", help="a currency's worth in the ledger's"
    )
    options = parser.parse_intermixed_args(arguments)
    if options.watch and len(options.paths) > 1:
        parser.error("--watch takes one folder")
    terminal = Terminal(options.yes)
    paths = [path.absolute() for path in options.paths]
    with terminal.session(options.book.parent, backend=options.backend, use_model=not options.no_model) as session:
        session.open(options.book)  # A wrong name should fail before an hour of reading.
        if options.column:
            layout = session.plan(options.book, [], options.sheet).layout
            session.choose_columns(options.book, layout, parse_roles(layout, options.column))
        if not options.watch:
            readings = session.read(paths, options.book, options.sheet)
            check_found(readings, options.paths)
            return _book(session, terminal, options, readings)
        _watch(session, terminal, options)
    return DONE


def _watch(session: Session, terminal: Terminal, options: Namespace) -> None:
    waiting: list[Reading] = []
    with suppress(Stopped):
        for readings in session.watch(options.paths[0].absolute()):
            try:
                _book(session, terminal, options, waiting := [*waiting, *readings])
                waiting = []
            except Stopped:
                raise
            except LedgerhandError as error:
                say(f"{error} They will be tried again when the next file arrives.")


def _book(session: Session, terminal: Terminal, options: Namespace, readings: Sequence[Reading]) -> int:
    readings = [_with_rate(session, reading, options.rate) for reading in readings]
    batch = session.plan(options.book, readings, options.sheet)
    terminal.clear()
    if terminal.attended and not options.dry_run:
        batch = _reviewed(session, batch, options.sheet)
    if not options.json and not options.yes:
        _show(batch)
    declined = False
    if batch.proposal and batch.tie_out and not options.dry_run:
        if not options.yes:
            say(batch.tie_out.text)
        declined = not terminal.ask(ApproveChange(batch.proposal))
        batch = batch if declined else session.book(batch)
    if options.json:
        print_records(map(_record, batch.entries), options.paths)
    elif options.yes:
        _show(batch)
    if declined:
        say(terminal.declined)
    elif batch.tie_out:
        say("\n".join([batch.tie_out.text, *batch.remarks]))
    status = conclude(entry.outcome for entry in batch.entries)
    return FAILED if declined else status


def _with_rate(session: Session, reading: Reading, rates: Sequence[str]) -> Reading:
    for currency, _, rate in (given.partition("=") for given in rates):
        if reading.value("currency") == currency.strip().upper():
            return session.correct(reading, "exchange_rate", rate or "?")
    return reading


def _reviewed(session: Session, batch: Batch, sheet: str | None) -> Batch:
    skipped: set[int] = set()
    while waiting := [at for at, e in enumerate(batch.entries) if e.outcome is Outcome.REVIEW and at not in skipped]:
        entry = batch.entries[waiting[0]]
        settled = _settled(session, entry)
        if settled is None:
            skipped.add(waiting[0])
        else:
            readings = [settled if other is entry else other.reading for other in batch.entries]
            batch = session.plan(batch.book, readings, sheet)
    return batch


def _settled(session: Session, entry: Entry) -> Reading | None:
    reading = entry.reading
    values = ", ".join(f"{name}={reading.value(name)}" for name in FIELDS if name in reading.fields)
    say("\n".join(["", reading.source.name, f"  {values}", *(f"  ? {doubt.reason}" for doubt in entry.doubts)]))
    acceptable = all(doubt.acceptable for doubt in entry.doubts)
    while typed := prompt(f"Enter skips it, {'a accepts it, ' * acceptable}field=value corrects it:"):
        if typed.lower() == "a" and acceptable:
            return session.accept(reading, entry.doubts)
        name, _, text = typed.partition("=")
        try:
            return session.correct(reading, name.strip().lower(), text)
        except LedgerhandError as error:
            say(str(error))
    return None


def _show(batch: Batch) -> None:
    entries = batch.entries
    show_invoices([e.reading for e in entries], [e.outcome for e in entries], [e.doubts for e in entries])


def _record(entry: Entry) -> dict[str, object]:
    status = "review" if entry.outcome is Outcome.REVIEW else entry.reading.status.value
    coding = {
        name: {"value": str(found.value), "sure": found.sure, "reason": found.reason}
        for name, found in entry.coding.items()
    }
    return as_json(entry.reading) | {
        "status": status,
        "outcome": entry.outcome.value,
        "reasons": [doubt.reason for doubt in entry.doubts],
        "sheet": entry.sheet,
        "row": entry.row,
        "coding": coding,
    }
