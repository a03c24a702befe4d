"""How well a network predicts a target in cases that it did not learn from."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.cases import Cases
from bayesgui.errors import BayesError, did_you_mean
from bayesgui.learning.prediction import predictions
from bayesgui.learning.quantities.verdict import QuantityVerdict
from bayesgui.model import Floats, Node, Nodes
from bayesgui.progress import Progress, held_at, part_of

Learner = Callable[[Cases, Progress], Nodes]

_BINS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """The result of a test. The arrays have a row for each scored case, and cases count by weight."""

    states: tuple[str, ...]
    beliefs: Floats
    truths: NDArray[np.intp]
    weights: Floats
    unscored: float  # The weight of the cases in which the target is blank.
    impossible: float  # The weight of the cases that the network cannot give at all.

    @property
    def cases(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def confusion(self) -> Floats:
        """The weight of the cases, with a row for each true state and a column for each predicted one."""
        size = len(self.states)
        cells = self.truths * size + self.beliefs.argmax(axis=1)
        return np.bincount(cells, self.weights, size**2).astype(float).reshape(size, size)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace()) / self.cases

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest state."""
        return float(self.confusion.sum(axis=1).max()) / self.cases

    @cached_property
    def log_loss(self) -> float:
        """The mean of −ln P(true state)."""
        chances = self.beliefs[np.arange(len(self.truths)), self.truths]
        if not chances.all():
            return math.inf
        # Adding 0.0 turns -0.0 into 0.0.
        return float(self.weights @ -np.log(chances)) / self.cases + 0.0

    def roc(self, state: str) -> tuple[Floats, Floats]:
        """Return the false and the true positive rates at each threshold, from the highest down.

        Both are empty unless some cases are in this state and some are not.
        """
        chances, is_positive = self._about(state)
        _, thresholds = np.unique(-chances.round(12), return_inverse=True)
        false_positives = np.append(
            0, np.bincount(thresholds, np.where(is_positive, 0, self.weights)).cumsum()
        )
        true_positives = np.append(
            0, np.bincount(thresholds, np.where(is_positive, self.weights, 0)).cumsum()
        )
        if not (false_positives[-1] and true_positives[-1]):
            return np.empty(0), np.empty(0)
        return false_positives / false_positives[-1], true_positives / true_positives[-1]

    def auc(self, state: str) -> float:
        """Return the area under the ROC curve, or NaN if there is no curve."""
        return area_under(*self.roc(state))

    def calibration(self, state: str) -> tuple[Floats, Floats, Floats]:
        """Sort the cases into ten bins by the probability that they give this state.

        Return, for each bin with cases, their mean probability, their share in this state, and their weight.
        """
        chances, is_positive = self._about(state)
        bins = np.minimum(chances * _BINS, _BINS - 1).astype(np.intp)
        predicted = np.bincount(bins, self.weights * chances, _BINS).astype(float)
        observed = np.bincount(bins, np.where(is_positive, self.weights, 0), _BINS).astype(float)
        weights = np.bincount(bins, self.weights, _BINS).astype(float)
        used = weights > 0
        return predicted[used] / weights[used], observed[used] / weights[used], weights[used]

    def _about(self, state: str) -> tuple[Floats, NDArray[np.bool_]]:
        """Return the probability that each case gives this state, and whether it is the true one."""
        if state not in self.states:
            raise BayesError(f"The target has no state “{state}”.{did_you_mean(state, self.states)}")
        return self.beliefs[:, self.states.index(state)], self.truths == self.states.index(state)


def area_under(false_rates: Floats, true_rates: Floats) -> float:
    return float(np.trapezoid(true_rates, false_rates)) if len(true_rates) else math.nan


def judge_as_is(nodes: Nodes, cases: Cases, target: Node, progress: Progress) -> Verdict | QuantityVerdict:
    """Test the network on these cases, without learning anything from them."""
    _check_has_column(cases, target)
    return _verdict(target, [(cases, predictions(nodes, cases, target, progress))])


def judge_in_folds(
    learn: Learner, cases: Cases, target: Node, folds: int, tested: int, progress: Progress
) -> Verdict | QuantityVerdict:
    """Cross-validate: predict each of the first `tested` folds by what the other folds teach."""
    _check_has_column(cases, target)
    if not 2 <= folds <= min(cases.total, 100):
        raise BayesError(f"There can be from 2 to 100 folds, and no more than the {cases.total:,.0f} cases.")
    parts = []
    for fold, test_weights in enumerate(islice(_fold_weights(cases, target, folds), tested)):
        report = part_of(progress, fold, tested)
        training_weights = cases.weights - test_weights
        if test_weights.any() and training_weights.any():
            held_out = cases.weighted(test_weights)
            nodes = learn(cases.weighted(training_weights), report)
            parts.append((held_out, predictions(nodes, held_out, nodes[target.id], held_at(report, 1.0))))
    return _verdict(target, parts)


def _fold_weights(cases: Cases, target: Node, folds: int) -> Iterator[Floats]:
    """Deal the cases to the folds in turn, and yield the weight that each row has in each fold.

    A row that stands for many cases is spread over the folds, as those cases would be. If any weight is a
    fraction, rows are dealt whole.
    """
    rng = np.random.default_rng(0)
    # Each fold gets its share of every state.
    order = np.lexsort((rng.random(len(cases)), cases.columns[target.id]))
    are_counts = bool((cases.weights == cases.weights.round()).all())
    units = cases.weights[order] if are_counts else np.ones(len(cases))
    ends = units.cumsum()
    for fold in range(folds):
        taken = np.empty(len(cases))
        taken[order] = (ends + fold) // folds - (ends - units + fold) // folds
        yield taken if are_counts else taken * cases.weights


def _check_has_column(cases: Cases, target: Node) -> None:
    if target.id not in cases.columns:
        raise BayesError(
            f"No column holds the true state of “{target.label}”, so there is nothing to test against."
        )


def _verdict(target: Node, parts: list[tuple[Cases, Floats]]) -> Verdict | QuantityVerdict:
    """Join the tested cases and their predictions into one verdict. Raise BayesError if none is scored."""
    refusal = f"No case can be scored: “{target.label}” is blank in each, or the network cannot give it."
    if not parts:
        raise BayesError(refusal)
    beliefs = np.concatenate([predicted for _, predicted in parts])
    truths = np.concatenate([cases.columns[target.id] for cases, _ in parts])
    weights = np.concatenate([cases.weights for cases, _ in parts])
    blank = truths < 0
    if target.is_quantity:
        truths = np.concatenate([cases.values[target.id] for cases, _ in parts])
        blank = np.isnan(truths)
    impossible = ~blank & np.isnan(beliefs[:, 0])
    scored = ~blank & ~impossible & (weights > 0)
    if target.is_quantity and (np.isnan(beliefs[:, 1]) & ~np.isnan(beliefs[:, 2])).any():
        raise BayesError(f"The tails of “{target.label}” are too heavy for a mean and an sd to be scored.")
    if not scored.any():
        raise BayesError(refusal)
    if target.is_quantity:
        means, sds, _ = beliefs[scored].T
        left_out = float(weights[blank].sum()), float(weights[impossible].sum())
        return QuantityVerdict(means, sds, truths[scored], weights[scored], *left_out)
    return Verdict(
        target.states,
        beliefs[scored],
        truths[scored].astype(np.intp),
        weights[scored],
        float(weights[blank].sum()),
        float(weights[impossible].sum()),
    )
