"""What solving an influence diagram gives: a policy for each decision, and what they are worth."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bayesgui.formulas.bands import Bands
from bayesgui.model import Floats, Id, Nodes
from bayesgui.model.numeric import Spans, bands_of
from bayesgui.model.utility_words import error_text

LOCALLY_BEST = (
    "This strategy is only locally best: no change to one decision's policy improves it, "
    "but there were too many strategies to try, and a better one may exist."
)
ROUGH_OPTIONS = "The worth of committing to an option is that of a local best, so the true one may be higher."

# An expected utility is shown without its error if that is no more than this share of it.
TOLERANCE = 0.005


class PolicyRow(NamedTuple):
    """The states that a decision sees, its best options there, and each option's expected utility."""

    states: tuple[int, ...]
    best: list[int]
    utilities: list[float]


class Dependence(NamedTuple):
    """The nodes that a policy's choice really depends on."""

    turns_on: list[Id]  # They are enough to tell a best option by, with none to spare.
    always_best: list[int]  # The best options if it turns on nothing, and otherwise empty.


@dataclass(frozen=True)
class Cuts:
    """The thresholds at which a policy cuts a quantity, and the intervals that they give.

    A threshold belongs to the interval above it, unless it is `held_below`. It may be off by its leeway.
    """

    values: tuple[float, ...]
    spans: Spans
    held_below: frozenset[float]
    leeways: tuple[float, ...]

    @property
    def bands(self) -> Bands:
        return bands_of(self.spans, self.held_below)

    def is_like(self, other: "Cuts") -> bool:
        """Return True if the two have the same thresholds, as far as can be told."""
        if len(self.values) != len(other.values):
            return False
        return bool((abs(np.subtract(self.values, other.values)) <= self.leeways).all())


@dataclass(frozen=True)
class Policy:
    """How to make one decision.

    The arrays have an axis for each of the `given` nodes, which may bear on the choice, then one for the
    options. A quantity's axis has the intervals of its `cuts`, and comes after those of the other nodes.
    """

    given: tuple[Id, ...]
    at_stake: tuple[Id, ...]  # The utility tables that bear on the choice.
    choices: Floats  # Options that tie share their row equally, unless there are partners.
    utilities: Floats  # The expected sum of the utilities at stake, or NaN in an impossible row.
    chances: Floats  # Each row's probability, were the earlier decisions made blindly.
    partners: tuple[Id, ...] = ()  # The decisions whose policies had to be chosen together with this one.
    locally_best: bool = False  # No change to one policy alone does better, but changes to several might.
    cuts: Mapping[Id, Cuts] = field(default_factory=dict)
    risk_tolerance: float | None = None  # With one, the `utilities` are certainty equivalents.

    def dependence(self, beliefs: Mapping[Id, Floats] | None = None) -> Dependence:
        """Return the nodes that the choice turns on. States that have no belief in `beliefs` are ignored."""
        # In an impossible row, every option is as good as any.
        good = (self.choices > 0) | np.isnan(self.utilities).all(axis=-1, keepdims=True)
        if beliefs:
            possible = {**beliefs, **{key: np.ones(len(cuts.spans)) for key, cuts in self.cuts.items()}}
            good = good[np.ix_(*(np.flatnonzero(possible[key]) for key in self.given))]
        turns_on = []
        for axis, key in enumerate(self.given):
            good_in_every_state = np.asarray(good.all(axis=axis, keepdims=True))
            if good_in_every_state.any(axis=-1).all():
                good = good_in_every_state
            else:
                turns_on.append(key)
        return Dependence(turns_on, [] if turns_on else np.flatnonzero(good).tolist())

    def chooses_like(self, other: "Policy") -> bool:
        """Return True if the two policies make the same choice in every case that both can meet."""
        if not all(self.cuts[key].is_like(other.cuts[key]) for key in self.cuts.keys() & other.cuts.keys()):
            return False
        axes = {key: axis for axis, key in enumerate(dict.fromkeys((*self.given, *other.given)))}
        operands: list[Any] = []
        for policy, option_axis in ((self, len(axes)), (other, len(axes) + 1)):
            possible = ~np.isnan(policy.utilities).all(axis=-1, keepdims=True)
            labels = [axes[key] for key in policy.given]
            operands += [policy.choices * possible, [*labels, option_axis]]
        together = np.einsum(*operands, [len(axes), len(axes) + 1], optimize=True)
        # A cell off the diagonal counts the cases in which they take different options.
        ever_differ = (together - np.diag(together.diagonal())).any()
        return not ever_differ or np.array_equal(self.choices, other.choices)

    def possible_rows(self) -> Iterator[PolicyRow]:
        for states in map(tuple, np.argwhere(~np.isnan(self.utilities).all(axis=-1)).tolist()):
            yield PolicyRow(
                states, np.flatnonzero(self.choices[states]).tolist(), self.utilities[states].tolist()
            )


Policies = dict[Id, Policy]


@dataclass(frozen=True)
class Strategy:
    """The best way to make the open decisions, and what it is worth.

    With a risk tolerance, `expected_utility` and `options` are certainty equivalents, and there is a `mean`.
    """

    policies: Mapping[Id, Policy]
    expected_utility: float
    utilities: Mapping[Id, float]  # The expected value of each utility node.
    # For each option, the expected utility of committing to it now; NaN where it is no longer open.
    options: Mapping[Id, Floats]
    locally_best: bool  # There were too many strategies to try, and a better one may exist.
    rough_options: bool  # Some option's worth is that of a local best, so the true one may be higher.
    error: float = 0.0  # With quantities, the expected utility and each option's may be off by about this.
    mean: float | None = None  # With a risk tolerance, this is the plain expected total.

    @property
    def risk_premium(self) -> float:
        """How much of the mean would be given up to be rid of the risk. It is 0 without a risk tolerance."""
        if self.mean is None:
            return 0.0
        size = max(abs(self.mean), abs(self.expected_utility), 1e-200)
        return round(self.mean - self.expected_utility, 11 - math.floor(math.log10(size))) + 0.0

    @property
    def is_rough(self) -> bool:
        """Whether its error is too large to go without saying."""
        return self.relative_error > TOLERANCE

    @property
    def relative_error(self) -> float:
        """Its error as a share of the expected utility, or if that is 0, of the options' greatest worth."""
        worth = [abs(value) for values in self.options.values() for value in np.nan_to_num(values).tolist()]
        scale = abs(self.expected_utility) or max(worth, default=0.0)
        return self.error / (scale or 1.0)

    def error_in_words(self, nodes: Nodes) -> str:
        names = "expected utilities" if self.mean is None else "certainty equivalents"
        return f"The {names} may be off by about {error_text(nodes, self.error)}."
