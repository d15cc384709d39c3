"""The ledger's work from end to end: plan a batch, book it, file its documents, and find them again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ledgerhand.changes import Gate, Proposal, Receipt
from ledgerhand.errors import FileChanged, LedgerhandError, Refused
from ledgerhand.invoices import Reading
from ledgerhand.job import Job
from ledgerhand.ledger.batches import Batches
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.filing import moved
from ledgerhand.ledger.model import Batch, Booked, ChooseColumns, Layout, Outcome
from ledgerhand.ledger.planning import Planner
from ledgerhand.ledger.roles import MONEY, ROLES
from ledgerhand.ledger.routing import Route, choose_route
from ledgerhand.ledger.settings import LedgerSettings, load_settings, save_settings
from ledgerhand.workbook import column_letters, new_workbook

PathLike = str | Path


class Bookkeeper:
    def __init__(self, gate: Gate, home: Path) -> None:
        self._gate, self._home = gate, home

    def plan(self, book: PathLike, readings: Sequence[Reading], job: Job, sheet: str | None = None) -> Batch:
        books = self._books(book, readings)
        route, asked = choose_route(books, readings, sheet, job)
        if asked:
            self.save_settings(book, replace(books.settings, sheet=route.layouts[0].sheet))
        layout = route.layouts[-1]
        if _is_unclear(layout) and any(not reading.rejected for reading in readings):
            roles = job.ask(ChooseColumns(books.path, layout))
            if roles is None:
                raise _unclear(books.path, layout)
            self.choose_columns(book, layout, roles)
            books = self._books(book, readings)
            names = {old.sheet for old in route.layouts}
            route = Route(books, [new for new in books.layouts if new.sheet in names], chosen=sheet is not None)
            if _is_unclear(route.layouts[-1]):
                raise _unclear(books.path, route.layouts[-1])
        return Planner(self._gate, books, route, readings, job).plan()

    def book(self, batch: Batch, job: Job) -> Batch:
        proposal = batch.proposal
        if not (proposal and batch.tie_out) or batch.receipt:
            return batch
        receipt = self._gate.commit(proposal, job)
        entries = (replace(e, outcome=Outcome.BOOKED) if e.outcome is Outcome.READY else e for e in batch.entries)
        booked = replace(batch, entries=tuple(entries), receipt=receipt)
        # The rows are in, so nothing from here on may look like a failure to book them.
        try:
            saved = self._gate.open(batch.book)
            if saved.data != proposal.result.after.data:
                raise FileChanged(f"{batch.book.name} is not what was written a moment ago.")
            booked = replace(booked, tie_out=replace(batch.tie_out, saved=True))
        except LedgerhandError as error:
            booked = replace(booked, remarks=(f"Reading the saved file back failed: {error}",))
        return self._batches(batch.book).keep(booked)

    def after_reversal(self, book: PathLike) -> None:
        """Put the filed documents of undone batches back, and file those of restored ones again."""
        self._batches(book).settle_files()

    def layouts(self, book: PathLike) -> list[Layout]:
        return self._books(book).layouts

    def choose_columns(self, book: PathLike, layout: Layout, roles: Mapping[int, str | None]) -> None:
        if unknown := [role for role in roles.values() if role is not None and role not in ROLES]:
            raise LedgerhandError(f"{unknown[0]} is not a column's role. The roles are {', '.join(ROLES)}.")
        given = set(roles.values()) - {"usual", "expense", "net", "tax"}  # Several columns can have these.
        columns = [
            replace(column, role=roles.get(column.index, None if column.role in given else column.role))
            for column in layout.columns
        ]
        self.save_settings(book, self.settings(book).with_roles(columns))

    def settings(self, book: PathLike) -> LedgerSettings:
        return load_settings(self._home, self._gate.resolve(book))

    def save_settings(self, book: PathLike, settings: LedgerSettings) -> None:
        save_settings(self._home, self._gate.resolve(book), settings)

    def create(self, book: PathLike, job: Job) -> Receipt:
        from ledgerhand.ledger.template import SHEET, ledger_edits

        blank = new_workbook(Path(book).with_suffix(".xlsx").name, SHEET)
        return self._gate.commit(self._gate.propose_new(book, ledger_edits(), "Create the ledger", job, blank), job)

    def booked(self, book: PathLike) -> list[Booked]:
        return self._books(book).trail.booked()

    def unfiled(self, book: PathLike, booked: Booked) -> Reading:
        return moved(booked.reading, self._batches(book).origins(booked.receipt_id))

    def source_of(self, book: PathLike, sheet: str, row: int) -> Booked | None:
        return self._books(book).trail.at(sheet, row)

    def propose_unbooking(self, book: PathLike, sheet: str, row: int, job: Job) -> Proposal:
        booked = self.source_of(book, sheet, row)
        if booked is None:
            raise Refused(f"Row {row} of {sheet} in {Path(book).name} was not booked by Ledgerhand.")
        proposal = self._gate.propose_undo(book, job, booked.receipt_id, booked.indexes)
        return replace(proposal, label=f"Unbook {booked.reading.value('number') or booked.reading.source.name}")

    def report(self, book: PathLike, receipt_id: int | None) -> str:
        return self._batches(book).report(receipt_id)

    def _books(self, book: PathLike, readings: Sequence[Reading] = ()) -> Books:
        return Books(self._gate, self._gate.resolve(book), self.settings(book), readings)

    def _batches(self, book: PathLike) -> Batches:
        return Batches(self._gate, self._home, self._gate.resolve(book))


def _is_unclear(layout: Layout) -> bool:
    return not all(column.sure for column in layout.columns) or all(column.computed for column in layout.having(*MONEY))


def _unclear(book: Path, layout: Layout) -> Refused:
    unsure = [f"{column_letters(c.index)} “{c.header}” (perhaps {c.role})" for c in layout.columns if not c.sure]
    cause = (
        f"It is not clear what belongs in {', '.join(unsure)}" if unsure else "No column is known to take the amount"
    )
    return Refused(f"{cause} on {layout.sheet} in {book.name}. Nothing was written. Confirm or choose the columns.")
