"""Random sequences of edits, judged by the ECMA schemas, by the bytes of untouched parts, and by LibreOffice."""

import importlib.util
import io
import math
import random
import re
from contextlib import suppress
from datetime import date
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.job import Job
from ledgerhand.workbook import Workbook, apply
from ledgerhand.workbook.edits import AddSheet, AppendRows, DeleteRows, Format, Formula, InsertRows, SetCell
from ledgerhand.workbook.formulas.tokens import joined, tokens, translated
from tests.books import book_of, edited, parts_of, recalculated, written, zipped
from tests.workbook.test_additions import ALL, ROWS

MAY_CHANGE = re.compile(
    r"workbook|sheet|styles|table|calcChain|Content_Types|omment|rawing|chart|pivot|ctrlProp", re.IGNORECASE
)
FORMULAS = (
    "SUM(B$2:B{n})",
    "B{n}*2+$B$2",
    "IF(B{n}>50,B{n},-B{n})",
    "ROUND(B{n}/3,2)",
    "SUMIF(A:A,A{n},B:B)",
    "MAX(B2:B9)-T!A1",
)


def generated(chance):
    formula = chance.choice(FORMULAS)
    rows = [
        [chance.choice("abc"), chance.randint(1, 99), ("=" + formula.format(n=n), "")]
        for n in range(2, chance.randint(4, 14))
    ]
    end = len(rows) + 1
    summary = [
        [3, (f"=SUM(S!C2:C{end})", ""), (f'=VLOOKUP("a",S!A2:B{end},2,FALSE)', ""), (f"=COUNT(S!B1:B{end + 4})", "")]
    ]
    return book_of(
        {"S": [["Kind", "Net", "More"], *rows, [None, (f"=SUM(B2:B{end})", "")] * chance.randint(0, 1)], "T": summary}
    )


def after_random_edits(book, chance, count):
    for _ in range(count):
        sheet = chance.choice(book.sheets[:3])
        row, column = chance.randint(2, min(sheet.last_row, 60) + 2), chance.randint(1, 3)
        content = chance.choice(
            (chance.randint(1, 99), 0.25, "text", None, date(2026, 5, 14), Formula(f"SUM(E{row + 70}:E99)+1"))
        )
        edit = chance.choice(
            (
                SetCell(sheet.name, row, column, content),
                SetCell(sheet.name, row, 2, chance.randint(1, 99)),
                InsertRows(sheet.name, row, chance.randint(1, 3)),
                DeleteRows(sheet.name, row, chance.randint(1, 2)),
                AppendRows(sheet.name, 1, row - 1, 1, 3, [{1: "a", 2: chance.randint(1, 99)}] * chance.randint(1, 3)),
                chance.choice(
                    (Format(sheet.name, f"A{row}:B{row}", bold=True, number_format="0.0"), AddSheet(f"New {row}"))
                ),
            )
        )
        with suppress(Refused):
            book = apply(book, [edit], Job(), protect_formulas=False).after
    return Workbook(book.data, book.name)


def disagreements(ours, theirs):
    """Among the formulas that have a stored result."""
    found = set()
    for sheet in ours.sheets:
        other = theirs.find_sheet(sheet.name)
        for row, column, *_ in list(sheet.grid.formulas())[:3000] if other else ():
            mine, second = sheet.cell(row, column), other.cell(row, column)
            numbers = isinstance(mine.stored, float | bool) and isinstance(second.stored, float | bool)
            same = (
                math.isclose(mine.stored, second.stored, abs_tol=1e-6)
                if numbers
                else (mine.stored or "") == (second.stored or "")
            )
            if not (mine.pending or same or (mine.is_error and second.is_error)):
                found.add((sheet.name, row, column, mine.formula, mine.stored, second.stored))
    return found


@cache
def _schema_check(shared):
    spec = importlib.util.spec_from_file_location("schema", shared / "checks" / "schema.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def schema_errors(shared, book):
    return {re.sub(r"\d+\.xml", "", error) for error in _schema_check(shared).errors(io.BytesIO(book.data))}


def test_generated_workbooks_hold_the_values_that_libreoffice_computes(tmp_path):
    chances = [random.Random(seed) for seed in range(20)]
    books = recalculated([generated(chance) for chance in chances], tmp_path / "before")
    ours = [after_random_edits(book, chance, 5) for book, chance in zip(books, chances, strict=True)]
    assert [disagreements(*pair) for pair in zip(ours, recalculated(ours, tmp_path / "after"), strict=True)] == [
        set()
    ] * 20
    cells = [sheet.cell(*formula[:2]) for book in ours for sheet in book.sheets for formula in sheet.grid.formulas()]
    assert sum(cell.pending for cell in cells) < 0.25 * len(cells)


@pytest.mark.parametrize("part", range(4))
def test_public_workbooks_stay_valid_whole_and_right(shared, tmp_path, part):
    files = sorted((shared / "workbooks").glob("*.xls[xm]"))[part::4]
    books = [Workbook(file.read_bytes(), file.name) for file in files]
    ours = [after_random_edits(book, random.Random(book.name), 4) for book in books]
    for before, after in zip(books, ours, strict=True):
        assert schema_errors(shared, after) <= schema_errors(shared, before), before.name
        old, new = parts_of(before.data), parts_of(after.data)
        assert all(new.get(name) == data for name, data in old.items() if not MAY_CHANGE.search(name)), before.name
    theirs = recalculated([*books, *ours], tmp_path)
    # LibreOffice is a judge only of the workbooks in which it agreed with Excel to begin with.
    judged = [at for at, book in enumerate(books) if theirs[at] and not disagreements(book, theirs[at])]
    assert len(judged) > len(books) / 3
    assert {books[at].name: found for at in judged if (found := disagreements(ours[at], theirs[len(books) + at]))} == {}


def test_additions_break_no_schema(shared):
    book = book_of({"S": ROWS})
    assert schema_errors(shared, edited(book, *ALL)) <= schema_errors(shared, book)


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*"A1$:!'\"[]#@(), .+eEZ9", "SUM(", "#REF!", "Tab", "XFD", "1048576"])).map("".join))
def test_any_text_is_cut_into_pieces_that_join_up_again(text):
    assert joined(tokens(text)).upper() == text.upper() or re.search(r"(?<!\d)0\d", text)
    assert translated(text, 0) == text


def test_a_damaged_sheet_ends_in_a_plain_error_or_an_edit():
    parts, chance = parts_of(written({"S": [["a", 1, ("=B1*2", 2)], ["b", 2, ("=SUM(B1:B2)", 3)]]})), random.Random(1)
    refused = 0
    for _ in range(300):
        name = chance.choice(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml", "xl/sharedStrings.xml"])
        data = bytearray(parts[name])
        start = chance.randrange(len(data))
        data[start : start + chance.randint(0, 6)] = bytes(chance.choices(b'<>"/ r1A=', k=chance.randint(0, 3)))
        try:
            book = Workbook(zipped(parts | {name: bytes(data)}), "b.xlsx")
            apply(
                book, [InsertRows("S", 2), SetCell("S", 5, 1, date(2026, 1, 1))], Job(), recalculate=False
            ).after.sheets[0].cell(1, 1)
        except LedgerhandError:
            refused += 1
    assert 50 < refused < 300
