import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: int  # the peak of the largest process
    output: str


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEDGERHAND_HOME"] = str(Path(folder, "home"))
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "DEEPSEEK_"))]:
            del os.environ[name]  # They measure the product without a model.
        yield Path(folder)


def timed(*command):
    """A whole process, started from a small one so that it does not inherit this one's peak."""
    watcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); subprocess.run(sys.argv[1:]);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    done = subprocess.run(
        [sys.executable, "-c", watcher, *map(str, command)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
    )
    output, _, figures = done.stdout.strip().rpartition("\n")
    seconds, megabytes = figures.split()
    return Run(float(seconds), int(megabytes), output or done.stderr[-500:])


def python(code, *arguments, peers=()):
    """With `peers`, in an environment of its own that has those packages."""
    own = (
        ["uv", "run", "--quiet", "--no-project", *(f"--with={peer}" for peer in peers), "python"]
        if peers
        else [sys.executable]
    )
    return timed(*own, "-c", code, *arguments)


def ledgerhand(*arguments):
    return timed(sys.executable, "-m", "ledgerhand", *arguments)


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
