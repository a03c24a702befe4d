"""Solving a diagram again with some of its inputs changed."""

import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.questions.advice.batch import Batch, OnlyLocallyBest
from bayesgui.analysis.questions.advice.choices import Choice, Outcomes, outcomes_of, unanswered
from bayesgui.analysis.questions.advice.effort import Effort
from bayesgui.analysis.questions.advice.inputs import (
    Input,
    InputKind,
    Setting,
    diagram_with,
    distinct_inputs,
    drawn_of,
    is_coherent,
)
from bayesgui.analysis.questions.advice.rolling import Rolling
from bayesgui.analysis.questions.advice.variants import Variants, plain_part
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.contraction.pieces import TooLarge
from bayesgui.inference.decisions.expectation import PolicyTooLarge
from bayesgui.inference.decisions.histories import histories_of
from bayesgui.inference.decisions.simulated import Simulation, Unsuited
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.model import Evidence, Floats, Id, Network
from bayesgui.progress import Progress, part_of
from bayesgui.wording import listed

# A batch has at most so many variants, and so many numbers in any one table.
_MOST_VARIANTS = 400
_MOST_CELLS = 200_000
_FEW_VARIANTS = 4
# A batch of decision trees is quickest while its work fits the processor's cache, unless it has very few.
_TREE_WORK = 1_000_000
_FEWEST_TREES = 12
# At most so many inputs are looked at where their variants are quick, and so many where they are not.
_MOST_INPUTS = 20_000
_MOST_COSTLY_INPUTS = 100
# With so many uncertain quantities, a thousand trials on grids would take minutes.
_FEWEST_SIMULATED = 4
_NO_UTILITY = "The network has no utility node, so there is nothing to decide by."
_LOCALLY_BEST = (
    "There are too many strategies to be sure of the best one, so a change in it would prove nothing."
)


class _Method(NamedTuple):
    """A way to solve a number of variants at once, given the tables in which they differ."""

    solve: Callable[[Mapping[Id, Floats], int, Progress], Outcomes]
    most_variants: int


