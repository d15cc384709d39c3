"""What a header says about its column, from the ideas that its words stand for."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache

from ledgerhand.invoices.values import currency_codes
from ledgerhand.ledger.words import ideas, plain_words


class Weight(IntEnum):
    """Of two headers that claim one role, the heavier has it."""

    UNKNOWN = 0
    LOOSE = 1  # "Ref", "Name": will do where nothing better stands
    PLAIN = 2  # "Date", "Total"
    EXACT = 3  # "Invoice date", "Total incl. VAT"


@dataclass(frozen=True)
class Meaning:
    role: str | None = None  # also "amount" and "party", which only the other columns can narrow down
    weight: Weight = Weight.UNKNOWN
    strange: bool = False  # it also has words that are not known
    rate: Decimal | None = None
    currencies: tuple[str, ...] = ()
    foreign: bool = False


_MONEY = "amount|total|net|gross"
# The first rule whose ideas are all present decides. "a|b" is either.
_RULES: tuple[tuple[str, str | None, Weight], ...] = (
    ("other", None, Weight.EXACT),
    ("balance", "balance", Weight.PLAIN),
    ("tax_id", "supplier_vat_id", Weight.EXACT),
    ("iban", "iban", Weight.EXACT),
    ("exchange", "exchange_rate", Weight.EXACT),
    ("cost_centre", "cost_centre", Weight.EXACT),
    ("payment_reference", "payment_reference", Weight.EXACT),
    ("payment reference", "payment_reference", Weight.EXACT),
    (f"due {_MONEY}", "amount", Weight.LOOSE),
    ("due", "due_date", Weight.EXACT),
    ("payment", None, Weight.EXACT),
    ("order date|amount|total", None, Weight.EXACT),
    ("order", "order_number", Weight.EXACT),
    ("date booked|running", "booked_on", Weight.PLAIN),
    ("date invoice|document|issued", "date", Weight.EXACT),
    ("date|issued", "date", Weight.PLAIN),
    ("price unit", "unit_price", Weight.EXACT),
    ("tax without", "net", Weight.EXACT),
    ("tax with", "total", Weight.EXACT),
    ("tax rate", "tax_rate", Weight.EXACT),
    ("tax code|type|category", "tax_code", Weight.EXACT),
    ("tax account", "usual", Weight.PLAIN),
    ("tax number", "supplier_vat_id", Weight.PLAIN),
    ("net", "net", Weight.EXACT),
    ("gross", "total", Weight.EXACT),
    ("tax", "tax", Weight.EXACT),
    ("without", "net", Weight.PLAIN),
    ("with", "total", Weight.PLAIN),
    ("credit account", "usual", Weight.PLAIN),
    ("invoice number|reference", "number", Weight.EXACT),
    ("supplier reference|document", "number", Weight.PLAIN),
    ("supplier|customer number|code|account", "usual", Weight.PLAIN),
    ("account party|description", "account", Weight.LOOSE),
    ("account", "account", Weight.PLAIN),
    ("category", "category", Weight.EXACT),
    ("type invoice|document", "kind", Weight.PLAIN),
    ("type", "category", Weight.LOOSE),
    ("debit", "debit", Weight.PLAIN),
    ("credit", "credit", Weight.PLAIN),
    ("total", "total", Weight.PLAIN),
    ("amount invoice", "total", Weight.PLAIN),
    ("amount", "amount", Weight.PLAIN),
    ("price", "amount", Weight.LOOSE),
    ("currency", "currency", Weight.EXACT),
    ("quantity", "quantity", Weight.EXACT),
    ("file", "source", Weight.PLAIN),
    ("supplier", "supplier", Weight.EXACT),
    ("customer", "customer", Weight.EXACT),
    ("running", "sequence", Weight.PLAIN),
    ("booked number|reference", "sequence", Weight.PLAIN),
    ("booked", "booked_on", Weight.LOOSE),
    ("description number|code", None, Weight.EXACT),
    ("description", "description", Weight.PLAIN),
    ("party", "party", Weight.LOOSE),
    ("invoice", "number", Weight.PLAIN),
    ("number|reference|document", "number", Weight.LOOSE),
    ("rate", "tax_rate", Weight.LOOSE),
    ("code", "account", Weight.LOOSE),
)
_NEEDS = tuple([set(either.split("|")) for either in rule.split()] for rule, _, _ in _RULES)
_RATE = re.compile(r"(\d{1,2}(?:[.,]\d{1,2})?) ?%")
_CURRENCY = re.compile(r"\b[A-Z]{3}\b|[A-Z]{0,2}\$|[€£¥₹]|\b(?i:eur|euros?|usd|gbp|chf|pln|zł)\b")
_IN_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")
_LONGEST = 80


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> Meaning:
    if len(header) > _LONGEST:
        return Meaning()
    percent = _RATE.search(header)
    rate = Decimal(percent[1].replace(",", ".")) if percent else None
    currencies = named_currency(header)
    words = _CURRENCY.sub(lambda sign: "" if named_currency(sign[0]) else sign[0], _RATE.sub(" ", header))
    found = set(_ideas(words)) - {None, "filler"}
    strange = None in _ideas(_IN_BRACKETS.sub(" ", words))
    if not found and not strange and (currencies or percent):
        found = {"tax" if percent else "price"}
    for needs, (_, role, weight) in zip(_NEEDS, _RULES, strict=True):
        if all(either & found for either in needs):
            foreign = "foreign" in found or (role != "currency" and "currency" in found)
            return Meaning(role, weight, strange, rate, currencies, foreign)
    return Meaning(strange=strange, currencies=currencies)


def named_currency(text: str) -> tuple[str, ...]:
    """The currencies that a code or sign in a header, title or number format can mean."""
    for sign in _CURRENCY.findall(text):
        # In capitals, common words are codes too: ALL, TOP, TRY.
        shouted = sign.isalpha() and text.isupper() and sign not in ("EUR", "USD", "GBP", "CHF", "PLN", "CAD", "AUD")
        if not shouted and sign.lower() not in ideas() and (codes := currency_codes(sign)):
            return codes
    return ()


def _ideas(text: str) -> list[str | None]:
    """One for each word, phrase or part of a compound. None for a word that is not known."""
    known = ideas()
    words = [word for word in plain_words(text) if not word.isdigit()]
    if "".join(words) in known and " ".join(words) not in known:  # "T.V.A.", "Mw.St."
        return [known["".join(words)]]
    found: list[str | None] = []
    while words:
        length = next((n for n in (4, 3, 2) if " ".join(words[:n]) in known), 1)
        phrase, words = " ".join(words[:length]), words[length:]
        found += _parts(phrase) or [_completed(phrase)]
    return found


def _parts(word: str) -> list[str | None]:
    known = ideas()
    if word in known:
        return [known[word]]
    for cut in range(len(word) - 2, 2, -1):
        head, tail = word[:cut], word[cut:]
        if head in known and known[head] != "filler":
            for rest in (tail, tail.removeprefix("s"), tail.removeprefix("en")):
                if (len(rest) > 2 or rest in ("nr", "no", "id")) and (others := _parts(rest)):
                    return [known[head], *others]
    return []


def _completed(word: str) -> str | None:
    """The idea of an abbreviation or a plural, where there can be only one."""
    known = ideas()
    if len(word) < 4:
        return None
    possible = {idea for full, idea in known.items() if full.startswith(word) or full == word.removesuffix("s")}
    return possible.pop() if len(possible) == 1 else None
