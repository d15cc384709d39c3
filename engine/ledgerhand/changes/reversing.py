"""Going back on a change: to the very bytes where nothing has happened since, and cell by cell otherwise."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any

from ledgerhand.changes import files
from ledgerhand.changes.backups import digest
from ledgerhand.changes.journal import Journal, Record, standing
from ledgerhand.changes.limits import Rules
from ledgerhand.changes.locating import Finder, Found
from ledgerhand.changes.model import Kind, Proposal, Reversal, UndoConflict, UndoTheRest
from ledgerhand.changes.trace import typed_values
from ledgerhand.errors import Refused, UnreadableFile
from ledgerhand.job import Job
from ledgerhand.workbook import Result, Sheet, Workbook, address, apply, new_workbook
from ledgerhand.workbook.edits import Content, Edit, Formula, Link, SetCell, TakeBackRows
from ledgerhand.workbook.formulas.tokens import pattern, translated


class Reverser:
    def __init__(self, journal: Journal, rules: Rules, job: Job) -> None:
        self._journal, self._rules, self._job = journal, rules, job
        self._path = journal.path
        self._records = journal.records()
        self._found = files.read(self._path)

    def undo(self, receipt_id: int | None, rows: Collection[int] | None) -> Proposal:
        left = standing(self._records)
        record = self._chosen(receipt_id, left)
        self._rules.check_sheets(self._path, record.sheets)
        if record.formats:
            self._rules.check_formatting(self._path)
        label = f"Undo “{record.label}”"
        wanted = [
            index for index in (range(record.rows) if rows is None else sorted(rows)) if index not in left[record.id]
        ]
        if len(wanted) == record.rows and self._found is not None and digest(self._found) == record.after:
            with suppress(Refused):  # With its backup gone, it can still be taken back cell by cell.
                return self._whole(record, label, Kind.UNDO)
        trace = self._journal.part(record, "trace")
        if self._found is None or trace is None or trace["whole"]:
            raise UndoConflict(
                f"{self._path.name} has changed or gone since “{record.label}”, which cannot be taken back by itself. "
                f"Nothing was written. Restoring version {record.id} brings back the whole file as it was before."
            )
        return self._piecemeal(record, trace, wanted, label, with_cells=rows is None)

    def restore(self, version_id: int) -> Proposal:
        record = next((record for record in self._records if record.id == version_id), None)
        if record is None or record.before is None:
            raise Refused(f"{self._path.name} has no version {version_id}.")
        proposal = self._whole(record, f"Restore the version before “{record.label}”", Kind.RESTORE)
        if self._rules.limits.writable_sheets is not None:
            self._rules.check_sheets(self._path, _differing_sheets(proposal.before, proposal.result.after))
        if any(later.formats for later in self._records if later.id >= version_id):
            self._rules.check_formatting(self._path)
        return proposal

    def _chosen(self, receipt_id: int | None, left: Mapping[int, object]) -> Record:
        for record in reversed(self._records):
            is_undo = record.reversal and record.reversal.kind is Kind.UNDO
            if record.id in left and (record.id == receipt_id or (receipt_id is None and not is_undo)):
                return record
        which = "no change" if receipt_id is None else f"no change {receipt_id}"
        raise Refused(f"{self._path.name} has {which} left to undo.")

    def _whole(self, record: Record, label: str, kind: Kind) -> Proposal:
        name = self._path.name
        try:
            now = Workbook(self._found or b"", name)
        except UnreadableFile:
            now = new_workbook(name)
        earlier = new_workbook(name) if record.before is None else Workbook(self._journal.backup(record), name)
        reversal = Reversal(kind, record.id, whole_file=True)
        rows = f"{record.rows:,} {'row is' if record.rows == 1 else 'rows are'} taken out."
        remarks = [rows] * bool(record.rows and kind is Kind.UNDO)
        removes = record.before is None
        return Proposal(self._path, label, (), now, Result(earlier), self._found, removes, (), remarks, reversal)

    def _piecemeal(
        self, record: Record, trace: Mapping[str, Any], wanted: list[int], label: str, with_cells: bool
    ) -> Proposal:
        book = Workbook(self._found or b"", self._path.name)
        finder = Finder(book)
        found = finder.lists(trace["lists"])
        conflicts: list[str] = []
        cells = [edit for cell in trace["cells"] * with_cells for edit in _cell_edits(book, finder, cell, conflicts)]
        kept = {index: why for index in wanted if (why := _row_conflict(book, found[index]))}
        conflicts += kept.values()
        taken = [index for index in wanted if index not in kept]
        places = [found[index] for index in taken if found[index].row]
        if conflicts and not (bool(cells or places) and self._job.ask(UndoTheRest(self._path, conflicts))):
            raise UndoConflict(" ".join([*conflicts[:10], f"Nothing was written to {self._path.name}."]), conflicts)
        try:
            edits = [*cells, *_row_edits(book, places, may_delete=True)]
            result = apply(book, edits, self._job, protect_formulas=False)
        except Refused:  # Where rows cannot be deleted, they can still be emptied.
            edits = [*cells, *_row_edits(book, places, may_delete=False)]
            result = apply(book, edits, self._job, protect_formulas=False)
        self._rules.check_edits(self._path, edits)
        gone = len(taken) - len(places)
        remarks = [*conflicts, *[f"{gone:,} of its rows had been removed already."] * bool(gone)]
        reversal = Reversal(Kind.UNDO, record.id, taken if record.rows else None)
        return Proposal(self._path, label, edits, book, result, self._found, remarks=remarks, reversal=reversal)


def _row_conflict(book: Workbook, place: Found) -> str | None:
    if not place.row:
        return None
    ours = {place.columns[column] for column, _ in place.written["values"]}
    listed = range(min(place.columns.values()), max(place.columns.values()) + 1)
    added = [
        column for column in typed_values(book.sheet(place.sheet), place.row) if column in listed and column not in ours
    ]
    if not place.exact:
        return f"Row {place.row} of {place.sheet} was changed by hand after it was booked."
    return f"{place.sheet}!{address(place.row, added[0])} was filled in after its row was booked." if added else None


def _row_edits(book: Workbook, places: list[Found], may_delete: bool) -> Iterator[Edit]:
    doomed: set[tuple[str, int]] = set()
    ours = {(place.sheet, place.row) for place in places}
    for place in places:
        sheet, row = book.sheet(place.sheet), place.row or 0
        if may_delete and not place.written["prepared"] and _can_go(sheet, row, place, ours):
            doomed.add((place.sheet, row))
        else:
            yield from (SetCell(place.sheet, row, place.columns[column], None) for column, _ in place.written["values"])
    # From the bottom up, so that no deletion moves the next.
    for _, run in groupby(enumerate(sorted(doomed, reverse=True)), key=lambda pair: (pair[1][0], pair[1][1] + pair[0])):
        rows = [row for _, row in run]
        yield TakeBackRows(*rows[-1], len(rows))


def _can_go(sheet: Sheet, row: int, place: Found, ours: Collection[tuple[str, int | None]]) -> bool:
    """Not where something stands beside it, and not the list's only row, which the sums over it hold on to."""
    listed = range(min(place.columns.values()), max(place.columns.values()) + 1)
    if any(cell.content for column, cell in sheet.grid.row(row).cells.items() if column not in listed):
        return False
    below = row + 1
    while row == place.header_row + 1 and (sheet.name, below) in ours:
        below += 1
    return row > place.header_row + 1 or len(typed_values(sheet, below)) > 1


