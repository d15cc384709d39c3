"""The dialog that sets up a model, signs in, and tests the connection."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from ledgerhand.job import Job
from ledgerhand.models import PROVIDERS, ModelSettings
from ledgerhand.models.checking import Step, check
from ledgerhand.models.policy import current_policy
from ledgerhand.models.sign_in import SignIn
from ledgerhand.storage import default_home
from ledgerhand_desktop.bridge.wording import engine_word, tr
from ledgerhand_desktop.bridge.worker import Worker
from ledgerhand_desktop.widgets.dialog import Dialog, choice, form
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import Button

_ONLY_FOR = {
    "resource": "foundry",
    "deployment": "foundry",
    "tenant_id": "foundry",
    "client_id": "foundry",
    "region": "bedrock",
}


class ModelDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        text = tr(
            "Booking needs no model. With one, there is the assistant, and a second reader for invoices in doubt."
        )
        super().__init__(parent, tr("Model"), text, width=40)
        self._home = default_home()
        self._locked, preset = current_policy()
        stored = ModelSettings.stored(self._home)
        managed: dict[str, Any] = {**({} if stored.provider else preset), **self._locked}
        self._stored = stored = replace(
            stored, **{name: value for name, value in managed.items() if name != "assistant"}
        )
        self._job = job = Job()
        self._worker = Worker(self, interrupt=job.stop)
        self.provider = choice(
            {"": tr("None")} | {key: engine_word(name) for key, name in PROVIDERS.items()}, stored.provider
        )
        efforts = {
            "low": tr("Low"),
            "medium": tr("Medium"),
            "high": tr("High"),
            "xhigh": tr("Very high"),
            "max": tr("Most"),
        }
        self.effort = choice({"": tr("The model's own")} | efforts, stored.effort)
        labels = {
            "api_key": tr("Key"),
            "model": tr("Model"),
            "resource": tr("Resource"),
            "deployment": tr("Deployment"),
            "tenant_id": tr("Tenant ID"),
            "client_id": tr("Client ID"),
            "region": tr("Region"),
            "base_url": tr("Address"),
        }
        self.lines = {name: QLineEdit(getattr(stored, name), placeholderText=tr("Optional")) for name in labels}
        self.lines["resource"].setPlaceholderText(tr("Its name in Azure"))
        self.lines["region"].setPlaceholderText("eu-central-1")
        self.lines["api_key"].setEchoMode(QLineEdit.EchoMode.Password)
        self.lines["api_key"].setPlaceholderText(tr("Leave empty to keep the stored key"))
        self._form = form(
            (tr("Provider"), self.provider),
            *((labels[n], line) for n, line in self.lines.items()),
            (tr("Effort"), self.effort),
        )
        self.test_button = Button("", self._test)
        self._extra = extra = self.test_button, Button(tr("Sign out"), self._sign_out)
        self.lay_out(
            self._form,
            yes=tr("Save"),
            run=lambda: self.accept_after(lambda: self._chosen().save(self._home)),
            extra=extra,
        )
        self.provider.currentIndexChanged.connect(self._on_provider)
        self.finished.connect(self._worker.close)
        self._show_rows()
        for name, widget in {"provider": self.provider, **self.lines}.items():
            widget.setEnabled(name not in self._locked)
        if self._locked:
            self.notice.say(tr("Some of this is set by whoever manages this PC."), Tone.MUTED)

    def _chosen(self) -> ModelSettings:
        typed: dict[str, Any] = {name: line.text().strip() for name, line in self.lines.items()}
        return replace(self._stored, provider=self.provider.currentData(), effort=self.effort.currentData(), **typed)

    def _on_provider(self) -> None:
        """One provider's key must not go to the address of the one before."""
        for name, line in self.lines.items():
            line.setText(self._locked.get(name, ""))
        self._show_rows()

    def _show_rows(self) -> None:
        provider = self.provider.currentData()
        for name, line in self.lines.items():
            self._form.setRowVisible(line, bool(provider) and _ONLY_FOR.get(name, provider) == provider)
        for button in self._extra:
            button.setVisible(bool(provider))
        self._form.setRowVisible(self.effort, bool(provider))
        self.test_button.setText(tr("Sign in with your Windows account") if provider == "foundry" else tr("Test"))

    def _test(self) -> None:
        def done(steps: list[Step]) -> None:
            lines = (f"{engine_word(step.name)}: {step.text}" for step in steps)
            self.notice.say("\n".join(lines), Tone.GOOD if steps[-1].passed else Tone.BAD)

        chosen, home, job, window = self._chosen(), self._home, self._job, int(self.winId())
        self.notice.say(tr("Calling the model…"), Tone.MUTED)
        self._worker.submit(
            lambda: list(check(chosen.completed(home, with_stored=False), home, job, window)),
            done,
            lambda error: self.notice.say(str(error), Tone.BAD),
            topic="test",
        )

    def _sign_out(self) -> None:
        def forget() -> None:
            SignIn(chosen, home).sign_out()
            chosen.forget_key()

        chosen, home = self._chosen(), self._home
        self._worker.submit(
            forget,
            lambda _: self.notice.say(tr("The stored key and account are forgotten."), Tone.GOOD),
            lambda error: self.notice.say(str(error), Tone.BAD),
        )
