"""Compile the wording in resources/ledgerhand_resources/translations to Qt's files, and list what it lacks."""

import ast
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from ledgerhand.invoices import FIELDS
from ledgerhand.ledger import ROLES
from ledgerhand_desktop.bridge.sentences import patterns

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "resources" / "ledgerhand_resources" / "translations"
LANGUAGES = ("fr", "de")
_TEXT_ARGUMENTS = {"tr": slice(1), "plural": slice(1, 3)}


def texts() -> Iterator[str]:
    """All that the window can translate."""
    for file in sorted((ROOT / "desktop").rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _TEXT_ARGUMENTS:
                arguments = node.args[_TEXT_ARGUMENTS[node.func.id]]
                yield from (str(argument.value) for argument in arguments if isinstance(argument, ast.Constant))
    yield from (
        *(field.label for field in FIELDS.values()),
        *ROLES.values(),
        *patterns()["sentences"],
        *patterns()["phrases"],
    )


def wording() -> dict[str, list[str]]:
    return tomllib.loads((FOLDER / "wording.toml").read_text("utf-8")) | patterns()["sentences"] | patterns()["phrases"]


if __name__ == "__main__":
    known = wording()
    for at, language in enumerate(LANGUAGES):
        messages = "".join(
            f"<message><source>{escape(text)}</source><translation>{escape(own[at])}</translation></message>"
            for text, own in known.items()
        )
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "own.ts")
            source.write_text(
                f'<TS language="{language}"><context><name>Ledgerhand</name>{messages}</context></TS>', "utf-8"
            )
            program = Path(sys.executable).with_name("pyside6-lrelease")
            subprocess.run([program, "-silent", source, "-qm", FOLDER / f"ledgerhand_{language}.qm"], check=True)
    print(*(text for text in dict.fromkeys(texts()) if text not in known), sep="\n")
