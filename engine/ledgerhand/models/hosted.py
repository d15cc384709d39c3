"""Calling a hosted model: streamed, retried, priced, and stoppable at once.

Only the asynchronous client can be stopped in mid-stream, so each call runs on a private loop in the caller's thread.
"""

import asyncio
import json
import re
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerhand.background import in_a_thread
from ledgerhand.errors import Stopped
from ledgerhand.job import Job
from ledgerhand.models import providers
from ledgerhand.models.messages import Block, Message, Reply, Request, Retrying, TextArrived, Usage, text_block
from ledgerhand.models.rules import reasoning, rules_of
from ledgerhand.models.settings import ModelSettings
from ledgerhand.models.sign_in import SignIn

PAUSES = (0.5, 2.0, 6.0, 15.0)  # seconds before each retry
LONGEST_PAUSE = 60
_CACHED = {"cache_control": {"type": "ephemeral"}}
_SECRET = re.compile(r"\bsk-[\w-]{16,}|\beyJ[\w.-]{40,}|\bAKIA[A-Z0-9]{16}\b")
_BULK = re.compile(r'("(?:data|signature)": ")[^"]{80,}')


class HostedModel:
    def __init__(self, settings: ModelSettings, home: Path, window: int = 0, trace: Path | None = None) -> None:
        """`settings` are completed ones. `trace` is a file that gets each request and reply, without secrets."""
        self.settings = settings
        self._sign_in = SignIn(settings, home, window)
        self._trace = trace

    @property
    def name(self) -> str:
        return self.settings.model

    @property
    def window(self) -> int:
        return rules_of(self.name).window

    def reply(self, request: Request, job: Job) -> Reply:
        async def stoppable() -> Reply:
            task, loop = asyncio.current_task(), asyncio.get_running_loop()
            assert task
            with job.on_stop(lambda: loop.call_soon_threadsafe(task.cancel)):
                return await self._with_retries(request, job)

        job.check_stop()
        loop = asyncio.new_event_loop()
        try:
            return loop.run_until_complete(stoppable())
        except asyncio.CancelledError:
            raise Stopped from None
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()

    async def _with_retries(self, request: Request, job: Job) -> Reply:
        model = (
            self.settings.cheap_model if request.cheap else self.settings.expert_model if request.expert else self.name
        )
        parameters = self._parameters(model, request)
        pauses = iter(PAUSES)
        while True:
            try:
                message = await self._call(parameters, job if request.streamed else Job())
            except Exception as error:
                asked, pause = providers.wait_asked_for(error), next(pauses, None)
                explained = providers.explained(error, self.settings)
                if pause is None or asked > LONGEST_PAUSE or not providers.is_passing(error):
                    raise explained from error
                job.emit(Retrying(str(explained), max(pause, asked)))
                await asyncio.sleep(max(pause, asked))
            else:
                self._note({"request": parameters, "reply": message})
                usage = await in_a_thread(lambda: _usage(model, message["usage"]))  # noqa: B023 - awaited here
                return Reply(message["content"], message["stop_reason"], usage)

    async def _call(self, parameters: dict[str, Any], job: Job) -> dict[str, Any]:
        if self.settings.provider == "litellm":
            call = await in_a_thread(lambda: providers.litellm_caller(self.settings))
            whole: dict[str, Any] = json.loads(json.dumps(await call(**parameters), default=dict))
            job.emit(TextArrived(Reply(whole["content"]).text))
            return whole
        client = await in_a_thread(lambda: providers.client_for(self.settings, self._sign_in))
        async with client, client.messages.stream(**parameters) as stream:
            began = False
            async for event in stream:
                began = True
                if event.type in ("text", "thinking"):
                    job.emit(TextArrived(getattr(event, event.type), event.type == "thinking"))
            message = await stream.get_final_message() if began else None
        if message is None or message.stop_reason is None:  # The client says nothing of a body that just ends.
            raise ConnectionError("the reply ended early")
        content = [
            block.model_dump(mode="json", exclude_none=True, exclude={"parsed_output"}) for block in message.content
        ]
        return {"content": content, "stop_reason": message.stop_reason, "usage": message.usage.model_dump()}

    def _parameters(self, model: str, request: Request) -> dict[str, Any]:
        settings, rules = self.settings, rules_of(model)
        parameters = {} if model != self.name else reasoning(model, settings.thinking, settings.effort)
        system, messages = (
            [text_block(request.system)],
            list(request.messages if rules.sees else map(_without_pictures, request.messages)),
        )
        if request.schema and rules.structured:
            parameters.setdefault("output_config", {})["format"] = {"type": "json_schema", "schema": request.schema}
        if settings.provider in ("anthropic", "foundry", "bedrock"):
            system[0] |= _CACHED
            if (
                request.tools and messages[-1]["role"] == "user"
            ):  # A single call would pay for a cache that nobody reads.
                *earlier, last = messages[-1]["content"]
                messages[-1] = {"role": "user", "content": [*earlier, last | _CACHED]}
        name = settings.deployment if settings.deployment and model == self.name else model
        parameters |= {"model": name, "max_tokens": rules.longest_reply, "system": system, "messages": messages}
        return parameters | ({"tools": list(request.tools)} if request.tools else {})

    def _note(self, exchange: dict[str, Any]) -> None:
        if self._trace:
            text, key = _BULK.sub(r"\1…", _SECRET.sub("[secret]", json.dumps(exchange))), self.settings.key()
            with self._trace.open("a", encoding="utf-8") as file:
                print(text.replace(key, "[secret]") if key else text, file=file)


def _without_pictures(message: Message) -> Message:
    def blind(block: Block) -> Block:
        if block["type"] == "tool_result":
            return block | {"content": list(map(blind, block["content"]))}
        return text_block("(A picture, which this model cannot see.)") if block["type"] == "image" else block

    return message | {"content": list(map(blind, message["content"]))}


def _usage(model: str, counts: dict[str, Any]) -> Usage:
    import genai_prices

    fresh, written, read, output = (
        counts.get(f"{name}_tokens") or 0 for name in ("input", "cache_creation_input", "cache_read_input", "output")
    )
    cost: Decimal | None = None
    with suppress(LookupError, ValueError):
        used = genai_prices.Usage(
            input_tokens=fresh + written + read,
            cache_write_tokens=written,
            cache_read_tokens=read,
            output_tokens=output,
        )
        cost = genai_prices.calc_price(used, re.sub(r"^.*(?=claude)|^.*/", "", model)).total_price
    return Usage(fresh + written + read, output, read, cost, 1)
