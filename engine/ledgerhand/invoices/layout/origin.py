"""Where an invoice comes from, which settles what "$" and 03/04 mean on it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ledgerhand.documents.folding import letters
from ledgerhand.invoices.layout.figures import Figure, currency_in
from ledgerhand.invoices.layout.paper import Paper, Span
from ledgerhand.invoices.layout.words import vocabulary, words_of
from ledgerhand.invoices.model import Doubt, Field
from ledgerhand.invoices.values import currency_codes
from ledgerhand.invoices.values.locales import locales

_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
)
_MARKS = {
    "US": rf"[a-z],? (?:{_STATES}),? \d{{5}}(?:-\d{{4}})?(?!\d| [A-Z][a-zäöü]+$)|\bU\.?S\.?A\b|\bEIN\b",
    "GB": r"\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b|\.co\.uk\b|\bUK\b|\+44\b",
    "CA": r"\b[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d\b|\b(?:HST|QST|TVQ)\b",
    "AU": r"\bABN\b|\b(?:NSW|VIC|QLD|TAS|ACT),? \d{4}\b|\.com\.au\b|\+61\b",
    "NZ": r"\.co\.nz\b|\+64\b",
    "SG": r"\bUEN\b|(?i:\bpte\b)|\+65\b",
    "MY": r"(?i:\bsdn\b|\bbhd\b|\bjalan\b|\bjln\b)|\.com\.my\b|\+60\b",
    "IN": r"\bGSTIN\b|\b[CSI]GST\b|\bIFSC\b|\+91\b",
    "MX": r"\bRFC\b|\bCFDI\b",
}
_MARK = re.compile("|".join(f"(?P<{country}>{pattern})" for country, pattern in _MARKS.items()), re.MULTILINE)
_MONTH_FIRST, _EITHER = {"US", "PH"}, {"CA"}
_SIGN = re.compile(r"[a-z]{0,3}\$|[€£¥₹₩₺₪₱฿₫₦₴₽]|\b[a-z]{2,7}\b")
_UNMISTAKABLE = ("eur", "euro", "usd", "gbp", "chf", "pln", "inr", "myr", "rupees", "ringgit")
_SPELLED_OUT = re.compile(r"\b(?:u\.?s\.?|canadian|australian|singapore|new zealand|hong kong) dollars?\b")


class Origin:
    def __init__(self, paper: Paper, figures: Sequence[Figure], numbers: Sequence[str]) -> None:
        """`numbers` are the supplier's IBAN and VAT number, which begin with its country."""
        self._paper, self._figures = paper, figures
        self._own = {number[:2] for number in numbers if number[:2] in locales().money}

    @cached_property
    def countries(self) -> set[str]:
        """Of both parties."""
        text = "\n".join(phrase.text for phrase in self._paper.with_letters)
        marked = {found.lastgroup or "" for found in _MARK.finditer(text)}
        endings = (
            letters(part)
            for phrase in self._paper.with_letters
            if len(phrase.plain) < 90
            for part in re.split(r"[,\d]| - ", phrase.plain)[-2:]
        )
        return self._own | marked | {country for name in endings if (country := locales().countries.get(name))}

    @cached_property
    def is_english(self) -> bool:
        languages = vocabulary().languages
        counts = Counter(
            languages.get(word)
            for word in words_of(self._paper.plain[:6000])
            if len(word) > 3 and word not in ("total", "date", "client", "description", "reference", "page")
        )
        return counts["en"] * 2 >= counts.total() - counts[None]

    def day_first(self, currency: str | None) -> bool | None:
        """By custom. None where the signs point both ways, or nowhere."""
        if not self.is_english:
            return True
        for countries in (self._own, self.countries):
            orders = {None if country in _EITHER else country not in _MONTH_FIRST for country in countries}
            if orders == {True} or (orders == {False} and currency in (None, "USD", "PHP")):
                return orders.pop()
            if orders:
                return None
        return (
            None
            if currency in ("CAD", "PHP")
            else True
            if currency not in (None, "USD") or (re.search(r"\b(gst|vat)\b", self._paper.plain) and not currency)
            else None
        )

    def currency(self, total: Figure | None) -> tuple[Field | None, list[Doubt]]:
        codes, span = self._stated(total)
        if not codes:
            customary = {
                locales().money[country] for country in self._own or self.countries if country in locales().money
            }
            note = "The invoice names no currency. This one is its country's."
            return Field(customary.pop(), False, note=note) if len(customary) == 1 else None, []
        if len(codes) > 1:
            named = {code for own, _ in self._mentions for code in own if len(own) == 1}
            spelled = {code for found in _SPELLED_OUT.findall(self._paper.plain) for code in currency_codes(found)}
            own, local = (
                {locales().money.get(country) for country in countries} for countries in (self._own, self.countries)
            )
            codes = next(
                (fit for among in (named | spelled, own, local) if (fit := tuple(c for c in codes if c in among))),
                codes,
            )
        doubts = (
            []
            if len(codes) == 1
            else [Doubt(f"The currency may be {codes[0]} or {codes[1]}: its sign stands for both.", "currency")]
        )
        return span.field(codes[0], not doubts) if span else Field(codes[0], not doubts), doubts

    def _stated(self, total: Figure | None) -> tuple[tuple[str, ...], Span | None]:
        """The sign at the total, or else the one labelled as the currency, or else the most used."""
        same = [total, *(figure for figure in self._figures if figure.size == total.size)] if total else []
        for figure in same:
            on_line = [(codes, span) for codes, span in self._mentions if span.line is figure.line]
            if fitting := [pair for pair in on_line if pair[0] == figure.currency] or on_line[-1:] * (figure is total):
                return fitting[0]
        for codes, span in self._mentions:
            labels = [span.phrase, *self._paper.left_of(span.phrase)[:1], *list(self._paper.column(span, -1))[:1]]
            if any(
                (meaning := self._paper.meaning(label.plain)).has("currency") and not meaning.has("tax")
                for label in labels
            ):
                return codes, span
        counts = Counter(codes for codes, _ in self._mentions)
        return next((pair for pair in self._mentions if pair[0] == counts.most_common(1)[0][0]), ((), None))

    @cached_property
    def _mentions(self) -> list[tuple[tuple[str, ...], Span]]:
        priced = {
            (figure.span.phrase, figure.currency)
            for figure in self._figures
            if figure.currency and figure.size.as_tuple().exponent == -2
        }
        priced |= {
            (figure.span.phrase, figure.currency)
            for figure in self._figures
            if figure.currency and figure.role not in ("", "other")
        }
        mentions = []
        for phrase in self._paper.with_letters:
            for sign in _SIGN.finditer(phrase.plain):
                if codes := currency_in(sign[0], phrase.text):
                    # Letters are a currency only beside an amount, alone, or in a label.
                    plain_enough = not sign[0].isalpha() or sign[0] in _UNMISTAKABLE
                    in_label = len(sign[0]) == 3 or sign[0] in ("rm", "zl", "rs", "kr")
                    if (
                        plain_enough
                        or (phrase, codes) in priced
                        or (
                            in_label
                            and self._paper.meaning(phrase.plain).strange < 2
                            and not re.search(r"\d", phrase.plain)
                        )
                    ):
                        mentions.append((codes, Span(phrase, *sign.span())))
        return mentions
