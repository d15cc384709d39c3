"""Ledgerhand's window, and its widgets for other PySide6 apps."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ledgerhand_desktop.bridge.engine import Engine
    from ledgerhand_desktop.widgets.agent_panel import AgentPanel
    from ledgerhand_desktop.widgets.diff_view import DiffView
    from ledgerhand_desktop.widgets.workbook_view import WorkbookView

__all__ = ["AgentPanel", "DiffView", "Engine", "WorkbookView"]
_HOMES = {
    "AgentPanel": "widgets.agent_panel",
    "DiffView": "widgets.diff_view",
    "Engine": "bridge.engine",
    "WorkbookView": "widgets.workbook_view",
}


def __getattr__(name: str) -> object:
    """Each is imported when it is first used, so that the app's first window does not wait for them."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
