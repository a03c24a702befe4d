"""Drawing a new arc, or moving one end of an old one."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from bayesgui.canvas.editing.adding import add_node
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.delays import loop_beside
from bayesgui.canvas.gestures.gesture import Gesture
from bayesgui.canvas.painting.arcs import Stroke, paint_arcs
from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.painting.tools import pill, pill_rect
from bayesgui.canvas.stage import Stage
from bayesgui.document.editing import commands, time_commands
from bayesgui.errors import BayesError
from bayesgui.model import Arc, Floats, Id, Timing
from bayesgui.model.timeline import drawn_id, earlier, lag_of
from bayesgui.widgets.theme import theme

# The free end takes hold of a node from this many pixels away.
_REACH = 6
# A new arc can return to its own card once the pointer has gone this many pixels, which no slip does.
_LOOP_PIXELS = 28
# A refused arc bows aside, so that it does not hide the arc that is already there.
_REFUSED_BEND = 0.09


class _DragEnd(Gesture):
    """Drags the free end of an arc whose other end stays on `anchor`. The arc is a new one, or `moved`."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self, stage: Stage, start: QPointF, anchor: Id, head_is_free: bool, moved: Arc | None
    ) -> None:
        super().__init__(stage, start)
        self._anchor = anchor
        self._head_is_free = head_is_free
        self._moved = moved
        self._lag = lag_of(moved[0]) if moved else 0
        self._nodes = self.document.named.nodes
        self._dag = dag = self._nodes.dag.without([moved] if moved else [])
        self._available = {key for key in self._nodes if not self._is_there(self._arc_to(key))}
        if not self._lag:
            self._available -= dag.ancestors([anchor]) if head_is_free else dag.descendants([anchor])
        self._point = start
        self._may_loop = bool(self._lag)
        self._over: Id | None = None
        self._closed_group: Id | None = None
        self._cycle: list[Id] = []

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        key = self.stage.scene.key_at(point, _REACH / self.stage.camera.scale)
        self._point = point
        self._over = key if key in self._nodes else None
        self._closed_group = key if key in self.document.network.groups else None
        arc = self._arc
        self._cycle = self._dag.cycle_closed_by(arc) if arc and not lag_of(arc[0]) else []

    def emphasis(self) -> Emphasis:
        colours = theme()
        rims = dict.fromkeys(self._cycle, colours.danger)
        if self._over is not None and self._arc and not self._refusal():
            rims[self._over] = colours.accent
        return Emphasis(
            lit={*self._available, *self._cycle, self._anchor},
            arcs={*self._dag.arcs(), *self._nodes.delayed_arcs},
            rims=rims,
            arc_colours=dict.fromkeys(pairwise(self._cycle), colours.danger),
            hidden_arc=self._moved,
        )

    def paint(self, painter: QPainter) -> None:
        arc = self._arc
        if self._over == self._anchor and arc is None:
            return
        refusal = self._refusal()
        is_delayed = bool(lag_of(arc[0]) if arc else self._lag)
        colour = theme().danger if refusal else theme().accent
        stroke = Stroke(colour, 3.2 if is_delayed else 2.2, dashed=bool(refusal), dotted=is_delayed)
        paint_arcs(painter, self._shape(bool(refusal)), stroke, self.stage.camera.scale)
        if refusal:
            self._paint_beside_pointer(painter, refusal, colour)
        elif arc and self._over == self._anchor:
            origin = time_commands.origin_in_words(self.document.network, arc)
            self._paint_beside_pointer(painter, f"Let go for an arc to itself, {origin}", colour)

    def _refuse(self) -> bool:
        """Say why the arc under the pointer cannot be made, if it cannot, and return whether that is so."""
        refusal = self._refusal()
        if not refusal:
            return False
        arc = self._arc
        if arc and (self._cycle or (self._moved is None and self._nodes.has_time and self._is_there(arc))):
            time_commands.refuse_arc(self.document, refusal, arc, self._moved)
        else:
            self.document.refuse(BayesError(refusal))
        return True

    def _shape(self, is_refused: bool) -> Floats:
        tail, head = self._end_boxes()
        if self._over == self._anchor:
            own = [arc for arc in self._nodes.delayed_arcs if drawn_id(arc[0]) == arc[1] == self._anchor]
            return loop_beside(tail, sum(arc != self._moved for arc in own))
        return curves.bowed(_REFUSED_BEND, tail, head) if is_refused else curves.straight(tail, head)

    def _end_boxes(self) -> tuple[Floats, Floats]:
        """Return the boxes at the tail and the head. Over empty canvas, the pointer is a box of no size."""
        anchor = self.stage.scene.boxes_of([self._anchor])
        over = self._closed_group or self._over
        if over is None:
            x, y = self._point.x(), self._point.y()
            free = np.array([[x, y, x, y]])
        else:
            free = self.stage.scene.boxes_of([over])
        return (anchor, free) if self._head_is_free else (free, anchor)

    def _paint_beside_pointer(self, painter: QPainter, text: str, colour: str) -> None:
        """Write a text beside the pointer, and within the viewport."""
        view = self.stage.viewport().rect()
        pointer = self.stage.camera.transform.map(self._point)
        box = pill_rect(text, 13)
        box.setWidth(min(box.width(), view.width() - 16))
        left = max(min(pointer.x() + 14, view.width() - box.width() - 8), 8)
        top = min(pointer.y() + 18, view.height() - 30)
        box.moveTo(left, top)
        painter.resetTransform()
        pill(painter, box, text, colour, 13)

    @property
    def _arc(self) -> Arc | None:
        """The arc that a drop would make now, if the pointer is on a node that it can lead to."""
        if self._over is None or (self._over == self._anchor and not self._may_loop):
            return None
        return self._arc_to(self._over)

    def _arc_to(self, key: Id) -> Arc:
        """Return the arc whose free end is on this node. One from a node to itself is always delayed."""
        tail, head = (self._anchor, key) if self._head_is_free else (key, self._anchor)
        return earlier(tail, max(self._lag, 1) if tail == head else self._lag), head

    def _is_there(self, arc: Arc) -> bool:
        return arc != self._moved and arc in self.document.network

    def _refusal(self) -> str:
        """Return why the arc under the pointer cannot be made, or "" if it can."""
        if self._closed_group is not None:
            title = self.document.network.groups[self._closed_group].title
            return f"An arc joins two nodes. Open “{title}” to reach those inside it."
        if self._cycle:
            return str(self._nodes.cycle_error(self._cycle))
        arc = self._arc
        if arc and self._is_there(arc):
            return f"The arc {self._nodes.path_text(arc)} is already there."
        if arc and lag_of(arc[0]) and self._nodes[arc[1]].timing is Timing.END:
            return f"“{self._nodes[arc[1]].label}” is after the last step, so it takes no delayed arc."
        return ""


