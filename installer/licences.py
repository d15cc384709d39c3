"""The licences of everything that is shipped, as one text."""

import re
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path

_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_LEFT_OUT = ("pyinstaller-hooks-contrib", "altgraph", "pefile", "setuptools")  # They only build it.


def licences(environment: Path) -> str:
    found = distributions(path=[str(environment / "Lib" / "site-packages")])
    shipped = sorted((one for one in found if one.name.lower() not in _LEFT_OUT), key=lambda one: one.name.lower())
    return "\n\n".join(map(_section, shipped))


def _section(package: Distribution) -> str:
    facts = package.metadata
    classed = [line.rpartition(" :: ")[2] for line in facts.get_all("Classifier", ()) if line.startswith("License")]
    name = facts.get("License-Expression") or " OR ".join(classed) or (facts.get("License") or "").partition("\n")[0]
    # PyInstaller's own exception lets its loader go with any program.
    if package.name != "pyinstaller" and all(re.search(r"(?<!L)GPL", option) for option in name.split(" OR ")):
        sys.exit(f"{package.name} is under {name}, and must not be shipped.")
    files = (file for file in package.files or () if _NOTICE.match(file.name) and file.suffix not in (".py", ".pyc"))
    texts = [file.locate().read_text("utf-8", "replace") for file in files if "pro" not in file.parts]
    return "\n\n".join([f"{'=' * 79}\n{package.name} {package.version}: {name}\n{'=' * 79}", *texts])
