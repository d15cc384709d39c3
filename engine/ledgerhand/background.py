"""An event loop in a thread of its own, for what is asynchronous and outlives one call: a browser, a server's
client.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

from ledgerhand.errors import Stopped
from ledgerhand.job import Job

Result = TypeVar("Result")
_SECONDS_TO_CLOSE = 10


async def in_a_thread(work: Callable[[], Result]) -> Result:
    """Unlike with `asyncio.to_thread`, a cancelled wait leaves at once, and the thread holds up no exit."""
    done: Future[Result] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as error:  # noqa: BLE001 - raised again in the task that waits
            done.set_exception(error)

    threading.Thread(target=run, name="ledgerhand-waiting", daemon=True).start()
    return await asyncio.wrap_future(done)


class Background:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._holders: set[asyncio.Task[None]] = set()
        self._thread = threading.Thread(target=self._serve, name="ledgerhand-background", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, Result], job: Job) -> Result:
        """Blocks. Stop cancels the work."""
        running = asyncio.run_coroutine_threadsafe(work, self._loop)
        with job.on_stop(running.cancel):
            try:
                return running.result()
            except CancelledError:
                raise Stopped from None

    async def hold(self, manager: AbstractAsyncContextManager[Result]) -> Result:
        """Enter it, and leave it on `close`. One task does both, as some libraries insist."""
        entered: asyncio.Future[Result] = self._loop.create_future()

        async def holding() -> None:
            try:
                async with manager as value:
                    entered.set_result(value)
                    await self._closing.wait()
            except Exception as error:  # noqa: BLE001 - a later one shows in the next call
                if not entered.done():
                    entered.set_exception(error)

        self._holders.add(holder := asyncio.create_task(holding()))
        try:
            return await entered
        except asyncio.CancelledError:
            holder.cancel()
            raise

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(2 * _SECONDS_TO_CLOSE)

    def _serve(self) -> None:
        async def until_closed() -> None:
            await self._closing.wait()
            if self._holders:
                await asyncio.wait(self._holders, timeout=_SECONDS_TO_CLOSE)

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(until_closed())
