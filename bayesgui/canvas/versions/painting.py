"""The outlines, signs and ghosts of a comparison. Each mark has a sign, so none relies on its colour."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.analysis.versions.difference import Change
from bayesgui.canvas import curves
from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.shapes import paint_outline
from bayesgui.canvas.painting.tools import CENTRE, pill, pill_at, pill_rect, rounded, write
from bayesgui.canvas.versions.ghosts import Ghosts
from bayesgui.canvas.versions.marks import VersionMarks, colour_of
from bayesgui.document.version_signs import SIGNS, signed_label
from bayesgui.model import Id, Kind
from bayesgui.widgets.theme import mix, theme

_HALO = 4.0
_SIGN_RADIUS = 7.0
# From afar, signs of one sort that fall in a square of this many pixels are painted once.
_SIGN_SPACING = 22
# With more ghosts than this in a far view, their names would hide the drawing.
_MOST_NAMED = 20
# A sign lies at this one of the points along its arc, short of the middle, where a caption may be.
_POINTS, _SIGN_POINT = 11, 3


def paint_behind_cards(painter: QPainter, marks: VersionMarks, camera: Camera, area: QRectF) -> None:
    """Paint the ghosts' arcs and boxes, and a halo round each marked card, in scene coordinates."""
    colour = colour_of(Change.ONLY_THEIRS)
    if ghosts := marks.ghosts:
        for shapes in ghosts.curves:
            paint_arcs(painter, shapes, Stroke(colour, 2.0, dashed=True), camera.scale, hurried=True)
        rim = QPen(QColor(colour), max(1.6, 1 / camera.scale), Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)
        for key in _ghosts_in(ghosts, area):
            box = ghosts.rect(key)
            paint_outline(painter, ghosts.nodes[key].kind, box, mix(colour, theme().surface, 0.06), rim)
            if camera.detail > Detail.NAMES:
                pixels = 14 if camera.detail is Detail.FULL else 18
                write(
                    painter,
                    box.adjusted(12, 0, -12, 0),
                    ghosts.nodes[key].label,
                    theme().text,
                    pixels,
                    CENTRE,
                )
    if camera.detail > Detail.NAMES:
        for key in marks.scene.keys_in(area):
            if key in marks.boxes:
                halo = marks.scene.rect(key).adjusted(-_HALO, -_HALO, _HALO, _HALO)
                tint = mix(colour_of(marks.boxes[key]), theme().canvas, 0.55)
                paint_outline(painter, _kind_of(marks, key), halo, tint, QPen(Qt.PenStyle.NoPen))


def _kind_of(marks: VersionMarks, key: Id) -> Kind:
    """Return the kind whose outline a card has. A closed group's is rounded, as a chance node's is."""
    nodes = marks.scene.network.nodes
    return nodes[key].kind if key in nodes else Kind.CHANCE


def paint_over_cards(
    painter: QPainter, marks: VersionMarks, camera: Camera, area: QRectF, labels: Mapping[Id, QRectF]
) -> None:
    """Paint the signs and the ghosts' tags. From afar, `labels` has the boxes that stand in for cards."""
    is_far = camera.detail <= Detail.NAMES
    ghosts = _ghosts_in(marks.ghosts, area) if marks.ghosts else []
    colour = colour_of(Change.ONLY_THEIRS)
    if marks.ghosts and not is_far:
        pixels = round(max(11, 8 / camera.scale))
        text = signed_label(Change.ONLY_THEIRS)
        for key in ghosts:
            tag = pill_rect(text, pixels)
            tag.moveBottomLeft(marks.ghosts.rect(key).topLeft() + QPointF(6, 5))
            pill(painter, tag, text, colour, pixels, hollow=True)
    painter.save()
    painter.resetTransform()
    signs = [
        (camera.transform.map(point), change) for point, change in _on_arcs(marks) if area.contains(point)
    ]
    if is_far:
        for key in marks.scene.keys_in(area):
            if key in marks.boxes:
                box = labels.get(key) or camera.transform.mapRect(marks.scene.rect(key))
                signs.append((box.topLeft() - QPointF(2, 2), marks.boxes[key]))
    centres = {key: camera.transform.map(marks.ghosts.rect(key).center()) for key in ghosts if marks.ghosts}
    if is_far and len(ghosts) > _MOST_NAMED:
        signs += [(centre, Change.ONLY_THEIRS) for centre in centres.values()]
    _paint_signs(painter, signs)
    if marks.ghosts and is_far and len(ghosts) <= _MOST_NAMED:
        for key, centre in centres.items():
            text = f"{SIGNS[Change.ONLY_THEIRS]} {marks.ghosts.nodes[key].label[:24]}"
            pill_at(painter, centre, text, colour, 10)
    painter.restore()


def _ghosts_in(ghosts: Ghosts, area: QRectF) -> list[Id]:
    return [key for key in ghosts.boxes if area.intersects(ghosts.rect(key))]


def _on_arcs(marks: VersionMarks) -> list[tuple[QPointF, Change]]:
    """Return the place of each marked arc's sign, in the scene."""
    scene = marks.scene
    batches = [
        (shapes, [Change.ONLY_THEIRS] * len(shapes))
        for shapes in (marks.ghosts.curves if marks.ghosts else ())
    ]
    if marks.arcs:
        places = np.array([scene.arc_places[arc] for arc in marks.arcs])
        batches.append((scene.curves[places], list(marks.arcs.values())))
    return [
        (QPointF(*point), change)
        for shapes, changes in batches
        for point, change in zip(
            curves.points_along(shapes, _POINTS)[:, _SIGN_POINT].tolist(), changes, strict=True
        )
    ]


def _paint_signs(painter: QPainter, signs: list[tuple[QPointF, Change]]) -> None:
    thinned = {(at.x() // _SIGN_SPACING, at.y() // _SIGN_SPACING, change): at for at, change in signs}
    for (_, _, change), at in thinned.items():
        box = QRectF(at.x() - _SIGN_RADIUS, at.y() - _SIGN_RADIUS, 2 * _SIGN_RADIUS, 2 * _SIGN_RADIUS)
        rounded(painter, box, _SIGN_RADIUS, colour_of(change), QPen(QColor(theme().surface), 1))
        write(painter, box, SIGNS[change], theme().surface, 12, CENTRE, bold=True)
