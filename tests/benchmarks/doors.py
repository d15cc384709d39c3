"""Each feature through the terminal, the library and the window, at a usual size and at ten times that.

Each figure is a whole process, from its start to its end, with the peak of its largest process. The assistant's model
is a loopback server that answers at once.
"""

import os
import shutil
import sys

from ledgerhand.testing import call
from tests.agent.portal import Portal
from tests.benchmarks.appending import ledger
from tests.benchmarks.reading import INVOICE2DATA, PEERS, RAPIDOCR
from tests.benchmarks.timing import ledgerhand, python, scratch
from tests.books import ubl
from tests.made_up import made_up, scanned
from tests.messages_server import KEY, MessagesServer

LIBRARY = """
import sys
from ledgerhand import Limits, Session
from ledgerhand.workbook.edits import SetCell
class Agreeing:
    emit = ask = lambda *_: True
with Session(sys.argv[1], Agreeing(), use_model="send" in sys.argv[2]) as session:
    assert eval(sys.argv[2])
"""
WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication
from ledgerhand_desktop.app.starting import keep_responsive, open_window
keep_responsive()
window = open_window(application := QApplication([]))
page = window.open_project(folder := Path(sys.argv[1]))
for step in ["0", *sys.argv[2].split("; ")]:
    exec(step)
    while page.review.engine.busy:
        application.processEvents(QEventLoop.WaitForMoreEvents)
        page.questions.dialog and page.questions.dialog.accept()
window.close()
"""
OPENPYXL = """
import openpyxl, sys
book = openpyxl.load_workbook(sys.argv[1])
for _ in range(int(sys.argv[2])):
    book.active.append(["Alder", 1.5] * 6)
book.save(sys.argv[1] + ".xlsx")
"""
WOLFXL = """
import sys, wolfxl
book = wolfxl.load_workbook(sys.argv[1], modify=True)
book["S"]["E2"] = 7
book.save(sys.argv[1] + ".xlsx")
"""
PDFIUM = """
import pathlib, pypdfium2, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    for text in (page.get_textpage() for page in pypdfium2.PdfDocument(path)):
        text.get_text_range(), [text.get_rect(at) for at in range(text.count_rects())]
"""
ASKING = ("chat -p Go --yes -d .", "session.send('Go').status == 'completed'", "page.assistant.send('Go')")


def reading(folder):
    return f"read {folder} --json --no-model", f"session.read(['{folder}'])", f"page.add([folder / '{folder}'])"


def features(project, times, portal):
    """Each with its three doors, the model's call if there is one, and its peers."""
    book = project / "book.xlsx"
    filling = (
        "fill book.xlsx xml --yes --no-model",
        "session.fill('book.xlsx', ['xml']).receipt",
        "page.add([folder / 'xml']); page.bar.book_button.click(); assert page.review.booked",
    )
    undoing = (
        "undo book.xlsx --yes",
        "session.undo('book.xlsx')",
        "page.bar.undo_button.click(); assert not page.review.booked",
    )
    editing = "edit book.xlsx S!E2 7 --yes", "session.edit('book.xlsx', [SetCell('S', 2, 5, 7)])", None
    adding_up = "sum(row[4] for row in book.read('S')[1:])"
    yield (
        f"Read {40 * times} text PDFs",
        reading("text"),
        None,
        {
            "invoice2data": lambda: python(INVOICE2DATA, project / "text", peers=PEERS),
            "floor, one core": lambda: python(PDFIUM, project / "text"),
        },
    )
    yield f"Read {2 * times} scans", reading("scans"), None, {"RapidOCR": lambda: python(RAPIDOCR, project / "scans")}
    yield (
        f"Book {40 * times} e-invoices into {2000 * times:,} rows",
        filling,
        None,
        {"openpyxl": lambda: python(OPENPYXL, book, 40 * times)},
    )
    yield "Undo that", undoing, None, {}
    yield "Edit a cell of it", editing, None, {"wolfxl": lambda: python(WOLFXL, book, peers=["wolfxl==2.0.21"])}
    yield "Assistant: its overview", ASKING, call("read_excel", path="book.xlsx"), {}
    yield "Assistant: a script over it", ASKING, call("run_python_excel", path="book.xlsx", code=adding_up), {}
    yield "Assistant: a command", ASKING, call("run_shell", command="ls text"), {}
    yield "Assistant: index and search", ASKING, call("search_library", query="total"), {}
    portal.pages["/long"] = "<a href=/>Invoice</a> 120.00<br>" * 100 * times
    yield (
        f"Assistant: a page of {100 * times:,} links",
        (None, *ASKING[1:]),
        call("web_open", url=f"{portal.url}/long"),
        {},
    )


def prepare(project, times):
    for name in ("text", "scans", "xml"):
        (project / name).mkdir(parents=True)
    for seed in range(40 * times):
        (project / "text" / f"{seed}.pdf").write_bytes(made_up(50_000 + seed).pdf)
        (project / "xml" / f"{seed}.xml").write_bytes(ubl(number=f"N-{seed}", net=f"{9000 * times + seed}.00"))
    for seed in range(2 * times):
        (project / "scans" / f"{seed}.jpg").write_bytes(scanned(made_up(50_000 + seed).pdf, seed))


def through(door, work, project, server, tool_call):
    """With an empty home, and a model only for the assistant."""
    os.environ.pop("ANTHROPIC_API_KEY", None)
    if tool_call:
        os.environ.update(ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=server.url)
        server.script = [tool_call, "Done."]
    run = ledgerhand(*work.split()) if door == 0 else python((LIBRARY, WINDOW)[door - 1], project, work)
    assert "Traceback" not in run.output, run.output
    assert not (tool_call and (server.script or server.requests[-1]["messages"][-1]["content"][0]["is_error"]))
    return run


def shown(run):
    return f"{run.seconds:6.2f} s {run.megabytes:>4} MB" if run else " " * 16


if __name__ == "__main__":
    with scratch() as folder, MessagesServer() as server:
        print(f"{'':<40}{'Terminal':>16}{'Library':>18}{'Window':>18}")
        for times in (1, 10):
            prepare(project := folder / str(times), times)
            os.chdir(project)
            data, portal = ledger(2000 * times), Portal()
            for label, works, tool_call, peers in features(project, times, portal):
                if not all(word in label for word in sys.argv[1:]):
                    continue
                runs = []
                for door, work in enumerate(works):
                    shutil.rmtree(folder / "home", ignore_errors=True)
                    (project / "book.xlsx").unlink(missing_ok=True)
                    if not label.startswith("Read"):
                        (project / "book.xlsx").write_bytes(data)
                    if label.startswith("Undo"):
                        ledgerhand("fill", "book.xlsx", "xml", "--yes", "--no-model")
                    runs.append(work and through(door, work, project, server, tool_call))
                    if work and label.startswith(("Book", "Undo", "Edit")):
                        assert ((project / "book.xlsx").read_bytes() == data) == label.startswith("Undo")
                (project / "book.xlsx").write_bytes(data)
                beside = (f"{name} {shown(min(peer(), peer())).strip()}" for name, peer in peers.items())
                print(f"{label:<40}{'  '.join(map(shown, runs))}   {'; '.join(beside)}", flush=True)
            portal.close()
