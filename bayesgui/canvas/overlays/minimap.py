"""A small picture of the whole drawing, with the part that is in view."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from bayesgui.canvas.camera import Camera
from bayesgui.canvas.painting.tools import fill_boxes, rounded
from bayesgui.canvas.stage import Stage
from bayesgui.document.memo import Memo
from bayesgui.model import Floats
from bayesgui.widgets.theme import Theme, theme

_SIZE = QSize(150, 100)
_PADDING = QMarginsF(7, 7, 7, 7)


class _Still(NamedTuple):
    """A picture of the boxes, but for those `left_out` because they are being dragged."""

    view: tuple[Camera, Theme, float, int]  # with the device pixel ratio and the number of boxes
    boxes: Floats
    left_out: NDArray[np.bool_]
    picture: QPixmap


class Minimap(QWidget):
    """It shows only while the drawing is larger than the view. A click or a drag moves the view there."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage.viewport())
        self.setAccessibleName("Minimap")
        self.setFixedSize(_SIZE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._stage = stage
        self._still: _Still | None = None
        self._picture = Memo[QPixmap]()
        self.hide()

    def follow(self) -> None:
        whole, visible = self._stage.scene.bounds(), self._stage.visible_area()
        does_not_fit = whole.width() > visible.width() or whole.height() > visible.height()
        is_lost = not whole.isEmpty() and not whole.intersects(visible)
        has_room = self._stage.viewport().height() > 2 * _SIZE.height()
        self.setVisible((does_not_fit or is_lost) and has_room)
        # This repaints the minimap too. Updating it by itself would paint the canvas under it a second time.
        self._stage.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        stage = self._stage
        document = stage.document
        inputs = stage.scene, document.network.evidence, document.in_view.step, document.selection, theme()
        # The frame stops at the edge, so that a view that has strayed far can still be seen.
        view = self._camera().transform.mapRect(stage.visible_area())
        inside = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        left, right = np.clip([view.left(), view.right()], inside.left(), inside.right())
        top, bottom = np.clip([view.top(), view.bottom()], inside.top(), inside.bottom())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture.get(inputs, self._marked))
            painter.setPen(QPen(QColor(theme().accent), 1.5))
            painter.drawRect(QRectF(left, top, right - left, bottom - top))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._look_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._look_at(event.position())

    def _look_at(self, at: QPointF) -> None:
        stage = self._stage
        middle = QRectF(stage.viewport().rect()).center()
        stage.look_through(Camera.showing(self._camera().to_scene(at), middle, stage.camera.scale))

    def _camera(self) -> Camera:
        whole, frame = self._stage.scene.bounds(), QRectF(self.rect()).marginsRemoved(_PADDING)
        scale = min(frame.width() / max(whole.width(), 1), frame.height() / max(whole.height(), 1), 0.15)
        corner = frame.center() - whole.center() * scale
        return Camera(scale, corner.x(), corner.y())

    def _marked(self) -> QPixmap:
        """Return the drawing with the findings and the selection picked out."""
        colours = theme()
        scene = self._stage.scene
        shown = self._stage.shown()
        still = self._still = self._still_for(scene.boxes)
        picture = still.picture.copy()
        marks = (shown.evidence, colours.text), (shown.selected_nodes, colours.accent)
        with QPainter(picture) as painter:
            self._fill(painter, scene.boxes[still.left_out], colours.rim, least=1)
            for keys, colour in marks:
                self._fill(painter, scene.boxes_of(key for key in keys if key in scene), colour, least=3)
        return picture

    def _still_for(self, boxes: Floats) -> _Still:
        """Return the last picture if none of its boxes has moved, or else one without those that have."""
        view = self._camera(), theme(), self.devicePixelRatioF(), len(boxes)
        still = self._still
        if still is None or still.view != view:
            return _Still(view, boxes, np.zeros(len(boxes), dtype=bool), self._drawn(boxes))
        has_moved = (boxes != still.boxes).any(axis=1)
        if not has_moved[~still.left_out].any():
            return still
        return _Still(view, boxes, has_moved, self._drawn(boxes[~has_moved]))

    def _drawn(self, boxes: Floats) -> QPixmap:
        """Return the boxes on their ground."""
        colours = theme()
        ratio = self.devicePixelRatioF()
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ground = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            rounded(painter, ground, 6, colours.surface, QPen(QColor(colours.rim)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self._fill(painter, boxes, colours.rim, least=1)
        return picture

    def _fill(self, painter: QPainter, boxes: Floats, colour: str, least: int) -> None:
        camera = self._camera()
        corners = boxes[:, :2] * camera.scale + (camera.x, camera.y)
        sizes = np.maximum((boxes[:, 2:] - boxes[:, :2]) * camera.scale, least)
        fill_boxes(painter, corners, sizes, QColor(colour))
