"""10,000 text PDFs in one batch: read, booked, and stopped halfway and resumed."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.timing import ledgerhand, scratch
from tests.made_up import made_up


def paper(seed):
    return made_up(100_000 + seed).pdf


def show(label, run):
    print(f"{label:<44}{run.seconds:6.1f} s {run.megabytes:>5} MB", flush=True)
    return run


if __name__ == "__main__":
    with scratch() as folder, ProcessPoolExecutor() as pool:
        for seed, data in enumerate(pool.map(paper, range(10_000), chunksize=100)):
            (part := folder / "in" / str(seed // 1000)).mkdir(parents=True, exist_ok=True)
            (part / f"{seed}.pdf").write_bytes(data)
        reading = "read", folder / "in", "--json", "--no-model"
        show("Read 1,000", ledgerhand("read", folder / "in" / "0", "--json", "--no-model"))
        whole = show("Read 10,000", ledgerhand(*reading))
        with subprocess.Popen([sys.executable, "-m", "ledgerhand", *reading], stdout=subprocess.DEVNULL) as stopped:
            time.sleep(whole.seconds / 2)
            stopped.send_signal(signal.SIGINT)
        assert show("Read them again, after Stop halfway", ledgerhand(*reading)).output == whole.output
        for count, inbox in ((1000, folder / "in" / "0"), (10_000, folder / "in")):
            ledgerhand("new", book := folder / f"{count}.xlsx")
            run = ledgerhand("fill", book, inbox, "--yes", "--json", "--no-model")
            outcomes = run.output.count('"outcome": ')
            booked = run.output.count('"outcome": "booked"')
            show(f"Fill a ledger with {outcomes:,}, of which {booked:,} are ready", run)
