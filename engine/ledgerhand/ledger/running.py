"""Columns that carry on from the row above, where people type them: running numbers and balances."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from ledgerhand.ledger.booking import Booking
from ledgerhand.ledger.cells import as_amount, as_text
from ledgerhand.ledger.habits import Habits
from ledgerhand.ledger.model import Column, Layout
from ledgerhand.ledger.records import Record, Records
from ledgerhand.ledger.sample import following
from ledgerhand.workbook.edits import Content


def carry_on(bookings: Sequence[Booking], habits: Habits, lists: Sequence[Records]) -> None:
    """`lists` are those that the bookings can go to, in the order of their periods."""
    for column in bookings[0].layout.having("sequence")[:1]:
        _number(bookings, column, habits, lists)
    for records in lists:
        for column in records.layout.having("balance")[:1]:
            if not column.computed:
                _balance([booking for booking in bookings if booking.layout is records.layout], column, records)


def _number(bookings: Sequence[Booking], column: Column, habits: Habits, lists: Sequence[Records]) -> None:
    used = {
        records.layout.sheet: [cell for cell in records.cells("sequence")[: records.count] if as_text(cell)]
        for records in lists
    }
    firsts = [as_text(cells[0]) for cells in used.values() if cells]
    restarts = len(set(firsts)) < len(firsts)  # with each sheet
    split = [rows for rows in habits.invoices if len(rows) > 1]
    per_row = bool(split) and split[-1][0].text("sequence") != split[-1][1].text("sequence") != ""
    last: dict[str, object] = {}
    for booking in () if column.computed else bookings:
        counter = booking.layout.sheet if restarts else ""
        if counter not in last:
            cells = used[counter] if restarts else [cell for cells in used.values() for cell in cells]
            last[counter] = _highest(cells)
        for position, row in enumerate(booking.rows):
            if per_row or not position:
                last[counter] = _next(last[counter])
            if isinstance(number := last[counter], str | int):
                row[column.index] = number


def _highest(cells: Sequence[object]) -> object:
    """Not simply the last, as the list may have been sorted. Only those of the last one's series count."""
    if not cells:
        return 0

    def series(cell: object) -> str:
        return as_text(cell).rstrip("0123456789")

    alike = [cell for cell in cells if series(cell) == series(cells[-1])] or cells
    return max(alike, key=lambda cell: (len(as_text(cell)), as_text(cell)))


def _next(number: object) -> Content:
    return int(number) + 1 if isinstance(number, int | float) else following(as_text(number))


def _balance(bookings: Sequence[Booking], column: Column, records: Records) -> None:
    rows = [row for row in records.last(20) if as_text(row.cell("balance")) or _movement(row)]
    steps = [
        (after - before) / _movement(row)
        for previous, row in pairwise(rows)
        if _movement(row)
        and (before := as_amount(previous.cell("balance"))) is not None
        and (after := as_amount(row.cell("balance"))) is not None
    ]
    balance = as_amount(rows[-1].cell("balance")) if rows else Decimal(0)
    from_nothing = balance / _movement(rows[0]) if balance and rows and _movement(rows[0]) else Decimal(not rows)
    direction = round(steps[-1] if steps else from_nothing, 2)
    if balance is None or abs(direction) != 1:  # It follows some rule of its own, and stays empty.
        return
    for row in (row for booking in bookings for row in booking.rows):
        balance += direction * _movement(_as_record(records.layout, row))
        row[column.index] = balance


def _movement(row: Record) -> Decimal:
    sided = (row.amount("debit") or Decimal(0)) - (row.amount("credit") or 0)
    return sided or row.total or Decimal(0)


def _as_record(layout: Layout, row: dict[int, Content]) -> Record:
    cells = (row.get(index, "") for index in range(1, layout.columns[-1].index + 1))
    return Record("", layout, 0, [float(cell) if isinstance(cell, Decimal) else cell for cell in cells])
