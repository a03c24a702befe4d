"""How much of a target's variance each other node accounts for, in a network with quantities.

A node's share is Var(E[target | node]) / Var(target). One propagation gives it for every node. Unlike the
mutual information of a quantity with its own formula, it does not grow as the intervals get finer.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui.analysis.questions.on_grids import Scale, Twin, best_beliefs, is_settled, twins
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.model import Evidence, Finding, Id
from bayesgui.model.compile.unrolled import Unrolled

# A smaller share of the variance cannot be told from none.
_LEAST_SHARE = 1e-5
# Up to so many candidates may each take a query of their own.
_MOST_SUPPOSED = 200


@dataclass(frozen=True)
class Narrowing:
    """A quantity's curve, and the sd that it would have left after each check.

    That is the root of the mean variance over the check's results.
    """

    target: Id
    curve: Curve
    left: dict[Id, float]  # The node that leaves the least comes first.

    def shrinkage(self, key: Id) -> float:
        """Return how much a check would take off the sd, in the quantity's unit."""
        return self.curve.sd - self.left[key]


def narrowing(ask: WhatIf, evidence: Evidence, target: Id, candidates: Sequence[Id]) -> Narrowing:
    """Return how far each candidate would narrow a quantity. Raises BayesError if it has no sd to narrow."""
    beliefs = best_beliefs(ask, evidence)
    curve = beliefs.curve(target)
    assert curve is not None
    label = ask.nodes[target].label
    if is_settled(beliefs, target):
        raise BayesError(f"{label} has just one possible value, so there is nothing to learn about it.")
    if not math.isfinite(curve.sd):
        raise BayesError(
            f"The tails of {label} are too heavy for it to have an sd that a check could shrink."
        )
    if _is_normal_in_time(beliefs, evidence) and len(candidates) <= _MOST_SUPPOSED:
        return Narrowing(target, curve, _sds_left(ask, evidence, target, candidates))
    shares = shares_of_variance(twins(ask, evidence, [target], candidates), target, None, candidates)
    return Narrowing(target, curve, {key: curve.sd * math.sqrt(1 - share) for key, share in shares.items()})


def _is_normal_in_time(beliefs: Beliefs, evidence: Evidence) -> bool:
    """Return True for a model with time whose nodes are all jointly normal, given the evidence."""
    nodes = beliefs.nodes
    if not (isinstance(nodes, Unrolled) and beliefs.exact):
        return False
    has_ranges = any(finding.between for finding in evidence.values())
    return not has_ranges and all(node.is_quantity for node in nodes.drawn.values())


def _sds_left(ask: WhatIf, evidence: Evidence, target: Id, candidates: Sequence[Id]) -> dict[Id, float]:
    """Return the target's sd once each candidate is known. Among normal nodes, any value leaves the same."""
    beliefs = ask(evidence)
    left = {}
    for key in candidates:
        expected = beliefs.curve(key)
        assert expected is not None
        supposed = {**evidence, key: Finding.of_value(ask.nodes[key], expected.mean)}
        curve = ask.engine.infer(supposed, ask.progress).curve(target)
        now = beliefs.curve(target)
        assert curve is not None and now is not None
        left[key] = curve.sd if curve.sd < now.sd * (1 - 1e-9) else now.sd
    return dict(sorted(left.items(), key=lambda item: item[1]))


def shares_of_variance(
    plain: tuple[Twin, Twin], target: Id, state: int | None, keys: Sequence[Id]
) -> dict[Id, float]:
    """Return each node's share of the variance of a quantity, or of whether a state holds, the most first."""
    fine, coarse = (_shares(twin, target, state, keys) for twin in plain)
    shares = {key: _within_bounds(Estimate.between(fine[key], coarse[key])) for key in keys}
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def _shares(twin: Twin, target: Id, state: int | None, keys: Sequence[Id]) -> dict[Id, float]:
    if state is None:
        grid = twin.frozen.grids[target]
        scale = Scale.of(twin, target)
        heights = scale.height_of(grid.middles).clip(0, 1)
        within_cells = grid.variances / (scale.high - scale.low) ** 2
    else:
        heights = np.eye(len(twin.frozen.nodes[target].states))[state]
        within_cells = np.zeros(len(heights))
    gauged, gauge = twin.with_gauge(target, heights)
    before = gauged.beliefs
    mean = float(before.of(gauge.id)[0])
    variance = float(before.of(target) @ ((heights - mean) ** 2 + within_cells))
    if not variance or not mean:
        return dict.fromkeys(keys, 0.0)
    after = gauged.ask({**gauged.frozen.evidence, gauge.id: Finding.of_state(gauge, 0)})
    shares = {}
    for key in keys:
        is_possible = before.of(key) > 0
        chances = before.of(key)[is_possible]
        # By Bayes' rule, this is the gauge's mean in each of the node's states.
        means = mean * after.of(key)[is_possible] / chances
        shares[key] = float(chances @ (means - mean) ** 2) / variance
    return shares


def _within_bounds(share: Estimate) -> float:
    """Return the share, or else 0 or 1 if it cannot be told from that."""
    if share.value <= max(share.error, _LEAST_SHARE):
        return 0.0
    return 1.0 if 1 - share.value <= max(share.error / 2, _LEAST_SHARE) else share.value
