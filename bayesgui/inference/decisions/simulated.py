"""Many slightly different diagrams, each solved on the same simulated cases.

The cases' luck is then alike for every option and every variant, and cancels where two are compared. Only
the nodes below a change are worked out again. It serves where the open decisions see nothing unknown.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formulas.evaluation import evaluate
from bayesgui.formulas.special import special
from bayesgui.formulas.tree import Draw, Expression, Input, OwnState, Reference, parts, rewritten
from bayesgui.inference.decisions.by_trial import (
    can_be_tried,
    strategy_from_means,
    with_utilities_as_quantities,
)
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.decisions.strategy import Policy, Strategy
from bayesgui.inference.onwards import Columns, lookup_in, states_in
from bayesgui.inference.quantities.sampling.lattice import lattice_scores
from bayesgui.inference.quantities.sampling.terms import values_drawn
from bayesgui.model import Evidence, Finding, FindingKind, Floats, Id, Node, Nodes
from bayesgui.model.definitions.quantity import EVERYTHING

_CASES = 32257
# A state that fewer cases have, or findings that fewer fit, would leave too much to luck.
_FEWEST_IN_A_STATE = 200
_FEWEST_FITTING = _CASES / 25
_MOST_CELLS = 200_000
_MOST_STORED = 1000  # columns of cases


class Unsuited(Exception):
    """Simulated cases cannot stand for this diagram, or for these findings."""


class Simulation:
    """A diagram's cases under each combination of the open options. Raises Unsuited."""

    def __init__(self, nodes: Nodes, evidence: Evidence, policies: Mapping[Id, Policy]) -> None:
        """`policies` say which of the earlier decisions each later one turns on."""
        if nodes.risk_tolerance is not None or not can_be_tried(nodes, evidence):
            raise Unsuited
        self._tables = list(nodes.utility_weights(nodes.utilities))
        self._pending = open_decisions(nodes, evidence)
        self._policies = policies
        self._shape = [len(nodes[key].states) for key in self._pending]
        chance_nodes = with_utilities_as_quantities(nodes, evidence, self._tables)
        _check_suits(chance_nodes, evidence, self._pending)
        if math.prod(self._shape) * len(chance_nodes) > _MOST_STORED:
            raise Unsuited
        self._scores = _scores_by_node(chance_nodes)
        self._columns: dict[tuple[int, ...], Columns] = {}
        for options, findings in self._trials(chance_nodes, evidence):
            columns = self._columns[options] = self._filled(chance_nodes, findings, {})
            _check_has_enough(chance_nodes, findings, columns)

    def strategy(self, nodes: Nodes, evidence: Evidence, changed: Collection[Id]) -> Strategy:
        """Return the best strategy once these nodes have other numbers.

        Raises BayesError if a formula then has no value, or if no case fits the findings.
        """
        chance_nodes = with_utilities_as_quantities(nodes, evidence, self._tables)
        stale = {*changed, *self._tables}.intersection(chance_nodes)
        stale.update(chance_nodes.dag.below(stale))
        means = {key: np.full(self._shape, np.nan) for key in self._tables}
        for options, findings in self._trials(chance_nodes, evidence):
            kept = {key: column for key, column in self._columns[options].items() if key not in stale}
            columns = self._filled(chance_nodes, findings, kept)
            weights = _weights(chance_nodes, findings, columns)
            if not weights.any() or not all(np.isfinite(column).all() for column in columns.values()):
                raise BayesError("With these numbers, the model has no answer.")
            for key in self._tables:
                means[key][options] = (columns[key] * weights).sum() / weights.sum()
        strategy = strategy_from_means(nodes, evidence, means, 0.0)
        policies = {key: self._in_each_situation(nodes, strategy, key, means) for key in self._pending}
        return replace(strategy, policies=policies)

    def _in_each_situation(self, nodes: Nodes, best: Strategy, key: Id, means: Mapping[Id, Floats]) -> Policy:
        """Return a decision's policy for each choice of the earlier decisions that it turns on."""
        policy = self._policies[key]
        earlier = self._pending[: self._pending.index(key)]
        given = tuple(other for other in earlier if other in policy.given)
        place = tuple(
            slice(None) if other in given else best.policies[other].choices.argmax() for other in earlier
        )
        weights = nodes.utility_weights()
        at_stake = sum((weights[term] * means[term] for term in policy.at_stake), np.zeros(self._shape))[
            place
        ]
        # The later decisions are made as well as they can be.
        utilities = at_stake.max(axis=tuple(range(len(given) + 1, at_stake.ndim)))
        is_best = utilities == utilities.max(axis=-1, keepdims=True)
        choices = is_best / is_best.sum(axis=-1, keepdims=True)
        return Policy(given, policy.at_stake, choices, utilities, np.ones((*choices.shape[:-1], 1)))

    def _trials(self, nodes: Nodes, evidence: Evidence) -> Iterator[tuple[tuple[int, ...], Evidence]]:
        """Yield each combination of options, and the findings with those chosen."""
        for options in np.ndindex(*self._shape):
            chosen = zip(self._pending, options, strict=True)
            forced = FindingKind.INTERVENTION
            yield (
                options,
                {**evidence, **{key: Finding.of_state(nodes[key], at, forced) for key, at in chosen}},
            )

    def _filled(self, nodes: Nodes, evidence: Evidence, columns: Columns) -> Columns:
        """Add the columns that are missing. A node that is the same in every case has just one number."""
        with np.errstate(all="ignore"):
            for key in nodes.dag.order:
                if key in columns:
                    continue
                node, finding = nodes[key], evidence.get(key)
                if finding and _sets(node, finding):
                    columns[key] = np.asarray(finding.value if node.is_quantity else finding.state)
                elif node.definition.has_table:
                    columns[key] = self._from_table(nodes, node, columns)
                else:
                    values = self._from_formula(nodes, node, columns)
                    columns[key] = values if node.is_quantity else node.bands.state_of(values)
        return columns

    def _from_table(self, nodes: Nodes, node: Node, columns: Columns) -> Floats:
        rows = tuple(states_in(nodes[key], columns) for key in node.parents)
        limits = special().ndtri(node.table.probabilities.cumsum(axis=-1)[..., :-1].clip(0, 1))
        return np.asarray((self._scores[node.id][0][:, None] > limits[rows]).sum(axis=-1))

    def _from_formula(self, nodes: Nodes, node: Node, columns: Columns) -> Floats:
        scores = iter(self._scores[node.id])
        of_parents = lookup_in(nodes, node, columns, lambda: special().ndtr(next(scores)))
        # Each draw becomes one more input, since drawing by a table of quantiles is far quicker.
        draws: dict[Expression, Floats] = {}
        axes = count(len(node.parents))

        def lookup(part: Reference | OwnState) -> Floats:
            return draws[part] if part in draws else np.asarray(of_parents(part))

        def drawn(part: Expression) -> Expression:
            if not isinstance(part, Draw):
                return part
            stand_in = Input(next(axes))
            arguments = [evaluate(argument, lookup) for argument in part.arguments]
            draws[stand_in] = values_drawn(part, arguments, next(scores))
            return stand_in

        return np.asarray(evaluate(rewritten(node.formula.as_one, drawn), lookup))


