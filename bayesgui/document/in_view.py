"""Where the window crosses between drawn ids and flat ones.

Selection and edits go by drawn ids, and evidence and results by flat ids. A card shows one copy of its node,
the copy in view, and a question about a selected node is about that copy.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from bayesgui.model import Arc, Id, Node, Timing
from bayesgui.model.compile.flat import Flat
from bayesgui.model.timeline import drawn_id, earlier, lag_of

Value = TypeVar("Value")


class InView:
    """The copy of each drawn node that the window shows, which is the one at `step`."""

    def __init__(self, flat: Flat, step: int = 0) -> None:
        self._flat = flat
        self.step = 0 if flat.is_plain else min(step, flat.drawn.timeline.steps - 1)

    def shifted(self, steps: int) -> "InView":
        """Return the view of so many steps later, or of the nearest step that there is."""
        return InView(self._flat, max(self.step + steps, 0))

    # From what is drawn to the results.

    def copy(self, drawn: Id) -> Id:
        """Return the flat id of a drawn node's copy in view."""
        return self._flat.copy_at(drawn, self.step)

    def copies(self, drawn: Iterable[Id]) -> frozenset[Id]:
        """Return the flat id of each drawn node's copy in view."""
        if self._flat.is_plain:
            return frozenset(drawn)
        return frozenset(map(self.copy, drawn))

    def node(self, drawn: Id) -> Node:
        """Return the flat node whose results a drawn node shows."""
        if self._flat.is_plain:  # This runs for every card in every frame.
            return self._flat.nodes[drawn]
        return self._flat.nodes[self.copy(drawn)]

    def arc(self, drawn: Arc) -> Arc:
        """Return the flat arc into the head's copy in view, or for a delayed arc the first that there is."""
        parent, child = drawn
        nodes = self._flat.drawn
        if nodes[child].timing is Timing.END:
            return self._flat.copy_at(parent, nodes.timeline.steps - 1), child
        step = max(self.step, lag_of(parent))
        return self._flat.copy_at(parent, step), self._flat.copy_at(child, step)

    # From a click on a result to what is drawn. Any copy leads to its drawn node.

    def origin(self, flat: Id) -> Id:
        """Return the id of the drawn node that a flat node is a copy of."""
        return self._flat.origin(flat).node

    def origin_arc(self, flat: Arc) -> Arc:
        """Return the drawn arc that a flat arc is a copy of, which is a delayed one if it crosses steps."""
        parent, child = map(self._flat.origin, flat)
        nodes = self._flat.drawn
        if nodes[parent.node].is_in_time and nodes[child.node].is_in_time:
            return earlier(parent.node, child.time - parent.time), child.node
        return parent.node, child.node

    # From the results to the canvas. What concerns a copy that is out of view is left out.

    @cached_property
    def _cards(self) -> dict[Id, Id]:
        """The drawn id of each copy in view."""
        return {self.copy(key): key for key in self._flat.drawn}

    def shows(self, *flat: Id) -> bool:
        """Return True if each of these flat nodes is the copy that its card shows."""
        return self._flat.is_plain or all(key in self._cards for key in flat)

    def on_cards(self, by_flat_id: Mapping[Id, Value]) -> dict[Id, Value]:
        """Return the values of the copies in view, under drawn ids."""
        if self._flat.is_plain:
            return dict(by_flat_id)
        cards = self._cards
        return {cards[key]: value for key, value in by_flat_id.items() if key in cards}

    def on_every_arc(self, by_flat_arc: Mapping[Arc, Value]) -> dict[Arc, Value]:
        """Return what `on_arcs` does, and for a delayed arc that starts later, its first copy's value."""
        copies = {arc: self.arc(arc) for arc in self._flat.drawn.delayed_arcs}
        delayed = {arc: by_flat_arc[copy] for arc, copy in copies.items() if copy in by_flat_arc}
        return delayed | self.on_arcs(by_flat_arc)

    def on_arcs(self, by_flat_arc: Mapping[Arc, Value]) -> dict[Arc, Value]:
        """Return the values of the arcs into the copies in view, delayed or not, under drawn arcs."""
        if self._flat.is_plain:
            return dict(by_flat_arc)
        cards = self._cards
        return {
            self.origin_arc(arc): value
            for arc, value in by_flat_arc.items()
            if arc[1] in cards and drawn_id(arc[0]) in self._flat.drawn
        }
