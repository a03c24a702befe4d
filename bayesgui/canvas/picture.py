"""The whole canvas as it looks now, for a file, the clipboard or a printer."""

from dataclasses import replace

from PySide6.QtCore import QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bayesgui.canvas.camera import Camera
from bayesgui.canvas.contents import CardContents
from bayesgui.canvas.courses import Courses
from bayesgui.canvas.group_contents import GroupContents
from bayesgui.canvas.group_labels import group_labels
from bayesgui.canvas.painting.arc_styles import arc_styles
from bayesgui.canvas.painting.emphasis import emphasis_of
from bayesgui.canvas.painting.frame import Frame
from bayesgui.canvas.painting.legend import legend_width
from bayesgui.canvas.painting.links import link_shapes
from bayesgui.canvas.painting.through_groups import as_shown
from bayesgui.canvas.scene import Scene
from bayesgui.canvas.shown import Shown
from bayesgui.canvas.targets import Target
from bayesgui.canvas.unrolling import positions_in, unrolled
from bayesgui.canvas.versions.marks import VersionMarks
from bayesgui.document import Document
from bayesgui.model.edits.arrangement import USUAL_FRAME
from bayesgui.widgets.picture import open_buffer, png
from bayesgui.widgets.theme import theme

_MARGIN = 36
# An image has twice the screen's resolution, unless that takes too much memory or is too long for Qt.
_IMAGE_SCALE = 2.0
_MOST_PIXELS = 50e6
_LONGEST_SIDE = 30_000
_POINTS_PER_PIXEL = 0.75
_LARGEST_PAGE = 14_400  # points, as far as PDF readers go


class Picture:
    """All of a document's drawing at full size, with its highlight and without the aids to editing."""

    def __init__(self, document: Document) -> None:
        self._document = document
        if document.view_state.is_unrolled:
            excerpt = unrolled(document.network, document.in_view.step, USUAL_FRAME)
            self._scene = Scene(excerpt, only=positions_in(excerpt))
            self._shown = Shown(document, excerpt)
        else:
            self._scene = Scene(document.network)
            self._shown = Shown(document)
        self._marks = VersionMarks.of(document, self._scene)
        emphasis = emphasis_of(document, self._shown.in_view)
        if self._marks:
            emphasis = self._marks.added_to(emphasis, document)
            emphasis = replace(emphasis, legend=[*emphasis.legend, *self._marks.legend()])
        self._emphasis = as_shown(emphasis, self._scene)
        self._area = self._drawn_area().adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toAlignedRect()
        self.size = self._area.size()

    def _drawn_area(self) -> QRectF:
        """Return the rectangle around the boxes, and around the arcs and links that bow out beyond them."""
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
        return area

    def paint(self, device: QPaintDevice) -> None:
        """Paint the picture as large as the device allows."""
        document = self._document
        camera = Camera(1.0, -self._area.left(), -self._area.top())
        styles = arc_styles(self._scene, self._emphasis, self._shown, self._shown.selected, camera.detail)
        contents = CardContents(document, self._shown, Courses(document))
        groups = GroupContents(document, contents)
        frame = Frame(
            document,
            self._scene,
            camera,
            QSizeF(self.size),
            self._emphasis,
            styles,
            contents,
            Target(),
            groups,
            group_labels(self._scene, camera, QSizeF(self.size), groups, len(self._scene.frames)),
            version_marks=self._marks,
        )
        fitted = QSizeF(self.size).scaled(
            QSizeF(device.width(), device.height()), Qt.AspectRatioMode.KeepAspectRatio
        )
        with QPainter(device) as painter:
            painter.setWindow(QRect(0, 0, self.size.width(), self.size.height()))
            painter.setViewport(QRectF(0, 0, fitted.width(), fitted.height()).toAlignedRect())
            frame.paint(painter)

    def image(self) -> QImage:
        width, height = self.size.width(), self.size.height()
        scale = min(
            _IMAGE_SCALE, (_MOST_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height)
        )
        image = QImage((self.size * scale).expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
        image.fill(theme().surface)
        self.paint(image)
        return image

    def png(self) -> bytes:
        return png(self.image())

    def svg(self) -> bytes:
        generator = QSvgGenerator()
        buffer = open_buffer()
        generator.setOutputDevice(buffer)
        generator.setSize(self.size)
        generator.setViewBox(QRect(0, 0, self.size.width(), self.size.height()))
        self.paint(generator)
        return bytes(buffer.data().data())

    def pdf(self) -> bytes:
        buffer = open_buffer()
        writer = QPdfWriter(buffer)
        scale = min(_POINTS_PER_PIXEL, _LARGEST_PAGE / max(self.size.width(), self.size.height()))
        points = QSizeF(self.size) * scale
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        self.paint(writer)
        return bytes(buffer.data().data())
