"""Helpers that tests of every layer use."""

from ledgerhand.testing import ScriptedUI

__all__ = ["Agreeing", "ScriptedUI"]


class Agreeing(ScriptedUI):
    """Says yes to everything."""

    def __init__(self):
        super().__init__(otherwise=True)
