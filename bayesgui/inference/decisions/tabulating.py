"""A diagram with formulas as one of tables alone, where the only quantities that matter are constants."""

from typing import NamedTuple

from bayesgui.inference.decisions.products import with_products_as_chains
from bayesgui.inference.quantities.frozen import bearing_on
from bayesgui.model import Evidence, Nodes
from bayesgui.model.constants import with_constants_entered
from bayesgui.model.criteria import with_criteria_spelled_out


class Tabulated(NamedTuple):
    """Flat nodes that all have tables, and the findings on them."""

    nodes: Nodes
    evidence: Evidence


def tabulated(nodes: Nodes, evidence: Evidence, means_suffice: bool = False) -> Tabulated | None:
    """Return the decisions, the utilities and all that bears on them as tables, or None if that fails.

    If `means_suffice`, a large product of utilities is given hidden nodes, which keep only its mean.
    """
    wanted = [*nodes.utilities, *nodes.decisions]
    needed = bearing_on(nodes, evidence, wanted)
    if not needed.is_hybrid:
        return Tabulated(needed, evidence)
    entered = with_constants_entered(needed, evidence)
    observed = {key: finding for key, finding in evidence.items() if not nodes[key].is_constant}
    if means_suffice:
        entered = with_products_as_chains(entered)
    plain = bearing_on(with_criteria_spelled_out(entered), observed, wanted)
    return None if plain.is_hybrid else Tabulated(plain, observed)
