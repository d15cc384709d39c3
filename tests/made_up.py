"""Seeded, made-up invoices that differ in layout, wording, language, number format and noise.

A family is one way to lay out the head and one to lay out the totals. Those in MEASURED are for the benchmark.
"""

import io
import random
import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from reportlab.pdfgen.canvas import Canvas

from tests.made_up_wording import COUNTRIES, GOODS, STEMS, TRADES, WORDING

HEADS = ("letter", "columns", "banner", "boxes", "footer", "inline", "mirror", "cards")
FOOTS = ("stack", "row", "summary", "left", "upturned")
MEASURED = [family for family in product(HEADS, FOOTS) if family[0] in ("mirror", "cards") or family[1] == "upturned"]
TESTED = [family for family in product(HEADS, FOOTS) if family not in MEASURED]
_BBAN_LENGTH = {"GB": 18, "IE": 18, "FR": 23, "DE": 18, "CH": 17, "NL": 14, "ES": 20, "IT": 23, "PT": 21, "PL": 24}


@dataclass
class MadeUp:
    pdf: bytes
    fields: dict
    lines: int


def made_up(seed, families=TESTED, **fixed):
    """`fixed` can set the supplier, buyer, number, day, country and is_credit."""
    return _Invoice(random.Random(seed), families, fixed).drawn()


def scanned(pdf, seed):
    """The first page as a skewed, blurred and speckled JPEG."""
    import pypdfium2
    from PIL import Image, ImageFilter

    chance = random.Random(seed)
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0].render(chance.uniform(1.9, 2.8)).to_pil().convert("L")
    page = page.rotate(chance.choice((0, 0, 0, 90, 180)) + chance.uniform(-2, 2), Image.BICUBIC, True, fillcolor=255)
    specks = Image.frombytes("L", page.size, chance.randbytes(page.width * page.height))
    page = Image.blend(page.filter(ImageFilter.GaussianBlur(chance.uniform(0.3, 0.9))), specks, 0.1)
    page.save(file := io.BytesIO(), "JPEG", quality=chance.randint(45, 80))
    return file.getvalue()


def _cents(amount):
    return amount.quantize(Decimal("0.01"), "ROUND_HALF_UP")


