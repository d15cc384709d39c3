"""The mark by which Excel tells a formula that spills from an old array formula."""

from ledgerhand.errors import Refused
from ledgerhand.workbook import markup
from ledgerhand.workbook.blank import main_namespace
from ledgerhand.workbook.book import Workbook

_METADATA = """<metadata xmlns="{}" xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray">
<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" pasteValues="1"
 merge="1" splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" coerce="1" cellMeta="1"/>
</metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst><ext uri="{{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}}">
<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata>
<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>"""


def dynamic_mark(book: Workbook) -> int:
    package = book.package
    if not package.related(book.part, "sheetMetadata"):
        data = markup.DECLARATION + _METADATA.format(main_namespace(package, book.part)).encode()
        package.link(book.part, "sheetMetadata", package.create("xl/metadata.xml", "spreadsheetml.sheetMetadata", data))
    root = package.xml(package.related(book.part, "sheetMetadata")[0])
    kinds = [kind.get("name") for kind in root.iterfind("{*}metadataTypes/{*}metadataType")]
    for number, record in enumerate(root.iterfind("{*}cellMetadata/{*}bk/{*}rc"), 1):
        if kinds[int(record.get("t", 0)) - 1] == "XLDAPR":
            return number
    raise Refused(f"{book.name} has linked data or pictures in cells, beside which a spilling formula is not written.")
