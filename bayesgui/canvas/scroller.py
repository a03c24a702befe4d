"""A viewport onto an endless plane: pan, zoom and scroll bars."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, QSizeF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QScrollBar, QWidget

from bayesgui.canvas.camera import Camera

# Qt measures a wheel's turn in eighths of a degree, of which a notch has 120.
_NOTCH = 120
_ZOOM_PER_NOTCH = 1.2
_PIXELS_PER_EIGHTH = 0.7
# The scroll bars reach this many pixels beyond the content.
_OVERSCROLL = 60
# What is brought into view stays this many pixels from the widget that floats in the corner.
_CLEARANCE = 12


class Scroller(QAbstractScrollArea):
    """A scroll area that is moved by its `camera`. The scroll bars follow the camera, and can move it."""

    camera_moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera()
        self.largest_fit = 1.0  # Fitting enlarges no further than this scale.
        self._content = QRectF()
        self.is_fitted = False
        self.corner_overlay: QWidget | None = None  # It floats over the viewport's bottom right corner.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def visible_area(self) -> QRectF:
        return self.camera.visible(QSizeF(self.viewport().size()))

    def set_content(self, bounds: QRectF) -> None:
        """Say which part of the scene holds anything, for the scroll bars and for `fit`."""
        self._content = bounds
        self.is_fitted = False
        self._set_scroll_bars()

    def look_through(self, camera: Camera) -> None:
        """Move the view to this camera."""
        self.camera = camera
        self.is_fitted = False
        self._set_scroll_bars()
        self.viewport().update()
        self.camera_moved.emit()

    def fit(self) -> None:
        """Show everything, and keep doing so as the window is resized, until something else moves."""
        self.look_through(Camera.fitting(self._content, self.fitting_area(), self.largest_fit))
        self.is_fitted = True

    def zoom(self, factor: float) -> None:
        self.look_through(self.camera.zoomed(factor, QRectF(self.viewport().rect()).center()))

    def reveal(self, area: QRectF, least_scale: float = 0.0) -> None:
        """Bring an area into view. The zoom changes only if it is below `least_scale`, or too near to fit."""
        visible = self.visible_area()
        frame = self.fitting_area()
        is_too_large = area.width() > visible.width() or area.height() > visible.height()
        if is_too_large or self.camera.scale < least_scale:
            self.look_through(Camera.fitting(area, frame, self.largest_fit))
        elif not visible.intersects(area):
            self.look_through(Camera.showing(area.center(), frame.center(), self.camera.scale))
        elif not visible.contains(area):
            shown = self.camera.transform.mapRect(area)
            dx = max(frame.left() - shown.left(), 0) + min(frame.right() - shown.right(), 0)
            dy = max(frame.top() - shown.top(), 0) + min(frame.bottom() - shown.bottom(), 0)
            self.look_through(self.camera.panned(QPointF(dx, dy)))
        self._uncover(area)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            notches = event.angleDelta().y() / _NOTCH
            self.look_through(self.camera.zoomed(_ZOOM_PER_NOTCH**notches, event.position()))
            return
        step = QPointF(event.pixelDelta())  # A touchpad gives pixels, and a wheel only an angle.
        if step.isNull():
            step = QPointF(event.angleDelta()) * _PIXELS_PER_EIGHTH
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not step.x():
            step = QPointF(step.y(), 0)
        self.look_through(self.camera.panned(step))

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
        if self.is_fitted:
            self.fit()
        self._set_scroll_bars()

    def _uncover(self, area: QRectF) -> None:
        """Pan an area out from under the corner's overlay, if there is room above or beside that."""
        if self.corner_overlay is None or not self.corner_overlay.isVisible():
            return
        cover = QRectF(self.corner_overlay.geometry())
        shown = self.camera.transform.mapRect(area)
        if not shown.intersects(cover):
            return
        up = shown.bottom() + _CLEARANCE - cover.top()
        left = shown.right() + _CLEARANCE - cover.left()
        if up <= shown.top():
            self.look_through(self.camera.panned(QPointF(0, -up)))
        elif left <= shown.left():
            self.look_through(self.camera.panned(QPointF(-left, 0)))

    def fitting_area(self) -> QRectF:
        """Return the part of the viewport to fit things into, which leaves room above for tags and links."""
        return QRectF(self.viewport().rect()).adjusted(24, 44, -24, -20)

    def _set_scroll_bars(self) -> None:
        camera = self.camera
        view = self.viewport()
        content = camera.transform.mapRect(self._content).translated(-camera.x, -camera.y)
        self._set_bar(self.horizontalScrollBar(), -camera.x, view.width(), content.left(), content.right())
        self._set_bar(self.verticalScrollBar(), -camera.y, view.height(), content.top(), content.bottom())

    def _set_bar(self, bar: QScrollBar, offset: float, span: int, low: float, high: float) -> None:
        """Set the bar for a view of `span` pixels from `offset`, and content from `low` to `high`."""
        if self._content.isEmpty() or (offset <= low and high <= offset + span):
            first = last = offset  # All is in view, so there is nowhere to scroll to.
        else:
            first = min(low - _OVERSCROLL, offset)
            last = max(high + _OVERSCROLL - span, offset)
        with QSignalBlocker(bar):
            if not bar.isSliderDown():
                bar.setRange(round(first), round(last))
            bar.setPageStep(span)
            bar.setSingleStep(40)
            bar.setValue(round(offset))
            bar.setEnabled(bar.minimum() < bar.maximum())
