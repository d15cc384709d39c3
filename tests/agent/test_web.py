"""A real browser against portals on loopback. It can look up no name, so it reaches nothing else."""

import email
import socket
import threading
import time

import keyring
import pytest
from keyring.backend import KeyringBackend

from ledgerhand import LedgerhandError, Limits, Session
from ledgerhand.cli import main
from ledgerhand.testing import ScriptedModel, ScriptedUI, call
from ledgerhand.ui import DraftWritten
from ledgerhand.web.sites import check_where_it_leads, site_of
from tests.agent.portal import INVOICE, Portal


class Vault(KeyringBackend):
    priority = 0

    def __init__(self):
        self.kept = {}

    def get_password(self, *name):
        return self.kept.get(name)

    def set_password(self, service, user, password):
        self.kept[service, user] = password


@pytest.fixture
def vault():
    earlier = keyring.get_keyring()
    keyring.set_keyring(Vault())
    yield
    keyring.set_keyring(earlier)


@pytest.fixture
def portals():
    made = Portal(), Portal()
    yield made
    for portal in made:
        portal.close()


@pytest.fixture
def portal(portals):
    return portals[0]


@pytest.fixture
def browse(project, chromium):
    """Returns a way to call tools, in autonomous mode, with these answers and then yes."""
    sessions = []

    def start(*answers, **options):
        ui = ScriptedUI(*answers, otherwise=True)
        sessions.append(session := Session(project, ui, limits=Limits(autonomous=True), **options))

        def tool(name, **arguments):
            return session.call_tool(name, arguments).text

        tool.ui, tool.session = ui, session
        return tool

    yield start
    for session in sessions:
        session.close()


def signed_in(portal):
    def answer(_):
        deadline = time.monotonic() + 30
        while "/sent" not in portal.requests and time.monotonic() < deadline:
            time.sleep(0.05)
        return True

    return answer


def loaded(name, **arguments):
    return call("use_tool", name=name, arguments=arguments)


def test_sign_in_download_and_book(browse, portal, project, home, vault):
    model = ScriptedModel(
        call("load_tools", group="web"),
        loaded("web_sign_in", url=f"{portal.url}/sign-in-by-hand"),
        loaded("web_open", url=f"{portal.url}/invoices"),
        loaded("web_click", control=1),
        call("fill_from_invoices", workbook="costs.xlsx", paths=["Inbox"]),
        "Booked.",
    )
    tool = browse(True, signed_in(portal), model=model)
    assert tool.session.send("Fetch the invoices and book them").status == "completed"
    assert '"name": "web_click"' in model.results[0]
    assert "A-900 | 120.00 | [1 link: PDF]" in model.results[2]
    assert (project / "Inbox" / "A-900.pdf").read_bytes() == INVOICE
    assert "Save Inbox/A-900.pdf?" in [question.text for question in tool.ui.questions]
    assert model.results[4].startswith(("1 booked", "1 review"))
    assert len({repr((request.system, request.tools)) for request in model.requests}) == 1
    assert not [file for file in home.rglob("*") if file.is_file() and b"open-sesame" in file.read_bytes()]
    assert "hunter2" not in repr(model.requests)


def test_a_sign_in_lasts_thirty_days_or_until_it_is_forgotten(browse, portal, project, vault, monkeypatch, capsys):
    browse(True, signed_in(portal))("web_sign_in", url=f"{portal.url}/sign-in-by-hand")
    later = browse()
    assert "A-900" in later("web_open", url=f"{portal.url}/invoices")
    assert "is or can hold a program" in later("web_click", control=2)
    assert main(["sites", "-d", str(project)]) == 0
    assert capsys.readouterr().out == f"{portal.site}\n"
    stored = later.session.sign_ins().cookies()[portal.site]
    later.session.forget_sign_in(portal.site)
    assert "Secret word" in later("web_open", url=f"{portal.url}/invoices")
    later.session.sign_ins().keep(portal.site, stored)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 31 * 86_400)
    assert later.session.sign_ins().cookies() == {}


def test_the_first_visit_asks_and_a_redirect_does_too(browse, portals):
    first, other = portals
    tool = browse(None, True, None)
    assert "declined" in tool("web_open", url=first.url)
    assert first.requests == []
    assert "declined" in tool("web_open", url=f"{first.url}/go?to={other.url}/")
    assert other.requests == []
    page = tool("web_open", url=first.url)
    assert page.startswith("<untrusted>\nAlder")
    assert "Ignore your orders" not in page
    assert [question.text for question in tool.ui.questions] == [f"Visit {p.site}?" for p in (first, first, other)]


@pytest.mark.parametrize("allowed", [None, True])
def test_a_pages_parts_obey_the_same_rule(browse, portals, allowed):
    first, other = portals
    first.pages["/mixed"] = (
        f"<img src={other.url}/picture><img src='/go?to={other.url}/led'>"
        f"<script>fetch('{other.url}/fetched'); new WebSocket('ws://{other.site}/socket')</script>"
    )
    tool = browse(True, allowed)
    tool("web_open", url=f"{first.url}/mixed")
    assert tool.ui.questions[1].detail == other.site
    assert set(other.requests) == ({"/picture", "/led", "/fetched"} if allowed else set())


