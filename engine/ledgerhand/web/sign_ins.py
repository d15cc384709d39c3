"""A site's cookies after the person has signed in: encrypted with a key in the system's vault, and kept for 30 days."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledgerhand.storage import load_record, save_record

KEEP_DAYS = 30
_VERSION = 1
_KEY = "Ledgerhand", "web sign-ins"


class SignIns:
    def __init__(self, store: Path) -> None:
        self._folder = store / "sign-ins"

    def keep(self, site: str, cookies: Sequence[Any]) -> bool:
        """False where there is no vault. Nothing is stored then."""
        if cipher := _cipher(create=True):
            sealed = cipher.encrypt(json.dumps(cookies).encode()).decode()
            save_record(self._file(site), _VERSION, {"site": site, "cookies": sealed})
        return bool(cipher)

    def cookies(self) -> dict[str, list[Any]]:
        """By site. What is too old, or no longer opens, is removed."""
        from cryptography.fernet import InvalidToken

        files, found = list(self._folder.glob("*.json")), {}
        cipher: Any = _cipher(create=False) if files else None
        for file in files if cipher else ():
            record = load_record(file, _VERSION) or {}
            try:
                found[record["site"]] = json.loads(cipher.decrypt(record["cookies"], KEEP_DAYS * 86_400))
            except (InvalidToken, LookupError):
                file.unlink(missing_ok=True)
        return found

    def forget(self, site: str | None = None) -> None:
        for file in [self._file(site)] if site else self._folder.glob("*.json"):
            file.unlink(missing_ok=True)

    def _file(self, site: str) -> Path:
        return self._folder / f"{hashlib.sha256(site.encode()).hexdigest()[:24]}.json"


def _cipher(create: bool) -> Any:
    import keyring
    from cryptography.fernet import Fernet

    with suppress(Exception):  # Each system's vault has errors of its own.
        if create and not keyring.get_password(*_KEY):
            keyring.set_password(*_KEY, Fernet.generate_key().decode())
        return Fernet(keyring.get_password(*_KEY) or "")
    return None
