"""In a journal an invoice takes a row for its net, its tax and its total, posted as earlier ones were."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ledgerhand.invoices import Doubt
from ledgerhand.ledger import parts
from ledgerhand.ledger.booking import Booking
from ledgerhand.ledger.coding import Coder
from ledgerhand.ledger.habits import Habits
from ledgerhand.ledger.model import Suggestion
from ledgerhand.ledger.names import Likeness, likeness
from ledgerhand.ledger.parts import Part
from ledgerhand.ledger.records import Record


class _Posting(NamedTuple):
    kind: str  # "net", "tax" or "total"
    side: str
    account: str
    party: str


def post(booking: Booking, entire: Part, habits: Habits, coder: Coder) -> None:
    layout = booking.layout
    (part,) = parts.converted([entire], booking.exchange.rate)
    amounts = {"net": part.total - (part.tax or 0), "tax": part.tax or Decimal(0), "total": part.total}
    earlier = [list(_postings(rows)) for rows in habits.entries]
    usual_side = Counter(p.side for entry in earlier for p in entry if p.kind == "total").most_common(1)
    order = dict.fromkeys([*(posting.kind for posting in max(earlier, key=len)), *amounts])
    sides = {column.index for column in layout.having("debit", "credit")}
    facts = {index: content for index, content in booking.rows[0].items() if index not in sides}
    booking.rows, booking.expected = [], {"total": abs(part.total)}
    for kind in (kind for kind in order if amounts[kind]):
        as_total = (kind == "total") == (amounts[kind] > 0)
        is_debit = as_total == (bool(usual_side) and usual_side[0][0] == "debit")
        row = facts | {column.index: abs(amounts[kind]) for column in layout.having("debit" if is_debit else "credit")}
        if column := layout.column("account"):
            account = _account(
                booking, kind, [posting for entry in earlier for posting in entry if posting.kind == kind], coder, part
            )
            row |= {column.index: habits.code(column, account)} if account else {}
        booking.rows.append(row)


def _account(booking: Booking, kind: str, earlier: list[_Posting], coder: Coder, part: Part) -> str | None:
    chosen = coder.chosen("account", booking.reading, booking.party, part.description) if kind == "net" else None
    if chosen:
        booking.coding["account"] = chosen
        return str(chosen.value)
    own = [posting for posting in earlier if likeness(posting.party, booking.party) is Likeness.SAME]
    counts = Counter(posting.account for posting in reversed(own or earlier * (kind != "net")) if posting.account)
    if not counts or (len(counts) > 1 and not own and kind == "total"):
        field = "account" if kind == "net" else None
        booking.doubts.append(
            Doubt(f"No earlier entry shows the account for its {kind}, which would stay empty.", field)
        )
        return None
    account, count = counts.most_common(1)[0]
    reason = f"{account}, as on {count} of {counts.total()} earlier entries"
    if kind == "net":
        booking.coding["account"] = Suggestion(account, reason, len(counts) == 1, tuple(counts.keys() - {account}))
    if len(counts) > 1:
        booking.doubts.append(
            Doubt(f"Confirm the account for its {kind}: {reason}.", "account" if kind == "net" else None)
        )
    return account


def _postings(rows: list[Record]) -> Iterator[_Posting]:
    """One row stands alone on its side with the total. Of the others, the largest has the net and the smallest the
    tax.
    """
    sided = [("debit" if row.amount("debit") else "credit", row) for row in rows]
    counts = Counter(side for side, _ in sided)
    party = next(filter(None, (row.party for row in rows)), "")
    usual = "credit" if rows[0].layout.party == "supplier" else "debit"
    alone = usual if counts["debit"] == counts["credit"] else min(counts, key=counts.__getitem__)
    others = sorted(row.amount(side) or 0 for side, row in sided if side != alone)
    for side, row in sided if len(others) <= 2 else ():
        kind = "total" if side == alone else "net" if row.amount(side) == others[-1] else "tax"
        yield _Posting(kind, side, row.text("account"), party)
