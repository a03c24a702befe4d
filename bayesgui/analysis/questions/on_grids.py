"""What the questions about a network with quantities share: its two plain twins, and a gauge for a target."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.questions.at_step import check_fits_grids
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference import Beliefs, Engine
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.inference.quantities.frozen import Frozen, twins_about
from bayesgui.model import Evidence, Floats, Id, Network, Node, Nodes, Table
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress

# The tails that the grids leave out can link nodes by this much.
_LEAST = 1e-10


@dataclass(frozen=True)
class Twin:
    """A plain network that stands for one with quantities, under its findings."""

    frozen: Frozen
    progress: Progress

    @cached_property
    def ask(self) -> WhatIf:
        return WhatIf(Engine(Network(self.frozen.nodes)), self.progress)

    @property
    def beliefs(self) -> Beliefs:
        return self.ask(self.frozen.evidence)

    def with_gauge(self, target: Id, heights: Floats) -> tuple["Twin", Node]:
        """Add a child whose first state has these chances, one for each of the target's states or cells.

        That state's probability is then the mean of the heights.
        """
        nodes = self.frozen.nodes
        table = Table(np.stack([heights, 1 - heights], axis=-1))
        gauge = Node(f"{nodes[target].name} (gauge {target})", parents=(target,), definition=table)
        return replace(self, frozen=replace(self.frozen, nodes=nodes.updated(gauge))), gauge


class Scale(NamedTuple):
    """The values of a quantity that a gauge shows as 0 and as 1."""

    low: float
    high: float

    @classmethod
    def of(cls, twin: Twin, target: Id) -> "Scale":
        edges = twin.frozen.grids[target].edges
        return cls(float(edges[0]), float(edges[-1]))

    def height_of(self, values: Floats | float) -> Floats:
        return np.asarray((values - self.low) / (self.high - self.low))

    def value_at(self, height: float) -> float:
        return self.low + height * (self.high - self.low)


def twins(
    ask: WhatIf, evidence: Evidence, targets: Sequence[Id], others: Iterable[Id] = ()
) -> tuple[Twin, Twin]:
    """Return what bears on these nodes as a plain network on fine grids, and on coarse ones.

    The grids cover a rare state of the targets too. Open decisions follow their best policy.
    """
    check_fits_grids(ask.engine.nodes)
    beliefs = best_beliefs(ask, evidence)
    nodes = ask.engine.decided(evidence, ask.progress).nodes
    fine, coarse = twins_about(
        nodes, evidence, {key: beliefs.of(key) for key in targets}, others, ask.progress
    )
    return Twin(fine, ask.progress), Twin(coarse, ask.progress)


def best_beliefs(ask: WhatIf, evidence: Evidence) -> Beliefs:
    """Return the beliefs. Those with quantities may stay rough, so the caller must mind their errors."""
    return ask.accepting_rough()(evidence)


def beyond_noise(fine: float, coarse: float) -> float:
    """Return what two twins' values of something that is never negative point to, or 0 if it may be that."""
    value, error = Estimate.between(fine, coarse)
    return value if value > max(error, _LEAST) else 0.0


def possible_targets(nodes: Nodes) -> list[Id]:
    """Return the chance nodes that are not constants."""
    if not nodes.is_hybrid:
        return nodes.chances
    if isinstance(nodes, Unrolled):
        constants = set(nodes.drawn.constants)
        return [key for key in nodes.chances if drawn_id(key) not in constants]
    return [key for key in nodes.chances if not nodes[key].is_constant]


def is_settled(beliefs: Beliefs, key: Id) -> bool:
    """Return True for a quantity that has just one possible value."""
    curve = beliefs.curve(key) if beliefs.nodes[key].is_quantity else None
    return curve is not None and curve.spread == 0 and not math.isnan(curve.sd)
