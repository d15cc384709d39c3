"""Measurements, each run as `uv run python -m tests.benchmarks.NAME`. Peers and floors are timed in the same run."""
