"""What a change wrote, in a form that finds it again after rows were sorted or columns were moved."""

from collections.abc import Iterator
from datetime import date, time
from typing import Any

from ledgerhand.changes.model import Proposal
from ledgerhand.workbook import Cell, Result, Sheet, Workbook
from ledgerhand.workbook.edits import AppendRows, SetCell

_NEIGHBOURS = 12


def mark_of(value: object) -> str:
    """Equal for equal values, whichever reader they came from. Empty for an empty cell."""
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value:.15g}"
    return "" if value is None else " ".join(str(value).split())


def typed_values(sheet: Sheet, row: int) -> dict[int, str]:
    typed = (column for column, cell in sheet.grid.row(row).cells.items() if cell.content and b"<f" not in cell.content)
    return {column: mark for column in typed if (mark := mark_of(sheet.cell(row, column).value))}


def trace_of(proposal: Proposal) -> dict[str, Any]:
    """`whole` marks a change that can be taken back only while the file is as that change left it."""
    result, edits = proposal.result, proposal.edits
    appended = set(result.appended)
    lists = [edit for edit in edits if isinstance(edit, AppendRows)]
    reversal = proposal.reversal is not None
    return {
        "whole": reversal or not all(isinstance(edit, SetCell | AppendRows) for edit in edits),
        "lists": list(_lists(lists, proposal.before, result)),
        "cells": [
            {
                "sheet": change.sheet,
                "row": change.row,
                "column": change.column,
                "before": _content(change.before),
                "after": _content(change.after),
                "beside": list(typed_values(result.after.sheet(change.sheet), change.row).items())[:_NEIGHBOURS],
            }
            for change in (() if reversal else result.cells)
            if (change.sheet, change.row) not in appended
        ],
    }


def _lists(edits: list[AppendRows], before: Workbook, result: Result) -> Iterator[dict[str, Any]]:
    places = iter(result.appended)
    for edit in edits:
        sheet = result.after.sheet(edit.sheet)
        columns = range(edit.first_column, edit.last_column + 1)
        rows = [row for _, (_, row) in zip(edit.rows, places, strict=False)]
        yield {
            "sheet": sheet.name,
            "header_row": edit.header_row,
            "headers": [(column, mark_of(sheet.cell(edit.header_row, column).value)) for column in columns],
            "rows": [
                {
                    "row": row,
                    "values": [pair for pair in typed_values(sheet, row).items() if pair[0] in columns],
                    "prepared": _was_prepared(
                        before.find_sheet(edit.sheet), result.earlier_row(sheet.name, row), columns
                    ),
                }
                for row in rows
            ],
        }


def _was_prepared(sheet: Sheet | None, row: int | None, columns: range) -> bool:
    if not (sheet and row):
        return False
    in_table = any(table.body.holds(row, columns[0]) for table in sheet.tables)
    return in_table or any(b"<f" in cell.content for at, cell in sheet.grid.row(row).cells.items() if at in columns)


def _content(cell: Cell) -> dict[str, Any]:
    return {"stored": cell.stored, "formula": cell.formula, "link": cell.link, "error": cell.is_error}
