"""Everything but cell formulas that refers to rows: it follows when they move, and grows with a list."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import LAST_ROW, parse_areas
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.editing.move import Move, Stance
from ledgerhand.workbook.formulas.tokens import translated, with_references
from ledgerhand.workbook.markup import Element
from ledgerhand.workbook.package import Package

_STANCES = dict.fromkeys(("table", "autoFilter", "sortState", "sortCondition"), Stance.FRAME) | dict.fromkeys(
    ("conditionalFormatting", "dataValidation", "ignoredError", "protectedRange"), Stance.DRESS
)
_RULES = ("conditionalFormatting", "dataValidation")
_FORMULA_TAGS = tuple(f"{{*}}{tag}" for tag in ("f", "formula", "formula1", "formula2"))
_TABLE_FORMULAS = ("{*}calculatedColumnFormula", "{*}totalsRowFormula")
_FORMULA_ATTRIBUTES = ("textlink", "fmlaLink", "fmlaRange", "fmlaTxbx", "linkedCell", "listFillRange", "location")
_SHAPE = re.compile(rb"<(\w+:shape)\s(?:[^>]*/>|.*?</\1>)", re.DOTALL)
_NOTE_ROW = re.compile(rb"(:Row>\s*)(\d+)")
_ANCHOR = re.compile(rb"(:Anchor>)([-\d\s,]+)(?=</)")
_CONTROL_FORMULA = re.compile(rb"(<\w+:Fmla(?:Link|Range|Txbx|Pict)>)([^<]+)")


def follow(book: Workbook, move: Move) -> None:
    package = book.package
    with _watched(package, book.part) as root:
        _names(root, move)
    for sheet in book.sheets:
        here = sheet.name == move.sheet
        package.sheet(sheet.part)  # so that its XML is only the frame
        for part in [sheet.part, *package.related(sheet.part, "table", "drawing", "ctrlProp")]:
            with _watched(package, part) as root:
                if here:
                    _places(package, part, root, move)
                    _anchors(root, move)
                _formulas(root, sheet.name, move)
        for part in (
            package.related(sheet.part, "comments", "threadedComment", "pivotTable") if here and move.count else ()
        ):
            with _watched(package, part) as root:
                _places(package, part, root, move)
        for part in package.related(sheet.part, "vmlDrawing") if move.count else ():
            _legacy_shapes(package, part, sheet.name, move)
    for tab in package.related(book.part, "worksheet", "chartsheet"):
        for drawing in package.related(tab, "drawing"):
            for chart in package.related(drawing, "chart", "chartEx"):
                with _watched(package, chart) as root:
                    for series in root.iter("{*}f"):
                        series.text = move.formula(series.text or "", None, _series_stance(series))
    for part in package.related(book.part, "pivotCacheDefinition"):
        with _watched(package, part) as root:
            _pivot_source(book, root, move)


@contextmanager
def _watched(package: Package, part: str) -> Iterator[Element]:
    """A part that turns out not to change keeps its bytes."""
    root = package.xml(part)
    before = etree.tostring(root)
    with package.reading(part):
        yield root
    if etree.tostring(root) != before:
        package.edit(part)


def _names(book: Element, move: Move) -> None:
    for name in book.iterfind("{*}definedNames/{*}definedName"):
        stance = {"_xlnm._FilterDatabase": Stance.FRAME, "_xlnm.Print_Titles": Stance.FIXED}.get(name.get("name", ""))
        # A relative row in a name counts from whichever cell uses it.
        name.text = with_references(
            name.text or "",
            lambda to, stance=stance: move.formula(str(to), None, stance or Stance.OUTSIDE) if to.top.fixed else to,  # type: ignore[misc]
        )


def _places(package: Package, part: str, root: Element, move: Move) -> None:
    for element in list(root.iter("{*}*")):
        tag = markup.local_name(element)
        if tag == "brk" and markup.local_name(next(element.iterancestors())) == "rowBreaks":
            element.set("id", str(move.row(int(element.get("id", 0))) or move.first - 1))
        holder = element.find("{*}sqref")  # how newer rules say where they apply
        key = next((key for key in ("sqref", "ref", "r") if key in element.attrib), None)
        if tag in ("selection", "dataRef") or (holder is None and key is None) or (key == "r" and tag != "inputCells"):
            continue
        old = parse_areas(element.get(key) if key else holder.text if holder is not None else "")
        new = [moved for area in old if (moved := move.area(area, _STANCES.get(tag, Stance.FIXED)))]
        if new == old:
            continue
        if not new or (tag == "mergeCell" and new[0].size == 1):
            if markup.link_id(element) and tag == "hyperlink":
                package.unlink(part, markup.link_id(element))
            markup.remove(element)
            continue
        if tag in _RULES:
            _keep_relative(element, min(area.top for area in old), min(area.top for area in new), move)
        if key:
            element.set(key, " ".join(map(str, new)))
        elif holder is not None:
            holder.text = " ".join(map(str, new))


def _keep_relative(rule: Element, old_top: int, new_top: int, move: Move) -> None:
    """A rule's formulas are written for its top row. Where that is deleted, write them for the first that stays."""
    if move.row(old_top) is None:
        for formula in rule.iter(*_FORMULA_TAGS):
            formula.text = formula.text and translated(formula.text, new_top - move.count - old_top)


