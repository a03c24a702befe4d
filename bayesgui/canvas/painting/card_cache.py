"""Pictures of the cards in view. Most frames change few, and copying one is far faster than painting it."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.painting.card import Card
from bayesgui.canvas.painting.cards import paint_card
from bayesgui.model import Id
from bayesgui.widgets.theme import Theme, theme

_MARGIN = 26.0  # for badges on the rim
_LARGEST_PICTURE = 400_000  # pixels


class _Picture(NamedTuple):
    look: tuple[Card, Detail, Theme]
    scale: float
    pixmap: QPixmap


class CardCache:
    def __init__(self) -> None:
        self._pictures: dict[Id, _Picture] = {}
        self._earlier: dict[Id, _Picture] = {}
        self.zooming = False  # while so, a picture of nearly the right size will do

    def begin_frame(self) -> None:
        """Only the last frame's pictures are kept."""
        self._earlier, self._pictures = self._pictures, {}

    def paint(self, painter: QPainter, key: Id, card: Card, corner: QPointF, camera: Camera) -> None:
        """The painter must be in the viewport's own coordinates."""
        ratio = painter.device().devicePixelRatioF()
        scale, look = camera.scale * ratio, (card, camera.detail, theme())
        area = QRectF(-_MARGIN, -_MARGIN, card.width + 2 * _MARGIN, card.height + 2 * _MARGIN)
        picture = self._earlier.get(key)
        near = picture and (picture.scale == scale or (self.zooming and 0.75 < picture.scale / scale < 1.5))
        if not (picture and near and picture.look == look):
            if area.width() * area.height() * scale**2 > _LARGEST_PICTURE or card.lengths != card.beliefs:
                paint_directly(painter, card, corner, camera)
                return
            picture = _Picture(look, scale, _rendered(card, area, camera, scale))
        self._pictures[key] = picture
        # On whole device pixels, so that the copy is sharp.
        at = QPointF((camera.transform.map(corner + area.topLeft()) * ratio).toPoint()) / ratio
        source = QRectF(picture.pixmap.rect())
        painter.drawPixmap(QRectF(at, source.size() * (camera.scale / picture.scale)), picture.pixmap, source)


def paint_directly(painter: QPainter, card: Card, corner: QPointF, camera: Camera) -> None:
    painter.save()
    painter.setTransform(camera.transform.translate(corner.x(), corner.y()))
    paint_card(painter, card, camera.detail, camera.scale)
    painter.restore()


def _rendered(card: Card, area: QRectF, camera: Camera, scale: float) -> QPixmap:
    pixmap = QPixmap((area.size() * scale).toSize())
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.translate(-area.topLeft())
        paint_card(painter, card, camera.detail, camera.scale)
    return pixmap
