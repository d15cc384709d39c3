"""The engine's front door: one project folder, one front end, one Stop."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ledgerhand.changes import ApproveChange, Backend, Limits, Proposal, Receipt, Version
from ledgerhand.errors import Refused
from ledgerhand.job import Job
from ledgerhand.models.choice import ModelChoice
from ledgerhand.models.policy import current_policy
from ledgerhand.storage import default_home, project_home
from ledgerhand.ui import UI

if TYPE_CHECKING:
    from ledgerhand.agent import Hooks, RunResult, ToolResult
    from ledgerhand.assistant import Assistant
    from ledgerhand.changes import Gate
    from ledgerhand.documents.model import Box, Source
    from ledgerhand.invoices import Doubt, Reading
    from ledgerhand.ledger import Batch, Booked, Bookkeeper, Layout, LedgerSettings
    from ledgerhand.ledger.filling import Wish
    from ledgerhand.models import Model, ModelSettings
    from ledgerhand.models.checking import Step
    from ledgerhand.runtimes import Runtime
    from ledgerhand.tools import Context, ToolChoice
    from ledgerhand.web.sign_ins import SignIns
    from ledgerhand.workbook import Workbook
    from ledgerhand.workbook.edits import Edit

PathLike = str | Path


class Session:
    """Relative paths start at `folder`. Every call blocks, and raises `Stopped` when `stop` ends it.

    A call that writes asks the front end `ApproveChange` first, and returns None where that is declined.
    """

    def __init__(
        self,
        folder: PathLike,
        ui: UI | None = None,
        *,
        tools: Iterable[ToolChoice] | None = None,
        limits: Limits | None = None,
        model: Model | ModelSettings | None = None,
        use_model: bool = True,
        system: str | None = None,
        hooks: Hooks | None = None,
        home: PathLike | None = None,
        backend: Backend = "auto",
        trace: PathLike | None = None,
        mcp_servers: Mapping[str, Mapping[str, Any]] | None = None,
        runtime: Runtime | str | None = None,
    ) -> None:
        """`tools` are names, typed functions or `Tool`s; "*" is all built-in ones. `system` replaces the prompt."""
        self.folder = Path(folder).absolute()
        self.home = Path(home).absolute() if home else default_home()
        self._ui = ui
        self._first_rules = limits or Limits(), backend
        self._models = ModelChoice(self.home, model, use_model, Path(trace) if trace else None)
        self._assistant_arguments = None if tools is None else list(tools), system, hooks, mcp_servers, runtime
        self._jobs: set[Job] = set()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def configure(
        self,
        limits: Limits | None = None,
        backend: Backend | None = None,
        model: Model | ModelSettings | None = None,
        window: int | None = None,
        runtime: Runtime | str | None = None,
    ) -> None:
        """Change what is given, from the next call on. `window` is the handle that a sign-in dialog belongs to.

        Another `runtime` starts a new conversation. "" is the built-in one.
        """
        if runtime is not None and (runtime or None) != (self._assistant_arguments[-1] or None):
            self._close_assistant()
            vars(self).pop("assistant", None)
            self._assistant_arguments = *self._assistant_arguments[:-1], runtime
        self._gate.limits = limits or self._gate.limits
        self._gate.backend = backend or self._gate.backend
        self._models.change(model, window)

    @property
    def limits(self) -> Limits:
        return self._gate.limits

    def close(self) -> None:
        self.stop()
        self._close_assistant()

    def stop(self) -> None:
        """End every running call and open question, from any thread. Once it returns, they write nothing more."""
        with self._lock:
            running = list(self._jobs)
        for job in running:
            job.stop()

    # Invoices

    def read(self, paths: Iterable[PathLike], book: PathLike | None = None, sheet: str | None = None) -> list[Reading]:
        """One reading for each invoice in these files and folders, and one for each file that holds none.

        With `book`, the second reader is also asked for that ledger's own columns.
        """
        with self._job() as job:
            return list(self._read(paths, job, book, sheet))

    def read_each(self, paths: Iterable[PathLike]) -> Iterator[Reading]:
        """As `read`, one by one. With no second reader, none is kept in memory."""
        with self._job() as job:
            yield from self._read(paths, job)

    def watch(self, folder: PathLike) -> Iterator[list[Reading]]:
        """The folder's invoices, and then those of each file that arrives, until Stop."""
        from ledgerhand.ledger.inbox import arrivals

        with self._job() as job:
            for files in arrivals(self.folder / folder, job):
                yield list(self._read(files, job))

    def correct(
        self, reading: Reading, name: str, text: str, page: int | None = None, box: Box | None = None
    ) -> Reading:
        """Set one field, and remember the lesson for that supplier's next invoice."""
        from ledgerhand.invoices import correct

        return self.learn(reading, correct(reading, name, text, page, box))

    def accept(self, reading: Reading, doubts: Iterable[Doubt]) -> Reading:
        """Let these doubts pass, be they the reading's or the ledger's."""
        from ledgerhand.invoices import accept

        return self.learn(reading, accept(reading, doubts))

    def learn(self, original: Reading, settled: Reading) -> Reading:
        """Remember, for that supplier's next invoice, how the person settled this one."""
        from ledgerhand.invoices import learn

        learn(original, settled, self.home)
        return settled

    def regroup(self, source: Source, groups: Sequence[Sequence[int]]) -> list[Reading]:
        """Read a file again, with one invoice on each group of pages."""
        from ledgerhand.invoices.batch import read_pages

        with self._job() as job:
            return read_pages(source, groups, job, self.home)

    # Ledgers

    def fill(self, book: PathLike, paths: Iterable[PathLike], sheet: str | None = None, dry_run: bool = False) -> Batch:
        """The main job: read, plan, ask, and book what is ready."""
        from ledgerhand.ledger import BatchPlanned

        with self._job() as job:
            self._gate.open(book)  # A wrong name should fail before an hour of reading.
            batch = self._books.plan(book, list(self._read(paths, job, book, sheet)), job, sheet)
            job.emit(BatchPlanned(batch))
            approved = batch.proposal and not dry_run and job.ask(ApproveChange(batch.proposal))
            return self._books.book(batch, job) if approved else batch

    def plan(self, book: PathLike, readings: Sequence[Reading], sheet: str | None = None) -> Batch:
        """What booking these would do. Writes nothing, and may ask `ChooseSheet` or `ChooseColumns`."""
        with self._job() as job:
            return self._books.plan(book, readings, job, sheet)

    def book(self, batch: Batch) -> Batch:
        """Write a planned batch. Calling this is the approval."""
        with self._job() as job:
            return self._books.book(batch, job)

    def layouts(self, book: PathLike) -> list[Layout]:
        """The workbook's lists of invoices, with the meaning of each column."""
        return self._books.layouts(book)

    def choose_columns(self, book: PathLike, layout: Layout, roles: Mapping[int, str | None]) -> None:
        """Confirm a layout, with these roles changed. It is remembered."""
        self._books.choose_columns(book, layout, roles)

    def settings(self, book: PathLike) -> LedgerSettings:
        return self._books.settings(book)

    def save_settings(self, book: PathLike, settings: LedgerSettings) -> None:
        self._books.save_settings(book, settings)

    def new_ledger(self, book: PathLike) -> Receipt:
        """Create a ledger for somebody who has none. An existing file is never replaced."""
        with self._job() as job:
            return self._books.create(book, job)

    def booked(self, book: PathLike) -> list[Booked]:
        """The invoices that Ledgerhand booked and the workbook still holds, the oldest first."""
        return self._books.booked(book)

    def unfiled(self, book: PathLike, booked: Booked) -> Reading:
        """An invoice that was taken back, at the place that its file has returned to."""
        return self._books.unfiled(book, booked)

    def source_of(self, book: PathLike, sheet: str, row: int) -> Booked | None:
        """The invoice that a row was booked from, with each field's page and box."""
        return self._books.source_of(book, sheet, row)

    def unbook(self, book: PathLike, sheet: str, row: int) -> Receipt | None:
        """Take back the one invoice that this row belongs to."""
        with self._job() as job:
            return self._commit(self._books.propose_unbooking(book, sheet, row, job), job)

    def report(self, book: PathLike, receipt_id: int | None = None) -> str:
        """What became of every file of a booked batch; by default, of the last one."""
        return self._books.report(book, receipt_id)

    # Workbooks

    def workbooks(self) -> list[Path]:
        """Those in the project's folder, the last changed first."""
        found = (path for path in self.folder.iterdir() if path.suffix.lower() in (".xlsx", ".xlsm"))
        visible = (path for path in found if path.is_file() and not path.name.startswith(("~$", ".")))
        return sorted(visible, key=lambda path: -path.stat().st_mtime)

    def open(self, book: PathLike) -> Workbook:
        return self._gate.open(book)

    def edit(self, book: PathLike, edits: Sequence[Edit], label: str = "Edit") -> Receipt | None:
        with self._job() as job:
            return self._commit(self._gate.propose(book, edits, label, job), job)

    def undo(self, book: PathLike, receipt_id: int | None = None) -> Receipt | None:
        """Take back one change, by default the last. What was edited by hand since stays."""
        with self._job() as job:
            return self._commit(self._gate.propose_undo(book, job, receipt_id), job)

    def history(self, book: PathLike) -> Sequence[Receipt]:
        return self._gate.history(book)

    def versions(self, book: PathLike) -> Sequence[Version]:
        return self._gate.versions(book)

    def restore(self, book: PathLike, version_id: int) -> Receipt | None:
        with self._job() as job:
            return self._commit(self._gate.propose_restore(book, version_id, job), job)

    # The assistant

    def send(self, text: str, attachments: Sequence[PathLike] = (), output_type: type[Any] | None = None) -> RunResult:
        """Have the assistant work until it is done. Stop, a failure and a used-up budget are the result's status.

        `output_type` is a pydantic model, which the result's `output` then is an instance of.
        """
        from ledgerhand.agent.spending import Metered

        with self._job() as job:
            model = None if self.assistant.setup.runtime else Metered(self.model, self.limits)
            return self.assistant.send(text, attachments, output_type, model, self._tool_context(job, model))

    def call_tool(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        """Run one of the assistant's tools as the model would, with the same questions and limits."""
        with self._job() as job:
            return self.assistant.call(name, arguments, self._tool_context(job))

    def sign_ins(self) -> SignIns:
        """The sites that the person has signed in to for this project."""
        from ledgerhand.web.sign_ins import SignIns

        return SignIns(project_home(self.home, self.folder))

    def forget_sign_in(self, site: str | None = None) -> None:
        """That of one site, or all. The browser closes, as it has the cookies too."""
        self._close_assistant()
        self.sign_ins().forget(site)

    async def send_async(
        self, text: str, attachments: Sequence[PathLike] = (), output_type: type[Any] | None = None
    ) -> RunResult:
        """Cancelling it is Stop."""
        import asyncio

        running = asyncio.ensure_future(asyncio.to_thread(self.send, text, attachments, output_type))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            while not running.done():  # It may not have begun yet.
                self.stop()
                await asyncio.wait([running], timeout=0.02)
            raise

    def steer(self, text: str) -> None:
        """From any thread, during `send`: the model hears this as soon as the running tools are done."""
        self.assistant.waiting.steering.append(text)

    def follow_up(self, text: str) -> None:
        """From any thread, during `send`: the model hears this once it would otherwise end."""
        self.assistant.waiting.follow_ups.append(text)

    def warm_up(self) -> None:
        """Load the model's client in the background, which takes seconds, while the person types."""
        self._models.warm_up()

    def compact(self) -> None:
        with self._job() as job:
            self.assistant.compact(self.model, job)

    def index(self) -> None:
        """Bring the search index up to date now, rather than at the first search."""
        from ledgerhand.tools.documents import updated_library

        with self._job() as job:
            updated_library(self._context(job))

    def check_model(self) -> list[Step]:
        with self._job() as job:
            return self._models.check(job)

    @property
    def model(self) -> Model:
        """Raises `ModelError` where none is set up."""
        return self._models.model

    @cached_property
    def assistant(self) -> Assistant:
        """Its conversations, memory and usage."""
        from ledgerhand.assistant import Assistant, Setup

        return Assistant(self.home, self.folder, Setup(*self._assistant_arguments))

    @cached_property
    def _gate(self) -> Gate:
        from ledgerhand.changes import Gate

        return Gate(self.home, self.folder, *self._first_rules)

    @cached_property
    def _books(self) -> Bookkeeper:
        from ledgerhand.ledger import Bookkeeper

        return Bookkeeper(self._gate, self.home)

    @contextmanager
    def _job(self) -> Iterator[Job]:
        job = Job(self._ui)
        with self._lock:
            self._jobs.add(job)
        try:
            yield job
        finally:
            with self._lock:
                self._jobs.remove(job)

    def _read(
        self,
        paths: Iterable[PathLike],
        job: Job,
        book: PathLike | None = None,
        sheet: str | None = None,
        wish: Wish | None = None,
        model: Model | None = None,
    ) -> Iterator[Reading]:
        from ledgerhand.invoices.batch import read_invoices

        wished, when = wish.columns if wish else {}, self._models.second_reader
        if wished and when == "never":
            raise Refused("Further columns need the model to see the invoices, which the settings do not allow.")
        several = [paths] if isinstance(paths, str | Path) else paths
        found = read_invoices([self.folder / path for path in several], job, self.home)
        found = filter(wish.takes, found) if wish else found
        if when == "never":
            return found
        readings = list(found)
        if not any(r.pages and (r.doubts or wished or when == "always") for r in readings):
            return iter(readings)
        from ledgerhand.agent.spending import Metered
        from ledgerhand.invoices.second_reader import read_again
        from ledgerhand.ledger.filling import extra_columns

        extras = extra_columns(self._books.plan(book, [], job, sheet).layout, wished) if book else {}
        model = model or Metered(self.model, self.limits)
        return iter(read_again(readings, extras, bool(wished) or when == "always", model, job, self.home))

    def _close_assistant(self) -> None:
        if "assistant" in vars(self):
            self.assistant.held.close()

    def _tool_context(self, job: Job, model: Model | None = None) -> Context:
        if not current_policy().allows_assistant:
            raise Refused("The assistant is switched off by whoever manages this PC.")
        return self._context(job, model)

    def _context(self, job: Job, model: Model | None = None) -> Context:
        from ledgerhand.tools import Context

        def plan(wish: Wish) -> Batch:
            self._gate.open(wish.book)
            return self._books.plan(
                wish.book, list(self._read(wish.paths, job, wish.book, wish.sheet, wish, model)), job, wish.sheet
            )

        return Context(
            self._gate,
            job,
            self._books,
            self.assistant.memory,
            plan,
            self.assistant.workbooks_read,
            self.assistant.held,
        )

    def _commit(self, proposal: Proposal, job: Job) -> Receipt | None:
        if not job.ask(ApproveChange(proposal)):
            return None
        receipt = self._gate.commit(proposal, job)
        if proposal.reversal:
            self._books.after_reversal(proposal.path)
        return receipt
