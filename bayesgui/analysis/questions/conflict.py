"""Whether the findings fit together, and which fits the others least."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from bayesgui.analysis.questions.at_step import nearest_to
from bayesgui.analysis.questions.left_out import chances_given_others
from bayesgui.analysis.questions.on_grids import best_beliefs
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.wording import is_whole
from bayesgui.model import Evidence, Finding, Floats, Id, Node, Nodes
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.evidence import intervened

# Findings that are this many times less likely together than if they were unrelated deserve a notice.
NOTABLE = 3.0
# With quantities, a smaller logarithm of a ratio is noise, and one with a larger error is not worth giving.
_NOISE = 0.01
_ROUGHEST = 0.3
# A likelier state needs no grids of its own.
_COMMON = 0.01
# In a model with time, the queries that leave out one finding each may cover this many nodes in all.
_MOST_NODES_QUERIED = 200_000
_MOST_QUANTITIES_QUERIED = 10_000
_FEWEST_WEIGHED = 3


class NotComparable(BayesError):
    """The findings on quantities have no measure of conflict."""


@dataclass(frozen=True)
class FindingFit:
    """A finding's probability by itself, and given all the others.

    For a quantity's value both are densities, of which only the ratio is free of the unit. It then has the
    `curves` that were expected, by itself and given the others.
    """

    alone: float
    given_others: float
    ratio: float
    curves: tuple[Curve, Curve] | None = None


@dataclass(frozen=True)
class Conflict:
    """How well the findings fit together: the `conflict_measure` of all, and the fit of each."""

    measure: float
    fits: dict[Id, FindingFit]  # The worst comes first.
    # So many findings of a long series have no fit. With quantities, the measure is then NaN.
    unweighed: int = 0

    @property
    def worst(self) -> list[Id]:
        """The finding that fits least, with any that tie; none unless the others make it less likely."""
        least = min((fit.ratio for fit in self.fits.values()), default=1.0)
        if least >= 1 - 1e-9:
            return []
        return [key for key, fit in self.fits.items() if fit.ratio <= least * (1 + 1e-9)]


def conflict_measure(ask: WhatIf, evidence: Evidence) -> float:
    """Return Jensen's measure: ln of the findings' own probabilities multiplied, over their joint one.

    Above 0, the findings are less likely together than apart.
    Raises ImpossibleEvidence if they cannot all hold.
    """
    observed = observed_nodes(ask.nodes, evidence)
    if ask.nodes.is_hybrid:
        return _measure_with_quantities(ask, evidence)
    priors = ask(_interventions(ask.nodes, evidence))
    probabilities = [_probability(priors.of(key), evidence[key]) for key in observed]
    if not all(probabilities):
        ask(evidence)  # This raises the error that names the finding, before a logarithm of 0 is taken.
    log_apart = math.fsum(map(math.log, probabilities))
    # The joint probability takes each likelihood as it was given, not scaled to a greatest weight of 1.
    log_scale = math.fsum(math.log(max(evidence[key].weights)) for key in observed)
    if len(observed) < 2:
        return 0.0
    return log_apart + log_scale - ask(evidence).log_evidence


def conflict(ask: WhatIf, evidence: Evidence, step: int | None = None) -> Conflict:
    """Return the measure of conflict, and how well each finding fits the others.

    Where a long series needs a query for each finding, it weighs those nearest to the `step` or the end.
    """
    nodes = ask.nodes
    observed = observed_nodes(nodes, evidence)
    weighed = affordable(nodes, observed, step)
    if nodes.is_hybrid:
        return _with_quantities(ask, evidence, weighed, len(observed) - len(weighed))
    measure = conflict_measure(ask, evidence)
    priors = ask(_interventions(nodes, evidence))
    beliefs = None
    if ask.engine.stepper and not nodes.decisions:
        beliefs = chances_given_others(ask, evidence, observed)
    if beliefs is None:
        beliefs = {key: ask(without(evidence, key)).of(key) for key in weighed}
    fits = {}
    for key, given_others in beliefs.items():
        alone, together = (_probability(belief, evidence[key]) for belief in (priors.of(key), given_others))
        fits[key] = FindingFit(alone, together, together / alone)
    return _worst_first(measure, fits, len(observed) - len(fits))


def affordable(nodes: Nodes, observed: list[Id], step: int | None) -> list[Id]:
    """Return the findings that can each be given a query of their own, in their order of arrival."""
    if not isinstance(nodes, Unrolled):
        return observed
    budget = _MOST_QUANTITIES_QUERIED if nodes.is_hybrid else _MOST_NODES_QUERIED
    most = max(budget // len(nodes), _FEWEST_WEIGHED)
    nearest = set(nearest_to(nodes, observed, nodes.steps if step is None else step, most))
    return [key for key in observed if key in nearest]


def without(evidence: Evidence, key: Id) -> Evidence:
    return {other: finding for other, finding in evidence.items() if other != key}


def _worst_first(measure: float, fits: dict[Id, FindingFit], unweighed: int) -> Conflict:
    # Rounding keeps findings that tie in their order of arrival.
    worst_first = sorted(fits, key=lambda key: float(f"{fits[key].ratio:.10g}"))
    return Conflict(measure, {key: fits[key] for key in worst_first}, unweighed)


def misfit(ask: WhatIf, evidence: Evidence) -> list[Id]:
    """Return the findings that fit least, if the conflict is large enough to deserve a notice."""
    observed = observed_nodes(ask.nodes, evidence)
    if ask.nodes.is_hybrid and affordable(ask.nodes, observed, None) != observed:
        return []
    if len(observed) > 1:
        with suppress(NotComparable):
            if conflict_measure(ask, evidence) > math.log(NOTABLE):
                found = conflict(ask, evidence)
                return [] if found.unweighed else found.worst
    return []


def _with_quantities(ask: WhatIf, evidence: Evidence, weighed: list[Id], unweighed: int) -> Conflict:
    """Return the conflict from the density of each set of findings. Raises NotComparable."""
    priors = best_beliefs(ask, _interventions(ask.nodes, evidence))
    fits = {}
    for key in weighed:
        others = without(evidence, key)
        log_alone = _log_alone(ask, evidence, key)
        log_given = _log_added(ask, others, evidence)
        # A likelihood is scaled to a greatest weight of 1.
        log_scale = math.log(max(evidence[key].weights))
        fits[key] = FindingFit(
            _exp(log_alone - log_scale),
            _exp(log_given - log_scale),
            _exp(_beyond_noise(log_given - log_alone)),
            _expected_curves(ask.nodes[key], evidence[key], priors, best_beliefs(ask, others)),
        )
    measure = math.nan if unweighed else _measure_with_quantities(ask, evidence)
    return _worst_first(measure, fits, unweighed)


def _measure_with_quantities(ask: WhatIf, evidence: Evidence) -> float:
    """Each density is once above the line and once below it, so the units cancel."""
    log_together = _log_added(ask, _interventions(ask.nodes, evidence), evidence)
    log_apart = sum(_log_alone(ask, evidence, key) for key in observed_nodes(ask.nodes, evidence))
    return _beyond_noise(log_apart - log_together)


def _log_alone(ask: WhatIf, evidence: Evidence, key: Id) -> float:
    """Return the logarithm of one finding's probability or density, under the interventions alone."""
    forced = _interventions(ask.nodes, evidence)
    if ask.nodes[key].definition.has_table:
        probability = float(best_beliefs(ask, forced).of(key) @ evidence[key].weights)
        if probability > _COMMON:
            return math.log(probability)
    return _log_added(ask, forced, {**forced, key: evidence[key]})


