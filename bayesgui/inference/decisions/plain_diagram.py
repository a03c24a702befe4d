"""Any solved diagram as one of plain tables, in which its policies can be followed situation by situation."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.decisions.as_chance import views_of
from bayesgui.inference.decisions.expectation import Expectations
from bayesgui.inference.decisions.hybrid import HybridDiagram
from bayesgui.inference.decisions.strategy import Cuts, Policies, Strategy
from bayesgui.inference.engine import Engine
from bayesgui.inference.quantities.solution import BeyondIntervals, Impossible
from bayesgui.inference.time.quantities.deciding import FirstDecisions
from bayesgui.inference.time.quantities.passing import most_unrolled_steps
from bayesgui.inference.time.quantities.rules import Unsuited
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats, Id, Nodes, Table
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.progress import Progress


@dataclass(frozen=True)
class PlainDiagram:
    """A diagram of tables, with the best policies in it.

    Where a policy cuts a quantity, it is given a hidden node that has those intervals as its states.
    `views` has the quantity and the cuts that each such node stands for.
    """

    nodes: Nodes
    expectations: Expectations
    policies: Policies
    views: Mapping[Id, tuple[Id, Cuts]] = field(default_factory=dict)

    def table(self, keys: tuple[Id, ...], policies: Policies, progress: Progress) -> tuple[Floats, Floats]:
        """Return two tables over these nodes: the expected total utility, and ln P(states, evidence).

        A decision that has none of these policies is made blindly. An impossible cell is worth NaN.
        """
        worth, _, log_chances = self.expectations.table(
            keys, self.nodes.utility_weights(), policies, progress
        )
        return worth, log_chances


def plain_diagram(engine: Engine, evidence: Evidence, strategy: Strategy, progress: Progress) -> PlainDiagram:
    """Return the plain diagram for a strategy that the engine found. Raises BayesError if there is none."""
    nodes = engine.nodes
    policies = dict(strategy.policies)
    if isinstance(nodes, Unrolled):
        if not any(policy.cuts for policy in policies.values()):
            with suppress(Unsuited):
                small, choices = FirstDecisions(nodes, evidence).without_time(progress)
                if all(key in small for policy in policies.values() for key in policy.given):
                    return PlainDiagram(small, Expectations(small, Variables(small), choices), policies)
        if nodes.steps > most_unrolled_steps(nodes):
            raise BayesError("With so many steps, the policy cannot be followed situation by situation.")
    if nodes.is_hybrid:
        return _on_grids(nodes, evidence, policies, progress)
    return PlainDiagram(nodes, Expectations(nodes, engine.variables, evidence), policies)


def _on_grids(nodes: Nodes, evidence: Evidence, policies: Policies, progress: Progress) -> PlainDiagram:
    """Return a diagram with quantities on its fine grids."""
    try:
        diagram = HybridDiagram(nodes, evidence, progress)
    except Impossible:
        raise BeyondIntervals from None
    diagram.pin_thresholds()
    frozen, _ = diagram.twins()
    hidden = []
    views = {}
    on_views = {}
    for key, policy in policies.items():
        own, given = views_of(nodes, policy)
        for quantity, view in own.items():
            cuts = policy.cuts[quantity]
            members = np.eye(len(cuts.spans))[cuts.bands.state_of(frozen.grids[quantity].middles)]
            hidden.append(replace(view, definition=Table(members)))
            views[view.id] = quantity, cuts
        on_views[key] = replace(policy, given=given, cuts={})
    plain = frozen.nodes.updated(*hidden)
    return PlainDiagram(plain, Expectations(plain, Variables(plain), frozen.evidence), on_views, views)
