"""Influence diagrams with quantities, which are solved on frozen grids.

A decision sees a quantity's value, and not just its intervals. A utility's formula is one more quantity.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formulas.tree import is_random
from bayesgui.inference.contraction.pieces import TooLarge
from bayesgui.inference.decisions.by_trial import as_quantity, can_be_tried, no_mean, strategy_by_trial
from bayesgui.inference.decisions.expectation import PolicyTooLarge
from bayesgui.inference.decisions.order import TooEarly, check_settled
from bayesgui.inference.decisions.products import with_products_as_chains
from bayesgui.inference.decisions.solver import Solver
from bayesgui.inference.decisions.strategy import Cuts, Strategy
from bayesgui.inference.decisions.tails import check_tails, without_far_tails
from bayesgui.inference.decisions.thresholds import on_intervals, thresholds
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.inference.quantities.frozen import CELLS, Freezer, Frozen, bearing_on
from bayesgui.inference.quantities.solution import Impossible, OutOfReach
from bayesgui.inference.quantities.undefined import Undefined
from bayesgui.inference.variables import Variables
from bayesgui.model import (
    Decision,
    Evidence,
    Floats,
    Id,
    Node,
    Nodes,
    Utility,
)
from bayesgui.model.criteria import criteria_of, with_criteria_spelled_out
from bayesgui.model.evidence import after_cuts, intervened
from bayesgui.model.limits import MAX_CELL_VALUE
from bayesgui.model.node import new_id
from bayesgui.model.tables.utility import CombinedUtility
from bayesgui.progress import Progress

# This is in seconds for one round on the grids.
_CHEAP = 0.01
# With a larger relative error, the other methods for quantities may do better than grids.
_WORTH_TRIALS = 0.02
# A utility must be so far below the limit of a table that only a negligible tail is clipped.
_LARGEST = MAX_CELL_VALUE / 100


class HybridDiagram:
    """A diagram under one set of findings, as two plain diagrams: on fine grids, and on coarse ones.

    Those have only the nodes that bear on the decisions and the utilities, and any that are `wanted`.
    """

    def __init__(
        self,
        nodes: Nodes,
        evidence: Evidence,
        progress: Progress,
        wanted: Iterable[Id] = (),
        cells: int = CELLS,
    ) -> None:
        observed = _observed(nodes, evidence)
        self._nodes = nodes = with_criteria_spelled_out(nodes)
        self._progress = progress
        above_findings = after_cuts(nodes.dag, evidence).ancestors([*observed, *nodes.limited])
        # The grids must suit every option that could still be taken, so they do not hear of these choices.
        self._choices = {
            key: evidence[key] for key in set(nodes.decisions) - above_findings if key in evidence
        }
        self._final = [key for key in nodes.decisions if key in evidence and key not in self._choices]
        self._payoffs = {key: new_id() for key in nodes.utilities if not nodes[key].definition.has_table}
        needed = bearing_on(nodes, evidence, [*nodes.decisions, *nodes.utilities, *wanted])
        findings = {key: finding for key, finding in evidence.items() if key not in self._choices}
        try:
            self._freezer = Freezer(self._with_payoffs(needed), findings, progress, cells)
        except Undefined as error:
            utilities = {payoff: key for key, payoff in self._payoffs.items()}
            error.node = utilities.get(error.node, error.node)
            raise

    @property
    def is_cheap(self) -> bool:
        """Whether grids that are twice as fine would cost little."""
        return self._freezer.cost(2 * CELLS) < _CHEAP

    def twins(self) -> tuple[Frozen, Frozen]:
        """Return the plain diagram on the fine grids, and on the coarse ones."""
        return self._linked(self._freezer.fine()), self._linked(self._freezer.coarse())

    def strategy(self) -> Strategy:
        """Return the best strategy, with thresholds in its policies and an error for what it is worth."""
        self._check_has_means()
        cuts = self.pin_thresholds()
        twins = self.twins()
        fine, coarse = map(self._strategy_on, twins)
        total = Estimate.between(fine.expected_utility, coarse.expected_utility)
        utilities = {
            key: Estimate.between(fine.utilities[key], coarse.utilities[key]) for key in fine.utilities
        }
        options = {
            key: list(map(Estimate.between, worth.tolist(), coarse.options[key].tolist()))
            for key, worth in fine.options.items()
        }
        for key in self._final:
            chosen = twins[0].evidence[key].state
            options[key] = [
                estimate if chosen in (None, option) else Estimate(math.nan, 0.0)
                for option, estimate in enumerate(options[key])
            ]
        errors = [estimate.error for estimates in options.values() for estimate in estimates]
        error = float(np.nanmax([total.error, *errors])) + self._tail_error(fine)

        def shown(estimate: Estimate) -> float:
            # Two grids can agree by luck, so only a number that they leave untouched counts as exact.
            least = error / 4 if estimate.error else 0.0
            return Estimate(estimate.value, max(estimate.error, least)).rounded()

        mean = None
        if fine.mean is not None and coarse.mean is not None:
            mean = shown(Estimate.between(fine.mean, coarse.mean))
        return replace(
            fine,
            mean=mean,
            policies={
                key: on_intervals(policy, twins[0].grids, cuts.get(key, {}))
                for key, policy in fine.policies.items()
            },
            expected_utility=shown(total),
            utilities={key: shown(estimate) for key, estimate in utilities.items()},
            options={key: np.array(list(map(shown, worth))) for key, worth in options.items()},
            error=error,
        )

    def pin_thresholds(self, peeks: Sequence[tuple[Id, Id]] = ()) -> dict[Id, dict[Id, Cuts]]:
        """Find each policy's thresholds, and give the grids edges there, so that no cell lies across one.

        A peek is a quantity, and a decision that may get to see it. Its thresholds get edges too.
        """
        nodes = self._nodes
        seen = [parent for key in nodes.decisions for parent in nodes[key].parents]
        if not peeks and not any(nodes[parent].is_quantity for parent in seen):
            return {}
        frozen = self._linked(self._freezer.fine())
        variables = Variables(frozen.nodes)
        found = []
        for peek in (None, *peeks):
            policies = Solver(frozen.nodes, variables, frozen.evidence, peek).policies(self._progress)
            found.append({key: thresholds(policy, frozen.grids) for key, policy in policies.items()})
        pins: dict[Id, list[float]] = {}
        for cuts in found:
            for key, own in chain.from_iterable(by_quantity.items() for by_quantity in cuts.values()):
                pins.setdefault(key, []).extend(own.bands.limits)
        if any(pins.values()):
            self._freezer.pin(pins)
        return found[0]

    def _tail_error(self, whole: Strategy) -> float:
        """Return how much of a certainty equivalent is due to the far tails, or raise BayesError."""
        tolerance = self._nodes.risk_tolerance
        if tolerance is None or not self._payoffs:
            return 0.0
        trimmed = without_far_tails(self._freezer.fine())
        if trimmed is None:
            return 0.0
        central = self._strategy_on(self._linked(trimmed))
        gaps = [abs(whole.expected_utility - central.expected_utility)]
        for key, worth in whole.options.items():
            gaps += abs(worth - central.options[key])[~np.isnan(worth)].tolist()
        gap = float(np.max(gaps))
        check_tails(gap, tolerance)
        return gap

    def _check_has_means(self) -> None:
        curves = self._freezer.solution().curves
        for key, payoff in self._payoffs.items():
            label = self._nodes[key].label
            if math.isnan(curves[payoff].mean):
                raise no_mean(self._nodes[key])
            if abs(curves[payoff].mean) + curves[payoff].spread > _LARGEST:
                raise BayesError(f"“{label}” is too large for a utility. Give it in a larger unit.")

    def _strategy_on(self, frozen: Frozen) -> Strategy:
        solver = Solver(frozen.nodes, Variables(frozen.nodes), frozen.evidence)
        return solver.strategy(solver.policies(self._progress), self._progress)

    def _with_payoffs(self, nodes: Nodes) -> Nodes:
        """Return the nodes with each utility's formula in a hidden quantity, which is its only parent."""
        added = []
        for key, payoff in self._payoffs.items():
            node = nodes[key]
            name = f"{node.name} (payoff {payoff})"
            added.append(replace(as_quantity(nodes, node), name=name, title=node.label, id=payoff))
            added.append(_with_table(node, (payoff,), np.zeros(1), criteria_of(nodes, node)))
        return nodes.updated(*added)

    def _linked(self, frozen: Frozen) -> Frozen:
        """Return the plain diagram in which decisions see cells, and utilities are the values of cells."""
        plain = frozen.nodes
        linked = []
        for key in plain.decisions:
            parents = tuple(parent for parent in self._nodes[key].parents if len(plain[parent].states) > 1)
            shape = [len(plain[member].states) for member in (*parents, key)]
            linked.append(replace(plain[key], parents=parents, definition=Decision(shape)))
        for key, payoff in self._payoffs.items():
            parents, values = _payoff_table(frozen, payoff)
            values = values.clip(-MAX_CELL_VALUE, MAX_CELL_VALUE)
            linked.append(_with_table(plain[key], parents, values, criteria_of(plain, plain[key])))
        # Without the arcs from what is known, the decisions could come in another order.
        by_id = {**plain, **{node.id: node for node in linked}}
        for earlier, later in pairwise(self._nodes.decision_order):
            node = by_id[later]
            if not plain.limited_memory and earlier not in node.parents:
                shape = [len(plain[earlier].states), *node.definition.shape]
                by_id[later] = replace(node, parents=(earlier, *node.parents), definition=Decision(shape))
        return replace(
            frozen, nodes=plain.rebuilt(by_id.values()), evidence={**frozen.evidence, **self._choices}
        )


