"""Copy month and currency names from Babel into the reader's vocabulary: python scripts/make_locale_data.py

Loading Babel's locales takes as long as reading ten invoices, so it is done here and not at every start.
"""

import json
from pathlib import Path

from babel import Locale
from babel.numbers import get_territory_currencies

from ledgerhand.documents.folding import letters

TARGET = Path(__file__).parents[1] / "resources/ledgerhand_resources/vocabularies/invoices/locales.json"
LANGUAGES = ("en", "en_GB", "fr", "de", "de_AT", "nl", "es", "it", "pt", "pl")
# Their labels are not known, but their dates turn up on invoices that are otherwise in English.
MONTHS_ONLY = ("sv", "da", "nb", "ms", "id", "ro")
REPLACED = ("BGN", "HRK")  # by the euro, recently enough to be in open books


def locale_data() -> dict[str, dict[str, int] | dict[str, str] | list[str]]:
    months: dict[str, int] = {}
    for language in (*LANGUAGES, *MONTHS_ONLY):
        for widths in Locale.parse(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in widths[width].items():
                    months.setdefault(letters(name), number)
    territories = [code for code in Locale("en").territories if code.isalpha() and code not in ("EU", "EZ", "UN", "ZZ")]
    money = {code: found[0] for code in territories if (found := get_territory_currencies(code))}
    codes = sorted({*money.values(), *REPLACED})
    currencies: dict[str, str] = {}
    countries: dict[str, str] = {}
    for locale in map(Locale.parse, LANGUAGES):
        currencies |= {letters(locale.currencies[code]): code for code in codes if code in locale.currencies}
        countries |= {letters(locale.territories[code]): code for code in money if code in locale.territories}
    return {"months": months, "codes": codes, "currencies": currencies, "countries": countries, "money": money}


if __name__ == "__main__":
    TARGET.write_text(json.dumps(locale_data(), sort_keys=True, indent=0) + "\n", encoding="utf-8", newline="\n")
