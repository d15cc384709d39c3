import json
import runpy
import sys
from pathlib import Path

import pytest
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QLabel, QListView, QPlainTextEdit

from ledgerhand import ModelSettings
from ledgerhand.runtimes import RUNTIMES, Runtime
from ledgerhand.testing import call
from ledgerhand_desktop import AgentPanel, DiffView
from ledgerhand_desktop.widgets.transcript import Markdown
from tests.agent.test_tools import ODD, SUMS, pdf
from tests.books import ubl
from tests.messages_server import KEY, Fault, MessagesServer

SET_A_CELL = call("edit_excel", path="costs.xlsx", changes=[{"do": "set", "at": "Purchases!J1", "values": [["note"]]}])
SET_THE_TOTAL = call("edit_excel", path="costs.xlsx", changes=[{"do": "set", "at": "Purchases!G8", "values": [[1]]}])


@pytest.fixture
def server(app, monkeypatch):
    """It is set up once the first invoices have been read."""
    with MessagesServer() as running:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", running.url)
        app.page.show_assistant.trigger()
        yield running


def say(app, text="Go"):
    app.qtbot.keyClicks(app.page.assistant.prompt, text)
    app.qtbot.keyClick(app.page.assistant.prompt, Qt.Key.Key_Return)


def told(server):
    return server.requests[-1]["messages"][-1]["content"][0]["content"][0]["text"]


def control(app, change):
    app.page.show_controls()
    change(dialog := app.dialog())
    app.click(dialog.yes_button)


def shown(panel):
    texts = [label.text() for label in panel.transcript.findChildren(QLabel) if label.isVisible()]
    return "\n".join([*texts, *(reply.toPlainText() for reply in panel.findChildren(Markdown) if reply.isVisible())])


def test_a_change_is_shown_refused_with_a_reason_and_then_approved(app, server, tmp_path):
    (tmp_path / "a.txt").write_text("one\ntwo\n")
    server.script = [
        SET_A_CELL,
        call("edit_file", path="a.txt", old="two", new="three"),
        "**Done** ![x](a.png) <img src=a>",
    ]
    say(app)
    app.qtbot.keyClicks((dialog := app.dialog()).reason, "Not there")
    app.qtbot.keyClick(dialog.reason, Qt.Key.Key_Return)
    diff = (dialog := app.dialog()).findChild(DiffView)
    assert "Not there" in told(server)
    assert (diff.before.toPlainText().split(), diff.after.toPlainText().split()) == (["one", "two"], ["one", "three"])
    app.click(dialog.yes_button)
    panel = app.page.assistant
    app.qtbot.waitUntil(lambda: "Done" in shown(panel))
    assert (tmp_path / "a.txt").read_text() == "one\nthree\n"
    assert "\ufffc" not in shown(panel)  # what stands for a picture
    assert panel.cost.text() == "$0.009"
    assert not app.page.review.history
    (earlier,) = app.page.review.store.glob("conversations/*")
    panel.open_conversation(None)
    app.settle()
    assert not shown(panel)
    panel.open_conversation(earlier.stem)
    app.qtbot.waitUntil(lambda: "Done" in shown(panel))


@pytest.mark.parametrize(
    ("change", "step", "expected"),
    [
        (lambda dialog: None, SET_A_CELL, "Written"),
        (lambda dialog: None, SET_THE_TOTAL, "formula"),
        (lambda dialog: dialog.protect.click(), SET_THE_TOTAL, "Written"),
        (lambda dialog: dialog.sheets.setText("Other | Third"), SET_A_CELL, "not one of the sheets"),
        (lambda dialog: dialog.workbooks.setText("other.xlsx"), SET_A_CELL, "not one of the workbooks"),
        (lambda dialog: dialog.excel_first.click(), call("read_file", path="in/good.xml"), "Excel first"),
        (lambda dialog: None, call("list_directory", path=".."), "outside"),
        (lambda dialog: dialog.folders.setText(".."), call("list_directory", path=".."), "<untrusted>"),
    ],
)
def test_each_control_binds_the_engine(app, server, change, step, expected):
    control(app, lambda dialog: (dialog.autonomous.click(), change(dialog)))
    server.script = [step, "Done."]
    say(app)
    app.settle()
    assert expected in told(server)


def test_the_budget_and_the_notes_hold_after_a_restart(app, server, start, tmp_path):
    control(app, lambda dialog: (dialog.budget.setValue(0.01), dialog.notes.setPlainText("Fuel is 7300.")))
    app.window.close()
    again = start()
    again.window.open_project(tmp_path)
    server.script = [call("list_directory")] * 9
    say(again)
    again.settle()
    assert len(server.requests) == 4
    assert "Fuel is 7300." in server.requests[0]["system"][0]["text"]
    assert "budget" in shown(again.page.assistant)


