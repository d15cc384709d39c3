"""Each question of the engine, as a prompt."""

import sys
from collections.abc import Iterable, Sequence
from getpass import getpass
from itertools import islice
from typing import Any

from ledgerhand.changes import ApproveChange, Proposal
from ledgerhand.changes.plain_files import ApproveFiles
from ledgerhand.cli.output import harmless, say, show_table
from ledgerhand.errors import LedgerhandError
from ledgerhand.invoices.batch import AskPassword
from ledgerhand.ledger import ROLES, ChooseColumns, ChooseSheet, Layout
from ledgerhand.ui import ApproveAction, AskHuman, Declined, Question
from ledgerhand.workbook import Cell, CellChange, column_letters

_MOST_CELLS = 40


def prompt(text: str) -> str:
    print(harmless(text), end=" ", file=sys.stderr, flush=True)
    return input().strip()


def introduce(question: Question[Any]) -> None:
    """Show what the question is about, also where nobody is there to answer."""
    if isinstance(question, ApproveChange):
        preview(question.proposal)
    elif isinstance(question, ApproveFiles):
        say("\n".join(question.lines()))
    elif isinstance(question, ApproveAction) and question.detail:
        say(question.detail)


def answer(question: Question[Any]) -> Any:
    if isinstance(question, AskPassword):
        return getpass(f"{harmless(question.text)} (Enter skips it) ") or None
    if isinstance(question, ChooseSheet):
        return _choose(question.text, question.sheets)
    if isinstance(question, ChooseColumns):
        return _choose_columns(question)
    if isinstance(question, AskHuman):
        return prompt(" ".join([question.text, *(f"[{choice}]" for choice in question.choices)])) or None
    typed = prompt(f"{question.text} [y/N]")
    return typed.lower() in ("y", "yes") or Declined("" if typed.lower() in ("n", "no") else typed)


def preview(proposal: Proposal) -> None:
    """New rows are left to whoever knows what they stand for."""
    result = proposal.result
    appended = set(result.appended)
    edited = [change for change in result.cells if (change.sheet, change.row) not in appended]
    for title, changes in (("Cell", edited), ("Result that moves", result.moved), ("New error", result.new_errors)):
        if changes:
            rows = map(_change_row, islice(changes, _MOST_CELLS))
            show_table((title, "Before", "After"), rows, file=sys.stderr)
        if len(changes) > _MOST_CELLS:
            say(f"and {len(changes) - _MOST_CELLS:,} more")


def column_rows(layout: Layout) -> list[tuple[str, ...]]:
    return [
        (
            column_letters(column.index),
            column.header,
            f"{column.role or 'none'}{'' if column.sure else '?'}{' (formula)' if column.computed else ''}",
            ", ".join(column.examples),
        )
        for column in layout.columns
    ]


def parse_roles(layout: Layout, choices: Iterable[str]) -> dict[int, str | None]:
    """From "C=net" or "Amount=net"."""
    named = {column.header.casefold(): column.index for column in layout.columns}
    named |= {column_letters(column.index).casefold(): column.index for column in layout.columns}
    roles = {}
    for choice in choices:
        column, _, role = (part.strip().casefold() for part in choice.rpartition("="))
        if column not in named or role not in (*ROLES, "none"):
            raise LedgerhandError(
                f"“{choice}” is not a column of {layout.sheet} and a role, such as C=net. "
                f"The roles are none, {', '.join(ROLES)}."
            )
        roles[named[column]] = None if role == "none" else role
    return roles


def _change_row(change: CellChange) -> tuple[str, str, str]:
    return f"{change.sheet}!{column_letters(change.column)}{change.row}", _shown(change.before), _shown(change.after)


def _shown(cell: Cell) -> str:
    text = "Excel will calculate this" if cell.pending else cell.text
    return f"{text}  (={cell.formula})" if cell.formula else text


def _choose(text: str, choices: Sequence[str]) -> str | None:
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    say("\n".join(f"{number:>3}  {choice}" for number, choice in numbered.items()))
    return numbered.get(prompt(f"{text} Type its number:"))


def _choose_columns(question: ChooseColumns) -> dict[int, str | None]:
    show_table(("Column", "Header", "Role", "Last rows"), column_rows(question.layout), file=sys.stderr)
    while True:
        typed = prompt(f"{question.text} Press Enter if this is right, or type changes such as C=net D=none:")
        try:
            return parse_roles(question.layout, typed.split())
        except LedgerhandError as error:
            say(str(error))
