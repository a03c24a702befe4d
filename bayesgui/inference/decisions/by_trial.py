"""The best strategy by trying each combination of options, for a diagram that frozen grids do not suit.

Each trial is an ordinary question about means, which any method for quantities can answer. It serves only
where the open decisions see nothing that is still unknown.
"""

import math
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formulas.tree import Number
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.decisions.relevance import utilities_below
from bayesgui.inference.decisions.strategy import Policy, Strategy
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.inference.quantities.frozen import bearing_on
from bayesgui.inference.quantities.methods import Hybrid
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Finding, FindingKind, Floats, Formula, Id, Node, Nodes, Quantity
from bayesgui.model.blanks import as_even_root
from bayesgui.model.criteria import criteria_of, spelled_out
from bayesgui.model.definitions.quantity import UNCUT, UNCUT_STATES
from bayesgui.model.evidence import known_states
from bayesgui.progress import Progress, part_of

_MOST_TRIALS = 32


def can_be_tried(nodes: Nodes, evidence: Evidence) -> bool:
    pending = open_decisions(nodes, evidence)
    known = {*known_states(evidence), *nodes.decisions}
    seen = {parent for key in pending for parent in nodes.remembering.parents[key]}
    sees_nothing = all(key in known or nodes[key].is_constant for key in seen)
    return sees_nothing and math.prod(len(nodes[key].states) for key in pending) <= _MOST_TRIALS


def strategy_by_trial(nodes: Nodes, evidence: Evidence, progress: Progress) -> Strategy:
    """Return the best strategy. A decision that has been made has only its chosen option tried."""
    if nodes.risk_tolerance is not None:
        raise BayesError(
            "Only the means of these utilities can be worked out, so they cannot have a risk tolerance."
        )
    return strategy_from_means(nodes, evidence, *_means_by_trial(nodes, evidence, progress))


def strategy_from_means(nodes: Nodes, evidence: Evidence, means: dict[Id, Floats], error: float) -> Strategy:
    """Return the best strategy, given each utility's means with an axis for each open decision."""
    pending = open_decisions(nodes, evidence)
    weights = nodes.utility_weights()
    shape = [len(nodes[key].states) for key in pending]

    def worth(of: dict[Id, float]) -> Floats:
        return sum((weight * means[key] for key, weight in of.items()), np.zeros(shape))

    def shown(value: float) -> float:
        return Estimate(float(value), error).rounded()

    totals = worth(weights)
    best = tuple(map(int, np.unravel_index(np.nanargmax(totals), shape))) if pending else ()
    by_option = {}
    for key in nodes.decisions:
        if key in pending:
            rows = np.moveaxis(totals, pending.index(key), 0).reshape(len(nodes[key].states), -1)
            by_option[key] = np.array([shown(np.fmax.reduce(row)) for row in rows])
        else:
            by_option[key] = np.where(evidence[key].weights, shown(totals[best]), np.nan)
    policies = {}
    for axis, key in enumerate(pending):
        at_stake = utilities_below(nodes.dag, [key], weights)
        alone = np.moveaxis(worth(at_stake), axis, -1)[best[:axis] + best[axis + 1 :]]
        policies[key] = Policy((), tuple(at_stake), np.eye(shape[axis])[best[axis]], alone, np.ones(1))
    utilities = {key: shown(worth(nodes.utility_weights([key]))[best]) for key in nodes.utilities}
    return Strategy(policies, shown(totals[best]), utilities, by_option, False, False, error)


def _means_by_trial(nodes: Nodes, evidence: Evidence, progress: Progress) -> tuple[dict[Id, Floats], float]:
    """Return each utility's means, with an axis for each open decision, and the worst error of their sum."""
    pending = open_decisions(nodes, evidence)
    weights = nodes.utility_weights()
    tables = list(nodes.utility_weights(nodes.utilities))
    chance_nodes = with_utilities_as_quantities(nodes, evidence, tables)
    hybrid = Hybrid(chance_nodes, Variables(chance_nodes))
    shape = [len(nodes[key].states) for key in pending]
    means = {key: np.full(shape, np.nan) for key in tables}
    error = 0.0
    for turn, options in enumerate(np.ndindex(*shape)):
        chosen = dict(zip(pending, options, strict=True))
        if any(key in evidence and not evidence[key].weights[option] for key, option in chosen.items()):
            continue  # An option is ruled out.
        choices = {
            key: Finding.of_state(chance_nodes[key], option, FindingKind.INTERVENTION)
            for key, option in chosen.items()
        }
        answered = hybrid.first_answer({**evidence, **choices}, part_of(progress, turn, math.prod(shape)))
        while answered.remaining and answered.solution.shortfall > 1:
            answered = answered.improved(progress)
        curves = answered.solution.curves
        for key in tables:
            if math.isnan(curves[key].mean):
                raise no_mean(nodes[key])
            means[key][options] = curves[key].mean
        error = max(error, sum(abs(weight) * curves[key].error for key, weight in weights.items()))
    return means, error


def no_mean(utility: Node) -> BayesError:
    return BayesError(f"The tails of “{utility.label}” are too heavy for it to have an expected value.")


def as_quantity(nodes: Nodes, utility: Node) -> Node:
    """Return a quantity whose value is a utility's."""
    if criteria_of(nodes, utility):
        utility = spelled_out(nodes, utility)
    domains = (*(nodes[parent].domain for parent in utility.parents), UNCUT)
    if isinstance(utility.definition, Formula):
        quantity = Quantity(domains, utility.definition.expressions, utility.definition.selectors)
    else:
        numbers = tuple(map(Number, utility.table.values.ravel().tolist()))
        quantity = Quantity(domains, numbers, tuple(range(len(utility.parents))))
    return replace(utility, states=UNCUT_STATES, spans=UNCUT.spans, definition=quantity)


def with_utilities_as_quantities(nodes: Nodes, evidence: Evidence, tables: list[Id]) -> Nodes:
    """Return what bears on these utilities, with them as quantities, and the decisions as chance nodes."""
    needed = bearing_on(nodes, evidence, [*tables, *nodes.decisions])
    blind = [as_even_root(nodes[key]) for key in nodes.decisions]
    chances = map(needed.__getitem__, needed.chances)
    return needed.rebuilt([*chances, *blind, *(as_quantity(nodes, nodes[key]) for key in tables)])
