"""The most probable history of a model with time, as each node's states step by step, and in words."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from bayesgui.analysis.questions.at_step import check_fits_grids
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import joint
from bayesgui.model import Evidence, Id, Node, Timeline
from bayesgui.wording import counted


class Run(NamedTuple):
    """The steps from `first` to `last`, all of which have one state."""

    state: int
    first: int
    last: int


@dataclass(frozen=True)
class History:
    """The state of each drawn node at every step, and ln P(all of them | evidence).

    A node outside time has one state. Utilities and quantities have none.
    """

    states: dict[Id, list[int]]
    log_probability: float

    def runs(self, key: Id) -> list[Run]:
        runs = []
        first = 0
        for state, steps in groupby(self.states[key]):
            last = first + len(list(steps)) - 1
            runs.append(Run(state, first, last))
            first = last + 1
        return runs


def most_probable_history(ask: WhatIf, evidence: Evidence) -> History:
    """Return the states that are most probable together. Raises BayesError if they cannot be found."""
    flat = ask.engine.flat
    keys = [node.id for node in flat.drawn.values() if node.has_states]
    if not keys:
        raise BayesError(
            "A history is made of states, and this model has only quantities. "
            "The plot over time shows each one's course with hindsight."
        )
    check_fits_grids(flat.nodes)
    states, log_probability = joint.most_probable_history(ask.engine, evidence, ask.progress)
    return History({key: [states[copy] for copy in flat.copies(key)] for key in keys}, log_probability)


def runs_in_words(node: Node, runs: list[Run], timeline: Timeline, most: int = 4) -> str:
    """Write a node's runs as in "well from year 0 to 3, then ill". Past `most`, the changes are counted."""
    if not node.is_in_time:
        return node.states[runs[0].state]
    if len(runs) == 1:
        return f"{node.states[runs[0].state]} throughout"
    named = runs[:-1] if len(runs) <= most else runs[: most - 1]
    parts = [f"{node.states[run.state]} {_span_in_words(run, timeline)}" for run in named]
    if len(runs) <= most:
        return ", then ".join([*parts, node.states[runs[-1].state]])
    return f"{', then '.join(parts)}, and {counted(len(runs) - len(named), 'more change')}"


def _span_in_words(run: Run, timeline: Timeline) -> str:
    if run.first == run.last:
        return f"at {timeline.step_in_words(run.first)}"
    return f"from {timeline.step_in_words(run.first)} to {run.last}"
