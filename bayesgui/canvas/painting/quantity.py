"""The inside of a quantity's card: its mean and spread, and its curve."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.painting.bars import paint_diamond
from bayesgui.canvas.painting.card import Card, QuantityFace
from bayesgui.canvas.painting.columns import INSET
from bayesgui.canvas.painting.rows import figure_colour
from bayesgui.canvas.painting.tools import (
    CENTRE,
    LEFT,
    RIGHT,
    fits,
    font,
    pill_at,
    rounded,
    text_width,
    write,
)
from bayesgui.inference.quantities.wording import known_value
from bayesgui.model.looks import CARD_HEADER, CARD_ROW
from bayesgui.widgets.charts.curve_painting import paint_axis_labels, paint_plot, x_of
from bayesgui.widgets.theme import mix, theme

# The axis is this far above the card's lower edge, which leaves room for its labels or for large print.
_AXIS_ROOM = 25.0
_SUMMARY_PIXELS = 13
_LINE = 15.0


def plot_box(card: Card) -> QRectF:
    """Return the box of a quantity's curve, from the card's top left corner."""
    return QRectF(INSET, CARD_HEADER, card.width - 2 * INSET, card.body_height - CARD_HEADER - _AXIS_ROOM)


def paint_quantity(painter: QPainter, card: Card, detail: Detail) -> None:
    """Paint all of a quantity's card but its outline, its title and its badge."""
    face = card.quantity
    assert face is not None
    if face.is_constant:
        line = QRectF(INSET / 2, CARD_HEADER - 5, card.width - INSET, CARD_ROW)
        write(
            painter,
            line,
            _summary(card, face),
            figure_colour(card),
            15 if detail is Detail.FULL else 19,
            CENTRE,
        )
    elif card.hidden:
        _paint_guess_box(painter, card, face, 13 if detail is Detail.FULL else 18)
    elif detail is Detail.FULL:
        _paint_in_full(painter, card, face)
    else:
        _paint_in_large_print(painter, card, face)
    if face.remark:
        pixels = 10 if detail is Detail.FULL else 13
        pill_at(painter, QPointF(card.width / 2, card.height + 2), face.remark, theme().orange, pixels)


def _summary(card: Card, face: QuantityFace) -> str:
    return face.finding if card.is_known else face.summary


def _paint_in_full(painter: QPainter, card: Card, face: QuantityFace) -> None:
    box = plot_box(card)
    if not card.is_known:
        line = QRectF(INSET, 2, box.width(), CARD_HEADER - 2)
        needed = text_width(card.label, 14, True) + text_width(face.summary, _SUMMARY_PIXELS) + 8
        if needed > line.width():
            line = QRectF(INSET, CARD_HEADER - 1, box.width(), _LINE)
            box.setTop(line.bottom())
        write(painter, line, face.summary, figure_colour(card), _SUMMARY_PIXELS, RIGHT)
    if face.plot is None:
        return
    if face.tail:
        is_upper = face.plot.threshold is not None and face.plot.threshold.high == math.inf
        line = QRectF(INSET, box.top() - 4, box.width(), _LINE)
        write(painter, line, face.tail, theme().orange, 11, RIGHT if is_upper else LEFT)
        box.setTop(line.bottom())
    paint_plot(painter, box, face.plot, card.stale)
    painter.setFont(font(11))
    labels = QRectF(INSET, box.bottom() + 3, box.width(), _LINE)
    paint_axis_labels(painter, labels, face.plot, face.unit)
    _paint_guess(painter, card, face, box)


def _paint_in_large_print(painter: QPainter, card: Card, face: QuantityFace) -> None:
    """Paint the curve with thick lines, and the summary in place of the axis's labels."""
    box = plot_box(card)
    if face.plot is not None:
        paint_plot(painter, box, face.plot, card.stale, weight=1.7)
        _paint_guess(painter, card, face, box)
    if not card.is_known:
        line = QRectF(INSET / 2, box.bottom() + 1, card.width - INSET, _AXIS_ROOM - 3)
        text = face.summary if fits(face.summary, line.width(), 18) else face.centre
        write(painter, line, text, figure_colour(card), 18, CENTRE)


def _paint_guess_box(painter: QPainter, card: Card, face: QuantityFace, pixels: int) -> None:
    colours = theme()
    box = plot_box(card).adjusted(0, 2, 0, _AXIS_ROOM - INSET)
    dots = QPen(QColor(colours.purple), 1)
    dots.setDashPattern([2, 3])
    rounded(painter, box, 5, mix(colours.purple, colours.surface, 0.06), dots)
    text = "Click to guess its mean"
    if card.guess and card.guess.value is not None:
        text = f"guess {known_value(card.guess.value)} {face.unit}"
    write(painter, box, text, colours.purple, pixels, CENTRE)


def _paint_guess(painter: QPainter, card: Card, face: QuantityFace, box: QRectF) -> None:
    """Mark on the axis what was guessed before the curve was revealed."""
    if card.guess and card.guess.value is not None and face.plot is not None:
        paint_diamond(painter, QPointF(x_of(box, face.plot, card.guess.value), box.bottom()), 5.5)


def paint_pointer_label(painter: QPainter, on_axis: QPointF, text: str) -> None:
    """Say below a point of the axis what a click or a drag would enter, in one size at any zoom."""
    at = painter.transform().map(on_axis)
    painter.save()
    painter.resetTransform()
    pill_at(painter, at + QPointF(0, 12), text, theme().accent, 11, hollow=False)
    painter.restore()
