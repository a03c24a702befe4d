"""Paints the lines of a list of results, with their bars and figures in columns."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.panels.results.lines import Bar, Line
from bayesgui.widgets.grids.grid_model import LEFT, RIGHT, Cell, font_of, text_width
from bayesgui.widgets.names import fitted
from bayesgui.widgets.theme import mix, theme

_INSET = 4
_INDENT = 10
_GAP = 10
_ARROW = 24
_SHORTEST_BAR = 44
_LONGEST_BAR = 130
_BAR_HEIGHT = 10
# A smaller change is less than a pixel long.
_VISIBLE_CHANGE = 0.008


class Columns(NamedTuple):
    """The left edges of a list's columns. A column that no line uses has no width."""

    bar: int
    before: int
    figure: int
    change: int
    link: int


class LinePainter:
    """Paints lines that share a width. `link_width` is kept free at the right."""

    def __init__(self, lines: Sequence[Line], width: int, link_width: int) -> None:
        self._lines = lines
        self.columns = _columns(lines, width - link_width - _INSET)
        self.texts = _fitted_texts(lines, [self._name_room(line) for line in lines])

    def paint(self, painter: QPainter, place: int, box: QRect) -> None:
        line = self._lines[place]
        columns = self.columns
        colours = theme()

        def write(text: str, left: int, right: int, align: Qt.AlignmentFlag, colour: str) -> None:
            painter.setPen(QColor(colour))
            painter.drawText(QRect(left, box.top(), right - left, box.height()), align, text)

        painter.setFont(font_of(Cell("", bold=line.is_heading)))
        write(self.texts[place], _name_left(line), columns.link, LEFT, colours.text)
        painter.setFont(font_of(Cell("")))
        write(line.figure, 0, columns.change, RIGHT, colours.text)
        write(line.change, columns.change, columns.link, RIGHT, colours.muted)
        if line.before:
            write(line.before, columns.before, columns.figure - _ARROW, RIGHT, colours.muted)
            write("→", columns.figure - _ARROW, columns.figure, Qt.AlignmentFlag.AlignCenter, colours.muted)
        if line.bar:
            top = box.center().y() + 1 - _BAR_HEIGHT / 2
            _paint_bar(painter, line.bar, QRectF(columns.bar, top, columns.before - columns.bar, _BAR_HEIGHT))

    def _name_room(self, line: Line) -> int:
        right = self.columns.change - text_width(line.figure, False)
        if line.bar or line.before:
            right = self.columns.bar
        return right - _name_left(line) - _GAP


def _name_left(line: Line) -> int:
    return _INSET if line.name else _INSET + _INDENT


def _columns(lines: Sequence[Line], right: int) -> Columns:
    """Give the figures the room that they need. Names come next, and bars get what is left."""
    with_bars = [line for line in lines if line.bar]
    change = right - _widest([line.change for line in lines], _GAP)
    figure = change - _widest([line.figure for line in lines if line.bar or line.before], 0)
    before = figure - _widest([line.before for line in lines], _ARROW)
    if not with_bars:
        return Columns(before, before, figure, change, right)
    before -= _GAP
    names_end = max(_name_left(line) + text_width(line.text, False) for line in with_bars) + _GAP + 2
    bar_width = min(max(before - names_end, _SHORTEST_BAR), _LONGEST_BAR)
    return Columns(before - bar_width, before, figure, change, right)


def _widest(texts: Sequence[str], gap: int) -> int:
    return max((text_width(text, False) + gap + 1 for text in texts if text), default=0)


def _fitted_texts(lines: Sequence[Line], rooms: Sequence[int]) -> list[str]:
    """Return each line's text within its room, and distinct from the others."""
    texts = [line.text for line in lines]
    return [
        fitted(line.text, texts, room, partial(text_width, bold=line.is_heading))
        for line, room in zip(lines, rooms, strict=True)
    ]


def _paint_bar(painter: QPainter, bar: Bar, track: QRectF) -> None:
    """Paint a bar as a card does: a gain is deeper, a loss is dashed, and the prior is a tick."""
    colours = theme()
    colour = colours.text if bar.is_known else colours.accent

    def fill(share: float, brush: QColor, pen: QPen | Qt.PenStyle = Qt.PenStyle.NoPen) -> None:
        painter.setPen(pen)
        painter.setBrush(brush)
        width = max(track.width() * share, 1)
        painter.drawRoundedRect(QRectF(track.left(), track.top(), width, track.height()), 3, 3)

    fill(1, QColor(colours.raised))
    if bar.before - bar.now > _VISIBLE_CHANGE:
        fill(bar.before, mix(colour, colours.surface, 0.12), QPen(QColor(colour), 1, Qt.PenStyle.DashLine))
    if bar.now - bar.before > _VISIBLE_CHANGE:
        fill(bar.now, mix(colours.text, colour, 0.42))
        fill(bar.before, QColor(colour))
    elif bar.now:
        fill(bar.now, QColor(colour))
    if bar.prior is not None:
        x = track.left() + track.width() * bar.prior
        painter.setPen(QPen(QColor(colours.text), 1.5))
        painter.drawLine(QLineF(x, track.top() - 3, x, track.bottom() + 3))
