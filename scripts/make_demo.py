"""Write the demo project: a coffee roaster's purchase ledger and a dozen invoices. Every company is made up.

Usage: python scripts/make_demo.py [FOLDER]
"""

import io
import random
import sys
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from xml.sax.saxutils import escape

import pypdfium2
import xlsxwriter
from babel.dates import format_date
from babel.numbers import format_decimal
from PIL import Image, ImageFilter
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from stdnum import iban
from stdnum.ie import vat as irish_vat

DEMO = Path(__file__).parents[1] / "resources" / "ledgerhand_resources" / "demo"
BUYER = ("Harbour Lane Roasters Ltd", "14 Harbour Lane", "Galway H91 X2R4", "Ireland")
INK, GREY, RULE, GREEN = "#1c2127", "#66707a", "#d5d9de", "#1f5c4d"
LEFT, RIGHT = 50, 545


def cents(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


def irish(digits):
    return f"IE{digits}{irish_vat.calc_check_digit(digits)}"


def account_number(country, digits):
    return iban.format(country + iban.calc_check_digits(f"{country}00{digits}") + digits)


@dataclass(frozen=True)
class Supplier:
    name: str
    address: tuple[str, ...]
    vat_id: str
    iban: str
    colour: str
    account: str
    rate: str  # of VAT, in percent
    days: int = 30


def irish_supplier(name, street, town, digits, *rest):
    bank = account_number("IE", f"DEMO9900110{digits}")
    return Supplier(name, (street, town, "Ireland"), irish(digits), bank, *rest)


KESTREL = irish_supplier(
    "Kestrel Packaging Ltd", "Unit 7, Mill Park", "Athlone", "6120457", "#b4532a", "Packaging", "23"
)
ENERGY = irish_supplier("Westwind Energy Ltd", "2 Turbine Road", "Sligo", "7345120", "#0e7490", "Utilities", "9", 14)
RENT = irish_supplier("Saltmarsh Estates Ltd", "31 Quay Street", "Galway", "5098231", "#374b6d", "Rent", "23", 14)
SOFTWARE = irish_supplier(
    "Tillberry Software Ltd", "5 Dock Square", "Dublin 2", "8451209", "#5b4bc4", "Office", "23", 14
)
BOOKS = irish_supplier("Heron & Tern Accountants", "9 The Crescent", "Limerick", "4567093", "#5a3d2b", "Office", "23")
COURIER = irish_supplier(
    "Swiftwing Couriers Ltd", "Bay 3, Ring Road", "Oranmore", "9013476", "#c2262e", "Delivery", "23"
)
HARDWARE = irish_supplier("Oakline Hardware Ltd", "48 Market Street", "Tuam", "3287650", "#333333", "Repairs", "23")
PRINTER = irish_supplier("Brightwell Print Ltd", "12 Foundry Lane", "Cork", "6673012", "#1d5fb8", "Marketing", "23")
MACHINES = Supplier(
    "Nordlicht Rösttechnik GmbH", ("Speicherweg 18", "20457 Hamburg", "Deutschland"), "DE999999995",
    account_number("DE", "999999990012345678"), "#22577a", "Repairs", "0",
)  # fmt: skip
CUPS = Supplier(
    "Atelier Verdure SARL", ("27 rue des Potiers", "44000 Nantes", "France"), "FR11999999998",
    account_number("FR", "99999000010001234567868"), "#4d7c3a", "Packaging", "0",
)  # fmt: skip
BEANS = Supplier(
    "Groenhaven Koffie B.V.", ("Veemkade 210", "Amsterdam", "NL"), "NL999999990B01",
    account_number("NL", "DEMO0123456789"), GREEN, "Green coffee", "0",
)  # fmt: skip

WORDS = {
    "en_IE": (
        "Invoice", "Invoice number", "Invoice date", "Due date", "Bill to", "Description", "Qty", "Unit price",
        "Amount", "Subtotal", "VAT", "Total", "VAT number", "Please quote the invoice number with your payment.",
    ),
    "de_DE": (
        "Rechnung", "Rechnungsnummer", "Rechnungsdatum", "Fällig am", "Rechnung an", "Bezeichnung", "Menge",
        "Einzelpreis", "Betrag", "Nettobetrag", "USt.", "Gesamtbetrag", "USt-IdNr.",
        "Steuerfreie innergemeinschaftliche Lieferung.",
    ),
    "fr_FR": (
        "Facture", "Facture n°", "Date de facture", "Échéance", "Facturé à", "Désignation", "Qté", "Prix unitaire",
        "Montant HT", "Total HT", "TVA", "Total TTC", "N° TVA", "Exonération de TVA, article 262 ter I du CGI.",
    ),
}  # fmt: skip
WORD_NAMES = (
    "title", "number", "date", "due", "to", "item", "quantity", "price", "amount", "net", "tax", "total", "vat_id",
    "note",
)  # fmt: skip


@dataclass(frozen=True)
class Invoice:
    supplier: Supplier
    number: str
    day: date
    items: tuple[tuple[str, int, str], ...]  # description, quantity, unit price
    locale: str = "en_IE"
    date_format: str = "d MMMM y"
    credits: str = ""  # the invoice that a credit note corrects
    misprinted_total: str = ""

    @property
    def net(self):
        return sum(quantity * Decimal(price) for _, quantity, price in self.items)

    @property
    def tax(self):
        return cents(self.net * Decimal(self.supplier.rate) / 100)

    @property
    def due(self):
        return self.day + timedelta(self.supplier.days)


class Paper:
    """An A4 page, measured from its top, with the blocks that the layouts share."""

    def __init__(self, invoice, font="Helvetica", bold="Helvetica-Bold"):
        self.invoice, self.supplier, self.fonts = invoice, invoice.supplier, (font, bold)
        self.words = dict(zip(WORD_NAMES, WORDS[invoice.locale], strict=True))
        if invoice.credits:
            self.words |= {"title": "Credit note", "number": "Credit note number", "date": "Date"}
            self.words |= {"total": "Total credit", "note": f"This credit relates to invoice {invoice.credits}."}
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, pagesize=A4, invariant=True)

    def text(self, x, y, text, size=9.5, colour=INK, bold=False, align="left"):
        self.canvas.setFont(self.fonts[bold], size)
        self.canvas.setFillColor(colour)
        draw = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}[align]
        getattr(self.canvas, draw)(x, A4[1] - y, text)

    def lines(self, x, y, lines, **style):
        for index, line in enumerate(lines):
            self.text(x, y + 13 * index, line, **style)

    def block(self, x, y, width, height, colour, radius=0):
        self.canvas.setFillColor(colour)
        self.canvas.roundRect(x, A4[1] - y - height, width, height, radius, stroke=0, fill=1)

    def rule(self, y, left=LEFT, colour=RULE):
        self.block(left, y, RIGHT - left, 0.7, colour)

    def money(self, amount, sign=False):
        text = format_decimal(amount, "#,##0.00", self.invoice.locale).replace("\u202f", " ")
        if not sign:
            return text
        return f"€{text}" if self.invoice.locale == "en_IE" else f"{text} €"

    def facts(self):
        invoice = self.invoice
        days = [("date", invoice.day)] + ([] if invoice.credits else [("due", invoice.due)])
        dates = [(self.words[name], format_date(day, invoice.date_format, invoice.locale)) for name, day in days]
        return [(self.words["number"], invoice.number), *dates]

    def facts_in_rows(self, left, right, y):
        for index, (label, value) in enumerate(self.facts()):
            self.text(left, y + 16 * index, label, colour=GREY)
            self.text(right, y + 16 * index, value, bold=True, align="right")

    def buyer(self, x, y):
        self.text(x, y, self.words["to"], 8.5, GREY)
        self.text(x, y + 15, BUYER[0], bold=True)
        self.lines(x, y + 28, BUYER[1:])

    def items_and_totals(self, y, filled):
        invoice, colour = self.invoice, self.supplier.colour
        left, right = (LEFT + 8, RIGHT - 8) if filled else (LEFT, RIGHT)
        if filled:
            self.block(LEFT, y - 14, RIGHT - LEFT, 21, colour)
        else:
            self.rule(y + 7, colour=INK)
        columns = ((left, "left"), (370, "right"), (455, "right"), (right, "right"))
        for (x, align), name in zip(columns, ("item", "quantity", "price", "amount"), strict=True):
            self.text(x, y, self.words[name], 9, "#ffffff" if filled else INK, True, align)
        for description, quantity, price in invoice.items:
            y += 22
            cells = (description, str(quantity), self.money(Decimal(price)), self.money(quantity * Decimal(price)))
            for (x, align), cell in zip(columns, cells, strict=True):
                self.text(x, y, cell, align=align)
            self.rule(y + 7)
        tax = f"{self.words['tax']} {self.supplier.rate}%"
        for offset, label, amount in ((28, self.words["net"], invoice.net), (45, tax, invoice.tax)):
            self.text(370, y + offset, label, colour=GREY)
            self.text(right, y + offset, self.money(amount, sign=True), align="right")
        self.rule(y + 54, 370, INK)
        total = Decimal(invoice.misprinted_total or invoice.net + invoice.tax)
        self.text(370, y + 71, self.words["total"], 12, bold=True)
        self.text(right, y + 71, self.money(total, sign=True), 12, colour, True, "right")
        self.text(LEFT, y + 112, self.words["note"], 9, GREY)

    def finish(self):
        supplier = self.supplier
        self.rule(780)
        self.text(LEFT, 796, supplier.name, 8, GREY)
        self.text(280, 796, f"{self.words['vat_id']} {supplier.vat_id}", 8, GREY, align="centre")
        self.text(RIGHT, 796, f"IBAN {supplier.iban}", 8, GREY, align="right")
        self.canvas.save()
        return self.file.getvalue()


