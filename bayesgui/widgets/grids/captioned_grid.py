"""A grid with too many numbers in a row to leave room for the row's name beside them."""

from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from bayesgui.widgets.grids.grid import ROW_HEIGHT, GridView
from bayesgui.widgets.grids.grid_cells import PADDING
from bayesgui.widgets.grids.grid_model import LEFT, Cell, font_of, text_width
from bayesgui.widgets.names import fitted
from bayesgui.widgets.theme import theme

_CAPTION_HEIGHT = 18


class CaptionedGrid(GridView):
    """Moves the names in its first column above their rows when it lacks the width for every column."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.caption_height:
            return
        names = self.grid.names_in(0)
        room = self.viewport().width() - 2 * PADDING
        with QPainter(self.viewport()) as painter:
            painter.setOpacity(1.0 if self.isEnabled() else 0.4)
            for row in range(self.grid.shape[0]):
                cell = self.grid.cell(row, 0)
                box = QRect(PADDING, self.rowViewportPosition(row) + 3, room, self.caption_height)
                if box.intersects(event.rect()):
                    painter.setFont(font_of(cell))
                    painter.setPen(QColor(getattr(theme(), cell.tone)))
                    text = fitted(cell.text, names, room, partial(text_width, bold=cell.bold))
                    painter.drawText(box, LEFT, text)

    def _fit_column_headings(self, samples: list[list[Cell]], room: int) -> list[int]:
        widths = super()._fit_column_headings(samples, room)
        has_captions = self.shortfall > 0
        self.caption_height = _CAPTION_HEIGHT if has_captions else 0
        self.setColumnHidden(0, has_captions)
        if not has_captions:
            return widths
        headings = (self.grid.shown_heading(column, True).text for column in range(1, len(widths)))
        if not any("\n" in heading for heading in headings):
            self.horizontalHeader().setFixedHeight(ROW_HEIGHT)
        return [0, *widths[1:]]

    def _row_height(self, samples: list[list[Cell]], widths: list[int]) -> int:
        return ROW_HEIGHT + self.caption_height
