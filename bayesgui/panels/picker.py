"""The lists with which a section asks which node it is about."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.model import Id, Kind, Node
from bayesgui.model.timeline import drawn_id
from bayesgui.widgets.basics import label, row
from bayesgui.widgets.choice import Choice

# No node has this id, so it can stand for the entry before the nodes.
_OVERALL = 0


class _Pick(NamedTuple):
    key: Id | None = None
    state: int = 0
    is_overall: bool = True
    is_by_user: bool = False


class NodePicker(QWidget):
    """Picks a flat node, and perhaps one of its states. Selecting a node on the canvas picks it too.

    If it `follows_watch_list`, the pick is the first watched node until the user picks another.
    """

    chosen = Signal()

    def __init__(
        self, document: Document, name: str, with_state: bool = False, follows_watch_list: bool = False
    ) -> None:
        super().__init__()
        self._document = document
        self.nodes = Choice[Id](name)
        self.states = Choice[int](f"State of the {name.lower()}")
        self._pick = _Pick()
        self._last_selected: Id | None = None  # This is a drawn id.
        self._follows_watch_list = follows_watch_list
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
        keys = self._one_copy_each(keys)
        self._pick = self._next_pick(keys, not_by_selection, bool(overall))
        selected = self._document.selected_copy
        self._last_selected = drawn_id(selected.id) if selected else None
        assert self._pick.key is not None
        node = network.nodes[self._pick.key]
        entries = {_OVERALL: overall} if overall else {}
        entries |= {key: network.nodes[key].label for key in keys}
        is_overall = bool(overall) and self._pick.is_overall
        self.nodes.offer(entries, _OVERALL if is_overall else node.id)
        self.states.offer(dict(enumerate(node.states)), self.state)
        if self._with_state:
            self._equals.setVisible(not node.is_quantity and not is_overall)
            self.states.setVisible(not node.is_quantity and not is_overall)
        return node

    def foreseen(self, keys: Sequence[Id], not_by_selection: Container[Id] = (), overall: str = "") -> str:
        """Return the name of what `pick_among` would pick, and change nothing."""
        pick = self._next_pick(self._one_copy_each(keys), not_by_selection, bool(overall))
        assert pick.key is not None
        return overall if overall and pick.is_overall else self._document.flattened.nodes[pick.key].label

    @property
    def state(self) -> int:
        return self._pick.state

    def pick_decision(self, keys: Sequence[Id]) -> Node:
        """Offer these decisions. Until the user picks one, the pick is the first that is still open."""
        evidence = self._document.flattened.evidence
        open_keys = [key for key in keys if key not in evidence]
        if open_keys and not self._pick.is_by_user:
            self._pick = self._pick._replace(key=open_keys[0])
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

    def _one_copy_each(self, keys: Sequence[Id]) -> Sequence[Id]:
        """Return each node's copy in view or, if that is not among the keys, its first copy that is."""
        if not self._document.network.nodes.has_time:
            return keys
        available = set(keys)
        flat = self._document.network.flat
        offered = {}
        for drawn in dict.fromkeys([*map(drawn_id, keys[: len(flat.drawn)]), *flat.drawn]):
            in_view = self._document.in_view.copy(drawn)
            if in_view in available:
                offered[drawn] = in_view
            elif others := available.intersection(flat.copies(drawn)):
                offered[drawn] = min(others)
        return list(offered.values())

    def _next_pick(self, keys: Sequence[Id], not_by_selection: Container[Id], has_overall: bool) -> _Pick:
        """Return the pick among these keys, once it has followed the watch list and the selection."""
        network = self._document.flattened
        offered = {drawn_id(key): key for key in keys}
        pick = self._pick
        if pick.key is not None:
            pick = pick._replace(key=offered.get(drawn_id(pick.key)))
        if self._follows_watch_list and not pick.is_by_user:
            pick = self._first_watched(offered, has_overall) or pick._replace(is_overall=True)
        pick = self._with_selection(pick, keys, not_by_selection, has_overall)
        if pick.key is None:
            first = next((key for key in keys if key not in network.evidence), keys[0])
            pick = pick._replace(key=first, state=0)
        assert pick.key is not None
        return pick._replace(state=min(pick.state, len(network.nodes[pick.key].states) - 1))

    def _first_watched(self, offered: Mapping[Id, Id], has_overall: bool) -> _Pick | None:
        """Return the first watched node on offer that has no finding, unless a utility comes before it."""
        network = self._document.network
        for watch in network.watched:
            key = offered.get(watch.node)
            if key is not None and key not in network.evidence:
                return _Pick(key, watch.state or 0, is_overall=False)
            if has_overall and network.nodes[watch.node].kind is Kind.UTILITY:
                break
        return None

    def _with_selection(
        self, pick: _Pick, keys: Sequence[Id], not_by_selection: Container[Id], has_overall: bool
    ) -> _Pick:
        selected = self._document.selected_copy
        if selected is None or drawn_id(selected.id) == self._last_selected:
            return pick
        if selected.id in keys and selected.id not in not_by_selection:
            state = pick.state if selected.id == pick.key else 0
            return _Pick(selected.id, state, is_overall=False, is_by_user=True)
        if has_overall and selected.kind is Kind.UTILITY:
            return pick._replace(is_overall=True, is_by_user=True)
        return pick

    def _choose(self, key: Id, state: int) -> None:
        if key == _OVERALL:
            self._pick = self._pick._replace(is_overall=True, is_by_user=True)
        else:
            self._pick = _Pick(key, state, is_overall=False, is_by_user=True)
        self.chosen.emit()
