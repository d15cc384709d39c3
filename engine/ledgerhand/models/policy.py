"""What an IT department presets and locks: in the registry on Windows, and in a file elsewhere."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ledgerhand.errors import UnreadableFile

KEY = r"Software\Policies\Ledgerhand"
FILE = Path("/etc/ledgerhand/policy.toml")
_ENDPOINT = ("provider", "resource", "base_url", "region")
_FREE_TEXT = (*_ENDPOINT, "model", "deployment", "tenant_id", "client_id")
_CHOICES = {"second_reader": ("never", "doubt", "always"), "assistant": ("on", "off")}


class Policy(NamedTuple):
    locked: Mapping[str, str]
    preset: Mapping[str, str]  # which the person can change

    @property
    def allows_assistant(self) -> bool:
        return self.locked.get("assistant") != "off"

    @property
    def locks_endpoint(self) -> bool:
        return "provider" in self.locked


def current_policy() -> Policy:
    """A value that is not understood is an error: ignoring it could send what it was meant to keep back."""
    locked, preset = map(_checked, _stored())
    if any(map(locked.get, _ENDPOINT)):  # One part of it left free would lead around the others.
        locked = dict.fromkeys(_ENDPOINT, "") | {"provider": "foundry"} | locked
    return Policy(locked, {"provider": "foundry"} | preset if any(map(preset.get, _ENDPOINT)) else preset)


def _checked(values: Mapping[str, object]) -> dict[str, str]:
    checked = {}
    for name, value in ((name.strip().lower(), str(value).strip()) for name, value in values.items() if name):
        if value and name not in _FREE_TEXT and value.lower() not in _CHOICES.get(name, ()):
            raise UnreadableFile(
                f"The policy for Ledgerhand has {name} = {value}, which is not known. Tell whoever manages this PC."
            )
        if value:
            checked[name] = value.lower() if name in (*_CHOICES, "provider") else value
    return checked


if sys.platform == "win32":

    def _stored() -> list[dict[str, object]]:
        return [_registry_values(KEY), _registry_values(rf"{KEY}\Recommended")]

    def _registry_values(path: str) -> dict[str, object]:
        import winreg

        values: dict[str, object] = {}
        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):  # The PC's count over the user's.
            with suppress(FileNotFoundError), winreg.OpenKey(hive, path) as key:
                found = (winreg.EnumValue(key, at) for at in range(winreg.QueryInfoKey(key)[1]))
                values |= {name.lower(): value for name, value, _ in found}
        return values

else:

    def _stored() -> list[dict[str, object]]:
        try:
            with suppress(FileNotFoundError), FILE.open("rb") as file:
                import tomllib

                table = tomllib.load(file)
                preset = table.pop("recommended", {})
                return [table, preset]
        except (OSError, ValueError) as error:
            raise UnreadableFile(f"{FILE} cannot be read ({error}).") from error
        return [{}, {}]
