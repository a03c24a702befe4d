"""A report as a PDF file, whose text can be selected."""

from collections.abc import Generator, Iterator, Sequence

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QImage, QPalette, QTextDocument
from PySide6.QtSvg import QSvgRenderer

from bayesgui.handover.report.blocks import (
    AnswerLine,
    Block,
    Figure,
    Heading,
    Paragraph,
    Table,
    Tone,
    Typeset,
)
from bayesgui.widgets.paper.sheets import Lines, Sheets, paper_font
from bayesgui.widgets.paper.tables import PaperTable
from bayesgui.widgets.theme import LIGHT

_HEADING_PIXELS = {1: 24, 2: 18, 3: 13, 4: 12}
_TEXT_PIXELS = 12
_REMARK_PIXELS = 11
_GAP = 7
_INDENT = 14
_BLANK = "_" * 24
# A figure leaves this much of a page for its heading.
_HEADING_ROOM = 50
# A heading stays on one page with so many of the blocks after it, if they are short.
_MOST_KEPT_TOGETHER = 6
# An opening of no more lines, each of so many letters, shares its page with a wide diagram.
_MOST_OPENING_LINES = 9
_LETTERS_IN_A_LINE = 130


def as_pdf(blocks: Sequence[Block], title: str) -> Generator[None, None, bytes]:
    """Return the file's contents. This paints on the GUI thread, and yields often to let the window go on."""
    sheets = Sheets(title, _opens_with_wide_figure(blocks))
    try:
        for place, block in enumerate(blocks):
            yield from _paint(sheets, block, blocks[place + 1 : place + 1 + _MOST_KEPT_TOGETHER])
            yield
    finally:
        data = sheets.finish()
    return data


def _opens_with_wide_figure(blocks: Sequence[Block]) -> bool:
    """Return True if only a few lines come before a wide figure, and would be alone on an upright page."""
    line_count = 0
    for block in blocks:
        if not isinstance(block, Heading | Paragraph):
            return isinstance(block, Figure) and block.wants_wide_page and line_count <= _MOST_OPENING_LINES
        line_count += sum(len(line) // _LETTERS_IN_A_LINE + 1 for line in block.text.splitlines())
    return False


def _paint(sheets: Sheets, block: Block, following: Sequence[Block]) -> Iterator[None]:
    match block:
        case Heading(text, level):
            _make_room_for_heading(sheets, block, following)
            yield from _paint_text(sheets, text, _HEADING_PIXELS[level], "strong")
            sheets.top -= _GAP / 2
        case Paragraph(text, tone, indent):
            yield from _paint_text(sheets, text, _pixels(block), tone, indent * _INDENT)
        case Table():
            for band in block.bands():
                table = PaperTable(band, sheets.width)
                sheets.make_room(min(table.opening_height, sheets.height / 2))
                yield from table.paint(sheets)
                sheets.top += _GAP
        case Figure():
            _paint_figure(sheets, block)
        case Typeset(markup):
            _paint_typeset(sheets, markup)
        case AnswerLine(label, unit):
            sheets.top += 2 * _GAP
            yield from _paint_text(sheets, f"{label}: {_BLANK} {unit}", _TEXT_PIXELS, "", _INDENT)
            sheets.top += 2 * _GAP  # Otherwise the line would seem to belong to the next question.
    sheets.top += _GAP


def _pixels(paragraph: Paragraph) -> int:
    return _REMARK_PIXELS if paragraph.tone == "muted" else _TEXT_PIXELS


def _make_room_for_heading(sheets: Sheets, heading: Heading, following: Sequence[Block]) -> None:
    """Turn the page unless the heading fits on it with the start of what it heads."""
    is_wide = bool(following) and isinstance(following[0], Figure) and following[0].wants_wide_page
    if sheets.awaits_figure:
        return
    if is_wide or sheets.is_wide:
        sheets.turn(is_wide)
        return
    pixels = _HEADING_PIXELS[heading.level]
    height = 3.0 * pixels
    for block in following:
        if isinstance(block, Heading) and block.level <= heading.level:
            break
        height += _opening_height(sheets, block) + _GAP
        if isinstance(block, Figure) or (isinstance(block, Table) and heading.level < 3):
            break
    has_figure = bool(following) and isinstance(following[0], Figure)
    sheets.make_room(height if has_figure else min(height, sheets.height / 2))
    if sheets.top:
        sheets.top += 0.8 * pixels


def _opening_height(sheets: Sheets, block: Block) -> float:
    match block:
        case Paragraph(text, tone):
            lines = Lines(text[:1000], _pixels(block), sheets.width, tone)
            return lines.count * lines.line_height
        case Table(header, rows):
            return PaperTable(next(Table(header, rows[:20]).bands()), sheets.width).opening_height
        case Figure():
            return _size_of(sheets, block).height()
        case Typeset(markup):
            return _typeset(sheets, markup).size().height()
    return 3 * _TEXT_PIXELS


def _paint_text(sheets: Sheets, text: str, pixels: int, tone: Tone, left: float = 0) -> Iterator[None]:
    for paragraph in text.splitlines():
        lines = Lines(paragraph, pixels, sheets.width - left, tone)
        for index in range(lines.count):
            sheets.make_room(lines.line_height)
            lines.paint_line(sheets.painter, index, left, sheets.top)
            sheets.top += lines.line_height
            yield


def _size_of(sheets: Sheets, figure: Figure) -> QSizeF:
    size = QSizeF(figure.width, figure.height)
    taken = sheets.top + _GAP if sheets.awaits_figure else _HEADING_ROOM
    room = QSizeF(sheets.width, sheets.height - taken)
    return size.scaled(size.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio)


def _paint_figure(sheets: Sheets, figure: Figure) -> None:
    size = _size_of(sheets, figure)
    sheets.make_room(size.height())
    box = QRectF(0, sheets.top, size.width(), size.height())
    if figure.kind == "png":
        sheets.painter.setRenderHint(sheets.painter.RenderHint.LosslessImageRendering)
        sheets.painter.drawImage(box, QImage.fromData(figure.data))
    else:
        QSvgRenderer(figure.data).render(sheets.painter, box)
    sheets.top += size.height()
    sheets.awaits_figure = False


def _typeset(sheets: Sheets, markup: str) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(paper_font(_TEXT_PIXELS))
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setHtml(markup)
    document.setTextWidth(sheets.width)
    return document


def _paint_typeset(sheets: Sheets, markup: str) -> None:
    document = _typeset(sheets, markup)
    sheets.make_room(document.size().height())
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.text))
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette = palette
    sheets.painter.save()
    sheets.painter.translate(0, sheets.top)
    document.documentLayout().draw(sheets.painter, context)
    sheets.painter.restore()
    sheets.top += document.size().height()
