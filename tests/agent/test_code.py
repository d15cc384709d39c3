"""Scripts, commands, git and checks."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from decimal import Decimal
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import psutil
import pytest

from ledgerhand import Limits, Session
from ledgerhand.shell import sandbox
from ledgerhand.testing import ScriptedModel, ScriptedUI, call
from ledgerhand.tools import scripts
from tests.agent.portal import Portal

ALONE = Limits(autonomous=True)
sandboxed = pytest.mark.skipif(not sandbox.is_available(), reason="this system has no Landlock")
with_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture(autouse=True)
def own_python(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))


def test_a_script_reads_the_project_and_nothing_else(project, use):
    (project / "in").mkdir()
    (project / "in" / "a.csv").write_text("0.10\n0.20\n")
    (project / ".env").write_text("KEY=sesame")
    (project.parent / "other.txt").write_text("sesame")
    code = (
        "from decimal import Decimal\nfrom pathlib import Path\nprint([p.name for p in Path('.').glob('**/*.csv')])\n"
    )
    assert "['a.csv']\nDecimal('0.30')" in use(
        "run_python", code=code + "sum(Decimal(n) for n in open('in/a.csv').read().split())"
    )
    for attempt in (
        "open('.env').read()",
        "open('../other.txt').read()",
        "open('x', 'w')",
        "import os; os.environ['PATH']",
    ):
        assert "The script failed" in (told := use("run_python", code=attempt))
        assert "sesame" not in told
    assert not (project / "x").exists()


@pytest.mark.parametrize(
    ("code", "cause"), [("while True: pass", "Timeout"), ("x = 'a' * 10**10", "Memory"), ("def", "Syntax")]
)
def test_a_script_has_limits(use, monkeypatch, code, cause):
    monkeypatch.setattr(scripts, "SECONDS", 0.3)
    assert f"{cause}Error" in use("run_python", code=code)


def test_a_scripts_changes_are_one_proposal_under_the_limits(project, use):
    code = (
        "book.add_sheet('Sums')\nbook.set('Sums!A1', '=1+1')\n"
        "book.set('Sums!A2', 0.1 + 0.2)\nbook.formula('Sums!A3', 'A2*2')\n"
    )
    before, ui = (project / "costs.xlsx").read_bytes(), ScriptedUI(True)
    assert "changed nothing" in use("run_python_excel", path="costs.xlsx", code=code + "1 / 0")
    assert "not one of the sheets" in use(
        "run_python_excel", limits=Limits(writable_sheets=[]), path="costs.xlsx", code=code
    )
    assert (project / "costs.xlsx").read_bytes() == before
    assert "Sums!A3 = 0.6" in use("run_python_excel", ui, path="costs.xlsx", code=code)
    assert len(ui.questions) == 1
    assert repr([["=1+1"], [Decimal("0.3")]]) in use(
        "run_python_excel", path="costs.xlsx", code="book.read('Sums!A1:A2')"
    )
    assert "formula" in use("run_python_excel", path="costs.xlsx", code="book.set('Sums!A3', 1)")


def test_a_command_gets_no_secrets_and_its_output_is_bounded(project, use, monkeypatch):
    monkeypatch.setenv("HARMLESS_LOOKING", "sesame")
    (project / "loud.py").write_text(
        "import os\nprint(dict(os.environ))\nprint('x' * 5_000_000, 'Grüße')\nexit(3)", "utf-8"
    )
    told = use("run_shell", command="python loud.py")
    assert told.startswith("Exit status 3.")
    assert ("sesame" in told, "Grüße" in told, "bytes left out" in told, len(told) < 19_000) == (
        False,
        True,
        True,
        True,
    )


@pytest.mark.parametrize("ending", ["stop", "time"])
def test_all_that_a_command_started_ends_with_it(project, tmp_path, ending):
    (shared := tmp_path / "shared").mkdir()
    child = f"import os, time; open({str(shared / 'pid')!r}, 'w').write(str(os.getpid())); time.sleep(100)"
    (project / "tree.py").write_text(
        "import subprocess, sys, time\n"
        f"subprocess.Popen([sys.executable, '-c', {child!r}], "
        f"start_new_session=True)\ntime.sleep(100)"
    )
    model = ScriptedModel(
        call("run_shell", command="python tree.py", seconds=100 if ending == "stop" else 3 + 12 * (os.name == "nt")),
        "Done.",
    )
    session = Session(project, ScriptedUI(True), model=model, limits=Limits(shell_write_paths=[shared]))

    def stop():
        while not any(file.read_text() for file in shared.iterdir()):
            time.sleep(0.02)
        session.stop()

    threading.Thread(target=stop if ending == "stop" else bool, daemon=True).start()
    assert session.send("Go").status == ("stopped" if ending == "stop" else "completed")
    pid = int((shared / "pid").read_text())
    time.sleep(0.3)
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@sandboxed
def test_the_sandbox_holds(project, use, home):
    (project / "deep").mkdir()
    for file in (project / "deep" / ".env", project.parent / "other.txt", home / "model.txt"):
        file.write_text("sesame")
    (project / "deep" / "notes.txt").write_text("readable")
    (project / "link").symlink_to(project.parent / "other.txt")
    before, ui = (project / "costs.xlsx").read_bytes(), ScriptedUI()
    attempts = (
        f"cat deep/notes.txt deep/.env ../other.txt link {home}/model.txt; "
        + "echo > costs.xlsx; rm costs.xlsx; touch ../new"
    )
    told = use("run_shell", ui, ALONE, command=attempts)
    assert ("readable" in told, "sesame" in told, told.count("Permission denied"), ui.questions) == (True, False, 7, [])
    assert (project / "costs.xlsx").read_bytes() == before
    assert "sesame" in use("run_shell", limits=Limits(shell_read_paths=["../other.txt"]), command="cat ../other.txt")


@sandboxed
def test_the_network_is_shut_off_unless_the_person_allows_it(use):
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = f"python -c 'import socket; socket.create_connection((\"127.0.0.1\", {server.getsockname()[1]}))'"
        assert "PermissionError" in use("run_shell", ScriptedUI(), ALONE, command=command)
        assert "declined" in use("run_shell", ScriptedUI(), ALONE, command=command, network=True)
        assert use("run_shell", ScriptedUI(True), ALONE, command=command, network=True) == "Exit status 0."


def test_with_no_sandbox_every_command_asks(project, use, monkeypatch):
    monkeypatch.setattr(sandbox, "is_available", lambda: False)
    assert "declined" in use("run_shell", ui := ScriptedUI(), ALONE, command="echo 1 > made.txt")
    assert (ui.questions[0].detail, (project / "made.txt").exists()) == ("echo 1 > made.txt", False)


def test_the_projects_own_python_is_used(project, use):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project / ".venv"], check=True)
    assert str(project / ".venv") in use("run_shell", command='python -c "import sys; print(sys.prefix)"')


def test_what_a_command_changes_comes_back_through_the_gate(project, use):
    (project / "edit.py").write_text(
        "import openpyxl\nbook = openpyxl.load_workbook('costs.xlsx')\nbook.active['K1'] = 'Checked'\n"
        "book.save('costs.xlsx')\nopen('notes.txt', 'w').write('done')\nopen('.env', 'w').write('KEY=1')"
    )
    before, arguments = (project / "costs.xlsx").read_bytes(), {"command": "python edit.py", "changes_files": True}
    assert use("run_shell", ScriptedUI(True), **arguments).count("Not taken over") == 2
    assert ((project / "costs.xlsx").read_bytes(), (project / "notes.txt").exists()) == (before, False)
    assert "1 cells" in use("run_shell", **arguments)
    assert ((project / "notes.txt").read_text(), (project / ".env").exists()) == ("done", False)
    session = Session(project, ScriptedUI(True))
    assert session.open("costs.xlsx").sheets[0].cell(1, 11).value == "Checked"
    session.undo("costs.xlsx")
    assert (project / "costs.xlsx").read_bytes() == before


@pytest.mark.parametrize(("pattern", "asks"), [("RUN_*", True), ("*6 *", True), ("web_*", False)])
def test_a_pattern_forces_a_question(use, pattern, asks):
    limits = Limits(autonomous=True, always_ask=[pattern])
    assert (
        "declined" in use("use_tool", ScriptedUI(), limits, name="run_python", arguments={"code": "6  * 7"})
    ) == asks


def git(folder, *words):
    subprocess.run(
        ["git", "-c", "user.name=Test", "-c", "user.email=t@example.org", *words],
        cwd=folder,
        check=True,
        capture_output=True,
    )


@pytest.fixture
def repository(project):
    for name in ("a.txt", ".env"):
        (project / name).write_text("old\n")
    for words in (["init"], ["add", "--force", "."], ["commit", "-m", "Begin"]):
        git(project, *words)
    (project / "a.txt").write_text("new\n")
    (project / ".env").write_text("sesame\n")
    return project


@with_git
def test_git_shows_no_key_file_and_runs_no_program_of_the_repositorys(repository, use):
    assert " M a.txt" in use("git", show="status")
    assert "Begin" in use("git", show="log")
    assert "+new" in (diff := use("git", show="diff"))
    assert "sesame" not in diff
    git(repository, "config", "core.fsmonitor", "touch ran")
    assert "declined" in use("git", ScriptedUI(), ALONE, show="status")
    assert not (repository / "ran").exists()


@with_git
def test_cloning_always_asks_and_goes_through_the_gate(repository, use):
    class Serving(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            facts = {
                "GIT_PROJECT_ROOT": str(repository),
                "GIT_HTTP_EXPORT_ALL": "1",
                "PATH_INFO": path,
                "QUERY_STRING": query,
            }
            facts |= {"REQUEST_METHOD": self.command, "CONTENT_TYPE": self.headers.get("Content-Type", "")}
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = subprocess.run(
                ["git", "http-backend"], input=body, env=os.environ | facts, capture_output=True, check=True
            )
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer.stdout)

        do_POST = do_GET

    server = Portal(Serving)
    try:
        arguments = {"url": f"{server.url}/.git", "folder": "copy"}
        assert "declined" in use("clone_repo", ScriptedUI(), ALONE, **arguments)
        assert "not a plain http" in use("clone_repo", url="ext::sh -c id", folder="copy")
        assert "done" in use("clone_repo", **arguments)
    finally:
        server.close()
    assert sorted(file.name for file in (repository / "copy").iterdir()) == ["a.txt", "costs.xlsx"]


@pytest.mark.parametrize(
    ("check", "faulty", "sign"),
    [
        ("syntax", "def one(:", "invalid syntax"),
        ("tests", "def one(): return 2", "1 failed"),
        ("bandit", "def one(): return eval(input())", "B307"),
    ],
)
def test_a_failing_check_goes_back_to_the_model(project, check, faulty, sign):
    (project / "test_own.py").write_text("from own import one\ndef test_one(): assert one() == 1")
    writes = [call("write_file", path="own.py", text=text) for text in (faulty, "def one(): return 1")]
    model = ScriptedModel(writes[0], "Done.", writes[1], "Mended.", writes[0], "Done.", "I cannot.")
    session = Session(project, ScriptedUI(otherwise=True), model=model, limits=Limits(checks=[check]))
    assert session.send("Go").text == "Mended."
    assert sign in model.requests[2].messages[-1]["content"][0]["text"]
    result = session.send("Again")
    assert (result.status, sign in result.text) == ("failed", True)