def classic(invoice):
    paper, supplier = Paper(invoice), invoice.supplier
    paper.block(LEFT, 46, 36, 36, supplier.colour, 8)
    for index, width in enumerate((20, 14, 8)):
        paper.block(LEFT + 8, 55 + 7 * index, width, 4, "#ffffff", 2)
    paper.text(96, 62, supplier.name, 16, supplier.colour, True)
    paper.text(96, 78, ", ".join(supplier.address), 9, GREY)
    paper.text(RIGHT, 68, paper.words["title"].upper(), 20, INK, True, "right")
    paper.buyer(LEFT, 125)
    paper.facts_in_rows(350, RIGHT, 140)
    paper.items_and_totals(225, filled=True)
    return paper.finish()


def banner(invoice):
    paper, supplier = Paper(invoice), invoice.supplier
    paper.block(0, 0, A4[0], 96, supplier.colour)
    paper.text(LEFT, 50, supplier.name, 20, "#ffffff", True)
    paper.text(LEFT, 69, ", ".join(supplier.address), 9.5, "#ffffff")
    paper.text(RIGHT, 52, paper.words["title"], 20, "#ffffff", align="right")
    paper.buyer(LEFT, 128)
    paper.block(250, 120, RIGHT - 250, 52, "#f1f4f6", 6)
    for index, (label, value) in enumerate(paper.facts()):
        paper.text(264 + 96 * index, 140, label, 8.5, GREY)
        paper.text(264 + 96 * index, 156, value, 10, bold=True)
    paper.items_and_totals(225, filled=False)
    return paper.finish()


