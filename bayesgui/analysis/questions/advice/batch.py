"""Solving many variants of any plain diagram at once.

A hidden node has a state for each variant. It is a parent of the tables that differ, and every decision sees
it, so the best policy of that one diagram holds the best policy of each variant.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayesgui.analysis.questions.advice.choices import Choice, Outcomes, outcomes_of
from bayesgui.inference.decisions.expectation import Expectations
from bayesgui.inference.decisions.solver import Solver
from bayesgui.inference.decisions.strategy import Policies
from bayesgui.inference.variables import Variables
from bayesgui.model import Decision, Evidence, Finding, Floats, Id, Kind, Node, Nodes, Table, Utility
from bayesgui.model.node import new_id
from bayesgui.progress import Progress


class OnlyLocallyBest(Exception):
    """With so many variants, there were too many strategies to try."""


class Batch:
    """Variants that differ in these tables, along their first axis. The first has the present numbers."""

    def __init__(self, nodes: Nodes, evidence: Evidence, tables: Mapping[Id, Floats], count: int) -> None:
        self._evidence = evidence
        self._count = count
        self._variant = new_id()
        self._nodes = self._with_variants(nodes, tables)
        self._variables = Variables(self._nodes, carried=self._variant)

    def outcomes(self, choices: Sequence[Choice], progress: Progress, has_totals: bool) -> Outcomes:
        """Return each variant's outcome. Raises TooLarge, PolicyTooLarge or OnlyLocallyBest."""
        policies = self._policies(self._evidence, progress)
        totals = (
            self._totals(self._evidence, policies, progress) if has_totals else np.full(self._count, np.nan)
        )

        def committed(key: Id) -> Floats:
            decision = self._nodes[key]
            worth = np.full((self._count, len(decision.states)), np.nan)
            for option in range(len(decision.states)):
                if key not in self._evidence or self._evidence[key].weights[option]:
                    evidence = {**self._evidence, key: Finding.of_state(decision, option)}
                    worth[:, option] = self._totals(evidence, self._policies(evidence, progress), progress)
            return worth

        return outcomes_of(self._nodes, choices, policies, totals, committed, self._variant)

    def _policies(self, evidence: Evidence, progress: Progress) -> Policies:
        policies = Solver(self._nodes, self._variables, evidence).policies(progress)
        if any(policy.locally_best for policy in policies.values()):
            raise OnlyLocallyBest
        return policies

    def _totals(self, evidence: Evidence, policies: Policies, progress: Progress) -> Floats:
        """Return the expected utility of each variant under these policies."""
        expectations = Expectations(self._nodes, self._variables, evidence)
        totals, _, _ = expectations.table((self._variant,), self._nodes.utility_weights(), policies, progress)
        return totals

    def _with_variants(self, nodes: Nodes, tables: Mapping[Id, Floats]) -> Nodes:
        names = tuple(map(str, range(self._count)))
        variant = Node(f"variant {self._variant}", names, (), Table.uniform([self._count]), id=self._variant)
        definitions: dict[Id, Table | Utility | Decision] = {
            key: Utility(values) if nodes[key].kind is Kind.UTILITY else Table(values)
            for key, values in tables.items()
        }
        definitions |= {key: Decision([self._count, *nodes[key].definition.shape]) for key in nodes.decisions}
        changed = (
            replace(nodes[key], parents=(variant.id, *nodes[key].parents), definition=definition)
            for key, definition in definitions.items()
        )
        return nodes.rebuilt([variant, *nodes.values(), *changed])
