"""A part of the side panel as a picture for a slide: its words, tables and charts, without its controls."""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from bayesgui.widgets.basics import column, holding, label
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.theme import theme
from bayesgui.wording import whole

_MOST_ROWS = 40
_NARROWEST = 480
_WIDEST = 1400


class _Snapshot(QWidget):
    """Shows a widget as it looks now. A QLabel would first reduce the image to the screen's resolution."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__()
        self._image = rendered(widget)
        self.setFixedSize(widget.size())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(QPoint(), self._image)


def picture_of(sheet: QWidget, title: str, subtitle: str) -> QImage:
    """Return a picture of what the sheet shows, under a title, at twice the size on the screen."""
    parts = [label(title, "title"), label(subtitle, "muted"), *_printable_parts(sheet)]
    tables = [part for part in parts if isinstance(part, ResultView)]
    layout = column(*parts, spacing=8, margins=(16, 14))
    page = holding(layout)
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    # The page starts narrow, and is widened by as much as its tables then lack.
    narrowest = _NARROWEST if tables else sheet.width() + 32
    page.resize(narrowest, 100)
    page.show()
    shortfall = max((table.unfolded_shortfall for table in tables), default=0)
    width = min(narrowest + shortfall, _WIDEST)
    for _ in range(2):  # A table's height follows its width, so one pass is not enough.
        page.resize(width, layout.totalHeightForWidth(width))
        layout.activate()
    image = rendered(page)
    page.close()
    page.deleteLater()
    image.setDevicePixelRatio(1)
    return image


def _printable_parts(sheet: QWidget) -> Iterator[QWidget]:
    """Yield a copy of each visible part. Muted labels tell how to use the page, and are left out."""
    for widget in _visible_widgets(sheet.layout()):
        if isinstance(widget, ResultView):
            yield widget.for_print(_MOST_ROWS)
            row_count = len(widget.grid.lines)
            if row_count > _MOST_ROWS:
                yield label(f"The first {_MOST_ROWS} of {whole(row_count)} rows.", "muted")
        elif not isinstance(widget, QLabel):
            yield _Snapshot(widget)
        elif widget.property("kind") != "muted":
            yield label(widget.text())


def open_buffer() -> QBuffer:
    """Return a buffer in memory that is open for writing."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def png(image: QImage) -> bytes:
    """Return the contents of a PNG file of the image."""
    buffer = open_buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _visible_widgets(layout: QLayout | None) -> Iterator[QWidget]:
    """Yield the visible widgets of a layout and of the layouts within it."""
    if not layout:
        return
    for index in range(layout.count()):
        item = layout.itemAt(index)
        if not item:
            continue
        widget = item.widget()
        if not widget:
            yield from _visible_widgets(item.layout())
        elif widget.isVisible():
            yield widget


def svg_of(widget: QWidget) -> bytes:
    """Return an SVG file of a widget as it looks now, without the window's background."""
    generator = QSvgGenerator()
    buffer = open_buffer()
    generator.setOutputDevice(buffer)
    generator.setResolution(widget.logicalDpiY())
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    with QPainter(generator) as painter:
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    return bytes(buffer.data().data())


def rendered(widget: QWidget) -> QImage:
    """Return a widget as it looks now, at twice its size on the screen."""
    image = QImage(widget.size() * 2, QImage.Format.Format_RGB32)
    image.fill(theme().surface)
    image.setDevicePixelRatio(2)
    with QPainter(image) as painter:
        widget.render(painter, QPoint())
    return image
