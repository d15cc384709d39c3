"""Colours, fonts and icons, all derived from the widget's own palette and font."""

from enum import Enum, auto
from functools import cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap, QPixmapCache
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget


class Tone(Enum):
    TEXT = auto()
    MUTED = auto()
    ACCENT = auto()
    GOOD = auto()
    DOUBT = auto()
    BAD = auto()


# On light and on dark. Each has a contrast of at least 4.5 against its background.
_SIGNALS = {Tone.GOOD: ("#1a7a43", "#63cf8f"), Tone.DOUBT: ("#9a5b00", "#f0b552"), Tone.BAD: ("#bb2d24", "#ff8f85")}


def is_dark(palette: QPalette) -> bool:
    return palette.base().color().lightness() < 128


def mix(base: QColor, other: QColor, share: float) -> QColor:
    def channel(start: int, end: int) -> int:
        return round(start + (end - start) * share)

    return QColor(
        channel(base.red(), other.red()), channel(base.green(), other.green()), channel(base.blue(), other.blue())
    )


def colour(palette: QPalette, tone: Tone) -> QColor:
    if tone in _SIGNALS:
        return QColor(_SIGNALS[tone][is_dark(palette)])
    if tone is Tone.ACCENT:
        return palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Accent)
    text = palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Text)
    return text if tone is Tone.TEXT else mix(palette.base().color(), text, 0.68)


def tint(palette: QPalette, tone: Tone, share: float = 0.12) -> QColor:
    """The background, with some of the tone in it."""
    return mix(palette.base().color(), colour(palette, tone), share)


def scaled_font(font: QFont, scale: float = 1, bold: bool = False) -> QFont:
    font = QFont(font)
    if scale != 1:
        if font.pointSizeF() > 0:
            font.setPointSizeF(font.pointSizeF() * scale)
        else:
            font.setPixelSize(round(font.pixelSize() * scale))
    if bold:
        font.setWeight(QFont.Weight.DemiBold)
    return font


@cache
def _drawing(name: str) -> bytes:
    return (files("ledgerhand_resources") / "icons" / f"{name}.svg").read_bytes()


def icon_pixmap(name: str, ink: QColor, size: int, ratio: float) -> QPixmap:
    key, pixmap = f"ledgerhand/{name}/{ink.name()}/{size}/{ratio}", QPixmap()
    if not QPixmapCache.find(key, pixmap):
        side = round(size * ratio)
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing = _drawing(name).replace(b"currentColor", ink.name().encode())
            QSvgRenderer(QByteArray(drawing)).render(painter, QRectF(0, 0, side, side))
        pixmap.setDevicePixelRatio(ratio)
        QPixmapCache.insert(key, pixmap)
    return pixmap


def tinted(widget: QWidget, name: str, tone: Tone = Tone.TEXT, size: int = 16) -> QPixmap:
    return icon_pixmap(name, colour(widget.palette(), tone), size, widget.devicePixelRatioF())


def icon(widget: QWidget, name: str, tone: Tone = Tone.TEXT) -> QIcon:
    result = QIcon(tinted(widget, name, tone))
    faded = tint(widget.palette(), Tone.TEXT, 0.35)
    result.addPixmap(icon_pixmap(name, faded, 16, widget.devicePixelRatioF()), QIcon.Mode.Disabled)
    return result
