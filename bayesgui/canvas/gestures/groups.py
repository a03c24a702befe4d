"""A press on the arcs that a closed group bundles."""

from PySide6.QtCore import QPointF

from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.stage import Stage
from bayesgui.model import Arc


class PressBundle(Gesture):
    """A press on a curve that stands for several arcs. A click selects them all."""

    scrolls_at_edges = False

    def __init__(self, stage: Stage, start: QPointF, arcs: list[Arc], extend: bool) -> None:
        super().__init__(stage, start)
        self._arcs = frozenset(arcs)
        self._extend = extend

    def click(self) -> None:
        self.document.select(self.document.selection.items ^ self._arcs if self._extend else self._arcs)

    def drop(self) -> None:
        self.document.tell(f"This stands for {len(self._arcs)} arcs. Open the group to move one of them.")
