"""Running the tool calls of one reply. Each gets a result, whatever happens."""

import logging
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from queue import Empty, SimpleQueue
from typing import Any

from ledgerhand.agent.events import Hooks, ToolCall, ToolFinished, ToolResult, ToolStarted
from ledgerhand.agent.history import NOT_RUN
from ledgerhand.agent.tool import Tool
from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.job import Job
from ledgerhand.models.messages import Block, text_block

LONGEST_RESULT = 40_000  # characters
USE_TOOL = "use_tool"
_SIDE_BY_SIDE = 4
_GRACE = 0.1  # seconds that a tool gets after Stop, to report what it has done
_CUT_SHORT = ToolResult("The work was stopped while this ran. Check what it did before you repeat it.", is_error=True)
log = logging.getLogger(__name__)


class Caller:
    def __init__(self, tools: Mapping[str, Tool], hooks: Hooks, context: Any, job: Job) -> None:
        self._tools, self._hooks, self._context, self._job = tools, hooks, context, job

    def answer(self, calls: Sequence[ToolCall]) -> list[Block]:
        return [result_block(call, result) for call, result in zip(calls, self.results(calls), strict=True)]

    def results(self, calls: Sequence[ToolCall]) -> list[ToolResult]:
        results: dict[str, ToolResult] = {}
        calls = list(map(_unwrapped, calls))
        with suppress(Stopped):
            for read_only, run in groupby(
                calls, lambda call: call.name in self._tools and self._tools[call.name].read_only
            ):
                group, size = list(run), _SIDE_BY_SIDE if read_only else 1
                for start in range(0, len(group), size):
                    self._job.check_stop()
                    results |= self._together(group[start : start + size])
        return [results.get(call.id, ToolResult(NOT_RUN, is_error=True)) for call in calls]

    def _together(self, calls: Sequence[ToolCall]) -> dict[str, ToolResult]:
        """Each in a thread that Stop can walk away from. The gate lets nothing of a stopped job through."""
        done: SimpleQueue[tuple[str, ToolResult] | None] = SimpleQueue()
        for call in calls:
            self._job.emit(ToolStarted(call))
            threading.Thread(
                target=lambda call=call: done.put((call.id, self._run(call))), name="ledgerhand-tool", daemon=True
            ).start()
        results: dict[str, ToolResult] = {}
        deadline = None
        with self._job.on_stop(lambda: done.put(None)), suppress(Empty):
            while len(results) < len(calls):
                if finished := done.get(timeout=deadline and max(deadline - time.monotonic(), 0.001)):
                    results[finished[0]] = finished[1]
                else:
                    deadline = deadline or time.monotonic() + _GRACE
        for call in calls:
            self._job.emit(ToolFinished(call, results.setdefault(call.id, _CUT_SHORT)))
        return results

    def _run(self, call: ToolCall) -> ToolResult:
        if call.name not in self._tools:
            return ToolResult(f"There is no tool {call.name}.", is_error=True)
        try:
            self._context.admit(call)
            result = self._hooks.before(call) or self._tools[call.name].call(call.arguments, self._context)
            return self._hooks.after(call, result) or result
        except Stopped:
            return _CUT_SHORT
        except LedgerhandError as error:
            return ToolResult(str(error), is_error=True)
        except BaseException as error:  # a panic in a Rust library is no Exception
            log.info("The tool %s failed", call.name, exc_info=True)
            return ToolResult(f"{type(error).__name__}: {error}", is_error=True)


def _unwrapped(call: ToolCall) -> ToolCall:
    """So that hooks, patterns and the person see the tool that is really meant."""
    name, arguments = call.arguments.get("name"), call.arguments.get("arguments") or {}
    is_wrapped = call.name == USE_TOOL and isinstance(name, str) and isinstance(arguments, dict)
    return ToolCall(call.id, str(name), arguments) if is_wrapped else call


def result_block(call: ToolCall, result: ToolResult) -> Block:
    text = result.text
    if len(text) > LONGEST_RESULT:  # Its end stays, which may close a tag.
        text = f"{text[: LONGEST_RESULT - 200]}\n… {len(text) - LONGEST_RESULT:,} characters left out …\n{text[-200:]}"
    return {
        "type": "tool_result",
        "tool_use_id": call.id,
        "content": [text_block(text), *result.pictures],
        "is_error": result.is_error,
    }
