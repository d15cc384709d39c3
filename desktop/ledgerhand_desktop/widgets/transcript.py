"""A conversation as it is shown: what the person said, replies in Markdown, and tool steps that fold away."""

from PySide6.QtCore import QByteArray, Qt, QTimer, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QFrame, QScrollArea, QTextBrowser, QWidget

from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.look import Tone
from ledgerhand_desktop.widgets.parts import (
    STRETCH,
    Callout,
    Label,
    Sign,
    ToolButton,
    action,
    caption,
    clear,
    column,
    on_surface,
    panel,
    row,
)

_REDRAW_MS, _LONGEST_DETAIL = 50, 2000
_PLAIN_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML


class Markdown(QTextBrowser):
    """As high as its text. It loads no picture and opens no link, as either could carry data out."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.source_text = ""
        self.setAccessibleName(tr("The assistant's reply"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QTextBrowser { border: none; background: transparent; padding: 0; }")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._draw)
        self._fit()

    def extend(self, text: str) -> None:
        self.source_text += text
        if not self._redraw.isActive():
            self._redraw.start()

    def loadResource(self, kind: int, name: QUrl | str) -> QByteArray:
        return QByteArray(b"-")  # Given nothing at all, Qt would look for the file itself.

    def _draw(self) -> None:
        self.document().setMarkdown(self.source_text.replace("![", "!\u200b["), _PLAIN_MARKDOWN)

    def _fit(self) -> None:
        self.setFixedHeight(round(self.document().size().height()) + 2)


class ToolStep(QWidget):
    def __init__(self, name: str, arguments: str) -> None:
        super().__init__()
        self._sign, self.detail = Sign("more"), Label(arguments[:_LONGEST_DETAIL], muted=True, wrap=True)
        fold = action(
            self, caption(name.replace("_", " ").capitalize()), lambda: self.detail.setVisible(self.detail.isHidden())
        )
        self.setLayout(
            column(
                row(self._sign, ToolButton("down", fold, with_text=True), STRETCH, spacing=2),
                self.detail,
                spacing=0,
                margins=(4, 0, 0, 0),
            )
        )
        self.detail.hide()

    def finish(self, text: str, failed: bool) -> None:
        self._sign.show_as(*("warning", Tone.BAD, tr("Failed")) if failed else ("check", Tone.GOOD, tr("Done")))
        shown = text.replace("<untrusted>\n", "").replace("</untrusted>", "")
        self.detail.setText(f"{self.detail.text()}\n\n{shown[:_LONGEST_DETAIL]}")


class Transcript(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._entries = column(spacing=4)
        self.setWidget(page := panel(column(self._entries, STRETCH, margins=(10, 6, 10, 6))))
        on_surface(page)
        self._reply: Markdown | None = None
        self._steps: dict[str, ToolStep] = {}
        self._end = 0
        self.verticalScrollBar().rangeChanged.connect(self._follow)

    def note(self, text: str, tone: Tone) -> None:
        """The accent is for what the person said."""
        self._add(said := Callout(with_sign=tone is not Tone.ACCENT))
        said.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        said.say(text, tone)

    def reply(self, text: str) -> None:
        reply = self._reply or Markdown()
        if not self._reply:
            self._add(reply)
        self._reply = reply
        reply.extend(text)

    def void_reply(self) -> None:
        if self._reply:
            self._reply.deleteLater()
        self._reply = None

    def begin_step(self, identity: str, name: str, arguments: str) -> None:
        self._add(self._steps.setdefault(identity, ToolStep(name, arguments)))

    def end_step(self, identity: str, text: str, failed: bool) -> None:
        if step := self._steps.pop(identity, None):
            step.finish(text, failed)

    def clear(self) -> None:
        clear(self._entries)
        self._reply, self._steps = None, {}

    def _add(self, entry: QWidget) -> None:
        self._reply = None
        self._entries.addWidget(entry)

    def _follow(self, _: int, end: int) -> None:
        """Unless the person has scrolled back."""
        bar = self.verticalScrollBar()
        if bar.value() >= self._end - bar.singleStep():
            bar.setValue(end)
        self._end = end
