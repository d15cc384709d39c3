"""The Windows that is built for: this one, or Wine."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
ON_WINDOWS = sys.platform == "win32"
PYTHON_VERSION = "3.12"


def named(path: Path) -> str:
    """The path as a Windows program knows it."""
    return str(path) if ON_WINDOWS else "Z:" + str(path).replace("/", "\\")


def run(program: Path | str, *arguments: object, check: bool = True, **options) -> subprocess.CompletedProcess:
    """Run a Windows program. Elsewhere, WINE is the command that does so."""
    wine = [] if ON_WINDOWS else shlex.split(os.environ.get("WINE", "wine"))
    words = [named(word) if isinstance(word, Path) else str(word) for word in arguments]
    return subprocess.run([*wine, str(program), *words], check=check, **options)


def environment(name: str, *groups: str) -> Path:
    """A fresh one with Ledgerhand's wheel and the locked packages. Returns its python.exe."""
    base = sys.executable if ON_WINDOWS else os.environ.get("WINDOWS_PYTHON")
    if not base:
        sys.exit(f"Set WINDOWS_PYTHON to the python.exe of a Python {PYTHON_VERSION} for Windows.")
    folder, wanted, wheels = BUILD / name, BUILD / f"{name}.txt", BUILD / "wheel"
    BUILD.mkdir(exist_ok=True)
    run(base, "-m", "venv", "--clear", "--without-pip", folder)
    _uv("export", "--locked", "--no-emit-project", "--no-default-groups", *groups, "--output-file", wanted)
    _uv("build", "--wheel", "--clear", "--out-dir", wheels)
    foreign = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION] * (not ON_WINDOWS)
    install = [
        "pip",
        "install",
        *foreign,
        "--no-deps",
        "--no-compile-bytecode",
        "--target",
        folder / "Lib" / "site-packages",
    ]
    _uv(*install, "--require-hashes", "--requirements", wanted)
    _uv(*install, *wheels.glob("*.whl"))
    shutil.copy(folder / "Lib" / "site-packages" / "bin" / "monty.exe", folder / "Scripts")  # where it is looked for
    return folder / "Scripts" / "python.exe"


def _uv(*arguments: object) -> None:
    subprocess.run(["uv", "--quiet", *map(str, arguments)], cwd=ROOT, check=True)