def _formulas(root: Element, home: str, move: Move) -> None:
    for element in root.iter(*_FORMULA_TAGS, *_TABLE_FORMULAS):
        if element.text and element.text.strip():
            owner = markup.local_name(next(element.iterancestors()))
            totals = markup.local_name(element) == "totalsRowFormula"
            stance = Stance.SERIES if owner == "sparkline" else Stance.CLOSING if totals else Stance.RECORD
            element.text = move.formula(element.text, home, stance)
    for element in root.iter("{*}*"):
        bound = markup.local_name(element) == "cfvo"
        for key in ("val",) if bound else _FORMULA_ATTRIBUTES:
            # A link's place in another file is none of ours.
            if (text := element.get(key)) and not (key == "location" and markup.link_id(element)):
                element.set(key, move.formula(text, home))


def _series_stance(series: Element) -> Stance:
    owners = {markup.local_name(owner) for owner in series.iterancestors()}
    return Stance.FIXED if "tx" in owners else Stance.SERIES


def _anchors(root: Element, move: Move) -> None:
    """Pictures, charts and controls. Their rows count from 0."""
    for corner in root.iterfind(".//{*}from/{*}row"):
        anchor = list(corner.iterancestors())[1]
        end = anchor.find("{*}to/{*}row")
        if anchor.get("editAs") != "absolute":
            old = int(corner.text or 0)
            corner.text = str(new := _from_zero(old, move))
            if end is not None:
                stretches = (
                    markup.local_name(anchor) == "twoCellAnchor" and anchor.get("editAs", "twoCell") == "twoCell"
                )
                last = int(end.text or 0)
                end.text = str(_from_zero(last, move) if stretches else min(last + new - old, LAST_ROW - 1))


def _legacy_shapes(package: Package, part: str, home: str, move: Move) -> None:
    """Notes and form controls. Excel's VML is often not well-formed, so it is changed as text."""

    def shape(found: re.Match[bytes]) -> bytes:
        note = _NOTE_ROW.search(found[0])
        if note and move.row(int(note[2]) + 1) is None:
            return b""
        text = _NOTE_ROW.sub(lambda row: b"%b%d" % (row[1], _from_zero(int(row[2]), move)), found[0])
        return _ANCHOR.sub(lambda box: anchor(box, int(note[2]) if note else None), text)

    def anchor(found: re.Match[bytes], row: int | None) -> bytes:
        numbers = [int(number) for number in found[2].split(b",")]
        row = numbers[2] if row is None else row
        if not (by := _from_zero(row, move) - row):
            return found[0]
        return found[1] + b", ".join(b"%d" % (max(n + by, 0) if at in (2, 6) else n) for at, n in enumerate(numbers))

    old = package.read(part)
    new = _CONTROL_FORMULA.sub(lambda to: to[1] + markup.escape(move.formula(markup.unescape(to[2]), home)), old)
    new = _SHAPE.sub(shape, new) if home == move.sheet else new
    if new != old:
        package.write(part, new)


def _pivot_source(book: Workbook, cache: Element, move: Move) -> None:
    for source in cache.iter("{*}worksheetSource", "{*}rangeSet"):
        table = book.find_table(source.get("name", ""))
        if markup.link_id(source) or (table.sheet if table else source.get("sheet", "")).lower() != move.sheet.lower():
            continue
        for area in [table.area] if table else parse_areas(source.get("ref")):
            moved = move.area(area, Stance.OUTSIDE) or area
            if not table and moved != area:
                source.set("ref", str(moved))
            if moved.size != area.size or (move.growth and moved.bottom >= move.growth.new_last_row):
                cache.set("refreshOnLoad", "1")


def _from_zero(row: int, move: Move) -> int:
    return (move.row(row + 1) or move.first) - 1
