"""Starting the Edge, Chrome or Chromium that is installed. None is ever downloaded."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from ledgerhand.errors import LedgerhandError
from ledgerhand.shell.processes import PERSONAL, clean_environment, program

_FOR_A_WINDOW = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR")


@asynccontextmanager
async def launched(visible: bool = False) -> AsyncIterator[Any]:
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        raise LedgerhandError("The web tools need Playwright: install ledgerhand[web].") from None

    options: dict[str, Any] = {
        "headless": not visible,
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),  # Chromium has none for root.
        "env": clean_environment(*PERSONAL, *_FOR_A_WINDOW),
    }
    async with async_playwright() as playwright:
        browser, cause = None, ""
        for place in _places():
            try:
                browser = await playwright.chromium.launch(**place, **options)
                break
            except Error as error:
                cause = str(error).splitlines()[0]
        if browser is None:
            raise LedgerhandError(
                f"No Edge, Chrome or Chromium could be started. Set LEDGERHAND_BROWSER to one. {cause}"
            )
        async with browser:
            yield browser


def _places() -> Iterator[dict[str, Any]]:
    if chosen := os.environ.get("LEDGERHAND_BROWSER"):
        yield {"executable_path": chosen}
        return
    yield from ({"channel": channel} for channel in ("msedge", "chrome"))
    for name in ("chromium", "chromium-browser"):
        with suppress(LedgerhandError):
            yield {"executable_path": program(name)}
