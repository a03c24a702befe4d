"""How well a set of parents accounts for a child, and what one more or one fewer would gain."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bayesgui.formulas.special import special
from bayesgui.learning.structure.tally import Tally
from bayesgui.model import Floats

# A table larger than this could not be filled by the cases that anyone has, nor read.
MOST_CELLS = 100_000
_MOST_COUNTS = 10_000_000


@dataclass(frozen=True)
class Family:
    """The score of a child with its parents, and what each change of one parent would gain."""

    score: float
    gains: Floats  # For each column, the gain of adding it as a parent, or of removing it if it is one.


class Scores:
    """Scores families by BIC, or by BDeu if there is a `sample_size`.

    `worth` scales the counts, but not the price of an arc.
    """

    def __init__(self, tally: Tally, sample_size: float | None = None, worth: float = 1.0) -> None:
        self._tally = tally
        self._sample_size = sample_size
        self._worth = worth
        self._parameter_price = 0 if sample_size else parameter_price(tally.total)
        self._sizes: list[int] = tally.sizes.tolist()
        self._decimals = trusted_decimals(tally.total)
        self._most_cells = min(MOST_CELLS, _MOST_COUNTS // int(tally.sizes.sum()))
        self.tolerance = 20 * 10.0**-self._decimals  # Equivalent graphs differ by less, after rounding.
        self.total = tally.total
        self.size = tally.total * int(tally.sizes.sum())  # The work of scoring a family grows with this.

    def fits(self, family: Iterable[int]) -> bool:
        """Return True if a table of these columns is small enough for the search to build."""
        return math.prod(map(self._sizes.__getitem__, family)) <= self._most_cells

    def family(self, child: int, parents: tuple[int, ...]) -> Family:
        """Score the family, and in the same NumPy calls every family that has one parent more or fewer."""
        sizes = self._tally.sizes
        if not self.fits([*parents, child]):
            # Only required arcs make such a family. It cannot change, so its score does not matter.
            return Family(0.0, np.full(len(sizes), -math.inf))
        table = self._tally.beside_every_state([*parents, child])
        states = table.shape[-2]
        rows = math.prod(table.shape[:-2])
        # Summing over the states of any one column leaves the family's own counts.
        own = table[..., : sizes[0]].sum(axis=-1)
        fewer = [own.sum(axis=axis).reshape(-1, states) for axis in range(len(parents))]

        # The last axis has a layer for each state of each column, then one for the family itself,
        # then one for the family without each parent.
        counts = np.zeros((rows, states, table.shape[-1] + 1 + len(fewer)))
        counts[:, :, : table.shape[-1]] = table.reshape(rows, states, -1)
        for place, layer in enumerate([own.reshape(rows, states), *fewer], table.shape[-1]):
            counts[: len(layer), :, place] = layer
        if self._worth != 1:
            counts *= self._worth

        # These have an entry for each candidate family, in that same order.
        row_counts = np.concatenate([rows * sizes, [rows], [len(layer) for layer in fewer]])
        layer_counts = np.concatenate([sizes, np.ones(1 + len(fewer), int)])
        by_layer = self._unpenalised_scores(counts, row_counts.repeat(layer_counts))
        scores = np.add.reduceat(by_layer, layer_counts.cumsum() - layer_counts)
        scores -= row_counts * ((states - 1) * self._parameter_price)

        score = float(scores[len(sizes)])
        gains = scores[: len(sizes)] - score
        gains[rows * states * sizes > self._most_cells] = -math.inf
        gains[child] = -math.inf
        gains[list(parents)] = scores[len(sizes) + 1 :] - score
        # Equivalent arcs must tie exactly, or rounding would choose between them.
        return Family(round(score, self._decimals), gains.round(self._decimals))

    def _unpenalised_scores(self, counts: Floats, rows: Floats) -> Floats:
        """Return each layer's log-likelihood, or for BDeu its log marginal likelihood.

        `counts` is indexed by row, state and layer. `rows` has the row count of the table that each layer is
        in.
        """
        sums = counts.sum(axis=1)
        if self._sample_size is None:
            return np.asarray(x_log_x(counts).sum(axis=(0, 1)) - x_log_x(sums).sum(axis=0))
        row_prior = self._sample_size / rows
        of_cells = _log_rising_factorial(counts, row_prior / counts.shape[1]).sum(axis=(0, 1))
        of_rows = _log_rising_factorial(sums, row_prior).sum(axis=0)
        return np.asarray(of_cells - of_rows)


def parameter_price(total: float) -> float:
    """Return what BIC charges for each free parameter, given so many cases."""
    return math.log(max(total, 2)) / 2


def trusted_decimals(total: float) -> int:
    """Return how many decimals of a score of so many cases are safe from rounding."""
    return min(5, 11 - math.ceil(math.log10(max(total, 1))))


def price_of(counts: Floats, total: float, sample_size: float | None) -> float:
    """Return how far a family's score lies below its log-likelihood. `counts` has the rows of its table."""
    if sample_size is None:
        return (counts.size - len(counts)) * parameter_price(total)
    sums = counts.sum(axis=1)
    row_prior = np.array([sample_size / len(counts)])
    of_cells = _log_rising_factorial(counts, row_prior / counts.shape[1]).sum()
    of_rows = _log_rising_factorial(sums, row_prior).sum()
    bdeu = of_cells - of_rows
    return float(x_log_x(counts).sum() - x_log_x(sums).sum() - bdeu)


def x_log_x(counts: Floats) -> Floats:
    """Return x ln x for each count, which is 0 at 0."""
    return np.asarray(counts * np.log(np.maximum(counts, 1e-300)))


def _log_rising_factorial(counts: Floats, weights: Floats) -> Floats:
    """Return ln Γ(weight + count) − ln Γ(weight), with the weights along the last axis."""
    result = np.zeros(counts.shape)
    seen = counts > 0
    starts = np.broadcast_to(special().gammaln(weights), counts.shape)
    result[seen] = special().gammaln((counts + weights)[seen]) - starts[seen]
    return result
