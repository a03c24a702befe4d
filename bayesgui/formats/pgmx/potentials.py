"""The numbers that OpenMarkov's potentials give, which may be trees of smaller ones."""

import math
from collections.abc import Mapping

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.file_numbers import Order, ordered, reals
from bayesgui.formats.pgmx.names import name_of, scope_of
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.markup import Element
from bayesgui.model import Floats, Kind

TABLES = ("Table", "ProbTable", "Exact")
TREE = "Tree/ADD"
# References can make a small file stand for a vast tree.
_MOST_BRANCHES = 20_000
_MOST_DEPTH = 60


class Potentials:
    """Reads the potential of one node, after its parents."""

    def __init__(self, sketch: Sketch, root: Element, into: Assembly) -> None:
        self._sketch = sketch
        self._into = into
        self._parents = {parent.name: parent for parent in sketch.parents}
        self._labelled = {branch.plain("label"): branch for branch in root.all(".//branch[label]")}
        self._branch_count = 0

    def table(self, potential: Element) -> Floats:
        """Return the node's whole table, with an axis for each parent and its own last."""
        table = np.full([*self._sketch.sizes, len(self._sketch.states)], np.nan)
        self._fill(table, potential, {}, 0)
        return table

    def _fill(self, table: Floats, potential: Element, path: Mapping[int, int], depth: int) -> None:
        """Fill the part of the table in which the parents on the path, by axis, are in these states."""
        if potential.get("type") != TREE:
            part = tuple(path.get(axis, slice(None)) for axis in range(table.ndim))
            table[part] = np.broadcast_to(self.leaf(potential), table.shape)[part]
            return
        axis, by_state = self.branches(potential, depth)
        for state, branch in enumerate(by_state):
            if path.get(axis, state) == state:
                self._fill(table, branch, {**path, axis: state}, depth + 1)

    def branches(self, tree: Element, depth: int) -> tuple[int, list[Element]]:
        """Return the axis of the parent that a tree asks about first, and the potential for each state."""
        top = tree.first("topvariable")
        if top is None:
            raise BayesError(f"A tree of “{self._sketch.name}” does not say which variable it branches on.")
        parent = self.parent(name_of(top))
        by_state = {}
        for branch in tree.all("branches/branch"):
            if branch.first("thresholds") is not None:
                raise self._into.unsupported("given by a tree that branches on a range of numbers")
            for state in branch.all("states/state"):
                by_state[parent.index(state.need("name").strip())] = self._potential_of(branch)
        if len(by_state) < len(parent.states):
            raise BayesError(
                f"A tree of “{self._sketch.name}” lacks a branch for a state of “{parent.name}”."
            )
        self._branch_count += len(by_state)
        if self._branch_count > _MOST_BRANCHES or depth > _MOST_DEPTH:
            raise BayesError(f"The tree of “{self._sketch.name}” is too large, or leads back into itself.")
        return self._sketch.parents.index(parent), [by_state[state] for state in sorted(by_state)]

    def _potential_of(self, branch: Element) -> Element:
        """Return a branch's own potential, or that of the labelled branch which it refers to."""
        source = branch
        if branch.first("reference") is not None:
            source = self._labelled.get(branch.plain("reference"), branch)
        potential = source.first("potential")
        if potential is None:
            raise BayesError(f"A branch in the tree of “{self._sketch.name}” has no potential.")
        return potential

    def parent(self, name: str) -> Sketch:
        """Return the parent of this name. Raise BayesError if there is none."""
        if name not in self._parents:
            raise BayesError(
                f"The potential of “{self._sketch.name}” uses “{name}”, which is not its parent."
            )
        return self._parents[name]

    def parents_in(self, potential: Element) -> list[Sketch]:
        """Return the parents that a potential lists, in its order."""
        names = [name for name in scope_of(potential) if name != self._sketch.name]
        if len(set(names)) < len(names):
            raise BayesError(f"“{self._sketch.name}” cannot have the same parent twice.")
        return list(map(self.parent, names))

    def leaf(self, potential: Element) -> Floats:
        """Return the numbers of a potential that is no tree. A parent that it lacks gets an axis of 1."""
        sketch = self._sketch
        kind = potential.get("type", "")
        is_utility = sketch.kind is Kind.UTILITY
        if kind in TABLES:
            return self._listed(potential, reals(potential.words("values")))
        if kind == "UnivariateDistr" and potential.get("distribution") == "Exact" and is_utility:
            return self._listed(potential, reals(potential.words("parameters")))
        state = potential.first("state")
        if kind == "Uniform":
            row = np.zeros(1) if is_utility else np.full(len(sketch.states), 1 / len(sketch.states))
        elif kind == "Delta" and is_utility:
            row = reals([potential.plain("numericvalue")])
        elif kind == "Delta" and state is not None:
            row = np.eye(len(sketch.states))[sketch.index(state.get("name") or potential.plain("state"))]
        else:
            raise self._into.unsupported(f"given by a “{potential.plain('model') or kind}” potential")
        return row.reshape(*[1] * len(sketch.parents), -1)

    def _listed(self, potential: Element, numbers: Floats) -> Floats:
        sketch = self._sketch
        parents = self.parents_in(potential)
        shape = [len(member.states) for member in (*parents, sketch)]
        sketch.check_count(numbers.size, math.prod(shape))
        axes = [sketch.parents.index(parent) for parent in parents]
        values = ordered(numbers, shape, Order.FIRST_PARENT_FASTEST).transpose(*np.argsort(axes), len(axes))
        absent = [axis for axis in range(len(sketch.parents)) if axis not in axes]
        return np.expand_dims(values, absent)
