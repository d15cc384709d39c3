"""A workbook in words, short however large it is: an overview, a range, or where a text stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from ledgerhand.workbook.addresses import Area, address, column_letters
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.calculation.dependents import formula_runs
from ledgerhand.workbook.cells import Cell
from ledgerhand.workbook.sheet import Sheet

_FIRST_ROWS, _LAST_ROWS, _MOST_COLUMNS, _MOST_LISTED, _MOST_SHEETS, _LONGEST_CELL = 8, 4, 30, 12, 12, 60


def overview(book: Workbook, sheets: Sequence[Sheet] = ()) -> str:
    """Of the sheets given, or of the first dozen."""
    lines = [f"{book.name}: {', '.join(sheet.name + ' (hidden)' * sheet.hidden for sheet in book.sheets)}"]
    lines += _listed(
        "Names", [f"{name.name} = {name.formula}" for name in book.names if not name.name.startswith("_xl")]
    )
    for sheet in sheets or book.sheets[:_MOST_SHEETS]:
        lines += ["", *_described(sheet)]
    return "\n".join(lines)


def rows_text(sheet: Sheet, area: Area, formulas: bool = False, longest: int | None = None) -> Iterator[str]:
    """One line for each row that holds something, its cells as Excel shows them."""
    for row in sheet.grid.rows(area.top, area.bottom):
        cells = (
            (column, sheet.cell(row.number, column))
            for column in sorted(row.cells)
            if area.left <= column <= area.right
        )
        if texts := [
            f"{column_letters(column)}={text[:longest]}" for column, cell in cells if (text := _shown(cell, formulas))
        ]:
            yield f"{row.number}: {' | '.join(texts)}"


def find(book: Workbook, text: str) -> Iterator[tuple[Sheet, int, int]]:
    """The cells whose value contains the text, in any letter case. Dates are spelled 2026-05-14."""
    wanted = text.casefold()
    for sheet in book.sheets:
        for number, row in enumerate(sheet.values(), 1):
            if wanted in "\0".join(map(str, row)).casefold():
                yield from (
                    (sheet, number, column) for column, cell in enumerate(row, 1) if wanted in str(cell).casefold()
                )


def _described(sheet: Sheet) -> Iterator[str]:
    rows, columns = sheet.extent
    protected = ", protected" * (sheet.protection is not None)
    yield f"## {sheet.name}: {f'A1:{address(rows, columns)}' if rows else 'empty'}{protected}"
    first = list(islice(rows_text(sheet, Area(1, 1, rows, _MOST_COLUMNS), longest=_LONGEST_CELL), _FIRST_ROWS))
    shown = int(first[-1].partition(":")[0]) if first else 0
    tail = max(rows - _LAST_ROWS + 1, shown + 1)
    yield from (
        *first,
        *["…"] * (tail > shown + 1),
        *rows_text(sheet, Area(tail, 1, rows, _MOST_COLUMNS), longest=_LONGEST_CELL),
    )
    yield from _listed(
        "Column types", _column_types(sheet, shown, rows) if rows > 2 * _FIRST_ROWS else [], _MOST_COLUMNS
    )
    runs = sorted(formula_runs(sheet), key=lambda run: -len(run[1]))
    spans = [(Area(own[0], cell.column, own[-1], cell.column), sheet.spelled_out(cell)) for cell, own in runs]
    yield from _listed("Formulas", [f"{area} ={text[:150]}" for area, text in spans if text])
    yield from _listed(
        "Tables", [f"{table.name} {table.area}{' with a totals row' * table.totals_rows}" for table in sheet.tables]
    )
    lists = [(rule.areas[0], rule.choices) for rule in sheet.validations[: 2 * _MOST_LISTED] if rule.areas]
    yield from _listed(
        "Drop-downs", [f"{area} ({', '.join(own[:15])}{', …' * (len(own) > 15)})" for area, own in lists if own]
    )
    package = sheet.book.package
    drawn = Counter(link.kind for part in package.related(sheet.part, "drawing") for link in package.relations(part))
    counts = {"chart": drawn["chart"] + drawn["chartEx"], "picture": drawn["image"]}
    yield from _listed(
        "Also",
        [
            *(f"{n} {kind}{'s' * (n > 1)}" for kind, n in counts.items() if n),
            *(f"a pivot table at {area}" for area in sheet.pivots),
        ],
    )


def _column_types(sheet: Sheet, top: int, bottom: int) -> list[str]:
    numbers = range(top, bottom, max((bottom - top) // 40, 1))
    types = []
    for column in range(1, min(sheet.last_column, _MOST_COLUMNS) + 1):
        values = (sheet.cell(row, column).value for row in numbers)
        kinds = Counter(
            "date" if isinstance(v, date) else "number" if isinstance(v, float) else "text"
            for v in values
            if v is not None
        )
        types += [f"{column_letters(column)} {'/'.join(kind for kind, _ in kinds.most_common())}"] * bool(kinds)
    return types


def _listed(title: str, entries: Sequence[str], most: int = _MOST_LISTED) -> list[str]:
    more = [f"and {len(entries) - most:,} more"] * (len(entries) > most)
    return [f"{title}: {'; '.join([*entries[:most], *more])}"] if entries else []


def _shown(cell: Cell, with_formula: bool) -> str:
    text = "(Excel will calculate this)" if cell.pending else " ".join(cell.text.split())
    return f"{text} {{={cell.formula}}}" if with_formula and cell.formula else text
