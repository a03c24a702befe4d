"""A pulse that runs from a new finding along the arcs that carry its influence."""

from dataclasses import replace

from PySide6.QtCore import QObject, QPointF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPen

from bayesgui.analysis.explanation.change import changed_nodes
from bayesgui.analysis.flow import Hop, flow_from
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.document.answers import Answer
from bayesgui.document.in_view import InView
from bayesgui.model import Network
from bayesgui.widgets.theme import theme

# In one turn the pulse runs the length of an arc.
_TURN_MS = 220
_MOST_TURNS = 5
# An arc is followed through this many points, of which the pulse covers `_TAIL`.
_SAMPLES = 100
_TAIL = 28
# The tail has left an arc this many turns after the head entered it, and the animation ends a little later.
_TURNS_ON_AN_ARC = 1.3
_TURNS_AFTER_LAST_HOP = 1.4
# Wide lines are slow, so this many pulses at once are drawn with hairlines.
_CROWD = 40


class Ripple(QVariantAnimation):
    """An animation whose value is the number of turns since the finding was entered."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._answer = Answer(Network())
        self.hops: list[Hop] = []  # These are along the scene's arcs.
        self.setStartValue(0.0)

    def follow(self, answer: Answer, in_view: InView, wanted: bool) -> None:
        """Start a pulse, if one is `wanted` and the answer differs from the last by a single new finding."""
        if answer is self._answer:
            return
        before = self._answer.network.flattened
        now = answer.network.flattened
        self._answer = answer
        self.stop()
        self.hops = []
        changed = [key for key in changed_nodes(before.evidence, now.evidence) if key in now.evidence]
        is_one_new_finding = before.nodes is now.nodes and len(changed) == 1
        if wanted and is_one_new_finding and answer.posteriors is not None:
            flat = flow_from(now, changed[0], in_view.step, _MOST_TURNS)
            shown = in_view.on_arcs({hop.arc: hop for hop in flat})
            self.hops = [replace(hop, arc=arc) for arc, hop in shown.items()]
        if self.hops:
            turns = self.hops[-1].turn + _TURNS_AFTER_LAST_HOP
            self.setEndValue(turns)
            self.setDuration(round(turns * _TURN_MS))
            self.start()

    def paint(self, painter: QPainter, scene: Scene, scale: float) -> None:
        is_running = self.state() == QVariantAnimation.State.Running
        if not is_running or scene.drawn_nodes is not self._answer.network.nodes:
            return
        now = float(self.currentValue())
        hops = [hop for hop in self.hops if 0 < now - hop.turn < _TURNS_ON_AN_ARC]
        hops = [hop for hop in hops if hop.arc in scene.arc_places]
        lines = curves.points_along(scene.curves[[scene.arc_places[hop.arc] for hop in hops]], _SAMPLES)
        width = max(4.0, 2 / scale) if len(hops) < _CROWD else 0
        painter.setPen(QPen(QColor(theme().accent), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        for hop, points in zip(hops, lines, strict=True):
            head = round((now - hop.turn) * _SAMPLES)
            route = points[::-1] if hop.backwards else points
            stretch = route[max(head - _TAIL, 0) : head]
            painter.drawPolyline([QPointF(*point) for point in stretch.tolist()])
