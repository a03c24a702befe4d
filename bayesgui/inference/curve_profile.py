"""The risk profile of a diagram with quantities, or with many steps. The total becomes one more quantity."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formulas.special import special
from bayesgui.formulas.tree import Call, Expression, Input, Number, call, is_random
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.decisions.by_trial import as_quantity
from bayesgui.inference.decisions.profiles.merging import MOST_TOTALS, Totals, merged
from bayesgui.inference.decisions.profiles.profile import RiskProfile
from bayesgui.inference.decisions.strategy import Policy
from bayesgui.inference.engine import Engine
from bayesgui.inference.quantities.compiler import compiled
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.frozen import bearing_on
from bayesgui.inference.time.quantities.answer import StepAnswer
from bayesgui.inference.time.quantities.deciding import following
from bayesgui.inference.time.quantities.rules import Unsuited
from bayesgui.inference.time.quantities.solver import StepSolver
from bayesgui.model import Evidence, Finding, Floats, Formula, Id, Network, Node, Nodes, Quantity, Timing
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.constants import with_weights_entered
from bayesgui.model.definitions.quantity import UNCUT, UNCUT_STATES
from bayesgui.progress import Progress
from bayesgui.wording import unused_name

_MOST_ROUNDS = 3
# A curve is cut at the quantiles of these normal scores, and then each part into equal slices.
_SCORES = np.linspace(-5.5, 5.5, 23)
_SLICES_OF_A_PART = 32


def curve_profile(
    engine: Engine, evidence: Evidence, policies: Mapping[Id, Policy], refines: bool, progress: Progress
) -> RiskProfile:
    """Return the profile from the flat nodes, under the best policies. `refines` improves a rough curve."""
    nodes = engine.nodes
    weights = nodes.utility_weights()
    total = _total_of(nodes, weights)
    payoffs = [as_quantity(nodes, nodes[key]) for key in weights]
    decided = engine.decided(evidence, progress).nodes.updated(*payoffs, total)
    evidence = {**evidence, **_fixed_choices(nodes, policies)}
    summing = Engine(Network(bearing_on(decided, evidence, [total.id])))
    beliefs = summing.infer(evidence, progress)
    for _ in range(_MOST_ROUNDS):
        if not (refines and _curve_in(beliefs, total).is_rough and beliefs.approximation):
            break
        beliefs = beliefs.approximation.refine(progress)
    curve = _curve_in(beliefs, total)
    if not _has_draws(summing.nodes):
        return _profile_of(curve, may_be_exact=beliefs.is_precise)
    # An option such as doing nothing may leave no draw in the total.
    is_settled = not curve.spread and total.id in compiled(summing.nodes, summing.variables, evidence).known
    return _profile_of(curve, may_be_exact=is_settled)


def _fixed_choices(nodes: Nodes, policies: Mapping[Id, Policy]) -> Evidence:
    """Return a finding for each decision whose policy always takes the same option."""
    choices = {}
    for key, policy in policies.items():
        taken = np.flatnonzero(policy.choices.reshape(-1, len(nodes[key].states)).any(axis=0))
        if len(taken) == 1:
            choices[key] = Finding.of_state(nodes[key], int(taken[0]))
    return choices


def stepped_profile(
    nodes: Unrolled, evidence: Evidence, policies: Mapping[Id, Policy], progress: Progress
) -> RiskProfile:
    """Return the profile of a time model by passing through its steps. Raises Unsuited."""
    drawn = with_weights_entered(nodes.drawn, evidence)
    if any(policy.cuts for policy in policies.values()):
        raise Unsuited(drawn.decisions[0])
    for key in drawn.utilities:
        _check_sums_within_a_step(drawn, key)
    weights = drawn.utility_weights()
    total = replace(_total_of(drawn, weights), timing=Timing.END)
    chance_nodes = following(drawn, policies)
    payoffs = [as_quantity(drawn, stage) for key in weights for stage in drawn.stages(key)]
    others = [node for key, node in chance_nodes.items() if key not in drawn.utilities]
    summing = chance_nodes.rebuilt([*others, *payoffs, total])
    answer = StepAnswer(Unrolled(summing), StepSolver(summing, evidence, progress), evidence, list(summing))
    if answer.unsolved:
        raise Unsuited(total.id)
    curve = _curve_in(answer.beliefs(None), total)
    # A pass leaves out totals whose chance is negligible, so it does not know the worst for certain.
    return _profile_of(curve, may_be_exact=False)


def _curve_in(beliefs: Beliefs, quantity: Node) -> Curve:
    assert beliefs.hybrid is not None
    return beliefs.hybrid.curves[quantity.id]


def _check_sums_within_a_step(drawn: Nodes, key: Id) -> None:
    """Raise Unsuited if a utility is a sum whose terms differ from step to step."""
    node = drawn[key]
    is_sum = any(stage.definition.sums_utilities for stage in drawn.stages(key))
    if is_sum and (node.later or any(drawn[parent].timing is not node.timing for parent in node.parents)):
        raise Unsuited(key)


def _total_of(nodes: Nodes, weights: Mapping[Id, float]) -> Node:
    """Return a quantity that adds these utilities up, each over all its steps if it has them."""
    terms: list[Expression] = []
    for axis, (key, weight) in enumerate(weights.items()):
        term: Expression = Input(axis)
        if nodes.has_time and nodes[key].is_in_time:
            term = call("discounted", term)
        terms.append(term if weight == 1 else call("*", Number(weight), term))
    formula = Call("+", tuple(terms)) if len(terms) > 1 else terms[0]
    definition = Quantity((UNCUT,) * (len(terms) + 1), (formula,))
    name = unused_name("Total utility", nodes.by_name)
    return Node(name, UNCUT_STATES, tuple(weights), definition, spans=UNCUT.spans)


def _has_draws(nodes: Nodes) -> bool:
    """Return True if some formula draws a random number."""
    formulas = [node.definition for node in nodes.values() if isinstance(node.definition, Formula)]
    return any(is_random(expression) for formula in formulas for expression in formula.expressions)


def _profile_of(curve: Curve, may_be_exact: bool) -> RiskProfile:
    """Return a curve as a list of totals. It is exact if it may be, and is made only of spikes."""
    if not math.isfinite(curve.mean):
        raise BayesError("The tails of the total utility are too heavy for it to have a risk profile.")
    values, chances = curve.spikes
    is_all_spikes = abs(chances.sum() - 1) < 1e-12
    if not is_all_spikes:
        values, chances = _with_slices(curve)
    zero = np.zeros(())
    with np.errstate(all="ignore"):
        listed = merged(Totals(values, chances / chances.sum(), abs(values), zero, zero, zero), MOST_TOTALS)
    is_possible = listed.chances > 0
    totals = np.array([float(f"{total:.13g}") for total in listed.values[is_possible].tolist()])
    chances = listed.chances[is_possible]
    is_binned = not is_all_spikes or bool(listed.lost_variance)
    if may_be_exact and not is_binned and curve.error <= 1e-12 * abs(totals).max():
        return RiskProfile(totals, chances, float(totals[0]), float(totals[-1]))
    return RiskProfile(totals, chances, None, None, is_binned, curve.error, curve)


def _with_slices(curve: Curve) -> tuple[Floats, Floats]:
    """Return a curve's spikes, and the rest of it in thin slices that are shifted to give its mean."""
    spikes, spike_chances = curve.spikes
    # Quantiles are slow to find in a mixture, so only a few are asked for.
    cuts = curve.quantiles(special().ndtr(_SCORES))
    even = np.linspace(cuts[:-1], cuts[1:], _SLICES_OF_A_PART + 1).ravel()
    edges = np.unique(np.concatenate([even, spikes[np.argsort(-spike_chances)[:MOST_TOTALS]]]))
    in_spikes = np.bincount(np.searchsorted(edges, spikes), spike_chances, len(edges) + 1)
    chances = np.diff(curve.at_most(edges)) - in_spikes[1:-1]
    is_real = chances > 1e-13
    if not is_real.any():
        return spikes, spike_chances
    middles = ((edges[:-1] + edges[1:]) / 2)[is_real]
    chances = chances[is_real] * (1 - spike_chances.sum()) / chances[is_real].sum()
    shift = (curve.mean - spikes @ spike_chances - middles @ chances) / chances.sum()
    # Where the slices hold next to nothing, the mean's own error would throw them far off.
    if abs(shift) <= 0.05 * curve.spread:
        middles = middles + shift
    return np.concatenate([spikes, middles]), np.concatenate([spike_chances, chances])
