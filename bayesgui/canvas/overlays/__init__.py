"""What floats over the canvas: the minimap, a banner and passing messages."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt

from bayesgui.canvas.overlays.focus_bar import FocusBar
from bayesgui.canvas.overlays.messages import Banner, Notice
from bayesgui.canvas.overlays.minimap import Minimap
from bayesgui.canvas.stage import Stage

_MARGIN = 14
_ABOVE_LEGEND = 36
_RIM = 4
_WIDEST_MESSAGE = 680
# A notice wraps within the second width if that lets it stand clear of the cards.
_NOTICE_WIDTHS = _WIDEST_MESSAGE, 300
_MOST_CARDS_MEASURED = 30


class Overlays(QObject):
    """Keeps the floating widgets up to date and in their places, as the document and the size change."""

    def __init__(self, stage: Stage) -> None:
        document, viewport = stage.document, stage.viewport()
        super().__init__(viewport)
        self._stage = stage
        self._viewport = viewport
        self.minimap = Minimap(stage)
        stage.corner_overlay = self.minimap
        self.focus_bar = FocusBar(stage)
        self.banner = Banner(document, viewport)
        self.notice = Notice(document, viewport)
        document.changed.connect(self._place)
        document.message_posted.connect(self._place)
        document.offer_made.connect(self._place)
        stage.camera_moved.connect(self.minimap.follow)
        document.reshaped.connect(self._place_notice, Qt.ConnectionType.QueuedConnection)  # after the fit
        stage.focus.changed.connect(self._place)
        viewport.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        self.focus_bar.refresh()
        width, height = self._viewport.width(), self._viewport.height()
        self.minimap.move(width - self.minimap.width() - 6, height - self.minimap.height() - 6)
        self.minimap.follow()
        self.banner.refresh()
        if not self.banner.isHidden():
            self.banner.resize(self.banner.size_within(min(width - 2 * _MARGIN, _WIDEST_MESSAGE)))
        self.banner.move(_MARGIN, _MARGIN)
        self._place_notice()

    def _place_notice(self) -> None:
        if not self.notice.isHidden():
            self.notice.setGeometry(min(self._places_for_notice(), key=self._area_covered))

    def _places_for_notice(self) -> Iterator[QRect]:
        """Yield places along the bottom and the top of the view, from the most usual to the least."""
        width, height = self._viewport.width(), self._viewport.height()
        for widest in _NOTICE_WIDTHS:
            size = self.notice.size_within(min(width - 2 * _MARGIN, widest))
            spare_width, spare_height = width - size.width(), height - size.height()
            for top in (spare_height - _ABOVE_LEGEND, _RIM):
                for left in (spare_width // 2, _MARGIN, spare_width - _MARGIN):
                    yield QRect(QPoint(left, top), size)

    def _area_covered(self, place: QRect) -> int:
        """Return how many pixels of the cards and the other floating widgets lie under a place."""
        scene, transform = self._stage.scene, self._stage.camera.transform
        keys = scene.keys_in(transform.inverted()[0].mapRect(QRectF(place)))[:_MOST_CARDS_MEASURED]
        boxes = [transform.mapRect(scene.rect(key)).toRect() for key in keys]
        floating = self.banner, self.focus_bar, self.minimap
        boxes += [widget.geometry() for widget in floating if not widget.isHidden()]
        overlaps = [box.intersected(place) for box in boxes]
        return sum(overlap.width() * overlap.height() for overlap in overlaps)
