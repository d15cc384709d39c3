"""What corrections have taught about each supplier's invoices."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from ledgerhand.documents.folding import letters
from ledgerhand.documents.model import Box
from ledgerhand.errors import UnreadableFile
from ledgerhand.invoices.model import FIELDS, Clues, Doubt, Field, Reading, Spot, Spots
from ledgerhand.invoices.values import parse_amount, parse_dates
from ledgerhand.storage import load_record, save_record

_VERSION = 1
_PLACED = ("number", "date", "due_date", "net", "tax", "total", "order_number", "payment_reference")


class Place(NamedTuple):
    label: str
    box: Box


@dataclass
class Lesson:
    supplier: str | None = None
    currency: str | None = None  # what a bare "$", or no sign at all, means
    day_first: bool | None = None
    places: dict[str, Place] = field(default_factory=dict)
    lost: tuple[Doubt, ...] = ()  # where what was learned cannot be read


def recall(clues: Clues, home: Path) -> Lesson:
    """What is known about the sender of this document; an empty lesson for a stranger."""
    try:
        stored = _same_sender(_stored(clues, home), clues)
    except UnreadableFile as error:
        return Lesson(lost=(Doubt(f"Your corrections for this supplier were not used. {error}"),))
    if not stored:
        return Lesson()
    places = {name: Place(label, Box(*box)) for name, (label, box) in stored["places"].items()}
    return Lesson(stored["supplier"], stored["currency"], stored["day_first"], places)


def learn(original: Reading, corrected: Reading, home: Path) -> None:
    """Remember what the person changed or confirmed, for the next invoice from the same supplier."""
    clues = original.clues
    if not clues or not (clues.name or clues.marks):
        return
    lesson = recall(clues, home)
    if lesson.lost:  # The file is left for the person to remove, or for a newer release.
        return
    before = repr(lesson)
    for name, settled in corrected.fields.items():
        read = original.fields.get(name)
        if settled.sure and not (read and read.sure and read.value == settled.value):
            _note(lesson, name, settled, read, clues)
    if repr(lesson) != before:
        lessons = _stored(clues, home)
        replaced = _same_sender(lessons, clues)
        others = [stored for stored in lessons if stored is not replaced]
        learned = {name: value for name, value in vars(lesson).items() if name != "lost"}
        save_record(_path(clues, home), _VERSION, {"lessons": [*others, learned | {"marks": sorted(clues.marks)}]})


def _note(lesson: Lesson, name: str, settled: Field, read: Field | None, clues: Clues) -> None:
    # With no marks, the name as read may be the buyer's, which every other supplier prints too.
    if name == "supplier" and (clues.marks or letters(str(settled.value)) == letters(clues.name)):
        lesson.supplier = str(settled.value)
    elif name == "currency":
        lesson.currency = str(settled.value)
    elif name in _PLACED:
        spot = _spot_of(name, settled, read, clues.spots)
        meanings = parse_dates(spot.text) if spot and FIELDS[name].type is date else ()
        if len(meanings) > 1:
            lesson.day_first = settled.value == meanings[0]
        # Confirming an amount says nothing about the next one, whose sums have to prove it again.
        if spot and not (read and read.value == settled.value and FIELDS[name].type is Decimal):
            lesson.places[name] = Place(spot.label, spot.box)


def _spot_of(name: str, settled: Field, read: Field | None, spots: Spots) -> Spot | None:
    """Where the value is printed: where the person clicked, where it was read, or else its last labelled place."""
    showing = [spot for spot in spots if _shows(spot.text, settled)]
    for pointer in (settled, read):
        for spot in showing:
            if pointer and pointer.box and pointer.page == spot.page and _overlap(pointer.box, spot.box):
                return spot
    in_order = reversed(showing) if FIELDS[name].type is Decimal else showing
    return min(in_order, key=lambda spot: not spot.label, default=None)


def _shows(text: str, settled: Field) -> bool:
    if isinstance(settled.value, date):
        return settled.value in parse_dates(text)
    if isinstance(settled.value, Decimal):
        return parse_amount(text) in (settled.value, -settled.value)
    return letters(text) == letters(settled.value)


def _overlap(one: Box, other: Box) -> bool:
    return one.left < other.right and other.left < one.right and one.top < other.bottom and other.top < one.bottom


def _path(clues: Clues, home: Path) -> Path:
    return home / "suppliers" / f"{hashlib.sha256(letters(clues.name).encode()).hexdigest()[:32]}.json"


def _stored(clues: Clues, home: Path) -> list[dict[str, Any]]:
    record = load_record(_path(clues, home), _VERSION)
    return record["lessons"] if record else []


def _same_sender(lessons: list[dict[str, Any]], clues: Clues) -> dict[str, Any] | None:
    """A name can be misread in the same way for two suppliers, so most of the marks have to agree as well."""

    def likeness(stored: dict[str, Any]) -> float:
        marks = set(stored["marks"])
        return len(marks & clues.marks) / len(marks | clues.marks) if marks or clues.marks else 1

    best = max(lessons, key=likeness, default=None)
    return best if best and likeness(best) > 0.7 else None
