"""A policy's table in the figures of the cards, which count every utility."""

from dataclasses import replace

import numpy as np

from bayesgui.inference import Engine
from bayesgui.inference.decisions.plain_diagram import plain_diagram
from bayesgui.inference.decisions.strategy import Policy, Strategy
from bayesgui.model import Evidence, Id, Nodes
from bayesgui.progress import Progress


def with_total_utilities(
    engine: Engine, evidence: Evidence, strategy: Strategy, decision: Id, progress: Progress
) -> Policy:
    """Return a decision's policy, with the expected total of all the utilities for each row and option.

    The other decisions follow their policies. In a row that those never lead to, the decisions that the row
    names are as it says. If it takes still others to get there, those are made blindly.
    """
    nodes = engine.nodes
    policy = strategy.policies[decision]
    if not policy.given:
        return replace(policy, utilities=strategy.options[decision])
    if not leaves_some_out(nodes, policy):
        return policy
    diagram = plain_diagram(engine, evidence, strategy, progress)
    given = diagram.policies[decision].given
    totals = np.full(policy.utilities.shape, np.nan)
    is_possible = ~np.isnan(policy.utilities)
    for blind in ((), given, nodes.remembering.ancestors([decision])):
        missing = is_possible & np.isnan(totals)
        if not missing.any():
            break
        others = {key: other for key, other in diagram.policies.items() if key not in {decision, *blind}}
        worth, _ = diagram.table((*given, decision), others, progress)
        totals = np.where(missing, worth, totals)
    return replace(policy, utilities=totals)


def leaves_some_out(nodes: Nodes, policy: Policy) -> bool:
    """Return True if some utility table counts that the policy's numbers do not include."""
    # The weights take long to find for many steps, and are not needed where every utility is at stake.
    return len(policy.at_stake) < len(nodes.utilities) and len(policy.at_stake) < len(nodes.utility_weights())
