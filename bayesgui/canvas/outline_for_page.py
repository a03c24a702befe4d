"""The canvas's boxes and arcs, as the plain geometry that a live page draws."""

import math
from dataclasses import asdict

import numpy as np

from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.arc_styles import lag_label
from bayesgui.handover.live.drawing import Drawing, DrawnArc
from bayesgui.model import Floats, Kind, Network
from bayesgui.model.groups import Box
from bayesgui.widgets.theme import DARK, LIGHT, Theme

_MARGIN = 28
_HEAD_LENGTH = 12


def scene_for_page(network: Network) -> Scene:
    """Return the scene of a network whose nodes all have positions. A large one's arcs are left pending."""
    return Scene(network, earlier=Scene(Network()))


def drawing_of(scene: Scene) -> Drawing:
    """Route a scene's pending arcs, and return its drawing. This asks no font, so a worker may do it."""
    scene.route(math.inf)
    bounds = scene.bounds()
    corners = [(bounds.left(), bounds.top()), (bounds.right(), bounds.bottom())]
    points = np.vstack([corners, scene.curves.reshape(-1, 2)])
    corner = points.min(axis=0) - _MARGIN
    width, height = (points.max(axis=0) + _MARGIN - corner).round().tolist()

    def moved(box: Floats | Box) -> Box:
        left, top, right, bottom = (box - np.tile(corner, 2)).round(1).tolist()
        return left, top, right, bottom

    return Drawing(
        (width, height),
        {key: moved(box) for key, box in zip(scene.keys, scene.boxes, strict=True)},
        {key: moved(box) for key, box in scene.frames.items()},
        _arcs(scene, corner),
        _colours(LIGHT),
        _colours(DARK),
    )


def _arcs(scene: Scene, corner: Floats) -> list[DrawnArc]:
    if not scene.arcs:
        return []
    shapes = scene.curves - corner
    shafts = curves.shortened(shapes, _HEAD_LENGTH)
    heads = curves.arrowheads(shapes, _HEAD_LENGTH)
    arcs = []
    for place, arc in enumerate(scene.arcs):
        child = arc[1] if scene.is_alone(arc) else None
        drawn = DrawnArc(_path(shafts[place]), f"M{_points(heads[place])}Z", "plain", child)
        informs = scene.network.nodes[arc[1]].kind is Kind.DECISION
        if lag := scene.delays.lags[place]:
            x, y = (scene.lag_spots[place - scene.delays.first] - corner).round().tolist()
            drawn = drawn._replace(style="dotted", label=lag_label(lag), label_spot=(x, y))
        elif scene.is_alone(arc) and (informs or arc in scene.network.undirected):
            drawn = drawn._replace(style="dashed")
        arcs.append(drawn)
    return arcs


def _path(shape: Floats) -> str:
    """Return the SVG path along a shape's points, with its corners rounded."""
    points = shape[np.append(np.diff(shape, axis=0).any(axis=1), True)]
    begins, ends = curves.roundings(points[:-2], points[1:-1], points[2:])
    corners = (
        f"L{_points(begin)}Q{_points(np.array([sharp, end]))}"
        for begin, sharp, end in zip(begins, points[1:-1], ends, strict=True)
    )
    return f"M{_points(points[0])}{''.join(corners)}L{_points(points[-1])}"


def _points(points: Floats) -> str:
    return " ".join(f"{number:.1f}".removesuffix(".0") for number in points.ravel().tolist())


def _colours(theme: Theme) -> dict[str, str]:
    return {role: colour for role, colour in asdict(theme).items() if role != "name"}
