"""Run the tests on Windows Python, against the built wheel. Arguments go to pytest."""

import sys

from target import ROOT, environment, run

python = environment("testing", "--group=dev", "--extra=runtimes", "--extra=langgraph", "--extra=pydantic-ai")
run(python, "-m", "compileall", "-qq", "-j0", python.parents[1] / "Lib", check=False)
sys.exit(run(python, "-m", "pytest", "-p", "no:cacheprovider", *sys.argv[1:], check=False, cwd=ROOT).returncode)
