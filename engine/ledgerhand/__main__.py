"""`python -m ledgerhand`."""

from ledgerhand.cli import run

run()
