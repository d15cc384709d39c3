"""The model of one session, made when it is first needed."""

from __future__ import annotations

import threading
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ledgerhand.models.messages import Model, ModelError
from ledgerhand.models.settings import NOT_SET_UP, ModelSettings

if TYPE_CHECKING:
    from ledgerhand.job import Job
    from ledgerhand.models.checking import Step


class ModelChoice:
    def __init__(self, home: Path, given: Model | ModelSettings | None, allowed: bool, trace: Path | None) -> None:
        self._home, self._given, self._allowed, self._trace = home, given or ModelSettings(), allowed, trace
        self._window = 0
        self._made: tuple[ModelSettings, Model] | None = None

    def change(self, given: Model | ModelSettings | None, window: int | None) -> None:
        self._given, self._window, self._made = given or self._given, window or self._window, None

    @property
    def settings(self) -> ModelSettings:
        """Looked up each time, so that a change in the app's settings counts at once."""
        return (self._given if isinstance(self._given, ModelSettings) else ModelSettings()).completed(self._home)

    @property
    def second_reader(self) -> str:
        if not self._allowed:
            return "never"
        settings = self.settings
        return settings.second_reader if settings.provider or not isinstance(self._given, ModelSettings) else "never"

    @property
    def model(self) -> Model:
        if not self._allowed:
            raise ModelError("This session was started without a model.")
        if not isinstance(self._given, ModelSettings):
            return self._given
        if not (settings := self.settings).provider:
            raise ModelError(NOT_SET_UP)
        if not self._made or self._made[0] != settings:
            from ledgerhand.models.hosted import HostedModel

            self._made = settings, HostedModel(settings, self._home, self._window, self._trace)
        return self._made[1]

    def warm_up(self) -> None:
        if self._allowed and isinstance(self._given, ModelSettings) and self.settings.provider:
            threading.Thread(target=import_module, args=["anthropic"], name="importing", daemon=True).start()

    def check(self, job: Job) -> list[Step]:
        from ledgerhand.models.checking import check

        return list(check(self.settings, self._home, job, self._window))
