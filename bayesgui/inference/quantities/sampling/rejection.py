"""Independent cases of equal weight, from keeping each weighted case in proportion to its weight."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.quantities.gaussian.block import BeyondAlgebra
from bayesgui.inference.quantities.gaussian.part import LinearPart
from bayesgui.inference.quantities.gaussian.posterior import Posterior
from bayesgui.inference.quantities.sampling.proposal import TooFewCases, effective_size
from bayesgui.inference.quantities.sampling.sampler import FEWEST_EFFECTIVE, Batch, Sampler
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.inference.quantities.undefined import check_defined
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Id, Nodes
from bayesgui.progress import Progress

# A trial goes on until its cases are worth this many of equal weight, or for this many batches.
_TRIAL_SIZE = 5_000
_MOST_TRIAL_BATCHES = 40
# Weights above the ceiling count as the ceiling. It is set so that this takes off only this share of them.
_LOST = 5e-4
_MOST_SECONDS = 600


def drawn_cases(
    nodes: Nodes,
    variables: Variables,
    evidence: Evidence,
    count: int,
    rng: "np.random.Generator",
    progress: Progress,
) -> dict[Id, NDArray[Any]]:
    """Return each quantity's values and each other node's states.

    It raises Impossible, Undefined or OutOfReach.
    """
    check_defined(nodes, variables, evidence)
    core = None
    with suppress(BeyondAlgebra):
        core = Posterior(LinearPart(nodes, variables, evidence), progress)
    sampler = Sampler(nodes, variables, evidence, core, progress)
    recipe = sampler.recipe
    terms = {key: recipe.states[variable] for key, variable in variables.numbers.items()} | recipe.values
    columns = {key: np.empty(count, float if key in recipe.values else np.int16) for key in terms}
    ceiling, share_kept = _ceiling(sampler, progress)
    most = int(_MOST_SECONDS * share_kept / sampler.seconds_per_case)
    if count > most and share_kept < 0.5:
        raise OutOfReach(f"So few cases fit these findings that at most {most:,} can be drawn at a time.")
    done = 0
    while done < count:
        progress(done / count)
        cases, kept, logs, _ = _batch(sampler, rng)
        rows = kept[logs - ceiling >= -rng.exponential(size=len(logs))][: count - done]
        for key, term in terms.items():
            columns[key][done : done + len(rows)] = cases.of(term)[rows]
        done += len(rows)
    return columns


def _batch(sampler: Sampler, rng: "np.random.Generator") -> Batch:
    return sampler.batch(rng.standard_normal((sampler.target.score_count + 1, sampler.batch_size)))


def _ceiling(sampler: Sampler, progress: Progress) -> tuple[float, float]:
    """Return the log weight from which a case is sure to be kept, and the share of cases that then are."""
    rng = np.random.default_rng(2)
    logs = np.array([-np.inf])
    tried = 0
    while effective_size(logs) < _TRIAL_SIZE and tried < _MOST_TRIAL_BATCHES * sampler.batch_size:
        progress(0.0)
        logs = np.append(logs, _batch(sampler, rng).logs)
        tried += sampler.batch_size
    if effective_size(logs) < FEWEST_EFFECTIVE:
        raise TooFewCases
    weights = np.sort(np.exp(logs - logs.max()))[::-1]
    lost = weights.cumsum() - weights * np.arange(1, len(weights) + 1)
    ceiling = weights[np.searchsorted(lost, _LOST * weights.sum()) - 1]
    return float(logs.max()) + math.log(ceiling), float(np.minimum(weights / ceiling, 1).sum()) / tried
