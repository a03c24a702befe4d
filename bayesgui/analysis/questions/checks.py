"""What to check next: how much each unobserved node would tell about a target."""

from dataclasses import dataclass

import numpy as np

from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference.decisions.order import check_settled, settled_chances
from bayesgui.model import Evidence, Finding, Floats, Id
from bayesgui.model.evidence import known_states

# Less information than this, in bits, is rounding.
_NONE = 1e-14


@dataclass(frozen=True)
class Checks:
    target: Id
    entropy: float  # of the target, in bits
    bits: dict[Id, float]  # mutual information with the target, the most first


def rank_checks(ask: WhatIf, evidence: Evidence, target: Id) -> Checks:
    """One propagation for each state of the target serves every node."""
    nodes, now = ask.nodes, ask(evidence)
    check_unknown(ask, evidence, target)
    barred = {target, *known_states(evidence)}
    keys = [key for key in settled_chances(nodes, evidence) if key not in barred]
    belief = now.of(target)
    if not keys:
        return Checks(target, _entropy(belief), {})
    before = np.concatenate([now.of(key) for key in keys])
    terms = np.zeros(len(before))
    for state in np.flatnonzero(belief).tolist():
        given = ask({**evidence, target: Finding.of_state(nodes[target], state)})
        after = np.concatenate([given.of(key) for key in keys])
        possible = after > 0
        terms[possible] += belief[state] * after[possible] * np.log2(after[possible] / before[possible])
    bits = np.add.reduceat(terms, np.cumsum([0, *(len(nodes[key].states) for key in keys[:-1])]))
    bits[bits < _NONE] = 0
    return Checks(
        target, _entropy(belief), {keys[i]: float(bits[i]) for i in np.argsort(-bits, kind="stable")}
    )


def check_unknown(ask: WhatIf, evidence: Evidence, target: Id) -> None:
    if target in known_states(evidence):
        raise BayesError(f"{ask.nodes[target].label} is already known. Retract it, or choose another target.")
    check_settled(ask.nodes, evidence, [target])


def _entropy(belief: Floats) -> float:
    possible = belief[belief > 0]
    return float(abs(possible @ np.log2(possible)))
