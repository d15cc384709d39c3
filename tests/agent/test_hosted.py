"""The real client, against a server on loopback."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from pydantic import BaseModel

from ledgerhand import Limits, ModelSettings, Session
from ledgerhand.agent.events import Compacted
from ledgerhand.models.messages import Retrying, TextArrived
from ledgerhand.models.sign_in import SignIn
from ledgerhand.testing import ScriptedUI, call
from tests.books import ubl
from tests.messages_server import KEY, Fault, MessagesServer, Says

LOOK = call("read_excel", path="costs.xlsx")


def test_a_conversation_streams_is_priced_and_goes_on_in_a_later_session(hosted_session, server):
    server.script = [[LOOK, call("list_directory")], "Six rows.", "Still six."]
    ui = ScriptedUI()
    first = hosted_session(ui).send("How many rows?")
    assert (first.status, first.text, first.usage.calls, first.usage.cost) == (
        "completed",
        "Six rows.",
        2,
        Decimal("0.006"),
    )
    assert [event.text for event in ui.events if isinstance(event, TextArrived) and not event.thinking] == ["Six rows."]
    later = hosted_session()
    later.assistant.open(first.conversation)
    assert later.send("And now?").text == "Still six."
    assert json.dumps(server.requests[-1]).count('"signature"') == 2
    assert "cache_control" in server.requests[-1]["messages"][-1]["content"][-1]


def test_other_tools_or_a_branch_do_not_break_the_prefix(hosted_session, server):
    server.script = [LOOK, "One.", "Two.", "Three."]
    first = hosted_session().send("Look")
    other = hosted_session(tools=["read_excel"])
    other.assistant.open(first.conversation)
    assert other.send("Again").text == "Two."
    branched = hosted_session()
    branched.assistant.open(first.conversation, 2)  # between a call and its result
    assert branched.send("Otherwise").text == "Three."
    assert len(branched.assistant.conversations()) == 2


def test_the_first_request_is_small(hosted_session, server):
    server.script = ["Hello."]
    hosted_session().send("Hello")
    assert len(json.dumps(server.requests[0])) < 17_000


def test_a_hundred_invoices_take_two_calls(hosted_session, server, project):
    (project / "in").mkdir()
    for number in range(100):
        (project / "in" / f"{number}.xml").write_bytes(ubl(number=f"B-{number}", net=f"{100 + number}.00"))
    server.script = [call("fill_from_invoices", workbook="costs.xlsx", paths=["in"]), "Booked."]
    session = hosted_session()
    assert session.send("Book them").usage.calls == 2
    assert len(session.booked("costs.xlsx")) == 100
    assert "100 booked" in json.dumps(server.requests[-1])


@pytest.mark.parametrize("kind", [408, 409, 429, 500, 529, "overload", "drop", "early_end"])
def test_a_passing_failure_is_retried_and_leaves_no_trace(hosted_session, server, kind):
    server.script = [Fault(kind), "Whole."]
    ui = ScriptedUI()
    assert hosted_session(ui).send("Hello").text == "Whole."
    assert server.requests[0] == server.requests[1]
    assert sum(isinstance(event, Retrying) for event in ui.events) == 1


@pytest.mark.parametrize(
    ("faults", "advice"),
    [
        ([Fault(400)], "turned the request down"),
        ([Fault(401)], "not accepted"),
        ([Fault(402)], "no credit"),
        ([Fault(403)], "may not use"),
        ([Fault(404)], "not found"),
        ([Fault(413)], "too large"),
        ([Fault(429, "3600")], "rate limit"),
        ([Fault(529)] * 4, "overloaded"),
        ([Says([], "refusal")], "declined"),
    ],
)
def test_a_lasting_failure_is_explained_and_the_conversation_goes_on(hosted_session, server, faults, advice):
    server.script = [*faults, "Back."]
    session = hosted_session()
    result = session.send("Hello")
    assert result.status == "failed"
    assert advice in result.text
    assert session.send("Again").text == "Back."


@pytest.mark.parametrize("reason", ["max_tokens", "schema_enforcement_failed"])
def test_no_call_of_a_broken_reply_is_run(hosted_session, server, project, reason):
    server.script = [Says([call("write_file", path="a.txt", text="half")], reason), "Done."]
    assert hosted_session().send("Write").text == "Done."
    assert not (project / "a.txt").exists()


def test_a_paused_turn_is_sent_back(project):
    from ledgerhand.models import Reply
    from ledgerhand.testing import ScriptedModel

    model = ScriptedModel(Reply([{"type": "text", "text": "So far"}], "pause_turn"), "Done.")
    assert Session(project, model=model).send("Go").text == "Done."
    assert model.requests[1].messages[-1]["role"] == "assistant"


@pytest.mark.parametrize("overflows", [False, True])
def test_a_long_conversation_goes_on_from_a_summary(hosted_session, server, overflows):
    server.input_tokens = 1000 if overflows else 300_000
    server.script = [Says([], "model_context_window_exceeded") if overflows else LOOK, "The summary.", "Done."]
    ui = ScriptedUI()
    assert hosted_session(ui).send("Look").text == "Done."
    (only,) = server.requests[-1]["messages"]
    assert "The summary." in only["content"][0]["text"]
    assert any(isinstance(event, Compacted) for event in ui.events)


@pytest.mark.parametrize("kind", ["stall", "silence"])
def test_stop_ends_one_stalled_session_and_no_other(hosted_session, server, project, kind):
    server.script = [LOOK, Fault(kind), "Back."]
    with MessagesServer() as second, ThreadPoolExecutor() as pool:
        second.script = [Fault(kind)]
        one, other = hosted_session(), hosted_session(settings={"base_url": second.url})
        runs = pool.submit(one.send, "Look"), pool.submit(other.send, "Wait")
        assert server.stalled.wait(60)
        assert second.stalled.wait(60)
        one.stop()
        assert runs[0].result(10).status == "stopped"
        assert not runs[1].done()
        other.stop()
    assert one.send("Go on").text == "Back."
    assert "Alder" in json.dumps(server.requests[-1])
    assert "Half a" not in json.dumps(server.requests[-1])


def test_cancelling_the_task_is_stop(hosted_session, server):
    server.script = [Fault("stall"), "Back."]
    session = hosted_session()

    async def main():
        task = asyncio.create_task(session.send_async("Wait"))
        await asyncio.to_thread(server.stalled.wait, 60)
        task.cancel()
        await asyncio.wait([task])
        return await session.send_async("Again")

    assert asyncio.run(main()).text == "Back."


def test_a_typed_result_is_validated_and_asked_for_again(hosted_session, server):
    class Sum(BaseModel):
        total: Decimal

    server.script = ['{"total": "much"}', '{"total": "12.50"}']
    assert hosted_session().send("Sum", output_type=Sum).output == Sum(total=Decimal("12.50"))


@pytest.mark.parametrize("limits", [Limits(max_steps=2), Limits(max_tokens=2000), Limits(max_cost=Decimal("0.005"))])
def test_a_budget_ends_the_run(hosted_session, server, limits):
    server.script = [LOOK] * 5
    assert hosted_session(limits=limits).send("Look").status == "over_budget"
    assert len(server.requests) == 2


def test_thinking_that_the_model_rejects_is_explained_before_any_call(hosted_session, server):
    assert "does not take “disabled”" in hosted_session(settings={"thinking": "disabled"}).send("Hello").text
    assert not server.requests


def test_deepseek_gets_no_cache_marks_and_no_pictures(hosted_session, server):
    server.script = [call("view_excel", path="costs.xlsx", cells="A1:G5"), "Seen."]
    assert hosted_session(settings={"provider": "deepseek"}).send("Look").text == "Seen."
    assert "cache_control" not in (sent := json.dumps(server.requests))
    assert "cannot see" in sent


@pytest.mark.parametrize("key", [KEY, ""])
def test_foundry_is_called_by_deployment_with_a_key_or_a_sign_in(hosted_session, server, monkeypatch, key):
    monkeypatch.setattr(SignIn, "token", lambda self: f"token-{KEY}")
    server.script = ["Hello."]
    assert (
        hosted_session(settings={"provider": "foundry", "api_key": key, "deployment": "ours"}).send("Hi").text
        == "Hello."
    )
    assert server.requests[0]["model"] == "ours"
    assert (server.headers[0].get("authorization") == f"Bearer token-{KEY}") == (not key)


def test_bedrock_is_called_by_model(hosted_session, server):
    server.script = [Fault(403)]
    assert (
        "Amazon Bedrock" in hosted_session(settings={"provider": "bedrock", "region": "eu-central-1"}).send("Hi").text
    )
    assert server.paths == ["/model/anthropic.claude-sonnet-5-6/invoke-with-response-stream"]


def test_settings_come_from_the_home_and_never_from_the_project(project, home, server):
    (project / ".env").write_text("ANTHROPIC_BASE_URL=http://127.0.0.1:1\n")
    (home / ".env").write_text(f"ANTHROPIC_API_KEY={KEY}\nANTHROPIC_BASE_URL={server.url}\n", "utf-8-sig")
    assert ModelSettings().completed(home).base_url == server.url
    server.script = ["Hello.", call("echo", word="ledger")]
    assert [step.passed for step in Session(project).check_model()] == [True] * 4


def test_chat_prints_json_resumes_and_traces_without_the_key(project, server, monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    server.script = [call("write_file", path="a.txt", text="hello"), "Written.", "Yes."]

    def chat(*arguments, piped=""):
        command = [sys.executable, "-m", "ledgerhand", "chat", "-p", *arguments]
        return subprocess.run(command, cwd=project, input=piped, capture_output=True, text=True, check=True).stdout

    trace = tmp_path / "trace.jsonl"
    assert (
        json.loads(chat("--json", "-y", "--trace", trace, "Note @costs.xlsx", piped=f"key {KEY}"))["text"] == "Written."
    )
    assert (project / "a.txt").read_text() == "hello"
    assert "Attached files" in trace.read_text()
    assert KEY not in trace.read_text()
    assert chat("Done?", "--resume") == "Yes.\n"
    assert len(server.requests[-1]["messages"]) == 5


def test_importing_the_engine_loads_neither_qt_nor_the_client():
    script = "import sys; from ledgerhand import Session; Session('.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"PySide6", "anthropic", "pydantic", "numpy"} & set(loaded)
