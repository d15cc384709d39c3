"""Workbooks and invoices for tests, and second opinions on what was written."""

import io
import shutil
import subprocess
import warnings
import zipfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from ledgerhand.documents.model import Source
from ledgerhand.invoices import Field, Line, Reading, TaxPart
from ledgerhand.job import Job
from ledgerhand.workbook import Workbook, apply, parse_reference


def written(sheets, dress=None, **options):
    """An .xlsx from rows by sheet. A pair is a formula with its stored result. `dress` gets the xlsxwriter workbook."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "dd/mm/yyyy", **options}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                for column, value in enumerate(row):
                    if isinstance(value, tuple):
                        sheet.write_formula(number, column, value[0], None, value[1])
                    elif isinstance(value, str):
                        sheet.write_string(number, column, value)
                    elif value is not None:
                        sheet.write(number, column, value)
        if dress:
            dress(book)
    return file.getvalue()


def book_of(sheets, dress=None, **options):
    return Workbook(written(sheets, dress, **options), "book.xlsx")


def edited(book, *edits, **options):
    """Read anew from the saved bytes."""
    return Workbook(apply(book, edits, Job(), **options).after.data, book.name)


def at(book, reference):
    sheet, area = parse_reference(reference)
    return (book.sheet(sheet) if sheet else book.sheets[0]).cell(area.top, area.left)


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def by_hand(path, change):
    """Change the first sheet the way that a person would in another program."""
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(path)
    change(book.worksheets[0])
    book.save(path)


def recalculated(books, folder):
    """The same workbooks after LibreOffice has calculated every formula afresh. None for one that it crashes on."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    settings = folder / "profile" / "user" / "registrymodifications.xcu"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(
        '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
        '<item oor:path="/org.openoffice.Office.Calc/Formula/Load">'
        '<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>'
    )
    files = [folder / f"{number}.xlsx" for number in range(len(books))]
    for file, book in zip(files, books, strict=True):
        file.write_bytes(book.data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    outputs, left = [folder / "out" / file.name for file in files], list(files)
    while left:
        command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *left]
        subprocess.run(command, check=False, capture_output=True)
        left = [file for file in left if not (folder / "out" / file.name).exists()][1:]
    return [Workbook(file.read_bytes(), file.name) if file.exists() else None for file in outputs]


def invoice(supplier="Alder Print Ltd", number="A-900", day=date(2026, 3, 9), net="100.00", rate=20, lines=(), **more):
    """A reading with every value proven. `lines` are (description, amount, rate), and replace `net` and `rate`."""
    items = [(text, Decimal(amount), Decimal(own)) for text, amount, own in lines or [("Paper", net, rate)]]
    bases = {own: sum(amount for _, amount, other in items if other == own) for _, _, own in items}
    taxes = tuple(TaxPart(own, base, round(base * own / 100, 2)) for own, base in bases.items())
    net, tax = sum(bases.values()), sum(part.tax for part in taxes)
    values = {"supplier": supplier, "number": number, "date": day, "due_date": day + timedelta(30), "currency": "EUR"}
    values |= {"net": net, "tax": tax, "total": net + tax, "kind": "credit_note" if net < 0 else "invoice", **more}
    fields = {name: Field(value, True) for name, value in values.items() if value is not None}
    priced = tuple(Line(text, amount, Decimal(1), amount, own) for text, amount, own in items)
    name = f"{supplier} {number} {day} {net}".replace("/", "-")
    return Reading(Source(Path(f"{name}.pdf")), name, (1,), fields, priced, taxes)


def ubl(supplier="Alder Print Ltd", number="A-900", day=date(2026, 3, 9), net="100.00", currency="EUR"):
    net = Decimal(net)
    tax, spec = round(net / 5, 2), "urn:oasis:names:specification:ubl:schema:xsd:"
    return f"""<Invoice xmlns="{spec}Invoice-2" xmlns:a="{spec}CommonAggregateComponents-2"
    xmlns:b="{spec}CommonBasicComponents-2"><b:ID>{number}</b:ID><b:IssueDate>{day}</b:IssueDate>
    <b:InvoiceTypeCode>380</b:InvoiceTypeCode><b:DocumentCurrencyCode>{currency}</b:DocumentCurrencyCode>
    <a:AccountingSupplierParty><a:Party><a:PartyLegalEntity><b:RegistrationName>{supplier}</b:RegistrationName>
    </a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
    <a:TaxTotal><b:TaxAmount currencyID="{currency}">{tax}</b:TaxAmount></a:TaxTotal>
    <a:LegalMonetaryTotal><b:TaxExclusiveAmount>{net}</b:TaxExclusiveAmount>
    <b:TaxInclusiveAmount>{net + tax}</b:TaxInclusiveAmount><b:PayableAmount>{net + tax}</b:PayableAmount>
    </a:LegalMonetaryTotal></Invoice>""".encode()


HEADERS = ["Date", "Supplier", "Invoice no", "Account", "Net", "VAT", "Total"]


def plain_rows(count=6):
    suppliers = (("Alder Print Ltd", 4510), ("Basalt Foods GmbH", 4600))
    return [
        [
            date(2026, 1, 5) + timedelta(n % 50),
            suppliers[n % 2][0],
            f"R-{700 + n}",
            suppliers[n % 2][1],
            50 + 5 * n,
            10 + n,
            60 + 6 * n,
        ]
        for n in range(count)
    ]


def plain_ledger(path, count=6):
    rows = plain_rows(count)
    total = ["Total", *[None] * 5, (f"=SUM(G2:G{count + 1})", sum(row[-1] for row in rows))]
    path.write_bytes(written({"Purchases": [HEADERS, *rows, total]}))
    return path
