"""Which of their nodes each of yours is."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from bayesgui.analysis.versions.fingerprints import Fingerprint, fingerprint, numbers_of, share_in_common
from bayesgui.analysis.versions.spelling import NODE_PREFIX, folded, respelled
from bayesgui.formats.identifiers import identifier
from bayesgui.model import Id, Kind, Network, Node, Nodes
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress

Key = TypeVar("Key")

# Fewer different numbers than this, such as 0.1 and 0.9, could well be another node's too.
_TELLING_COUNT = 3


def unique_pairs(yours: Mapping[Key, Hashable], theirs: Mapping[Key, Hashable]) -> dict[Key, Key]:
    """Pair the things that have the same mark, where just one on each side has it. None is no mark."""
    holders: dict[Hashable, tuple[list[Key], list[Key]]] = defaultdict(lambda: ([], []))
    for side, marks in enumerate((yours, theirs)):
        for key, mark in marks.items():
            if mark is not None:
                holders[mark][side].append(key)
    return {left[0]: right[0] for left, right in holders.values() if len(left) == len(right) == 1}


def paired_nodes(your_network: Network, their_network: Network, progress: Progress) -> dict[Id, Id]:
    """Return their node for each of yours that has one.

    That goes by name, by title, by the name in the file that it came from, or else by arcs and numbers.
    """
    yours, theirs = your_network.nodes, their_network.nodes
    your_keys, their_keys = list(yours), list(theirs)
    by_name = respelled(_names(yours), _names(theirs), NODE_PREFIX)
    pairs = {your_keys[left]: their_keys[right] for left, right in by_name.items()}
    for your_marks, their_marks in zip(_name_marks(your_network), _name_marks(their_network), strict=True):
        taken = set(pairs.values())
        pairs |= unique_pairs(
            {key: mark for key, mark in your_marks.items() if key not in pairs},
            {key: mark for key, mark in their_marks.items() if key not in taken},
        )
    if len(pairs) < min(len(yours), len(theirs)):
        _add_renamed(_Version(yours), _Version(theirs), pairs, progress)
    return pairs


def _names(nodes: Nodes) -> list[str]:
    return [node.name for node in nodes.values()]


def _name_marks(network: Network) -> Iterator[dict[Id, str]]:
    """Yield what the nodes are called in each sense, the surest first."""
    for mark in _MARKS_OF_NAMES:
        yield {key: mark(node) for key, node in network.nodes.items()}
    yield {node.id: name for name, node in network.nodes_as_read.items()}


_MARKS_OF_NAMES: tuple[Callable[[Node], str], ...] = (
    lambda node: node.label,
    lambda node: folded(node.name),
    lambda node: folded(node.label),
    lambda node: identifier(node.label, NODE_PREFIX, any_letters=True),
)


class _Place(NamedTuple):
    """A node's place in the graph. Neighbours that have partners go by your ids, and others are counted."""

    kind: Kind
    parents: frozenset[Id]
    parent_count: int
    children: frozenset[Id]
    child_count: int

    @property
    def is_anchored(self) -> bool:
        return bool(self.parents or self.children)


class _Version:
    """One side's nodes, with the marks by which a renamed one can be known."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self._parents = {key: set(map(drawn_id, nodes[key].all_parents)) for key in nodes}
        self._children: dict[Id, set[Id]] = {key: set() for key in nodes}
        for key, parents in self._parents.items():
            for parent in parents:
                self._children[parent].add(key)
        self._prints: dict[Id, tuple[Fingerprint, bool]] = {}

    def marks(self, key: Id, known: Mapping[Id, Id]) -> list[Hashable]:
        """Return a node's marks, the surest first. `known` has your id for each node that has a partner."""
        place = self._place(key, known)
        states = self.nodes[key].states
        numbers, is_telling = self._numbers(key)
        is_alone = not place.parent_count and not place.child_count
        children = [(known[child], *self._numbers(child)) for child in self._children[key] if child in known]
        has_telling_child = any(is_telling for _, _, is_telling in children)
        return [
            (place, numbers) if numbers and (place.is_anchored or is_telling) else None,
            (place, frozenset(states), numbers) if place.is_anchored or (is_alone and numbers) else None,
            (place.kind, place.parents, numbers) if place.parents and is_telling else None,
            (place.kind, len(states), frozenset(children)) if has_telling_child else None,
        ]

    def hints(self, key: Id, known: Mapping[Id, Id]) -> list[Hashable]:
        """Return the marks that say only where a node is, which outlast a new state or a new arc."""
        place = self._place(key, known)
        _, is_telling = self._numbers(key)
        return [
            (place, frozenset(self.nodes[key].states)) if place.is_anchored else None,
            (place.kind, place.parents) if place.parents and is_telling else None,
            (place.kind, place.children) if place.children and is_telling else None,
        ]

    def _place(self, key: Id, known: Mapping[Id, Id]) -> _Place:
        def partnered(keys: Iterable[Id]) -> frozenset[Id]:
            return frozenset(known[each] for each in keys if each in known)

        parents, children = self._parents[key], self._children[key]
        kind = self.nodes[key].kind
        return _Place(kind, partnered(parents), len(parents), partnered(children), len(children))

    def _numbers(self, key: Id) -> tuple[Fingerprint, bool]:
        """Return the fingerprint of a node's numbers, and whether they are varied enough to know it by."""
        if key not in self._prints:
            numbers = np.empty(0) if self.nodes.is_graph else numbers_of(self.nodes[key])
            self._prints[key] = fingerprint(numbers), len(np.unique(numbers)) >= _TELLING_COUNT
        return self._prints[key]


_Marks = Callable[[_Version, Id, Mapping[Id, Id]], list[Hashable]]


def _add_renamed(yours: _Version, theirs: _Version, pairs: dict[Id, Id], progress: Progress) -> None:
    """Add the pairs that arcs and numbers leave no doubt about. Each may give its neighbours away."""
    while found := _surest_pairs(yours, theirs, pairs):
        progress(len(pairs) / len(yours.nodes))
        pairs |= found


def _surest_pairs(yours: _Version, theirs: _Version, pairs: Mapping[Id, Id]) -> dict[Id, Id]:
    own_ids = {key: key for key in pairs}
    your_ids = {their_key: key for key, their_key in pairs.items()}

    def pairings(marks_of: _Marks) -> Iterator[dict[Id, Id]]:
        """Yield the pairs that each sort of mark gives, in turn."""
        left = {key: marks_of(yours, key, own_ids) for key in yours.nodes if key not in pairs}
        right = {key: marks_of(theirs, key, your_ids) for key in theirs.nodes if key not in your_ids}
        for rank in range(len(next(iter(left.values()), []))):
            yield unique_pairs(
                {key: marks[rank] for key, marks in left.items()},
                {key: marks[rank] for key, marks in right.items()},
            )

    def with_like_numbers(doubtful: dict[Id, Id]) -> dict[Id, Id]:
        # A place alone could as well have gone to a new node, so half of the numbers must have stayed.
        return {
            key: their_key
            for key, their_key in doubtful.items()
            if share_in_common(numbers_of(yours.nodes[key]), numbers_of(theirs.nodes[their_key])) >= 0.5
        }

    candidates = chain(pairings(_Version.marks), map(with_like_numbers, pairings(_Version.hints)))
    return next(filter(None, candidates), {})
