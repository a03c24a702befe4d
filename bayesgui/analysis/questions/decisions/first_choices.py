"""The choices that have to be made before a finding can be entered, each at its best option."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.decisions.order import decisions_before, early_findings
from bayesgui.model import Evidence, Finding, Floats, Id, Nodes
from bayesgui.progress import Progress, part_of
from bayesgui.wording import listed

# A message has room to explain this many choices. The others are only counted.
_MOST_EXPLAINED = 3


class FirstChoice(NamedTuple):
    """The option to take for one decision."""

    decision: Id
    option: int
    unseen: list[Id]  # The best option depends on these nodes, which have no finding yet.
    is_forced: bool  # A better option would make the findings impossible.
    is_tied: bool


@dataclass(frozen=True)
class FirstChoices:
    """Some choices in their order, and the evidence that has both them and the findings that waited."""

    choices: list[FirstChoice]
    evidence: Evidence
    locally_best: bool

    @property
    def invitation(self) -> str:
        """The words on the link that makes the choices."""
        if len(self.choices) == 1:
            return "Choose it and enter the finding"
        return "Choose these and enter the finding"

    def in_words(self, nodes: Nodes) -> str:
        """Return a sentence for each choice, which says in what sense it is the best."""
        sentences = [_choice_in_words(nodes, choice) for choice in self.choices[:_MOST_EXPLAINED]]
        if rest := self.choices[_MOST_EXPLAINED:]:
            names = listed((nodes[choice.decision].label for choice in rest), 3)
            sentences.append(f"{names} would be decided in the same way.")
        if self.locally_best:
            sentences.append("The strategy behind this is only locally best.")
        return " ".join(sentences)


def first_choices(engine: Engine, evidence: Evidence, progress: Progress) -> FirstChoices:
    """Make each open decision that comes before a finding, in turn, at its best option.

    A decision does not know the findings that come after it, but it takes no option that rules them out.
    Raises ImpossibleEvidence if every option does.
    """
    nodes = engine.nodes
    if engine.is_impossible(evidence, progress):
        raise engine.impossibility(evidence, progress)
    early = early_findings(nodes, evidence)
    decisions = decisions_before(nodes, evidence, early)
    made: dict[Id, Finding] = {}
    choices = []
    locally_best = False
    for turn, key in enumerate(decisions):
        report = part_of(progress, turn, len(decisions))
        so_far = {**evidence, **made}
        waiting = early_findings(nodes, so_far)
        known = {other: finding for other, finding in so_far.items() if other not in waiting}
        beliefs = engine.infer(known, report)
        assert beliefs.strategy is not None
        worth = beliefs.strategy.options[key]
        option = _best_possible(engine, so_far, key, worth, report)
        policy = beliefs.strategy.policies[key]
        unseen = policy.dependence({seen: beliefs.of(seen) for seen in policy.given}).turns_on
        is_forced = bool(worth[option] < np.nanmax(worth))
        is_tied = np.count_nonzero(worth == worth[option]) > 1
        choices.append(FirstChoice(key, option, unseen, is_forced, bool(is_tied)))
        made[key] = Finding.of_state(nodes[key], option)
        locally_best = locally_best or beliefs.strategy.rough_options
    # The findings come last, since they are the news that the cards and the explanation tell of.
    earlier = {key: finding for key, finding in evidence.items() if key not in made and key not in early}
    return FirstChoices(choices, {**earlier, **made, **{key: evidence[key] for key in early}}, locally_best)


def _best_possible(engine: Engine, evidence: Evidence, key: Id, worth: Floats, progress: Progress) -> int:
    """Return the option that is worth most, of those that leave the evidence possible."""
    node = engine.nodes[key]
    options: list[int] = np.flatnonzero(~np.isnan(worth)).tolist()
    for option in sorted(options, key=lambda option: -worth[option]):
        if not engine.is_impossible({**evidence, key: Finding.of_state(node, option)}, progress):
            return option
    raise BayesError(f"No option of {node.label} that is still open can lead to that.")


def _choice_in_words(nodes: Nodes, choice: FirstChoice) -> str:
    decision = nodes[choice.decision]
    option = decision.states[choice.option]
    if choice.is_forced:
        return (
            f"With the best option of {decision.label} this cannot happen. "
            f"Of the options that allow it, “{option}” is the best."
        )
    if choice.unseen:
        unseen = listed((nodes[key].label for key in choice.unseen), 3)
        return (
            f"The best option of {decision.label} depends on {unseen}, not yet known. "
            f"Without knowing that, none is better than “{option}”."
        )
    if choice.is_tied:
        return f"No option of {decision.label} is better than “{option}”."
    return f"The best option of {decision.label} is “{option}”."
