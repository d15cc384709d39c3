import io
import re
import warnings

import openpyxl
import pytest

from ledgerhand.errors import Refused
from ledgerhand.workbook.edits import AppendRows, DeleteRows, InsertRows, TakeBackRows
from tests.books import at, book_of, edited, parts_of

LIST = [
    ["Item", "Net", "Gross", "Balance"],
    *([f"i{n}", n, (f"=B{n}*2", 2 * n), (f"=N(D{n - 1})+B{n}", sum(range(2, n + 1)))] for n in (2, 3, 4)),
]
TWO = AppendRows("S", 1, 4, 1, 4, [{1: "new", 2: 10}, {1: "newer", 2: 20}])


def everything(book):
    sheet, other = book.worksheets()
    sheet.autofilter("A1:D4")
    sheet.merge_range("A8:B8", "note")
    sheet.write_comment("A9", "remark")
    sheet.write_url("A10", "internal:S!A8")
    sheet.data_validation("B2:B4", {"validate": "decimal", "criteria": ">", "value": "=$B$5"})
    sheet.conditional_format("C2:C4", {"type": "data_bar", "data_bar_2010": True})
    sheet.print_area("A1:D5")
    sheet.insert_textbox("F9", "box")
    other.add_sparkline("C1", {"range": "S!B2:B4"})
    chart = book.add_chart({"type": "line"})
    chart.add_series({"name": "=S!$B$1", "values": "=S!$B$2:$B$4"})
    other.insert_chart("A5", chart)
    book.define_name("nets", "=S!$B$2:$B$4")


def dressed_book():
    summary = [[("=SUM(S!B2:B4)", 9), ("=S!D4", 9)], [("=SUM(S!B2:B3)", 5), ("=S!B5", 9)]]
    return book_of({"S": [*LIST, ["Total", ("=SUM(B2:B4)", 9)]], "T": summary}, everything)


def test_whatever_covered_the_list_grows_and_whatever_stood_below_moves():
    after = edited(dressed_book(), TWO)
    assert after.sheet("S").values()[4:7] == [["new", 10, 20, 19], ["newer", 20, 40, 39], ["Total", 39, "", ""]]
    assert after.sheet("T").values() == [[39, 39], [5, 39]]
    text = b"".join(parts_of(after.data).values()).decode()
    for expected in (
        '<autoFilter ref="A1:D6"',
        'mergeCell ref="A10:B10"',
        'comment ref="A11"',
        "<x:Row>10<",
        'ref="A12" location="S!A10"',
        'sqref="B2:B6"',
        "<formula1>$B$7<",
        "<xm:sqref>C2:C6<",
        "S!$A$1:$D$7<",
        "<xdr:row>10<",
        "<xm:f>S!B2:B6<",
        "<c:f>S!$B$2:$B$6<",
        "<c:f>S!$B$1<",
        'name="nets">S!$B$2:$B$6<',
    ):
        assert expected in text


def test_taking_the_rows_back_restores_every_reference():
    book = dressed_book()
    after = edited(edited(book, TWO), TakeBackRows("S", 5, 2))
    for part in ("xl/charts/chart1.xml", "xl/worksheets/sheet2.xml", "xl/comments1.xml"):
        references = (re.findall(rb"\$?[A-Z]\$?\d+(?=[<:\")])", parts_of(each.data)[part]) for each in (book, after))
        assert next(references) == next(references)
    assert after.sheet("S").values() == book.sheet("S").values()


def test_a_running_balance_closes_over_a_row_that_is_taken_back():
    assert edited(book_of({"S": LIST}), TakeBackRows("S", 3)).sheets[0].values()[2] == ["i4", 4, 8, 6]


def test_a_reference_to_a_deleted_row_breaks_as_in_excel():
    after = edited(book_of({"S": [[1], [2], [3], [("=A2", 2), ("=SUM(A1:A3)", 6)]]}), DeleteRows("S", 2))
    assert [(at(after, cell).formula, at(after, cell).text) for cell in ("A3", "B3")] == [
        ("#REF!", "#REF!"),
        ("SUM(A1:A2)", "4"),
    ]


def test_new_rows_take_the_usual_format_and_not_one_rows_highlight():
    def dress(book):
        usual, marked = book.add_format({"num_format": "0.00"}), book.add_format({"bg_color": "#FFFF00"})
        for row in (1, 2, 3):
            book.worksheets()[0].write(row, 1, row + 1, marked if row == 3 else usual)
        book.worksheets()[0].set_row(3, None, None, {"hidden": True})

    after = edited(book_of({"S": LIST}, dress), TWO)
    assert (at(after, "B6").text, at(after, "B6").style.fill, after.sheets[0].hidden_rows) == ("20.00", None, {4})


def test_a_blank_row_above_the_totals_stays():
    after = edited(book_of({"S": [*LIST, [], ["Total", ("=SUM(B2:B4)", 9)]]}), TWO)
    assert [row[:2] for row in after.sheets[0].values()[5:]] == [["newer", 20], ["", ""], ["Total", 39]]


def test_prepared_rows_are_used_up_before_any_is_inserted():
    after = edited(book_of({"S": [*LIST, [None, None, ("=B5*2", 0)], [None, ("=SUM(B2:B5)", 9)]]}), TWO)
    assert [row[1:3] for row in after.sheets[0].values()[4:]] == [[10, 20], [20, 40], [39, ""]]


@pytest.mark.parametrize("totals", [False, True])
def test_a_table_grows_with_its_filter(totals):
    def dress(book):
        columns = [{"header": header} for header in LIST[0]]
        book.worksheets()[0].add_table(0, 0, 3 + totals, 3, {"columns": columns, "total_row": totals})

    with warnings.catch_warnings(action="ignore"):
        (table,) = openpyxl.load_workbook(
            io.BytesIO(edited(book_of({"S": LIST}, dress), TWO).data)
        ).active.tables.values()
    assert (table.ref, table.autoFilter.ref) == (f"A1:D{6 + totals}", "A1:D6")


@pytest.mark.parametrize(
    ("dress", "edit", "cause"),
    [
        (lambda sheet: sheet.write_array_formula("F1:F3", "{=B2:B4}"), InsertRows("S", 2), "array formula"),
        (lambda sheet: sheet.protect(), InsertRows("S", 2), "protected"),
        (lambda sheet: sheet.add_table("F1:G3"), DeleteRows("S", 1), "must keep its header"),
        (lambda sheet: sheet.write_formula("F1", "=SUM(S:T!B4)"), InsertRows("S", 2), "several sheets"),
        (lambda sheet: sheet.write("A1048576", 1), InsertRows("S", 2), "pushed off"),
        (lambda sheet: None, DeleteRows("S", 2), "formulas are protected"),
    ],
)
def test_what_cannot_be_moved_safely_is_refused(dress, edit, cause):
    with pytest.raises(Refused, match=cause):
        edited(book_of({"S": LIST, "T": []}, lambda book: dress(book.worksheets()[0])), edit)
