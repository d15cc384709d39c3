"""A form: labelled cells that take one invoice. Each invoice gets its own copy of the empty one."""

import re
from collections.abc import Collection, Iterable, Iterator

from ledgerhand.ledger.cells import as_text
from ledgerhand.ledger.columns import interpret
from ledgerhand.ledger.headers import meaning_of
from ledgerhand.ledger.heading import Heading
from ledgerhand.ledger.lists import dressed
from ledgerhand.ledger.model import Layout
from ledgerhand.ledger.sample import Sample
from ledgerhand.ledger.settings import LedgerSettings
from ledgerhand.workbook import Sheet

_ROWS, _COLUMNS = 80, 20
_LONGEST_NAME = 31


def find_forms(sheets: Iterable[Sheet], settings: LedgerSettings) -> Iterator[Layout]:
    """A form is given as a list with its header in row 1 and, if it is filled, a record in row 2."""
    for sheet in sheets:
        labelled = dict(_labelled_cells(sheet)) if len(sheet.values()) <= _ROWS else {}
        headers = dict(enumerate(labelled.values(), 1))
        if Heading(1, headers).is_evident:
            places = tuple(labelled)
            columns = settings.apply_to(interpret(headers, Sample([], headers), ()))
            columns = tuple(
                dressed(column, [sheet.cell(*place)]) for column, place in zip(columns, places, strict=True)
            )
            typed = [
                sheet.cell(*place)
                for column, place in zip(columns, places, strict=True)
                if column.role and not column.computed
            ]
            yield Layout(sheet.name, 1, 1 + (sum(cell.value is not None for cell in typed) > 1), columns, places)


def copy_name(wanted: str, taken: Collection[str]) -> str:
    stem = " ".join(re.sub(r"[\\/?*\[\]:'\x00-\x1f]", " ", wanted).split()) or "Invoice"
    suffixes = (f" ({number})" if number > 1 else "" for number in range(1, len(taken) + 3))
    names = (stem[: _LONGEST_NAME - len(suffix)].strip() + suffix for suffix in suffixes)
    return next(name for name in names if name.lower() not in {"history", *map(str.lower, taken)})


def _labelled_cells(sheet: Sheet) -> Iterator[tuple[tuple[int, int], str]]:
    """The cell to the right of each label. What stands in such a cell is a value, and no label itself."""
    for number, row in enumerate(sheet.values(), 1):
        value_at = 0
        for column, cell in enumerate(row[:_COLUMNS], 1):
            label = as_text(cell).rstrip(": ") if isinstance(cell, str) and column > value_at else ""
            meaning = meaning_of(label)
            if meaning.role and not meaning.strange:
                value_at = 1 + next((area.right for area in sheet.merges if area.holds(number, column)), column)
                yield (number, value_at), label
