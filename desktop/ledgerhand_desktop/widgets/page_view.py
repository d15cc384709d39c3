"""One page, with the places of its values marked, and words to click or drag over."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView, QToolTip

from ledgerhand.documents.model import Box, Word
from ledgerhand_desktop.bridge.pages import Picture
from ledgerhand_desktop.bridge.picking import word_at
from ledgerhand_desktop.widgets.look import Tone, tint
from ledgerhand_desktop.widgets.parts import tooltip

_MARGIN = 12  # points around the paper
_WIDEST_FIT = 1.7  # pixels a point: wider panes get margins rather than giant type
_LEAST_DRAG = 5  # pixels
# Paper is white in either theme, so these do not follow the palette.
_SURE, _DOUBTFUL, _PICKING = QColor("#12805f"), QColor("#d97a00"), QColor("#2268d8")


class Mark(NamedTuple):
    box: Box
    doubtful: bool = False
    chosen: bool = False


def _rect(box: Box) -> QRectF:
    return QRectF(QPointF(box.left, box.top), QPointF(box.right, box.bottom))


class PageView(QGraphicsView):
    word_clicked = Signal(object)  # a Word
    area_dragged = Signal(object)  # a Box
    scale_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a click must leave the focus in the field that it fills
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setMouseTracking(True)
        self.picture: Picture | None = None
        self.words: Sequence[Word] = ()
        self.marks: Sequence[Mark] = ()
        self.pick_hint = ""  # what a click would do; without one, clicks do nothing
        self.zoom = 1.0  # 1 fits the width
        self.turns = 0
        self._pressed: QPointF | None = None
        self._aim: QRectF | None = None

    @property
    def wanted_width(self) -> int:
        """How many pixels wide a sharp picture of the page is."""
        return round(self._paper().width() * self._scale() * self.devicePixelRatioF())

    def show_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        self._lay_out()

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.viewport().update()

    def scroll_to_chosen(self) -> None:
        """Or else to what is in doubt."""
        if chosen := max((m for m in self.marks if m.chosen or m.doubtful), key=lambda mark: mark.chosen, default=None):
            self.ensureVisible(_rect(chosen.box), 40, self.viewport().height() // 3)

    def zoom_to(self, zoom: float) -> None:
        self.zoom = min(max(zoom, 0.25), 5)
        self._lay_out()
        self.scroll_to_chosen()

    def zoom_to_whole_page(self) -> None:
        height = self._paper().width() if self.turns % 2 else self._paper().height()
        self.zoom_to(min(1, self.zoom * (self.viewport().height() - 2) / (height + 2 * _MARGIN) / self._scale()))

    def turn(self) -> None:
        self.turns = (self.turns + 1) % 4
        self.zoom_to(self.zoom)

    def _paper(self) -> QRectF:
        return QRectF(QPointF(), self.picture.size) if self.picture else QRectF(0, 0, 595, 842)

    def _scale(self) -> float:
        width = self._paper().height() if self.turns % 2 else self._paper().width()
        return min(max(self.viewport().width() - 2, 100) / (width + 2 * _MARGIN), _WIDEST_FIT) * self.zoom

    def _lay_out(self) -> None:
        self.setSceneRect(self._paper().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN))
        self.setTransform(QTransform.fromScale(self._scale(), self._scale()).rotate(90 * self.turns))
        self.viewport().update()
        self.scale_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()
        self.scroll_to_chosen()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
            self.zoom = min(max(self.zoom * 1.0015 ** event.angleDelta().y(), 0.25), 5)
            self._lay_out()
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        else:
            super().wheelEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, tint(self.palette(), Tone.TEXT, 0.09))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 10))
        for spread in (1, 2, 3):
            painter.drawRoundedRect(self._paper().adjusted(-spread, 1 - spread, spread, 1 + spread), spread, spread)
        painter.fillRect(self._paper(), Qt.GlobalColor.white)
        if not self.picture:
            return
        image, target = self.picture.image, painter.transform().mapRect(self._paper())
        if self.turns or abs(image.width() - self.wanted_width) > 2:
            painter.drawImage(self._paper(), image)
            return
        # Pixel for pixel: the slightest scaling blurs small type.
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        size = image.size().toSizeF() / self.devicePixelRatioF()
        painter.drawImage(QRectF(target.topLeft().toPoint().toPointF(), size), image)
        painter.restore()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        def draw(area: QRectF, ink: QColor, alpha: int, edge: float, style: Qt.PenStyle) -> None:
            painter.setPen(QPen(ink, edge / self._scale(), style))
            painter.setBrush(QColor(ink.red(), ink.green(), ink.blue(), alpha))
            painter.drawRoundedRect(area.adjusted(-2.5, -1.5, 2.5, 1.5), 2.5, 2.5)

        for mark in self.marks if self.picture else ():
            ink = _DOUBTFUL if mark.doubtful else _SURE
            if mark.chosen:
                draw(_rect(mark.box), ink, 36, 2, Qt.PenStyle.SolidLine)
            else:
                draw(_rect(mark.box), ink, 30, 1, Qt.PenStyle.DashLine if mark.doubtful else Qt.PenStyle.NoPen)
        if self._aim:
            draw(self._aim, _PICKING, 24, 1, Qt.PenStyle.SolidLine)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.pick_hint:
            self._pressed = self.mapToScene(event.position().toPoint())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        at = self.mapToScene(event.position().toPoint())
        word = word_at(self.words, at.x(), at.y()) if self.pick_hint else None
        aim = self._dragged_to(at) or (_rect(word.box) if word else None)
        if aim != self._aim:
            self._aim = aim
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if aim else Qt.CursorShape.ArrowCursor)
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(self.pick_hint if aim else ""), self)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = self.mapToScene(event.position().toPoint())
        if area := self._dragged_to(at):
            self.area_dragged.emit(Box(area.left(), area.top(), area.right(), area.bottom()))
        elif self._pressed and (word := word_at(self.words, at.x(), at.y())):
            self.word_clicked.emit(word)
        self._pressed = self._aim = None
        QToolTip.hideText()
        self.viewport().update()

    def _dragged_to(self, at: QPointF) -> QRectF | None:
        if self._pressed and (at - self._pressed).manhattanLength() * self._scale() >= _LEAST_DRAG:
            return QRectF(self._pressed, at).normalized()
        return None
