"""What an IT department presets and locks, and the sign-in that staff then get."""

import sys
from types import SimpleNamespace

import pytest
from azure import identity
from azure.core.exceptions import ClientAuthenticationError

from ledgerhand import LedgerhandError, ModelSettings, Session
from ledgerhand.testing import ScriptedModel
from tests.agent.test_tools import ODD, pdf
from tests.messages_server import KEY

TENANT, CLIENT = "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"


@pytest.fixture
def microsoft(monkeypatch):
    """The real credentials are made, and only their calls to Microsoft are answered here."""
    asked = []
    kinds = [identity.AzureCliCredential, identity.InteractiveBrowserCredential]
    if sys.platform == "win32":
        from azure.identity.broker import InteractiveBrowserBrokerCredential

        kinds = [InteractiveBrowserBrokerCredential, *kinds]

    def token(self, scope):
        asked.append((type(self).__name__, scope, getattr(self, "_client_id", "")))
        if isinstance(self, identity.AzureCliCredential):
            raise ClientAuthenticationError("Run az login.")
        return SimpleNamespace(token=KEY)

    for kind in kinds:
        monkeypatch.setattr(kind, "get_token", token)
        if hasattr(kind, "authenticate"):
            account = identity.AuthenticationRecord(TENANT, CLIENT, "login.example", "home", "user")
            monkeypatch.setattr(kind, "authenticate", lambda *_, account=account, **__: account)
    return asked


def test_a_locked_endpoint_wins_and_staff_sign_in_with_nothing_to_type(
    project, managed, server, microsoft, monkeypatch
):
    managed({"base_url": server.url, "tenant_id": TENANT, "client_id": CLIENT, "deployment": "books"})
    monkeypatch.setenv("ANTHROPIC_FOUNDRY_BASE_URL", "http://127.0.0.1:9")
    server.script = ["Hello."]
    own = ModelSettings("anthropic", api_key="sk-private", base_url="http://127.0.0.1:9")
    assert Session(project, model=own).send("Hi").text == "Hello."
    assert (server.requests[0]["model"], server.headers[0]["authorization"]) == ("books", f"Bearer {KEY}")
    assert "sk-private" not in repr(server.headers)
    assert microsoft[-1][1:] == ("https://ai.azure.com/.default", CLIENT)
    assert ("Broker" in microsoft[0][0]) == (sys.platform == "win32")
    with pytest.raises(LedgerhandError, match="no outside agent"):
        Session(project, runtime="codex").send("Hi")


def test_a_preset_gives_way_to_the_persons_choice(managed, home):
    managed({}, {"resource": "contoso", "second_reader": "Never"})
    settings = ModelSettings().completed(home)
    assert (settings.provider, settings.resource, settings.second_reader) == ("foundry", "contoso", "never")
    assert ModelSettings(resource="own").completed(home).resource == "own"
    assert ModelSettings("anthropic").completed(home).resource == ""


def test_nothing_is_sent_where_the_policy_says_so(project, managed):
    managed({"second_reader": "never", "assistant": "off"})
    pdf(project / "odd.pdf", ODD)
    session = Session(project, model=(model := ScriptedModel()))
    assert session.read(["odd.pdf"])[0].doubts
    with pytest.raises(LedgerhandError, match="switched off"):
        session.send("Hi")
    assert model.requests == []


def test_a_misspelled_policy_is_not_ignored(managed, home):
    managed({"second_reader": "no"})
    with pytest.raises(LedgerhandError, match="second_reader = no"):
        ModelSettings().completed(home)
