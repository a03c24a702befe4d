"""What a click on a card's plot would do. It is painted over the card's picture, which so stays the same."""

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.card import Card
from bayesgui.canvas.painting.course import course_box
from bayesgui.canvas.painting.quantity import paint_pointer_label, plot_box
from bayesgui.canvas.targets import Target
from bayesgui.inference.quantities.wording import known_value
from bayesgui.widgets.charts.curve_painting import paint_value, x_of
from bayesgui.widgets.charts.steps_plot import step_x
from bayesgui.widgets.theme import theme


def paint_pointed(painter: QPainter, scene: Scene, hover: Target, card: Card) -> None:
    """Mark the value that a click on a curve would enter, or the step that one on a course would show."""
    assert hover.key is not None
    corner = scene.rect(hover.key).topLeft()
    pen = QPen(QColor(theme().accent), 0)
    plot = card.quantity.plot if card.quantity else None
    if plot is not None and hover.value is not None and not hover.on_finding:
        box = plot_box(card).translated(corner)
        paint_value(painter, box, plot, hover.value, pen)
        text = scene.network.nodes[hover.key].with_unit(known_value(hover.value))
        paint_pointer_label(painter, QPointF(x_of(box, plot, hover.value), box.bottom()), text)
    elif card.course is not None and hover.step is not None and hover.step != card.step:
        box = course_box(card).translated(corner)
        x = step_x(box, card.course.steps, hover.step)
        painter.setPen(pen)
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
        text = scene.network.nodes.timeline.step_in_words(hover.step)
        paint_pointer_label(painter, QPointF(x, box.bottom()), text)
