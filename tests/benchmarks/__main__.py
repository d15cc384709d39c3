"""Every benchmark, one after the other. It takes about 25 minutes. On Linux, run it under `xvfb-run`."""

import subprocess
import sys

for name in ("doors", "reading", "appending", "large_batch", "window", "assistant", "accuracy", "year"):
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
