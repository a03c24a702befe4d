"""What speaks for a state and what against it, among all the findings of a case."""

from typing import NamedTuple

from bayesgui.analysis.movement import Statement
from bayesgui.analysis.questions.conflict import affordable, observed_nodes, without
from bayesgui.analysis.shift import Shift
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Evidence, Id


class Grounds(NamedTuple):
    """How a belief moves with all the findings `together`, and with `each` when it is added to the others.

    The finding that adds most comes first. In a long series, `each` has only those nearest in time.
    """

    together: Shift
    each: dict[Id, Shift]
    finding_count: int


def grounds_of(ask: WhatIf, evidence: Evidence, subject: Statement, step: int = 0) -> Grounds:
    """Return the grounds for a belief. Interventions and choices stay in force throughout."""
    observed = observed_nodes(ask.nodes, evidence)
    forced = {key: evidence[key] for key in evidence.keys() - observed}
    shifts = {
        key: ask.shift(without(evidence, key), evidence, subject)
        for key in affordable(ask.nodes, observed, step)
    }
    in_order = sorted(shifts, key=lambda key: -shifts[key].change)
    together = ask.shift(forced, evidence, subject)
    return Grounds(together, {key: shifts[key] for key in in_order}, len(observed))
