import re
from datetime import date

import pytest

from ledgerhand.errors import UnreadableFile
from ledgerhand.workbook import Workbook
from ledgerhand.workbook.edits import SetCell
from ledgerhand.workbook.overview import find, overview
from tests.books import HEADERS, at, book_of, edited, parts_of, plain_rows, written, zipped

SHEET = "xl/worksheets/sheet1.xml"
SPELLINGS = {
    "prefixed": lambda xml: re.sub(rb"<(/?)(?=[a-z])", rb"<\1x:", xml).replace(b" xmlns=", b" xmlns:x="),
    "no addresses": lambda xml: re.sub(rb'(<(?:row|c)) r="\w+"', rb"\1", xml),
    "single quotes": lambda xml: xml.replace(b'"', b"'"),
    "indented, with a comment": lambda xml: xml.replace(b"><c", b">\n  <c").replace(
        b"<row", b"<!-- <c r='Z9'/> --><row"
    ),
    "utf-16": lambda xml: xml.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_sheet_is_read_and_edited_alike(spelling):
    parts = parts_of(written({"S": [["a & b", 2], [date(2026, 5, 14), ("=B1*2", 4)]]}))
    book = Workbook(zipped(parts | {SHEET: SPELLINGS[spelling](parts[SHEET])}), "book.xlsx")
    after = edited(book, SetCell("S", 1, 2, 5), SetCell("S", 3, 1, "new"))
    assert after.sheets[0].values() == [["a & b", 5], [date(2026, 5, 14), 10], ["new", ""]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"a;b\n1;2", "not an Excel workbook"),
        (b"\xd0\xcf\x11\xe0 old", "Excel 97-2003"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "remove its password"),
        (zipped({"xl/workbook.bin": b""}), ".xlsb"),
        (zipped({"mimetype": b""}), ".ods"),
        (zipped({"word/document.xml": b""}), "not an Excel workbook"),
        (written({"S": [[1]]})[:900], "cut short"),
    ],
    ids=range(8),
)
def test_another_kind_of_file_is_named_with_what_to_do(data, cause):
    with pytest.raises(UnreadableFile, match=rf"^book\.xlsx .*{re.escape(cause)}"):
        Workbook(data, "book.xlsx")


def test_a_stray_cell_in_the_far_corner_is_refused_before_memory_is_spent():
    book = edited(book_of({"S": [[1]]}), SetCell("S", 1_000_000, 16_000, 1))
    with pytest.raises(UnreadableFile, match="stray cells"):
        book.sheets[0].values()


def test_cells_show_as_in_excel():
    def dress(book):
        book.worksheets()[0].write(0, 0, -1234.5, book.add_format({"num_format": "#,##0.00;(#,##0.00)", "bold": True}))

    book = book_of({"S": [[None, date(2026, 5, 14)]]}, dress, date_1904=True)
    assert (at(book, "A1").text, at(book, "A1").style.bold) == ("(1,234.50)", True)
    assert (at(book, "B1").text, at(book, "B1").value) == ("14/05/2026", date(2026, 5, 14))


def test_the_overview_of_a_long_sheet_is_short_and_says_what_matters():
    def dress(book):
        book.worksheets()[0].data_validation("D2:D3001", {"validate": "list", "source": ["4510", "4600"]})

    rows = [[*row[:-1], (f"=E{n}+F{n}", row[-1])] for n, row in enumerate(plain_rows(3000), 2)]
    book = book_of({"Costs": [HEADERS, *rows]}, dress)
    text = overview(book)
    assert len(text) < 2000
    for fact in ("A1:G3001", "B=Supplier", "C=R-3699", "A date", "G2:G3001 =E2+F2", "D2:D3001 (4510, 4600)"):
        assert fact in text
    assert [place for _, *place in find(book, "r-1234")] == [[536, 3]]
