"""The parts of a workbook that has nothing in it."""

import io
import zipfile

from ledgerhand.workbook import markup
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.package import TYPES, Package

_SCHEMAS = "http://schemas.openxmlformats.org"
_MIME = "application/vnd.openxmlformats-"
_STYLES = """<styleSheet xmlns="{}">
<fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
_FIRST_PARTS = {
    TYPES: f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="{_MIME}package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_MIME}officedocument.spreadsheetml.sheet.main+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/>
</Relationships>""",
    "xl/workbook.xml": f"""<workbook xmlns="{_SCHEMAS}/spreadsheetml/2006/main"
 xmlns:r="{_SCHEMAS}/officeDocument/2006/relationships"><bookViews><workbookView/></bookViews><sheets/></workbook>""",
}


def new_workbook(name: str, sheet: str = "Sheet1") -> Workbook:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for part, text in _FIRST_PARTS.items():
            archive.writestr(zipfile.ZipInfo(part), markup.DECLARATION + text.encode())
    book = Workbook(file.getvalue(), name)
    add_styles(book.package, book.part)
    add_sheet(book.package, book.part, sheet)
    return Workbook(book.package.saved(), name)


def main_namespace(package: Package, book: str) -> str:
    return str(package.xml(book).tag)[1:].partition("}")[0]


def new_part(book: Workbook, tag: str, /, **attributes: object) -> markup.Element:
    root = markup.parse(f'<{tag} xmlns="{main_namespace(book.package, book.part)}"/>'.encode())
    root.attrib.update({key: str(value) for key, value in attributes.items()})
    return root


def add_styles(package: Package, book: str) -> None:
    data = markup.DECLARATION + _STYLES.format(main_namespace(package, book)).encode()
    part = "xl/styles{}.xml" if package.has("xl/styles.xml") else "xl/styles.xml"
    package.link(book, "styles", package.create(part, "spreadsheetml.styles", data))


def add_sheet(package: Package, book: str, name: str, data: bytes | None = None) -> str:
    """Returns its part. It goes last, so no sheet's position changes."""
    empty = f"""<worksheet xmlns="{main_namespace(package, book)}" xmlns:r="{package.link_namespace}">
<dimension ref="A1"/><sheetViews><sheetView workbookViewId="0"/></sheetViews><sheetData/></worksheet>"""
    data = data or markup.DECLARATION + empty.encode()
    part = package.create("xl/worksheets/sheet{}.xml", "spreadsheetml.worksheet", data)
    tabs = next(package.edit(book).iterchildren("{*}sheets"))
    number = max((int(tab.get("sheetId", 0)) for tab in tabs), default=0) + 1
    package.point_to(markup.add(tabs, "sheet", name=markup.coded(name), sheetId=number), book, "worksheet", part)
    return part
