"""Routing a large drawing's arcs between frames."""

import math

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from bayesgui.canvas.geometry.routes import PAIRS_PER_FRAME
from bayesgui.canvas.geometry.scene import Scene

# Routing begins once the scene has not changed for this long, so that it never slows a drag.
_REST_MS = 100


class Router(QObject):
    """Routes the pending arcs of a viewport's scene, a few at a time, and repaints it."""

    def __init__(self, viewport: QWidget, scene: Scene) -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self._scene = scene
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._route_some)

    def follow(self, scene: Scene) -> None:
        """Turn to a new scene, and route its pending arcs after a rest."""
        self._scene = scene
        self._timer.stop()
        if scene.routes.pending.any():
            self._timer.start(_REST_MS)

    def route_new_drawing(self) -> None:
        """Route a drawing that has changed all over: at once if a short pause will do, or else in steps."""
        self._route(math.inf if self._scene.routes.fit_in_a_pause else 0)

    def _route_some(self) -> None:
        self._route(PAIRS_PER_FRAME)

    def _route(self, most_pairs: float) -> None:
        self._scene.route(most_pairs)
        self._viewport.update()
        if self._scene.routes.pending.any():
            self._timer.start(0)