class Connect(_DragEnd):
    """Drags a new arc from a node: to another, to empty canvas for a new child, or back to itself."""

    def __init__(self, stage: Stage, start: QPointF, tail: Id) -> None:
        super().__init__(stage, start, tail, head_is_free=True, moved=None)

    def click(self) -> None:
        self.document.tell("Drag from + to another node to add an arc, or to empty canvas to add a child.")

    def drag(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if QLineF(self.start, point).length() * self.stage.camera.scale >= _LOOP_PIXELS:
            self._may_loop = True
        super().drag(point, modifiers)

    def drop(self) -> None:
        if self._refuse():
            return
        if self._arc:
            commands.add_arc(self.document, self._arc)
        elif self._over is None:
            add_node(self.stage, self._point, [self._anchor])


class MoveEnd(_DragEnd):
    """A press near one end of an arc. A click selects the arc; with `extend`, beside the selection."""

    def __init__(self, stage: Stage, start: QPointF, arc: Arc, at_head: bool, extend: bool) -> None:
        tail, head = map(drawn_id, arc)
        super().__init__(stage, start, tail if at_head else head, at_head, arc)
        self._old = arc
        self._extend = extend

    def click(self) -> None:
        self.document.select(self.document.selection.items ^ {self._old} if self._extend else [self._old])

    def drop(self) -> None:
        if not self._refuse() and self._arc and self._arc != self._old:
            commands.move_arc(self.document, self._old, self._arc)
