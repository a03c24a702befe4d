"""What an action and a menu are, what they may use of a window, and the conditions that enable them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDockWidget, QWidget

from bayesgui.app.case_files import CaseFiles
from bayesgui.app.display import DisplayOptions
from bayesgui.app.drawers.evidence_drawer import EvidenceDrawer
from bayesgui.app.drawers.table_drawer import TableDrawer
from bayesgui.app.finder import Finder
from bayesgui.app.handover.handover_files import HandoverFiles
from bayesgui.app.presentation import Presentation
from bayesgui.app.requests import Requests
from bayesgui.app.saver import Saver
from bayesgui.app.settings import Settings
from bayesgui.canvas import Canvas
from bayesgui.document import Document
from bayesgui.model import Kind
from bayesgui.panels.evidence_strip import EvidenceStrip
from bayesgui.panels.outline import Outline
from bayesgui.panels.scrubber import Scrubber
from bayesgui.panels.side_panel import SidePanel
from bayesgui.panels.tabs import PanelTabs
from bayesgui.widgets.lists import ListEntry


class ActionWindow(Protocol):
    """The parts of `Window` that actions use. The window imports the actions, so they cannot import it."""

    settings: Settings
    display: DisplayOptions
    requests: Requests
    document: Document
    canvas: Canvas
    panel: SidePanel
    tabs: PanelTabs
    table_drawer: TableDrawer
    evidence_drawer: EvidenceDrawer
    presentation: Presentation
    outline: Outline
    evidence_strip: EvidenceStrip
    scrubber: Scrubber
    panel_dock: QDockWidget
    outline_dock: QDockWidget
    saver: Saver
    case_files: CaseFiles
    handover_files: HandoverFiles
    finder: Finder
    at_start: bool

    @property
    def is_covered(self) -> bool: ...

    def window(self) -> QWidget:
        """Return the window as a plain widget, to be a dialog's parent. Qt provides this."""


Standard = QKeySequence.StandardKey
# A condition holds when its result is true in Python's sense, as a list that is not empty is.
Condition = Callable[[ActionWindow], object]
Listing = Callable[[ActionWindow], list[ListEntry]]


def always(window: ActionWindow) -> bool:
    """Enable an action everywhere, even on the start page and while a preview covers the window."""
    return True


def editing(window: ActionWindow) -> bool:
    return not window.at_start


def has_nodes(window: ActionWindow) -> bool:
    return bool(window.document.network.nodes)


def has_time(window: ActionWindow) -> bool:
    return window.document.network.nodes.has_time


def has_decisions(window: ActionWindow) -> bool:
    return bool(window.document.network.nodes.decisions)


def is_graph(window: ActionWindow) -> bool:
    return window.document.network.is_graph


def with_numbers(condition: Condition) -> Condition:
    """Return the condition that this one holds, and the network is no graph without numbers."""
    return lambda window: not is_graph(window) and condition(window)


def nodes_selected(window: ActionWindow) -> bool:
    return bool(window.document.selection.nodes)


def one_node_selected(window: ActionWindow) -> bool:
    return window.document.node is not None


def selected_node_is(*kinds: Kind) -> Condition:
    """Return the condition that just one node is selected, and that it is of one of these kinds."""
    return lambda window: window.document.node is not None and window.document.node.kind in kinds


def boxes_selected(least: int) -> Condition:
    """Return the condition that at least this many nodes and notes are selected."""
    return lambda window: len(window.document.selection.boxes) >= least


@dataclass(frozen=True, eq=False)
class Action:
    """Something that the user can ask for. Only an action with a `checked` condition shows a tick."""

    text: str
    run: Callable[[ActionWindow], object]
    keys: tuple[str | Standard, ...] = ()
    enabled: Condition = editing
    checked: Condition | None = None
    on_canvas: bool = False  # The keys work only on the canvas, since they mean something else in a field.
    keywords: str = ""  # The finder also knows the action by these words.
    shown: Condition | None = None  # While this fails, the action is left out everywhere, and not greyed.
    reworded: Callable[[ActionWindow], str] | None = None  # This gives the text for the present selection.


@dataclass(frozen=True, eq=False)
class Menu:
    """A menu with fixed `entries`, among which None is a separator, or else with a `listing`.

    A listing finds its entries anew each time that the menu opens.
    """

    text: str
    entries: "tuple[Action | Menu | None, ...]" = ()
    listing: Listing | None = None
    shown: Condition | None = None  # While this fails, a submenu is left out, and not just greyed.
