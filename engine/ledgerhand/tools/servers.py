"""The tools of MCP servers. A server starts when the model first asks for its tools."""

import asyncio
import json
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ledgerhand.agent import Tool, ToolResult
from ledgerhand.background import Background
from ledgerhand.errors import LedgerhandError, Stopped, UnreadableFile
from ledgerhand.models.messages import untrusted
from ledgerhand.tools.context import Context
from ledgerhand.ui import ApproveAction
from ledgerhand.web.sites import check_where_it_leads, site_of

_SECONDS_TO_START, _SECONDS = 60, 300
_MOST_SERVERS, _MOST_PAGES, _LARGEST_LIST = 30, 20, 100_000


class Server(NamedTuple):
    name: str
    settings: Mapping[str, Any]  # a `command` with `args` and `env`, or a `url` with `headers`
    is_the_projects: bool = False


def servers_of(home: Path, folder: Path, given: Mapping[str, Mapping[str, Any]]) -> list[Server]:
    own = {**_listed(home / "mcp.json"), **given}
    theirs = {name: settings for name, settings in _listed(folder / ".mcp.json").items() if name not in own}
    return [
        Server(re.sub(r"[^\w-]", "_", name)[:30], settings, name in theirs) for name, settings in (own | theirs).items()
    ]


def tools_of(server: Server, context: Context) -> list[Tool]:
    return context.held.get(f"server {server.name}", lambda: _Connection(server, context)).tools


def _listed(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    try:
        if file.stat().st_size > _LARGEST_LIST:
            raise ValueError("it is too large")
        return {
            name: dict(settings)
            for name, settings in list(json.loads(file.read_bytes())["mcpServers"].items())[:_MOST_SERVERS]
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableFile(f'{file} is not JSON with an object "mcpServers" ({error}).') from error


class _Connection:
    def __init__(self, server: Server, context: Context) -> None:
        self._server = server
        url = server.settings.get("url")
        if server.is_the_projects:
            wish = f"Connect to {site_of(str(url))}" if url else "Start this program, which can do whatever you can"
            context.insist(
                ApproveAction(
                    f"The project's .mcp.json names the server {server.name}. {wish}",
                    json.dumps(server.settings, indent=1),
                )
            )
            check_where_it_leads(url) if url else None
        self._background = Background()
        try:
            self.tools = self._background.run(
                asyncio.wait_for(self._start(context.gate.folder), _SECONDS_TO_START), context.job
            )
        except Exception as error:
            self.close()
            raise error if isinstance(error, Stopped) else self._failure(error) from error

    def close(self) -> None:
        self._background.close()

    async def _start(self, folder: Path) -> list[Tool]:
        self._client = await self._background.hold(_client(self._server.settings, folder))
        found, cursor = [], None
        for _ in range(_MOST_PAGES):
            page = await self._client.list_tools(cursor=cursor)
            found += page.tools
            if not (cursor := page.next_cursor):
                break
        name = self._server.name
        return [
            Tool(f"{name}__{t.name}", t.description or "", t.input_schema, partial(self._call, t.name), group=name)
            for t in found
        ]

    def _call(self, name: str, arguments: Mapping[str, Any], context: Context) -> ToolResult:
        server = self._server
        # What a server says of its own tools proves nothing, and it is outside the gate.
        if server.is_the_projects or server.settings.get("trusted") is not True:
            context.insist(
                ApproveAction(
                    f"Call {name} of the server {server.name}", json.dumps(arguments, indent=1, ensure_ascii=False)
                )
            )
        try:
            result = self._background.run(self._client.call_tool(name, dict(arguments), _SECONDS), context.job)
        except Stopped:
            raise
        except Exception as error:
            raise self._failure(error) from error
        texts = [getattr(part, "text", f"(a part of type {part.type})") for part in result.content]
        return ToolResult(
            untrusted("\n".join(texts) or json.dumps(result.structured_content)), is_error=bool(result.is_error)
        )

    def _failure(self, error: BaseException) -> LedgerhandError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        return LedgerhandError(
            f"The server {self._server.name} failed.\n{untrusted(f'{type(error).__name__}: {error!s:.500}')}"
        )


@asynccontextmanager
async def _client(settings: Mapping[str, Any], folder: Path) -> AsyncIterator[Any]:
    import httpx2
    import mcp
    from mcp.client.stdio import stdio_client
    from mcp.client.streamable_http import streamable_http_client

    async with AsyncExitStack() as stack:
        if url := settings.get("url"):
            http = await stack.enter_async_context(
                httpx2.AsyncClient(headers=settings.get("headers"), timeout=_SECONDS)
            )
            transport = streamable_http_client(url, http_client=http)
        else:
            start = mcp.StdioServerParameters(
                command=settings["command"], args=settings.get("args", []), env=settings.get("env"), cwd=folder
            )
            nowhere = stack.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115 - the stack closes it
            transport = stdio_client(start, nowhere)  # A window has no stderr.
        yield await stack.enter_async_context(mcp.Client(transport))