def minimal(invoice):
    paper, supplier = Paper(invoice), invoice.supplier
    paper.block(0, 0, A4[0], 6, supplier.colour)
    paper.text(LEFT, 66, paper.words["title"], 24, bold=True)
    paper.block(RIGHT - 44, 44, 28, 28, supplier.colour, 14)
    paper.block(RIGHT - 22, 50, 22, 22, RULE, 11)
    paper.facts_in_rows(LEFT, 235, 96)
    paper.text(LEFT, 175, supplier.name, 11, bold=True)
    paper.lines(LEFT, 189, supplier.address)
    paper.buyer(320, 161)
    paper.items_and_totals(262, filled=False)
    return paper.finish()


def letter(invoice, fonts=("Times-Roman", "Times-Bold")):
    paper, supplier = Paper(invoice, *fonts), invoice.supplier
    paper.text(A4[0] / 2, 62, supplier.name, 21, supplier.colour, True, "centre")
    paper.text(A4[0] / 2, 80, ", ".join(supplier.address), 10, GREY, align="centre")
    paper.rule(93, colour=supplier.colour)
    paper.buyer(LEFT, 122)
    paper.text(345, 128, paper.words["title"], 15, bold=True)
    paper.facts_in_rows(345, RIGHT, 148)
    paper.items_and_totals(230, filled=False)
    return paper.finish()


