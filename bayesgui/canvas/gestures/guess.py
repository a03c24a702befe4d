"""Guessing a hidden belief."""

from PySide6.QtCore import QPointF, QRectF, Qt

from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.stage import Stage
from bayesgui.model import Id


class DragGuess(Gesture):
    """A press on a bar of a hidden node. The guess for that state follows the pointer along the `track`."""

    cursor = Qt.CursorShape.SizeHorCursor
    scrolls_at_edges = False

    def __init__(self, stage: Stage, start: QPointF, key: Id, state: int, track: QRectF) -> None:
        super().__init__(stage, start)
        self._key = key
        self._state = state
        self._track = track
        self._guess_at_press = self.document.view_state.guesses[key]
        self._move_to(start)

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._move_to(point)

    def click(self) -> None:
        self.drop()

    def drop(self) -> None:
        self.document.select([self._key])  # The arrow keys can then refine the guess.

    def cancel(self) -> None:
        self.document.view_state.set_guess(self._key, self._guess_at_press)

    def _move_to(self, point: QPointF) -> None:
        share = (point.x() - self._track.left()) / self._track.width()
        self.document.view_state.set_guess(self._key, self._guess_at_press.with_share(self._state, share))
