"""Text invoices beside invoice2data, and scans beside RapidOCR's defaults, as whole processes with an empty cache.

For text it is the best of three runs on each side.
"""

from tests.benchmarks.timing import ledgerhand, python, scratch
from tests.made_up import made_up, scanned

PEERS = ["invoice2data", "dateparser"]
INVOICE2DATA = """
import contextlib, pathlib, sys
from invoice2data import extract_data
from invoice2data.extract.loader import read_templates
templates = read_templates()
for path in pathlib.Path(sys.argv[1]).iterdir():
    with contextlib.suppress(Exception):
        extract_data(str(path), templates=templates)
"""
RAPIDOCR = """
import pathlib, sys, rapidocr
ocr = rapidocr.RapidOCR()
for path in pathlib.Path(sys.argv[1]).iterdir():
    ocr(str(path))
"""


def show(label, count, run):
    print(
        f"{label:<14} {count:>5} files {run.seconds:6.1f} s {count / run.seconds:6.1f} a second {run.megabytes:>5} MB"
    )


if __name__ == "__main__":
    with scratch() as folder:
        for count in (100, 1000):
            (texts := folder / str(count)).mkdir()
            for seed in range(count):
                (texts / f"{seed}.pdf").write_bytes(made_up(10_000 + seed).pdf)
            show("Ledgerhand", count, min(ledgerhand("read", texts, "--json", "--no-model") for _ in range(3)))
        show("invoice2data", count, min(python(INVOICE2DATA, texts, peers=PEERS) for _ in range(3)))
        (scans := folder / "scans").mkdir()
        papers = [paper for seed in range(20_000, 20_020) if (paper := made_up(seed)).lines < 20][:15]
        for seed, paper in enumerate(papers):
            (scans / f"{seed}.jpg").write_bytes(scanned(paper.pdf, seed))
        show("Ledgerhand", len(papers), ledgerhand("read", scans, "--json", "--no-model"))
        show("RapidOCR", len(papers), python(RAPIDOCR, scans))
