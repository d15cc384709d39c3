"""100 rows appended to a ledger of 12 columns, without recalculation. Imports are not timed."""

from tests.benchmarks.timing import python, scratch
from tests.books import HEADERS, plain_rows, written

START = (
    "import sys, time, datetime; path = sys.argv[1]; row = [datetime.date(2026, 1, 5), 'Alder', 'R', 4510, 1.5, 2.5]\n"
)
CONTENDERS = {
    "floor": (
        "import zipfile, zlib",
        "zlib.compress(zipfile.ZipFile(path).read('xl/worksheets/sheet1.xml'), 1)",
    ),
    "Ledgerhand": (
        "from ledgerhand.workbook import Workbook, apply; from ledgerhand.workbook.edits import AppendRows;"
        "from ledgerhand.job import Job;"
        "import ledgerhand.workbook.editing.appending",
        "edit = AppendRows('S', 1, int(sys.argv[2]) + 1, 1, 12, [dict(enumerate(row, 1))] * 100);"
        "result = apply(Workbook(open(path, 'rb').read(), 'b'), [edit], Job(), recalculate=False);"
        "open(path + '.xlsx', 'wb').write(result.after.data)",
    ),
    "wolfxl==2.0.21": (
        "import wolfxl",
        "book = wolfxl.load_workbook(path, modify=True); [book['S'].append(row) for _ in range(100)]; "
        "book.save(path + '.xlsx')",
    ),
}


def ledger(count):
    rows = [
        [*row[:-1], (f"=E{n}+F{n}", row[-1]), row[0], "EUR", "Paper and toner", 20, n]
        for n, row in enumerate(plain_rows(count), 2)
    ]
    return written({"S": [[*HEADERS, "Due date", "Currency", "Description", "VAT rate", "Entry no"], *rows]})


if __name__ == "__main__":
    with scratch() as folder:
        for count in (20_000, 200_000):
            (path := folder / "book.xlsx").write_bytes(ledger(count))
            for name, (imports, work) in CONTENDERS.items():
                code = f"{START}{imports}\nstart = time.perf_counter()\n{work}\nprint(time.perf_counter() - start)"
                run = python(code, path, count, peers=[name] * ("==" in name))
                print(f"{count:>7,} rows  {name:<15} {float(run.output):6.3f} s {run.megabytes:>5} MB")
