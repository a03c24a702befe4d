"""The dashed links between causes."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from bayesgui.analysis.causes import CauseLink, Relation
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.routes import Routes
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.tools import pill_at, pill_rect
from bayesgui.graph.routing import GRAZE, meetings, ways_round
from bayesgui.model import Floats, Id
from bayesgui.widgets.theme import theme

_TONES = {Relation.EXPLAINS_AWAY: "orange", Relation.REINFORCES: "green"}
# How far a link's middle may stand off, away from its effect, in order of preference.
_LIFTS = np.array([112.0, 72.0, 172.0, 232.0, 22.0, -72.0, -112.0, 300.0, -172.0])
# The name may stand at any of this many points along the link, other than its ends.
_NAME_SPOTS = 33
# A link is chosen by its costs. The first two are for a line under a card, and a name that is all on cards.
_COST_OF_HIDING, _COST_OF_COVERING = 3.0, 6.0
_COST_OF_TOUCHING, _COST_OUT_OF_VIEW, _COST_OFF_MIDDLE, _COST_PER_OPTION = 1.0, 0.8, 0.3, 0.01
_COST_NEAR_RIM = 0.25
_BADGE_INSET = 10.0
# Only boxes this near to a link's cards are looked at.
_NEIGHBOURHOOD = 900.0


@dataclass(frozen=True)
class LinkShape:
    """A link's line, as an array of one shape, and the box of its name."""

    line: Floats
    name: QRectF


@dataclass(frozen=True)
class _Options:
    """The lines that a link may take, what each costs, the spots along each, and the boxes around them."""

    lines: Floats
    costs: Floats
    spots: Floats
    boxes: Floats


# The options for each cause, rival and effect are worked out once. Scenes share routes until a box moves.
_known_options: WeakKeyDictionary[Routes, dict[tuple[Id, Id, Id], _Options]] = WeakKeyDictionary()


def link_shapes(
    scene: Scene, links: Sequence[CauseLink], visible: QRectF, scale: float = 1.0
) -> list[LinkShape]:
    """Return for each link the line that best keeps clear of the cards, with its name clear and in sight."""
    shapes: list[LinkShape] = []
    known = _known_options.setdefault(scene.routes, {})
    for link in links:
        nodes = (link.cause.node, link.rival.node, link.effect)
        if nodes not in known:
            known[nodes] = _options(scene, *nodes)
        options = known[nodes]
        name = pill_rect(link.relation.label, _name_pixels(scale))
        taken = np.vstack([options.boxes, *(np.array(shape.name.getCoords()) for shape in shapes)])
        costs = options.costs[:, None] + _name_costs(options.spots, name, taken, visible)
        line, spot = divmod(int(costs.argmin()), costs.shape[1])
        name.moveCenter(QPointF(*options.spots[line, spot]))
        shapes.append(LinkShape(options.lines[[line]], name))
    return shapes


def _options(scene: Scene, cause: Id, rival: Id, effect: Id) -> _Options:
    """Return a bow for each lift, and then a way round the cards by the middle of each bow."""
    reach = _NEIGHBOURHOOD
    near = scene.places_in(scene.bounds([cause, rival]).adjusted(-reach, -reach, reach, reach))
    boxes = scene.boxes[near]
    ends = np.searchsorted(near, [[scene.places[cause], scene.places[rival]]]).repeat(len(_LIFTS), axis=0)
    tails, heads = boxes[ends.T]
    middles = _middles(*curves.centres(scene.boxes_of([cause, rival, effect])))
    bows = curves.bowed_through(middles, tails, heads)
    ways = curves.from_rim_to_rim(ways_round(boxes, ends, middles).points, tails, heads)
    direct = curves.from_rim_to_rim(ways_round(boxes, ends[:1]).points, tails[:1], heads[:1])
    length = max(shapes.shape[1] for shapes in (bows, ways, direct))
    lines = np.concatenate([curves.padded(shapes, length) for shapes in (bows, ways, direct)])
    costs = _COST_OF_HIDING * _cards_met(lines, boxes, ends[0]) + _COST_PER_OPTION * np.arange(len(lines))
    return _Options(lines, costs, curves.points_along(lines, _NAME_SPOTS + 2)[:, 1:-1], boxes)


