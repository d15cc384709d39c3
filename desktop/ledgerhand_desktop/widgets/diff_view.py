"""Two texts side by side, with what differs marked."""

from difflib import SequenceMatcher

from PySide6.QtGui import QFontDatabase, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.look import Tone, tint
from ledgerhand_desktop.widgets.parts import Label, column, made, row


class DiffView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.before, self.after = (
            made(QPlainTextEdit(readOnly=True), accessibleName=n) for n in (tr("Now"), tr("After"))
        )
        for side, other in ((self.before, self.after), (self.after, self.before)):
            side.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            side.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
            side.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
        self.setLayout(row(*(column(Label(s.accessibleName(), muted=True), s) for s in (self.before, self.after))))

    def show_texts(self, before: str, after: str) -> None:
        old, new = before.splitlines(), after.splitlines()
        steps = SequenceMatcher(None, old, new).get_opcodes()
        for side, lines, tone, at in ((self.before, old, Tone.BAD, 0), (self.after, new, Tone.GOOD, 2)):
            side.clear()
            cursor, marked, first = QTextCursor(side.document()), QTextBlockFormat(), None
            marked.setBackground(tint(self.palette(), tone, 0.18))
            cursor.beginEditBlock()
            for kind, *edges in steps:
                own, height = lines[edges[at] : edges[at + 1]], max(edges[1] - edges[0], edges[3] - edges[2])
                first = cursor.position() if first is None and kind != "equal" else first
                for part, look in (
                    (own, QTextBlockFormat() if kind == "equal" else marked),
                    ([""] * (height - len(own)), QTextBlockFormat()),
                ):
                    cursor.setBlockFormat(look)
                    cursor.insertText("".join(f"{line}\n" for line in part))
            cursor.endEditBlock()
            cursor.setPosition(first or 0)
            side.setTextCursor(cursor)
            side.centerCursor()
