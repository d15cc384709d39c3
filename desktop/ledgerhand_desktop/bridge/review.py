"""One project's main job, as the window sees it: documents, the planned batch, and what can be done next.

It has no widgets. Its state changes only in the GUI thread, and each change is announced by a signal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from ledgerhand.errors import FileBusy, FileChanged, LedgerhandError, Stopped
from ledgerhand.storage import default_home, project_home
from ledgerhand.ui import Event, Progress
from ledgerhand_desktop.bridge.controls import Controls
from ledgerhand_desktop.bridge.engine import Engine
from ledgerhand_desktop.bridge.items import Item
from ledgerhand_desktop.bridge.picking import Pick
from ledgerhand_desktop.bridge.saving import SavedReview, load_review, save_review
from ledgerhand_desktop.bridge.watching import Watcher, unbooked
from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.bridge.worker import Worker

if TYPE_CHECKING:
    from ledgerhand import Session
    from ledgerhand.changes import Receipt
    from ledgerhand.invoices import Doubt, Reading
    from ledgerhand.ledger import Batch, Booked, Entry
    from ledgerhand.workbook import Workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_GATHER_MS, _SAVE_MS, _RETRY_MS = 120, 400, 2000


class _Plan(NamedTuple):
    workbook: Workbook
    history: Sequence[Receipt]
    batch: Batch | None
    problem: LedgerhandError | None


class Review(QObject):
    changed = Signal()
    progressed = Signal(object)  # a Progress
    failed = Signal(object)  # a LedgerhandError
    was_interrupted = Signal(list)  # the files and folders that Stop left half read
    was_booked = Signal(object)  # the Batch
    was_reversed = Signal(object)  # the Receipt of an undo or a restore

    def __init__(self, folder: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.folder, self.home = folder, default_home()
        self.engine = Engine(folder, self)
        self.store, self.controls = project_home(self.home, folder), Controls()
        self.book: Path | None = None
        self.sheet: str | None = None
        self.workbook: Workbook | None = None
        self.batch: Batch | None = None
        self.problem: LedgerhandError | None = None  # why there is no batch
        self.history: Sequence[Receipt] = ()
        self.booked: Sequence[Booked] = ()
        self.readings: dict[object, Reading] = {}
        self.left_out: set[object] = set()
        self._items: dict[int, Item] = {}
        self._asked = self._answered = 0  # plans
        self._loaded = False
        self._untouched: set[object] = set()  # readings that a later one may replace
        self._watcher = Watcher(self)
        self._watcher.arrived.connect(self._on_arrived)
        self._watcher.failed.connect(self.failed)
        self._saver = Worker(self)
        self._announcing = self._timer(_GATHER_MS, self.changed.emit)
        self._saving = self._timer(_SAVE_MS, self._save)
        self._retrying = self._timer(_RETRY_MS, self._book_if_unchanged)
        self.engine.happened.connect(self._on_event)
        try:
            self._obey(Controls.load(self.store))
        except LedgerhandError as error:  # What the person had forbidden is not known, so nothing is allowed.
            self._obey(Controls(writable_workbooks=[], second_reader="never"))
            QTimer.singleShot(0, self, partial(self.failed.emit, error))
        self.engine.call(self._load, self._on_loaded, self._on_load_failed)

    @property
    def items(self) -> list[Item]:
        entries: dict[object, Entry] = {entry.reading.key: entry for entry in self.batch.entries} if self.batch else {}
        waiting = [
            self._item(reading, entries.get(key), key in self.left_out) for key, reading in self.readings.items()
        ]
        self._items = {id(item.reading): item for item in waiting}
        return [*waiting, *(Item(booked.reading, booked=booked) for booked in reversed(self.booked))]

    @property
    def can_book(self) -> bool:
        """Only what the person sees can be booked, so not while a change is still being planned."""
        return bool(self.batch and self.batch.proposal) and self._asked == self._answered and not self.engine.busy

    @property
    def is_waiting(self) -> bool:
        return self._retrying.isActive()

    def add(self, paths: Iterable[Path]) -> None:
        """Invoices, folders of them, and the workbook to book them into."""
        paths = list(paths)
        books = [path for path in paths if path.suffix.lower() in WORKBOOKS]
        if books:
            self.choose_book(books[0])
        if documents := [path for path in paths if path not in books]:
            book, sheet = self.book if self.batch else None, self.sheet
            self.engine.call(
                lambda session: session.read(documents, book, sheet),
                self._on_read,
                partial(self._on_read_failed, documents),
            )

    def set_controls(self, controls: Controls) -> None:
        controls.save(self.store)
        self._obey(controls)
        self._plan()

    def choose_book(self, book: Path, sheet: str | None = None) -> None:
        if book != self.book:
            self.workbook, self.batch, self.booked, self.history = None, None, (), ()
        self.book, self.sheet = book, sheet
        self.refresh()

    def create_book(self, book: Path) -> None:
        self._allow(book)
        self.engine.call(
            lambda session: session.new_ledger(book), lambda receipt: self.choose_book(receipt.path), self.failed.emit
        )

    def correct(self, item: Item, name: str, picks: Sequence[Pick]) -> None:
        """With the first of the picks that the field accepts. Raises what the last was turned down for."""
        from ledgerhand.invoices import correct

        for position, pick in enumerate(picks, 1):
            try:
                return self._settle({item.key: correct(self.readings[item.key], name, *pick)})
            except LedgerhandError:
                if position == len(picks):
                    raise
        return None

    def accept(self, items: Iterable[Item], only: Callable[[Doubt], bool] = bool) -> None:
        from ledgerhand.invoices import accept

        self._settle(
            {item.key: accept(self.readings[item.key], filter(only, item.doubts)) for item in items if not item.booked}
        )

    def leave_out(self, items: Iterable[Item], out: bool = True) -> None:
        keys = {item.key for item in items if not item.booked}
        self.left_out = self.left_out | keys if out else self.left_out - keys
        self._plan()

    def remove(self, items: Iterable[Item]) -> None:
        """From the list. The files stay."""
        for item in items:
            self.readings.pop(item.key, None)
        self._plan()

    def regroup(self, items: Sequence[Item], groups: Sequence[Sequence[int]]) -> None:
        def done(readings: list[Reading]) -> None:
            for item in items:
                self.readings.pop(item.key, None)
            self._on_read(readings)

        self.engine.call(lambda session: session.regroup(items[0].reading.source, groups), done, self.failed.emit)

    def book_now(self) -> None:
        if self.can_book and (batch := self.batch):
            self.engine.call(lambda session: session.book(batch), self._on_booked, self._on_booking_failed)

    def book_when_free(self) -> None:
        self._retrying.start()
        self.changed.emit()

    def reverse(self, work: Callable[[Session, Path], Receipt | None]) -> None:
        """An undo, a restore or an unbooking. The invoices that it takes out come back into the list."""
        book, before = self.book, self.booked

        def run(session: Session) -> tuple[Receipt | None, Sequence[Booked], list[Reading]]:
            assert book
            earlier = session.booked(book)
            receipt = work(session, book)
            after = session.booked(book) if receipt else before
            kept = {(booked.receipt_id, booked.indexes) for booked in after}
            gone = [booked for booked in earlier if receipt and (booked.receipt_id, booked.indexes) not in kept]
            return receipt, after, [session.unfiled(book, booked) for booked in gone]

        def done(result: tuple[Receipt | None, Sequence[Booked], list[Reading]]) -> None:
            receipt, self.booked, readings = result
            if receipt:
                self._on_read(readings)
                self.was_reversed.emit(receipt)

        self.engine.call(run, done, self.failed.emit)

    def refresh(self) -> None:
        """Look at the workbook again, which may have been changed in Excel."""
        self._plan()
        if book := self.book:
            self.engine.call(lambda session: session.booked(book), self._on_trail, lambda _: None, topic="trail")

    def refresh_if_changed(self) -> None:
        book, shown = self.book, self.workbook
        if book and shown and not (self.engine.busy or self.is_waiting):
            self.engine.call(
                lambda session: session.open(book).data == shown.data,
                lambda same: None if same else self.refresh(),
                lambda _: None,
            )

    def stop(self) -> None:
        self._retrying.stop()
        self.engine.stop()
        self.changed.emit()

    def close(self) -> None:
        self._retrying.stop()
        self._watcher.close()
        self.engine.close()
        self._saver.close()
        if self._loaded:
            self._saving.stop()
            self._saver_work()()

    def _item(self, reading: Reading, entry: Entry | None, left_out: bool) -> Item:
        """The same one while nothing about it changes, as it remembers its doubts."""
        known = self._items.get(id(reading))
        is_same = known and known.entry is entry and known.left_out == left_out
        return known if known and is_same else Item(reading, entry, left_out=left_out)

    def _obey(self, controls: Controls) -> None:
        earlier, self.controls = self.controls, controls
        controls.apply(self.engine)
        if self._loaded and controls.watched != earlier.watched:
            self._watch()

    def _watch(self) -> None:
        self._watcher.watch(self.folder / self.controls.watched if self.controls.watched else None)

    def _on_arrived(self, files: list[Path]) -> None:
        book = self.book
        self.engine.call(
            lambda session: unbooked(files, session.booked(book) if book else ()), self.add, self.failed.emit
        )

    def _allow(self, book: Path) -> None:
        """The person has chosen it, so it may be written wherever it lies."""
        self.engine.limit(write_paths=(".", book))

    def _timer(self, milliseconds: int, run: Callable[[], object]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(run)
        return timer

    def _load(self, session: Session) -> tuple[SavedReview, list[Path]]:
        import ledgerhand.ledger  # noqa: F401 - here, so that the GUI thread never waits for it

        return load_review(self.home, self.folder), session.workbooks()

    def _on_loaded(self, found: tuple[SavedReview, list[Path]]) -> None:
        saved, books = found
        self._loaded = True
        self.readings = {reading.key: reading for reading in saved.readings} | self.readings
        self.left_out |= set(saved.left_out)
        self.book = self.book or (saved.book if saved.book and saved.book.exists() else next(iter(books), None))
        self.add(saved.changed)
        self._watch()
        self.refresh()

    def _on_load_failed(self, error: LedgerhandError) -> None:
        """What cannot be loaded is not saved over."""
        self.failed.emit(error)
        self.refresh()

    def _on_event(self, event: Event) -> None:
        from ledgerhand.changes import WorkbookChanged
        from ledgerhand.invoices import InvoiceRead
        from ledgerhand.ledger import BatchPlanned

        if isinstance(event, Progress):
            self.progressed.emit(event)
        elif isinstance(event, BatchPlanned):  # The assistant's, which leaves the person what is in doubt.
            for entry in event.batch.entries:
                if entry.doubts and entry.outcome != "duplicate":
                    self._take(entry.reading)
        elif isinstance(event, InvoiceRead) and not self.engine.in_a_tool:
            self._take(event.reading)
            if not self._announcing.isActive():
                self._announcing.start()
        elif isinstance(event, WorkbookChanged):
            self._asked += 1

    def _take(self, reading: Reading) -> None:
        """A file that is dropped again keeps its corrections."""
        known = self.readings.get(reading.key)
        if reading.key in self._untouched or not (known and known.digest and known.digest == reading.digest):
            self._untouched.add(reading.key)
            self.readings.pop((reading.source, ()), None)
            self.readings[reading.key] = reading

    def _on_read(self, readings: Sequence[Reading]) -> None:
        for reading in readings:  # They came in as they were finished, and now take the order of their files.
            self._take(reading)
            self.readings[reading.key] = self.readings.pop(reading.key)
        self._plan()

    def _on_read_failed(self, documents: list[Path], error: LedgerhandError) -> None:
        self.failed.emit(error)
        if isinstance(error, Stopped):
            self.was_interrupted.emit(documents)
        self._plan()

    def _settle(self, settled: dict[object, Reading]) -> None:
        lessons = [(self.readings[key], reading) for key, reading in settled.items()]
        self.readings |= settled
        self._untouched -= set(settled)
        self.engine.call(lambda session: [session.learn(*pair) for pair in lessons], lambda _: None, self.failed.emit)
        self._plan()

    def _plan(self) -> None:
        self._retrying.stop()
        self._asked += 1
        self._saving.start()
        if self.book:
            self._allow(self.book)
            number, work = self._asked, self._planning()
            self.engine.call(work, lambda plan: self._on_planned(plan, number), self._on_plan_failed, topic="plan")
        self.changed.emit()

    def _planning(self) -> Callable[[Session], _Plan]:
        book, sheet = self.book, self.sheet
        readings = [reading for key, reading in self.readings.items() if key not in self.left_out]

        def plan(session: Session) -> _Plan:
            assert book
            workbook, batch, problem = session.open(book), None, None
            try:
                batch = session.plan(book, readings, sheet)
            except Stopped:
                raise
            except LedgerhandError as error:
                problem = error
            for shown in (batch.proposal.result.after if batch and batch.proposal else workbook).sheets:
                shown.prepare()
            return _Plan(workbook, session.history(book), batch, problem)

        return plan

    def _on_planned(self, plan: _Plan, number: int) -> None:
        self.workbook, self.history, self.batch, self.problem = plan
        self._answered = number
        self.changed.emit()

    def _on_plan_failed(self, error: LedgerhandError) -> None:
        self.batch, self.problem = None, error
        self.changed.emit()

    def _on_trail(self, booked: Sequence[Booked]) -> None:
        self.booked = booked
        self.changed.emit()

    def _on_booked(self, batch: Batch) -> None:
        for entry in batch.entries:
            if entry.outcome == "booked":
                self.readings.pop(entry.reading.key, None)
        self.workbook, self.batch = batch.proposal.result.after if batch.proposal else self.workbook, None
        self.refresh()
        self.was_booked.emit(batch)

    def _on_booking_failed(self, error: LedgerhandError) -> None:
        if isinstance(error, FileChanged):
            self.refresh()
            error = FileChanged(f"{error} {tr('The rows have been worked out again: check them, and book once more.')}")
        self.failed.emit(error)

    def _book_if_unchanged(self) -> None:
        """Whoever had the workbook may have changed it. The approval holds only for the same invoices and sums."""
        approved, plan = self.batch, self._planning()

        def attempt(session: Session) -> Batch:
            batch = plan(session).batch
            if not (
                batch
                and approved
                and batch.tie_out == approved.tie_out
                and [e.outcome for e in batch.entries] == [e.outcome for e in approved.entries]
            ):
                raise FileChanged(tr("The workbook was changed in the meantime. Nothing was written."))
            return session.book(batch)

        def failed(error: LedgerhandError) -> None:
            self.book_when_free() if isinstance(error, FileBusy) else self._on_booking_failed(error)

        self.engine.call(attempt, self._on_booked, failed)

    def _saver_work(self) -> Callable[[], None]:
        review = SavedReview(self.book, list(self.readings.values()), set(self.left_out))
        return lambda: save_review(self.home, self.folder, review)

    def _save(self) -> None:
        if self._loaded:
            self._saver.submit(self._saver_work(), lambda _: None, self.failed.emit, topic="save")
