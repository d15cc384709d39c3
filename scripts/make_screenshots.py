"""Make the pictures in docs/images from the real window. On Linux, run it under `xvfb-run`."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from ledgerhand.testing import ScriptedModel, call
from ledgerhand_desktop.app.starting import open_window

IMAGES = Path(__file__).parents[1] / "docs" / "images"
CONVERSATION = (
    call("find_files", pattern="*.xlsx"),
    call(
        "write_file", path="handover.txt", text="The inbox is booked.\nOne invoice does not add up: ask the supplier.\n"
    ),
    "The inbox is **booked**, but for:\n\n- one invoice that does not add up\n- one duplicate\n\nThe note is in "
    "`handover.txt`.",
)


def main() -> None:
    application = QApplication([])
    application.setFont(QFont(["Segoe UI", "Inter"], 9))
    window = open_window(application)
    window.showNormal()
    window.resize(1366, 768)
    page = window.open_demo()

    def settle() -> None:
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 0.7:
            application.processEvents()
            time.sleep(0.01)
            if page.review.engine.busy and not page.questions.dialog:
                quiet_since = time.monotonic()

    def save(name: str, widget: QWidget = window) -> None:
        settle()
        widget.grab().save(str(IMAGES / f"{name}.png"))

    def save_dialog(name: str, show: Callable[[], object]) -> None:
        show()
        settle()
        dialog = next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())
        save(name, dialog)
        dialog.reject()

    save("review")
    save_dialog("columns", page.ledger.show_columns)
    save_dialog("rules", page.ledger.show_settings)
    page.bar.book_button.click()
    settle()
    window.theme_chosen.emit("dark")
    page.ledger.view.grid.cell_chosen.emit(43, 8)
    save("booked")
    window.theme_chosen.emit("light")
    save_dialog("undo", page.bar.undo_button.click)
    save_dialog("controls", page.show_controls)
    save_dialog("settings", window.show_settings)
    page.show_assistant.trigger()
    page.review.engine.configure(model=ScriptedModel(*CONVERSATION))
    page.assistant.send("What is left to do? Note it for my colleague.")
    settle()
    assert page.questions.dialog
    save("diff", page.questions.dialog)
    page.questions.dialog.accept()
    save("assistant")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="Ledgerhand-") as home:
        os.environ["LEDGERHAND_HOME"] = home
        main()
