"""The names of months, currencies and countries, which scripts/make_locale_data.py takes from Babel."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import ledgerhand_resources

VOCABULARIES = Path(ledgerhand_resources.__file__).parent / "vocabularies" / "invoices"


class Locales(NamedTuple):
    """Names are keyed by their `letters`."""

    months: dict[str, int]
    codes: frozenset[str]  # of the currencies in use
    currencies: dict[str, str]
    countries: dict[str, str]
    money: dict[str, str]  # each country's currency


@cache
def locales() -> Locales:
    stored = json.loads((VOCABULARIES / "locales.json").read_bytes())
    return Locales(**stored | {"codes": frozenset(stored["codes"])})