class Trials:
    """Solves one diagram under one set of findings, with any inputs changed.

    Raises BayesError if the diagram has no utility, or if its best strategy is not known for sure.
    """

    def __init__(self, ask: WhatIf, evidence: Evidence) -> None:
        self.ask = ask
        self.evidence = evidence
        self.nodes = ask.engine.nodes
        self.drawn = drawn_of(self.nodes)
        if not self.drawn.utilities:
            raise BayesError(_NO_UTILITY)
        plain = plain_part(self.nodes, evidence)
        self.is_plain = plain is not None
        self._engine = ask.engine
        if plain and (self.nodes.is_hybrid or self.drawn.has_time):
            self._engine = Engine(Network(plain.nodes))
            self.strategy = self._engine.strategy(plain.evidence, ask.progress)
        else:
            self.strategy = self._engine.strategy(evidence, ask.progress)
        if self.strategy.locally_best:
            raise BayesError(_LOCALLY_BEST)
        self._variants = variants = Variants(self.nodes, evidence, plain) if plain else None
        self._histories = variants and histories_of(variants.nodes, variants.evidence, self.strategy.policies)
        self._is_linear = variants.is_linear if variants else lambda _: False
        self._effort = Effort()
        self._simulation = self._agreeing_simulation()
        self._has_totals = True
        self._most_variants = _MOST_VARIANTS
        policies = self.strategy.policies
        self._entangled = [self.nodes[key].label for key in policies if policies[key].partners]
        if self._entangled and not self._can_batch():
            self._variants = None

    def is_convex_in(self, varied: Input) -> bool:
        """Return True if an option's utility, times its situation's chance, is convex in an input."""
        return self._may_be_convex and self.is_linear_in(varied)

    def is_linear_in(self, varied: Input) -> bool:
        """Return True if all strategies' expected utilities, times one factor, are linear in an input.

        With a risk tolerance, that holds for the exponential of a utility, but not of a weight.
        """
        if self.drawn.has_time or (self.drawn.risk_tolerance is not None and varied.kind is InputKind.WEIGHT):
            return False
        return self._is_linear(varied)

    @cached_property
    def _may_be_convex(self) -> bool:
        drawn = self.drawn
        if drawn.limited_memory or drawn.risk_tolerance is not None:
            return False
        # Only a batch tells the situations' chances.
        return all(math.prod(drawn[key].definition.shape) <= _MOST_CELLS for key in drawn.chances)

    def without_totals(self) -> "Trials":
        """Return quicker trials, in which an option's worth may count more or fewer of the utilities."""
        quicker = copy(self)
        quicker._has_totals = not self.is_plain
        return quicker

    def inputs(self) -> tuple[list[Input], int]:
        """Return the inputs that may matter, without laws, and how many more there was no time for."""
        inputs = sorted(distinct_inputs(self.drawn, self.evidence), key=lambda found: found.kind.value)
        quick = [found for found in inputs if self.is_quick(found)]
        costly = [found for found in inputs if not self.is_quick(found)]
        tried = costly[:_MOST_COSTLY_INPUTS] + quick[:_MOST_INPUTS]
        return tried, len(inputs) - len(tried)

    def is_quick(self, varied: Input) -> bool:
        """Return True if thousands of an input's values can be tried."""
        variants = self._variants
        return variants is not None and variants.is_direct(varied) and variants.cells(varied) <= _MOST_CELLS

    def outcomes(
        self, settings: Sequence[Setting], choices: Sequence[Choice], progress: Progress
    ) -> Outcomes:
        """Return what the diagram is worth under each setting, and the options of each of these choices.

        Where policies must fit each other, it raises BayesError once the trials prove too much work.
        """
        outcomes = unanswered(self.nodes, choices, len(settings))
        coherent = [trial for trial, setting in enumerate(settings) if is_coherent(setting)]
        # A batch is the quicker the fewer tables differ in it.
        coherent.sort(key=lambda trial: [(varied.kind.value, varied.node) for varied in settings[trial]])
        # The quick trials go first, so that the pace so far does not overstate the work that is left.
        coherent.sort(key=lambda trial: not all(map(self.is_quick, settings[trial])))
        method = self._variants and self._method(self._variants, choices)
        self._effort.begin_round()
        done = 0
        while done < len(coherent):
            progress(done / len(coherent))
            trials = coherent[done : done + self._most_variants]
            report = part_of(progress, done, len(coherent))
            found = method and self._together(method, [settings[trial] for trial in trials], report)
            found = found or self._alone(settings[trials[0]], choices, report)
            outcomes.put(trials[: len(found.totals)], found)
            done += len(found.totals)
            if self._entangled and self._effort.is_too_much(done / len(coherent)):
                raise BayesError(
                    f"This would take too long: with limited memory, the policies of "
                    f"{listed(self._entangled)} must be fitted to each other for each value tried. "
                    "Make some of these decisions first."
                )
        return outcomes

    def _can_batch(self) -> bool:
        """Return False if even a few variants together have too many strategies to try."""
        quick = [varied for varied in distinct_inputs(self.drawn, self.evidence) if self.is_quick(varied)]
        if self._variants and quick:
            sample = [{varied: varied.value} for varied in quick[:: math.ceil(len(quick) / _FEW_VARIANTS)]]
            self._together(self._method(self._variants, []), list(sample), lambda _: self.ask.progress(0))
        return self._most_variants == _MOST_VARIANTS

    def _together(self, method: _Method, settings: list[Setting], progress: Progress) -> Outcomes | None:
        """Return the outcomes of as many of the first settings as one batch can take, if it can take any."""
        assert self._variants is not None
        variants = self._variants.of_first(settings[: method.most_variants], _MOST_CELLS)
        while variants:
            try:
                found = method.solve(self._variants.stacked([{}, *variants]), len(variants) + 1, progress)
                return found.at(range(1, len(variants) + 1))
            except (TooLarge, PolicyTooLarge, OnlyLocallyBest):
                del variants[len(variants) // 4 :]
                self._most_variants = max(len(variants), 1)
        return None

    def _method(self, variants: Variants, choices: Sequence[Choice]) -> _Method:
        """Return the quickest way to solve a batch."""
        nodes = variants.nodes
        # In a situation, the figures that the user sees count only the utilities at stake.
        if self._histories and not (self._has_totals and any(choice.given for choice in choices)):
            most = max(_TREE_WORK // self._histories.work, _FEWEST_TREES)
            return _Method(Rolling(nodes, self._histories, choices).outcomes, most)

        def solve(tables: Mapping[Id, Floats], count: int, progress: Progress) -> Outcomes:
            return Batch(nodes, variants.evidence, tables, count).outcomes(
                choices, progress, self._has_totals
            )

        sizes = [policy.choices.size for policy in self.strategy.policies.values()]
        sizes += [math.prod(nodes[key].definition.shape) for key in nodes.decisions]
        return _Method(solve, max(_MOST_CELLS // max(sizes, default=1), 1))

    def _alone(self, setting: Setting, choices: Sequence[Choice], progress: Progress) -> Outcomes:
        try:
            drawn, evidence = diagram_with(self.drawn, self.evidence, setting)
            if self._simulation:
                strategy = self._simulation.strategy(drawn, evidence, {varied.node for varied in setting})
            else:
                strategy = self._solved(Network(drawn), evidence, progress)
        except BayesError:
            # At this value the findings are impossible, or a formula has no value.
            return unanswered(self.nodes, choices, 1)
        if strategy.locally_best:
            raise BayesError(_LOCALLY_BEST)
        totals = np.array([strategy.expected_utility if self._has_totals else np.nan])
        return outcomes_of(
            self.nodes, choices, strategy.policies, totals, lambda key: strategy.options[key][None]
        )

    def _solved(self, network: Network, evidence: Evidence, progress: Progress) -> Strategy:
        if self.is_plain and (plain := plain_part(network.flat.nodes, evidence)):
            network, evidence = Network(plain.nodes), plain.evidence
        self._engine = Engine(network, self._engine)
        return self._engine.strategy(evidence, progress)

    def _agreeing_simulation(self) -> Simulation | None:
        """Return a simulation if grids would be slow, and if it gives each option the worth that they do."""
        drawn = self.drawn
        uncertain = len(drawn.quantities) - len(drawn.constants)
        if self.is_plain or drawn.has_time or drawn.limited_memory or uncertain < _FEWEST_SIMULATED:
            return None
        try:
            simulation = Simulation(drawn, self.evidence, self.strategy.policies)
        except Unsuited:
            return None
        found = simulation.strategy(drawn, self.evidence, ())
        for key, policy in self.strategy.policies.items():
            is_near = abs(found.options[key] - self.strategy.options[key]) <= 2 * self.strategy.error
            if not (is_near.all() and found.policies[key].chooses_like(policy)):
                return None
        return simulation
