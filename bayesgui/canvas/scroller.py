"""A viewport onto an endless plane: pan, zoom and scroll bars."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, QSizeF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from bayesgui.canvas.camera import Camera


class Scroller(QAbstractScrollArea):
    camera_moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera()
        self._content = QRectF()
        self._fitted = False
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def visible_area(self) -> QRectF:
        return self.camera.visible(QSizeF(self.viewport().size()))

    def set_content(self, bounds: QRectF) -> None:
        self._content, self._fitted = bounds, False
        self._set_scroll_bars()

    def look_through(self, camera: Camera) -> None:
        self.camera, self._fitted = camera, False
        self._set_scroll_bars()
        self.viewport().update()
        self.camera_moved.emit()

    def fit(self) -> None:
        """Show everything, and keep doing so as the window is resized, until something else moves."""
        self.look_through(Camera.fitting(self._content, self._frame()))
        self._fitted = True

    def zoom(self, factor: float) -> None:
        self.look_through(self.camera.zoomed(factor, QRectF(self.viewport().rect()).center()))

    def reveal(self, area: QRectF, least_scale: float = 0.0) -> None:
        """Bring an area into view, if it is not, at this scale or a larger one."""
        visible = self.visible_area()
        if (
            self.camera.scale < least_scale
            or area.width() > visible.width()
            or area.height() > visible.height()
        ):
            self.look_through(Camera.fitting(area, self._frame()))
        elif not visible.contains(area):
            frame, shown = self._frame(), self.camera.transform.mapRect(area)
            dx = max(frame.left() - shown.left(), 0) + min(frame.right() - shown.right(), 0)
            dy = max(frame.top() - shown.top(), 0) + min(frame.bottom() - shown.bottom(), 0)
            nudged = self.camera.panned(QPointF(dx, dy))
            centred = Camera.showing(area.center(), frame.center(), self.camera.scale)
            self.look_through(nudged if visible.intersects(area) else centred)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look_through(self.camera.zoomed(1.2 ** (event.angleDelta().y() / 120), event.position()))
            return
        step = (
            QPointF(event.angleDelta()) * 0.7 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        )
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not step.x()
        self.look_through(self.camera.panned(QPointF(step.y(), 0) if sideways else step))

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.look_through(self.camera.zoomed(1 + event.value(), event.position()))
            return True
        return super().viewportEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        wanted = QPointF(-self.horizontalScrollBar().value(), -self.verticalScrollBar().value())
        self.look_through(Camera(self.camera.scale, wanted.x(), wanted.y()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()
        self._set_scroll_bars()

    def _frame(self) -> QRectF:
        """Leaves room above for the evidence."""
        return QRectF(self.viewport().rect()).adjusted(24, 64, -24, -20)

    def _set_scroll_bars(self) -> None:
        camera, view = self.camera, self.viewport()
        content = camera.transform.mapRect(self._content).translated(-camera.x, -camera.y)
        for bar, offset, low, high, span in (
            (self.horizontalScrollBar(), -camera.x, content.left(), content.right(), view.width()),
            (self.verticalScrollBar(), -camera.y, content.top(), content.bottom(), view.height()),
        ):
            if self._content.isEmpty() or (offset <= low and high <= offset + span):
                low, high = offset + 60, offset + span - 60
            with QSignalBlocker(bar):
                if not bar.isSliderDown():
                    bar.setRange(round(min(low - 60, offset)), round(max(high + 60 - span, offset)))
                bar.setPageStep(span)
                bar.setSingleStep(40)
                bar.setValue(round(offset))
                bar.setEnabled(bar.minimum() < bar.maximum())
