"""The lists with which a section asks which node it is about."""

from collections.abc import Container, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.model import Id, Kind, Node
from bayesgui.model.timeline import drawn_id
from bayesgui.widgets.basics import label, row
from bayesgui.widgets.choice import Choice

# No node has this id, so it can stand for the entry before the nodes.
_OVERALL = 0


class NodePicker(QWidget):
    """Picks a flat node, and perhaps one of its states. Selecting a node on the canvas picks it too."""

    chosen = Signal()

    def __init__(self, document: Document, name: str, with_state: bool = False) -> None:
        super().__init__()
        self._document = document
        self.nodes = Choice[Id](name)
        self.states = Choice[int](f"State of the {name.lower()}")
        self._key: Id | None = None
        self._last_selected: Id | None = None  # This is a drawn id.
        self._is_overall = True
        self._user_has_picked = False
        self.state = 0
        self._with_state = with_state
        self._equals = equals = label("=", wrap=False)
        line = row(label(name, "muted", wrap=False), self.nodes, equals, self.states)
        line.setStretch(1, 1)
        line.setStretch(3, 1)
        self.setLayout(line)
        equals.setVisible(with_state)
        self.states.setVisible(with_state)
        self.nodes.activated.connect(lambda: self._choose(self.nodes.key, 0))
        self.states.activated.connect(lambda: self._choose(self.nodes.key, self.states.key))

    def pick_among(self, keys: Sequence[Id], not_by_selection: Container[Id] = (), overall: str = "") -> Node:
        """Offer these flat nodes, and return the one that is picked: at first, the first with no finding.

        Selecting a node on the canvas does not pick it if it is in `not_by_selection`.
        Of a node in time only the copy in view is offered, so the scrubber picks the step.
        `overall` names an entry before the nodes, which is picked until a node is chosen or selected.
        """
        network = self._document.flattened
        if self._document.network.nodes.has_time:
            keys = self._one_copy_each(keys)
        self._follow_selection(keys, not_by_selection)
        if self._key is None or self._key not in keys:
            unobserved = [key for key in keys if key not in network.evidence]
            self._key = unobserved[0] if unobserved else keys[0]
            self.state = 0
        node = network.nodes[self._key]
        self.state = min(self.state, len(node.states) - 1)
        entries = {_OVERALL: overall} if overall else {}
        entries |= {key: network.nodes[key].label for key in keys}
        is_overall = bool(overall) and self._is_overall
        self.nodes.offer(entries, _OVERALL if is_overall else node.id)
        self.states.offer(dict(enumerate(node.states)), self.state)
        if self._with_state:
            self._equals.setVisible(not node.is_quantity and not is_overall)
            self.states.setVisible(not node.is_quantity and not is_overall)
        return node

    def pick_decision(self, keys: Sequence[Id]) -> Node:
        """Offer these decisions. Until the user picks one, the pick is the first that is still open."""
        evidence = self._document.flattened.evidence
        open_keys = [key for key in keys if key not in evidence]
        if open_keys and not self._user_has_picked:
            self._key = open_keys[0]
        return self.pick_among(keys)

    @property
    def is_overall(self) -> bool:
        """Whether the entry before the nodes is picked, in place of the node that `pick_among` returned."""
        return self.nodes.key == _OVERALL

    def pick_overall(self) -> None:
        """Pick the entry before the nodes, as if the user had."""
        self._choose(_OVERALL, 0)

    def pick_among_drawn(self, keys: Sequence[Id]) -> Node:
        """Offer the copies in view of these drawn nodes, and return the drawn node that is picked."""
        in_view = self._document.in_view
        picked = self.pick_among([in_view.copy(key) for key in keys])
        return self._document.network.nodes[in_view.origin(picked.id)]

    def ignore(self, key: Id) -> None:
        """Do not pick this node when it is next selected, since it is then part of the answer."""
        self._last_selected = drawn_id(key)

    def _one_copy_each(self, keys: Sequence[Id]) -> list[Id]:
        """Return each node's copy in view or, if that is not among the keys, its first copy that is.

        The pick moves to the copy that is now offered for its node.
        """
        available = set(keys)
        flat = self._document.network.flat
        offered = {}
        for drawn in dict.fromkeys([*map(drawn_id, keys[: len(flat.drawn)]), *flat.drawn]):
            in_view = self._document.in_view.copy(drawn)
            if in_view in available:
                offered[drawn] = in_view
            elif others := available.intersection(flat.copies(drawn)):
                offered[drawn] = min(others)
        if self._key is not None:
            self._key = offered.get(drawn_id(self._key))
        return list(offered.values())

    def _follow_selection(self, keys: Sequence[Id], not_by_selection: Container[Id]) -> None:
        selected = self._document.selected_copy
        if selected is None:
            self._last_selected = None
            return
        is_new = drawn_id(selected.id) != self._last_selected
        if is_new and selected.id in keys and selected.id not in not_by_selection:
            self._is_overall = False
            self._user_has_picked = True
            if selected.id != self._key:
                self._key = selected.id
                self.state = 0
        elif is_new and selected.kind is Kind.UTILITY:
            self._is_overall = True
        self._last_selected = drawn_id(selected.id)

    def _choose(self, key: Id, state: int) -> None:
        self._is_overall = key == _OVERALL
        self._user_has_picked = True
        if not self._is_overall:
            self._key = key
            self.state = state
        self.chosen.emit()