@pytest.mark.parametrize(("choice", "number"), [("never", None), ("doubt", "K-771")])
def test_the_person_chooses_what_the_second_reader_sees(app, server, tmp_path, choice, number):
    control(app, lambda dialog: dialog.second_reader.setCurrentIndex(dialog.second_reader.findData(choice)))
    server.script = [json.dumps({"number": "K-771"})]
    pdf(tmp_path / "odd.pdf", ODD + SUMS)
    app.drop(tmp_path / "odd.pdf")
    assert [r.value("number") for r in app.page.review.readings.values() if r.source.name == "odd.pdf"] == [number]
    assert ("Sent to the model: odd.pdf" in shown(app.page.assistant)) == bool(server.requests) == bool(number)


def test_a_watched_folder_brings_in_what_is_not_booked_yet(app, tmp_path):
    app.click(app.page.bar.book_button)
    control(app, lambda dialog: dialog.watched.setText("in"))
    (tmp_path / "in" / "later.xml").write_bytes(ubl(number="L-1", currency="GBP"))
    app.qtbot.waitUntil(lambda: "later.xml" in app.groups(), timeout=30_000)
    assert "good.xml" not in [reading.source.name for reading in app.page.review.readings.values()]


def test_every_changed_cell_is_listed_however_many(app, server):
    rows = [[number] for number in range(1, 3001)]
    server.script = [
        call("edit_excel", path="costs.xlsx", changes=[{"do": "set", "at": "Purchases!K1", "values": rows}])
    ]
    say(app)
    listing = app.dialog().findChild(QListView).model()
    assert listing.rowCount() == 3000
    assert listing.index(2999).data().startswith("Purchases!K3000")


def test_stop_closes_an_open_question(app, server):
    server.script = [call("ask_human", question="Which?", choices=["A", "B"]), call("ask_human", question="Sure?")]
    say(app)
    app.click(app.dialog().yes_button)
    app.dialog()
    assert told(server) == "A"
    app.page.stop()
    app.qtbot.waitUntil(lambda: not (app.page.assistant.running or app.page.questions.dialog))


def test_the_model_is_tested_and_saved(app, server, home):
    server.script = ["Hello.", call("echo", word="ledger")]
    app.window.show_model()
    dialog = app.dialog()
    dialog.provider.setCurrentIndex(dialog.provider.findData("anthropic"))
    dialog.lines["model"].setText("claude-opus-5-6")
    app.click(dialog.test_button)
    app.qtbot.waitUntil(lambda: "it called one" in dialog.notice.label.text(), timeout=60_000)
    app.click(dialog.yes_button)
    assert server.requests[0]["model"] == ModelSettings.stored(home).model == "claude-opus-5-6"


def test_a_host_has_its_own_tool_keeps_its_style_and_closes_in_mid_run(qtbot, server, tmp_path):
    style = QApplication.instance().styleSheet(), QApplication.palette()
    host = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "host_app.py"))["Host"](tmp_path)
    other = AgentPanel(tmp_path, host)
    server.script = [call("mileage_allowance", kilometres=10), Fault("stall"), "Hello."]
    host.panel.send("How much?")
    qtbot.waitUntil(server.stalled.is_set, timeout=60_000)
    assert told(server) == "3.00"
    with qtbot.waitSignal(other.finished, timeout=60_000) as finished:
        other.send("Hello")
    assert finished.args[0].text == "Hello."
    assert host.panel.running
    shiboken6.delete(host)
    assert style == (QApplication.instance().styleSheet(), QApplication.palette())


def test_a_pattern_asks_a_check_runs_and_the_plan_is_shown(app, server):
    control(
        app,
        lambda dialog: (dialog.always_ask.setText("run_*"), dialog.checks.setText("syntax"), dialog.autonomous.click()),
    )
    server.script = [
        call("todo", done=["Read"], now="Add up"),
        call("run_python", code="6 * 7"),
        call("write_file", path="a.json", text="{"),
        "Done.",
        "I cannot.",
    ]
    say(app)
    dialog = app.dialog()
    assert '"code": "6 * 7"' in dialog.findChild(QPlainTextEdit).toPlainText()
    app.click(dialog.yes_button)
    assert "The check “syntax” failed" in shown(app.page.assistant)
    assert app.page.assistant.plan.itemAt(1).widget().findChild(QLabel).text() == "Add up"


def test_another_agent_can_be_chosen(app, server, monkeypatch):
    monkeypatch.setitem(
        RUNTIMES, "codex", Runtime([sys.executable, str(Path(__file__).parents[1] / "agent" / "acp_peer.py")])
    )
    control(app, lambda dialog: dialog.runtime.setCurrentText("Codex"))
    say(app, "look")
    app.qtbot.waitUntil(lambda: "costs.xlsx" in shown(app.page.assistant), timeout=60_000)
    app.settle()
    assert server.requests == []


def test_a_draft_opens_in_the_mail_program_and_sign_ins_can_be_forgotten(app, server, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", (opened := []).append)
    server.script = [call("mail_draft", to=["a@alder.example"], subject="A-900", body="Hello"), "Done."]
    say(app)
    app.click(app.dialog().yes_button)
    assert [url.fileName()[-9:] for url in opened] == ["A-900.eml"]
    (kept := app.page.review.store / "sign-ins").mkdir()
    (kept / "site.json").touch()
    control(app, lambda dialog: dialog.forget_button.click())
    assert list(kept.iterdir()) == []