def _cell_edits(book: Workbook, finder: Finder, cell: Mapping[str, Any], conflicts: list[str]) -> Iterator[SetCell]:
    sheet, row, column = book.find_sheet(cell["sheet"]), cell["row"], cell["column"]
    where = f"{cell['sheet']}!{address(row, column)}"
    if sheet is None:
        conflicts.append(f"The sheet of {where} was renamed or removed.")
        return
    beside = {at: mark for at, mark in cell["beside"] if at != column}
    rows = (finder.row_with(sheet, row, beside) if beside else []) or [row]
    holding = [other for other in rows if _holds(sheet, other, cell)]
    earlier = cell["before"]
    if len(holding) != 1 or (earlier["error"] and not earlier["formula"]):
        conflicts.append(f"{where} was changed by hand since.")
        return
    content: Content = earlier["stored"]
    if earlier["formula"]:
        content = Formula(translated(earlier["formula"], holding[0] - row))
    elif earlier["link"] and isinstance(content, str):
        content = Link(content, earlier["link"])
    yield SetCell(sheet.name, holding[0], column, content)


def _holds(sheet: Sheet, row: int, cell: Mapping[str, Any]) -> bool:
    now, written = sheet.cell(row, cell["column"]), cell["after"]
    if now.formula and written["formula"]:
        return (
            pattern(now.formula, row) == pattern(written["formula"], cell["row"]) or now.formula == written["formula"]
        )
    return (now.formula, now.stored) == (written["formula"], written["stored"])


def _differing_sheets(one: Workbook, other: Workbook) -> list[str]:
    def typed(book: Workbook, name: str) -> object:
        sheet = book.find_sheet(name)
        cells = ((row.number, column) for row in sheet.grid.rows() for column in row.cells) if sheet else ()
        contents = ((place, sheet.cell(*place)) for place in cells if sheet)
        return sheet and {
            place: cell.formula or cell.stored for place, cell in contents if cell.formula or cell.stored is not None
        }

    names = dict.fromkeys(sheet.name for sheet in (*one.sheets, *other.sheets))
    return [name for name in names if typed(one, name) != typed(other, name)]
