"""One frame of the canvas, from back to front."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.canvas import curves
from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.motion import BarMotion
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.cards import Card, paint_card
from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.painting.links import link_shapes, paint_link_lines, paint_link_names
from bayesgui.canvas.painting.notes import paint_note
from bayesgui.canvas.painting.tools import CENTRE, NO_PEN, pill, pill_at, pill_rect, write
from bayesgui.canvas.scene import Scene
from bayesgui.canvas.targets import HANDLE_RADIUS, Target
from bayesgui.document import Document
from bayesgui.model import Floats, Id
from bayesgui.model.looks import state_column_width
from bayesgui.widgets.theme import mix, theme

_FADED = 0.5
_GRID = 24.0


@dataclass
class Frame:
    document: Document
    scene: Scene
    camera: Camera
    size: QSizeF
    emphasis: Emphasis
    motion: BarMotion
    hover: Target
    handles: bool

    def paint(self, painter: QPainter) -> None:
        """Leaves the painter in scene coordinates."""
        painter.fillRect(QRectF(QPointF(), self.size), QColor(theme().canvas))
        self._grid(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self.scene.keys:
            self._invitation(painter)
        painter.setTransform(self.camera.transform)
        visible = self.camera.visible(self.size).adjusted(-40, -40, 40, 40)
        keys = self.scene.keys_in(visible)
        notes = self.scene.network.notes
        for key in keys:
            if key in notes:
                paint_note(painter, self.scene.rect(key), notes[key].text, key in self.document.selection)
        self._arcs(painter, visible)
        links, scale = self.emphasis.links, self.camera.scale
        shapes = link_shapes(self.scene, links, self.camera.visible(self.size).adjusted(0, 50 / scale, 0, 0))
        paint_link_lines(painter, links, shapes, scale)
        nodes = [key for key in keys if key not in notes]
        if self.camera.detail is Detail.BLOCKS:
            self._blocks(painter, nodes)
        else:
            for key in nodes:
                self._card(painter, key)
            self._tags(painter, nodes)
            paint_link_names(painter, links, shapes, scale)
        if self.handles:
            self._handles(painter)
            self._close_up(painter)

    def card(self, key: Id) -> Card:
        document, network = self.document, self.document.network
        node, look, preview = network.nodes[key], network.look(key), document.insights.preview.value
        answer = document.answer
        margins = _numbers(answer.margins(answer.posteriors, node))
        return Card(
            node.label,
            node.states,
            *self.scene.sizes[key],
            state_width=state_column_width(node),
            compact=look.compact,
            colour=look.colour,
            finding=network.evidence.get(key),
            beliefs=_numbers(document.answer.posterior(node)),
            lengths=_numbers(self.motion.lengths(node)),
            priors=_numbers(document.answer.prior(node) if document.answer.network.evidence else None),
            ghosts=_numbers(
                preview.of(key) if preview is not None and preview.nodes is network.nodes else None
            ),
            margins=margins,
            noise=max(margins, default=0) + max(_numbers(answer.margins(answer.priors, node)), default=0),
            given=key in network.given,
            stale=document.stale,
            flagged=bool(len(node.table.unbalanced_rows) or len(node.table.review_rows)),
            rim=self._rim(key),
            hovered=self.hover.state if self.hover.key == key else None,
        )

    def _rim(self, key: Id) -> str | None:
        return self.emphasis.rims.get(key) or (theme().accent if key in self.document.selection else None)

    def _faded(self, key: Id) -> bool:
        return self.emphasis.lit is not None and key not in self.emphasis.lit and key != self.hover.key

    def _grid(self, painter: QPainter) -> None:
        camera, step = self.camera, _GRID * self.camera.scale
        if camera.detail is Detail.FULL:
            xs = np.arange(camera.x % step, self.size.width(), step)
            ys = np.arange(camera.y % step, self.size.height(), step)
            painter.setPen(QPen(QColor(theme().rim), 0))
            painter.drawPointsNp(np.tile(xs, len(ys)), ys.repeat(len(xs)))  # type: ignore[arg-type]

    def _invitation(self, painter: QPainter) -> None:
        line = QRectF(20, self.size.height() / 2 - 50, self.size.width() - 40, 34)
        write(painter, line, "Double-click anywhere to add a node", theme().text, 20, CENTRE, bold=True)
        hint = "Then drag from the + on its rim to draw an arc. Or drop a network file here."
        write(painter, line.translated(0, 34), hint, theme().muted, 14, CENTRE)

    def _arcs(self, painter: QPainter, visible: QRectF) -> None:
        scene, emphasis, colours, detail = self.scene, self.emphasis, theme(), self.camera.detail
        nodes, cut = self.document.network.nodes, self.document.network.cut_arcs()
        plain = mix(colours.arc, colours.canvas, 1 if detail >= Detail.LARGE_PRINT else 0.45).name()
        faint = mix(colours.arc, colours.canvas, 0.3 if detail >= Detail.LARGE_PRINT else 0.15).name()
        batches: dict[tuple[int, str, bool, bool], list[int]] = defaultdict(list)
        captions = []
        for place in scene.arcs_near(visible).tolist():
            arc = scene.arcs[place]
            if arc == emphasis.hidden_arc:
                continue
            dashed = False
            if detail >= Detail.LARGE_PRINT:
                child = nodes[arc[1]]
                dashed = arc in cut or child.parents.index(arc[0]) in child.table.idle_axes
                usual = ("cut", colours.purple) if arc in cut else ("no effect yet", colours.muted)
                if caption := emphasis.captions.get(arc, usual if dashed else None):
                    captions.append((place, *caption))
            if arc in self.document.selection or arc == self.hover.arc:
                layer, colour = 3, colours.accent
            elif arc in emphasis.arc_colours:
                layer, colour = 2, emphasis.arc_colours[arc]
            elif emphasis.lit is None:
                layer, colour = 1, plain
            else:
                layer, colour = (1, colours.arc) if arc in emphasis.arcs else (0, faint)
            batches[layer, colour, dashed, arc in emphasis.headless].append(place)
        for (layer, colour, dashed, headless), places in sorted(batches.items()):
            stroke, heads = (
                Stroke(colour, 2.6 if layer > 1 else 1.6, dashed),
                detail >= Detail.NAMES and not headless,
            )
            paint_arcs(painter, scene.curves[places], stroke, self.camera.scale, heads)
        for place, text, colour in captions:
            middle = curves.points_along(scene.curves[[place]])[0, curves.SAMPLES // 2]
            pill_at(painter, QPointF(*middle), text, colour, 10)

    def _blocks(self, painter: QPainter, keys: list[Id]) -> None:
        colours, network = theme(), self.document.network
        batches = defaultdict(list)
        for key in keys:
            colour = self._rim(key) or (colours.text if key in network.evidence else network.look(key).colour)
            batches[colour or "", self._faded(key)].append(self.scene.places[key])
        painter.setPen(NO_PEN)
        for (colour, faded), places in sorted(batches.items()):
            painter.setBrush(
                mix(colour or colours.muted, colours.canvas, 0.3 if faded else 1 if colour else 0.7)
            )
            boxes = self.scene.boxes[places]
            sizes = np.maximum(boxes[:, 2:] - boxes[:, :2], 2 / self.camera.scale)
            painter.drawRects([QRectF(*box) for box in np.hstack([boxes[:, :2], sizes]).tolist()])

    def _card(self, painter: QPainter, key: Id) -> None:
        box = self.scene.rect(key)
        painter.save()
        painter.translate(box.topLeft())
        if self._faded(key):
            painter.fillRect(QRectF(QPointF(), box.size()).adjusted(3, 3, -3, -3), QColor(theme().canvas))
            painter.setOpacity(_FADED)
        paint_card(painter, self.card(key), self.camera.detail, self.camera.scale)
        painter.restore()

    def _tags(self, painter: QPainter, keys: list[Id]) -> None:
        pixels = round(max(11, 8 / self.camera.scale))
        for key in keys if pixels <= 36 else ():
            if key in self.emphasis.tags:
                text, colour = self.emphasis.tags[key]
                box = self.scene.tag_place(key, pill_rect(text, pixels))
                pill(painter, box, text, colour, pixels, hollow=self._faded(key))

    def _handles(self, painter: QPainter) -> None:
        if self.camera.detail is Detail.BLOCKS:
            return
        sides = {node.id: 0} if (node := self.document.node) else {}
        if self.hover.key is not None and self.hover.key in self.scene.network.nodes:
            sides[self.hover.key] = self.hover.side
        unit = min(1 / self.camera.scale, 2.5)
        painter.setPen(QPen(QColor(theme().accent), 1.6 * unit))
        painter.setBrush(QColor(theme().surface))
        for key, side in sides.items():
            centre = self.scene.handles(key)[side]
            painter.drawEllipse(centre, HANDLE_RADIUS * unit, HANDLE_RADIUS * unit)
            arms = (QPointF(4 * unit, 0), QPointF(0, 4 * unit))
            painter.drawLines([QLineF(centre - arm, centre + arm) for arm in arms])
        for end in self.scene.arc_ends(self.document.arc) if self.document.arc else ():
            painter.drawEllipse(end, 5 * unit, 5 * unit)

    def _close_up(self, painter: QPainter) -> None:
        """From far away, the node under the pointer is shown at full size beside it."""
        key = self.hover.key
        if self.camera.detail >= Detail.LARGE_PRINT or key is None or key not in self.scene.network.nodes:
            return
        card, small = self.card(key), self.camera.transform.mapRect(self.scene.rect(key))
        fits_right = small.right() + card.width + 24 < self.size.width()
        x = small.right() + 16 if fits_right else small.left() - card.width - 16
        painter.save()
        painter.resetTransform()
        painter.translate(round(x), round(max(min(small.top(), self.size.height() - card.height - 8), 8)))
        paint_card(painter, card, Detail.FULL, 1.0)
        painter.restore()


def _numbers(values: Floats | None) -> tuple[float, ...]:
    return () if values is None else tuple(values.tolist())
