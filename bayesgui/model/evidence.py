"""Findings, and the evidence that they make up."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache

from bayesgui.errors import BayesError
from bayesgui.graph.dag import Dag
from bayesgui.model.definitions.base import Kind
from bayesgui.model.node import Id, Node
from bayesgui.model.numeric import Span, bounded
from bayesgui.model.ranges import Range
from bayesgui.model.tables import SUM_TOLERANCE
from bayesgui.wording import figure, listed


class FindingKind(Enum):
    """How a finding came about. An intervention also cuts the arcs into its node."""

    OBSERVED = "observed"
    RULED_OUT = "ruled out"
    RANGE = "range"
    LIKELIHOOD = "likelihood"
    INTERVENTION = "intervention"

    # Every finding by name is looked up by its kind, and an Enum's own hash is slow.
    __hash__ = object.__hash__


@dataclass(frozen=True)
class Finding:
    """What is known of one node, as a weight for each of its states.

    An intervention's weights are the distribution that it gives the node, most often all on one state.
    `value` is the number that was typed, for a numeric node. The class methods raise BayesError for a finding
    that the node cannot take.

    A quantity's finding is its `value`, observed or forced, or a range that it lies `between`.
    """

    kind: FindingKind
    weights: tuple[float, ...]
    value: float | None = None
    between: Range | None = None

    @classmethod
    def of_state(cls, node: Node, state: int, kind: FindingKind = FindingKind.OBSERVED) -> "Finding":
        """Return the finding of one state. For a decision it is an intervention, since that is made."""
        if node.kind is Kind.UTILITY:
            raise BayesError(f"“{node.label}” is a utility, which cannot be observed.")
        if node.is_quantity:
            if kind is FindingKind.INTERVENTION or len(node.states) == 1:
                raise BayesError(f"“{node.label}” is a quantity, so give it a number.")
            return cls.of_range(node, Range(*node.spans[state]))
        if node.kind is Kind.DECISION:
            kind = FindingKind.INTERVENTION
        return _certain(len(node.states), state, kind)

    @classmethod
    def of_value(cls, node: Node, value: float, kind: FindingKind = FindingKind.OBSERVED) -> "Finding":
        """Return the finding of a number, which is kept so that it finds its state again when edges move."""
        if not node.is_quantity:
            return replace(cls.of_state(node, node.state_at(value), kind), value=value)
        if node.is_constant:
            kind = FindingKind.INTERVENTION  # Another value for a constant is a what-if, and no observation.
        if not abs(value) < 1e150:
            raise BayesError(f"The value of “{node.label}” must be a finite number, below 1e150.")
        return replace(_certain(len(node.states), node.state_at(value), kind), value=float(value))

    @classmethod
    def of_range(cls, node: Node, between: Range) -> "Finding":
        """Return the finding that a quantity lies in a range. For numeric states, it is a likelihood."""
        if not between.low <= between.high or (math.isinf(between.low) and math.isinf(between.high)):
            raise BayesError(f"A range for “{node.label}” needs a finite end, and its least value first.")
        if between.low == between.high:
            return cls.of_value(node, between.low)
        if node.is_quantity:
            is_open = math.isinf(between.low) or math.isinf(between.high)
            between = Range(float(between.low), float(between.high), between.is_strict and is_open)
            return cls(FindingKind.RANGE, (1.0,) * len(node.states), between=between)
        if not node.spans:
            raise BayesError(f"The states of “{node.label}” are not numbers, so it takes no range.")
        shares = [_share_within(span, between) for span in bounded(node.spans)]
        if not any(shares):
            raise BayesError(f"No state of “{node.label}” is {between.in_words()}.")
        if all(share in (0, 1) for share in shares) and not all(shares):
            return cls.ruling_out(node, [state for state, share in enumerate(shares) if not share])
        return cls.likelihood(node, shares)

    def for_quantity(self, node: Node) -> "Finding":
        """Return this finding of a quantity, once that has other intervals."""
        if self.between is not None:
            return Finding.of_range(node, self.between)
        assert self.value is not None
        return Finding.of_value(node, self.value, self.kind)

    @classmethod
    def ruling_out(cls, node: Node, states: Iterable[int]) -> "Finding":
        """Return the finding that excludes these states. If only one is left, that one is observed."""
        _check_has_states(node)
        excluded = set(states)
        weights = tuple(float(i not in excluded) for i in range(len(node.states)))
        if not any(weights):
            raise BayesError(f"One state of “{node.label}” must stay possible.")
        if sum(weights) == 1:
            return cls.of_state(node, weights.index(1))
        return cls(FindingKind.RULED_OUT, weights)

    @classmethod
    def likelihood(cls, node: Node, weights: Iterable[float]) -> "Finding":
        """Return the finding that weighs each state by one of these numbers."""
        if node.kind is not Kind.CHANCE:
            raise BayesError(f"“{node.label}” is a {node.kind.value}, which takes no likelihood.")
        _check_has_states(node)
        numbers = _as_numbers(weights)
        if len(numbers) != len(node.states):
            raise BayesError(f"A likelihood for “{node.label}” is {len(node.states)} numbers, one a state.")
        if not all(0 <= number < math.inf for number in numbers) or not any(numbers):
            raise BayesError(f"A likelihood for “{node.label}” needs one number above 0, and none below.")
        return cls(FindingKind.LIKELIHOOD, numbers)

    @classmethod
    def forcing(cls, node: Node, probabilities: Iterable[float]) -> "Finding":
        """Return the intervention that cuts the node's arcs, and draws its state with these probabilities."""
        if node.kind is not Kind.CHANCE:
            raise BayesError(f"“{node.label}” is a {node.kind.value}, which takes no distribution.")
        _check_has_states(node)
        numbers = _as_numbers(probabilities)
        if len(numbers) != len(node.states):
            raise BayesError(f"A distribution for “{node.label}” is {len(node.states)} numbers, one a state.")
        if not all(0 <= number <= 1 + SUM_TOLERANCE for number in numbers):
            raise BayesError(f"A distribution for “{node.label}” needs numbers from 0 to 1.")
        total = math.fsum(numbers)
        if abs(total - 1) > SUM_TOLERANCE:
            raise BayesError(f"A distribution for “{node.label}” must sum to 1, not {figure(total, 4)}.")
        # Numbers that sum to 1 but for rounding are kept as they are, so that a file reads back the same.
        if abs(total - 1) > 1e-14:
            numbers = tuple(number / total for number in numbers)
        finding = cls(FindingKind.INTERVENTION, numbers)
        return finding if finding.state is None else cls.of_state(node, finding.state, finding.kind)

    @property
    def sets_distribution(self) -> bool:
        """Whether this is an intervention that leaves the state to chance."""
        return self.kind is FindingKind.INTERVENTION and self.state is None

    @cached_property
    def state(self) -> int | None:
        """The only state left possible, if there is just one. A range leaves the value open."""
        if self.between is not None:
            return None
        possible = [i for i, weight in enumerate(self.weights) if weight]
        return possible[0] if len(possible) == 1 else None

    @property
    def without_value(self) -> "Finding":
        return self if self.value is None else replace(self, value=None)

    @property
    def excluded(self) -> list[int]:
        return [i for i, weight in enumerate(self.weights) if not weight]

    def describe(self, node: Node) -> str:
        """Return the finding in words, such as "Rain = yes" or "do(Hose = on)"."""
        chosen = node.statement(self.state or 0)
        if node.is_quantity and self.value is not None:
            chosen = f"{node.label} = {node.with_unit(figure(self.value, 8))}"
        match self.kind:
            case FindingKind.RANGE:
                assert self.between is not None
                return f"{node.label} {node.with_unit(self.between.in_words())}"
            case FindingKind.OBSERVED:
                return chosen
            case FindingKind.INTERVENTION if self.state is None:
                pairs = zip(node.states, self.weights, strict=True)
                shares = (f"{figure(100 * weight, 4)}% {state}" for state, weight in pairs if weight)
                return f"do({node.label} = {listed(shares)})"
            case FindingKind.INTERVENTION:
                return chosen if node.kind is Kind.DECISION else f"do({chosen})"
            case FindingKind.RULED_OUT:
                return f"{node.label} ≠ {', '.join(node.states[i] for i in self.excluded)}"
            case FindingKind.LIKELIHOOD:
                ratio = " : ".join(figure(weight, 3) for weight in self.weights)
                return f"likelihood of {node.label}, {ratio}"


