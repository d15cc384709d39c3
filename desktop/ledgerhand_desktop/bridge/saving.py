"""An unfinished review, kept in the app's home so that it outlasts a crash."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ledgerhand.storage import load_record, project_home, save_record

if TYPE_CHECKING:
    from ledgerhand.invoices import Reading

_VERSION = 1


class SavedReview(NamedTuple):
    book: Path | None = None
    readings: Sequence[Reading] = ()
    left_out: Collection[object] = ()
    changed: Sequence[Path] = ()  # files that are no longer what was read


def save_review(home: Path, folder: Path, review: SavedReview) -> None:
    from ledgerhand.invoices import dump_reading

    readings = [dump_reading(reading) | {"left_out": reading.key in review.left_out} for reading in review.readings]
    save_record(
        project_home(home, folder) / "review.json",
        _VERSION,
        {"book": review.book and str(review.book), "readings": readings},
    )


def load_review(home: Path, folder: Path) -> SavedReview:
    from ledgerhand.invoices import load_reading

    file = project_home(home, folder) / "review.json"
    record = load_record(file, _VERSION)
    if record is None:
        return SavedReview()
    saved = file.stat().st_mtime
    stored = [(load_reading(entry), entry["left_out"]) for entry in record["readings"]]
    present = [(reading, left_out) for reading, left_out in stored if reading.source.path.is_file()]
    changed = {reading.source.path for reading, _ in present if reading.source.path.stat().st_mtime > saved}
    return SavedReview(
        record["book"] and Path(record["book"]),
        [reading for reading, _ in present if reading.source.path not in changed],
        {reading.key for reading, left_out in present if left_out},
        sorted(changed),
    )
