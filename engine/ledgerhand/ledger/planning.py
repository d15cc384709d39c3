"""What booking a batch would do: each document's outcome, and the change to the workbook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ledgerhand.changes import Gate, Proposal
from ledgerhand.invoices import Doubt, Reading
from ledgerhand.job import Job
from ledgerhand.ledger import filing, tie_out
from ledgerhand.ledger.booking import Booking
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.coding import Coder
from ledgerhand.ledger.currency import Currencies
from ledgerhand.ledger.duplicates import Duplicates
from ledgerhand.ledger.forms import copy_name
from ledgerhand.ledger.guards import Guards
from ledgerhand.ledger.habits import Habits
from ledgerhand.ledger.model import Batch, Entry, Outcome
from ledgerhand.ledger.routing import Route
from ledgerhand.ledger.rows import RowMaker
from ledgerhand.ledger.running import carry_on
from ledgerhand.ledger.trail import notes_for
from ledgerhand.workbook.edits import AppendRows, CopySheet, Edit, SetCell


class Planner:
    def __init__(self, gate: Gate, books: Books, route: Route, readings: Sequence[Reading], job: Job) -> None:
        self._gate, self._books, self._route, self._readings, self._job = gate, books, route, readings, job
        self._layout = layout = route.layouts[-1]
        invoices = [reading for reading in readings if not reading.rejected]
        self._habits = Habits(books, layout)
        self._currencies = Currencies(books, layout, invoices)
        self._duplicates = Duplicates(books, layout, invoices)
        self._guards = Guards(books, layout, invoices)
        coder = Coder(books, layout)
        self._makers = {each.sheet: RowMaker(each, self._habits, self._currencies, coder) for each in route.layouts}
        self._entries: dict[int, Entry] = {}
        self._ready: dict[int, Booking] = {}

    def plan(self) -> Batch:
        # Of two copies of an invoice, the one that was read without doubt counts.
        for index, reading in sorted(enumerate(self._readings), key=lambda pair: bool(pair[1].doubts)):
            self._job.check_stop()
            self._entries[index] = self._judged(index, reading)
        while self._ready:
            if batch := self._proposed():
                return batch
        return self._batch()

    def _judged(self, index: int, reading: Reading) -> Entry:
        if reading.rejected:
            return Entry(reading, Outcome(reading.rejected.value), reading.doubts)
        layout, misdated = self._route.layout_for(reading)
        party, misspelled = self._habits.party(reading)
        twin = self._duplicates.twin_of(reading, party)
        if twin and twin.certain:
            return Entry(reading, Outcome.DUPLICATE, (twin.doubt,), twin.sheet, twin.row, twin=twin.reading)
        self._duplicates.add(reading)
        booking = Booking(reading, layout, party, self._currencies.exchange(reading))
        self._makers[layout.sheet].fill(booking)
        raised = [
            *([twin.doubt] if twin else []),
            *misdated,
            *misspelled,
            *self._guards.doubts(reading, party),
            *booking.exchange.doubts,
            *booking.doubts,
            *self._turned_down(booking),
        ]
        doubts = (*reading.doubts, *(doubt for doubt in dict.fromkeys(raised) if doubt not in reading.accepted))
        if not doubts:
            self._ready[index] = booking
        outcome = Outcome.REVIEW if doubts else Outcome.READY
        return Entry(
            reading, outcome, doubts, layout.sheet, None, len(booking.rows), booking.coding, twin and twin.reading
        )

    def _turned_down(self, booking: Booking) -> Iterator[Doubt]:
        """What the ledger's own rules would not let a person type."""
        layout = booking.layout
        sheet = self._books.workbook.sheet(layout.sheet)
        if layout.party == "customer" and not booking.party:
            yield Doubt("The customer's name was not found.", "customer", acceptable=False)
        for column in layout.columns if sheet.validations else ():
            place = layout.next_cell(column)
            for content in {row[column.index] for row in booking.rows if column.index in row}:
                if why := sheet.violation(*place, content) or sheet.violation(layout.last_row, place[1], content):
                    field = booking.sources.get(column.index) or (
                        column.role if column.role in booking.coding else None
                    )
                    yield Doubt(f"The column {column.header} does not take “{content}”: {why}.", field)

    def _proposed(self) -> Batch | None:
        """None where reading the result back has sent some invoices to review, so that the rest must be tried again."""
        order = {layout.sheet: position for position, layout in enumerate(self._route.layouts)}
        indexes = sorted(self._ready, key=lambda index: (order[self._ready[index].layout.sheet], index))
        bookings = [self._ready[index] for index in indexes]
        lists = [
            records
            for records in self._books.history.lists
            if any(records.layout is own for own in self._route.layouts)
        ]
        carry_on(bookings, self._habits, lists)
        moves = filing.planned(self._books, bookings, self._readings)
        filing.add_links(bookings, self._books.path, moves)
        proposal, places = self._propose(bookings, moves)
        rows = list(tie_out.rows_of(proposal.result.after, bookings, places))
        for index, booking, own, (sheet, row) in zip(indexes, bookings, rows, places, strict=True):
            doubts = tuple(
                doubt for doubt in tie_out.disagreements(booking, own) if doubt not in booking.reading.accepted
            )
            if doubts:
                del self._ready[index]
                self._entries[index] = replace(self._entries[index], outcome=Outcome.REVIEW, doubts=doubts, row=None)
            else:
                self._entries[index] = replace(self._entries[index], sheet=sheet, row=row)
        if len(self._ready) < len(bookings):
            return None
        tie_out.check_nothing_else_changed(proposal.before, proposal.result)
        return replace(self._batch(), proposal=proposal, tie_out=tie_out.tie_out(bookings, rows), filing=moves)

    def _propose(self, bookings: Sequence[Booking], moves: Mapping[Path, Path]) -> tuple[Proposal, list[tie_out.Place]]:
        label = f"Book {len(bookings):,} {'invoice' if len(bookings) == 1 else 'invoices'}"
        books = self._books
        if self._layout.places:
            edits, places = self._forms(bookings)
            return self._gate.propose(books.path, edits, label, self._job, books.workbook), places
        edits = [
            AppendRows(each.sheet, each.header_row, each.last_row, each.columns[0].index, each.columns[-1].index, rows)
            for each in self._route.layouts
            if (rows := [row for booking in bookings if booking.layout is each for row in booking.rows])
        ]
        notes: list[object] = []
        firsts = []
        for number, booking in enumerate(bookings):
            firsts.append(len(notes))
            reading = filing.moved(booking.reading, moves)
            notes += notes_for(
                reading, number, booking.party, booking.exchange.booked_in, booking.sources, len(booking.rows)
            )
        proposal = self._gate.propose(books.path, edits, label, self._job, books.workbook, notes)
        return proposal, [proposal.result.appended[first] for first in firsts]

    def _forms(self, bookings: Sequence[Booking]) -> tuple[list[Edit], list[tie_out.Place]]:
        edits: list[Edit] = []
        names = self._books.workbook.tab_names
        for booking in bookings:
            layout = booking.layout
            names.append(copy_name(f"{booking.reading.value('number') or ''} {booking.party}", names))
            edits.append(CopySheet(names[-1], layout.sheet))
            edits += [
                SetCell(names[-1], *layout.places[index - 1], content) for index, content in booking.rows[0].items()
            ]
        return edits, [(name, self._layout.places[0][0]) for name in names[-len(bookings) :]]

    def _batch(self) -> Batch:
        used = next((booking.layout for booking in self._ready.values()), self._layout)
        return Batch(self._books.path, used, tuple(self._entries[index] for index in sorted(self._entries)))
