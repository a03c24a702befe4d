"""The questions about decisions by name, with plain answers. docs/scripts.md describes each."""

import math
import warnings
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from bayesgui.analysis.questions.advice.named import AdviceMap, NamedAdvice, NamedFlip, Thresholds
from bayesgui.analysis.questions.advice.sentences import untried_sentence
from bayesgui.analysis.questions.advice.swings import utility_swings
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.analysis.questions.answers import Bar, DecisionPlan
from bayesgui.analysis.questions.asker import Asker, Do, Given
from bayesgui.analysis.questions.decisions import information
from bayesgui.analysis.questions.decisions.net_information import Information, rank_information
from bayesgui.analysis.questions.decisions.policy_totals import with_total_utilities
from bayesgui.analysis.questions.decisions.policy_tree import MOST_BRANCHES, PolicyTree, policy_tree
from bayesgui.analysis.questions.decisions.risk import Risk, risk_of
from bayesgui.analysis.questions.decisions.situations import situations
from bayesgui.analysis.questions.decisions.worth import StrategyWorth, worth_in
from bayesgui.errors import BayesError
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.decisions.strategy import LOCALLY_BEST, ROUGH_OPTIONS, Policy
from bayesgui.model import Evidence, Floats, Id, Nodes
from bayesgui.model.names import with_distinct_names
from bayesgui.progress import unwatched


