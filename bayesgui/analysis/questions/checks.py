"""What to check next: how much each unobserved node would tell about a target."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.analysis.questions.at_step import only_at
from bayesgui.analysis.questions.chance import sum_of_others
from bayesgui.analysis.questions.on_grids import best_beliefs, beyond_noise, is_settled, twins
from bayesgui.analysis.questions.spread import Narrowing, narrowing
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference.decisions.order import comes_after, decisions_before, settled_chances, steered
from bayesgui.model import Evidence, Finding, Floats, Id, Nodes
from bayesgui.model.compile.excerpt import around
from bayesgui.model.evidence import kind_when_seen, known_states

# A belief that changes by less than this share of itself has not changed.
_NOISE = 1e-12


@dataclass(frozen=True)
class Checks:
    """The target's entropy, and its mutual information with each node that could be checked, in bits."""

    target: Id
    entropy: float
    bits: dict[Id, float]  # The most informative node comes first.

    def share(self, key: Id) -> float:
        """Return the share of the target's entropy that observing a node would remove."""
        return self.bits[key] / self.entropy if self.bits[key] else 0.0


def rank_checks(ask: WhatIf, evidence: Evidence, target: Id, step: int | None = None) -> Checks | Narrowing:
    """Return how much each unobserved node would tell about the target. Faults are left out.

    For a quantity, that is how far its spread would shrink. With a `step`, other steps' nodes are left out.
    The open decisions keep the policies that are best now.
    """
    nodes = ask.nodes
    beliefs = best_beliefs(ask, evidence)
    check_unknown(ask, evidence, target)
    excluded = {target, *nodes.faults, *known_states(evidence)}
    excluded.update(key for key in only_at(nodes, nodes.quantities, step) if is_settled(beliefs, key))
    candidates = [
        key for key in only_at(nodes, settled_chances(nodes, evidence), step) if key not in excluded
    ]
    if nodes[target].is_quantity:
        return narrowing(ask, evidence, target, candidates)
    if not nodes.is_hybrid:
        if target in steered(nodes, evidence):
            ask = WhatIf(ask.engine.decided(evidence, ask.progress), ask.progress)
        return _by_bits(ask, evidence, target, candidates)
    plain = twins(ask, evidence, [target], candidates)
    fine, coarse = (_by_bits(twin.ask, twin.frozen.evidence, target, candidates) for twin in plain)
    entropy = _entropy(beliefs.of(target))
    # Shares are extrapolated, since they are right even where the grids misjudge a rare state's chance.
    bits = {key: entropy * min(beyond_noise(fine.share(key), coarse.share(key)), 1.0) for key in candidates}
    return Checks(target, entropy, dict(sorted(bits.items(), key=lambda item: -item[1])))


def _by_bits(ask: WhatIf, evidence: Evidence, target: Id, candidates: list[Id]) -> Checks:
    """Rank the candidates in a plain network. One propagation for each state of the target serves all."""
    nodes = ask.nodes
    beliefs = ask(evidence)
    posterior = beliefs.of(target)
    if not candidates:
        return Checks(target, _entropy(posterior), {})

    # All the candidates' states lie end to end in one array.
    before = np.concatenate([beliefs.of(key) for key in candidates])
    terms = np.zeros(len(before))
    kind = kind_when_seen(evidence, target)
    for state in np.flatnonzero(posterior).tolist():
        given_state = ask({**evidence, target: Finding.of_state(nodes[target], state, kind)})
        after = np.concatenate([given_state.of(key) for key in candidates])
        terms += posterior[state] * divergence(after, before)
    starts = np.cumsum([0, *(len(nodes[key].states) for key in candidates[:-1])])
    bits = np.add.reduceat(terms, starts)
    ranked = {candidates[i]: float(bits[i]) for i in np.argsort(-bits, kind="stable")}
    return Checks(target, _entropy(posterior), ranked)


def check_unknown(ask: WhatIf, evidence: Evidence, target: Id) -> None:
    """Raise BayesError unless the target is a chance node whose state is not known."""
    if target in known_states(evidence):
        raise BayesError(f"{ask.nodes[target].label} is already known. Retract it, or choose another target.")
    ask.nodes[target].check_is_chance()


def about_held_policy(nodes: Nodes, evidence: Evidence, target: Id) -> str:
    """Return a sentence if an open decision affects the target, or else an empty text."""
    decisions = decisions_before(around(nodes, [target]), evidence, [target]) if nodes.decisions else []
    if not decisions:
        return ""
    return f"{comes_after(nodes, target, decisions)}, so these figures assume the choices that are best now."


def _entropy(belief: Floats) -> float:
    possible = belief[belief > 0]
    # The logarithm of a belief next to 1 is taken from what the other states hold.
    logs = np.where(possible > 0.5, np.log1p(-np.minimum(sum_of_others(possible), 0.5)), np.log(possible))
    return float(abs(possible @ logs)) / math.log(2)


def divergence(after: Floats, before: Floats) -> Floats:
    """Return each state's part of the relative entropy, in bits, as a ln(a / b) − a + b.

    No such part is negative, so the little that a rare target adds is not lost in a difference.
    """
    ratio = np.divide(after, before, out=np.ones(len(after)), where=before > 0)
    change = np.where(abs(ratio - 1) > _NOISE, ratio - 1, 0.0)
    small = change.clip(-1e-3, 1e-3)
    # For a small change the direct formula cancels, so its Taylor series is used.
    series = before * small**2 * (1 / 2 - small / 6 + small**2 / 12)
    direct = after * np.log(np.where(after > 0, ratio, 1.0)) - after + before
    return np.asarray(np.where(change == small, series, direct) / math.log(2))
