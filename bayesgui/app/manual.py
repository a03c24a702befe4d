"""The pages of docs/ that are for users, shown without a network."""

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QTextCursor, QTextDocument, QTextFormat, QTextFrameFormat
from PySide6.QtWidgets import QTextBrowser, QWidget

from bayesgui.resources import documentation
from bayesgui.widgets.basics import STRETCH, column, row, styled
from bayesgui.widgets.dialogs import show_page
from bayesgui.widgets.lists import FittedList
from bayesgui.widgets.theme import theme

CHAPTERS = {
    "manual.md": "The editor",
    "shortcuts.md": "Mouse and keys",
    "explanations.md": "Explanations",
    "analysis.md": "Analysis",
    "learning.md": "Learning",
    "formats.md": "Formats",
    "lessons.md": "Writing a lesson",
    "scripts.md": "Scripts",
    "install.md": "Installing",
}
_PICTURE_WIDTH = 660


class Reader(QTextBrowser):
    chosen = Signal(int)  # the place of the chapter that a link leads to

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(16)
        self.anchorClicked.connect(lambda url: self.chosen.emit(list(CHAPTERS).index(url.fileName())))

    def open(self, name: str) -> None:
        self.setMarkdown(documentation(name).read_text("utf-8"))
        _set_type(self.document())

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures are shrunk to the page, but keep their pixels for a sharp screen."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        ratio, image = self.devicePixelRatioF(), QImage(str(documentation(QUrl(name).path())))
        image = image.convertToFormat(QImage.Format.Format_RGB32).scaledToWidth(
            round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        with QPainter(image) as painter:
            painter.setPen(QColor(theme().rim))
            painter.drawRect(image.rect().adjusted(0, 0, -1, -1))
        image.setDevicePixelRatio(ratio)
        return image


def _set_type(page: QTextDocument) -> None:
    """Qt sets Markdown tight, and applies no style sheet to it."""
    for block in map(page.findBlockByNumber, range(page.blockCount())):
        cursor, look = QTextCursor(block), block.blockFormat()
        if table := cursor.currentTable():
            frame, cell = table.format(), table.cellAt(cursor)
            frame.setBorder(0)
            frame.setTopMargin(8)
            table.setFormat(frame)
            rules = cell.format().toTableCellFormat()
            rules.setPadding(5)
            rules.setBottomBorder(1)
            rules.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            rules.setBottomBorderBrush(QColor(theme().line))
            cell.setFormat(rules)
        elif look.nonBreakableLines() or look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            look.setNonBreakableLines(False)
            look.setBackground(QColor(theme().raised))
        elif not block.textList():
            look.setTopMargin(22 if look.headingLevel() > 1 else 10)
            look.setBottomMargin(10)
        cursor.setBlockFormat(look)


def show(parent: QWidget, name: str) -> None:
    reader, chapters = Reader(), FittedList("Chapters", most_rows=len(CHAPTERS))
    styled(chapters, "plain").set_texts(list(CHAPTERS.values()))
    chapters.setFixedWidth(150)
    chapters.currentRowChanged.connect(lambda place: reader.open(list(CHAPTERS)[place]))
    reader.chosen.connect(chapters.setCurrentRow)
    show_page(parent, "bayesgui manual", row(column(chapters, STRETCH), reader))
    chapters.setCurrentRow(list(CHAPTERS).index(name))
    reader.setFocus()
