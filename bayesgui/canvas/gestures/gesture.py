from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.stage import Stage


class Gesture:
    """Points are in scene coordinates. A press that never drags ends in `click`, and others in `drop`."""

    cursor = Qt.CursorShape.ArrowCursor
    scrolls_at_edges = True

    def __init__(self, stage: Stage, start: QPointF) -> None:
        self.stage, self.document, self.start = stage, stage.document, start

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        pass

    def click(self) -> None:
        pass

    def drop(self) -> None:
        pass

    def cancel(self) -> None:
        pass

    def emphasis(self) -> Emphasis | None:
        """What stands out during the drag, in place of the highlight."""
        return None

    def paint(self, painter: QPainter) -> None:
        pass
