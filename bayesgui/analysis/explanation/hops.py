"""How a shift in the belief of one node passes to the next along a route, with all other routes cut."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.inference import Engine
from bayesgui.inference.contraction.pieces import Piece, log_table, summed
from bayesgui.inference.messages import FamilyMessages, Messages
from bayesgui.model import Evidence, Finding, FindingKind, Floats, Id
from bayesgui.progress import Progress, unwatched


class Hop(NamedTuple):
    """A move along one arc, either way, or else from one parent of a `collider` to another."""

    start: Id
    end: Id
    collider: Id | None = None


class Transition(NamedTuple):
    """The distribution at a hop's end for each state at its start.

    No shift is more than `gain` times as large after the hop as before it, in total variation.
    """

    matrix: Floats
    gain: float


class Hops:
    """The hops of a chance network under some evidence. Each is worked out when it is first needed.

    A hop lies within one family. The family's other members are averaged out as if they were independent,
    which cuts every loop through it. Raises TooLarge past the memory budget.
    """

    def __init__(self, engine: Engine, evidence: Evidence, progress: Progress) -> None:
        self.nodes = engine.nodes
        self._messages = Messages(engine, evidence, progress)
        self._families: dict[Id, tuple[FamilyMessages, list[Floats]]] = {}
        self._likelihoods: dict[tuple[Id, Id], list[Floats]] = {}
        self._transitions: dict[Hop, Transition] = {}

    def transition(self, hop: Hop) -> Transition:
        if hop not in self._transitions:
            self._transitions[hop] = _conditioned(self._joint(hop))
        return self._transitions[hop]

    def through_all(self, members: Sequence[Id], hop: Hop) -> Transition:
        """Return a hop through nodes that count as one family, of which the first is the child."""
        pieces = []
        from_outside: dict[Id, Floats] = {}
        for key in members:
            node = self.nodes[key]
            pieces.append(Piece((*node.parents, key), (node.table.probabilities, None)))
            for parent, belief in zip(node.parents, self._messages.into(key).parents, strict=True):
                if parent not in members:
                    from_outside.setdefault(parent, belief)
        from_outside[members[0]] = self._messages.into(members[0]).own
        pieces += [Piece((key,), (message, None)) for key, message in from_outside.items()]
        numbers = {key: number for number, key in enumerate(dict.fromkeys((*members, *from_outside)))}
        sizes = [len(self.nodes[key].states) for key in numbers]
        numbered = [Piece(tuple(numbers[key] for key in scope), factor) for scope, factor in pieces]
        ends = numbers[hop.start], numbers[hop.end]
        logarithms = log_table(summed(numbered, sizes, ends, unwatched), sizes, ends)
        with np.errstate(under="ignore"):
            return _conditioned(np.exp(logarithms - logarithms.max()))

    def parent_belief(self, parent: Id, child: Id, finding: Finding | None) -> Floats:
        """Return the belief in a parent, given this finding on its child, by way of their arc alone."""
        if finding is not None and finding.kind is FindingKind.INTERVENTION:
            messages, _ = self._family(child)
            return messages.parents[self.nodes[child].parents.index(parent)]
        joint = self._along_arc(parent, child)
        belief = joint.sum(axis=1) if finding is None else joint @ np.array(finding.weights)
        return np.asarray(belief / belief.sum())

    def _joint(self, hop: Hop) -> Floats:
        """Return the joint belief of a hop's two ends, up to a factor, with its start along the rows."""
        if hop.collider is not None:
            return self._across_collider(hop.start, hop.collider, hop.end)
        if hop.start in self.nodes[hop.end].parents:
            return self._along_arc(hop.start, hop.end)
        return self._along_arc(hop.end, hop.start).T

    def _family(self, key: Id) -> tuple[FamilyMessages, list[Floats]]:
        """Return the messages into a node's family, and its table for each parent alone."""
        if key not in self._families:
            messages = self._messages.into(key)
            self._families[key] = messages, self.nodes[key].table.effects_alone(messages.parents)
        return self._families[key]

    def _along_arc(self, parent: Id, child: Id) -> Floats:
        messages, effects = self._family(child)
        axis = self.nodes[child].parents.index(parent)
        return messages.parents[axis][:, None] * effects[axis] * messages.own

    def _across_collider(self, first: Id, collider: Id, second: Id) -> Floats:
        messages, _ = self._family(collider)
        parents = self.nodes[collider].parents
        rows = messages.parents[parents.index(first)]
        columns = messages.parents[parents.index(second)]
        return rows[:, None] * self._pair_likelihoods(first, collider)[parents.index(second)] * columns

    def _pair_likelihoods(self, parent: Id, collider: Id) -> list[Floats]:
        """Return the likelihood of the evidence below a collider, by this parent and each other in turn."""
        if (parent, collider) not in self._likelihoods:
            node = self.nodes[collider]
            messages, _ = self._family(collider)
            beliefs = list(messages.parents)
            axis = node.parents.index(parent)
            by_state = []
            for certain in np.eye(len(beliefs[axis])):
                beliefs[axis] = certain
                by_state.append([effects @ messages.own for effects in node.table.effects_alone(beliefs)])
            self._likelihoods[parent, collider] = [np.array(rows) for rows in zip(*by_state, strict=True)]
        return self._likelihoods[parent, collider]


def _conditioned(joint: Floats) -> Transition:
    """Return the transition that a joint belief implies. An impossible state is taken to tell nothing."""
    totals = joint.sum(axis=1, keepdims=True)
    if not totals.all():
        joint = np.where(totals > 0, joint, joint.sum(axis=0))
        totals = joint.sum(axis=1, keepdims=True)
    matrix = joint / totals
    return Transition(matrix, gain_of(matrix))


def gain_of(matrix: Floats) -> float:
    """Return the most of a shift that a matrix can pass on."""
    # What all the rows have in common cannot shift (Doeblin's bound). This form keeps a tiny gain precise.
    return min(float((matrix[0] - matrix.min(axis=0)).sum()), 1.0)
