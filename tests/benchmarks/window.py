"""The first window, and how long the GUI thread is held up. On Linux, run it under `xvfb-run`."""

import time
from itertools import pairwise

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from ledgerhand_desktop.app.starting import keep_responsive, open_window
from tests.benchmarks.appending import ledger
from tests.benchmarks.timing import python, scratch
from tests.made_up import made_up

START = "import os; from PySide6.QtWidgets import *; app = QApplication([]); {}; app.processEvents(); os._exit(0)"
WINDOWS = {
    "A bare window": "window = QMainWindow(); window.setCentralWidget(QLabel('a')); window.show()",
    "The first window": "from ledgerhand_desktop.app.starting import open_window; window = open_window(app)",
}


def watched(label, start, is_done):
    """A timer ticks every 2 ms, and the longest time between two ticks is how long the window hung."""
    ticks, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), is_done() and loop.quit()))
    start()
    timer.start()
    loop.exec()
    timer.stop()
    longest = max(later - earlier for earlier, later in pairwise(ticks))
    print(f"{label}: {ticks[-1] - ticks[0]:.3f} s, held up for at most {longest * 1000:.0f} ms")


if __name__ == "__main__":
    with scratch() as folder:
        for label, code in WINDOWS.items():
            print(f"{label}: {min(python(START.format(code)).seconds for _ in range(5)):.3f} s")
        (inbox := folder / "project" / "in").mkdir(parents=True)
        (inbox.parent / "big.xlsx").write_bytes(ledger(200_000))
        for seed in range(1000):
            (inbox / f"{seed}.pdf").write_bytes(made_up(10_000 + seed).pdf)
        keep_responsive()
        window = open_window(QApplication([]))
        page = window.open_project(inbox.parent)

        def is_idle():
            if page.questions.dialog:
                page.questions.dialog.accept()
            return not (page.review.engine.busy or page.pages.busy)

        watched("Opening 200,000 rows", lambda: None, is_idle)
        until = time.perf_counter() + 1
        watched("Reading for a second", lambda: page.add([inbox]), lambda: time.perf_counter() > until)
        watched("Stop", page.stop, lambda: bool(page.notice.label.text()))
        watched("Reading and planning 1,000 invoices", lambda: page.add([inbox]), is_idle)
        watched("The next invoice", lambda: page.inbox.choose(page.inbox.shown[40].key), is_idle)
        assert page.review.can_book
        watched(f"Booking {page.review.batch.tie_out.count} of them", page.review.book_now, is_idle)
        window.close()
