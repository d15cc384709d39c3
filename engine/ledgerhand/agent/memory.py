"""Notes about a project, which each new conversation starts with."""

from pathlib import Path

from ledgerhand.errors import Refused
from ledgerhand.storage import load_record, save_record

MOST_NOTES, LONGEST_NOTE = 40, 300
_VERSION = 1


class Memory:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "memory.json"

    @property
    def notes(self) -> list[str]:
        return list((load_record(self._file, _VERSION) or {}).get("notes", ()))

    @property
    def is_on(self) -> bool:
        return bool((load_record(self._file, _VERSION) or {}).get("on", True))

    def add(self, note: str) -> None:
        note = " ".join(note.split())
        if not self.is_on:
            raise Refused("The project's memory is switched off.")

        self.keep([*self.notes, note], on=True)

    def keep(self, notes: list[str], on: bool) -> None:
        if len(notes) > MOST_NOTES or not all(0 < len(note) <= LONGEST_NOTE for note in notes):
            raise Refused(f"The memory holds {MOST_NOTES} notes, each of 1 to {LONGEST_NOTE} characters.")
        save_record(self._file, _VERSION, {"notes": list(dict.fromkeys(notes)), "on": on})
