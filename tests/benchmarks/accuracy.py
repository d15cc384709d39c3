"""How well made-up invoices are read, as text and as scans."""

from ledgerhand import Session
from tests.benchmarks.timing import scratch
from tests.made_up import MEASURED, made_up, scanned


def measure(label, folder, papers):
    readings = {reading.source.path.stem: reading for reading in Session(folder).read(["."])}
    right = through = silent = 0
    for name, paper in papers.items():
        reading = readings[name]
        wrong = [
            field
            for field, value in paper.fields.items()
            if value not in (reading.value(field), f"{reading.value(field)}.")
        ]
        right += 1 - len(wrong) / len(paper.fields)
        through += reading.status == "ready" and not wrong
        silent += reading.status == "ready" and any(field in reading.fields for field in wrong)
    print(
        f"{label}: {len(papers)} invoices, {right / len(papers):.1%} of fields, {through / len(papers):.1%} "
        f"straight through, {silent} wrong yet ready"
    )


if __name__ == "__main__":
    with scratch() as folder:
        (texts := folder / "text").mkdir()
        (scans := folder / "scan").mkdir()
        papers = {str(seed): made_up(seed, MEASURED) for seed in range(30_000, 30_500)}
        short = dict([(name, paper) for name, paper in papers.items() if paper.lines < 20][:60])
        for name, paper in papers.items():
            (texts / f"{name}.pdf").write_bytes(paper.pdf)
            if name in short:
                (scans / f"{name}.jpg").write_bytes(scanned(paper.pdf, int(name)))
        measure("text", texts, papers)
        measure("scans", scans, short)
