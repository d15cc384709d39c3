"""Edits in, a new workbook out. No file is touched."""

from collections.abc import Iterable, Sequence

from ledgerhand.job import Job
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.calculation.recalculating import Spot, leave_to_excel, recalculate_draft
from ledgerhand.workbook.editing.draft import Draft
from ledgerhand.workbook.editing.setting import set_cell
from ledgerhand.workbook.edits import AppendRows, DeleteRows, Edit, InsertRows, SetCell
from ledgerhand.workbook.result import CellChange, Result


def apply(
    workbook: Workbook, edits: Sequence[Edit], job: Job, *, protect_formulas: bool = True, recalculate: bool = True
) -> Result:
    """Each edit sees the rows as those before it left them. `Refused` leaves nothing half done.

    Without `recalculate`, the stored results stay as they were until Excel opens the file.
    """
    draft = Draft(workbook, job, protect_formulas)
    moved: Iterable[Spot] = ()
    errors: Iterable[Spot] = ()
    with workbook.package.reading("a sheet"):
        for edit in edits:
            job.check_stop()
            _carry_out(draft, edit)
        if recalculate:
            moved, errors = recalculate_draft(draft)
        else:
            leave_to_excel(draft.book)
    after = Workbook(draft.book.package.saved(), workbook.name)
    for sheet in workbook.sheets:
        if later := after.find_sheet(sheet.name):
            sheet.hand_values_to(later)

    def changes(spots: Iterable[Spot]) -> list[CellChange]:
        return [CellChange(*spot, draft.earlier_row(*spot[:2]), (workbook, after)) for spot in spots]

    written = ((sheet, *place) for sheet, places in draft.written.items() for place in sorted(places))
    return Result(after, changes(written), draft.appended, changes(moved), changes(errors), draft.shifts)


def _carry_out(draft: Draft, edit: Edit) -> None:
    """Each kind's module is imported when it is needed, as start-up is most of a small edit."""
    if isinstance(edit, SetCell):
        set_cell(draft, edit)
    elif isinstance(edit, AppendRows):
        from ledgerhand.workbook.editing.appending import append_rows

        append_rows(draft, edit)
    elif isinstance(edit, InsertRows | DeleteRows):
        from ledgerhand.workbook.editing.moving import delete_rows, insert_rows

        insert_rows(draft, edit) if isinstance(edit, InsertRows) else delete_rows(draft, edit)
    else:
        from ledgerhand.workbook.additions import add

        add(draft, edit)
