"""The parents of a node in both versions, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.model import Node


class Parent(NamedTuple):
    """A parent in either version or in both. Its axis is None in a version where it is no parent.

    `names`, `states` and `their_states` list the states that can be compared, in the same order.
    """

    label: str
    axis: int | None
    their_axis: int | None
    names: Sequence[str]
    states: Sequence[int]
    their_states: Sequence[int]

    @property
    def is_shared(self) -> bool:
        return self.axis is not None and self.their_axis is not None


def parents_of(pairing: Pairing, node: Node, other: Node) -> list[Parent]:
    """Return the parents of your stage, in order, and then those that only their stage has."""
    their_axes = {key: axis for axis, key in enumerate(other.parents)}
    parents = []
    for axis, key in enumerate(node.parents):
        parent = pairing.yours[key]
        their_key = pairing.their_id(key)
        if their_key is not None and their_key in their_axes:
            pairs = pairing.states(key)
            names = [parent.states[state] for state in pairs]
            their_axis = their_axes.pop(their_key)
            parents.append(Parent(parent.label, axis, their_axis, names, list(pairs), list(pairs.values())))
        else:
            every = range(len(parent.states))
            parents.append(Parent(parent.label, axis, None, parent.states, every, every))
    for their_key, their_axis in their_axes.items():
        parent = pairing.theirs[their_key]
        every = range(len(parent.states))
        parents.append(Parent(parent.label, None, their_axis, parent.states, every, every))
    return parents


def row_in_words(parents: Sequence[Parent], places: Sequence[int]) -> str:
    """Return a combination of states, as in "Rain = yes, Hose = off"."""
    pairs = zip(parents, places, strict=True)
    return ", ".join(f"{parent.label} = {parent.names[place]}" for parent, place in pairs)
