"""The agent's tools: thin typed functions over the layers below. Their docstrings are what the model reads."""

from collections.abc import Callable, Iterable
from functools import cache

from ledgerhand.agent import Tool
from ledgerhand.errors import LedgerhandError
from ledgerhand.tools import asking, booking, documents, excel, files, finding
from ledgerhand.tools.context import Context

__all__ = ["Context", "ToolChoice", "built_in", "chosen"]

ToolChoice = str | Tool | Callable[..., object]
_READING: tuple[Callable[..., object], ...] = (
    excel.read_excel,
    excel.view_excel,
    documents.read_pdf,
    documents.search_pdf,
    documents.view_image,
    documents.read_word,
    documents.read_powerpoint,
    documents.search_library,
    finding.read_file,
    finding.grep,
    finding.find_files,
    finding.list_directory,
)
_ACTING: tuple[Callable[..., object], ...] = (
    booking.fill_from_invoices,
    excel.edit_excel,
    excel.format_excel,
    excel.add_chart,
    excel.add_table,
    excel.add_pivot_table,
    files.restore_backup,
    files.write_file,
    files.edit_file,
    files.copy_path,
    files.move_path,
    files.delete_path,
    asking.ask_human,
    asking.remember,
)


@cache
def built_in() -> dict[str, Tool]:
    tools = (*(Tool.of(function, read_only=True) for function in _READING), *map(Tool.of, _ACTING))
    return {tool.name: tool for tool in tools}


def chosen(choices: Iterable[ToolChoice] | None) -> dict[str, Tool]:
    """None, or "*" among them, stands for all that are built in."""
    tools: dict[str, Tool] = {}
    for choice in ["*"] if choices is None else choices:
        if not isinstance(choice, str):
            tool = choice if isinstance(choice, Tool) else Tool.of(choice)
            tools[tool.name] = tool
        elif choice == "*" or choice in built_in():
            tools |= built_in() if choice == "*" else {choice: built_in()[choice]}
        else:
            raise LedgerhandError(f"There is no tool {choice}. There are {', '.join(built_in())}.")
    return tools
