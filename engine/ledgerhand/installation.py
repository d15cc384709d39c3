"""Whether the parts that load only on demand are all there. An installer can lose one without any other sign."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from ledgerhand.changes import Limits
from ledgerhand.job import Job
from ledgerhand.models import ModelSettings
from ledgerhand.models.checking import Step
from ledgerhand.session import Session
from ledgerhand.shell import processes


def check_installation() -> Iterator[Step]:
    """Nothing here uses the network."""
    steps: dict[str, Callable[[], object]] = {
        "The model's client": _model_client,
        "Sign-in": partial(_load, "azure.identity keyring cryptography.fernet dotenv"),
        "Documents": partial(_load, "docx pptx olefile pi_heif zxingcpp pytesseract stdnum.de.vat rapidfuzz.process"),
        "The terminal": partial(_load, "rich.progress rich.table prompt_toolkit"),
        "MCP and skills": partial(_load, "ledgerhand.integrations.mcp_server mcp.client.streamable_http yaml"),
        **(
            {"Windows": partial(_load, "xlwings azure.identity.broker keyring.backends.Windows")}
            if sys.platform == "win32"
            else {}
        ),
        "Python scripts": _script,
        "Commands": _command,
    }
    if getattr(sys, "frozen", False) or find_spec("playwright"):  # For the library it is an extra.
        steps["The browser's driver"] = _driver
    for name, step in steps.items():
        try:
            step()
        except Exception as error:  # noqa: BLE001 - Any can mean a missing file.
            yield Step(name, False, f"{type(error).__name__}: {error}")
        else:
            yield Step(name, True, "it loads")


def _load(modules: str) -> None:
    for name in modules.split():
        import_module(name)


def _model_client() -> None:
    from ledgerhand.models.providers import client_for
    from ledgerhand.models.sign_in import SignIn

    settings = ModelSettings("anthropic", api_key="none", base_url="http://127.0.0.1:9")
    _ = client_for(settings, SignIn(settings, Path())).messages, import_module("genai_prices")


def _script() -> None:
    with tempfile.TemporaryDirectory() as folder, Session(folder, limits=Limits(write_paths=[])) as session:
        if "42" not in (said := session.call_tool("run_python", {"code": "6 * 7"}).text):
            raise RuntimeError(said)


def _command() -> None:
    shell = ["cmd", "/d", "/c"] if sys.platform == "win32" else ["sh", "-c"]
    command = [processes.program(shell[0]), *shell[1:], "exit 7"]
    if (outcome := processes.run(command, Path(), processes.clean_environment(), 60, Job())).status != 7:
        raise RuntimeError(outcome.output)


def _driver() -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        _ = playwright.chromium.name