def _check_has_states(node: Node) -> None:
    if node.is_quantity:
        raise BayesError(f"“{node.label}” is a quantity, so give it a number, or a range such as 10..20.")


def _share_within(span: Span, between: Range) -> float:
    """Return how much of a state's number or interval lies in a range."""
    low, high = span
    if low == high:
        return float(between.limits[0] < low <= between.limits[1])
    return max(min(high, between.high) - max(low, between.low), 0) / (high - low)


def _as_numbers(values: Iterable[float]) -> tuple[float, ...]:
    """Return the values as floats, or no floats at all if one of them is not a number."""
    try:
        return tuple(float(value) for value in values)
    except (TypeError, ValueError, OverflowError):
        return ()


@lru_cache(maxsize=1000)
def _certain(count: int, state: int, kind: FindingKind) -> Finding:
    return Finding(kind, (0.0,) * state + (1.0,) + (0.0,) * (count - state - 1))


# It has at most one finding for each node, in the order of their arrival.
Evidence = Mapping[Id, Finding]


def is_observed(evidence: Evidence, node: Node, state: int) -> bool:
    """Return True if this state has been observed, or for a decision chosen, by its name or by a value."""
    return node.id in evidence and evidence[node.id].without_value == Finding.of_state(node, state)


def newest_first(evidence: Evidence) -> Iterator[Id]:
    """Return the nodes that have findings, from the last that arrived to the first."""
    return reversed(list(evidence))


