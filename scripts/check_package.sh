#!/bin/sh
# Install the package away from the checkout, from a wheel and from the last commit, and run its self-test each time.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
uv build --quiet --wheel --out-dir . "$root"
for source in ./*.whl "git+file://$root"; do
    uv venv --quiet --clear environment
    uv pip install --quiet --python environment "$source"
    environment/bin/ledgerhand-desktop --self-test
done
