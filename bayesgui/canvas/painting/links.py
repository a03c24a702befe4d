"""The dashed links between causes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from bayesgui.analysis.causes import CauseLink, Relation
from bayesgui.canvas import curves
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.tools import pill_at
from bayesgui.canvas.scene import Scene
from bayesgui.model import Floats
from bayesgui.widgets.theme import theme

_TONES = {Relation.EXPLAINS_AWAY: "orange", Relation.REINFORCES: "green"}
_LIFTS = (150.0, 230.0, 310.0, -150.0, 400.0, -230.0)


def link_shapes(scene: Scene, links: Sequence[CauseLink]) -> list[Floats]:
    """Each bows away from its effect, as little as keeps it clear of the cards."""
    shapes = []
    for link in links:
        ends = np.array([[scene.places[link.cause.node], scene.places[link.rival.node]]])
        tail, head = scene.boxes[ends[:, 0]], scene.boxes[ends[:, 1]]
        start, end, effect = curves.centres(scene.boxes[[*ends[0], scene.places[link.effect]]])
        along, towards = end - start, effect - start
        away = -1.0 if along[1] * towards[0] - along[0] * towards[1] > 0 else 1.0
        bends = [away * lift / max(float(np.hypot(*along)), 150.0) for lift in _LIFTS]
        tried = np.concatenate([curves.bowed(bend, bend, tail, head) for bend in bends])
        shapes.append(
            tried[[curves.hidden_share(tried, scene.boxes, ends.repeat(len(tried), axis=0)).argmin()]]
        )
    return shapes


def paint_link_lines(
    painter: QPainter, links: Sequence[CauseLink], shapes: list[Floats], scale: float
) -> None:
    for link, shape in zip(links, shapes, strict=True):
        paint_arcs(painter, shape, Stroke(_colour(link), 2.0, dashed=True), scale, heads=False)


def paint_link_names(
    painter: QPainter, links: Sequence[CauseLink], shapes: list[Floats], scale: float
) -> None:
    for link, shape in zip(links, shapes, strict=True):
        middle = QPointF(*curves.points_along(shape)[0, curves.SAMPLES // 2])
        pill_at(painter, middle, link.relation.value, _colour(link), round(max(12, 9 / scale)))


def _colour(link: CauseLink) -> str:
    return str(getattr(theme(), _TONES.get(link.relation, "muted")))
