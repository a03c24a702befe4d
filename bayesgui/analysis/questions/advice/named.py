"""The questions about the advice by name, with plain answers for scripts."""

import math
import warnings
from collections.abc import Mapping
from typing import NamedTuple

from bayesgui.analysis.questions.advice import sentences
from bayesgui.analysis.questions.advice.choices import Choice, choices_of, why_no_choice
from bayesgui.analysis.questions.advice.inputs import Input, inputs_of, typed_stages
from bayesgui.analysis.questions.advice.nearest import nearest_flips
from bayesgui.analysis.questions.advice.one_way import Span, one_way
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.analysis.questions.advice.two_way import two_way
from bayesgui.analysis.questions.decisions.situation_totals import with_all_utilities
from bayesgui.errors import BayesError, did_you_mean
from bayesgui.model import Nodes


class NamedFlip(NamedTuple):
    """The value of an input beyond which a decision's best options change, in one situation."""

    input: str
    value: float
    flips_at: float
    decision: str
    situation: dict[str, str]
    before: list[str]
    after: list[str]
    sentence: str


class Thresholds(NamedTuple):
    """Where the best choice flips, the best options in each range, and each option's utility by value."""

    flips: list[float]
    ranges: list[tuple[float, float, list[str]]]
    values: list[float]
    utilities: dict[str, list[float]]
    sentence: str


class AdviceMap(NamedTuple):
    """The best options at each pair of values of two inputs. There are none where the model has no answer."""

    best: dict[tuple[float, float], list[str]]
    sentence: str


class NamedAdvice:
    """Answers by name about one diagram under one set of findings. Unknown names raise BayesError.

    `nodes` are the flat nodes with labels that tell namesakes apart, so that no two inputs share a name.
    """

    def __init__(self, trials: Trials, nodes: Nodes) -> None:
        self._trials = trials
        self._nodes = nodes
        self._is_rough = trials.strategy.error > 0

    def nearest(self, decision: str | None, most: int) -> list[NamedFlip]:
        if most < 1:
            raise BayesError("Ask for at least one flip.")
        nodes = self._nodes
        found = nearest_flips(self._trials, self._choices(decision), most)
        if found.untried:
            warnings.warn(sentences.untried_sentence(found.untried), stacklevel=3)
        return [
            NamedFlip(
                flip.input.name(nodes),
                flip.input.value,
                flip.at,
                nodes[flip.choice.decision].name,
                self._situation(flip.choice),
                self._options(flip.choice, flip.before),
                self._options(flip.choice, flip.after),
                sentences.flip_sentence(nodes, flip, self._is_rough),
            )
            for flip in found.flips
        ]

    def thresholds(
        self, name: str, decision: str | None, situation: Mapping[str, str] | None, span: Span | None
    ) -> Thresholds:
        choice = self._choice(decision, situation or {})
        found = with_all_utilities(self._trials, one_way(self._trials, choice, self._input(name), span))
        curves = zip(self._nodes[choice.decision].states, found.utilities.T.tolist(), strict=True)
        return Thresholds(
            [stretch.low for stretch in found.stretches[1:]],
            [(low, high, self._options(choice, best)) for low, high, best in found.stretches],
            found.values.tolist(),
            {option: curve for option, curve in curves if not all(map(math.isnan, curve))},
            sentences.one_way_sentence(self._nodes, found, self._is_rough),
        )

    def map(
        self, first: str, second: str, decision: str | None, situation: Mapping[str, str] | None
    ) -> AdviceMap:
        choice = self._choice(decision, situation or {})
        found = two_way(self._trials, choice, self._input(first), self._input(second))
        across, up = found.values
        best = {
            (x, y): self._options(choice, options)
            for y, row in zip(up.tolist(), found.best, strict=True)
            for x, options in zip(across.tolist(), row, strict=True)
        }
        return AdviceMap(best, sentences.two_way_sentence(self._nodes, found))

    def _input(self, name: str) -> Input:
        """Return the input with these words, or the only input of the node with this name."""
        trials = self._trials
        matches = []
        names = []
        for stage in typed_stages(trials.drawn):
            inputs = list(inputs_of(trials.drawn, stage, trials.evidence))
            if stage.name == name and len(inputs) == 1:
                return inputs[0]
            for found in inputs:
                names.append(found.name(self._nodes))
                if names[-1] == name:
                    matches.append(found)
        if len(matches) > 1:
            raise BayesError(f"Several inputs are called “{name}”. Give their nodes different titles.")
        if not matches:
            hint = (
                did_you_mean(name, names) or f" An input is named as in “{names[0] if names else 'Price'}”."
            )
            raise BayesError(f"There is no input “{name}”.{hint}")
        return matches[0]

    def _choices(self, decision: str | None) -> list[Choice]:
        trials = self._trials
        key = None if decision is None else self._nodes.named(decision).id
        choices = choices_of(trials.ask, trials.evidence, trials.strategy)
        choices = [choice for choice in choices if key in (None, choice.decision)]
        if not choices:
            raise BayesError(why_no_choice(self._nodes, trials.strategy, key))
        return choices

    def _choice(self, decision: str | None, situation: Mapping[str, str]) -> Choice:
        """Return the choice of this decision, or of the first open one, in this situation."""
        choices = self._choices(decision)
        choices = [choice for choice in choices if choice.decision == choices[0].decision]
        for name, state in situation.items():
            self._nodes.named(name).state_index(state)
        fitting = [
            choice
            for choice in choices
            if all(situation.get(name, state) == state for name, state in self._situation(choice).items())
        ]
        if len(fitting) == 1:
            return fitting[0]
        name = self._nodes[choices[0].decision].name
        example = self._situation(choices[0])
        if fitting:
            raise BayesError(f"Say which situation of “{name}” is meant, as in situation={example}.")
        raise BayesError(
            f"“{name}” never meets that situation under the best policy. It does meet {example}."
        )

    def _situation(self, choice: Choice) -> dict[str, str]:
        pairs = zip(choice.given, choice.states, strict=True)
        return {self._nodes[key].name: self._nodes[key].states[state] for key, state in pairs}

    def _options(self, choice: Choice, options: tuple[int, ...]) -> list[str]:
        return [self._nodes[choice.decision].states[option] for option in options]
