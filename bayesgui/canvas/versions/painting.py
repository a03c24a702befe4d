"""The outlines, signs and ghosts of a comparison. Each mark has a sign, so none relies on its colour."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from bayesgui.analysis.versions.difference import Change
from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.shapes import paint_outline
from bayesgui.canvas.painting.tools import CENTRE, NO_PEN, pill_at, rounded, write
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
_MOST_ON_ARCS = 20
# A sign lies at this one of the points along its arc, short of the middle, where a caption may be.
_POINTS, _SIGN_POINT = 11, 3


def paint_halos(painter: QPainter, marks: VersionMarks, camera: Camera, area: QRectF) -> None:
    """Paint a halo round each marked card, unless the view is too far for cards."""
    if camera.detail <= Detail.NAMES:
        return
    for key in marks.scene.keys_in(area):
        if key in marks.boxes:
            halo = marks.scene.rect(key).adjusted(-_HALO, -_HALO, _HALO, _HALO)
            tint = mix(colour_of(marks.boxes[key]), theme().canvas, 0.55)
            paint_outline(painter, _kind_of(marks, key), halo, tint, NO_PEN)


def paint_ghosts(painter: QPainter, ghosts: Ghosts, camera: Camera, area: QRectF) -> None:
    """Paint the arcs and the nodes that only they have, in scene coordinates."""
    colour = colour_of(Change.ONLY_THEIRS)
    for shapes in ghosts.curves:
        paint_arcs(painter, shapes, Stroke(colour, 2.0, dashed=True), camera.scale, hurried=True)
    rim = QPen(QColor(colour), max(1.6, 1 / camera.scale), Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)
    pixels = 14 if camera.detail is Detail.FULL else 18
    for key in _ghosts_in(ghosts, area):
        box = ghosts.rect(key)
        paint_outline(painter, ghosts.nodes[key].kind, box, mix(colour, theme().surface, 0.06), rim)
        if camera.detail > Detail.NAMES:
            name = box.adjusted(12, 6, -12, -box.height() / 2 + 2)
            write(painter, name, ghosts.nodes[key].label, theme().text, pixels, CENTRE)
            tag = name.translated(0, name.height() - 2)
            write(painter, tag, signed_label(Change.ONLY_THEIRS), colour, pixels - 3, CENTRE, bold=True)


def _kind_of(marks: VersionMarks, key: Id) -> Kind:
    """Return the kind whose outline a card has. A closed group's is rounded, as a chance node's is."""
    nodes = marks.scene.network.nodes
    return nodes[key].kind if key in nodes else Kind.CHANCE


def paint_signs(
    painter: QPainter, marks: VersionMarks, camera: Camera, area: QRectF, labels: Mapping[Id, QRectF]
) -> None:
    """Paint the signs, which keep their size. From afar, `labels` has the boxes that stand in for cards."""
    to_view = camera.transform
    signs = [(to_view.map(point), change) for point, change in _on_arcs(marks) if area.contains(point)]
    names = []
    if camera.detail <= Detail.NAMES:
        if len(signs) > _MOST_ON_ARCS:
            signs = []  # The node at each of those arcs' heads has a sign too.
        for key in marks.scene.keys_in(area):
            if key in marks.boxes:
                box = labels.get(key) or to_view.mapRect(marks.scene.rect(key))
                signs.append((box.topLeft() - QPointF(2, 2), marks.boxes[key]))
        if ghosts := marks.ghosts:
            in_view = _ghosts_in(ghosts, area)
            names = [(to_view.map(ghosts.rect(key).center()), ghosts.nodes[key].label) for key in in_view]
    if len(names) > _MOST_NAMED:
        signs += [(centre, Change.ONLY_THEIRS) for centre, _ in names]
        names = []
    painter.save()
    painter.setTransform(QTransform())  # A reset would also drop a picture's scale.
    _paint_discs(painter, signs)
    for centre, name in names:
        pill_at(
            painter, centre, f"{SIGNS[Change.ONLY_THEIRS]} {name[:24]}", colour_of(Change.ONLY_THEIRS), 10
        )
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


def _paint_discs(painter: QPainter, signs: list[tuple[QPointF, Change]]) -> None:
    thinned = {(at.x() // _SIGN_SPACING, at.y() // _SIGN_SPACING, change): at for at, change in signs}
    for (_, _, change), at in thinned.items():
        box = QRectF(at.x() - _SIGN_RADIUS, at.y() - _SIGN_RADIUS, 2 * _SIGN_RADIUS, 2 * _SIGN_RADIUS)
        rounded(painter, box, _SIGN_RADIUS, colour_of(change), QPen(QColor(theme().surface), 1))
        write(painter, box, SIGNS[change], theme().surface, 12, CENTRE, bold=True)
