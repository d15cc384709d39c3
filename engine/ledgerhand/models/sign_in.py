"""Microsoft sign-in: the Windows account, else `az login`, else the sign-in page once.

DefaultAzureCredential is avoided: it tries secrets in the environment and a metadata address first.
"""

import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ledgerhand.models.messages import ModelError
from ledgerhand.models.settings import ModelSettings
from ledgerhand.storage import load_record, save_record

SCOPE = "https://ai.azure.com/.default"
_VERSION = 1


class SignIn:
    def __init__(self, settings: ModelSettings, home: Path, window: int = 0) -> None:
        """`window` is the handle of the window that a sign-in dialog belongs to."""
        self._settings, self._window = settings, window
        self._file = home / "account.json"
        self._credential: Any = None
        self._lock = threading.Lock()

    def token(self) -> str:
        """Blocks, for as long as the person takes where they have to sign in."""
        from azure.core.exceptions import AzureError

        with self._lock:
            failures = []
            for credential in [self._credential] if self._credential else self._ways():
                try:
                    if not self._credential and hasattr(credential, "authenticate") and not self._file.exists():
                        save_record(
                            self._file, _VERSION, {"account": credential.authenticate(scopes=[SCOPE]).serialize()}
                        )
                    token: str = credential.get_token(SCOPE).token
                except (AzureError, ValueError) as error:
                    failures.append(str(error).splitlines()[0][:200])
                else:
                    self._credential = credential
                    return token
            self._credential = None
        raise ModelError(f"Signing in to Microsoft failed. {' '.join(failures)}")

    def sign_out(self) -> None:
        self._file.unlink(missing_ok=True)
        self._credential = None

    def _ways(self) -> Iterator[Any]:
        from azure import identity

        names = {name: value for name in ("tenant_id", "client_id") if (value := getattr(self._settings, name))}
        record = load_record(self._file, _VERSION)
        account = identity.AuthenticationRecord.deserialize(record["account"]) if record else None
        options = names | {
            "authentication_record": account,
            "cache_persistence_options": identity.TokenCachePersistenceOptions(name="ledgerhand"),
        }
        if sys.platform == "win32":
            from azure.identity.broker import InteractiveBrowserBrokerCredential

            yield InteractiveBrowserBrokerCredential(
                parent_window_handle=self._window, use_default_broker_account=True, **options
            )
        yield identity.AzureCliCredential(tenant_id=self._settings.tenant_id)
        yield identity.InteractiveBrowserCredential(**options)
