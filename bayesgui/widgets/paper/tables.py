"""A report's tables on paper, with the header again on every page."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from bayesgui.handover.report.blocks import Cell, Row, Table
from bayesgui.widgets.paper.sheets import Lines, Sheets, paper_font
from bayesgui.widgets.theme import LIGHT

# A table takes the first of these sizes of type in which it fits the page.
_TYPE_SIZES = (11, 10, 9, 8, 7, 6)
_PADDING = 5
_ROW_PADDING = 2
_INDENT = 12
_BAR_COLUMN = 120
_NARROWEST_WORDS = 5  # This is in sizes of type.
# A table with no more rows than this stays on one page, and a longer one begins with at least so many.
_MOST_UNBROKEN_ROWS = 12
_FEWEST_FIRST_ROWS = 3


class PaperTable:
    """A table whose columns are fitted to a width."""

    def __init__(self, table: Table, width: float) -> None:
        self._header = [cell._replace(tone="muted") for cell in table.header]
        self._table = table
        for self._pixels in _TYPE_SIZES:
            needs, wishes = self._measure()
            if sum(needs) <= width:
                break
        self._widths = _shared_out(needs, wishes, width)
        self._lefts = [0.0, *accumulate(self._widths)]

    @property
    def opening_height(self) -> float:
        """The height of as much as must be on the page on which the table begins."""
        rows = self._table.rows
        first = rows if len(rows) <= _MOST_UNBROKEN_ROWS else rows[:_FEWEST_FIRST_ROWS]
        return sum(_height(self._laid_out(row)) for row in (self._header, *first) if row)

    def paint(self, sheets: Sheets) -> Iterator[None]:
        """Paint the table, and yield after each few rows."""
        self._paint_header(sheets)
        for group in self._table.groups():
            laid_out = [self._laid_out(row) for row in group]
            heights = list(map(_height, laid_out))
            if sum(heights) < sheets.height / 3 and sheets.make_room(sum(heights)):
                self._paint_header(sheets)
            for row, texts, height in zip(group, laid_out, heights, strict=True):
                if sheets.make_room(min(height, sheets.height / 3)):
                    self._paint_header(sheets)
                self._paint_row(sheets, row, texts)
            self._paint_rule(sheets, LIGHT.line)
            yield

    def _measure(self) -> tuple[list[float], list[float]]:
        """Return the width that each column cannot do without, and that which would spare it all wrapping."""
        needs, wishes = [], []
        narrowest = _NARROWEST_WORDS * self._pixels
        for place, column in enumerate(zip(*self._table.rows, strict=True)):
            widths = {cell: self._width_of(cell) for cell in set(column)}
            need = max(min(width, narrowest) if cell.is_words else width for cell, width in widths.items())
            heading = self._width_of(self._header[place]) if self._header else 0
            needs.append(max(need, min(heading, narrowest)) + 2 * _PADDING)
            has_bars = any(cell.bar is not None for cell in widths)
            wishes.append(max(*widths.values(), heading, _BAR_COLUMN * has_bars) + 2 * _PADDING)
        return needs, wishes

    def _width_of(self, cell: Cell) -> float:
        if cell.swing:
            return _BAR_COLUMN
        return _text_width(cell.text, self._pixels, cell.tone == "strong") + cell.indent * _INDENT

    def _laid_out(self, row: Row) -> list[Lines]:
        return [
            Lines(
                cell.text,
                self._pixels,
                width - 2 * _PADDING - cell.indent * _INDENT,
                cell.tone,
                not cell.is_words,
            )
            for cell, width in zip(row, self._widths, strict=True)
        ]

    def _paint_header(self, sheets: Sheets) -> None:
        if self._header:
            self._paint_row(sheets, self._header, self._laid_out(self._header))
            self._paint_rule(sheets, LIGHT.muted)

    def _paint_row(self, sheets: Sheets, row: Row, texts: list[Lines]) -> None:
        """Paint a row line by line, so that even one that is taller than a page is all there."""
        line_height = texts[0].line_height
        sheets.top += _ROW_PADDING
        for cell, left, width in zip(row, self._lefts, self._widths, strict=False):
            _paint_bar(sheets.painter, cell, QRectF(left + 2, sheets.top + 1, width - 4, line_height - 2))
        for index in range(max(text.count for text in texts)):
            sheets.make_room(line_height)
            for cell, text, left in zip(row, texts, self._lefts, strict=False):
                if index < text.count:
                    text.paint_line(
                        sheets.painter, index, left + _PADDING + cell.indent * _INDENT, sheets.top
                    )
            sheets.top += line_height
        sheets.top += _ROW_PADDING

    def _paint_rule(self, sheets: Sheets, colour: str) -> None:
        sheets.painter.setPen(QPen(QColor(colour), 0.6))
        sheets.painter.drawLine(QLineF(0, sheets.top, self._lefts[-1], sheets.top))


@lru_cache(maxsize=20_000)
def _text_width(text: str, pixels: int, is_bold: bool) -> float:
    metrics = QFontMetricsF(paper_font(pixels, is_bold))
    return max(map(metrics.horizontalAdvance, text.splitlines()), default=0) + 1


def _height(texts: list[Lines]) -> float:
    return max(text.count for text in texts) * texts[0].line_height + 2 * _ROW_PADDING


def _shared_out(needs: list[float], wishes: list[float], room: float) -> list[float]:
    """Return the columns' widths. Where room is short, the widest give way first."""
    if sum(needs) > room:
        return [need * room / sum(needs) for need in needs]

    def widths(widest: int) -> list[float]:
        return [max(need, min(wish, widest)) for need, wish in zip(needs, wishes, strict=True)]

    return widths(bisect(range(1, int(room)), room, key=lambda widest: sum(widths(widest))))


def _paint_bar(painter: QPainter, cell: Cell, box: QRectF) -> None:
    if cell.bar:
        painter.fillRect(box.adjusted(0, 0, (cell.bar - 1) * box.width(), 0), QColor(LIGHT.wash))
    if cell.swing:
        middle = box.center().x()
        painter.setPen(QPen(QColor(LIGHT.accent), 0.7))
        for end, fill in zip(cell.swing, (LIGHT.wash, LIGHT.accent), strict=True):
            half = QRectF(middle, box.top() + 2, end * box.width() / 2, box.height() - 4).normalized()
            painter.fillRect(half, QColor(fill))
            painter.drawRect(half)
        painter.setPen(QPen(QColor(LIGHT.text), 1))
        painter.drawLine(QLineF(middle, box.top(), middle, box.bottom()))
