"""Opens and closes the drawer that holds the evidence grid."""

from PySide6.QtCore import QEvent, QObject

from bayesgui.app.drawers.shrinking import keep_selection_in_view
from bayesgui.app.drawers.table_drawer import TableDrawer
from bayesgui.app.presentation import Presentation
from bayesgui.canvas import Canvas
from bayesgui.cases.pasted.layouts import grid_nodes
from bayesgui.panels.evidence_grid.editor import EvidenceGrid
from bayesgui.panels.over_time.section import OverTimeSection
from bayesgui.panels.side_panel import SidePanel
from bayesgui.widgets.basics import take_typed_text
from bayesgui.widgets.drawer import Drawer, DrawerSplitter

# The drawer has these many pixels beside the grid, and as many between and below its parts.
_SIDE_MARGINS = 24
_GAPS = 8


class EvidenceDrawer(QObject):
    """The grid takes the table's place under the canvas, and gives it back when the table is asked for."""

    def __init__(
        self, canvas: Canvas, panel: SidePanel, tables: TableDrawer, presentation: Presentation
    ) -> None:
        super().__init__(canvas)
        self._document = canvas.document
        self._canvas = canvas
        self._panel = panel
        self._tables = tables
        self._presentation = presentation
        self._grid: EvidenceGrid | None = None
        self._height = 0  # This is what the grid last needed.
        self.drawer = Drawer(canvas)
        self.drawer.setAccessibleName("Evidence grid")
        self.splitter = DrawerSplitter(tables.splitter, self.drawer)
        self.drawer.close_wanted.connect(self.toggle)
        self.drawer.rearranged.connect(self._fit_height)
        self._document.changed.connect(self._follow)
        presentation.toggled.connect(self.drawer.set_put_away)
        tables.drawer.installEventFilter(self)

    @property
    def is_open(self) -> bool:
        return self.drawer.is_open

    @property
    def grid(self) -> EvidenceGrid:
        """The grid, which is built when it is first wanted."""
        if self._grid is None:
            self._grid = EvidenceGrid(self._document)
            self._grid.forecast_wanted.connect(lambda: self._panel.reveal(OverTimeSection))
            self.drawer.hold(self._grid.heading, self._grid)
        return self._grid

    @property
    def can_open(self) -> bool:
        nodes = self._document.network.nodes
        return nodes.has_time and not nodes.is_graph and bool(grid_nodes(nodes))

    def toggle(self) -> None:
        if self.is_open and not self._presentation.is_on:
            self.close()
        else:
            self.open()
        self._document.changed.emit()  # The menu's tick and the scrubber's button follow this.

    def open(self) -> None:
        self._presentation.end()
        take_typed_text()
        self._tables.set_held_back(True)
        self._height = 0
        self.grid.follow()
        self.drawer.open()
        self._fit_height()
        keep_selection_in_view(self._canvas)
        self.grid.setFocus()

    def close(self) -> None:
        if not self.is_open:
            return
        take_typed_text()
        self.grid.leave()
        self.drawer.shut()
        self._tables.set_held_back(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self.is_open:
            self.close()
            self._document.changed.emit()
        return False

    def _follow(self) -> None:
        if not self.is_open:
            return
        if self.can_open:
            self.grid.follow()
            self._fit_height()
        else:
            self.close()

    def _fit_height(self) -> None:
        """Fit the drawer to its rows and any question, when those change. Till then, a drag holds."""
        if not self.is_open:
            return
        grid = self.grid
        needed = grid.heading.sizeHint().height() + grid.needed_height(self.splitter.width() - _SIDE_MARGINS)
        if needed != self._height:
            wanted = min(needed + _GAPS, self.splitter.tallest_drawer)
            self.splitter.set_drawer_height(wanted)
            # The drawer cannot shrink until a question that has gone is out of its layout.
            if self.drawer.height() <= wanted:
                self._height = needed
