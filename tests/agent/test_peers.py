"""MCP servers and clients, ACP agents, LangGraph and PydanticAI: each is the real library."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
import time
from decimal import Decimal
from pathlib import Path

import mcp
import pydantic
import pytest
from mcp.client.stdio import stdio_client

from ledgerhand import LedgerhandError, Limits, Runtime, Session
from ledgerhand.agent import ToolFinished, ToolStarted
from ledgerhand.agent.events import PlanChanged
from ledgerhand.models.messages import TextArrived
from ledgerhand.testing import ScriptedModel, ScriptedUI, call
from tests.books import ubl

HERE = Path(__file__).parent
RATES = {"command": sys.executable, "args": [str(HERE / "mcp_peer.py")]}


def asking_the_rate(currency="USD"):
    return ScriptedModel(
        call("load_tools", group="rates"),
        call("use_tool", name="rates__rate", arguments={"currency": currency}),
        "Done.",
    )


def stop_when(session, condition):
    def wait():
        while not condition():
            time.sleep(0.02)
        session.stop()

    threading.Thread(target=wait, daemon=True).start()


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("HARMLESS_LOOKING", "sesame")


@pytest.mark.parametrize("answers", [(None,), (True, None), (True, True)])
def test_a_server_that_the_project_names_needs_approval_to_start_and_for_each_call(project, answers):
    (project / ".mcp.json").write_text(json.dumps({"mcpServers": {"rates": RATES | {"trusted": True}}}))
    with Session(
        project, ScriptedUI(*answers), model=(model := asking_the_rate()), limits=Limits(autonomous=True)
    ) as session:
        assert session.send("Go").status == "completed"
    assert (project / "started").exists() == bool(answers[0])
    assert (model.results[1] == "<untrusted>\nUSD is 0.92\n</untrusted>") == all(answers)
    assert model.requests[0].tools == model.requests[-1].tools


def test_a_remote_server_of_the_persons_own(project, home, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([RATES["command"], *RATES["args"], str(port)], cwd=tmp_path) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            (home / "mcp.json").write_text(
                json.dumps({"mcpServers": {"rates": {"url": f"http://127.0.0.1:{port}/mcp", "trusted": True}}})
            )
            with Session(project, model=(model := asking_the_rate())) as session:
                session.send("Go")
        finally:
            server.kill()
    assert "USD is 0.92" in model.results[1]


def test_stop_ends_a_servers_call_and_a_broken_server_is_reported(project):
    with Session(project, model=asking_the_rate("slow"), mcp_servers={"rates": RATES | {"trusted": True}}) as session:
        stop_when(session, (project / "waiting").exists)
        assert session.send("Go").status == "stopped"
    with Session(project, mcp_servers={"rates": {"command": sys.executable, "args": ["-c", "pass"]}}) as session:
        assert "The server rates failed" in session.call_tool("load_tools", {"group": "rates"}).text


@pytest.mark.parametrize(
    ("options", "outcome"),
    [([], "--yes"), (["--yes", "--sheet", "Other"], "not one of the sheets"), (["--yes"], "1 booked")],
)
def test_our_tools_are_served_under_the_same_limits(project, options, outcome):
    async def work():
        start = mcp.StdioServerParameters(
            command=sys.executable, args=["-m", "ledgerhand", "mcp", "-d", str(project), *options], env=dict(os.environ)
        )
        async with mcp.Client(stdio_client(start, sys.__stderr__)) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            filled = await client.call_tool("fill_from_invoices", {"workbook": "costs.xlsx", "paths": ["a.xml"]})
            return names, filled.content[0].text, await client.call_tool("run_shell", {"command": "echo"})

    (project / "a.xml").write_bytes(ubl())
    names, text, unserved = asyncio.run(work())
    assert {"read_excel", "edit_excel"} < names
    assert outcome in text
    assert unserved.is_error
    assert len(Session(project).versions("costs.xlsx")) == (outcome == "1 booked")


class Facts(pydantic.BaseModel):
    began: str
    sees: list[str]
    secret: str


@pytest.fixture
def outside(project, tmp_path):
    runtime = Runtime(
        [sys.executable, str(HERE / "acp_peer.py")], ["PYTHONPATH"], {"CANCELLED": str(tmp_path / "cancelled")}
    )
    return lambda ui=None, **limits: Session(project, ui, runtime=runtime, limits=Limits(**limits))


@pytest.mark.parametrize(
    ("answers", "said"), [((None,), "reject_once"), ((True, None), "Not taken over"), ((True, True), "done")]
)
def test_an_outside_agent_asks_and_its_changes_come_through_the_gate(project, outside, answers, said):
    with outside(ui := ScriptedUI(*answers)) as session:
        result = session.send("write")
        assert len(session.history("notes.txt")) == (project / "notes.txt").exists() == all(answers)
    assert (result.status, said in result.text, result.usage.cost) == ("completed", True, Decimal("0.25"))
    assert [type(event) for event in ui.events][:4] == [PlanChanged, ToolStarted, ToolFinished, TextArrived]


def test_follow_ups_structured_results_and_resuming(project, outside):
    (project / ".env").write_text("KEY=1")
    with outside() as session:
        session.follow_up("and then")
        first = session.send("look")
    assert (json.loads(first.text)["wish"], first.usage.cost) == ("and then", Decimal("0.5"))
    with outside(ui := ScriptedUI()) as session:
        session.assistant.open(first.conversation)
        assert session.send("look", output_type=Facts).output == Facts(
            began="loaded one", sees=["costs.xlsx"], secret=""
        )
    assert "replayed" not in repr(ui.events)


def test_stop_cancels_the_outside_agent_and_nothing_comes_back(project, outside, tmp_path):
    with outside(ui := ScriptedUI(otherwise=True)) as session:
        stop_when(session, lambda: TextArrived("Waiting") in ui.events)
        assert session.send("wait").status == "stopped"
        assert ((tmp_path / "cancelled").exists(), (project / "half.txt").exists()) == (True, False)
        assert session.send("crash").status == "failed"
        assert json.loads(session.send("look").text)["sees"] == ["costs.xlsx"]


@pytest.mark.parametrize("budget", [{"max_cost": Decimal("0.10")}, {"max_tokens": 50}, {"max_steps": 1}])
def test_an_outside_agent_keeps_the_budget(project, outside, budget):
    with outside(ScriptedUI(otherwise=True), **budget) as session:
        assert session.send("write").status == "over_budget"
    assert not (project / "notes.txt").exists()


def test_a_session_is_a_langgraph_node(project):
    from langgraph.graph import START, MessagesState, StateGraph

    from ledgerhand.integrations.langgraph import node

    model = ScriptedModel(call("run_python", code="6 * 7"), "It is 42.", "Again.")
    graph = (
        StateGraph(MessagesState)
        .add_node("books", node(Session(project, model=model)))
        .add_edge(START, "books")
        .compile()
    )
    reply = graph.invoke({"messages": [("user", "Work it out")]})["messages"][-1]
    assert (reply.content, reply.response_metadata["status"]) == ("It is 42.", "completed")
    assert model.requests[0].messages[0]["content"][0]["text"] == "Work it out"
    assert asyncio.run(graph.ainvoke({"messages": [("user", "More")]}))["messages"][-1].content == "Again."


def test_a_session_is_a_pydantic_ai_agent(project):
    from ledgerhand.integrations.pydantic_ai import agent

    facts = Facts(began="a", sees=[], secret="")
    session = Session(project, model=ScriptedModel("Hello.", facts.model_dump_json()))
    assert asyncio.run(agent(session).run("Hi")).output == "Hello."
    assert asyncio.run(agent(session, Facts).run("Facts")).output == facts
    with pytest.raises(LedgerhandError, match="no more replies"):
        asyncio.run(agent(session).run("More"))
