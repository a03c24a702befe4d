"""The pages of docs/ that are for users, shown without a network."""

from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextDocument, QTextTable
from PySide6.QtWidgets import QTextBrowser, QWidget

from bayesgui.resources import documentation
from bayesgui.widgets.basics import STRETCH, column, row
from bayesgui.widgets.dialogs import show_page
from bayesgui.widgets.lists import Entry, LinkList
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
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(16)
        self.anchorClicked.connect(lambda url: self.open(url.fileName()))

    def open(self, name: str) -> None:
        self.setMarkdown(documentation(name).read_text("utf-8"))
        for table in (
            each for each in self.document().rootFrame().childFrames() if isinstance(each, QTextTable)
        ):
            look = table.format()
            look.setCellPadding(5)
            look.setBorderCollapse(True)
            look.setBorderBrush(QColor(theme().line))
            look.setBottomMargin(10)
            table.setFormat(look)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures are shrunk to the page, but keep their pixels for a sharp screen."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        ratio, image = self.devicePixelRatioF(), QImage(str(documentation(QUrl(name).path())))
        image = image.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


def show(parent: QWidget, name: str) -> None:
    reader, chapters = Reader(), LinkList("Chapters", most_rows=len(CHAPTERS))
    chapters.set_entries(Entry(title, partial(reader.open, each)) for each, title in CHAPTERS.items())
    chapters.setFixedWidth(150)
    show_page(parent, "bayesgui manual", row(column(chapters, STRETCH), reader))
    reader.open(name)
    reader.setFocus()
