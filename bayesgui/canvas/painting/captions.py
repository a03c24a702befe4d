"""The small labels on arcs: each delayed arc's lag, and captions such as "cut"."""

from collections.abc import Set

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.delays import LABEL, SPOTS, overlaps
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.arc_styles import ArcStyles
from bayesgui.canvas.painting.tools import pill_at, pill_rect
from bayesgui.model import Arc, Floats

# With more captions than this in view, the bundles' counts would hide the drawing.
_MOST_COUNTS = 20
_PIXELS = 10
_LARGEST_LAG = 13
# A caption keeps this far from a loop, and from that loop's card.
_GAP = 3.0
# A caption keeps this far from the centre of a selected arc's handle.
_HANDLE_ROOM = 9.0
# A point of an arc counts as a box of this size.
_DOT = np.array([5.0, 5.0])
# A caption tries these places about its lag's label, in steps of the distance at which the two touch.
_ABOUT_LAG = np.array([(0, 1), (0, -1), (-1, 0), (1, 0), (-0.6, 1), (0.6, 1), (-0.6, -1), (0.6, -1)])


def paint_captions(
    painter: QPainter,
    scene: Scene,
    styles: ArcStyles,
    near: Set[int],
    area: QRectF,
    may_thin: bool,
    selected: Arc | None,
) -> None:
    """Paint the labels of the arcs at these places. If it `may_thin`, a crowd of counts is left out."""
    lags = sorted(styles.lags.keys() & near)
    spots = _middles(scene, sorted(styles.captions.keys() & near), area)
    if may_thin and len(spots) > _MOST_COUNTS:
        spots = {place: spot for place, spot in spots.items() if len(scene.bundles.get(place, ())) <= 1}
    if lags and spots:
        spots = _clear_of_lags(scene, styles, list(spots), lags, area)
    for place, spot in spots.items():
        text, colour = styles.captions[place]
        if selected == scene.arcs[place] and scene.can_bend(selected):
            spot = _clear_of_handle(spot, pill_rect(text, _pixels(text)), scene, selected)
        pill_at(painter, spot, text, colour, _pixels(text))
    # From afar a lag grows, as far as the lanes allow.
    pixels = round(min(max(_PIXELS, 8 / painter.transform().m11()), _LARGEST_LAG))
    for place in lags:
        text, colour = styles.lags[place]
        pill_at(painter, QPointF(*scene.lag_spots[place - scene.delays.first]), text, colour, pixels)


def _pixels(text: str) -> int:
    """Return the size of a caption's letters. A lone symbol needs to be larger than a word."""
    return _PIXELS if len(text) > 1 else 13


def _clear_of_handle(spot: QPointF, box: QRectF, scene: Scene, arc: Arc) -> QPointF:
    """Return the caption's spot, moved beside the arc if the handle that bends the arc would cover it."""
    handle = scene.arc_middle(arc)
    reach_x, reach_y = box.width() / 2 + _HANDLE_ROOM, box.height() / 2 + _HANDLE_ROOM
    if abs(spot.x() - handle.x()) >= reach_x or abs(spot.y() - handle.y()) >= reach_y:
        return spot
    tail, head = scene.arc_ends(arc)
    is_level = abs(head.x() - tail.x()) > abs(head.y() - tail.y())
    return handle + (QPointF(0, -reach_y) if is_level else QPointF(reach_x, 0))


def _middles(scene: Scene, places: list[int], area: QRectF) -> dict[int, QPointF]:
    """Return the middle of each of these arcs, if it is in the area."""
    if not places:
        return {}
    middles = curves.midpoints(scene.curves[places]).tolist()
    return {
        place: QPointF(x, y) for place, (x, y) in zip(places, middles, strict=True) if area.contains(x, y)
    }


def _clear_of_lags(
    scene: Scene, styles: ArcStyles, places: list[int], lags: list[int], area: QRectF
) -> dict[int, QPointF]:
    """Return for each caption the spot at which it covers least of the cards, labels and delayed arcs."""
    lag_spots = scene.lag_spots[np.array(lags) - scene.delays.first]
    on_delayed_arcs = curves.points_along(scene.curves[lags], 21).reshape(-1, 2)
    taken = np.vstack(
        [scene.boxes[scene.places_in(area)], _boxes(lag_spots, LABEL), _boxes(on_delayed_arcs, _DOT)]
    )
    along = curves.points_along(scene.curves[places], 21)[:, SPOTS]
    spots = {}
    for place, choices in zip(places, along, strict=True):
        text, _ = styles.captions[place]
        box = pill_rect(text, _pixels(text))
        size = np.array([box.width(), box.height()])
        if place >= scene.delays.first_loop:
            choices = _about_loop(scene.curves[place], size)
        elif place >= scene.delays.first:
            choices = scene.lag_spots[place - scene.delays.first] + _ABOUT_LAG * (size + LABEL + _GAP) / 2
        else:
            choices = np.vstack([choices, choices[0] + _ABOUT_LAG[:4] * (size / 2 + _GAP)])
        boxes = _boxes(choices, size)
        best = int(overlaps(boxes, taken).round().argmin())
        spots[place] = QPointF(*choices[best])
        taken = np.vstack([taken, boxes[best]])
    return spots


def _about_loop(loop: Floats, size: Floats) -> Floats:
    """Return the spots below and above a loop for a caption of this size, in line with either side of it."""
    width, height = size
    left, top = loop.min(axis=0)
    right, bottom = loop.max(axis=0)
    below = bottom + _GAP + height / 2
    above = top - _GAP - height / 2
    xs = right - _GAP - width / 2, left + _GAP + width / 2
    return np.array([(x, y) for y in (below, above, below + height, above - height) for x in xs])


def _boxes(middles: Floats, size: Floats) -> Floats:
    return np.hstack([middles - size / 2, middles + size / 2])