def _log_added(ask: WhatIf, before: Evidence, after: Evidence) -> float:
    """Return the logarithm of the probability or density of the findings that are new."""
    answers = [best_beliefs(ask, after), best_beliefs(ask, before)]
    if any(math.isnan(beliefs.log_evidence) or beliefs.log_evidence_error > _ROUGHEST for beliefs in answers):
        raise NotComparable("How likely these findings are is known too roughly for them to be compared.")
    return answers[0].log_evidence - answers[1].log_evidence


def _expected_curves(
    node: Node, finding: Finding, priors: Beliefs, others: Beliefs
) -> tuple[Curve, Curve] | None:
    """Return a quantity's curve without its observed value, by itself and given the other findings."""
    if not node.is_quantity or finding.value is None:
        return None
    alone, given_others = priors.curve(node.id), others.curve(node.id)
    assert alone is not None and given_others is not None
    is_spike = [
        is_whole(curve) or np.isclose(curve.spikes[0], finding.value, rtol=1e-6, atol=0).any()
        for curve in (alone, given_others)
    ]
    if is_spike[0] != is_spike[1] and not is_whole(alone):
        # One side would be a probability and the other a density.
        raise NotComparable(
            f"The other findings decide whether {node.label} has this very value, so its fit cannot be "
            "measured. Retract one of them."
        )
    return alone, given_others


def _beyond_noise(logarithm: float) -> float:
    return logarithm if abs(logarithm) > _NOISE else 0.0


def _exp(logarithm: float) -> float:
    return math.exp(min(logarithm, 700.0))


def observed_nodes(nodes: Nodes, evidence: Evidence) -> list[Id]:
    """Return the nodes whose findings were seen, and not forced or chosen."""
    interventions = _interventions(nodes, evidence)
    return [key for key in evidence if key not in interventions]


def _interventions(nodes: Nodes, evidence: Evidence) -> Evidence:
    """Return the interventions and the choices made, which stay in force throughout."""
    forced = intervened(evidence)
    decisions = set(nodes.decisions)
    return {key: finding for key, finding in evidence.items() if key in forced or key in decisions}


def _probability(belief: Floats, finding: Finding) -> float:
    """Return the probability of one finding. A likelihood is scaled to a greatest weight of 1."""
    weights = np.array(finding.weights)
    return float(belief @ (weights / weights.max()))
