"""Which model is used.

A locked policy wins over arguments, those over variables, then the home's .env, what is stored, and a preset.

Nothing here is ever read from a project's folder, so a folder that somebody sent cannot redirect a key.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from ledgerhand.models.messages import ModelError
from ledgerhand.models.policy import current_policy
from ledgerhand.storage import load_record, save_record

PROVIDERS = {
    "anthropic": "Anthropic",
    "foundry": "Microsoft Foundry",
    "bedrock": "Amazon Bedrock",
    "deepseek": "DeepSeek",
    "litellm": "Another, through LiteLLM",
}
NOT_SET_UP = "No model is set up. Choose a provider in the app's settings, or set ANTHROPIC_API_KEY."
_VERSION = 2  # 1 has no expert_model
_VAULT = "Ledgerhand"
_DEFAULT_MODELS = {"deepseek": "deepseek-chat", "bedrock": "anthropic.claude-sonnet-5-6", "litellm": ""}
_SONNET, _HAIKU, _OPUS = "claude-sonnet-5-6", "claude-haiku-5-5", "claude-opus-5-6"
# A provider's variables count for that provider alone, so that no key goes to another's address.
_VARIABLES = {
    "foundry": {
        "api_key": "ANTHROPIC_FOUNDRY_API_KEY",
        "resource": "ANTHROPIC_FOUNDRY_RESOURCE",
        "base_url": "ANTHROPIC_FOUNDRY_BASE_URL",
        "model": "ANTHROPIC_MODEL",
    },
    "anthropic": {"api_key": "ANTHROPIC_API_KEY", "base_url": "ANTHROPIC_BASE_URL", "model": "ANTHROPIC_MODEL"},
    "deepseek": {"api_key": "DEEPSEEK_API_KEY"},
    "bedrock": {"region": "AWS_REGION", "model": "ANTHROPIC_MODEL"},
}


@dataclass(frozen=True)
class ModelSettings:
    """What is empty is taken from the next source, and at last from the provider's defaults."""

    provider: str = ""  # a key of PROVIDERS; empty where no model is set up
    model: str = ""
    cheap_model: str = ""  # for compaction
    deployment: str = ""  # Foundry's name for the model, where that differs
    base_url: str = ""
    resource: str = ""  # Foundry's
    region: str = ""  # Bedrock's
    tenant_id: str = ""
    client_id: str = ""
    thinking: str = ""
    effort: str = ""
    second_reader: Literal["", "never", "doubt", "always"] = ""
    api_key: str = field(default="", repr=False)
    expert_model: str = ""  # for sub-agents that ask for one

    @classmethod
    def stored(cls, home: Path) -> "ModelSettings":
        return cls(**load_record(home / "model.json", _VERSION) or {})

    def save(self, home: Path) -> None:
        """The key goes to the system's vault, and only where one is given."""
        if self.api_key:
            with _vault() as vault:
                vault.set_password(_VAULT, self.provider, self.api_key)
        save_record(
            home / "model.json", _VERSION, {name: value for name, value in asdict(self).items() if name != "api_key"}
        )

    def completed(self, home: Path, with_stored: bool = True) -> "ModelSettings":
        stored, variables = self.stored(home) if with_stored else ModelSettings(), _variables(home)
        hinted = (
            name
            for name, own in _VARIABLES.items()
            if any(variables.get(own.get(key, "")) for key in ("api_key", "resource"))
        )
        locked, preset = current_policy()
        wished = (
            self.provider
            or stored.provider
            or next(hinted, "anthropic" if self.api_key else preset.get("provider", ""))
        )
        provider = locked.get("provider") or wished
        # What was given for another provider, its key above all, does not go to the locked one.
        own = self if wished in ("", provider) else ModelSettings(second_reader=self.second_reader)
        if provider and provider not in PROVIDERS:
            raise ModelError(f"There is no provider {provider}. There are {', '.join(PROVIDERS)}.")
        model = _DEFAULT_MODELS.get(provider, _SONNET)
        chosen: dict[str, Any] = {"model": model, "second_reader": "doubt"}
        from_variables = {name: variables.get(variable) for name, variable in _VARIABLES.get(provider, {}).items()}
        fitting = (source for source in (preset, asdict(stored)) if source.get("provider") in (None, "", provider))
        for source in (*fitting, from_variables, asdict(own)):
            chosen |= {name: value for name, value in source.items() if value}
        chosen |= locked
        chosen.pop("assistant", None)
        has_all = provider == "anthropic" and not chosen.get("base_url")
        chosen.setdefault("cheap_model", _HAIKU if has_all else chosen["model"])
        chosen.setdefault("expert_model", _OPUS if has_all else chosen["model"])
        chosen["provider"] = provider
        return replace(own, **chosen)

    def key(self) -> str:
        if self.api_key:
            return self.api_key
        try:
            with _vault() as vault:
                return str(vault.get_password(_VAULT, self.provider) or "")
        except ModelError:
            return ""  # With no vault, no key was ever stored.

    def forget_key(self) -> None:
        with _vault() as vault:
            if vault.get_password(_VAULT, self.provider):
                vault.delete_password(_VAULT, self.provider)


def _variables(home: Path) -> Mapping[str, str | None]:
    if not (home / ".env").is_file():
        return os.environ
    from dotenv import dotenv_values

    return {**dotenv_values(home / ".env", encoding="utf-8-sig"), **os.environ}


@contextmanager
def _vault() -> Iterator[Any]:
    import keyring

    try:
        yield keyring
    except Exception as error:  # Each system's vault has errors of its own.
        raise ModelError(
            f"The system's vault for keys cannot be used ({error}). Set the key as a variable instead."
        ) from error
