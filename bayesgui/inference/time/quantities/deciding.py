"""Decisions that are made before the first step.

One pass through the steps gives the expected utility of each combination of what they know and choose. A
small diagram without time then has the same best strategy.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.graph.dag import Dag, search
from bayesgui.inference.decisions.expectation import rounded
from bayesgui.inference.decisions.order import check_settled, open_decisions
from bayesgui.inference.decisions.solver import Solver
from bayesgui.inference.decisions.strategy import Policy, Strategy
from bayesgui.inference.time.quantities.known import Known
from bayesgui.inference.time.quantities.rules import Rules, Unsuited
from bayesgui.inference.time.quantities.solver import StepSolver
from bayesgui.inference.time.quantities.utilities import Worth, by_flat_id, worth_of
from bayesgui.inference.variables import Variables
from bayesgui.model import (
    Decision,
    Evidence,
    Finding,
    Floats,
    Id,
    Node,
    Nodes,
    Table,
    Timing,
    Utility,
)
from bayesgui.model.blanks import as_even_root
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.constants import with_weights_entered
from bayesgui.model.evidence import after_cuts, intervened, kind_when_seen, known_states
from bayesgui.model.limits import MAX_CELL_VALUE
from bayesgui.model.node import UTILITY_STATES
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress, part_of

MOST_SITUATIONS = 500
# A situation is a state of each decision, and of each node that one sees.
States = tuple[int, ...]


def following(drawn: Nodes, policies: Mapping[Id, Policy]) -> Nodes:
    """Return the nodes with each decision as a chance node. One without a policy is made blindly."""
    made = []
    for key in drawn.decisions:
        node = drawn[key]
        if node.timing is not Timing.OUTSIDE:
            raise Unsuited(key)
        if key in policies:
            made.append(replace(node, parents=policies[key].given, definition=Table(policies[key].choices)))
        else:
            made.append(as_even_root(node))
    return drawn.updated(*made) if made else drawn


class FirstDecisions:
    """Solves the decisions under one set of findings. Raises Unsuited, Impossible or TooEarly.

    `peek` is a node outside time or at step 0, and a decision that gets to see it although no arc says so.
    """

    def __init__(self, nodes: Unrolled, evidence: Evidence, peek: tuple[Id, Id] | None = None) -> None:
        if nodes.risk_tolerance is not None:
            raise Unsuited(None)  # A pass gives only means.
        self._nodes = nodes
        self._drawn = drawn = nodes.drawn
        self._blind = following(with_weights_entered(drawn, evidence), {})
        self._open = open_decisions(drawn, evidence)
        # These are the arcs at the first step, with those from all that each decision knows.
        self._parents = {key: node.parents for key, node in drawn.items()}
        self._parents |= {key: drawn.remembering.parents[key] for key in drawn.decisions}
        if peek:
            seen, decision = peek
            self._parents[decision] = tuple(dict.fromkeys((*self._parents[decision], seen)))
        # Once a decision's outcome is seen, its other options are gone.
        self._final = self._with_outcomes_seen(evidence)
        free = [key for key in drawn.decisions if key not in self._final]
        self._choices = {key: evidence[key] for key in free if key in evidence}
        self._evidence = {key: finding for key, finding in evidence.items() if key not in self._choices}
        members = {*free, *self._unsettled_knowledge()}
        self._members = [key for key in Dag(self._parents).order if key in members]
        self._shape = [len(drawn[key].states) for key in self._members]
        if math.prod(self._shape) > MOST_SITUATIONS:
            raise Unsuited(free[0])

    def strategy(self, progress: Progress) -> Strategy:
        """Return the best policies, and what they are worth: in all, by utility node, and by option."""
        chances = self._chances(progress)
        situations = self._situations(chances, progress)
        diagram = self._diagram(chances, self._totals(situations))
        solver = Solver(diagram, Variables(diagram), self._choices)
        strategy = solver.strategy(solver.policies(progress), progress)
        # The numbers are those of all the utilities together.
        at_stake = tuple(self._nodes.utilities)
        policies = {key: replace(policy, at_stake=at_stake) for key, policy in strategy.policies.items()}
        options = dict(strategy.options)
        for key in self._final:
            options[key] = np.where(self._evidence[key].weights, strategy.expected_utility, np.nan)
        utilities = by_flat_id(self._expected(situations, chances, policies))
        error = max(worth.error for worth in situations.values())
        return replace(strategy, policies=policies, options=options, utilities=utilities, error=error)

    def without_time(self, progress: Progress) -> tuple[Nodes, Evidence]:
        """Return the small diagram that has the same best strategy, and the findings on its decisions."""
        chances = self._chances(progress)
        return self._diagram(chances, self._totals(self._situations(chances, progress))), self._choices

    def _with_outcomes_seen(self, evidence: Evidence) -> set[Id]:
        """Return the decisions that lead to an observation. Raise TooEarly if one of them is still open."""
        drawn = self._drawn
        observed = evidence.keys() - intervened(evidence) - set(drawn.decisions)
        parents = {key: list(map(drawn_id, node.all_parents)) for key, node in drawn.items()}
        if search(set(map(drawn_id, observed)), parents).keys().isdisjoint(drawn.decisions):
            return set()
        if self._open:
            check_settled(self._nodes, evidence, (key for key in evidence if key in observed))
        return after_cuts(self._nodes.dag, evidence).ancestors(observed).intersection(drawn.decisions)

    def _unsettled_knowledge(self) -> set[Id]:
        """Return the chance nodes that the open decisions see, and that the findings leave open."""
        drawn = self._drawn
        seen = {parent for key in self._open for parent in self._parents[key]}
        quantities = seen.intersection(drawn.quantities)
        if quantities:
            known = Known(Rules(self._blind), self._evidence)
            for key in quantities:
                if not known.is_settled(key, range(1)):
                    raise Unsuited(key)
        return seen - quantities - known_states(self._evidence).keys()

    def _chances(self, progress: Progress) -> Floats:
        """Return the chance of each situation, were the decisions made blindly."""
        if all(key in self._drawn.decisions for key in self._members):
            return np.ones(self._shape)
        joint = StepSolver(self._blind, self._evidence, progress, linked=self._members).joint
        return np.asarray(joint.reshape(self._shape))

    def _situations(self, chances: Floats, progress: Progress) -> dict[States, Worth]:
        """Return the expected utilities in each possible situation."""
        possible = [tuple(states) for states in np.argwhere(chances > 0).tolist()]
        situations = {}
        for turn, states in enumerate(possible):
            evidence = dict(self._evidence)
            for key, state in zip(self._members, states, strict=True):
                evidence[key] = Finding.of_state(self._drawn[key], state, kind_when_seen(evidence, key))
            situations[states] = worth_of(
                StepSolver(self._blind, evidence, part_of(progress, turn, len(possible)))
            )
        return situations

    def _expected(
        self, situations: Mapping[States, Worth], chances: Floats, policies: Mapping[Id, Policy]
    ) -> dict[Id, Floats]:
        """Return each utility's expected values, weighing the situations by the policies."""
        weights = []
        for states in situations:
            case = dict(zip(self._members, states, strict=True))
            weight = chances[states]
            for key, policy in policies.items():
                weight *= policy.choices[tuple(case[member] for member in (*policy.given, key))]
            for key in self._choices.keys() - policies.keys():
                weight *= self._choices[key].weights[case[key]]
            weights.append(weight)
        shares = np.array(weights) / sum(weights)
        expected = {}
        for key in self._drawn.utilities:
            values = np.array([worth.by_copy[key] for worth in situations.values()])
            expected[key] = rounded(shares @ values, shares @ abs(values))
        return expected

    def _totals(self, situations: Mapping[States, Worth]) -> Floats:
        """Return the table of the situations' expected utilities, with 0 for an impossible one."""
        worth = np.zeros(self._shape)
        for states, found in situations.items():
            worth[states] = found.total
        if abs(worth).max() > MAX_CELL_VALUE:
            raise BayesError(
                "The expected utility is too large to work with. Give the utilities in a larger unit."
            )
        return worth

    def _diagram(self, chances: Floats, worth: Floats) -> Nodes:
        """Return the diagram of the members alone, in which each chance node depends on all before it."""
        drawn = self._drawn
        nodes = []
        for place, key in enumerate(self._members):
            node = Node(str(key), drawn[key].states, definition=Table.uniform([self._shape[place]]), id=key)
            if key in drawn.decisions:
                known = self._parents[key] if key in self._open else ()
                parents = tuple(parent for parent in known if parent in self._members)
                shape = [len(drawn[member].states) for member in (*parents, key)]
                nodes.append(replace(node, parents=parents, definition=Decision(shape)))
            else:
                rows = chances.sum(axis=tuple(range(place + 1, chances.ndim)))
                rows = np.where(rows.any(axis=-1, keepdims=True), rows, 1.0)
                table = Table(rows / rows.sum(axis=-1, keepdims=True))
                nodes.append(replace(node, parents=tuple(self._members[:place]), definition=table))
        nodes.append(Node("total", UTILITY_STATES, tuple(self._members), Utility(worth[..., None])))
        return Nodes(nodes, **drawn.decision_rules)