class DecisionAnalyst(Asker):
    """The part of `Analyst` that answers about decisions and utilities."""

    def decide(self, evidence: Given = None, *, do: Do = None) -> DecisionPlan:
        """Return the best strategy, with a warning if it is only locally best.

        Raises BayesError if the network has no utility node.
        """
        nodes = self._nodes
        strategy = self._engine.strategy(self._evidence(evidence, do))
        self._check_has_utilities()
        options = {
            nodes[key].name: self._named_options(key, utilities)
            for key, utilities in strategy.options.items()
        }
        policies = {
            nodes[key].name: self._named_policy(key, strategy.policies[key])
            for key in nodes.decision_order
            if key in strategy.policies
        }
        if strategy.locally_best:
            warnings.warn(LOCALLY_BEST, stacklevel=2)
        elif strategy.rough_options:
            warnings.warn(ROUGH_OPTIONS, stacklevel=2)
        if strategy.is_rough:
            warnings.warn(strategy.error_in_words(self._nodes), stacklevel=2)
        return DecisionPlan(strategy.expected_utility, options, policies, strategy.locally_best)

    def worth(self, evidence: Given = None, *, do: Do = None) -> StrategyWorth:
        """Return the best strategy's certainty equivalent, mean and risk premium, and each utility's mean."""
        return worth_in(self._engine.settled(self._evidence(evidence, do)))

    def risk_profile(self, decision: str | None = None, evidence: Given = None, *, do: Do = None) -> Risk:
        """Return the distribution of total utility under the best policy, and under a decision's options.

        It warns if a profile is not exact, or if the strategy is only locally best.
        """
        key = None if decision is None else self._nodes.named(decision).id
        findings = self._evidence(evidence, do)
        strategy = self._engine.strategy(findings)
        risk = risk_of(self._engine, findings, strategy, key, unwatched)
        for caveat in risk.caveats:
            warnings.warn(caveat, stacklevel=2)
        return risk

    def policy_table(
        self, decision: str, evidence: Given = None, *, do: Do = None
    ) -> list[tuple[dict[str, str], dict[str, float]]]:
        """Return each situation that a decision can meet, with each option's expected total utility there."""
        findings = self._evidence(evidence, do)
        key = self._open_decision(decision, findings)
        strategy = self._engine.strategy(findings)
        if strategy.locally_best:
            warnings.warn(LOCALLY_BEST, stacklevel=2)
        if strategy.is_rough:
            warnings.warn(strategy.error_in_words(self._nodes), stacklevel=2)
        policy = with_total_utilities(self._engine, findings, strategy, key, unwatched)
        names = [self._nodes[given].name for given in policy.given]
        return [
            (dict(zip(names, row.seen, strict=True)), self._named_options(key, np.array(row.utilities)))
            for row in situations(self._nodes, policy)
        ]

    def policy_tree(self, evidence: Given = None, *, do: Do = None, most: int = MOST_BRANCHES) -> PolicyTree:
        """Return the best policies as a tree of what can happen. Past `most` branches it is folded."""
        findings = self._evidence(evidence, do)
        self._open_decision(None, findings)
        tree = policy_tree(self._engine, findings, self._engine.strategy(findings), unwatched, most)
        if tree.locally_best:
            warnings.warn(LOCALLY_BEST, stacklevel=2)
        return tree

    def value_of_observing(self, node: str, before: str, evidence: Given = None, *, do: Do = None) -> float:
        """Return the gain in expected utility from observing a node before making a decision."""
        key = self._nodes.named(node).id
        decision = self._nodes.named(before).id
        gains = information.values_of_observing(
            self._engine, self._evidence(evidence, do), decision, [key], unwatched
        )
        if gains.locally_best:
            warnings.warn(information.ROUGH_GAINS, stacklevel=2)
        if gains.is_rough:
            warnings.warn(gains.error_in_words(self._nodes), stacklevel=2)
        return gains[key]

    def information(self, before: str | None = None, evidence: Given = None, *, do: Do = None) -> Information:
        """Rank all that could be seen before a decision, by default the first open one, by its net worth."""
        findings = self._evidence(evidence, do)
        found = rank_information(self._engine, findings, self._open_decision(before, findings), unwatched)
        for caveat in found.caveats:
            warnings.warn(caveat, stacklevel=2)
        return found

    def utility_sensitivity(
        self, evidence: Given = None, spread: float = 0.25, most: int = 10, *, do: Do = None
    ) -> list[Bar]:
        """Return the inputs that swing the expected utility most, with the decisions made anew each time."""
        found = utility_swings(self._ask(), self._evidence(evidence, do), spread)
        if found.untried:
            warnings.warn(untried_sentence(found.untried), stacklevel=2)
        return [swing.bar(self._told_apart) for swing in found.swings[:most]]

    def nearest_flips(
        self, evidence: Given = None, decision: str | None = None, most: int = 10, *, do: Do = None
    ) -> list[NamedFlip]:
        """Return the inputs that need the least change to flip a best choice, of any decision or of one."""
        return self._advice(evidence, do).nearest(decision, most)

    def thresholds(
        self,
        input: str,
        evidence: Given = None,
        decision: str | None = None,
        situation: Mapping[str, str] | None = None,
        between: tuple[float, float] | None = None,
        *,
        do: Do = None,
    ) -> Thresholds:
        """Return each option's expected utility against an input, and the values where the best one flips."""
        return self._advice(evidence, do).thresholds(input, decision, situation, between)

    def advice_map(
        self,
        first: str,
        second: str,
        evidence: Given = None,
        decision: str | None = None,
        situation: Mapping[str, str] | None = None,
        *,
        do: Do = None,
    ) -> AdviceMap:
        """Return the best options over a grid of two inputs."""
        return self._advice(evidence, do).map(first, second, decision, situation)

    def _check_has_utilities(self) -> None:
        if not self._nodes.utilities:
            raise BayesError("The network has no utility node, so there is nothing to decide by.")

    def _open_decision(self, name: str | None, findings: Evidence) -> Id:
        """Return the named decision, or else the first that is open. Raises BayesError unless it is open."""
        self._check_has_utilities()
        pending = open_decisions(self._nodes, findings)
        if name is None and not pending:
            raise BayesError("No decision is open.")
        key = pending[0] if name is None else self._nodes.named(name).id
        if key not in pending:
            raise BayesError(f"“{name}” is not a decision that is still open.")
        return key

    def _advice(self, evidence: Given, do: Do) -> NamedAdvice:
        return NamedAdvice(Trials(self._ask(), self._evidence(evidence, do)), self._told_apart)

    @cached_property
    def _told_apart(self) -> Nodes:
        return with_distinct_names(self._network).flat.nodes

    def _named_options(self, decision: Id, utilities: Floats) -> dict[str, float]:
        """Return the expected utility of each option that is possible."""
        pairs = zip(self._nodes[decision].states, utilities.tolist(), strict=True)
        return {option: utility for option, utility in pairs if not math.isnan(utility)}

    def _named_policy(self, decision: Id, policy: Policy) -> list[tuple[dict[str, str], list[str]]]:
        """Return each situation that can arise, with the best options in it."""
        options = self._nodes[decision].states
        names = [self._nodes[key].name for key in policy.given]
        return [
            (dict(zip(names, row.seen, strict=True)), [options[option] for option in row.best])
            for row in situations(self._nodes, policy)
        ]
