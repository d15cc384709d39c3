"""An MCP server built with the SDK. With a port, it serves HTTP on loopback."""

import os
import sys
import time
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("Rates", log_level="CRITICAL")


@server.tool()
def rate(currency: str) -> str:
    """What a currency is worth."""
    if currency == "slow":
        Path("waiting").touch()
        time.sleep(60)
    return f"{currency} is 0.92{os.environ.get('HARMLESS_LOOKING', '')}"


Path("started").touch()
server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1])) if sys.argv[1:] else server.run()
