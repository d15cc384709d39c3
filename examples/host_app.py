"""An app of your own with the assistant docked in it, and one tool of its own."""

import sys
from decimal import Decimal
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QMainWindow

from ledgerhand_desktop import AgentPanel


def mileage_allowance(kilometres: int) -> str:
    """What the firm pays for a journey in one's own car, in euros."""
    return str(kilometres * Decimal("0.30"))


class Host(QMainWindow):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setCentralWidget(QLabel("Your app", alignment=Qt.AlignmentFlag.AlignCenter))
        self.panel = AgentPanel(folder, tools=["*", mileage_allowance])
        dock = QDockWidget(self)
        dock.setWidget(self.panel)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)


if __name__ == "__main__":
    application = QApplication(sys.argv)
    host = Host(Path.cwd())
    host.show()
    sys.exit(application.exec())
