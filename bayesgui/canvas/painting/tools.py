"""Fonts, pens and small shapes."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from bayesgui.model import Floats
from bayesgui.widgets.theme import theme

LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_UNCLIPPED = int(Qt.TextFlag.TextDontClip)
NO_PEN = QPen(Qt.PenStyle.NoPen)

# A text that is too long shrinks to this share of its size before any of it is left out.
_SMALLEST_SHARE = 0.8


@lru_cache(maxsize=256)
def font(pixels: int, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Without hinting, a text has the same width at any zoom.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


@lru_cache(maxsize=256)
def _metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(pixels, bold))


@lru_cache(maxsize=256)
def _pen(colour: str) -> QPen:
    return QPen(QColor(colour))


@lru_cache(maxsize=256)
def brush(colour: str) -> QBrush:
    return QBrush(QColor(colour))


@lru_cache(maxsize=20_000)
def text_width(text: str, pixels: int, bold: bool = False) -> float:
    return _metrics(pixels, bold).horizontalAdvance(text)


@lru_cache(maxsize=20_000)
def _fitted(text: str, width: float, pixels: int, bold: bool) -> tuple[str, int]:
    """Return the text on one line, and its size, both reduced as far as the width demands."""
    smallest = round(pixels * _SMALLEST_SHARE)
    text = " ".join(text[:200].split())
    while pixels > smallest and text_width(text, pixels, bold) > width:
        pixels -= 1
    if text_width(text, pixels, bold) <= width:
        return text, pixels
    return _metrics(pixels, bold).elidedText(text, Qt.TextElideMode.ElideMiddle, width + 1), pixels


def write(
    painter: QPainter, box: QRectF, text: str, colour: str, pixels: int, align: int = LEFT, bold: bool = False
) -> None:
    """Write one line in the box. Too long a text first shrinks a little, and then loses its middle."""
    text, pixels = _fitted(text, round(box.width()), pixels, bold)
    painter.setFont(font(pixels, bold))
    painter.setPen(_pen(colour))
    painter.drawText(box, align | _UNCLIPPED, text)


def fits(text: str, width: float, pixels: int) -> bool:
    """Return whether `write` would show all of the text in this width."""
    shown, _ = _fitted(text, round(width), pixels, False)
    return "…" not in shown


def rounded(painter: QPainter, box: QRectF, radius: float, fill: QColor | str, rim: QPen = NO_PEN) -> None:
    """Paint a rectangle with rounded corners."""
    painter.setPen(rim)
    painter.setBrush(brush(fill) if isinstance(fill, str) else fill)
    painter.drawRoundedRect(box, radius, radius)


def fill_boxes(painter: QPainter, corners: Floats, sizes: Floats, colour: QColor) -> None:
    """Fill many rectangles, given as rows of their top left corners and of their sizes."""
    painter.setPen(NO_PEN)
    painter.setBrush(colour)
    painter.drawRects(list(map(QRectF, *corners.T.tolist(), *sizes.T.tolist())))


def pill_rect(text: str, pixels: int) -> QRectF:
    """Return the box, at the origin, of a pill that holds this text."""
    return QRectF(0, 0, text_width(text, pixels, True) + pixels * 1.2, pixels * 1.65)


def pill(painter: QPainter, box: QRectF, text: str, colour: str, pixels: int, hollow: bool = False) -> None:
    """Paint a short text in a rounded box, which is filled with the colour or, if `hollow`, outlined."""
    surface = theme().surface
    rounded(painter, box, box.height() / 2.6, surface if hollow else colour, QPen(QColor(colour), 1))
    write(painter, box, text, colour if hollow else surface, pixels, CENTRE, bold=True)


def pill_at(
    painter: QPainter, centre: QPointF, text: str, colour: str, pixels: int, hollow: bool = True
) -> None:
    """Paint a pill that is just large enough for its text, centred on a point."""
    box = pill_rect(text, pixels)
    box.moveCenter(centre)
    pill(painter, box, text, colour, pixels, hollow)
