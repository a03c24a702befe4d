"""The answers of the approximate methods as Beliefs, with their margins and the way to refine them."""

from collections.abc import Mapping

import numpy as np

from bayesgui.inference.beliefs import Approximation, Beliefs, Quantities
from bayesgui.inference.quantities.methods import Answered
from bayesgui.inference.sampling.answer import SampledAnswer
from bayesgui.model import Evidence, Id, Nodes

# A smaller margin would not show in a percentage.
_UNSEEN_MARGIN = 2e-4


def hybrid_beliefs(
    nodes: Nodes, spans: Mapping[Id, slice], answered: Answered, evidence: Evidence
) -> Beliefs:
    """Return an answer with quantities as Beliefs, with margins unless it is good enough without."""
    solution = answered.solution
    margins = np.concatenate(solution.margins)
    approximation = None
    if solution.shortfall > 1:
        approximation = Approximation(
            np.where(margins > _UNSEEN_MARGIN, margins, 0.0),
            solution.log_margin,
            1,
            lambda progress: hybrid_beliefs(nodes, spans, answered.improved(progress), evidence),
            has_better=bool(answered.remaining),
        )
    hybrid = Quantities(solution.curves, solution.method, margins, evidence)
    values = np.concatenate(solution.beliefs)
    return Beliefs(nodes, spans, values, solution.log_evidence, approximation, hybrid=hybrid)


def sampled_beliefs(nodes: Nodes, spans: Mapping[Id, slice], answer: SampledAnswer) -> Beliefs:
    """Return an answer from past the memory budget as Beliefs, with margins unless it is all exact."""
    values, margins, log_evidence, log_margin = answer.figures()
    if answer.estimate is None:
        return Beliefs(nodes, spans, values, log_evidence)
    # The partial results of noisy-MAX nodes come after the nodes, and their margins are not reported.
    node_state_count = sum(answer.pruned.sizes[: len(nodes)])
    approximation = Approximation(
        margins[:node_state_count],
        log_margin,
        answer.estimate.rounds,
        lambda progress: sampled_beliefs(nodes, spans, answer.refined(progress)),
    )
    return Beliefs(nodes, spans, values, log_evidence, approximation)
