"""Answering a time model that has quantities or utilities, by passing through its steps."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.inference.quantities.solution import Impossible
from bayesgui.inference.time.quantities.answer import StepAnswer
from bayesgui.inference.time.quantities.deciding import MOST_SITUATIONS, FirstDecisions, following
from bayesgui.inference.time.quantities.rules import Unsuited
from bayesgui.inference.time.quantities.solver import StepSolver
from bayesgui.inference.time.quantities.utilities import by_flat_id, worth_of
from bayesgui.model import Evidence, Id, Kind, Timing
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.limits import MAX_DECISIONS, MAX_STEPS
from bayesgui.progress import Progress

# What has no exact pass is solved on the unrolled nodes, if all the steps have no more than these.
_MOST_UNROLLED_UTILITIES = 200
_MOST_UNROLLED_FORMULAS = 600
_TABLES_TO_A_FORMULA = 5


class Pass(NamedTuple):
    """The solver that gives the beliefs under some evidence, and the strategy that its decisions follow."""

    evidence: Evidence
    solver: StepSolver
    strategy: Strategy | None


class Passes:
    """Answers about one time model. Where a method returns None, the unrolled nodes have to be asked.

    If those are too many, it raises BayesError in place of that. `impossibility` words a clash of findings.
    """

    def __init__(self, nodes: Unrolled, impossibility: Callable[[Evidence, Progress], BayesError]) -> None:
        self._nodes = nodes
        self._impossibility = impossibility

    def through(self, evidence: Evidence, progress: Progress) -> Pass | None:
        """Solve any decisions, and then the chance nodes."""
        nodes = self._nodes
        if _minds_risk(nodes):
            self._check_can_unroll(None)
            return None
        try:
            if nodes.decisions:
                strategy = _within_error(FirstDecisions(nodes, evidence).strategy(progress))
                solver = StepSolver(following(nodes.drawn, strategy.policies), evidence, progress)
                return Pass(evidence, solver, strategy)
            solver = StepSolver(nodes.drawn, evidence, progress)
            return Pass(evidence, solver, _without_decisions(solver) if nodes.is_diagram else None)
        except Impossible:
            raise self._impossibility(evidence, progress) from None
        except Unsuited as error:
            self._check_can_unroll(error.key)
            return None

    def beliefs(self, found: Pass, unrolled: Callable[[Progress], Beliefs], progress: Progress) -> Beliefs:
        """Return the beliefs with hindsight. `unrolled` gives those of the nodes that have no exact ones."""
        answer = StepAnswer(self._nodes, found.solver, found.evidence, list(self._nodes.drawn))
        if not answer.unsolved:
            return answer.beliefs(found.strategy)
        self._check_can_unroll(next(iter(answer.unsolved.values())))
        return answer.completed_by(unrolled(progress), found.strategy)

    def as_known(self, evidence: Evidence, progress: Progress) -> Beliefs | None:
        """Return each step given the findings up to it. The other nodes are given them all."""
        nodes = self._nodes
        so_far = {key: finding for key, finding in evidence.items() if key not in nodes.at_end}
        found = self.through(evidence, progress)
        if found is None:
            return None
        are_early = all(key in nodes.outside or key in nodes.in_time for key in evidence)
        if found.strategy and found.strategy.policies and not are_early:
            return None  # The best policy may rest on findings that came later.
        try:
            solver = StepSolver(found.solver.rules.drawn, so_far, progress, hindsight=False)
            worth = worth_of(solver, with_end=False)
        except Unsuited:
            return None
        answer = StepAnswer(nodes, solver, evidence, nodes.in_time)
        answer.take_from(StepAnswer(nodes, found.solver, evidence, [*nodes.outside, *nodes.at_end]))
        if answer.unsolved:
            return None
        strategy = found.strategy
        if strategy:
            by_copy = {key: values for key, values in worth.by_copy.items() if key in nodes.in_time}
            strategy = replace(strategy, utilities={**strategy.utilities, **by_flat_id(by_copy)})
        return answer.beliefs(strategy)

    def is_impossible(self, evidence: Evidence, progress: Progress) -> bool | None:
        """Return True only if the evidence is proved impossible."""
        try:
            StepSolver(following(self._nodes.drawn, {}), evidence, progress)
        except Impossible:
            return True
        except Unsuited:
            return None if self._nodes.steps <= most_unrolled_steps(self._nodes) else False
        return False

    def _check_can_unroll(self, culprit: Id | None) -> None:
        nodes = self._nodes
        most = most_unrolled_steps(nodes)
        if nodes.steps > most:
            obstacle = _obstacle(nodes, culprit)
            raise BayesError(
                f"{obstacle}, so this model can have {most:,} steps at most. It has {nodes.steps:,}."
            )


def most_unrolled_steps(nodes: Unrolled) -> int:
    """Return the most steps at which the general methods can answer on the unrolled nodes in good time."""
    in_time = [nodes.drawn[key] for key in nodes.in_time]
    utilities = sum(node.kind is Kind.UTILITY for node in in_time)
    most = _MOST_UNROLLED_UTILITIES // utilities if utilities else MAX_STEPS
    if nodes.is_hybrid:
        stages = (nodes.drawn.stage_at(node.id, nodes.steps) for node in in_time)
        weight = sum(1 if stage.definition.has_table else _TABLES_TO_A_FORMULA for stage in stages)
        most = min(most, _MOST_UNROLLED_FORMULAS * _TABLES_TO_A_FORMULA // weight)
    # Decisions at every step have a limit of their own, which is lower.
    return max(most, MAX_DECISIONS)


def _without_decisions(solver: StepSolver) -> Strategy:
    """Return the expected utilities of a model in which there is nothing to decide."""
    worth = worth_of(solver)
    return _within_error(Strategy({}, worth.total, by_flat_id(worth.by_copy), {}, False, False, worth.error))


def _within_error(strategy: Strategy) -> Strategy:
    """Return a strategy whose totals have no more digits than its error supports."""

    def shown(value: float) -> float:
        return Estimate(value, strategy.error).rounded() if math.isfinite(value) else value

    options = {key: np.array(list(map(shown, values.tolist()))) for key, values in strategy.options.items()}
    return replace(strategy, expected_utility=shown(strategy.expected_utility), options=options)


def _minds_risk(nodes: Unrolled) -> bool:
    return nodes.risk_tolerance is not None and nodes.is_diagram


def _obstacle(nodes: Unrolled, culprit: Id | None) -> str:
    if _minds_risk(nodes):
        return "With a risk tolerance, the steps cannot be worked through one by one"
    if culprit is None:
        return "The steps cannot be worked through one by one"
    node = nodes.drawn[culprit]
    if node.kind is Kind.DECISION and node.timing is Timing.OUTSIDE:
        return f"The decisions and what they see have over {MOST_SITUATIONS} combinations"
    if node.kind is Kind.DECISION:
        return f"“{node.label}” is not decided before the first step"
    return f"With these findings, “{node.label}” cannot be worked out exactly step by step"
