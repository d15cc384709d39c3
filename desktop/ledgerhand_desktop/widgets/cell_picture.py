"""One cell, drawn with its own formats and with what a change does to it."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPalette, QPixmap

from ledgerhand_desktop.bridge.wording import tr
from ledgerhand_desktop.widgets.look import Tone, colour, is_dark, mix, scaled_font, tint

if TYPE_CHECKING:
    from ledgerhand.workbook import Cell

_ALIGNED = {
    "left": Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter,
    "center": Qt.AlignmentFlag.AlignCenter,
    "right": Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
}


class CellLook(NamedTuple):
    cell: Cell
    kind: type  # of its value, as TRUE equals 1
    is_end: bool  # in a table's header or totals
    is_new: bool
    before: Cell | None  # where it changes
    selected: bool = False


def shown(cell: Cell) -> str:
    return tr("Excel will calculate this") if cell.pending else cell.text


def cell_picture(look: CellLook, width: int, height: int, ratio: float, palette: QPalette, usual: QFont) -> QPixmap:
    cell, (ground, ink) = look.cell, _colours(look, palette)
    picture = QPixmap(ceil(width * ratio), ceil(height * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(mix(ground, colour(palette, Tone.ACCENT), 0.2) if look.selected else ground)
    is_bold = cell.style.bold or look.is_end or look.before is not None
    font = scaled_font(usual, min(max(cell.style.size / 11, 0.9), 1.3) * 0.95, is_bold)
    font.setItalic(cell.style.italic or cell.pending)
    font.setUnderline(cell.link is not None)
    area, metrics = QRect(5, 0, width - 10, height), QFontMetrics(font)
    text = metrics.elidedText(" ".join(shown(cell).split()), Qt.TextElideMode.ElideRight, area.width())
    align = cell.style.align or ("right" if isinstance(cell.stored, float) else "left")
    with QPainter(picture) as painter:
        if "bottom" in cell.style.borders or "top" in cell.style.borders:
            edge = height - 1 if "bottom" in cell.style.borders else 0
            painter.fillRect(QRect(0, edge, width, 1), tint(palette, Tone.TEXT, 0.25))
        painter.setFont(font)
        painter.setPen(ink)
        painter.drawText(area, _ALIGNED[align], text)
        old = shown(look.before) if look.before else ""
        if old and align != "center" and metrics.horizontalAdvance(f"{old} {text}") < area.width():
            font.setStrikeOut(True)
            font.setBold(False)
            painter.setFont(font)
            painter.setPen(colour(palette, Tone.MUTED))
            painter.drawText(area, _ALIGNED["left" if align == "right" else "right"], old)
    return picture


def _colours(look: CellLook, palette: QPalette) -> tuple[QColor, QColor]:
    """The ground and the ink. A sheet's own were chosen for white paper, and can vanish in a dark theme."""
    style, usual = look.cell.style, colour(palette, Tone.TEXT)
    if look.is_new or look.before:
        return tint(palette, Tone.DOUBT if look.before else Tone.GOOD, 0.24 if is_dark(palette) else 0.13), usual
    ground = QColor(style.fill) if style.fill else tint(palette, Tone.TEXT, 0.08 * look.is_end)
    for ink in (QColor(style.colour) if style.colour else None, usual):
        if ink and abs(ink.lightness() - ground.lightness()) > 90:
            return ground, ink
    return ground, QColor("#111111" if ground.lightness() > 128 else "#f4f4f4")