def _sets(node: Node, finding: Finding) -> bool:
    """Return True if a finding can be put in place of the node, and need not be waited for."""
    is_certain = (finding.value if node.is_quantity else finding.state) is not None
    return is_certain and (
        finding.kind is FindingKind.INTERVENTION or (node.is_quantity and not node.parents)
    )


def _check_suits(nodes: Nodes, evidence: Evidence, pending: Collection[Id]) -> None:
    for key, node in nodes.items():
        is_too_wide = node.definition.has_table and math.prod(node.definition.shape) > _MOST_CELLS
        if is_too_wide or node.kept_within != EVERYTHING:
            raise Unsuited
        finding = evidence.get(key)
        if finding is None or _sets(node, finding):
            continue
        is_exact_value = node.is_quantity and finding.between is None
        if is_exact_value or key in pending or finding.kind is FindingKind.INTERVENTION:
            raise Unsuited


def _check_has_enough(nodes: Nodes, evidence: Evidence, columns: Columns) -> None:
    weights = _weights(nodes, evidence, columns)
    if not weights.any() or weights.sum() < _FEWEST_FITTING * weights.max():
        raise Unsuited
    for key, node in nodes.items():
        if not np.isfinite(columns[key]).all():
            raise Unsuited
        if node.is_quantity or key in evidence or not node.definition.learnable:
            continue
        rows = node.table.probabilities[tuple(states_in(nodes[parent], columns) for parent in node.parents)]
        expected = np.broadcast_to(rows, (_CASES, len(node.states)))[weights > 0].sum(axis=0)
        if ((expected > 0) & (expected < _FEWEST_IN_A_STATE)).any():
            raise Unsuited


def _weights(nodes: Nodes, evidence: Evidence, columns: Columns) -> Floats:
    """Return how well each case fits the findings."""
    weights = np.ones(_CASES)
    for key, finding in evidence.items():
        if finding.between is not None:
            low, high = finding.between.limits
            weights *= (columns[key] > low) & (columns[key] <= high)
        elif not _sets(nodes[key], finding):
            weights *= np.array(finding.weights)[columns[key]]
    return weights


def _scores_by_node(nodes: Nodes) -> dict[Id, Floats]:
    """Return a row of normal scores for each time that a node leaves something to chance."""
    needs = {key: _chances_taken(nodes, node) for key, node in nodes.items()}
    if sum(needs.values()) > _MOST_STORED:
        raise Unsuited
    shifts = np.random.default_rng(0).random(sum(needs.values()))
    scores = lattice_scores(_CASES, shifts, 0, _CASES)
    return dict(zip(needs, np.split(scores, np.cumsum(list(needs.values()))[:-1]), strict=True))


def _chances_taken(nodes: Nodes, node: Node) -> int:
    if node.definition.has_table:
        return 1
    draws = sum(isinstance(part, Draw) for part in parts(node.formula.as_one))
    return draws + sum(bool(nodes[key].spans) and not nodes[key].is_quantity for key in node.parents)
