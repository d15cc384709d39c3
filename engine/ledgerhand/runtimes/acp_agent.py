"""The conversation with an outside agent's process."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerhand.agent.events import PlanChanged, PlanStep, ToolCall, ToolFinished, ToolResult, ToolStarted
from ledgerhand.agent.loop import NO_STEPS_LEFT
from ledgerhand.agent.spending import OverBudget, check_budget
from ledgerhand.background import Background, in_a_thread
from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.job import Job
from ledgerhand.models.messages import ModelError, Reply, TextArrived, Usage, text_block
from ledgerhand.runtimes import Runtime
from ledgerhand.shell import processes
from ledgerhand.tools.context import Context
from ledgerhand.ui import ApproveAction

_SECONDS_TO_START, _SECONDS_TO_CANCEL, _LONGEST_MESSAGE = 120, 0.1, 50_000_000
_STATES = {"completed": "done", "in_progress": "now", "pending": "later"}


class OutsideAgent:
    """One process with one of its sessions. A turn that is stopped ends it, and the next resumes that session."""

    def __init__(self, runtime: Runtime, folder: Path, identity: str | None) -> None:
        self.identity, self._runtime, self._folder = identity, runtime, folder
        self._background, self._client = Background(), _Client()
        self._connection: Any = None
        self.last_usage = Usage()

    def close(self) -> None:
        self._background.close()

    def turn(self, text: str, context: Context, used: Usage, steps: Iterator[int]) -> Reply:
        """`used` is what this message has cost so far, and each tool call takes one of `steps`."""
        turn = _Turn(context, used, steps, self._client.spent)
        try:
            return self._background.run(self._prompt(text, turn), context.job)
        except LedgerhandError:
            if self._connection:
                self._background.run(self._cancel(), Job())
            raise
        except Exception as error:
            raise ModelError(f"{self._runtime.command[0]} failed: {type(error).__name__}: {error!s:.400}") from error
        finally:
            self._client.turn, self.last_usage = None, turn.usage
            for call in turn.calls.values():
                context.job.emit(ToolFinished(call, ToolResult("Its end was not reported.", is_error=True)))

    async def _prompt(self, text: str, turn: "_Turn") -> Reply:
        from acp import schema

        self._connection = self._connection or await asyncio.wait_for(self._start(), _SECONDS_TO_START)
        self._client.turn = turn  # Only now, as loading a session replays its past.
        prompt = [schema.TextContentBlock(type="text", text=text)]
        answering = asyncio.ensure_future(self._connection.prompt(session_id=self.identity, prompt=prompt))
        answering.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.wait([answering, turn.overrun], return_when=asyncio.FIRST_COMPLETED)
        if turn.overrun.done():
            raise turn.overrun.result()
        answer = answering.result()
        if answer.stop_reason == "cancelled":
            raise Stopped
        usage = turn.usage
        if counted := getattr(answer, "usage", None):
            usage = usage._replace(input_tokens=counted.input_tokens or 0, output_tokens=counted.output_tokens or 0)
        return Reply([text_block(turn.text)], answer.stop_reason, usage)

    async def _start(self) -> Any:
        import acp

        connection = await self._background.hold(self._spawned())
        abilities = (await connection.initialize(protocol_version=acp.PROTOCOL_VERSION)).agent_capabilities
        place = {"cwd": str(self._folder), "mcp_servers": []}
        if not self.identity:
            self.identity = (await connection.new_session(**place)).session_id
        elif abilities and abilities.session_capabilities and abilities.session_capabilities.resume is not None:
            await connection.resume_session(session_id=self.identity, **place)
        elif abilities and abilities.load_session:
            await connection.load_session(session_id=self.identity, **place)
        else:
            raise ModelError(f"{self._runtime.command[0]} cannot go on with an earlier conversation. Start a new one.")
        return connection

    async def _cancel(self) -> None:
        with suppress(Exception):
            await asyncio.wait_for(self._connection.cancel(session_id=self.identity), _SECONDS_TO_CANCEL)
            await asyncio.sleep(_SECONDS_TO_CANCEL)

    @asynccontextmanager
    async def _spawned(self) -> AsyncIterator[Any]:
        import acp

        (name, *arguments), pipe = self._runtime.command, asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            name if Path(name).is_absolute() else processes.program(name),
            *arguments,
            cwd=self._folder,
            env=processes.clean_environment(*processes.PERSONAL, *self._runtime.passed_on)
            | dict(self._runtime.environment),
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
            limit=_LONGEST_MESSAGE,
            **processes.APART,
        )
        end, client = processes.family(process.pid), self._client
        connection = acp.connect_to_agent(client, process.stdin, process.stdout)  # type: ignore[arg-type]
        try:
            yield connection
        finally:
            end()
            await process.wait()
            await connection.close()


class _Turn:
    def __init__(self, context: Context, used: Usage, steps: Iterator[int], spent: Decimal) -> None:
        self.context, self._used, self._steps, self._spent = context, used, steps, spent
        self.text, self.usage = "", Usage(cost=None, calls=1)
        self.calls: dict[str, ToolCall] = {}
        self._overrun: asyncio.Future[OverBudget] | None = None

    @property
    def overrun(self) -> "asyncio.Future[OverBudget]":
        self._overrun = self._overrun or asyncio.get_running_loop().create_future()
        return self._overrun

    def take(self, update: Any) -> None:
        kind, emit = update.session_update, self.context.job.emit
        if kind in ("agent_message_chunk", "agent_thought_chunk") and update.content.type == "text":
            emit(TextArrived(update.content.text, kind == "agent_thought_chunk"))
            self.text += update.content.text * (kind == "agent_message_chunk")
        elif kind == "plan":
            emit(PlanChanged(tuple(PlanStep(entry.content, _STATES[entry.status]) for entry in update.entries)))
        elif kind == "usage_update":
            cost = cost_in(update)
            self.usage = self.usage._replace(
                input_tokens=update.used, cost=None if cost is None else cost - self._spent
            )
            check_budget(self.context.gate.limits, self._used.plus(self.usage), "the outside agent")
        elif kind == "tool_call":
            if next(self._steps, None) is None:
                raise OverBudget(NO_STEPS_LEFT)
            arguments = update.raw_input if isinstance(update.raw_input, dict) else {}
            emit(
                ToolStarted(
                    self.calls.setdefault(update.tool_call_id, ToolCall(update.tool_call_id, update.title, arguments))
                )
            )
            self.text = ""  # The answer is what it says after its last step.
        if (
            kind.startswith("tool_call")
            and update.status in ("completed", "failed")
            and update.tool_call_id in self.calls
        ):
            result = ToolResult(str(update.raw_output or ""), is_error=update.status == "failed")
            emit(ToolFinished(self.calls.pop(update.tool_call_id), result))


def cost_in(update: Any) -> Decimal | None:
    """Of its whole session so far."""
    return Decimal(str(update.cost.amount)) if update.cost and update.cost.currency == "USD" else None


class _Client:
    """It offers the agent neither files nor a terminal."""

    def __init__(self) -> None:
        self.turn: _Turn | None = None
        self.spent = Decimal(0)

    async def session_update(self, session_id: str, update: Any, **_: Any) -> None:
        if update.session_update == "usage_update":
            self.spent = cost_in(update) or self.spent
        if (turn := self.turn) and not turn.overrun.done():
            try:
                turn.take(update)
            except OverBudget as error:
                turn.overrun.set_result(error)

    async def request_permission(self, session_id: str, tool_call: Any, options: list[Any], **_: Any) -> Any:
        from acp import schema

        wanted = "reject_once"
        with suppress(LedgerhandError):
            if (turn := self.turn) and not turn.overrun.done():
                detail = json.dumps(tool_call.raw_input, indent=1, ensure_ascii=False) if tool_call.raw_input else ""
                question = ApproveAction("Let the outside agent do this", f"{tool_call.title or ''}\n{detail}".strip())
                await in_a_thread(lambda: turn.context.insist(question))
                wanted = "allow_once"
        chosen = next((option.option_id for option in options if option.kind == wanted), None)
        outcome = (
            schema.AllowedOutcome(outcome="selected", option_id=chosen)
            if chosen
            else schema.DeniedOutcome(outcome="cancelled")
        )
        return schema.RequestPermissionResponse(outcome=outcome)
