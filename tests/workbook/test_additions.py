import io

import openpyxl
import pytest

from ledgerhand.errors import Refused
from ledgerhand.workbook import new_workbook
from ledgerhand.workbook.edits import (
    AddChart,
    AddPivotTable,
    AddSheet,
    AddTable,
    AppendRows,
    CopySheet,
    Format,
    Freeze,
    SetCell,
)
from tests.books import at, book_of, edited, parts_of, recalculated

ROWS = [["Kind", "Net"], ["fuel", 10], ["Rent", 5], ["Fuel", 2.5]]
ALL = (
    AddSheet("More"),
    AddTable("S", "A1:B4", "Costs"),
    Format("S", "B:B", number_format="0.00", width=20),
    Format("S", "A1:B1", bold=True, fill="#1F3864", colour="#FFFFFF", align="center"),
    Freeze("S", 1),
    AddChart("More", "S!A1:B4", "E2", "line", "Costs & more"),
    AddPivotTable("More", "Costs", "A1", "Kind", "Net"),
)


def test_another_reader_finds_all_that_was_added():
    book = openpyxl.load_workbook(io.BytesIO(edited(book_of({"S": ROWS}), *ALL).data))
    sheet, more = book.worksheets
    assert (sheet.tables["Costs"].ref, sheet.freeze_panes, sheet.column_dimensions["B"].width) == ("A1:B4", "A2", 20)
    assert (sheet["B3"].number_format, sheet["A1"].font.b, sheet["A1"].fill.fgColor.rgb) == ("0.00", True, "FF1F3864")
    assert more._charts[0].series[0].val.numRef.f == "'S'!$B$2:$B$4"
    assert more._pivots[0].location.ref == "A1:B4"
    assert list(more.values)[1:] == [("fuel", 12.5), ("Rent", 5), ("Grand Total", 17.5)]


def test_libreoffice_keeps_the_chart_and_the_pivot_table(tmp_path):
    (theirs,) = recalculated([edited(book_of({"S": ROWS}), *ALL)], tmp_path)
    assert {"xl/charts/chart1.xml", "xl/pivotTables/pivotTable1.xml"} <= parts_of(theirs.data).keys()
    assert 17.5 in [row[1] for row in theirs.sheet("More").values()]


def test_a_pivot_tables_range_grows_with_its_list():
    book = edited(book_of({"S": ROWS}), AddPivotTable("S", "A1:B4", "E1", "Kind", "Net"))
    after = edited(book, AppendRows("S", 1, 4, 1, 2, [{1: "x", 2: 1}]))
    assert b'ref="A1:B5"' in parts_of(after.data)["xl/pivotCache/pivotCacheDefinition1.xml"]


def test_a_copy_is_a_sheet_of_its_own():
    after = edited(
        book_of({"S": [[1, ("=A1*2", 2)]]}, lambda b: b.worksheets()[0].print_area("A1:B1")),
        CopySheet("T", "S"),
        SetCell("T", 1, 1, 4),
    )
    assert (at(after, "S!B1").value, at(after, "T!B1").value) == (2, 8)
    assert [name.formula for name in after.names] == ["S!$A$1:$B$1", "'T'!$A$1:$B$1"]


def test_a_new_workbook_opens_elsewhere():
    data = edited(new_workbook("new.xlsx"), SetCell("Sheet1", 1, 1, "a")).data
    assert openpyxl.load_workbook(io.BytesIO(data)).active["A1"].value == "a"


@pytest.mark.parametrize(
    "edit",
    [
        AddSheet("s"),
        AddSheet("a/b"),
        AddTable("S", "A1:B4", "A1"),
        AddTable("S", "A1:B1", "One"),
        Format("S", "A1", fill="red"),
        Format("S", "A1", number_format='0"x'),
        AddChart("S", "A1:A4", "D1"),
        AddPivotTable("S", "A1:B4", "B2", "Kind", "Net"),
        AddPivotTable("S", "A1:B4", "E1", "Kind", "Gross"),
    ],
)
def test_what_excel_would_not_take_is_refused(edit):
    with pytest.raises(Refused):
        edited(book_of({"S": ROWS}), edit)