def scan(invoice):
    with pypdfium2.PdfDocument(letter(invoice, ("Helvetica", "Helvetica-Bold"))) as pdf:
        page = pdf[0].render(scale=150 / 72).to_pil().convert("L")
    page = page.rotate(0.6, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.5))
    grain = Image.frombytes("L", (155, 220), random.Random(1).randbytes(155 * 220))
    page = Image.blend(page, grain.resize(page.size, Image.Resampling.BILINEAR), 0.035).point(lambda v: v * 0.96)
    file = io.BytesIO()
    page.save(file, "JPEG", quality=55, dpi=(150, 150))
    return file.getvalue()


def ubl(invoice):
    def amount(tag, value):
        return f'<cbc:{tag} currencyID="EUR">{value:.2f}</cbc:{tag}>'

    def party(role, name, street, city, country, vat_id):
        return f"""<cac:{role}><cac:Party>
    <cac:PostalAddress><cbc:StreetName>{street}</cbc:StreetName><cbc:CityName>{city}</cbc:CityName>
      <cac:Country><cbc:IdentificationCode>{country}</cbc:IdentificationCode></cac:Country></cac:PostalAddress>
    <cac:PartyTaxScheme><cbc:CompanyID>{vat_id}</cbc:CompanyID>{scheme}</cac:PartyTaxScheme>
    <cac:PartyLegalEntity><cbc:RegistrationName>{name}</cbc:RegistrationName></cac:PartyLegalEntity>
  </cac:Party></cac:{role}>"""

    supplier, scheme = invoice.supplier, "<cac:TaxScheme><cbc:ID>VAT</cbc:ID></cac:TaxScheme>"
    category = f"<cbc:ID>K</cbc:ID><cbc:Percent>{supplier.rate}</cbc:Percent>{scheme}"
    lines = "".join(
        f"""
  <cac:InvoiceLine><cbc:ID>{index}</cbc:ID><cbc:InvoicedQuantity unitCode="KGM">{quantity}</cbc:InvoicedQuantity>
    {amount("LineExtensionAmount", quantity * Decimal(price))}
    <cac:Item><cbc:Name>{escape(description)}</cbc:Name>
      <cac:ClassifiedTaxCategory>{category}</cac:ClassifiedTaxCategory></cac:Item>
    <cac:Price>{amount("PriceAmount", Decimal(price))}</cac:Price></cac:InvoiceLine>"""
        for index, (description, quantity, price) in enumerate(invoice.items, 1)
    )
    total, urn = invoice.net + invoice.tax, "urn:oasis:names:specification:ubl:schema:xsd"
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="{urn}:Invoice-2"
  xmlns:cac="{urn}:CommonAggregateComponents-2"
  xmlns:cbc="{urn}:CommonBasicComponents-2">
  <cbc:CustomizationID>urn:cen.eu:en16931:2017</cbc:CustomizationID>
  <cbc:ID>{invoice.number}</cbc:ID>
  <cbc:IssueDate>{invoice.day}</cbc:IssueDate>
  <cbc:DueDate>{invoice.due}</cbc:DueDate>
  <cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode>
  <cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
  {party("AccountingSupplierParty", supplier.name, *supplier.address, supplier.vat_id)}
  {party("AccountingCustomerParty", *BUYER[:3], "IE", irish("2468013"))}
  <cac:PaymentMeans><cbc:PaymentMeansCode>58</cbc:PaymentMeansCode>
    <cac:PayeeFinancialAccount><cbc:ID>{iban.compact(supplier.iban)}</cbc:ID></cac:PayeeFinancialAccount>
  </cac:PaymentMeans>
  <cac:TaxTotal>{amount("TaxAmount", invoice.tax)}
    <cac:TaxSubtotal>{amount("TaxableAmount", invoice.net)}{amount("TaxAmount", invoice.tax)}
      <cac:TaxCategory>{category}</cac:TaxCategory></cac:TaxSubtotal></cac:TaxTotal>
  <cac:LegalMonetaryTotal>
    {amount("LineExtensionAmount", invoice.net)}{amount("TaxExclusiveAmount", invoice.net)}
    {amount("TaxInclusiveAmount", total)}{amount("PayableAmount", total)}
  </cac:LegalMonetaryTotal>{lines}
