"""Pictures of the cards in view. Most frames change few, and copying one is far faster than painting it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap

from bayesgui.canvas.camera import Camera, Detail
from bayesgui.canvas.painting.bars import as_seen
from bayesgui.canvas.painting.card import Card, Plate
from bayesgui.canvas.painting.cards import paint_card, paint_contents, paint_plate
from bayesgui.canvas.painting.group_card import GroupCard, paint_group_card
from bayesgui.graph.geometry import Point
from bayesgui.model import Id
from bayesgui.widgets.theme import Theme, theme

_MARGIN = 26.0  # for badges on the rim
_LARGEST_PICTURE = 400_000  # pixels
_MOST_PICTURES_EACH = 4
# During a zoom, a picture will do whose scale is between these shares of the right one.
_BLURRIEST, _FINEST = 0.75, 1.5


AnyCard = Card | GroupCard


@dataclass
class _Album:
    """The pictures of one card, which are all of one scale, detail and theme."""

    scale: float  # in device pixels
    style: tuple[Detail, Theme]
    card: AnyCard | None = None  # It is what the `latest` picture stands for.
    plate: tuple[Plate, QPixmap] | None = None
    # A slight change comes and goes, or turns from a rise to a fall, so a card often looks as it did before.
    pictures: list[tuple[AnyCard, QPixmap]] = field(default_factory=list)  # the latest first

    @property
    def latest(self) -> QPixmap:
        return self.pictures[0][1]


class CardCache:
    """Paints cards from the pictures that earlier frames made of them, where those are still right."""

    def __init__(self) -> None:
        self._albums: dict[Id, _Album] = {}
        self._earlier: dict[Id, _Album] = {}
        self.zooming = False  # while so, a picture of nearly the right size will do
        self._camera = Camera()
        self._style = self._camera.detail, theme()
        self._ratio = 1.0

    def begin_frame(self, camera: Camera, ratio: float) -> None:
        """Take the view and its device pixel ratio, and forget the cards that the last frame left out."""
        self._earlier = self._albums
        self._albums = {}
        self._camera = camera
        self._style = camera.detail, theme()
        self._ratio = ratio

    def paint(self, painter: QPainter, key: Id, card: AnyCard, corner: Point) -> None:
        """Paint a card with its corner at a point of the scene. The painter is in viewport coordinates."""
        scale = self._camera.scale * self._ratio
        album = self._earlier.get(key)
        if album is None or not self._suits(album, card, scale):
            album = _Album(scale, self._style)
        if album.card != card:
            size = QSizeF(card.width + 2 * _MARGIN, card.height + 2 * _MARGIN) * scale
            if size.width() * size.height() > _LARGEST_PICTURE:
                paint_directly(painter, card, corner, self._camera)
                return
            self._turn_to(album, card, size)
        self._albums[key] = album
        self._copy(painter, album, corner)

    def _suits(self, album: _Album, card: AnyCard, scale: float) -> bool:
        if album.style != self._style:
            return False
        if self.zooming and album.card == card:
            return _BLURRIEST < album.scale / scale < _FINEST
        return album.scale == scale

    def _turn_to(self, album: _Album, card: AnyCard, size: QSizeF) -> None:
        """Make the album's latest picture one of this card, and paint it only if there is none."""
        album.card = card
        if isinstance(card, Card):
            card = as_seen(card, self._camera.detail)
        looks = [look for look, _ in album.pictures]
        if card in looks:
            album.pictures.insert(0, album.pictures.pop(looks.index(card)))
        else:
            album.pictures.insert(0, (card, self._rendered(album, card, size)))
            del album.pictures[_MOST_PICTURES_EACH:]

    def _rendered(self, album: _Album, card: AnyCard, size: QSizeF) -> QPixmap:
        detail = self._camera.detail
        if isinstance(card, GroupCard):
            return _picture(size, album.scale, lambda painter: _paint(painter, card, self._camera))
        plate = card.plate
        if album.plate is None or album.plate[0] != plate:
            paint = partial(paint_plate, plate=plate, detail=detail, scale=self._camera.scale)
            album.plate = plate, _picture(size, album.scale, paint)
        return _picture(size, album.scale, partial(paint_contents, card=card, detail=detail), album.plate[1])

    def _copy(self, painter: QPainter, album: _Album, corner: Point) -> None:
        """Paint the latest picture on whole device pixels, so that it is sharp."""
        camera, ratio = self._camera, self._ratio
        x, y = corner
        left = math.floor(((x - _MARGIN) * camera.scale + camera.x) * ratio + 0.5)
        top = math.floor(((y - _MARGIN) * camera.scale + camera.y) * ratio + 0.5)
        picture = album.latest
        width, height = picture.width(), picture.height()
        stretch = camera.scale / album.scale
        target = QRectF(left / ratio, top / ratio, width * stretch, height * stretch)
        painter.drawPixmap(target, picture, QRectF(0, 0, width, height))


def _picture(
    size: QSizeF, scale: float, paint: Callable[[QPainter], None], ground: QPixmap | None = None
) -> QPixmap:
    """Return a picture of what `paint` paints from a card's corner, over any `ground` of the same size."""
    picture = QPixmap(size.toSize())
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        if ground is not None:
            whole = QRectF(ground.rect())
            painter.drawPixmap(whole, ground, whole)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.translate(_MARGIN, _MARGIN)
        paint(painter)
    return picture


def paint_directly(painter: QPainter, card: AnyCard, corner: Point, camera: Camera) -> None:
    """Paint a card with its corner at a point of the scene, without making a picture of it."""
    painter.save()
    painter.setTransform(camera.transform.translate(*corner))
    _paint(painter, card, camera)
    painter.restore()


def _paint(painter: QPainter, card: AnyCard, camera: Camera) -> None:
    if isinstance(card, GroupCard):
        paint_group_card(painter, card, camera.detail, camera.scale)
    else:
        paint_card(painter, card, camera.detail, camera.scale)