def _middles(start: Floats, end: Floats, effect: Floats) -> Floats:
    """Return the middle of the link between two centres, for each lift."""
    aside = (end - start)[::-1] * (1, -1)
    aside /= max(float(np.hypot(*aside)), 1.0)
    if aside @ (effect - start) > 0:
        aside = -aside
    middles: Floats = (start + end) / 2 + _LIFTS[:, None] * aside
    return middles


def _cards_met(lines: Floats, boxes: Floats, own: np.ndarray) -> Floats:
    """Return how many boxes each line passes under. It may touch its `own` two, but not enter them."""
    starts = lines[:, :-1].reshape(-1, 2)
    stops = lines[:, 1:].reshape(-1, 2)
    limits = boxes.copy()
    limits[own] += (GRAZE, GRAZE, -GRAZE, -GRAZE)
    segment, box, _ = meetings(starts, stops, limits, GRAZE / 2)
    is_met = np.zeros((len(lines), len(boxes)))
    is_met[segment // (lines.shape[1] - 1), box] = 1
    return np.asarray(is_met.sum(axis=1))


def _name_costs(spots: Floats, name: QRectF, taken: Floats, visible: QRectF) -> Floats:
    """Return how bad each spot is for the centre of a name of this size."""
    half = np.array([name.width(), name.height()]) / 2
    low, high = spots - half, spots + half
    covered = _shares_covered(low, high, taken)
    # Badges and tags stick out above and below a card, and grow from afar as a name does.
    overhang = np.array([0, name.height() - _BADGE_INSET])
    is_near_rim = _shares_covered(low - overhang, high + overhang, taken) > 0
    view = np.array(visible.getCoords())
    is_out_of_view = ((low < view[:2]) | (high > view[2:])).any(axis=2)
    off_middle = abs(np.linspace(-1, 1, _NAME_SPOTS))
    costs = _COST_OF_COVERING * covered + _COST_OF_TOUCHING * (covered > 0) + _COST_NEAR_RIM * is_near_rim
    return np.asarray(costs + _COST_OUT_OF_VIEW * is_out_of_view + _COST_OFF_MIDDLE * off_middle)


def _shares_covered(low: Floats, high: Floats, boxes: Floats) -> Floats:
    """Return the share of each rectangle, from its `low` corner to its `high` one, that lies on the boxes."""
    is_near = ((boxes[:, :2] < high.max(axis=(0, 1))) & (boxes[:, 2:] > low.min(axis=(0, 1)))).all(axis=1)
    left, top, right, bottom = boxes[is_near].T
    across = np.minimum(high[..., :1], right) - np.maximum(low[..., :1], left)
    down = np.minimum(high[..., 1:], bottom) - np.maximum(low[..., 1:], top)
    return np.asarray((np.maximum(across, 0) * np.maximum(down, 0)).sum(axis=2) / (high - low).prod(axis=2))


def paint_link_lines(
    painter: QPainter, links: Sequence[CauseLink], shapes: list[LinkShape], scale: float
) -> None:
    for link, shape in zip(links, shapes, strict=True):
        paint_arcs(painter, shape.line, Stroke(_colour(link), 2.0, dashed=True), scale, heads=False)


def paint_link_names(
    painter: QPainter, links: Sequence[CauseLink], shapes: list[LinkShape], scale: float
) -> None:
    for link, shape in zip(links, shapes, strict=True):
        pill_at(painter, shape.name.center(), link.relation.label, _colour(link), _name_pixels(scale))


def _name_pixels(scale: float) -> int:
    """Return the size of a name's letters in the scene, where they grow to stay legible from afar."""
    return round(max(12, 9 / scale))


def _colour(link: CauseLink) -> str:
    return str(getattr(theme(), _TONES.get(link.relation, "muted")))
