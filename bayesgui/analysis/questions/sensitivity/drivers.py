"""The uncertain causes of a target, by the share of its variance that each accounts for."""

import math

from bayesgui.analysis.questions.checks import check_unknown
from bayesgui.analysis.questions.on_grids import Twin, best_beliefs, twins
from bayesgui.analysis.questions.spread import shares_of_variance
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.formulas.tree import is_random
from bayesgui.inference.decisions.order import acting_dag
from bayesgui.model import Evidence, Formula, Id, Node, Nodes
from bayesgui.model.evidence import known_states


def drivers(ask: WhatIf, evidence: Evidence, target: Id, state: int | None) -> dict[Id, float]:
    """Return the share of a target's variance that each of its uncertain causes accounts for."""
    check_target_state(ask.nodes[target], state)
    curve = best_beliefs(ask, evidence).curve(target)
    check_unknown(ask, evidence, target)
    if state is None and curve is not None and not 0 < curve.sd < math.inf:
        raise BayesError(f"{ask.nodes[target].label} has no variance that could be shared out.")
    return drivers_on_twins(ask.nodes, evidence, twins(ask, evidence, [target]), target, state)


def drivers_on_twins(
    nodes: Nodes, evidence: Evidence, plain: tuple[Twin, Twin], target: Id, state: int | None
) -> dict[Id, float]:
    causes = acting_dag(nodes, evidence).ancestors([target]) - {target, *known_states(evidence)}
    # The twins lack whatever a decision sees but its policy ignores.
    causes &= plain[0].frozen.nodes.keys()
    sources = [key for key in nodes.chances if key in causes and _has_own_doubt(nodes[key])]
    return {key: share for key, share in shares_of_variance(plain, target, state, sources).items() if share}


def check_target_state(node: Node, state: int | None) -> None:
    if state is None and not node.is_quantity:
        raise BayesError(f"Say which state of “{node.name}” is the target.")
    if state is not None and node.is_quantity:
        raise BayesError(f"“{node.name}” is a quantity, so the target is its mean and not a state.")


def _has_own_doubt(node: Node) -> bool:
    """Return False for a formula that only passes on what its parents give it."""
    return not isinstance(node.definition, Formula) or any(map(is_random, node.definition.expressions))
