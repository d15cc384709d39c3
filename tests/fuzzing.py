"""Seeded mutation of what our own parsers read. `python -m tests.fuzzing SECONDS` runs each for that long."""

import random
import re
import sys
import time
import traceback
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from lxml import etree

from ledgerhand.documents.model import Source
from ledgerhand.errors import LedgerhandError
from ledgerhand.invoices import as_json
from ledgerhand.invoices.checks import check
from ledgerhand.invoices.einvoice import parse_einvoice
from ledgerhand.invoices.values import parse_amount, parse_dates
from ledgerhand.job import Job
from ledgerhand.workbook import Workbook, apply, parse_reference
from ledgerhand.workbook.edits import AppendRows, Formula, InsertRows, SetCell
from ledgerhand.workbook.formulas.tokens import joined, tokens, translated
from tests.books import HEADERS, parts_of, plain_rows, ubl, written, zipped

ODDITIES = [
    *"0 -1 . , ' \" ( ) [ ] ! : $ # @ % - + e99 1e999 NaN ∞ ² ٣ １ İ ß".split(),
    *"XFD1048576 ZZZZ9 A0 < > /> &amp; &#0; </c> </row>".split(),
    *(
        "",
        " ",
        "\0",
        "\n",
        "9" * 30,
        "9" * 5000,
        ' t="s"',
        ' t="e"',
        ' t="d"',
        ' t="shared"',
        "<![CDATA[",
        "<!--",
        "<f/>",
        "<v/>",
    ),
]
SHEET = "xl/worksheets/sheet1.xml"
PARTS = parts_of(
    written(
        {"S": [HEADERS, *plain_rows(3), ["Total", True, *[None] * 4, ("=SUM(G2:G4)", 198)]]},
        lambda book: book.worksheets()[0].merge_range("I1:J1", "a"),
    )
)
BLANK = Workbook(written({"S": [[1]]}), "a.xlsx")


def amounts(text):
    amount = parse_amount(text)
    assert amount is None or (amount.is_finite() and parse_amount(f"{amount:f}", ".") == amount)


def dates(text):
    assert all(parse_dates(day.isoformat()) == (day,) for day in parse_dates(text))


def formulas(text):
    with suppress(LedgerhandError):
        assert tokens(joined(tokens(text))) == tokens(text)
        translated(text, 3, 2)
        apply(BLANK, [SetCell("S", 2, 2, Formula(text)), InsertRows("S", 1, 1)], Job(), recalculate=False)
    with suppress(LedgerhandError):
        parse_reference(text)


def sheets(text):
    with suppress(LedgerhandError):
        book = Workbook(zipped(PARTS | {SHEET: text.encode(errors="replace")}), "a.xlsx")
        sheet = book.sheets[0]
        sheet.prepare()
        _ = sheet.values(), sheet.frozen, sheet.column_width(1), [sheet.cell(row, 7).text for row in range(1, 6)]
        edits = [SetCell("S", 2, 2, "x"), AppendRows("S", 1, 4, 1, 7, [{2: "y", 7: Decimal(1)}])]
        after = Workbook(apply(book, edits, Job(), recalculate=False).after.data, "a.xlsx").sheets[0]
        with suppress(etree.XMLSyntaxError):  # Readers differ over what is not XML at all.
            etree.fromstring(text.encode(errors="replace"))
            assert (after.cell(2, 2).value, after.values()[1][1]) == ("x", "x")


def einvoices(text):
    with suppress(LedgerhandError):
        for reading in parse_einvoice(text.encode(errors="replace"), Source(Path("a.xml")), ""):
            as_json(check(reading))


def public_einvoices():
    folder = Path(__file__).parents[2] / "shared" / "invoices" / "einvoice"
    return [file.read_text("utf-8", "replace") for file in sorted(folder.glob("*.xml")) if file.stat().st_size < 30_000]


TARGETS = {
    amounts: ["1.234,56 €", "(USD 1,234.50)", "12'000.05-", "1,23,456.00 CR", "CHF 5.–"],
    dates: ["14 May 2026", "2026-05-14T10:00", "03/04/26", "3 de junio de 2026", "Sept. 3rd, 2026", "20260514"],
    formulas: [
        "SUM('My sheet'!$A$1:B9,T[[#This Row],[a]])",
        'IF(A:A>1E3,"a""b",{1,2;3,4})',
        "LET(x,A1#,x*Jan:Dec!3:3)",
        "'a b'!A1:B2",
    ],
    sheets: [PARTS[SHEET].decode()],
    einvoices: [ubl().decode()],
}


def mutated(text, chance):
    for _ in range(chance.randint(1, 3)):
        edges = [found.end() for found in re.finditer(r'>(?!<|\s)|="', text)] if chance.random() < 0.7 else ()
        start = chance.choice(edges) if edges else chance.randint(0, len(text))
        other = chance.randint(0, len(text))
        piece = chance.choice(ODDITIES) if chance.random() < 0.8 else text[other : other + chance.randint(1, 40)]
        text = text[:start] + piece + text[start + chance.choice((0, 0, 1, 2, 5)) :]
    return text


def inputs(seeds, number):
    chance = random.Random(number)
    while True:
        yield mutated(chance.choice(seeds), chance)


if __name__ == "__main__":
    faults = {}
    for target, seeds in (TARGETS | {einvoices: TARGETS[einvoices] + public_einvoices()}).items():
        end, count = time.monotonic() + float(sys.argv[1]), 0
        for count, text in enumerate(inputs(seeds, int(time.time())), 1):  # noqa: B007 - it is printed below
            began = time.monotonic()
            try:
                target(text)
                assert time.monotonic() - began < 2, "slow"
            except BaseException as error:  # noqa: BLE001 - a panic in a Rust library is no Exception
                place = traceback.extract_tb(error.__traceback__)[-1]
                faults.setdefault((Path(place.filename).name, place.lineno), (f"{error!r:.150}", text))
            if began > end:
                break
        print(f"{target.__name__}: {count:,} inputs")
    for place, (error, text) in faults.items():
        print(place, error, ascii(text)[:2500])
    sys.exit(bool(faults))
