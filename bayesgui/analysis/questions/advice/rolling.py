"""The outcomes of many variants, read from their decision tree. This is the quickest way, where it suits."""

from collections.abc import Mapping, Sequence

import numpy as np

from bayesgui.analysis.questions.advice.choices import Choice, Outcomes, unanswered
from bayesgui.inference.decisions.expectation import TIE, rounded
from bayesgui.inference.decisions.histories import Fork, Histories
from bayesgui.model import Floats, Id, Nodes
from bayesgui.progress import Progress


class Rolling:
    """Reads the same choices from batch after batch. An option's worth counts all the utilities."""

    def __init__(self, nodes: Nodes, histories: Histories, choices: Sequence[Choice]) -> None:
        self._nodes = nodes
        self._histories = histories
        self._choices = choices
        # A certainty equivalent has rounding errors of the size of the tolerance's too.
        self._least_stakes = abs(nodes.risk_tolerance or 0.0)
        self._places: dict[Id, list[int]] = {}
        for place, choice in enumerate(choices):
            self._places.setdefault(choice.decision, []).append(place)
        self._situations = {
            key: tuple(np.array([choices[place].states for place in places]).T)
            for key, places in self._places.items()
        }
        self._stakes = {key: self._rows(key, histories.stakes.forks[key])[1] for key in self._places}

    def outcomes(self, tables: Mapping[Id, Floats], count: int, progress: Progress) -> Outcomes:
        """Return each variant's outcome. The first has the present numbers. Raises TooLarge."""
        totals, forks = self._histories.solve(tables, count, progress)
        totals = rounded(totals, np.fmax(self._histories.stakes.totals, abs(totals)) + self._least_stakes)
        outcomes = unanswered(self._nodes, self._choices, count)._replace(totals=totals)
        for key, places in self._places.items():
            chances, utilities = self._rows(key, forks[key])
            stakes = np.fmax(self._stakes[key], abs(utilities)).max(axis=0) + self._least_stakes
            is_best = utilities >= utilities.max(axis=0) - TIE * stakes
            outcomes.utilities[:, places, : len(utilities)] = utilities.T
            outcomes.best[:, places, : len(utilities)] = is_best.T
            outcomes.chances[:, places] = (chances / np.maximum(chances[:, :1], 1e-300)).T
        return outcomes

    def _rows(self, key: Id, fork: Fork) -> tuple[Floats, Floats]:
        """Return a decision's chances by choice and variant, and its options' worth by option too."""
        situations = self._situations[key] or (np.newaxis,)
        chances = fork.chances[situations]
        return chances, self._histories.worth(fork.gains[(slice(None), *situations)], chances)
