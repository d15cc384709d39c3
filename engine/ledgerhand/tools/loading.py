"""Tools that are described only on demand. They arrive as a tool's result, so the request's prefix never changes."""

import json
from collections.abc import Mapping, Sequence

from ledgerhand.agent import Tool
from ledgerhand.agent.calling import USE_TOOL
from ledgerhand.errors import LedgerhandError
from ledgerhand.models.messages import untrusted
from ledgerhand.tools.context import Context
from ledgerhand.tools.servers import Server, tools_of

_PURPOSES = {"web": "search, browse, sign in, download, clone"}
_USING = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "arguments": {"type": "object"}},
    "required": ["name"],
}


def with_loaders(chosen: Mapping[str, Tool], servers: Sequence[Server]) -> dict[str, Tool]:
    tools = dict(chosen)
    groups = {tool.group: _PURPOSES.get(tool.group, "") for tool in tools.values() if tool.group}
    by_name = {server.name: server for server in servers if server.name not in groups}

    def load_tools(context: Context, group: str) -> str:
        if group in by_name:
            tools.update((tool.name, tool) for tool in tools_of(by_name[group], context) if tool.name not in chosen)
        elif group not in groups:
            raise LedgerhandError(f"There is no group {group}.")
        lines = "\n".join(json.dumps(tool.definition) for tool in list(tools.values()) if tool.group == group)
        return f"Call these with {USE_TOOL}:\n{untrusted(lines) if group in by_name else lines}"

    def use_tool(name: str = "") -> str:
        raise LedgerhandError("Give the tool's name, and its arguments as an object.")  # A proper call never gets here.

    if groups or by_name:
        listing = [*(f"{name} ({purpose})" for name, purpose in groups.items()), *(f"{name} (MCP)" for name in by_name)]
        load_tools.__doc__ = f"Describe a group of further tools: {', '.join(listing)}."
        tools["load_tools"] = Tool.of(load_tools)
        tools[USE_TOOL] = Tool(USE_TOOL, "Call a tool that load_tools described.", _USING, lambda *_: use_tool())
    return tools
