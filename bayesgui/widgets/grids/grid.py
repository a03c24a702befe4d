"""A table of numbers with a bar behind each. It asks only for the cells in view."""

from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableView,
)

from bayesgui.widgets.grids.grid_cells import PADDING, CellDelegate
from bayesgui.widgets.grids.grid_model import (
    Cell,
    GridModel,
    StaticGrid,
    text_width,
)
from bayesgui.widgets.grids.grid_widths import column_width, squeezed, stretching_columns, widen
from bayesgui.widgets.lists import ENTER_KEYS

ROW_HEIGHT = 28
_WRAPPED_ROW_HEIGHT = 40
_SECOND_LINE_HEIGHT = 16
# Later columns are not measured, and are as wide as the widest that is.
_MOST_MEASURED_COLUMNS = 120
# A grid with more columns scrolls sideways, and is not squeezed.
_MOST_SQUEEZED_COLUMNS = 8
# A grid that fills its place widens a column by no more than this, so that a row stays easy to follow.
_MOST_STRETCH = 70
_WIDEST_WHOLE_NAME = 4000


class GridView(QTableView):
    """A table that is as tall as its rows, up to a limit. The columns with bars share any spare width."""

    fitted = Signal()
    # A cell is chosen by a click, or by Enter or Space if it cannot be edited.
    chosen = Signal(QModelIndex)
    # These are the pixels that it lacks to show every column in full: as it is, and with one-line headings.
    shortfall = 0
    unfolded_shortfall = 0
    shortens_names = True  # Names wrap, and headings are cut short, before the grid scrolls sideways.
    # Bars are scaled to the narrowest column that has them, so that equal bars are equally long.
    bar_room = 60
    caption_height = 0  # Each row keeps this many pixels free above its cells.
    _widest_column = 220

    def __init__(self, grid: GridModel, name: str, most_rows: int = 10) -> None:
        super().__init__()
        self.grid = grid
        self.most_rows = most_rows
        self._fitted_width = 0
        self._fills_its_place = False
        self._scrolls_sideways = False
        if not self.shortens_names:
            self._widest_column = _WIDEST_WHOLE_NAME
        grid.setParent(self)
        self.setModel(grid)
        self.setAccessibleName(name)
        self.setItemDelegate(CellDelegate(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.setSectionsClickable(False)
            # A header that shares the selection asks every row's flags each time that it paints.
            header.setSelectionModel(QItemSelectionModel(grid, header))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.show_headings(across=True)
        self.clicked.connect(self.chosen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        read_only = current.isValid() and self.grid.cell(current.row(), current.column()).editable is None
        if read_only and event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            self.chosen.emit(current)
        else:
            super().keyPressEvent(event)

    def fill_its_place(self, row_height: int) -> None:
        """Take the height that the layout gives, in place of that of the rows."""
        self._fills_its_place = True
        self.verticalHeader().setMinimumSectionSize(row_height)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.setMinimumHeight(ROW_HEIGHT + _SECOND_LINE_HEIGHT + 2 * row_height)

    def shows_selection(self) -> bool:
        """Return True if the selected cells are tinted. By default they are while the grid has the focus."""
        return self.hasFocus()

    def field_opened(self) -> None:
        """Prepare for typing, just before a field opens in a cell. By default there is nothing to do."""

    def following(self, index: QModelIndex, by_tab: bool) -> QModelIndex:
        """Return the cell to go to after typing, or an invalid one to stay. By default the model chooses."""
        return index.sibling(*self.grid.following(index.row(), index.column(), by_tab))

    def show_headings(self, across: bool) -> None:
        """Show the headings of the columns if `across`, or else those of the rows."""
        self.horizontalHeader().setVisible(across)
        self.verticalHeader().setVisible(not across)

    def fit(self) -> None:
        """Size the columns by a sample of the cells, and make the view as tall as its rows."""
        self._fitted_width = self.width()
        row_count, column_count = self.grid.shape
        samples = self._samples()
        headings_width = self._fit_row_headings()
        room = self.width() - 2 * self.frameWidth() - headings_width
        if row_count > self.most_rows or self._fills_its_place:
            room -= self._scroll_bar_thickness()

        widths = self._fit_column_headings(samples, room)
        if self.shortens_names and column_count <= _MOST_SQUEEZED_COLUMNS:
            widths = squeezed(widths, samples, room)
        spare = room - sum(widths)
        stretching = stretching_columns(samples)
        if self._fills_its_place:
            spare = min(spare, _MOST_STRETCH * len(stretching))
        if widths:
            widen(widths, stretching or [0], spare)
        self.bar_room = min((widths[column] for column in stretching), default=60)
        self._set_column_widths(widths)
        self._scrolls_sideways = spare < 0
        if not self._fills_its_place:
            self.verticalHeader().setDefaultSectionSize(self._row_height(samples, widths))
            self.setFixedHeight(self.height_for(min(row_count, self.most_rows)))

        self.horizontalHeader().viewport().update()
        self.verticalHeader().viewport().update()
        self.fitted.emit()

    def _samples(self) -> list[list[Cell]]:
        """Return the cells to measure, column by column."""
        rows = self._sample_rows()
        columns = range(min(self.grid.shape[1], _MOST_MEASURED_COLUMNS))
        return [[self.grid.cell(row, column) for row in rows] for column in columns]

    def _row_heading_samples(self) -> list[Cell]:
        return [self.grid.heading(row, False) for row in self._sample_rows()]

    def _sample_rows(self) -> list[int]:
        """Return the rows to measure: the first ones, and a few that are spread over the rest."""
        row_count = self.grid.shape[0]
        first = range(min(row_count, max(self.most_rows, 12)))
        spread = range(0, row_count, row_count // 4 + 1)
        return sorted({*first, *spread})

    def _scroll_bar_thickness(self) -> int:
        return self.verticalScrollBar().sizeHint().width()

    def _fit_row_headings(self) -> int:
        """Size the headings of the rows, and return their width."""
        width = 0
        if not self.verticalHeader().isHidden():
            # These headings never scroll, so they must leave some room for the cells.
            most = 220 if self.shortens_names else max(self.width() * 3 // 4, 220)
            width = column_width(self._row_heading_samples(), most)
        self.verticalHeader().setFixedWidth(width)
        return width

    def _fit_column_headings(self, samples: list[list[Cell]], room: int) -> list[int]:
        """Fold the headings into two lines if they lack room, and return the widths that the columns need."""
        self.grid.widths = ()
        self.grid.folded = False
        widths = self._full_widths(samples)
        self.unfolded_shortfall = max(sum(widths) - room, 0)
        header_height = ROW_HEIGHT
        if self.unfolded_shortfall:
            self.grid.folded = True
            widths = self._full_widths(samples)
            header_height += _SECOND_LINE_HEIGHT
        self.shortfall = max(sum(widths) - room, 0)
        self.horizontalHeader().setFixedHeight(header_height)
        return widths

    def least_width(self) -> int:
        """Return the width that shows every column in full, with the headings folded."""
        shown = self.grid.folded, self.grid.widths
        self.grid.folded = True
        self.grid.widths = ()
        width = sum(self._full_widths(self._samples())) + 2 * self.frameWidth()
        self.grid.folded, self.grid.widths = shown
        return width + self._fit_row_headings()

    def _full_widths(self, samples: list[list[Cell]]) -> list[int]:
        if not self.horizontalHeader().isHidden():
            samples = [
                [*cells, self.grid.shown_heading(column, True)] for column, cells in enumerate(samples)
            ]
        return [column_width(cells, self._widest_column) for cells in samples]

    def _set_column_widths(self, widths: list[int]) -> None:
        self.grid.widths = widths
        self.horizontalHeader().setDefaultSectionSize(max(widths, default=60))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def _row_height(self, samples: list[list[Cell]], widths: list[int]) -> int:
        """Return the height of every row, which has room for two lines if a name needs them."""
        for cells, width in zip(samples, widths, strict=True):
            for cell in cells:
                if cell.left and text_width(cell.text, cell.bold) > width - 2 * PADDING:
                    return _WRAPPED_ROW_HEIGHT
        return ROW_HEIGHT

    def height_for(self, rows: int) -> int:
        """Return the height that shows this many rows under the headings."""
        height = rows * self.verticalHeader().defaultSectionSize() + 2 * self.frameWidth()
        if not self.horizontalHeader().isHidden():
            height += self.horizontalHeader().height()
        if self._scrolls_sideways:
            height += self._scroll_bar_thickness()
        return height

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._fitted_width:
            self.fit()


class ResultView(GridView):
    """A grid of ready-made cells, which hides while it has none."""

    grid: StaticGrid

    def __init__(self, name: str, most_rows: int = 10) -> None:
        super().__init__(StaticGrid(), name, most_rows)

    def fill(self, headings: list[Cell], lines: list[list[Cell]]) -> None:
        self.grid.fill(headings, lines)
        self.horizontalHeader().setVisible(bool(headings))
        self.setVisible(bool(lines))
        self.fit()

    def for_print(self, most_rows: int) -> "ResultView":
        """Return a copy without the columns that are controls, which have no heading."""
        kept = [i for i in range(self.grid.shape[1]) if i == 0 or self.grid.heading(i, True).text]
        copy = ResultView(self.accessibleName(), most_rows)
        copy._widest_column = 600
        copy.grid.fill(
            [self.grid.heading(i, True) for i in kept],
            [[line[i] for i in kept] for line in self.grid.lines[:most_rows]],
        )
        copy.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return copy

    def below(self, index: QModelIndex) -> QPoint:
        """Return the point on the screen at which a cell's menu opens."""
        return self.viewport().mapToGlobal(self.visualRect(index).bottomLeft())
