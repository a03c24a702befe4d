"""Numbered pages of a PDF file, and the lines of text that go on them."""

from PySide6.QtCore import QLocale, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)

from bayesgui.handover.report.blocks import Tone
from bayesgui.widgets.picture import open_buffer
from bayesgui.widgets.theme import LIGHT

# Lengths are in the pixels of a web page.
_PIXELS_PER_INCH = 96
_MARGIN = 64
_FOOTER_PIXELS = 10
_LINE_SPACING = 1.4
_COLOURS = {"muted": LIGHT.muted, "warning": LIGHT.orange}


def paper_font(pixels: int, is_bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # A ligature would be copied and searched as one strange letter.
    font.setFeature(QFont.Tag("liga"), 0)
    return font


class Lines:
    """Text that is broken into lines of a given width."""

    def __init__(self, text: str, pixels: int, width: float, tone: Tone = "", is_right: bool = False) -> None:
        self.line_height = pixels * _LINE_SPACING
        self._colour = QColor(_COLOURS.get(tone, LIGHT.text))
        self._layout = QTextLayout("\u2028".join(text.splitlines()), paper_font(pixels, tone == "strong"))
        option = QTextOption(Qt.AlignmentFlag.AlignRight if is_right else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
        self._layout.endLayout()
        self.count = self._layout.lineCount()

    def paint_line(self, painter: QPainter, index: int, left: float, top: float) -> None:
        line = self._layout.lineAt(index)
        painter.setPen(self._colour)
        line.draw(painter, QPointF(left, top + (self.line_height - line.height()) / 2))


class Sheets:
    """The pages so far. `top` is where the next thing goes. The painter's origin is inside the margins."""

    def __init__(self, title: str, is_wide: bool) -> None:
        self._title = title
        self._buffer = open_buffer()
        self._writer = QPdfWriter(self._buffer)
        self._writer.setTitle(title)
        self._writer.setCreator("bayesgui")
        self._writer.setResolution(_PIXELS_PER_INCH)
        is_american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        self._writer.setPageSize(QPageSize.PageSizeId.Letter if is_american else QPageSize.PageSizeId.A4)
        self._writer.setPageMargins(QMarginsF())
        self._orient(is_wide)
        self.painter = QPainter(self._writer)
        self.painter.translate(_MARGIN, _MARGIN)
        self.top = 0.0
        self.awaits_figure = is_wide  # A wide first page holds the opening lines, and then a figure.
        self._number = 1

    @property
    def width(self) -> float:
        return self._writer.width() - 2 * _MARGIN

    @property
    def height(self) -> float:
        return self._writer.height() - 2 * _MARGIN

    def make_room(self, height: float) -> bool:
        """Turn the page unless this height fits on it, or it is blank. Return whether it was turned."""
        if self.top == 0 or self.top + height <= self.height:
            return False
        self.turn()
        return True

    def turn(self, is_wide: bool = False) -> None:
        """Begin a new page, which lies on its side if `is_wide`."""
        self._paint_footer()
        self._orient(is_wide)
        self._writer.newPage()
        self.top = 0.0
        self._number += 1

    def finish(self) -> bytes:
        """Close the file, and return its contents."""
        self._paint_footer()
        self.painter.end()
        return bytes(self._buffer.data().data())

    def _orient(self, is_wide: bool) -> None:
        orientation = QPageLayout.Orientation.Landscape if is_wide else QPageLayout.Orientation.Portrait
        self._writer.setPageOrientation(orientation)
        self.is_wide = is_wide

    def _paint_footer(self) -> None:
        font = paper_font(_FOOTER_PIXELS)
        box = QRectF(0, self.height + _MARGIN / 3, self.width, 2 * _FOOTER_PIXELS)
        title = " ".join(self._title.split())
        self.painter.setFont(font)
        self.painter.setPen(QColor(LIGHT.muted))
        short = QFontMetricsF(font).elidedText(title, Qt.TextElideMode.ElideRight, 0.85 * self.width)
        self.painter.drawText(box, Qt.AlignmentFlag.AlignLeft, short)
        self.painter.drawText(box, Qt.AlignmentFlag.AlignRight, str(self._number))