def _with_table(utility: Node, parents: tuple[Id, ...], values: Floats, criteria: tuple[Id, ...]) -> Node:
    """Return a utility with these values over these parents. It keeps the arcs from its criteria."""
    values = np.expand_dims(values, tuple(range(-1 - len(criteria), 0)))
    table = CombinedUtility(values) if criteria else Utility(values)
    return replace(utility, parents=(*parents, *criteria), definition=table)


def _payoff_table(frozen: Frozen, payoff: Id) -> tuple[tuple[Id, ...], Floats]:
    """Return the nodes that a utility's value follows from, and its value for each of their combinations."""
    has_draw = payoff in frozen.steps and any(map(is_random, frozen.steps[payoff][0].cases))
    if has_draw and frozen.nodes.risk_tolerance is not None:
        return (payoff,), frozen.grids[payoff].middles  # Its mean would hide its risk.
    return frozen.nodes[payoff].parents, frozen.means(payoff)


def best_strategy(nodes: Nodes, evidence: Evidence, progress: Progress) -> Strategy:
    """Return the best strategy. Raises Impossible or BayesError."""
    check_settled(nodes, evidence, _observed(nodes, evidence))
    if nodes.risk_tolerance is None:
        nodes = with_products_as_chains(nodes)
    if not can_be_tried(nodes, evidence):
        return _strategy_on_grids(nodes, evidence, progress)
    try:
        strategy = _strategy_on_grids(nodes, evidence, progress)
    except (Impossible, OutOfReach, TooLarge, TooEarly):
        # It is too early only for a quantity that comes after a decision and is kept within a range.
        return strategy_by_trial(nodes, evidence, progress)
    if nodes.risk_tolerance is not None:
        return strategy
    # Trials would leave out the other options of a decision that has been made.
    if strategy.relative_error > _WORTH_TRIALS and len(strategy.policies) == len(nodes.decisions):
        with suppress(OutOfReach):
            tried = strategy_by_trial(nodes, evidence, progress)
            return tried if tried.error < strategy.error / 2 else strategy
    return strategy


def _observed(nodes: Nodes, evidence: Evidence) -> set[Id]:
    return set(evidence) - intervened(evidence) - set(nodes.decisions)


def _strategy_on_grids(nodes: Nodes, evidence: Evidence, progress: Progress) -> Strategy:
    """Return the best strategy on the finest grids whose policies fit."""
    for cells in (CELLS, CELLS // 2):
        with suppress(PolicyTooLarge, TooLarge):
            diagram = HybridDiagram(nodes, evidence, progress, cells=cells)
            strategy = diagram.strategy()
            if strategy.is_rough and diagram.is_cheap:
                with suppress(PolicyTooLarge, TooLarge, OutOfReach):
                    return HybridDiagram(nodes, evidence, progress, cells=2 * cells).strategy()
            return strategy
    return HybridDiagram(nodes, evidence, progress, cells=CELLS // 4).strategy()
