"""Which part of the scene is in view, and in how much detail."""

from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTransform

MIN_SCALE, MAX_SCALE = 0.002, 4.0


class Detail(IntEnum):
    BLOCKS = 0
    NAMES = 1
    LARGE_PRINT = 2  # states can be read, and so clicked, from here on
    FULL = 3


@dataclass(frozen=True)
class Camera:
    """A scene point p is drawn at p × scale + (x, y)."""

    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0

    @property
    def detail(self) -> Detail:
        return Detail(sum(self.scale >= threshold for threshold in (0.13, 0.34, 0.7)))

    @property
    def transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, self.x, self.y)

    def to_scene(self, point: QPointF) -> QPointF:
        return (point - QPointF(self.x, self.y)) / self.scale

    def visible(self, size: QSizeF) -> QRectF:
        return QRectF(self.to_scene(QPointF()), size / self.scale)

    def panned(self, by: QPointF) -> "Camera":
        return Camera(self.scale, self.x + by.x(), self.y + by.y())

    def zoomed(self, factor: float, around: QPointF) -> "Camera":
        return Camera.showing(self.to_scene(around), around, self.scale * factor)

    @staticmethod
    def showing(point: QPointF, at: QPointF, scale: float) -> "Camera":
        scale = min(max(scale, MIN_SCALE), MAX_SCALE)
        return Camera(scale, at.x() - point.x() * scale, at.y() - point.y() * scale)

    @staticmethod
    def fitting(area: QRectF, frame: QRectF) -> "Camera":
        """Shrinks, but never enlarges."""
        scale = min(frame.width() / max(area.width(), 1), frame.height() / max(area.height(), 1), 1.0)
        return Camera.showing(area.center(), frame.center(), scale)
