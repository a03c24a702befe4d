"""The discrete variables of a linear part, weighed by the likelihoods of its blocks."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bayesgui.formulas.special import special
from bayesgui.inference.contraction.arithmetic import LOGARITHMIC, PLAIN
from bayesgui.inference.contraction.factors import Factor
from bayesgui.inference.contraction.pieces import Piece, TooLarge, plan_for
from bayesgui.inference.contraction.run import Contraction
from bayesgui.inference.quantities.gaussian.block import BeyondAlgebra
from bayesgui.inference.quantities.solution import Impossible
from bayesgui.inference.triangulation import Scope
from bayesgui.model import Floats
from bayesgui.progress import Progress


class Joint:
    """The product of discrete factors and of likelihoods, which are flat and in logarithms.

    It has each variable's `beliefs`, and flat `marginals` for the sets of variables that are `asked` for.
    It raises Impossible or BeyondAlgebra.
    """

    def __init__(
        self,
        pieces: Sequence[Piece],
        likelihoods: Sequence[tuple[Scope, Floats]],
        asked: Sequence[Scope],
        sizes: Sequence[int],
        progress: Progress,
    ) -> None:
        peaks = [float(logs.max()) for _, logs in likelihoods]
        if -math.inf in peaks:
            raise Impossible
        scaled = [(scope, logs - logs.max()) for scope, logs in likelihoods if scope]
        # The slope of ln P(evidence) in a factor of ones is the joint posterior of its variables.
        self._asked = dict(enumerate(asked, len(pieces) + len(scaled)))
        scaled += [(scope, np.zeros(math.prod(sizes[v] for v in scope))) for scope in asked]
        try:
            plan = plan_for([scope for scope, _ in (*pieces, *scaled)], sizes, (), progress)
        except TooLarge:
            raise BeyondAlgebra from None
        log_tables = [logs.reshape([sizes[v] for v in scope]) for scope, logs in scaled]
        try:
            with PLAIN.guard():
                factors = [piece.factor for piece in pieces] + [(np.exp(logs), None) for logs in log_tables]
            self._solve(Contraction(plan, PLAIN), factors, progress)
        except FloatingPointError:
            with LOGARITHMIC.guard():
                factors = [(np.log(table), weights) for _, (table, weights) in pieces]
            factors += [(logs, None) for logs in log_tables]
            self._solve(Contraction(plan, LOGARITHMIC, encoded=True), factors, progress)
        self.log_total += math.fsum(peaks)

    def _solve(self, contraction: Contraction, factors: list[Factor], progress: Progress) -> None:
        self._contraction = contraction
        self.log_total = math.fsum(contraction.forwards(dict(enumerate(factors)), progress))
        if self.log_total == -math.inf:
            raise Impossible
        self.beliefs = contraction.beliefs(progress)
        slopes = contraction.slopes(self._asked, np.ones(1), progress) if self._asked else {}
        self.marginals = {scope: slopes[tensor].ravel() for tensor, scope in self._asked.items()}

    def drawn(self, scores: Floats) -> dict[int, NDArray[np.intp]]:
        """Return a case for each column of normal scores, which has a row for each variable."""
        shares = iter(special().ndtr(scores))

        def choose(logs: Floats) -> NDArray[np.intp]:
            return picked(np.exp(logs - logs.max(axis=1, keepdims=True)), next(shares))

        return self._contraction.trace_back(scores.shape[1], choose)


def picked(weights: Floats, shares: Floats) -> NDArray[np.intp]:
    """Return, for each row of weights, the column in which this share of their sum is reached."""
    cumulative = weights.cumsum(axis=-1)
    limits = shares[:, None] * cumulative[..., -1:] * (1 - 1e-15)
    return np.asarray((cumulative[..., :-1] <= limits).sum(axis=1))
