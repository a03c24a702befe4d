"""What every gesture has in common."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.stage import Stage


class Gesture:
    """What happens from a press until `click`, `drop` or `cancel` ends it.

    Points are in scene coordinates. By default each method does nothing.
    """

    cursor = Qt.CursorShape.ArrowCursor  # shown during the drag
    scrolls_at_edges = True

    def __init__(self, stage: Stage, start: QPointF) -> None:
        self.stage = stage
        self.document = stage.document
        self.start = start

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """Follow the pointer. This is called on each move, once it has gone far enough to be a drag."""

    def click(self) -> None:
        """End on a release that no drag came before."""

    def drop(self) -> None:
        """End on the release after a drag."""

    def cancel(self) -> None:
        """End on Escape, a second button, a loss of focus, or a change to the nodes or notes."""

    def emphasis(self) -> Emphasis | None:
        """Return what stands out during the drag, or None to keep the highlight."""
        return None

    def paint(self, painter: QPainter) -> None:
        """Paint over each frame during the drag."""


class PressButton(Gesture):
    """A press on a button that is painted on the canvas. A click runs its action."""

    cursor = Qt.CursorShape.PointingHandCursor
    scrolls_at_edges = False

    def __init__(self, stage: Stage, start: QPointF, run: Callable[[], object]) -> None:
        super().__init__(stage, start)
        self._run = run

    def click(self) -> None:
        self._run()