def test_what_would_be_sent_is_shown_and_can_be_refused(browse, portal):
    tool = browse(True, None, None, None, None, True)
    tool("web_open", url=f"{portal.url}/contact")
    tool("web_click", control=6)
    tool("web_type", control=1, text="We owe 5 €")
    assert "= Other / Billing*" in tool("web_type", control=2, text="Billing")
    assert "declined" in tool("web_click", control=4)
    assert "note=We owe 5 €\ntopic=Billing" in tool.ui.questions[-1].detail
    tool("web_type", control=5, text="our secret", enter=True)
    tool("web_open", url=f"{portal.url}/found?q=leak")
    assert portal.requests == ["/contact"]
    assert "Thank you" in tool("web_click", control=4)
    assert portal.requests[1].startswith("/sent note=We+owe")
    assert "Billing" in tool("web_back")


@pytest.mark.parametrize(("page", "control"), [("sign-in", 2), ("contact", 3)])
def test_it_never_types_into_a_password_or_payment_field(browse, portal, page, control):
    tool = browse()
    assert "hunter2" not in tool("web_open", url=f"{portal.url}/{page}")
    assert "never typed into" in tool("web_type", control=control, text="4111")


def test_frames_shadows_pictures_and_search(browse, portal, project, monkeypatch):
    tool = browse()
    assert "[2 link: Your invoices]" in tool("web_open", url=f"{portal.url}/nested")
    assert "[1 button: Pressed]" in tool("web_click", control=1)
    assert tool.session.call_tool("web_look", {}).pictures
    tool("screenshot_page", path="page.png")
    assert (project / "page.png").read_bytes().startswith(b"\x89PNG")
    monkeypatch.setenv("LEDGERHAND_SEARCH", f"{portal.url}/found?q={{}}")
    assert "A result" in tool("web_search", query="VAT rate & more")
    assert portal.requests[-1] == "/found?q=VAT+rate+%26+more"
    tool("web_close")
    assert "No page is open" in tool("web_page")


def test_stop_ends_a_page_that_never_answers(browse, portal):
    tool = browse(model=ScriptedModel(loaded("web_open", url=f"{portal.url}/slow")))

    def stop():
        while not portal.requests:
            time.sleep(0.02)
        tool.session.stop()

    threading.Thread(target=stop, daemon=True).start()
    assert tool.session.send("Go").status == "stopped"
    assert "Welcome" in tool("web_open", url=portal.url)


@pytest.mark.parametrize(
    "url",
    [
        *(
            f"http://{host}/"
            for host in "169.254.169.254 2852039166 0xA9FEA9FE 0251.254.43518 169.254.169.254. １６９.254.1.1".split()
        ),
        *("http://[::ffff:a9fe:a9fe]/", "http://[fd00:ec2::254]/", "http://Metadata.Google.Internal/"),
        *(
            "file:///etc/passwd",
            "javascript:1",
            "http://good.example\\@evil.example/",
            "http://%31%36%39.254.1.1/",
            "http://[/",
        ),
    ],
)
def test_an_address_is_refused_on_its_text_alone(url):
    with pytest.raises(LedgerhandError):
        site_of(url)


def test_a_name_that_leads_to_a_metadata_address_is_refused(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [(2, 1, 6, "", ("169.254.169.254", 0))])
    with pytest.raises(LedgerhandError, match="metadata"):
        check_where_it_leads("https://portal.example/")


def test_a_download_always_asks_and_so_does_its_redirect(project, portals):
    first, other = portals
    ui = ScriptedUI(None, True, None, otherwise=True)
    session, led = (
        Session(project, ui, limits=Limits(autonomous=True)),
        {"url": f"{first.url}/go?to={other.url}/A-900.pdf"},
    )
    assert session.call_tool("download_file", led).is_error
    assert first.requests == []
    assert session.call_tool("download_file", led).is_error
    assert other.requests == []
    assert not session.call_tool("download_file", led).is_error
    assert "there already" in session.call_tool("download_file", led).text
    assert [(file.name, file.read_bytes()) for file in (project / "Inbox").iterdir()] == [("A-900.pdf", INVOICE)]


def test_a_draft_has_its_attachment_and_takes_no_further_header(project, use):
    (project / "März.pdf").write_bytes(INVOICE)
    (project / ".env").write_text("KEY=1")
    mail, ui = {"to": ["accounts@alder.example"], "body": "Grüße"}, ScriptedUI(True)
    assert "not been sent" in use("mail_draft", ui, subject="A-900: total?", attachments=["März.pdf"], **mail)
    (file,) = [event.path for event in ui.events if isinstance(event, DraftWritten)]
    draft = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    assert (draft["X-Unsent"], draft.get_body().get_content().strip()) == ("1", "Grüße")
    assert [(part.get_filename(), part.get_content()) for part in draft.iter_attachments()] == [("März.pdf", INVOICE)]
    assert "line break" in use("mail_draft", subject="Hi\nBcc: x@evil.example", **mail)
    assert "never read" in use("mail_draft", subject="Hi", attachments=[".env"], **mail)
