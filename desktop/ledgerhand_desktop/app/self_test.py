"""`--self-test`: book the demo in the real window, undo it, and check both."""

import sys
import time
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEventLoop

from ledgerhand_desktop.app.window import MainWindow
from ledgerhand_desktop.bridge.items import Group

_SECONDS = 240


def self_test(window: MainWindow) -> int:
    try:
        _book_and_undo(window)
    except AssertionError as error:
        print(f"The self-test failed: {error}", file=sys.stderr)
        return 1
    finally:
        window.close()
    print("The self-test passed.")
    return 0


def _book_and_undo(window: MainWindow) -> None:
    page = window.open_demo()
    review, deadline = page.review, time.monotonic() + _SECONDS

    def require(holds: object, what: str) -> None:
        if not holds:
            raise AssertionError(f"{what}. {review.problem or page.notice.label.text()}")

    def wait_for(condition: Callable[[], object], what: str) -> None:
        while not condition():
            require(time.monotonic() < deadline, f"it waited in vain for {what}")
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents, 20)
            time.sleep(0.01)

    wait_for(lambda: not review.engine.busy, "the invoices to be read")
    require(review.readings, "no invoice was read")
    assert review.book
    original = review.book.read_bytes()
    ready = [item for item in review.items if item.group is Group.READY]
    require(any(item.reading.source.path.suffix == ".jpg" for item in ready), "the scan was not read")
    moved = review.batch.proposal.result.moved if review.batch and review.batch.proposal else ()
    require(moved and not any(change.after.pending for change in moved), "the totals were not recalculated")
    wait_for(lambda: page.document.view.picture, "the page to be drawn")
    page.bar.book_button.click()
    wait_for(lambda: not review.engine.busy, "the booking")
    require(len(review.booked) == len(ready) and review.book.read_bytes() != original, "the invoices were not booked")
    page.bar.undo_button.click()
    wait_for(lambda: page.questions.dialog, "the preview of Undo")
    assert page.questions.dialog
    page.questions.dialog.yes_button.click()
    wait_for(lambda: not review.engine.busy, "the undo")
    require(review.book.read_bytes() == original, "Undo did not bring back the same bytes")
