"""The preview of a finding, while the pointer rests on a state."""

from PySide6.QtCore import QObject, QTimer

from bayesgui.canvas.targets import Target
from bayesgui.document import Document
from bayesgui.document.view_state import Aid
from bayesgui.model import Id
from bayesgui.model.evidence import is_observed


class HoverPreview(QTimer):
    """Asks what observing a state would do, once the pointer rests on it."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=160)
        self._document = document
        self._state: tuple[Id, int] | None = None
        self.timeout.connect(self._ask)

    def point_at(self, target: Target) -> None:
        """Drop the preview if the pointer has left its state, and begin the wait for any new one."""
        state = None if target.key is None or target.state is None else (target.key, target.state)
        if state != self._state:
            self._state = state
            self.suspend()
            if state and Aid.PREVIEW in self._document.view_state.aids:
                self.start()

    def suspend(self) -> None:
        """Show no preview until the pointer moves to another state, so that a click's real answer is seen."""
        self.stop()
        self._document.view_state.set_previewed(None)

    def _ask(self) -> None:
        assert self._state
        network = self._document.network
        key, state = self._state
        if not is_observed(network.evidence, self._document.in_view.node(key), state):
            self._document.view_state.set_previewed(self._state)
