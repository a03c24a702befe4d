"""The row of pills along the bottom of the canvas, which says what an analysis's marks mean."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter

from bayesgui.canvas.painting.tools import pill, pill_rect

_LEFT, _GAP, _ABOVE_BOTTOM = 14.0, 6.0, 28.0
_PIXELS = 12
_LONGEST = 40

Legend = Sequence[tuple[str, str]]  # Each entry has a text and a colour.


def legend_width(legend: Legend) -> float:
    return sum(pill_rect(text[:_LONGEST], _PIXELS).width() + _GAP for text, _ in legend)


def paint_legend(painter: QPainter, legend: Legend, view_height: float) -> None:
    left = _LEFT
    for text, colour in legend:
        box = pill_rect(text[:_LONGEST], _PIXELS).translated(left, view_height - _ABOVE_BOTTOM)
        pill(painter, box, text[:_LONGEST], colour, _PIXELS)
        left = box.right() + _GAP
