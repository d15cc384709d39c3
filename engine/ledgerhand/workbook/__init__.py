"""Reading a workbook, and editing it so that only the bytes that must change do."""

from typing import TYPE_CHECKING

from ledgerhand.lazy import lazy_names

if TYPE_CHECKING:
    from ledgerhand.workbook.addresses import Area, address, column_letters, parse_reference
    from ledgerhand.workbook.applying import apply
    from ledgerhand.workbook.blank import new_workbook
    from ledgerhand.workbook.book import Workbook
    from ledgerhand.workbook.cells import Cell
    from ledgerhand.workbook.result import CellChange, Result
    from ledgerhand.workbook.sheet import Sheet
    from ledgerhand.workbook.styles import Style
    from ledgerhand.workbook.tables import Table

__all__ = [
    "Area",
    "Cell",
    "CellChange",
    "Result",
    "Sheet",
    "Style",
    "Table",
    "Workbook",
    "address",
    "apply",
    "column_letters",
    "new_workbook",
    "parse_reference",
]
_HOMES = {
    "Area": "addresses",
    "address": "addresses",
    "column_letters": "addresses",
    "parse_reference": "addresses",
    "apply": "applying",
    "new_workbook": "blank",
    "Workbook": "book",
    "Cell": "cells",
    "CellChange": "result",
    "Result": "result",
    "Sheet": "sheet",
    "Style": "styles",
    "Table": "tables",
}
__getattr__ = lazy_names(__name__, _HOMES)
