"""What is kept of each booked batch beside the journal: its report, and where its documents were filed."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ledgerhand.changes import Gate
from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.ledger.model import Batch
from ledgerhand.ledger.settings import folder_of
from ledgerhand.storage import load_record, save_record

_VERSION = 1


class Batches:
    def __init__(self, gate: Gate, home: Path, book: Path) -> None:
        self._gate, self._book = gate, book
        self._folder = folder_of(home, book) / "batches"

    def keep(self, batch: Batch) -> Batch:
        """The moves are on record before they are made, so that Undo finds them whatever happens."""
        assert batch.receipt
        file = self._folder / f"{batch.receipt.id:06}.json"
        moves = [[str(old), str(new)] for old, new in batch.filing.items()]
        try:
            save_record(file, _VERSION, {"report": batch.report, "moves": moves, "filed": [new for _, new in moves]})
        except OSError as error:
            return replace(
                batch, remarks=(*batch.remarks, f"The report could not be kept, and nothing was filed: {error}")
            )
        remarks = []
        for old, new in batch.filing.items():
            try:
                self._gate.file_away(old, new)
            except LedgerhandError as error:
                remarks.append(str(error))
        return replace(batch, remarks=(*batch.remarks, *remarks))

    def report(self, receipt_id: int | None) -> str:
        files = sorted(self._folder.glob("*.json" if receipt_id is None else f"{receipt_id:06}.json"))
        record = load_record(files[-1], _VERSION) if files else None
        if record is None:
            raise Refused(f"There is no report of {'a' if receipt_id is None else 'that'} batch for {self._book.name}.")
        return str(record["report"])

    def origins(self, receipt_id: int) -> dict[Path, Path]:
        """Where a batch's filed documents came from."""
        record = load_record(self._folder / f"{receipt_id:06}.json", _VERSION)
        return {Path(new): Path(old) for old, new in record["moves"]} if record else {}

    def settle_files(self) -> None:
        records = {file: record for file in self._folder.glob("*.json") if (record := load_record(file, _VERSION))}
        if not any(record["moves"] for record in records.values()):
            return
        standing = {
            (receipt_id, note["reading"]["file"])
            for receipt_id, _, note in self._gate.notes(self._book)
            if isinstance(note, dict) and "reading" in note
        }
        whole = {receipt.id for receipt in self._gate.history(self._book) if not receipt.undone and not receipt.rows}
        for file, record in records.items():
            number = int(file.stem)
            filed = [new for _, new in record["moves"] if number in whole or (number, new) in standing]
            for old, new in record["moves"]:
                with suppress(LedgerhandError):  # Whoever has moved it since wants it there.
                    if new in filed and new not in record["filed"]:
                        self._gate.file_away(Path(old), Path(new))
                    elif new not in filed and new in record["filed"]:
                        self._gate.put_back(Path(new), Path(old))
            if filed != record["filed"]:
                save_record(file, _VERSION, record | {"filed": filed})
