"""The pages of docs/ that are for users, shown inside the program, so that they need no internet."""

import re

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QWidget

from bayesgui.resources import documentation
from bayesgui.widgets.basics import STRETCH, column, row, styled
from bayesgui.widgets.dialogs import show_page
from bayesgui.widgets.lists import FittedList
from bayesgui.widgets.theme import theme

CHAPTERS = {
    "manual.md": "Your first network",
    "tables.md": "Tables",
    "evidence.md": "Evidence",
    "explanations.md": "Explanations",
    "causes.md": "Causes and paths",
    "analysis.md": "Analysis",
    "diagnosis.md": "Diagnosis",
    "decisions.md": "Decisions",
    "quantities.md": "Quantities",
    "formulas.md": "Formulas",
    "time.md": "Time",
    "learning.md": "Learning",
    "large-models.md": "Large models",
    "comparing.md": "Comparing versions",
    "handover.md": "Handing over",
    "formats.md": "Other programs",
    "lessons.md": "Writing a lesson",
    "shortcuts.md": "Mouse and keys",
    "scripts.md": "Scripts",
    "install.md": "Installing",
    "format-rules.md": "Format rules",
    "native-format.md": "The .bayesgui file",
}
_PICTURE = re.compile(r"^!\[.*\]\((.+)\)$", re.MULTILINE)
_MARGIN = 16
_WIDEST_PICTURE = 1280


class Reader(QTextBrowser):
    """Shows one chapter of the manual."""

    chosen = Signal(int)  # A link was clicked that leads to the chapter with this index.

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(_MARGIN)
        # A bar that came and went would change the pictures' width, and so the need for the bar.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._pictures: dict[str, QImage] = {}
        self.anchorClicked.connect(self._follow)

    def open(self, name: str) -> None:
        text = documentation(name).read_text("utf-8")
        self._pictures = {path: QImage(str(documentation(path))) for path in _PICTURE.findall(text)}
        self.setMarkdown(text)
        self._fit_pictures()
        _format_page(self.document())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_pictures()

    def _follow(self, link: QUrl) -> None:
        """Go to the chapter and the heading that a link names. It may leave out either."""
        if link.fileName():
            self.chosen.emit(list(CHAPTERS).index(link.fileName()))
        page = self.document()
        for block in map(page.findBlockByNumber, range(page.blockCount())):
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == link.fragment():
                self.verticalScrollBar().setValue(round(page.documentLayout().blockBoundingRect(block).top()))
                return

    def _fit_pictures(self) -> None:
        """Make the pictures as wide as the page, so that a larger window shows their small print."""
        page = self.document()
        width = min(self.viewport().width() - 2 * _MARGIN, _WIDEST_PICTURE)
        for path, picture in self._pictures.items():
            fitted = _framed(picture, width, self.devicePixelRatioF())
            page.addResource(QTextDocument.ResourceType.ImageResource, QUrl(path), fitted)
        page.markContentsDirty(0, page.characterCount())


def _framed(picture: QImage, width: int, pixel_ratio: float) -> QImage:
    """Return the picture at this width and in a frame, with enough pixels for a sharp screen."""
    image = picture.convertToFormat(QImage.Format.Format_RGB32).scaledToWidth(
        int(width * pixel_ratio), Qt.TransformationMode.SmoothTransformation
    )
    with QPainter(image) as painter:
        painter.setPen(QColor(theme().rim))
        painter.drawRect(image.rect().adjusted(0, 0, -1, -1))
    image.setDevicePixelRatio(pixel_ratio)
    return image


def anchor_of(heading: str) -> str:
    """Return what a link to this heading has after its #, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _format_page(page: QTextDocument) -> None:
    """Add spacing, rules and shading. Qt sets Markdown tight, and applies no style sheet to it."""
    # As one edit, the page is laid out once, and not again for each cell of a table.
    edit = QTextCursor(page)
    edit.beginEditBlock()
    for block in map(page.findBlockByNumber, range(page.blockCount())):
        _format_block(block)
        _shade_code(block)
    edit.endEditBlock()


def _shade_code(block: QTextBlock) -> None:
    """Set off what is to be typed from the words around it."""
    cursor = QTextCursor(block)
    for run in block.textFormats():
        if run.format.fontFixedPitch():
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
            shaded = QTextCharFormat()
            shaded.setBackground(QColor(theme().raised))
            cursor.mergeCharFormat(shaded)


def _format_block(block: QTextBlock) -> None:
    cursor = QTextCursor(block)
    block_format = block.blockFormat()
    is_code = block_format.nonBreakableLines() or block_format.hasProperty(
        QTextFormat.Property.BlockCodeLanguage
    )
    if table := cursor.currentTable():
        _format_table_cell(table, cursor)
    elif is_code:
        block_format.setNonBreakableLines(False)
        block_format.setBackground(QColor(theme().raised))
    elif not block.textList():
        block_format.setTopMargin(22 if block_format.headingLevel() > 1 else 10)
        block_format.setBottomMargin(10)
    cursor.setBlockFormat(block_format)


def _format_table_cell(table: QTextTable, cursor: QTextCursor) -> None:
    """Replace the table's border with a rule under the cell at the cursor."""
    table_format = table.format()
    table_format.setBorder(0)
    table_format.setTopMargin(8)
    table.setFormat(table_format)

    cell = table.cellAt(cursor)
    cell_format = cell.format().toTableCellFormat()
    cell_format.setPadding(5)
    cell_format.setBottomBorder(1)
    cell_format.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    cell_format.setBottomBorderBrush(QColor(theme().line))
    cell.setFormat(cell_format)


def show(parent: QWidget, name: str) -> None:
    """Open the manual at the chapter with this file name."""
    reader = Reader()
    chapters = FittedList("Chapters", most_rows=len(CHAPTERS))
    styled(chapters, "plain").set_texts(list(CHAPTERS.values()))
    chapters.setFixedWidth(150)
    chapters.currentRowChanged.connect(lambda index: reader.open(list(CHAPTERS)[index]))
    reader.chosen.connect(chapters.setCurrentRow)
    show_page(parent, "bayesgui manual", row(column(chapters, STRETCH), reader))
    chapters.setCurrentRow(list(CHAPTERS).index(name))
    reader.setFocus()
