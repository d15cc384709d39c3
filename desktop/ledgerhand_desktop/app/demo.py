"""A fresh copy of the demo project."""

import shutil
from importlib.resources import as_file, files
from itertools import count
from pathlib import Path

INBOX = "Inbox"


def new_demo(parent: Path) -> Path:
    """Never over an earlier one, in which the person may have left something."""
    folder = next(path for number in count(1) if not (path := parent / f"Demo {number}".removesuffix(" 1")).exists())
    with as_file(files("ledgerhand_resources") / "demo") as source:
        shutil.copytree(source, folder, copy_function=shutil.copyfile)
    return folder
