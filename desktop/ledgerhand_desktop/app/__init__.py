"""The Ledgerhand application: its windows, over the reusable widgets."""

from ledgerhand_desktop.app.starting import main

__all__ = ["main"]