</Invoice>
""".encode()


def june(day):
    return date(2026, 6, day)


MAY_RENT = Invoice(RENT, "SE-2605", date(2026, 5, 28), (("Roastery unit, monthly rent", 1, "1450.00"),))
INBOX = {
    "Kestrel KP-20931.pdf": (classic, Invoice(KESTREL, "KP-20931", june(2), (
        ("Kraft valve bags, 250 g, box of 500", 6, "74.50"), ("Kraft valve bags, 1 kg, box of 250", 3, "68.00"),
        ("Shipping cartons, bundle of 50", 4, "31.25"),
    ))),
    "Westwind electricity.pdf": (banner, Invoice(ENERGY, "70418826", june(4), (
        ("Electricity, day units (kWh)", 1480, "0.29"), ("Electricity, night units (kWh)", 410, "0.16"),
        ("Standing charge (days)", 31, "0.92"),
    ), date_format="d MMM y")),
    "Groenhaven e-invoice.xml": (ubl, Invoice(BEANS, "GK-2026-0612", june(8), (
        ("Ethiopia Guji, washed, grade 1", 120, "9.40"), ("Colombia Huila, excelso", 140, "7.85"),
        ("Brazil Cerrado, natural", 120, "6.10"),
    ))),
    "Tillberry subscription.pdf": (minimal, Invoice(SOFTWARE, "TB-004417", june(10), (
        ("Point of sale, monthly plan", 2, "39.00"), ("Web shop add-on", 1, "25.00"),
    ))),
    "Nordlicht Rechnung.pdf": (classic, Invoice(MACHINES, "RE-2026-1184", june(11), (
        ("Trommellager, Satz", 1, "386.00"), ("Temperaturfühler Typ K", 2, "64.50"), ("Antriebsriemen", 2, "42.80"),
    ), "de_DE", "dd.MM.y")),
    "Brightwell 5528.pdf": (banner, Invoice(PRINTER, "BP-5528", june(15), (
        ("Summer menu cards, pack of 100", 5, "38.00"), ("Window posters, A1", 6, "24.00"),
        ("Loyalty cards, pack of 500", 2, "43.00"),
    ), date_format="d MMM y", misprinted_total="561.60")),
    "Verdure facture.pdf": (minimal, Invoice(CUPS, "F2026-0347", june(16), (
        ("Gobelets compostables 25 cl, carton", 12, "58.40"), ("Couvercles en fibre, carton", 12, "33.90"),
    ), "fr_FR", "dd/MM/y")),
    "Scan 0042.jpg": (scan, Invoice(HARDWARE, "118204", june(18), (
        ("Steel shelving unit", 2, "89.00"), ("Extractor duct, 150 mm", 3, "17.50"), ("Wall fixings, box", 1, "12.40"),
    ))),
    "Kestrel credit note.pdf": (classic, Invoice(KESTREL, "CN-1042", june(19), (
        ("Kraft valve bags, 250 g, damaged box", 1, "74.50"),
    ), credits="KP-20931")),
    "Heron and Tern fees.pdf": (letter, Invoice(BOOKS, "HT/26/214", june(23), (
        ("Payroll, second quarter", 3, "85.00"), ("VAT return, March and April", 1, "180.00"),
    ))),
    "Swiftwing June.pdf": (banner, Invoice(COURIER, "SW-88213", june(26), (
        ("Next-day parcels, up to 2 kg", 64, "5.20"), ("Next-day parcels, up to 10 kg", 18, "8.90"),
        ("Pallet to Dublin", 1, "72.00"), ("Saturday delivery", 3, "6.50"), ("Fuel surcharge", 1, "23.35"),
    ), date_format="dd/MM/y")),
    "Saltmarsh rent May.pdf": (letter, MAY_RENT),
}  # fmt: skip


def earlier_invoices():
    """January to May. Each entry: the supplier, its numbering, its usual day and amount, and its months."""
    every = range(1, 6)
    habits = (
        (KESTREL, lambda m: f"KP-{20190 + 123 * m}", 3, 720, every),
        (ENERGY, lambda m: str(70101377 + 52907 * m), 5, 560, every),
        (BEANS, lambda m: f"GK-2026-0{m}{10 + m}", 9, 2700, every),
        (SOFTWARE, lambda m: f"TB-00{3390 + 171 * m}", 10, 103, every),
        (MACHINES, lambda m: f"RE-2026-0{190 * m}", 12, 480, (2,)),
        (PRINTER, lambda m: f"BP-{5100 + 71 * m}", 14, 390, (1, 4)),
        (CUPS, lambda m: f"F2026-0{100 + 38 * m}", 17, 980, (3,)),
        (HARDWARE, lambda m: str(116050 + 357 * m), 19, 190, (2, 5)),
        (BOOKS, lambda m: f"HT/26/{35 * m}", 23, 435, (3,)),
        (COURIER, lambda m: f"SW-{85020 + 531 * m}", 26, 570, every),
        (RENT, lambda m: f"SE-260{m}", 28, 1450, every),
    )
    chance = random.Random(7)
    for month in every:
        for supplier, number, day, usual, months in habits:
            net = usual if supplier in (RENT, SOFTWARE) else usual * chance.uniform(0.85, 1.15)
            if month in months:
                yield Invoice(supplier, number(month), date(2026, month, day), (("", 1, str(cents(net))),))


def heading(book, sheet, title, subtitle):
    sheet.hide_gridlines(2)
    sheet.set_row(0, 27)
    sheet.write("A1", title, book.add_format({"bold": True, "font_size": 16, "font_color": GREEN}))
    sheet.write("A2", subtitle, book.add_format({"font_color": GREY}))


def write_purchases(book, invoices, accounts):
    sheet = book.add_worksheet("Purchases")
    heading(book, sheet, "Purchases 2026", f"{BUYER[0]}, amounts in euro")
    day, money = {"num_format": "dd mmm yyyy", "align": "left"}, {"num_format": "#,##0.00", "align": "right"}
    header = {"bold": True, "font_color": "#ffffff", "bg_color": GREEN}
    total = {"bold": True, "bg_color": "#e3efea", "top": 1, "top_color": GREEN}
    columns = (
        ("Date", 12, day), ("Supplier", 27, {}), ("Invoice no.", 14, {"num_format": "@"}), ("Account", 13, {}),
        ("Due date", 12, day), ("Net", 10, money), ("VAT", 9, money), ("Total", 10, money),
    )  # fmt: skip
    formats = [book.add_format({**style, "bottom": 1, "bottom_color": "#e1e5e8"}) for _, _, style in columns]
    specs = [
        {
            "header": name,
            "format": cell,
            "header_format": book.add_format({**header, "align": style.get("align", "left")}),
        }
        for (name, _, style), cell in zip(columns, formats, strict=True)
    ]
    net, tax = sum(invoice.net for invoice in invoices), sum(invoice.tax for invoice in invoices)
    sums = {5: net, 6: tax, 7: net + tax}
    specs[0]["total_string"] = "Total"
    specs[7]["formula"] = "=[@Net]+[@VAT]"
    for index in sums:
        specs[index]["total_function"] = "sum"
    last = 4 + len(invoices)
    sheet.add_table(3, 0, last, 7, {"name": "Purchases", "columns": specs, "total_row": True, "style": None})
    for row, invoice in enumerate(invoices, 4):
        supplier = invoice.supplier
        values = (invoice.day, supplier.name, invoice.number, supplier.account, invoice.due, invoice.net, invoice.tax)
        for index, value in enumerate(values):
            sheet.write(row, index, value, formats[index])
        formula = "=Purchases[[#This Row],[Net]]+Purchases[[#This Row],[VAT]]"
        sheet.write_formula(row, 7, formula, formats[7], invoice.net + invoice.tax)
    for index, (name, width, _) in enumerate(columns):
        sheet.set_column(index, index, width)
        if index in sums:
            formula = f"=SUBTOTAL(109,Purchases[{name}])"
            sheet.write_formula(last, index, formula, book.add_format(total | money), sums[index])
        else:
            sheet.write(last, index, specs[index].get("total_string"), book.add_format(total))
    sheet.data_validation(4, 3, last - 1, 3, {"validate": "list", "source": f"=Summary!$A$5:$A${4 + len(accounts)}"})
    sheet.freeze_panes(4, 0)


def write_summary(book, invoices, accounts):
    sheet = book.add_worksheet("Summary")
    heading(book, sheet, "Spending by account", "Net of VAT, in euro")
    header = {"bold": True, "font_color": "#ffffff", "bg_color": GREEN}
    line, money = {"bottom": 1, "bottom_color": "#e1e5e8"}, {"num_format": "#,##0.00"}
    total = {"bold": True, "bg_color": "#e3efea", "top": 1, "top_color": GREEN}
    sheet.set_column(0, 1, 18)
    sheet.write("A4", "Account", book.add_format(header))
    sheet.write("B4", "Net", book.add_format(header | {"align": "right"}))
    for row, account in enumerate(accounts, 5):
        spent = sum(invoice.net for invoice in invoices if invoice.supplier.account == account)
        sheet.write(f"A{row}", account, book.add_format(line))
        formula = f"=SUMIF(Purchases[Account],A{row},Purchases[Net])"
        sheet.write_formula(f"B{row}", formula, book.add_format(line | money), spent)
    last = 4 + len(accounts)
    sheet.write(f"A{last + 1}", "All accounts", book.add_format(total))
    net = sum(invoice.net for invoice in invoices)
    sheet.write_formula(f"B{last + 1}", f"=SUM(B5:B{last})", book.add_format(total | money), net)
    chart = book.add_chart({"type": "bar"})
    series = {"categories": f"=Summary!$A$5:$A${last}", "values": f"=Summary!$B$5:$B${last}"}
    chart.add_series(series | {"fill": {"color": GREEN}, "gap": 60})
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_y_axis({"reverse": True})
    chart.set_x_axis({"num_format": "#,##0", "major_gridlines": {"visible": True, "line": {"color": RULE}}})
    sheet.insert_chart("D4", chart)


def main(folder):
    (folder / "Inbox").mkdir(parents=True, exist_ok=True)
    for name, (draw, invoice) in INBOX.items():
        (folder / "Inbox" / name).write_bytes(draw(invoice))
    invoices = list(earlier_invoices())
    accounts = ("Green coffee", "Rent", "Packaging", "Delivery", "Utilities", "Office", "Repairs", "Marketing")
    with xlsxwriter.Workbook(folder / "Purchases 2026.xlsx", {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2026, 1, 2), "company": BUYER[0]})
        write_purchases(book, invoices, accounts)
        write_summary(book, invoices, accounts)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DEMO)