class _Invoice:
    def __init__(self, chance, families, fixed):
        self.chance = chance
        self.head, self.foot = chance.choice(families)
        self.locale, self.currency, rates, forms, self.address, bank = fixed.get("country") or chance.choice(COUNTRIES)
        self.say = {key: chance.choice(words) for key, words in WORDING[self.locale[:2]].items()}
        stems = chance.sample(STEMS, 2)
        self.supplier, self.buyer = (
            f"{stem} {chance.choice(TRADES)} {chance.choice(forms.split('|'))}".strip() for stem in stems
        )
        self.supplier, self.buyer = fixed.get("supplier", self.supplier), fixed.get("buyer", self.buyer)
        self.site = f"www.{self.supplier.split()[0].lower()}.com"
        self.day = fixed.get("day") or date(2026, 1, 1) + timedelta(chance.randrange(365))
        pattern = chance.choice(
            ("{n}", "INV-{n}", "{y}-{s:04}", "F{y}/{s:03}", "RE{n}", "{s}/{m:02}/{y}", "A-{y}-{n}", "{n:08}")
        )
        self.number = fixed.get("number") or pattern.format(
            n=chance.randint(1000, 999_999), s=chance.randint(32, 999), y=self.day.year, m=self.day.month
        )
        self.is_credit = fixed.get("is_credit", chance.random() < 0.1)
        self.printed_sign = -1 if self.is_credit and chance.random() < 0.5 else 1
        self.date_style = chance.choice(("short", "medium", "long", "yyyy-MM-dd"))
        self.with_sign = chance.random() < 0.6
        self.font = chance.choice(("Helvetica", "Times-Roman", "Courier"))
        self.size = chance.uniform(8, 9) if self.font == "Courier" else chance.uniform(8.5, 10.5)
        self.iban = bank and self._iban(bank)
        self._price(list(map(Decimal, rates.split())))

    def _iban(self, country):
        account = "".join(random.Random(self.supplier).choices("0123456789", k=_BBAN_LENGTH[country]))
        check = 98 - int("".join(str(int(sign, 36)) for sign in f"{account}{country}00")) % 97
        return f"{country}{check:02}{account}"

    def _price(self, rates):
        chance = self.chance
        rates = rates if chance.random() < 0.25 else rates[:1]
        count = chance.choice((1, 1, 2, 3, 4, 6, 9, 45))
        prices = (Decimal(chance.randint(100, 10 ** chance.randint(3, 5))) / 100 for _ in range(count))
        self.items = [
            (chance.choice(GOODS), chance.choice((1, 1, 2, 3, 5, 12)), price, chance.choice(rates)) for price in prices
        ]
        self.goods = sum(quantity * price for _, quantity, price, _ in self.items)
        self.bases = {
            rate: sum(q * p for _, q, p, own in self.items if own == rate)
            for rate in sorted({item[3] for item in self.items})
        }
        self.extra = chance.choice((0, 0, 0, -_cents(self.goods / 10), Decimal("12.50"))) if len(self.bases) == 1 else 0
        self.bases[min(self.bases)] += self.extra
        self.taxes = {rate: _cents(base * rate / 100) for rate, base in self.bases.items()}
        self.net, self.tax = sum(self.bases.values()), sum(self.taxes.values())
        self.deposit = _cents(self.net / 3) if chance.random() < 0.15 and not self.is_credit else 0

    def drawn(self):
        self.canvas = Canvas(file := io.BytesIO(), (595, 842), invariant=True)
        getattr(self, f"head_{self.head}")()
        self.table()
        getattr(self, f"foot_{self.foot}")()
        self.closing()
        self.canvas.save()
        sign = -1 if self.is_credit else 1
        amounts = {"net": sign * self.net, "tax": sign * self.tax, "total": sign * (self.net + self.tax)}
        fields = {
            "supplier": _printable(self.supplier),
            "number": self.number,
            "date": self.day,
            "currency": self.currency,
        }
        return MadeUp(file.getvalue(), fields | amounts, len(self.items) + bool(self.extra))

    def put(self, x, y, text, scale=1, align="left"):
        self.canvas.setFont(self.font, self.size * scale)
        draw = {
            "left": self.canvas.drawString,
            "right": self.canvas.drawRightString,
            "centre": self.canvas.drawCentredString,
        }
        draw[align](x, 842 - y, _printable(text))

    def block(self, x, y, texts, align="left"):
        for step, text in enumerate(texts):
            self.put(x, y + step * self.size * 1.3, text, align=align)

    def money(self, amount, plain=False):
        amount *= self.printed_sign
        if self.with_sign and not plain:
            return format_currency(amount, self.currency, locale=self.locale)
        return format_decimal(amount, "#,##0.00", locale=self.locale)

    def rate(self, rate):
        return format_decimal(rate, locale=self.locale) + ("%" if self.locale[:2] == "en" else " %")

    def date(self, days=0):
        return format_date(self.day + timedelta(days), self.date_style, locale=self.locale)

    def party(self, name):
        return [name, *self.address.format(self.chance.randint(1, 180)).split("|")]

    @property
    def title(self):
        return self.say["credit" if self.is_credit else "title"]

    def facts(self):
        say, chance = self.say, self.chance
        number = f"{self.title} {'#' if self.locale[:2] == 'en' else 'Nr.'}" if self.is_credit else say["number"]
        optional = [
            (say["due"], self.date(30)),
            (say["delivered"], self.date(-chance.randint(1, 9))),
            (say["order"], f"PO-{chance.randint(100, 99999)}"),
            (say["customer_no"], str(chance.randint(10000, 99999))),
        ]
        facts = [(number, self.number), (say["date"], self.date()), *chance.sample(optional, chance.randint(0, 3))]
        return chance.sample(facts, len(facts)) if chance.random() < 0.4 else facts

    def pairs(self, x, right, y):
        colon = self.chance.choice(("", ":"))
        for step, (label, value) in enumerate(self.facts()):
            self.put(x, y + step * self.size * 1.5, label + colon)
            self.put(right, y + step * self.size * 1.5, value, align="right")

    def head_letter(self):
        self.put(545, 60, self.supplier, 1.5, "right")
        self.put(60, 130, " · ".join(self.party(self.supplier)), 0.7)
        self.block(60, 150, self.party(self.buyer))
        self.pairs(320, 545, 150)
        self.put(60, 265, self.title, 1.6)

    def head_columns(self):
        self.put(50, 60, self.title, 2.2)
        self.pairs(50, 290, 90)
        for x, label, name in zip(
            self.chance.sample((50, 320), 2), ("seller", "buyer"), (self.supplier, self.buyer), strict=True
        ):
            self.block(x, 190, [self.say[label] + self.chance.choice(("", ":")), *self.party(name)])

    def head_banner(self):
        self.put(297, 55, self.supplier, 1.9, "centre")
        self.block(297, 75, [", ".join(self.party("")[1:]), f"Tel. 0{self.chance.randint(10**8, 10**9)}"], "centre")
        self.put(297, 125, self.title, 1.5, "centre")
        self.block(50, 160, [self.say["buyer"], *self.party(self.buyer)])
        self.pairs(320, 545, 160)

    def head_boxes(self):
        self.block(50, 55, [*self.party(self.supplier), self.site])
        self.put(545, 62, self.title, 2, "right")
        self.block(330, 130, self.party(self.buyer))
        for step, (label, value) in enumerate(self.facts()):
            self.put(50 + 105 * step, 235, label, 0.85)
            self.put(50 + 105 * step, 251, value, 0.85)

    def head_footer(self):
        self.block(70, 110, self.party(self.buyer))
        self.put(50, 200, self.title, 1.8)
        self.pairs(320, 545, 200)

    def head_inline(self):
        self.block(545, 55, self.party(self.supplier), "right")
        self.put(50, 130, f"{self.say['buyer']}: {', '.join(self.party(self.buyer))}")
        self.put(50, 175, self.title, 1.5)
        self.block(50, 200, [f"{label}: {value}" for label, value in self.facts()])

    def head_mirror(self):
        self.block(50, 70, [self.say["buyer"], *self.party(self.buyer)])
        self.block(545, 70, [*self.party(self.supplier), f"info@{self.site[4:]}"], "right")
        self.put(50, 170, f"{self.title} {self.number}", 1.6)
        self.put(50, 200, "   ".join(f"{label} {value}" for label, value in self.facts() if value != self.number), 0.8)

    def head_cards(self):
        self.put(50, 55, self.supplier, 1.4)
        self.put(545, 55, self.title, 1.4, "right")
        self.block(50, 75, self.party("")[1:])
        self.block(50, 150, [self.say["buyer"], *self.party(self.buyer)])
        for step, (label, value) in enumerate(self.facts()):
            self.block(310 + 130 * (step % 2), 120 + 42 * (step // 2), [label, value])

    def table(self):
        self.y = 300
        for step, (goods, quantity, price, rate) in enumerate(self.items):
            if step == 0 or self.y > 740:
                if step:
                    self.canvas.showPage()
                    self.put(50, 50, f"{self.title} {self.number}")
                    self.y = 90
                self.row([self.say[key] for key in ("description", "quantity", "price")] + ["%", self.say["amount"]])
            self.row(
                [goods, str(quantity), self.money(price, True), self.rate(rate), self.money(quantity * price, True)]
            )
        if self.y > 600:
            self.canvas.showPage()
            self.y = 70
        self.y += 14

    def row(self, cells, edges=(320, 410, 460, 545)):
        self.put(50, self.y, cells[0])
        for edge, cell in zip(edges, cells[1:], strict=False):
            self.put(edge, self.y, cell, align="right")
        self.y += self.size * 1.7

    def sums(self, with_rates=True):
        say = self.say
        if self.extra:
            yield say["subtotal"], self.goods
            yield say["discount" if self.extra < 0 else "shipping"], self.extra
        yield say["net"], self.net
        yield from (
            ((f"{say['tax']} {self.rate(rate)}", tax) for rate, tax in self.taxes.items())
            if with_rates
            else [(say["tax"].rstrip(" @à"), self.tax)]
        )
        yield say["total"] + ("" if self.with_sign else f" {self.currency}"), self.net + self.tax
        if self.deposit:
            yield say["deposit"], -self.deposit
            yield say["to_pay"], self.net + self.tax - self.deposit

    def foot_stack(self, with_rates=True):
        for label, amount in self.sums(with_rates):
            self.put(440, self.y, label, align="right")
            self.put(545, self.y, self.money(amount), align="right")
            self.y += self.size * 1.6

    def foot_row(self):
        sums = list(self.sums(False))[2 * bool(self.extra) :]
        for label, amount in list(self.sums())[: 2 * bool(self.extra)]:
            self.row([label, "", "", "", self.money(amount)])
        for step, (label, amount) in enumerate(sums):
            self.put(545 - 105 * (len(sums) - 1 - step), self.y + 10, label, 0.8, "right")
            self.put(545 - 105 * (len(sums) - 1 - step), self.y + 26, self.money(amount), align="right")
        self.y += 50

    def foot_summary(self):
        self.foot_stack(with_rates=False)
        self.y += 12
        self.row(["%", self.say["net"], self.say["tax"].rstrip(" @à")], (220, 310))
        for rate, base in self.bases.items():
            self.row([self.rate(rate), self.money(base, True), self.money(self.taxes[rate], True)], (220, 310))

    def foot_left(self):
        self.block(50, self.y, [f"{label}: {self.money(amount)}" for label, amount in self.sums()])
        self.y += 110

    def foot_upturned(self):
        for label, amount in reversed(list(self.sums())):
            self.put(300, self.y, label + " " + "." * 12)
            self.put(545, self.y, self.money(amount), align="right")
            self.y += self.size * 1.8

    def closing(self):
        texts = [self.say["terms"].format(30), self.say["thanks"]]
        self.block(50, self.y + 20, self.chance.sample(texts, self.chance.randint(0, 2)))
        if self.head == "footer" or self.chance.random() < 0.5:
            self.put(297, 800, " | ".join([*self.party(self.supplier), self.site]), 0.75, "centre")
        if self.iban:
            self.put(
                297,
                812,
                "IBAN " + " ".join(self.iban[at : at + 4] for at in range(0, len(self.iban), 4)),
                0.75,
                "centre",
            )


def _printable(text):
    """The standard fonts have only Western letters."""
    spaced = text.replace("\u202f", " ").replace("\xa0", " ").replace("ł", "l").replace("’", "'").replace("\u2212", "-")
    return "".join(
        sign if sign.encode("cp1252", "ignore") else unicodedata.normalize("NFKD", sign)[0] for sign in spaced
    )
