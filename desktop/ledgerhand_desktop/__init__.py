"""Ledgerhand's window, and its widgets for other PySide6 apps."""

from typing import TYPE_CHECKING

from ledgerhand.lazy import lazy_names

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
__getattr__ = lazy_names(__name__, _HOMES)
