"""A pivot table with one row field and one value. Its cells are filled in, and Excel refreshes it on opening."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal

from ledgerhand.errors import Refused
from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import Area, parse_reference
from ledgerhand.workbook.blank import new_part
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.cells import Cell
from ledgerhand.workbook.editing.draft import BOOK_ORDER, Draft
from ledgerhand.workbook.editing.setting import set_cell
from ledgerhand.workbook.edits import AddPivotTable, Content, SetCell
from ledgerhand.workbook.sheet import Sheet

_FUNCTIONS: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "sum": lambda numbers: sum(numbers, Decimal(0)),
    "average": lambda numbers: sum(numbers, Decimal(0)) / len(numbers),
    "min": min,
    "max": max,
}
_VERSIONS = {"createdVersion": 6, "minRefreshableVersion": 3}


def add_pivot_table(draft: Draft, sheet: Sheet, edit: AddPivotTable) -> None:
    book = draft.book
    table = book.find_table(edit.data)
    name, data = (table.sheet, table.area._replace(bottom=table.body.bottom)) if table else parse_reference(edit.data)
    source = book.sheet(name or sheet.name)
    headers = [
        source.cell(data.top, column).text for column in range(data.left, min(data.right, source.last_column) + 1)
    ]
    if (
        not all(headers)
        or len(set(map(str.lower, headers))) < len(headers)
        or not {edit.rows, edit.values} <= set(headers)
    ):
        raise Refused(
            f"The headers of {edit.data} must all differ, and include {edit.rows} and {edit.values}. They are: "
            f"{', '.join(headers)}."
        )
    by, of = headers.index(edit.rows), headers.index(edit.values)
    data = data._replace(right=data.left + len(headers) - 1, bottom=min(data.bottom, source.last_row))
    groups = _groups(source, data, by, of)
    at, caption = parse_reference(edit.at)[1], f"{edit.function.capitalize()} of {edit.values}"
    place = Area(at.top, at.left, at.top + len(groups) + 1, at.left + 1)
    if any(sheet.cell(*cell).stored is not None or sheet.cell(*cell).formula for cell in place.cells()) or any(
        t.area.meets(place) for t in sheet.tables
    ):
        raise draft.refusal(sheet, place, "is not empty, so the pivot table cannot go there")
    everything = [cell for cells in groups.values() for cell in cells]
    lines: list[tuple[Content, Content]] = [
        (label or "(blank)", _summary(cells, edit)) for label, cells in groups.items()
    ]
    for row, line in enumerate([(edit.rows, caption), *lines, ("Grand Total", _summary(everything, edit))], at.top):
        for column, content in enumerate(line, at.left):
            set_cell(draft, SetCell(sheet.name, row, column, content))
    origin = {"name": table.name} if table else {"ref": str(data), "sheet": source.name}
    cache, number = _cache(book, origin, headers, by, list(groups))
    definition = _definition(book, number, place, len(headers), (by, of), len(groups))
    markup.add(
        markup.add(definition, "dataFields", count=1),
        "dataField",
        name=caption,
        fld=of,
        subtotal=edit.function,
        baseField=0,
        baseItem=0,
    )
    markup.add(definition, "pivotTableStyleInfo", name="PivotStyleLight16", showRowHeaders=1, showColHeaders=1)
    part = book.package.create(
        "xl/pivotTables/pivotTable{}.xml", "spreadsheetml.pivotTable", markup.serialise(definition)
    )
    book.package.link(part, "pivotCacheDefinition", cache)
    book.package.link(sheet.part, "pivotTable", part)


def _groups(source: Sheet, data: Area, by: int, of: int) -> dict[str, list[Cell]]:
    """Letter case makes no difference to Excel."""
    labels: dict[str, str] = {}
    groups: dict[str, list[Cell]] = defaultdict(list)
    for row in range(data.top + 1, data.bottom + 1):
        label = source.cell(row, data.left + by).text
        groups[labels.setdefault(label.casefold(), label)].append(source.cell(row, data.left + of))
    return dict(sorted(groups.items(), key=lambda group: (not group[0], group[0].casefold())))


def _summary(cells: Sequence[Cell], edit: AddPivotTable) -> Content:
    if any(cell.pending or cell.is_error for cell in cells):
        return None
    if edit.function == "count":
        return sum(cell.stored is not None for cell in cells)
    numbers = [Decimal(f"{cell.stored:.15g}") for cell in cells if isinstance(cell.stored, float)]
    return _FUNCTIONS[edit.function](numbers) if numbers else None


def _cache(
    book: Workbook, origin: dict[str, str], headers: Sequence[str], by: int, labels: Sequence[str]
) -> tuple[str, int]:
    root = new_part(
        book, "pivotCacheDefinition", saveData=0, refreshOnLoad=1, refreshedVersion=6, recordCount=0, **_VERSIONS
    )
    markup.add(markup.add(root, "cacheSource", type="worksheet"), "worksheetSource", **origin)
    fields = markup.add(root, "cacheFields", count=len(headers))
    for position, header in enumerate(headers):
        items = markup.add(markup.add(fields, "cacheField", name=markup.coded(header), numFmtId=0), "sharedItems")
        if position == by:
            items.attrib.update({"count": str(len(labels)), "containsBlank": str(int("" in labels))})
            for label in labels:
                markup.add(items, "s", v=markup.coded(label)) if label else markup.add(items, "m")
    part = book.package.create(
        "xl/pivotCache/pivotCacheDefinition{}.xml", "spreadsheetml.pivotCacheDefinition", markup.serialise(root)
    )
    caches = markup.ensure(book.root, "pivotCaches", BOOK_ORDER)
    number = max((int(cache.get("cacheId", 0)) for cache in book.root.iter("{*}pivotCache")), default=0) + 1
    book.package.point_to(markup.add(caches, "pivotCache", cacheId=number), book.part, "pivotCacheDefinition", part)
    return part, number


def _definition(
    book: Workbook, cache: int, place: Area, width: int, used: tuple[int, int], count: int
) -> markup.Element:
    by, of = used
    root = new_part(
        book,
        "pivotTableDefinition",
        name=f"Pivot{cache}",
        cacheId=cache,
        dataCaption="Values",
        updatedVersion=6,
        compact=0,
        compactData=0,
        **_VERSIONS,
    )
    markup.add(root, "location", ref=place, firstHeaderRow=1, firstDataRow=1, firstDataCol=1)
    fields = markup.add(root, "pivotFields", count=width)
    for position in range(width):
        field = markup.add(fields, "pivotField", showAll=0, compact=0, outline=0, dataField=int(position == of))
        if position == by:
            field.set("axis", "axisRow")
            items = markup.add(field, "items", count=count + 1)
            for index in range(count):
                markup.add(items, "item", x=index)
            markup.add(items, "item", t="default")
    markup.add(markup.add(root, "rowFields", count=1), "field", x=by)
    rows = markup.add(root, "rowItems", count=count + 1)
    for index in range(count):
        markup.add(markup.add(rows, "i"), "x", v=index)
    markup.add(markup.add(rows, "i", t="grand"), "x")
    markup.add(markup.add(root, "colItems", count=1), "i")
    return root
