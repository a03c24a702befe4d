"""The nodes that could be seen before a decision, ranked by what that is worth less what it costs."""

from dataclasses import dataclass
from typing import NamedTuple

from bayesgui.analysis.questions.decisions.information import (
    ONLY_THE_START,
    ROUGH_GAINS,
    lists_only_the_start,
    observable_before,
    values_of_observing,
)
from bayesgui.inference import Engine
from bayesgui.model import Evidence, Id, Nodes
from bayesgui.model.utility_words import worth_name, worth_text
from bayesgui.progress import Progress


class Observation(NamedTuple):
    """What seeing one node alone would add to the expected utility, what it costs, and the difference."""

    key: Id
    node: str
    worth: float
    cost: float
    net: float


@dataclass(frozen=True)
class Information:
    """All that could be seen before a decision, the greatest net worth first."""

    decision: Id
    observations: list[Observation]
    sentence: str
    caveats: list[str]  # These say in what way the figures are rough, or the list is not whole.


def rank_information(engine: Engine, evidence: Evidence, decision: Id, progress: Progress) -> Information:
    """Value each node that could be seen before a decision. Raises BayesError if that is not open."""
    nodes = engine.nodes
    gains = values_of_observing(
        engine, evidence, decision, observable_before(nodes, evidence, decision), progress
    )
    observations = []
    for key, worth in gains.items():
        # A negative cost only marks a check that is always made, and pays nothing.
        cost = max(nodes[key].cost or 0.0, 0.0)
        net = float(f"{worth - cost:.12g}") if abs(worth - cost) > 1e-11 * cost else 0.0
        observations.append(Observation(key, nodes[key].name, worth, cost, net))
    observations.sort(key=lambda observation: -observation.net)
    caveats = [ROUGH_GAINS] if gains.locally_best else []
    if lists_only_the_start(nodes):
        caveats.append(ONLY_THE_START)
    if gains.is_rough:
        caveats.append(gains.error_in_words(nodes))
    label = nodes[decision].label
    sentence = _advice(nodes, label, observations)
    if nodes.limited_memory and len(nodes.decisions) > 1:
        sentence = f"{sentence} With limited memory, no decision but {label} would see it."
    return Information(decision, observations, sentence, caveats)


def _advice(nodes: Nodes, decision: str, observations: list[Observation]) -> str:
    useful = [observation for observation in observations if observation.worth]
    if not useful and lists_only_the_start(nodes):
        return f"Seeing a node at the start would not improve the choice of {decision}."
    if not useful:
        return f"Nothing more that could be seen before {decision} would improve any choice."
    best = useful[0]
    label = nodes[best.key].label
    worth, cost = worth_text(nodes, best.worth), worth_text(nodes, best.cost)
    if best.net <= 0:
        return (
            f"Nothing that could be seen before {decision} is worth more than it costs. "
            f"{label} comes nearest: it is worth {worth} and costs {cost}."
        )
    if best.cost:
        return (
            f"Seeing {label} before deciding {decision} pays best: "
            f"it is worth {worth} and costs {cost}, which leaves {worth_text(nodes, best.net)}."
        )
    return (
        f"Seeing {label} before deciding {decision} would add {worth} to the {worth_name(nodes)}. "
        "So it is worth paying up to that much."
    )
