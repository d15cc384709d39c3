"""A reading as JSON: the public record, and a lossless form to store."""

from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerhand.documents.model import Box, Source
from ledgerhand.invoices.model import FIELDS, Clues, Doubt, Field, Line, Reading, Spots, Status, TaxPart, Value

_PLAIN: dict[type, Callable[[Any], object]] = {Decimal: "{:f}".format, date: date.isoformat, Box: list}


def as_json(reading: Reading) -> dict[str, Any]:
    """The record that `ledgerhand read --json` prints."""
    record = {
        "file": str(reading.source.path),
        "pages": list(reading.pages),
        "status": reading.status.value,
        "reasons": [doubt.reason for doubt in reading.doubts],
        "fields": {name: _rounded(_dump(reading.fields[name])) for name in FIELDS if name in reading.fields},
        "lines": [_rounded(_dump(line)) for line in reading.lines],
        "taxes": [_dump(part) for part in reading.taxes],
    }
    return record | {"inside": list(reading.source.inside)} if reading.source.inside else record


def dump_reading(reading: Reading) -> dict[str, Any]:
    """Everything about a reading. Whoever stores it gives it a version."""
    clues = reading.clues
    return {
        "file": str(reading.source.path),
        "inside": list(reading.source.inside),
        "digest": reading.digest,
        "pages": list(reading.pages),
        "fields": {name: _dump(field) for name, field in reading.fields.items()},
        "lines": [_dump(line) for line in reading.lines],
        "taxes": [_dump(part) for part in reading.taxes],
        "extras": {name: _dump(field) for name, field in reading.extras.items()},
        "doubts": [_dump(doubt) for doubt in reading.doubts],
        "accepted": [_dump(doubt) for doubt in sorted(reading.accepted, key=repr)],
        "rejected": reading.rejected and reading.rejected.value,
        "clues": clues and {**vars(clues), "marks": sorted(clues.marks), "spots": list(clues.spots)},
    }


def load_reading(record: Mapping[str, Any]) -> Reading:
    """The reading that `dump_reading` was given."""
    clues = record["clues"]
    if clues:
        clues = Clues(clues["name"], frozenset(clues["marks"]), clues["day_first"], Spots.of(clues["spots"]))
    return Reading(
        Source(Path(record["file"]), tuple(record["inside"])),
        record["digest"],
        tuple(record["pages"]),
        {name: Field(**_load(field, FIELDS[name].type, "value")) for name, field in record["fields"].items()},
        tuple(Line(**_load(line, Decimal, "amount", "quantity", "unit_price", "tax_rate")) for line in record["lines"]),
        tuple(TaxPart(**_load(part, Decimal, *part)) for part in record["taxes"]),
        tuple(Doubt(**doubt) for doubt in record["doubts"]),
        frozenset(Doubt(**doubt) for doubt in record["accepted"]),
        record["rejected"] and Status(record["rejected"]),
        clues,
        extras={name: Field(**_load(field, str, "value")) for name, field in record["extras"].items()},
    )


def _dump(part: Field | Line | TaxPart | Doubt) -> dict[str, Any]:
    return {
        name: plain(value) if (plain := _PLAIN.get(type(value))) else value
        for name, value in vars(part).items()
        if value or name != "note"
    }


def _rounded(part: dict[str, Any]) -> dict[str, Any]:
    part["box"] = part["box"] and [round(10 * edge) / 10 for edge in part["box"]]
    return part


def _load(part: Mapping[str, Any], kind: type[Value], *names: str) -> dict[str, Any]:
    parse = date.fromisoformat if kind is date else Decimal if kind is Decimal else str
    values = {name: parse(part[name]) for name in names if part[name] is not None}
    return {**part, **values, **({"box": Box(*part["box"])} if part.get("box") else {})}
