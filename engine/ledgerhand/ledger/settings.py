"""What the person has told us about one workbook, kept in the app's home."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from ledgerhand.changes.paths import identity
from ledgerhand.errors import LedgerhandError, UnreadableFile
from ledgerhand.invoices.values import currency_code
from ledgerhand.ledger.model import Column
from ledgerhand.ledger.roles import CODES
from ledgerhand.ledger.words import plain_words
from ledgerhand.storage import load_record, save_record

_VERSION = 1
PLACEHOLDER = re.compile(r"\{(\w*)\}")
_PLACEHOLDERS = ("date", "year", "month", "supplier", "customer", "number", "total", "currency", "name", *CODES)


@dataclass(frozen=True)
class Rule:
    """Sets `field` to `value` on the invoices of `supplier` that mention `words`. Either test may be left out."""

    field: str
    value: str
    supplier: str = ""
    words: str = ""

    def __post_init__(self) -> None:
        if self.field not in CODES:
            raise LedgerhandError(f"A rule can set {', '.join(CODES)}, but not {self.field}.")
        if not self.value.strip():
            raise LedgerhandError(f"A rule needs the {self.field} that it sets.")

    @property
    def text(self) -> str:
        tests = [f"from {self.supplier}"] * bool(self.supplier) + [f"that mention “{self.words}”"] * bool(self.words)
        return " ".join([f"{self.field.replace('_', ' ').capitalize()} {self.value} for all invoices", *tests])


@dataclass(frozen=True)
class LedgerSettings:
    sheet: str | None = None
    mappings: tuple[Mapping[str, str | None], ...] = ()  # roles by header, for each kind of list; the newest first
    currency: str | None = None  # of the amounts, where the ledger names none
    company: str | None = None  # whom invoices are addressed to
    closed_until: date | None = None  # the last day of the periods that are closed
    earlier: tuple[str, ...] = ()  # workbooks of earlier years
    rules: tuple[Rule, ...] = ()
    filing: str | None = None  # the pattern by which booked files are renamed

    def __post_init__(self) -> None:
        if self.currency:
            if not (code := currency_code(self.currency)):
                raise LedgerhandError(f"“{self.currency}” does not name one currency. Give its code, such as EUR.")
            object.__setattr__(self, "currency", code)
        if unknown := [name for name in PLACEHOLDER.findall(self.filing or "") if name not in _PLACEHOLDERS]:
            raise LedgerhandError(f"A filing pattern has no {{{unknown[0]}}}. It can use {', '.join(_PLACEHOLDERS)}.")
        if re.search(r"^[\\/]|:|(^|[\\/])\.\.", self.filing or ""):
            raise LedgerhandError("A filing pattern starts in the workbook's folder, and stays inside it.")

    def apply_to(self, columns: Sequence[Column]) -> tuple[Column, ...]:
        """Roles go by header, so they follow a column that moves."""
        keys = _keys(columns)
        known = max(self.mappings, key=lambda mapping: _overlap(mapping, keys), default={})
        if _overlap(known, keys) < 0.5:
            return tuple(columns)
        taken = {role for key, role in known.items() if key in keys}
        return tuple(
            replace(column, role=known[key], sure=True)
            if key in known
            else replace(column, sure=column.sure and (column.role is None or column.role not in taken))
            for key, column in zip(keys, columns, strict=True)
        )

    def with_roles(self, columns: Sequence[Column]) -> "LedgerSettings":
        keys = _keys(columns)
        chosen = {key: column.role for key, column in zip(keys, columns, strict=True)}
        return replace(self, mappings=(chosen, *(other for other in self.mappings if _overlap(other, keys) < 0.8)))


def _keys(columns: Sequence[Column]) -> list[str]:
    plain = [" ".join(plain_words(column.header)) for column in columns]
    return [f"{key} #{plain[:at].count(key) + 1}" if key in plain[:at] else key for at, key in enumerate(plain)]


def _overlap(mapping: Mapping[str, object], keys: Sequence[str]) -> float:
    return len(mapping.keys() & keys) / len(mapping.keys() | keys)


def folder_of(home: Path, book: Path) -> Path:
    """Keyed by the full path, so that two clients' ledgers of one name share nothing."""
    return home / "ledgers" / hashlib.sha256(identity(book).encode(errors="surrogatepass")).hexdigest()[:24]


def load_settings(home: Path, book: Path) -> LedgerSettings:
    file = folder_of(home, book) / "settings.json"
    record = load_record(file, _VERSION)
    if record is None:
        return LedgerSettings()
    try:
        closed = record["closed_until"]
        return replace(
            LedgerSettings(**record),
            mappings=tuple(map(dict, record["mappings"])),
            closed_until=closed and date.fromisoformat(closed),
            earlier=tuple(record["earlier"]),
            rules=tuple(Rule(**rule) for rule in record["rules"]),
        )
    except (LookupError, TypeError, ValueError) as error:
        raise UnreadableFile(f"{file}, which holds the settings for {book.name}, is damaged ({error}).") from error


def save_settings(home: Path, book: Path, settings: LedgerSettings) -> None:
    closed = settings.closed_until and settings.closed_until.isoformat()
    save_record(folder_of(home, book) / "settings.json", _VERSION, asdict(settings) | {"closed_until": closed})
