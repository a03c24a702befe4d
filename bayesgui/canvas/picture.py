"""The whole canvas as it looks now, for a file, the clipboard or a printer."""

from dataclasses import replace

from PySide6.QtCore import QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bayesgui.canvas.camera import Camera
from bayesgui.canvas.cards.contents import CardContents
from bayesgui.canvas.cards.courses import Courses
from bayesgui.canvas.cards.group_contents import GroupContents
from bayesgui.canvas.geometry.routes import PAIRS_PER_FRAME
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.geometry.unrolling import positions_in, unrolled
from bayesgui.canvas.group_labels import group_labels
from bayesgui.canvas.painting.arc_styles import arc_styles
from bayesgui.canvas.painting.emphasis import emphasis_of
from bayesgui.canvas.painting.frame import Frame
from bayesgui.canvas.painting.legend import legend_width
from bayesgui.canvas.painting.links import link_shapes
from bayesgui.canvas.painting.through_groups import as_shown
from bayesgui.canvas.shown import Shown
from bayesgui.canvas.targets import Target
from bayesgui.canvas.versions.marks import VersionMarks
from bayesgui.document import Document
from bayesgui.document.jobs import Steps
from bayesgui.document.still import Still
from bayesgui.model import Network
from bayesgui.model.edits.arrangement import USUAL_FRAME
from bayesgui.widgets.picture import open_buffer
from bayesgui.widgets.theme import Theme, painting_in, theme

_MARGIN = 36
# An image has twice the screen's resolution, unless that takes too much memory or is too long for Qt.
_IMAGE_SCALE = 2.0
_MOST_PIXELS = 50e6
_LONGEST_SIDE = 30_000
_ROWS_PER_STEP = 100
_POINTS_PER_PIXEL = 0.75
_LARGEST_PAGE = 14_400  # points, as far as PDF readers go


class Picture:
    """All of a document's drawing at full size, with its highlight and without the aids to editing.

    It shows the document as it is now, in the present theme or in `colours`, however late it is painted.
    """

    def __init__(self, document: Document, colours: Theme | None = None) -> None:
        self._still = still = Still(document)
        self._colours = colours or theme()
        # A scene that follows another leaves a large drawing's arcs to be routed in steps.
        empty = Scene(Network())
        if document.view_state.is_unrolled:
            excerpt = unrolled(document.network, document.in_view.step, USUAL_FRAME)
            self._scene = Scene(excerpt, empty, only=positions_in(excerpt))
            self._shown = Shown(still, excerpt)
        else:
            self._scene = Scene(document.network, empty)
            self._shown = Shown(still)
        self._marks = VersionMarks.of(document, self._scene)
        with painting_in(self._colours):
            emphasis = emphasis_of(document, self._shown.in_view)
            if self._marks:
                emphasis = self._marks.added_to(emphasis, document)
                emphasis = replace(emphasis, legend=[*emphasis.legend, *self._marks.legend()])
            self._emphasis = as_shown(emphasis, self._scene)

    @property
    def is_wide(self) -> bool:
        bounds = self._scene.bounds()
        return bounds.width() > bounds.height()

    def painting(self, device: QPaintDevice) -> Steps[None]:
        """Paint the picture as large as the device allows."""
        area = yield from self._area()
        size = QSizeF(area.size())
        fitted = size.scaled(QSizeF(device.width(), device.height()), Qt.AspectRatioMode.KeepAspectRatio)
        with QPainter(device) as painter:
            if isinstance(device, QImage):
                yield from _filling(painter, device, QColor(self._colours.surface))
            painter.setWindow(QRect(QPoint(), area.size()))
            painter.setViewport(QRectF(QPointF(), fitted).toAlignedRect())
            if not isinstance(device, QImage):
                painter.fillRect(QRectF(QPointF(), size), QColor(self._colours.surface))
            with painting_in(self._colours):
                frame = self._frame(area)
            yield from _in_colours(frame.painting(painter), self._colours)

    def image(self) -> Steps[QImage]:
        size = (yield from self._area()).size()
        width, height = size.width(), size.height()
        scale = min(
            _IMAGE_SCALE, (_MOST_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height)
        )
        image = QImage((size * scale).expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
        yield from self.painting(image)
        return image

    def svg(self) -> Steps[bytes]:
        size = (yield from self._area()).size()
        generator = QSvgGenerator()
        buffer = open_buffer()
        generator.setOutputDevice(buffer)
        generator.setSize(size)
        generator.setViewBox(QRect(QPoint(), size))
        yield from self.painting(generator)
        return bytes(buffer.data().data())

    def pdf(self) -> Steps[bytes]:
        size = (yield from self._area()).size()
        buffer = open_buffer()
        writer = QPdfWriter(buffer)
        scale = min(_POINTS_PER_PIXEL, _LARGEST_PAGE / max(size.width(), size.height()))
        points = QSizeF(size) * scale
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        yield from self.painting(writer)
        return bytes(buffer.data().data())

    def _area(self) -> Steps[QRect]:
        """Route the arcs, and return the rectangle around the boxes and all that bows out beyond them."""
        while self._scene.routes.pending.any():
            self._scene.route(PAIRS_PER_FRAME)
            yield
        area = self._marks.bounds_with_legend() if self._marks else self._scene.bounds()
        area.setWidth(max(area.width(), legend_width(self._emphasis.legend) - _MARGIN))
        everywhere = area.adjusted(-1e4, -1e4, 1e4, 1e4)
        links = link_shapes(self._scene, self._emphasis.links, everywhere)
        for link in links:
            area |= link.name
        for shapes in (self._scene.curves, *(link.line for link in links)):
            points = shapes.reshape(-1, 2)
            if len(points):
                low, high = points.min(axis=0), points.max(axis=0)
                area |= QRectF(*low, *(high - low + 1))
        return area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toAlignedRect()

    def _frame(self, area: QRect) -> Frame:
        still, scene, shown = self._still, self._scene, self._shown
        camera = Camera(1.0, -area.left(), -area.top())
        size = QSizeF(area.size())
        contents = CardContents(still, shown, Courses(still))
        groups = GroupContents(still, contents)
        return Frame(
            still,
            scene,
            camera,
            size,
            self._emphasis,
            arc_styles(scene, self._emphasis, shown, shown.selected, camera.detail),
            contents,
            Target(),
            groups,
            group_labels(scene, camera, size, groups, len(scene.frames)),
            version_marks=self._marks,
        )


def _filling(painter: QPainter, image: QImage, colour: QColor) -> Steps[None]:
    """Fill an image in bands, since the first touch of so much memory is slow."""
    for top in range(0, image.height(), _ROWS_PER_STEP):
        painter.fillRect(0, top, image.width(), _ROWS_PER_STEP, colour)
        yield


def _in_colours(steps: Steps[None], colours: Theme) -> Steps[None]:
    """Take each step in these colours, and leave the windows their own in between."""
    while True:
        with painting_in(colours):
            try:
                next(steps)
            except StopIteration:
                return
        yield
