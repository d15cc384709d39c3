"""Edits that add something other than contents: sheets, formats, tables, charts and pivot tables."""

from ledgerhand.workbook.additions.charts import add_chart
from ledgerhand.workbook.additions.formats import format_cells, freeze
from ledgerhand.workbook.additions.pivots import add_pivot_table
from ledgerhand.workbook.additions.sheets import add_sheet
from ledgerhand.workbook.additions.tables import add_table
from ledgerhand.workbook.editing.draft import Draft
from ledgerhand.workbook.edits import AddChart, Addition, AddPivotTable, AddSheet, AddTable, CopySheet, Format, Freeze


def add(draft: Draft, edit: Addition) -> None:
    if isinstance(edit, AddSheet | CopySheet):
        add_sheet(draft, edit)
        return
    sheet = draft.book.sheet(edit.sheet)
    if sheet.protection is not None:
        raise draft.refusal(sheet, None, "is protected. Unprotect it in Excel")
    match edit:
        case Format():
            format_cells(draft, sheet, edit)
        case Freeze():
            freeze(sheet, edit.rows)
        case AddTable():
            add_table(draft, sheet, edit)
        case AddChart():
            add_chart(draft, sheet, edit)
        case AddPivotTable():
            add_pivot_table(draft, sheet, edit)
    sheet.forget()
