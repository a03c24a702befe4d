"""Bars on their way from one answer to the next."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from bayesgui.document.answers import Answer
from bayesgui.model import Floats, Network, Node

# A bar that changes by less than this jumps, which spares painting its card anew in each frame.
_LEAST_MOVEMENT = 0.01


class BarMotion(QVariantAnimation):
    """An animation whose value is the share of the way from the last answer to the present one."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._before = self._answer = Answer(Network())
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.setDuration(150)
        self.setEasingCurve(QEasingCurve.Type.OutCubic)

    def follow(self, answer: Answer) -> None:
        """Move to a new answer. Only evidence animates, since bars must keep up with a dragged slider."""
        if answer is not self._answer:
            self._before = self._answer
            self._answer = answer
            self.stop()
            if self._before.network.nodes is answer.network.nodes:
                self.start()

    @property
    def is_running(self) -> bool:
        return self.state() == QVariantAnimation.State.Running

    def lengths(self, node: Node) -> Floats | None:
        """Return the lengths of a flat node's bars, while running, or None if they move too little to see."""
        start, target = self._before.posterior(node), self._answer.posterior(node)
        if start is None or target is None or abs(target - start).max() < _LEAST_MOVEMENT:
            return None
        return start + (target - start) * float(self.currentValue())
