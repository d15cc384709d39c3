"""The whole main job as one tool."""

from collections import Counter
from datetime import date

from ledgerhand.changes import ApproveChange
from ledgerhand.ledger import BatchPlanned, Outcome
from ledgerhand.ledger.filling import Wish
from ledgerhand.models.messages import untrusted
from ledgerhand.tools.context import Context

_MOST_LISTED = 40


def fill_from_invoices(
    context: Context,
    workbook: str,
    paths: list[str],
    sheet: str | None = None,
    columns: dict[str, str] | None = None,
    dated: tuple[date, date] | None = None,
    dry_run: bool = False,
) -> str:
    """Book the invoices in files or folders into a workbook: reads, proves, skips duplicates, codes and ties out.
    `columns` fills further columns from each invoice, as {"K": "vehicle registration"}. `dated` keeps only those
    from one day to another.
    """
    files = [file for path in paths for file in context.walk(context.document(path))]
    batch = context.plan(Wish(context.readable(workbook), files, sheet, columns or {}, dated))
    context.job.emit(BatchPlanned(batch))
    if batch.proposal and not dry_run:
        context.approve(ApproveChange(batch.proposal))
        batch = context.books.book(batch, context.job)
    counts = Counter(entry.outcome.value for entry in batch.entries)
    rows = [
        (e.sheet, e.row + at)
        for e in batch.entries
        if e.row and e.outcome in (Outcome.BOOKED, Outcome.READY)
        for at in range(e.rows)
    ]
    spans = [
        f"{name} rows {min(r for s, r in rows if s == name)} to {max(r for s, r in rows if s == name)}"
        for name in dict(rows)
    ]
    held = [e for e in batch.entries if e.outcome not in (Outcome.BOOKED, Outcome.READY)]
    details = [
        f"{e.reading.source.name} ({e.outcome}): {' '.join(doubt.reason for doubt in e.doubts)}"
        for e in held[:_MOST_LISTED]
    ]
    summary = [", ".join(f"{count} {outcome}" for outcome, count in counts.items()) or "No invoices were found."]
    summary += [batch.tie_out.text, *spans, *batch.remarks] if batch.tie_out else []
    return "\n".join([*summary, *[untrusted("\n".join(details))] * bool(details)])