def intervened(evidence: Evidence) -> frozenset[Id]:
    """Return the nodes that have an intervention."""
    return frozenset(key for key, finding in evidence.items() if finding.kind is FindingKind.INTERVENTION)


def known_states(evidence: Evidence) -> dict[Id, int]:
    """Return the state of each node whose finding leaves only one possible."""
    return {key: finding.state for key, finding in evidence.items() if finding.state is not None}


def hinted_nodes(evidence: Evidence) -> set[Id]:
    """Return the nodes with partial evidence. A distribution that is forced on a node tells nothing of it."""
    return {
        key
        for key, finding in evidence.items()
        if finding.state is None and finding.kind is not FindingKind.INTERVENTION
    }


def kind_when_seen(evidence: Evidence, key: Id) -> FindingKind:
    """Return the kind of finding that learning a node's state makes. A forced node must keep its arcs cut."""
    if key in evidence and evidence[key].kind is FindingKind.INTERVENTION:
        return FindingKind.INTERVENTION
    return FindingKind.OBSERVED


def as_if_seen(nodes: Mapping[Id, Node], evidence: Evidence, states: Mapping[Id, int]) -> Evidence:
    """Return the findings that learning these states would add. A state that is known already adds none."""
    known = known_states(evidence)
    return {
        key: Finding.of_state(nodes[key], state, kind_when_seen(evidence, key))
        for key, state in states.items()
        if key not in known
    }


def after_cuts(dag: Dag, evidence: Evidence) -> Dag:
    """Return the graph without the arcs into the nodes that have an intervention."""
    return dag.without({(parent, key) for key in intervened(evidence) for parent in dag.parents.get(key, ())})
