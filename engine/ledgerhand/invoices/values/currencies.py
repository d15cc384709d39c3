"""Currency codes, signs and names."""

from ledgerhand.documents.folding import fold, letters
from ledgerhand.invoices.values.locales import locales

_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD", "UYU")
_MEANINGS = {
    "€ euro euros": ("EUR",),
    "£ sterling": ("GBP",),
    "$ dollar dollars": _DOLLARS,
    "us$ u$s $us": ("USD",),
    "c$ ca$ can$ cdn$": ("CAD",),
    "a$ au$": ("AUD",),
    "nz$": ("NZD",),
    "s$ sg$": ("SGD",),
    "hk$": ("HKD",),
    "mx$": ("MXN",),
    "nt$": ("TWD",),
    "r$ reais": ("BRL",),
    "₹": ("INR",),
    "rs rupee rupees": ("INR", "PKR", "LKR", "NPR", "MUR"),
    "rm ringgit": ("MYR",),
    "rp": ("IDR",),
    "zl zloty zlotych": ("PLN",),
    "kc": ("CZK",),
    "ft": ("HUF",),
    "lei": ("RON",),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
    "fr sfr": ("CHF",),
    "¥": ("JPY", "CNY"),
    "円": ("JPY",),
    "元 rmb": ("CNY",),
    "₩": ("KRW",),
    "₺": ("TRY",),
    "₪": ("ILS",),
    "₱": ("PHP",),
    "฿": ("THB",),
    "₫": ("VND",),
    "₦": ("NGN",),
    "₴": ("UAH",),
    "₽": ("RUB",),
}
SIGNS = {sign: codes for signs, codes in _MEANINGS.items() for sign in signs.split()}


def currency_codes(text: str) -> tuple[str, ...]:
    """Every currency that a code, sign or name can mean, the likeliest first."""
    plain = fold(text).strip(" .:()[]")
    if plain in SIGNS:
        return SIGNS[plain]
    known, name = locales(), letters(plain)
    if name.upper() in known.codes:
        return (name.upper(),)
    code = known.currencies.get(name) or known.currencies.get(name.removesuffix("s"))
    return (code,) if code else ()


def currency_code(text: str) -> str | None:
    """The ISO code, where the text can mean only one currency."""
    codes = currency_codes(text)
    return codes[0] if len(codes) == 1 else None
