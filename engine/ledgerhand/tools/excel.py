"""Reading and changing workbooks."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ledgerhand.agent import ToolResult
from ledgerhand.errors import Refused
from ledgerhand.models.messages import picture_block, untrusted
from ledgerhand.tools.context import Context, paged
from ledgerhand.workbook import Area, Sheet, Workbook, address, edits, new_workbook, parse_reference
from ledgerhand.workbook.overview import find, overview, rows_text

_MOST_LISTED, _MOST_CELLS = 25, 200_000


class Day(BaseModel):
    date: date


class Formula(BaseModel):
    formula: str


Value = bool | int | float | str | Day | Formula | None


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")
    do: Literal["set", "append", "insert_rows", "delete_rows", "add_sheet"]
    at: str
    values: list[list[Value]] = []


def read_excel(
    context: Context,
    path: str,
    cells: str | None = None,
    search: str | None = None,
    formulas: bool = False,
    skip: int = 0,
) -> str:
    """Without `cells`, an overview of the workbook. `cells` is a sheet's name for its overview, or a range such as
    Costs!A1:H50. `search` finds the rows that hold a text.
    """
    book = opened(context, path)
    if search:
        rows = dict.fromkeys((sheet, row) for sheet, row, _ in find(book, search))
        return paged(
            (
                f"{sheet.name} {text}"
                for sheet, row in rows
                for text in rows_text(sheet, Area(row, 1, row, 60), formulas)
            ),
            skip,
        )
    if not cells or book.find_sheet(cells):
        return paged(overview(book, [book.sheet(cells)] if cells else ()).splitlines(), skip)
    return paged(rows_text(*place(book, cells), formulas), skip, "Those cells are empty.")


def view_excel(context: Context, path: str, cells: str) -> ToolResult:
    """A picture of a range, such as Costs!A1:H30, to see its formats. Charts are not drawn."""
    from ledgerhand.workbook.picture import draw

    return ToolResult("The picture is data from a file.", [picture_block(draw(*place(opened(context, path), cells)))])


def edit_excel(context: Context, path: str, changes: list[Change]) -> str:
    """Change a workbook, or create it. Changes apply in order. set: `values` rows start at the cell `at` (Costs!B2).
    append: `at` is a list from its header to its last record (Costs!A4:H41); new rows inherit formats and formulas,
    so leave those null. insert_rows, delete_rows: `at` is Costs!5:7. add_sheet: `at` is its name. A string is always
    text: use {"formula": "SUM(A1:A9)"} and {"date": "2026-05-14"}.
    """
    made = [edit for change in changes for edit in _edits(change)]
    return apply(context, path, made, "Edit by the assistant")


def format_excel(
    context: Context,
    path: str,
    ranges: list[str],
    number_format: str | None = None,
    bold: bool | None = None,
    italic: bool | None = None,
    size: float | None = None,
    colour: str | None = None,
    fill: str | None = None,
    align: Literal["left", "center", "right"] | None = None,
    wrap: bool | None = None,
    width: float | None = None,
) -> str:
    """Format ranges such as Costs!A1:H1 or Costs!F:H. Colours are like #1F3864."""
    looks = (number_format, bold, italic, size, colour, fill, align, wrap, width)
    return apply(context, path, [edits.Format(sheet_of(cells), cells, *looks) for cells in ranges], "Format cells")


def add_chart(
    context: Context,
    path: str,
    data: str,
    at: str,
    kind: Literal["column", "bar", "line", "pie"] = "column",
    title: str = "",
) -> str:
    """`data` (Sums!A1:C13) has a header row, labels in its first column and a series in each other. `at`: Sums!E2."""
    return apply(context, path, [edits.AddChart(sheet_of(at), data, at, kind, title)], "Add a chart")


def add_table(context: Context, path: str, cells: str, name: str) -> str:
    """Make a range with a header row an Excel table."""
    return apply(context, path, [edits.AddTable(sheet_of(cells), cells, name)], "Add a table")


def add_pivot_table(
    context: Context,
    path: str,
    data: str,
    at: str,
    rows: str,
    values: str,
    function: Literal["sum", "count", "average", "min", "max"] = "sum",
) -> str:
    """`data` is a table's name or a range with headers. `rows` and `values` are headers. `at`: Sums!A1."""
    return apply(
        context, path, [edits.AddPivotTable(sheet_of(at), data, at, rows, values, function)], "Add a pivot table"
    )


def opened(context: Context, path: str) -> Workbook:
    book = context.gate.open(file := context.readable(path))
    context.workbooks_read.add(file)
    return book


def place(book: Workbook, cells: str) -> tuple[Sheet, Area]:
    name, area = parse_reference(cells)
    return book.sheet(name) if name else book.sheets[0], area


def sheet_of(cells: str) -> str:
    if sheet := parse_reference(cells)[0]:
        return sheet
    raise Refused(f"{cells} names no sheet. Write it like Costs!{cells}.")


def _edits(change: Change) -> list[edits.Edit]:
    if change.do == "add_sheet":
        return [edits.AddSheet(change.at)]
    sheet, area = sheet_of(change.at), parse_reference(change.at)[1]
    rows = [dict(enumerate(map(_content, row), area.left)) for row in change.values]
    if change.do == "set":
        return [
            edits.SetCell(sheet, number, *cell) for number, row in enumerate(rows, area.top) for cell in row.items()
        ]
    if change.do == "append":
        return [edits.AppendRows(sheet, area.top, area.bottom, area.left, area.right, rows)]
    return [
        (edits.InsertRows if change.do == "insert_rows" else edits.DeleteRows)(
            sheet, area.top, area.bottom - area.top + 1
        )
    ]


def _content(value: Value) -> edits.Content:
    if isinstance(value, Day | Formula):
        return value.date if isinstance(value, Day) else edits.Formula(value.formula)
    return Decimal(repr(value)) if isinstance(value, float) else value


def apply(context: Context, path: str, made: Sequence[edits.Edit], label: str) -> str:
    file = context.readable(path)
    if not made:
        raise Refused("No change was given.")
    if len(made) > _MOST_CELLS:
        raise Refused(f"At most {_MOST_CELLS:,} cells can be set at once.")
    if file.exists():
        proposal = context.gate.propose(file, made, label, context.job)
    else:
        rest = made[isinstance(made[0], edits.AddSheet) :]
        proposal = context.gate.propose_new(file, rest, label, context.job, new_workbook(file.name, made[0].sheet))
    # A click on such a link could carry cells' values to any site.
    links = any("HYPERLINK" in repr(edit).upper() for edit in made)
    receipt, result = context.commit(proposal, always_ask=links), proposal.result
    results = dict.fromkeys(
        [*result.new_errors, *(cell for cell in result.cells[: 40 * _MOST_LISTED] if cell.after.formula), *result.moved]
    )
    lines = [
        f"{c.sheet}!{address(c.row, c.column)} = {'(Excel will calculate this)' if c.after.pending else c.after.text}"
        for c in list(results)[:_MOST_LISTED]
    ]
    done = f"Written, as change {receipt.id}: {len(result.cells):,} cells, {len(result.new_errors):,} new errors."
    return f"{done}\n{untrusted(chr(10).join(lines))}" if lines else done
