"""The agent: a model that is handed tools, with its history, memory and budgets."""

from ledgerhand.agent.events import Hooks, RunResult, ToolCall, ToolFinished, ToolResult, ToolStarted
from ledgerhand.agent.tool import Tool

__all__ = ["Hooks", "RunResult", "Tool", "ToolCall", "ToolFinished", "ToolResult", "ToolStarted"]
