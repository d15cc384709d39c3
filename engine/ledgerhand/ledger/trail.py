"""The invoice behind each booked row. It is kept in the journal, as a note on the row, and not in the workbook."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ledgerhand.changes import BookedRow, Gate
from ledgerhand.invoices import Reading, dump_reading, load_reading
from ledgerhand.ledger.model import Booked
from ledgerhand.workbook import Workbook

_VERSION = 1


class Noted(NamedTuple):
    """A booked invoice, without the cost of finding its rows or of loading all that was read."""

    key: tuple[int, int]  # its batch, and its place in that
    party: str  # as the ledger spells it
    currency: str  # that its amounts were booked in
    stored: Mapping[str, Any]

    def text(self, field: str) -> str:
        """Only what was sure."""
        found = self.stored["fields"].get(field)
        return found["value"] if found and found["sure"] else ""


def notes_for(
    reading: Reading, number: int, party: str, currency: str, fields: Mapping[int, str], rows: int
) -> list[Any]:
    """One for each row of the batch's invoice of that number."""
    every = {"version": _VERSION, "invoice": number}
    stored = dump_reading(replace(reading, clues=None))
    first = every | {"reading": stored, "party": party, "currency": currency, "fields": list(fields.items())}
    return [first, *[every] * (rows - 1)]


class Trail:
    def __init__(self, gate: Gate, book: Path, workbook: Workbook) -> None:
        self._gate, self._book, self._workbook = gate, book, workbook

    @cached_property
    def noted(self) -> list[Noted]:
        """Oldest first."""
        return [
            Noted((receipt_id, note["invoice"]), note["party"], note["currency"], note["reading"])
            for receipt_id, _, note in self._gate.notes(self._book)
            if _is_ours(note) and "reading" in note
        ]

    def same_document(self, reading: Reading) -> Booked | None:
        """Where these very pages were booked, if the rows are still there."""
        places = (self.place_of(noted) for noted in self._by_document.get((reading.digest, reading.pages), ()))
        return next((booked for booked in places if booked and booked.rows), None) if reading.digest else None

    def place_of(self, noted: Noted) -> Booked | None:
        rows = self._rows.get(noted.key)
        return _booked(rows) if rows else None

    def booked(self) -> list[Booked]:
        return [booked for noted in self.noted if (booked := self.place_of(noted)) and booked.rows]

    def at(self, sheet: str, row: int) -> Booked | None:
        rows = self._by_place.get((sheet.lower(), row))
        return _booked(rows) if rows else None

    @cached_property
    def _by_document(self) -> dict[tuple[str, tuple[int, ...]], list[Noted]]:
        found = defaultdict(list)
        for noted in self.noted:
            found[noted.stored["digest"], tuple(noted.stored["pages"])].append(noted)
        return found

    @cached_property
    def _rows(self) -> dict[tuple[int, int], list[BookedRow]]:
        found = defaultdict(list)
        for row in self._gate.booked_rows(self._book, self._workbook) if self.noted else ():
            if _is_ours(row.note):
                found[row.receipt_id, row.note["invoice"]].append(row)
        return {key: rows for key, rows in found.items() if "reading" in rows[0].note}

    @cached_property
    def _by_place(self) -> dict[tuple[str, int | None], list[BookedRow]]:
        return {(row.sheet.lower(), row.row): rows for rows in self._rows.values() for row in rows}


def _is_ours(note: object) -> bool:
    return isinstance(note, dict) and note.get("version") == _VERSION and "invoice" in note


def _booked(rows: list[BookedRow]) -> Booked:
    first = rows[0]
    return Booked(
        load_reading(first.note["reading"]),
        first.sheet,
        tuple(row.row for row in rows if row.row),
        first.receipt_id,
        tuple(row.index for row in rows),
        {first.columns.get(column, column): field for column, field in first.note["fields"]},
    )
