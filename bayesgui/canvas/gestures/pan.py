"""Moving the view by hand."""

from PySide6.QtCore import QPointF, Qt

from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.gestures.move import Move


class Pan(Gesture):
    """A drag that keeps the point of the scene that was pressed under the pointer."""

    cursor = Qt.CursorShape.ClosedHandCursor
    scrolls_at_edges = False

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        camera = self.stage.camera
        self.stage.look_through(camera.panned((point - self.start) * camera.scale))


class Walk(Pan, Move):
    """A press on a card in the focus view, whose positions are not the saved ones.

    A click acts as it does anywhere, but a drag pans.
    """
