"""A chart of a range. openpyxl writes the chart's own XML."""

from lxml import etree

from ledgerhand.errors import Refused
from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import Area, column_letters, parse_reference, quoted
from ledgerhand.workbook.editing.draft import SHEET_ORDER, Draft
from ledgerhand.workbook.edits import AddChart
from ledgerhand.workbook.sheet import Sheet

MOST_SERIES, MOST_POINTS = 50, 32_000
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_ANCHOR = f"""<oneCellAnchor xmlns="{_DRAWING}/spreadsheetDrawing" xmlns:a="{_DRAWING}/main">
<from><col>{{column}}</col><colOff>0</colOff><row>{{row}}</row><rowOff>0</rowOff></from><ext cx="5760000" cy="3060000"/>
<graphicFrame macro=""><nvGraphicFramePr><cNvPr id="{{id}}" name="Chart {{id}}"/><cNvGraphicFramePr/></nvGraphicFramePr>
<xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xfrm><a:graphic><a:graphicData uri="{_DRAWING}/chart">
<chart xmlns="{_DRAWING}/chart"/></a:graphicData></a:graphic></graphicFrame><clientData/></oneCellAnchor>"""


def add_chart(draft: Draft, sheet: Sheet, edit: AddChart) -> None:
    package = draft.book.package
    name, data = parse_reference(edit.data)
    source, at = draft.book.sheet(name or sheet.name), parse_reference(edit.at)[1]
    if not (0 < data.right - data.left <= MOST_SERIES and 0 < data.bottom - data.top <= MOST_POINTS):
        raise Refused(
            f"A chart needs a header row, a column of labels, and 1 to {MOST_SERIES} columns of up to "
            f"{MOST_POINTS:,} values."
        )
    if "purl.oclc.org" in package.link_namespace:
        raise Refused(f"{draft.book.name} is a Strict Open XML workbook. Save it as an Excel Workbook to add a chart.")
    chart = package.create("xl/charts/chart{}.xml", "drawingml.chart", _chart(source, data, edit))
    if not package.related(sheet.part, "drawing"):
        empty = markup.DECLARATION + f'<wsDr xmlns="{_DRAWING}/spreadsheetDrawing"/>'.encode()
        drawing = package.create("xl/drawings/drawing{}.xml", "drawing", empty)
        package.point_to(markup.ensure(sheet.frame, "drawing", SHEET_ORDER), sheet.part, "drawing", drawing)
    drawing = package.related(sheet.part, "drawing")[0]
    root = package.edit(drawing)
    number = max((int(shape.get("id", 0)) for shape in root.iter("{*}cNvPr")), default=1) + 1
    root.append(anchor := markup.parse(_ANCHOR.format(column=at.left - 1, row=at.top - 1, id=number).encode()))
    package.point_to(next(anchor.iter("{*}chart")), drawing, "chart", chart)


def _chart(source: Sheet, data: Area, edit: AddChart) -> bytes:
    from openpyxl.chart import BarChart, LineChart, PieChart
    from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumRef, StrRef
    from openpyxl.chart.series import Series, SeriesLabel

    def cells(column: int, top: int, bottom: int) -> str:
        return f"{quoted(source.name)}!${column_letters(column)}${top}:${column_letters(column)}${bottom}"

    chart = (
        PieChart()
        if edit.kind == "pie"
        else LineChart()
        if edit.kind == "line"
        else BarChart(barDir="bar" if edit.kind == "bar" else "col")
    )
    chart.title = edit.title or None
    labels = AxDataSource(strRef=StrRef(cells(data.left, data.top + 1, data.bottom)))
    for order, column in enumerate(range(data.left + 1, data.right + 1)):
        values, named = (
            NumDataSource(NumRef(cells(column, data.top + 1, data.bottom))),
            SeriesLabel(StrRef(cells(column, data.top, data.top))),
        )
        chart.series.append(Series(order, order, tx=named, cat=labels, val=values, smooth=False))
    if not isinstance(chart, PieChart):
        chart.varyColors = chart.x_axis.delete = chart.y_axis.delete = False
        chart.legend = chart.legend if len(chart.series) > 1 else None
    root = markup.parse(etree.tostring(chart._write()))  # type: ignore[union-attr]
    for title in root.iter("{*}title"):
        markup.ensure(title, "overlay", ("tx", "layout", "overlay")).set("val", "0")
    return markup.serialise(root)
