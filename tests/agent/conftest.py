import pytest

from ledgerhand import Limits, ModelSettings, Session
from ledgerhand.models import hosted
from ledgerhand.testing import ScriptedModel, ScriptedUI, call
from tests.books import plain_ledger
from tests.messages_server import KEY, MessagesServer


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "project").mkdir()
    plain_ledger(folder / "costs.xlsx")
    return folder


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(hosted, "PAUSES", (0.01, 0.01, 0.01))
    with MessagesServer() as running:
        yield running


@pytest.fixture
def hosted_session(project, server):
    """A session whose real client talks to the loopback server."""

    def make(ui=None, settings=None, **options):
        chosen = {"provider": "anthropic", "api_key": KEY, "base_url": server.url} | (settings or {})
        return Session(project, ui or ScriptedUI(otherwise=True), model=ModelSettings(**chosen), **options)

    return make


@pytest.fixture
def use(project):
    """Has a model call one tool, and returns what it was told."""

    def run(tool, /, ui=None, limits=None, **arguments):
        model = ScriptedModel(call(tool, **arguments), "Done.")
        result = Session(project, ui or ScriptedUI(otherwise=True), model=model, limits=limits or Limits()).send("Go")
        assert result.status == "completed"
        return model.results[0]

    return run
