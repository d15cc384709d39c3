"""Build dist/Ledgerhand-VERSION-setup.exe from the lock file, on Windows or through Wine."""

import argparse
import io
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import signing
from licences import licences
from target import BUILD, ROOT, environment, run

HERE = ROOT / "installer"
APP = BUILD / "app" / "Ledgerhand"
PROGRAMS = ("ledgerhand-desktop.exe", "ledgerhand.exe")
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def package(signed: bool) -> Path:
    for name in PROGRAMS if signed else ():
        signing.sign(APP / name)
    setup = _wrap(signed)
    if signed:
        signing.sign(setup)
    return setup


def freeze() -> None:
    python = environment("freezing", "--group=installer", "--extra=web")
    _draw_icon(BUILD / "app.ico")
    where = ["--distpath", APP.parent, "--workpath", BUILD / "pyinstaller"]
    run(python, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", *where, HERE / "ledgerhand.spec")
    own = (BUILD / "python-licence.txt").read_text("utf-8")
    (APP / "licences.txt").write_text(f"{licences(python.parents[1])}\n\nPython\n\n{own}", "utf-8")


def _wrap(signed: bool) -> Path:
    setup = ROOT / "dist" / f"Ledgerhand-{VERSION}-setup{'' if signed else '-unsigned'}.exe"
    setup.parent.mkdir(exist_ok=True)
    size = sum(file.stat().st_size for file in APP.rglob("*")) // 1024
    facts = {"VERSION": VERSION, "APP": APP, "ICON": BUILD / "app.ico", "SETUP": setup, "KILOBYTES": size}
    facts |= {"PYTHON": sys.executable, "SIGNER": HERE / "signing.py"} if signed else {}
    program = shutil.which("makensis") or Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    defined = [f"-D{name}={value}" for name, value in facts.items()]
    subprocess.run([program, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defined, HERE / "setup.nsi"], check=True)
    return setup


def _draw_icon(file: Path) -> None:
    from PIL import Image
    from PySide6.QtCore import QBuffer, QSize
    from PySide6.QtGui import QImageReader

    reader, drawn = QImageReader(str(ROOT / "resources" / "ledgerhand_resources" / "icons" / "app.svg")), QBuffer()
    reader.setScaledSize(QSize(256, 256))
    reader.read().save(drawn, "PNG")
    Image.open(io.BytesIO(drawn.data().data())).save(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unsigned", action="store_true", help="for a trial; its name says so")
    unsigned = parser.parse_args().unsigned
    if not (unsigned or signing.has_certificate()):
        sys.exit("A release needs a certificate: see docs/deployment.md. For a trial, add --unsigned.")
    freeze()
    print(package(signed=not unsigned))
