"""Which group the things that are being dragged would be in, if they were dropped now."""

from collections.abc import Set

from PySide6.QtCore import QPointF, QRectF

from bayesgui.canvas.geometry.scene import Scene
from bayesgui.model import Id


class Destinations:
    """The groups as they stood when a drag began, before it stretched any frame."""

    def __init__(self, scene: Scene, moving: Set[Id]) -> None:
        self._scene = scene
        self._nesting = nesting = scene.network.nesting
        self._moving = nesting.with_contents(moving)
        # Things from several groups only move, since no one drop says what should become of each.
        self.is_open_question = len({nesting.owner(key) for key in moving}) == 1
        self._around = nesting.around(min(moving))

    def frame_for(self, pointer: QPointF, moved: QRectF) -> Id | None:
        """Return the open group to be in: the one under the pointer, or the old one until it is cleared."""
        kept = None
        for key in self._around:
            if self._scene.rect(key).intersects(moved):
                kept = key
        entered = self._scene.frame_at(pointer, self._moving)
        if entered is None or (kept is not None and entered in self._nesting.around(kept)):
            return kept
        return entered

    def card_at(self, pointer: QPointF) -> Id | None:
        """Return the closed group under the pointer."""
        for key in self._scene.cards_in(QRectF(pointer, pointer)):
            if key not in self._moving:
                return key
        return None
