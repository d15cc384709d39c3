"""Renaming and filing booked documents by a pattern, and the links that lead to them."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from ledgerhand.invoices import Reading
from ledgerhand.ledger.booking import Booking
from ledgerhand.ledger.books import Books
from ledgerhand.ledger.settings import PLACEHOLDER
from ledgerhand.workbook.edits import Link

_LONGEST_NAME = 100
_FORBIDDEN = re.compile(r'[<>:"/\\|?*#%\x00-\x1f]')  # Excel cannot follow a link with the last two signs in it.
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|(COM|LPT)\d)(\..*)?", re.IGNORECASE)


def planned(books: Books, bookings: Sequence[Booking], readings: Sequence[Reading]) -> dict[Path, Path]:
    """A file stays where it is while any document in it is not booked."""
    pattern = books.settings.filing
    if not pattern:
        return {}
    unbooked = Counter(reading.source.path for reading in readings) - Counter(b.reading.source.path for b in bookings)
    moves: dict[Path, Path] = {}
    taken: set[str] = set()
    for booking in bookings:
        file = booking.reading.source.path
        if file not in moves and file not in unbooked:
            stem = books.path.parent.joinpath(*(_filled(part, booking) for part in re.split(r"[\\/]+", pattern)))
            names = (Path(f"{stem}{f' ({n})' if n > 1 else ''}{file.suffix.lower()}") for n in range(1, 10_000))
            moves[file] = next(
                name for name in names if name == file or not (str(name).lower() in taken or name.exists())
            )
            taken.add(str(moves[file]).lower())
    return {old: new for old, new in moves.items() if old != new}


def moved(reading: Reading, moves: Mapping[Path, Path]) -> Reading:
    source = reading.source
    return replace(reading, source=replace(source, path=moves.get(source.path, source.path)))


def add_links(bookings: Sequence[Booking], book: Path, moves: Mapping[Path, Path]) -> None:
    for booking in bookings:
        for column in (column for column in booking.layout.having("source") if not column.computed):
            file = moved(booking.reading, moves).source.path.absolute()
            same_drive = file.drive.lower() == book.drive.lower()
            link = Link(file.name, os.path.relpath(file, book.parent) if same_drive else file.as_uri())
            for row in booking.rows:
                row[column.index] = link


def _filled(part: str, booking: Booking) -> str:
    """One folder or file name. Nothing that an invoice says can lead out of it."""
    reading = booking.reading
    day = reading.value("date")
    values = {name: str(field.value) for name, field in reading.fields.items()} | {booking.layout.party: booking.party}
    values |= {"year": f"{day:%Y}", "month": f"{day:%m}"} if isinstance(day, date) else {}
    values |= {name: str(found.value) for name, found in booking.coding.items()} | {"name": reading.source.path.stem}
    text = PLACEHOLDER.sub(lambda name: values.get(name[1], ""), part)
    name = " ".join(_FORBIDDEN.sub("-", text).split())[:_LONGEST_NAME].strip(". ")
    return f"_{name}" if not name or _DEVICE.fullmatch(name) else name
