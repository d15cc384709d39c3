"""The invoice and workbook tools, served to other assistants. They work under the session's limits, with backups."""

import asyncio
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ledgerhand.background import in_a_thread
from ledgerhand.session import Session
from ledgerhand.tools import built_in

SERVED = (
    "fill_from_invoices read_excel view_excel edit_excel format_excel add_chart add_table add_pivot_table "
    "run_python_excel restore_backup read_pdf search_library list_directory"
).split()


async def serve(session: Session) -> None:
    """Over standard input and output, until the client leaves."""
    tools, one_at_a_time = {name: built_in()[name] for name in SERVED}, asyncio.Lock()

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tool.description,
                    input_schema=dict(tool.schema),
                    annotations=types.ToolAnnotations(read_only_hint=tool.read_only),
                )
                for name, tool in tools.items()
            ]
        )

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        async with one_at_a_time:
            try:
                result = await in_a_thread(lambda: session.call_tool(call.name, call.arguments or {}))
            except asyncio.CancelledError:
                session.stop()
                raise
        sources = (picture["source"] for picture in result.pictures)
        pictures: list[Any] = [types.ImageContent(data=one["data"], mime_type=one["media_type"]) for one in sources]
        return types.CallToolResult(content=[types.TextContent(text=result.text), *pictures], is_error=result.is_error)

    server: Server[Any] = Server("Ledgerhand", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
