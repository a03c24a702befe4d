"""The foot of a card in time: its beliefs over the steps, with the step in view named above them."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.painting.card import Card, Course
from bayesgui.canvas.painting.columns import INSET, row_box
from bayesgui.canvas.painting.shapes import POINT
from bayesgui.canvas.painting.tools import CENTRE, RIGHT, rounded, text_width, write
from bayesgui.model import Kind
from bayesgui.widgets.charts import steps_plot
from bayesgui.widgets.theme import theme

# These heights come one below the other: the step's name, the plot, a gap, and the dots of the findings.
_NAME_LINE, _PLOT, _GAP, _LANE = 14.0, 28.0, 2.0, 4.0
# The name begins this far inside the margin that the card's body has at its foot.
_TUCK = 3.0
_FORECAST = "forecast"


def course_box(card: Card) -> QRectF:
    """Return the box of the plot over the steps, from the card's top left corner."""
    inset = POINT + 2 if card.kind is Kind.UTILITY else INSET
    return QRectF(inset, card.body_height - _TUCK + _NAME_LINE, card.width - 2 * inset, _PLOT)


def paint_course(painter: QPainter, card: Card, detail: Detail) -> None:
    """Paint the course of a card that has one."""
    course = card.course
    assert course is not None
    box = course_box(card)
    weight = 1.0 if detail is Detail.FULL else 1.6
    if course.bands is None:
        painter.fillRect(box, theme().raised)
    else:
        steps_plot.paint_bands(painter, box, course.bands, card.stale)
        _paint_key(painter, card)
    if course.line is not None:
        _paint_line(painter, card, course, box, weight)
    steps_plot.paint_forecast(painter, box, course.steps, course.first_forecast)
    steps_plot.paint_step_mark(painter, box, course.steps, card.step, 1.4 * weight)
    lane = QRectF(box.left(), box.bottom() + _GAP, box.width(), _LANE)
    steps_plot.paint_finding_marks(painter, lane, course.steps, course.with_findings)
    _paint_names(painter, card, course, box, 11 if detail is Detail.FULL else 15)


def _paint_line(painter: QPainter, card: Card, course: Course, box: QRectF, weight: float) -> None:
    assert course.line is not None
    colour = theme().green if card.kind is Kind.UTILITY else theme().accent
    if card.stale:
        colour = theme().muted
    inside = box.adjusted(0, 2.5, 0, -2.5)
    if course.between is not None:
        steps_plot.paint_range(painter, inside, *course.between, course.axis, colour)
    steps_plot.paint_line(painter, inside, course.line, course.axis, colour, 1.4 * weight)


def _paint_key(painter: QPainter, card: Card) -> None:
    """Paint each band's colour in the margin before its state."""
    for state, colour in enumerate(steps_plot.state_colours(len(card.states))):
        middle = row_box(card, state).center().y()
        rounded(painter, QRectF(3.5, middle - 6, 4.5, 12), 1.5, colour)


def _paint_names(painter: QPainter, card: Card, course: Course, box: QRectF, pixels: int) -> None:
    """Name the step in view above its mark, and the forecast where there is room."""
    text = card.step_name
    if card.step >= course.first_forecast:
        text = f"{text} · {_FORECAST}"
    line = QRectF(box.left(), box.top() - _NAME_LINE - 2, box.width(), _NAME_LINE)
    name = QRectF(line)
    name.setWidth(min(text_width(text, pixels, True) + 2, line.width()))
    left = steps_plot.step_x(box, course.steps, card.step) - name.width() / 2
    name.moveLeft(min(max(left, line.left()), line.right() - name.width()))
    write(painter, name, text, theme().text, pixels, CENTRE, bold=True)
    has_room = name.right() + 8 < line.right() - text_width(_FORECAST, pixels - 1)
    if card.step < course.first_forecast < course.steps and has_room:
        write(painter, line, _FORECAST, theme().muted, pixels - 1, RIGHT)
