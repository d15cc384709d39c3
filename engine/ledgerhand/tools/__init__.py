"""The agent's tools: thin typed functions over the layers below. Their docstrings are what the model reads."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from ledgerhand.agent import Tool
from ledgerhand.errors import LedgerhandError
from ledgerhand.tools import (
    asking,
    booking,
    commands,
    documents,
    excel,
    files,
    finding,
    mail,
    planning,
    repositories,
    scripts,
    skills,
    web,
)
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
    scripts.run_python,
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
    scripts.run_python_excel,
    commands.run_shell,
    repositories.git,
    mail.mail_draft,
    skills.load_skill,
    planning.todo,
    planning.delegate,
)
_WEB: tuple[Callable[..., object], ...] = (
    web.web_search,
    web.web_open,
    web.web_page,
    web.web_click,
    web.web_type,
    web.web_back,
    web.web_look,
    web.web_close,
    web.web_sign_in,
    web.screenshot_page,
    web.download_file,
    repositories.clone_repo,
)


@cache
def built_in() -> dict[str, Tool]:
    tools = (
        *(Tool.of(function, read_only=True) for function in _READING),
        *map(Tool.of, _ACTING),
        *(Tool.of(function, group="web") for function in _WEB),
    )
    return {tool.name: tool for tool in tools}


def chosen(choices: Iterable[ToolChoice] | None) -> dict[str, Tool]:
    """None, or "*" among them, stands for all that are built in."""
    tools: dict[str, Tool] = {}
    for choice in ["*"] if choices is None else choices:
        if not isinstance(choice, str):
            tool = choice if isinstance(choice, Tool) else Tool.of(choice)
            tools[tool.name] = tool
        elif choice == "*" or choice in built_in():
            tools |= built_in() if choice == "*" else {choice: replace(built_in()[choice], group="")}
        else:
            raise LedgerhandError(f"There is no tool {choice}. There are {', '.join(built_in())}.")
    return tools
