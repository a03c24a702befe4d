"""The nodes from afar: tinted blocks, with labels that keep their size on the screen."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.cards.contents import CardContents
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.overview.labels import Labels
from bayesgui.canvas.overview.pictures import LabelColours, paint_label
from bayesgui.canvas.overview.placing import Placer
from bayesgui.canvas.overview.tints import LEVELS
from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.painting.tools import fill_boxes
from bayesgui.document import Document
from bayesgui.model import Id, Kind
from bayesgui.widgets.theme import mix, theme

# A block has this share of its colour, and the rest is the canvas's.
_FADED_BLOCK, _PLAIN_BLOCK, _UNMOVED_BLOCK = 0.2, 0.45, 0.22
_FADED_OPACITY = 0.5
# The deepest tint under a label's text has this share of the colour.
_DEEPEST_LABEL = 0.5
# Of each sort of prominent node, this many get a label that may cover others.
_MOST_PROMINENT = 30
_MOST_MOVED = 5


class Overview:
    """The labels and tints of one view. They stay on their nodes if the camera or a node then moves."""

    def __init__(
        self,
        document: Document,
        scene: Scene,
        contents: CardContents,
        emphasis: Emphasis,
        camera: Camera,
        size: QSizeF,
        taken: Sequence[QRectF] = (),
    ) -> None:
        self._shown = shown = contents.shown
        self._selected = shown.selected
        self._emphasis = emphasis
        self.tints = contents.tints
        lit = emphasis.lit or ()
        tags = {key: tag for key, tag in emphasis.tags.items() if emphasis.lit is None or key in lit}
        placer = Placer(scene, camera, size, Labels(shown.network, contents, tags, self.tints))
        placer.reserve(taken)
        most_moved = list(self.tints)[:_MOST_MOVED]
        is_crowded = camera.detail is Detail.BLOCKS or placer.is_crowded
        prominent: list[list[Id]] = [
            sorted(shown.selected_nodes),
            [*list(shown.evidence)[::-1], *shown.given, *map(shown.card_of, document.view_state.hidden)],
            [watch.node for watch in shown.watched],
            most_moved if is_crowded else [],
            [key for arc in emphasis.glowing for key in arc],
            list(tags) if len(tags) <= _MOST_PROMINENT else [],
        ]
        for keys in prominent:
            placer.place_prominent(keys[:_MOST_PROMINENT])
        placer.place_others([*most_moved, *lit])
        self.placed = placer.placed
        self._colours = {key: self._colours_of(key) for key in self.placed}
        self._blocks = self._block_batches(scene)

    def key_at(self, point: QPointF, scene: Scene, camera: Camera) -> Id | None:
        """Return the node whose label is at a point of the viewport."""
        x, y = point.x(), point.y()
        for key, (left, top, width, height) in self._boxes(scene, camera):
            if left <= x <= left + width and top <= y <= top + height:
                return key
        return None

    def label_boxes(self, scene: Scene, camera: Camera) -> dict[Id, QRectF]:
        """Return the box of each label, in the viewport."""
        return {key: QRectF(*box) for key, box in self._boxes(scene, camera)}

    def paint(self, painter: QPainter, scene: Scene, camera: Camera, area: QRectF) -> None:
        """Paint the nodes in an area of the scene. The painter is in scene coordinates."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        shown = scene.places_in(area)
        for colour, places in self._blocks:
            boxes = scene.boxes[np.intersect1d(places, shown, assume_unique=True)]
            # A block stays three pixels wide, however far away it is.
            sizes = np.maximum(boxes[:, 2:] - boxes[:, :2], 3 / camera.scale)
            fill_boxes(painter, boxes[:, :2], sizes, colour)
        painter.resetTransform()
        ratio = painter.device().devicePixelRatioF()
        for key, (left, top, width, height) in reversed(self._boxes(scene, camera)):
            box = math.floor(left + 0.5), math.floor(top + 0.5), round(width), round(height)
            paint_label(painter, self.placed[key].label, box, self._colours[key], ratio)
        painter.restore()

    def _boxes(self, scene: Scene, camera: Camera) -> list[tuple[Id, tuple[float, float, float, float]]]:
        """Return each labelled node, with its label's left, top, width and height in the viewport."""
        keys = [key for key in self.placed if key in scene.places]
        boxes = scene.boxes[[scene.places[key] for key in keys]]
        cards = boxes * camera.scale + (camera.x, camera.y, camera.x, camera.y)
        return [(key, self.placed[key].box(card)) for key, card in zip(keys, cards.tolist(), strict=True)]

    def _is_faded(self, key: Id) -> bool:
        return self._emphasis.lit is not None and key not in self._emphasis.lit

    def _rim(self, key: Id) -> str | None:
        if key in self._emphasis.rims:
            return self._emphasis.rims[key]
        return theme().accent if key in self._selected else None

    def _colours_of(self, key: Id) -> LabelColours:
        full = self._unfaded_colours_of(key)
        if not self._is_faded(key):
            return full
        text = mix(full.text, theme().canvas, _FADED_OPACITY).name()
        return full._replace(text=text, opacity=_FADED_OPACITY)

    def _unfaded_colours_of(self, key: Id) -> LabelColours:
        colours = theme()
        network = self._shown.network
        own = network.look(key).colour
        kind = {Kind.DECISION: colours.purple, Kind.UTILITY: colours.green}.get(network.nodes[key].kind)
        rim = self._rim(key)
        width = 2.0 if rim else 1.0
        if key in self._shown.evidence:
            return LabelColours(colours.text, rim or colours.text, width, colours.surface)
        fill = colours.surface
        if key in self.tints:
            fill = mix(colours.accent, colours.surface, _DEEPEST_LABEL * self.tints[key] / LEVELS).name()
        elif own and not self.tints:  # Beside tints, a node's own colour stays on its rim.
            fill = mix(own, colours.surface, 0.22).name()
        return LabelColours(fill, rim or kind or own or colours.muted, width, colours.text)

    def _block_batches(self, scene: Scene) -> list[tuple[QColor, list[int]]]:
        """Return the places of the nodes by their colour, the palest first."""
        colours = theme()
        network = self._shown.network
        plain = _UNMOVED_BLOCK if self.tints else _PLAIN_BLOCK
        batches = defaultdict(list)
        for key, place in scene.places.items():
            if key not in network.nodes or (key in self.placed and self.placed[key].offset is None):
                continue
            if key in self.placed:
                share, colour = _UNMOVED_BLOCK, colours.muted  # It only shows where the label belongs.
            elif key in self._shown.evidence:
                share, colour = 1.0, colours.text
            elif rim := self._rim(key):
                share, colour = 1.0, rim
            elif key in self.tints:
                share, colour = 0.15 + 0.65 * self.tints[key] / LEVELS, colours.accent
            else:
                own = None if self.tints else network.look(key).colour
                share, colour = plain, own or colours.muted
            batches[_FADED_BLOCK if self._is_faded(key) else share, colour].append(place)
        return [
            (mix(colour, colours.canvas, share), places)
            for (share, colour), places in sorted(batches.items())
        ]
