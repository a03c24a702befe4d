"""What lies behind the unrolled view: a named column for each step, and stubs of the arcs that go on."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.tools import CENTRE, rounded, write
from bayesgui.model import Id
from bayesgui.model.compile.excerpt import Excerpt
from bayesgui.model.timeline import at_step, drawn_id, lag_of
from bayesgui.widgets.theme import mix, theme

# A column reaches this far beyond its cards at the left, top, right and bottom. A stub is this long.
_MARGINS = (16.0, 24.0, 16.0, 46.0)
_STUB = 34.0


def paint_step_columns(painter: QPainter, scene: Scene, step_in_view: int, scale: float) -> None:
    """Paint behind the scene of an excerpt. The column of the step in view stands out."""
    nodes = scene.network.nodes
    assert isinstance(nodes, Excerpt)
    colours = theme()
    left, top, right, bottom = _MARGINS
    for step in nodes.shown:
        is_in_view = step == step_in_view
        column = scene.bounds(at_step(key, step) for key in nodes.in_time)
        column.adjust(-left, -top, right, bottom)
        fill = (
            mix(colours.wash, colours.canvas, 0.7) if is_in_view else mix(colours.line, colours.canvas, 0.4)
        )
        rounded(painter, column, 12, fill)
        # The name goes below, where no arc from outside time crosses it.
        heading = QRectF(column.left(), column.bottom() - 27, column.width(), 22)
        name = nodes.drawn.timeline.step_in_words(step)
        colour = colours.accent if is_in_view else colours.muted
        write(painter, heading, name, colour, round(min(max(14, 11 / scale), 26)), CENTRE, bold=is_in_view)
    _paint_stubs(painter, scene, nodes, scale)


def _paint_stubs(painter: QPainter, scene: Scene, nodes: Excerpt, scale: float) -> None:
    """Paint a short arc into each card that has a parent out of sight, and out of each that has a child."""
    stubs = []
    for node in nodes.values():
        if len(nodes.dag.parents[node.id]) < len(node.parents):
            card = scene.rect(node.id)
            y = card.center().y()
            stubs.append([(card.left() - _STUB, y), (card.left() - 1.5, y)])
    for key in _with_later_children(nodes):
        card = scene.rect(key)
        y = card.center().y()
        stubs.append([(card.right() + 1.5, y), (card.right() + _STUB, y)])
    if stubs:
        faint = mix(theme().arc, theme().canvas, 0.5).name()
        paint_arcs(painter, np.array(stubs), Stroke(faint, 1.6, dashed=True), scale)


def _with_later_children(nodes: Excerpt) -> set[Id]:
    """Return the copies in the last step shown from which a delayed arc leads on to a later one."""
    last = nodes.shown[-1]
    return {
        at_step(drawn_id(tail), last)
        for tail, _ in nodes.drawn.delayed_arcs
        if last + lag_of(tail) < nodes.steps
    }
