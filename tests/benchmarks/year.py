"""A year of 2,000 made-up PDF invoices from 80 suppliers, booked month by month into an empty ledger.

A stand-in for the bookkeeper gives each new supplier its account, and settles what is held back from the truth.
"""

import random
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import product

from ledgerhand import Session
from tests.benchmarks.timing import scratch, seconds_of
from tests.books import HEADERS, written
from tests.made_up import made_up
from tests.made_up_wording import COUNTRIES, STEMS, TRADES

COUNT, SUPPLIERS = 2000, 80


def invoices(chance):
    euro = [country for country in COUNTRIES if country[1] == "EUR"]
    suppliers = [
        (f"{stem} {trade} Ltd", chance.choice(euro), 4000 + 10 * chance.randrange(20))
        for stem, trade in chance.sample(list(product(STEMS, TRADES)), SUPPLIERS)
    ]
    for serial in range(COUNT):
        name, country, account = chance.choice(suppliers)
        day = date(2026, 1 + serial * 12 // COUNT, chance.randint(1, 28))
        fixed = {
            "supplier": name,
            "country": country,
            "day": day,
            "number": f"N{70_000 + serial}",
            "buyer": "Harbour Lane Ltd",
        }
        yield made_up(40_000 + serial, **fixed), account


def settled(session, entry, paper, account):
    reading = session.correct(entry.reading, "account", str(account))
    for name, value in paper.fields.items():
        reading = session.correct(reading, name, str(value)) if reading.value(name) != value else reading
    return session.accept(reading, entry.doubts)


def book_month(session, truth):
    """Returns how many invoices needed a touch."""
    batch, touched = session.plan("book.xlsx", session.read(truth)), set()
    for _ in range(5):
        held = [
            e for e in batch.entries if e.outcome == "review" or (e.outcome == "ready" and "account" not in e.coding)
        ]
        if not held:
            break
        touched |= {entry.reading.key for entry in held}
        readings = [
            settled(session, e, *truth[e.reading.source.path]) if e in held else e.reading for e in batch.entries
        ]
        batch = session.plan("book.xlsx", readings)
    assert {entry.outcome for entry in session.book(batch).entries} == {"booked"}
    return len(touched)


if __name__ == "__main__":
    with scratch() as folder:
        (folder / "book.xlsx").write_bytes(written({"S": [HEADERS, ["Total", *[None] * 5, ("=SUM(G1:G1)", 0)]]}))
        session, months, touches = Session(folder), {}, []
        session.save_settings("book.xlsx", replace(session.settings("book.xlsx"), company="Harbour Lane Ltd"))
        year = list(invoices(random.Random(1)))
        for serial, (paper, account) in enumerate(year):
            (file := folder / f"{serial}.pdf").write_bytes(paper.pdf)
            months.setdefault(paper.fields["date"].month, {})[file] = paper, account
        seconds = seconds_of(lambda: touches.extend(book_month(session, truth) for truth in months.values()))
        *rows, total = session.open("book.xlsx").sheets[0].values()[1:]
        wanted = [
            [
                p.fields["date"],
                p.fields["supplier"],
                p.fields["number"],
                a,
                *(float(p.fields[n]) for n in ("net", "tax", "total")),
            ]
            for p, a in year
        ]
        print(f"invoices {sum(paper.fields['total'] for paper, _ in year)}, ledger {round(Decimal(total[-1]), 2)}")
        print(f"rows that differ from the truth: {sum(row != want for row, want in zip(rows, wanted, strict=True))}")
        print(f"no touch: {1 - sum(touches) / COUNT:.1%}; touches by month: {touches}; {seconds:.0f} s")
