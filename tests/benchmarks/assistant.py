"""Importing, the first request, Stop, and searching 10,000 pages."""

import json
import random
import statistics
import threading
import time

from reportlab.pdfgen.canvas import Canvas

from ledgerhand import Hooks, ModelSettings, Session
from ledgerhand.testing import ScriptedModel, ScriptedUI, call
from tests.benchmarks.timing import python, scratch, seconds_of
from tests.messages_server import KEY, Fault, MessagesServer


def stopping(folder, server, label, step):
    def wait(*_):
        server.stalled.set()
        time.sleep(2)

    def slow() -> None:
        wait()

    server.script = [step]
    server.stalled.clear()
    settings = ModelSettings(provider="anthropic", api_key=KEY, base_url=server.url)
    session = Session(folder, ScriptedUI(wait), model=settings, tools=None if label == "stream" else ["*", slow])
    (running := threading.Thread(target=session.send, args=("Go",))).start()
    server.stalled.wait()
    print(f"Stop in a stalled {label}: {seconds_of(lambda: (session.stop(), running.join())) * 1000:.0f} ms")


def searching(folder):
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(3, 9))) for _ in range(20_000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    for number in range(500):
        canvas, chosen = Canvas(str(folder / f"{number}.pdf")), iter(chance.choices(words, weights, k=20 * 200))
        for _ in range(20):
            for line in range(20):
                canvas.drawString(50, 780 - 20 * line, " ".join(next(chosen) for _ in range(10)))
            canvas.showPage()
        canvas.save()
    print(f"Indexing 10,000 pages in 500 PDFs: {seconds_of(Session(folder).index):.1f} s")
    queries = [words[0], *(f"{words[n]} {words[3 * n]} | {words[50 * n]}" for n in range(1, 200, 10))]
    times = []
    hooks = Hooks(
        lambda _: times.append(time.perf_counter()), lambda *_: times.append(time.perf_counter() - times.pop())
    )
    model = ScriptedModel(*(call("search_library", query=query) for query in queries), "Done.")
    Session(folder, model=model, hooks=hooks).send("Search")
    assert all("page" in result for result in model.results)
    print(f"search_library: {statistics.median(times) * 1000:.0f} ms, at worst {max(times) * 1000:.0f} ms")


if __name__ == "__main__":
    for statement in ("import ledgerhand", "from ledgerhand import Session"):
        code = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
        print(f"{statement}: {float(python(code).output) * 1000:.0f} ms")
    with scratch() as folder, MessagesServer() as server:
        (project := folder / "project").mkdir()
        stopping(project, server, "stream", Fault("stall"))
        print(f"The first request: {len(json.dumps(server.requests[0])):,} characters")
        stopping(project, server, "tool", call("slow"))
        stopping(project, server, "question", call("ask_human", question="Which?"))
        searching(project)
