from datetime import date
from decimal import Decimal

import pytest

from ledgerhand.errors import Refused
from ledgerhand.job import Job
from ledgerhand.workbook import Workbook, apply
from ledgerhand.workbook.edits import Formula, Link, SetCell
from tests.books import at, book_of, edited, parts_of, written, zipped

SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    "text", ["=SUM(A1)", "+1", "000417", "26E3", " a<b&c ", "_x0041_", "two\r\nlines\x01", "Łódź 🧾"]
)
def test_text_stays_text(text):
    cell = at(edited(book_of({"S": [[1]]}), SetCell("S", 1, 1, text)), "A1")
    assert (cell.value, cell.formula) == (text, None)


@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_and_amounts_are_real(from_1904):
    edits = SetCell("S", 2, 1, date(2026, 5, 14)), SetCell("S", 2, 2, Decimal("-0.10"))
    assert edited(book_of({"S": [[1]]}, date_1904=from_1904), *edits).sheets[0].values()[1] == [date(2026, 5, 14), -0.1]


def test_only_the_touched_part_and_row_change():
    book = book_of({"S": [[n, "x"] for n in range(50)], "T": [["other"]]})
    before, after = parts_of(book.data), parts_of(edited(book, SetCell("S", 9, 1, 1)).data)
    assert [name for name in before if before[name] != after[name]] == [SHEET]
    rows = zip(before[SHEET].split(b"<row"), after[SHEET].split(b"<row"), strict=True)
    assert [old[:6] for old, new in rows if old != new] == [b' r="9"']


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("xlookup(1,A1:A2,B1:B2)", "_xlfn.XLOOKUP(1,A1:A2,B1:B2)"),
        ('LET(x,2,y,x*2,y&"x")', '_xlfn.LET(_xlpm.x,2,_xlpm.y,_xlpm.x*2,_xlpm.y&"x")'),
        ("SUM(FILTER(A1:A2,A1:A2>0))", "SUM(_xlfn._xlws.FILTER(A1:A2,A1:A2>0))"),
        ("[@Net]*2+[@[Net]]", "T[[#This Row],[Net]]*2+T[[#This Row],[Net]]"),
        ("SUM(A1#)", "SUM(_xlfn.ANCHORARRAY(A1))"),
        ("IF(A1>=-1,TODAY(),{1,2;3,4})", "IF(A1>=-1,TODAY(),{1,2;3,4})"),
    ],
)
def test_a_formula_is_stored_as_excel_spells_it(typed, stored):
    def dress(book):
        book.worksheets()[0].add_table("A1:B2", {"name": "T", "columns": [{"header": "Net"}, {"header": "More"}]})

    assert at(edited(book_of({"S": [[], [1]]}, dress), SetCell("S", 2, 2, Formula(typed))), "B2").formula == stored


@pytest.mark.parametrize(
    "typed",
    ["SUM(A1", "1+", "SUM(1;2)", '"open', "Gone!A1", "Gone[Net]", "cmd|'/c calc'!A1", "[1]S!A1", 'WEBSERVICE("x")'],
)
def test_a_formula_that_excel_would_repair_or_that_reaches_out_is_refused(typed):
    with pytest.raises(Refused):
        edited(book_of({"S": [[1]]}), SetCell("S", 1, 2, Formula(typed)))


def guarded(book):
    sheet = book.worksheets()[0]
    sheet.add_table("A1:B3", {"total_row": True, "columns": [{"total_string": "Total"}, {"total_function": "sum"}]})
    sheet.write_array_formula("D1:D2", "{=B2:B3*2}")
    sheet.merge_range("F1:G1", "merged")
    sheet.write_formula("H1", "=1+1")


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ((1, 1), "header"),
        ((3, 1), "totals row"),
        ((1, 4), "protected"),
        ((2, 4), "array"),
        ((1, 7), "merged"),
        ((1, 8), "protected"),
    ],
)
def test_what_is_protected_is_refused(place, cause):
    with pytest.raises(Refused, match=cause):
        edited(book_of({"S": []}, guarded), SetCell("S", *place, 1))


def test_a_protected_sheet_takes_only_its_unlocked_cells():
    def dress(book):
        book.worksheets()[0].protect()
        book.worksheets()[0].write_blank("B1", None, book.add_format({"locked": False}))

    book = book_of({"S": [[1]]}, dress)
    assert at(edited(book, SetCell("S", 1, 2, 5)), "B1").value == 5
    with pytest.raises(Refused, match="locked"):
        edited(book, SetCell("S", 1, 1, 5), protect_formulas=False)


def test_overwriting_the_first_cell_of_a_shared_formula_leaves_the_others_theirs():
    parts = parts_of(written({"S": [[n, (f"=A{n}*2", 2 * n)] for n in (1, 2, 3)]}))
    xml = parts[SHEET].replace(b"<f>A1", b'<f t="shared" si="0" ref="B1:B3">A1')
    xml = xml.replace(b"<f>A2*2</f>", b'<f t="shared" si="0"/>').replace(b"<f>A3*2</f>", b'<f t="shared" si="0"/>')
    after = edited(Workbook(zipped(parts | {SHEET: xml}), "b.xlsx"), SetCell("S", 1, 2, 0), protect_formulas=False)
    assert [at(after, f"B{n}").formula for n in (1, 2, 3)] == [None, "A2*2", "A3*2"]


def test_a_link_is_replaced_along_with_its_text():
    linked = edited(book_of({"S": [[1]]}), SetCell("S", 1, 1, Link("a", "in box/a#1.pdf")))
    assert at(linked, "A1").link == "in%20box/a%231.pdf"
    assert at(edited(linked, SetCell("S", 1, 1, "b")), "A1").link is None


def test_results_that_depend_on_an_edit_are_stored_and_listed():
    sheets = {"S": [[2, ("=A1*10", 20), ("=1/(A1-4)", -0.5), ("=7", 7)]], "T": [[("=SUM(S!B:B)+rate", 22)]]}
    result = apply(book_of(sheets, lambda book: book.define_name("rate", "=S!$A$1")), [SetCell("S", 1, 1, 4)], Job())
    assert [(change.before.text, change.after.text) for change in result.moved] == [
        ("20", "40"),
        ("-0.5", "#DIV/0!"),
        ("22", "44"),
    ]
    assert [change.column for change in result.new_errors] == [3]


@pytest.mark.parametrize("formula", [("=A1*10", 999), ("=IFERROR(MYMACRO(A1),0)", 0)])
def test_a_result_that_the_calculator_cannot_vouch_for_is_dropped_with_all_that_depends_on_it(formula):
    after = edited(book_of({"S": [[2, formula, ("=B1+1", formula[1] + 1), ("=5+5", 10)]]}), SetCell("S", 1, 1, 3))
    assert [at(after, cell).pending for cell in ("B1", "C1", "D1")] == [True, True, False]
    assert b'fullCalcOnLoad="1"' in parts_of(after.data)["xl/workbook.xml"]


def test_sums_over_several_sheets_are_recalculated():
    listed = '=SUMPRODUCT(SUMIF(INDIRECT({"Jan";"Feb"}&"!A:A"),">0"))'
    after = edited(
        book_of({"Jan": [[1]], "Feb": [[2]], "Year": [[("=SUM(Jan:Feb!A1)", 3), (listed, 3)]]}), SetCell("Feb", 1, 1, 9)
    )
    assert after.sheet("Year").values() == [[10, 10]]
