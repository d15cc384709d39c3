"""`ledgerhand new`, `columns`, `settings`, `report`, `source` and `unbook`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ledgerhand.cli.output import DONE, say, show, show_table
from ledgerhand.cli.questions import column_rows, parse_roles
from ledgerhand.cli.terminal import Terminal
from ledgerhand.cli.workbooks import add_book_argument, add_writing_arguments, parse_cell, written
from ledgerhand.errors import LedgerhandError
from ledgerhand.ledger import LedgerSettings, Rule


def new(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_book_argument(parser)
    book = parser.parse_args(arguments).book
    with Terminal().session(book.parent) as session:
        say(f"Created {session.new_ledger(book).path}.")
    return DONE


def columns(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_book_argument(parser)
    parser.add_argument("roles", nargs="*", metavar="C=ROLE", help="such as C=net or Amount=total; it is remembered")
    parser.add_argument("--sheet", metavar="NAME")
    options = parser.parse_intermixed_args(arguments)
    with Terminal().session(options.book.parent) as session:
        layout = session.plan(options.book, [], options.sheet).layout
        if options.roles:
            session.choose_columns(options.book, layout, parse_roles(layout, options.roles))
            layout = session.plan(options.book, [], layout.sheet).layout
    say(layout.sheet)
    show_table(("Column", "Header", "Role", "Last rows"), column_rows(layout))
    return DONE


def settings(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_book_argument(parser)
    parser.add_argument("--sheet", metavar="NAME", help="the sheet that takes the invoices")
    parser.add_argument("--company", metavar="NAME", help="whose books these are")
    parser.add_argument("--currency", metavar="CODE", help="of the ledger's amounts")
    parser.add_argument("--closed-until", metavar="2026-03-31", help="the last day of the closed periods")
    parser.add_argument("--filing", metavar="PATTERN", help="such as 'Filed/{year}/{date} {supplier} {number}'")
    parser.add_argument("--earlier", nargs="*", metavar="BOOK", help="earlier ledgers, searched for duplicates")
    parser.add_argument("--rule", nargs=3, metavar=("FIELD=VALUE", "SUPPLIER", "WORDS"), help="add a coding rule")
    parser.add_argument("--drop-rule", type=int, metavar="N", help="remove the rule of that number")
    parser.epilog = "An empty value clears a setting, and leaves out a rule's test."
    options = parser.parse_args(arguments)
    with Terminal().session(options.book.parent) as session:
        session.open(options.book)
        old = session.settings(options.book)
        if (now := _changed(old, options)) != old:
            session.save_settings(options.book, now)
    rows = [
        (name.replace("_", " "), str(getattr(now, name) or ""))
        for name in ("sheet", "company", "currency", "closed_until", "filing")
    ]
    rows += [("earlier", name) for name in now.earlier]
    rows += [(f"rule {number}", rule.text) for number, rule in enumerate(now.rules, 1)]
    show_table(("Setting", "Value"), rows)
    return DONE


def report(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_book_argument(parser)
    parser.add_argument("--change", type=int, metavar="N", help="its number in the history (default: the last batch)")
    options = parser.parse_args(arguments)
    with Terminal().session(options.book.parent) as session:
        show(session.report(options.book, options.change))
    return DONE


def source(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_book_argument(parser)
    parser.add_argument("cell", metavar="SHEET!CELL")
    options = parser.parse_args(arguments)
    sheet, row, column = parse_cell(parser, options.cell)
    with Terminal().session(options.book.parent) as session:
        booked = session.source_of(options.book, sheet, row)
    if booked is None:
        raise LedgerhandError(f"Row {row} of {sheet} in {options.book.name} was not booked by Ledgerhand.")
    origin, name = booked.reading.source, booked.fields.get(column, "")
    show(" > ".join([str(origin.path), *origin.inside]))
    if field := booked.reading.fields.get(name):
        place = f", page {field.page}, box {', '.join(f'{edge:.0f}' for edge in field.box)}" if field.box else ""
        show(f"{name}: {field.value}{place}")
    return DONE


def unbook(parser: ArgumentParser, arguments: Sequence[str]) -> int:
    add_writing_arguments(parser)
    parser.add_argument("cell", metavar="SHEET!CELL", help="any cell of the invoice's row")
    options = parser.parse_args(arguments)
    sheet, row, _ = parse_cell(parser, options.cell)
    terminal = Terminal(options.yes)
    with terminal.session(options.book.parent, backend=options.backend) as session:
        return written(session.unbook(options.book, sheet, row), terminal)


def _changed(old: LedgerSettings, options: Namespace) -> LedgerSettings:
    given = {name: getattr(options, name) for name in ("sheet", "company", "currency", "closed_until", "filing")}
    changes: dict[str, Any] = {name: value or None for name, value in given.items() if value is not None}
    if options.closed_until:
        try:
            changes["closed_until"] = date.fromisoformat(options.closed_until)
        except ValueError:
            raise LedgerhandError(f"“{options.closed_until}” is not a date such as 2026-03-31.") from None
    if options.earlier is not None:
        changes["earlier"] = tuple(filter(None, options.earlier))
    if options.drop_rule is not None and not 1 <= options.drop_rule <= len(old.rules):
        raise LedgerhandError(f"There is no rule {options.drop_rule}.")
    rules = [rule for number, rule in enumerate(old.rules, 1) if number != options.drop_rule]
    if options.rule:
        field, _, value = options.rule[0].partition("=")
        rules.append(Rule(field.strip().lower(), value.strip(), *options.rule[1:]))
    return replace(old, **changes, rules=tuple(rules))
