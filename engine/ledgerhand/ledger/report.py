"""A batch's report, which accounts for every file."""

from ledgerhand.invoices.values.amounts import show_amount
from ledgerhand.ledger.model import Batch, Entry, Outcome

_HEADINGS = {
    Outcome.BOOKED: "Booked",
    Outcome.READY: "Ready to book",
    Outcome.REVIEW: "Needs review",
    Outcome.DUPLICATE: "Duplicate",
    Outcome.NOT_INVOICE: "Not an invoice",
    Outcome.UNREADABLE: "Unreadable",
}


def report_of(batch: Batch) -> str:
    files = len({entry.reading.source.path for entry in batch.entries})
    state = f"change {batch.receipt.id}, {batch.receipt.time:%Y-%m-%d %H:%M}" if batch.receipt else "nothing written"
    lines = [f"{batch.book.name}: {files:,} {'file' if files == 1 else 'files'}, {state}"]
    if batch.tie_out:
        checked = "The saved file was read back. " * batch.tie_out.saved
        lines += [batch.tie_out.text, f"{checked}No other typed cell {'changed' if batch.receipt else 'changes'}."]
    lines += batch.remarks
    for outcome, heading in _HEADINGS.items():
        if entries := [entry for entry in batch.entries if entry.outcome is outcome]:
            lines += [
                "",
                f"{heading} ({len(entries):,})",
                *(line for entry in entries for line in _lines(entry, batch)),
            ]
    return "\n".join(lines)


def _lines(entry: Entry, batch: Batch) -> list[str]:
    reading, total = entry.reading, entry.reading.amount("total")
    facts = [str(value) for name in (batch.layout.party, "number", "date") if (value := reading.value(name))]
    facts += [f"{reading.value('currency') or ''} {show_amount(total)}".strip()] if total is not None else []
    details = [doubt.reason for doubt in entry.doubts]
    if entry.outcome in (Outcome.BOOKED, Outcome.READY):
        details.append(
            f"{entry.sheet}, row {entry.row}" + (f" to {(entry.row or 0) + entry.rows - 1}" if entry.rows > 1 else "")
        )
        details += [f"{name.replace('_', ' ').capitalize()}: {found.reason}" for name, found in entry.coding.items()]
        details += [f"Filed as {batch.filing[reading.source.path]}"] if reading.source.path in batch.filing else []
    pages = f", page {reading.pages[0]}" if reading.pages and reading.pages[0] > 1 else ""
    return [
        f"  {reading.source.name}{pages}{': ' * bool(facts)}{', '.join(facts)}",
        *(f"    {text}" for text in details),
    ]
