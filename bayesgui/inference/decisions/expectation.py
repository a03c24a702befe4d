"""Expected utilities under given policies. Each is one contraction that keeps a tally of the utilities."""

import math
from collections.abc import Mapping
from itertools import chain

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.contraction.factors import factors
from bayesgui.inference.contraction.pieces import Piece, ancestors, log_table, summed, summed_logarithms
from bayesgui.inference.decisions.slicing import sliced, under_policies
from bayesgui.inference.decisions.strategy import Policies, Policy
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats, Id, Nodes
from bayesgui.model.evidence import known_states
from bayesgui.model.tables import rescaled
from bayesgui.progress import Progress
from bayesgui.wording import large_number

MAX_POLICY_CELLS = 1_000_000
# Options tie if they differ by less than this share of the gains and losses at stake.
TIE = 1e-12
# A float holds the exponential of any number of this size.
_LARGEST_EXPONENT = 600
# These are the states of a tally: no utility has been picked yet, or one has, as a gain or as a loss.
_NOTHING, _GAIN, _LOSS = range(3)


class PolicyTooLarge(BayesError):
    """A policy's table would have more than MAX_POLICY_CELLS numbers."""


class Expectations:
    """Computes expected utilities in one diagram under one set of findings."""

    def __init__(self, nodes: Nodes, variables: Variables, evidence: Evidence) -> None:
        self._nodes = nodes
        self._variables = variables
        self._evidence = evidence
        self._findings = variables.numbered(evidence)
        self._sliced = known_states(self._findings)

    def total(self, weights: Mapping[Id, float], policies: Policies, progress: Progress) -> float:
        """Return what these utilities' weighted sum is worth: its mean, or its certainty equivalent."""
        return float(self.table((), weights, policies, progress)[0])

    def mean(self, weights: Mapping[Id, float], policies: Policies, progress: Progress) -> float:
        """Return the expected value of these utilities' weighted sum, whatever the attitude to risk."""
        return float(self._means((), weights, policies, progress)[0])

    def log_chances(self, keys: tuple[Id, ...], policies: Policies, progress: Progress) -> Floats:
        """Return ln P(states, evidence) over these nodes."""
        return self._log_product(keys, {}, policies, progress)

    def best_policy(
        self,
        key: Id,
        given: tuple[Id, ...],
        at_stake: Mapping[Id, float],
        others: Policies,
        progress: Progress,
    ) -> Policy:
        """Return the best policy for a decision that sees `given`, while the others keep these policies."""
        cells = math.prod(len(self._nodes[member].states) for member in (*given, key))
        if cells > MAX_POLICY_CELLS:
            raise PolicyTooLarge(
                f"The policy of “{self._nodes[key].label}” would turn on {len(given)} nodes, and need "
                f"{large_number(cells)} numbers; the limit is {MAX_POLICY_CELLS:,}."
            )
        worth, stakes, log_chances = self.table((*given, key), at_stake, others, progress)
        scores = np.where(np.isnan(worth), -np.inf, worth)
        is_best = scores >= scores.max(axis=-1, keepdims=True) - TIE * stakes.max(axis=-1, keepdims=True)
        allowed = self._evidence[key].weights if key in self._evidence else 1.0
        chances = np.exp(log_chances - max(log_chances.max(), -1e300)).sum(axis=-1, keepdims=True)
        if chances.any():
            chances = chances / chances.sum()
        choices = rescaled(np.where(is_best, allowed, 0.0))
        return Policy(
            given, tuple(at_stake), choices, worth, chances, risk_tolerance=self._nodes.risk_tolerance
        )

    def table(
        self, keys: tuple[Id, ...], weights: Mapping[Id, float], policies: Policies, progress: Progress
    ) -> tuple[Floats, Floats, Floats]:
        """Return three tables over these nodes: the worth, the stakes, and ln P(states, evidence).

        The worth is the expected utility, or with a risk tolerance the certainty equivalent. The stakes say
        how large the numbers were that it came from. Decisions without a policy are made blindly.
        """
        tolerance = self._nodes.risk_tolerance
        if tolerance is None:
            return self._means(keys, weights, policies, progress)
        exponents = {key: -terms / tolerance for key, terms in self._terms(weights).items()}
        if sum(abs(values).max() for values in exponents.values()) <= 1:
            # The exponentials are near 1, so the tally sums how far their product is from it.
            steps = {key: _tally_step(np.expm1(values), np.exp(values)) for key, values in exponents.items()}
            above, below, log_chances = self._tallied(keys, steps, policies, progress)
            worth = -tolerance * np.log1p(above - below)
            stakes = abs(tolerance) * (above + below)
        else:
            _, stakes, log_chances = self._means(keys, weights, policies, progress)
            with np.errstate(invalid="ignore"):
                worth = -tolerance * (self._log_product(keys, exponents, policies, progress) - log_chances)
            stakes = stakes + abs(worth) + abs(tolerance) * (1 + abs(log_chances))
        return rounded(worth, stakes), np.nan_to_num(stakes), log_chances

    def _means(
        self, keys: tuple[Id, ...], weights: Mapping[Id, float], policies: Policies, progress: Progress
    ) -> tuple[Floats, Floats, Floats]:
        """Return the expected utility, the expected sum of the terms' sizes, and ln P(states, evidence)."""
        steps = {key: _tally_step(terms) for key, terms in self._terms(weights).items()}
        gain, loss, log_chances = self._tallied(keys, steps, policies, progress)
        return rounded(gain - loss, gain + loss), np.nan_to_num(gain + loss), log_chances

    def _terms(self, weights: Mapping[Id, float]) -> dict[Id, Floats]:
        return {key: weight * self._nodes[key].table.values[..., 0] for key, weight in weights.items()}

    def _tallied(
        self, keys: tuple[Id, ...], steps: Mapping[Id, Floats], policies: Policies, progress: Progress
    ) -> tuple[Floats, Floats, Floats]:
        """Return the expected gain, the expected loss, and ln P(states, evidence), over these nodes.

        A chain of tallies picks one utility at a time, as a gain or as a loss, so that one contraction sums
        them all and no number in it is negative.
        """
        kept = [self._variables.numbers[key] for key in keys]
        parents = {key: self._parent_variables(key) for key in steps}
        pieces = self._probability_pieces([*kept, *chain.from_iterable(parents.values())], policies)
        # The tallies are numbered after the variables: one to start from, and one more after each utility.
        first_tally = len(self._variables.sizes)
        sizes = self._variables.sizes + [3] * (len(steps) + 1)
        pieces.append(self._piece((first_tally,), np.eye(3)[_NOTHING]))
        for tally, (key, step) in enumerate(steps.items(), first_tally):
            pieces.append(self._piece((*parents[key], tally, tally + 1), step))
        result_scope = (*kept, len(sizes) - 1)
        logs = log_table(
            summed(pieces, sizes, result_scope, progress, self._variables.carried), sizes, result_scope
        )
        if self._variables.carried is not None:
            # NumPy is slow along a short innermost axis, so the long axis of the variants goes there.
            logs = np.asfortranarray(logs)
        log_chances = logs[..., _NOTHING]
        with np.errstate(invalid="ignore", under="ignore"):
            return np.exp(logs[..., _GAIN] - log_chances), np.exp(logs[..., _LOSS] - log_chances), log_chances

    def _log_product(
        self, keys: tuple[Id, ...], exponents: Mapping[Id, Floats], policies: Policies, progress: Progress
    ) -> Floats:
        """Return ln of P(states, evidence) times the expected exponential of the exponents' sum."""
        kept = tuple(self._variables.numbers[key] for key in keys)
        parents = {key: self._parent_variables(key) for key in exponents}
        pieces = self._probability_pieces([*kept, *chain.from_iterable(parents.values())], policies)
        sizes = self._variables.sizes
        if all(abs(values).max() < _LARGEST_EXPONENT for values in exponents.values()):
            pieces += [self._piece(parents[key], np.exp(values)) for key, values in exponents.items()]
            return log_table(summed(pieces, sizes, kept, progress, self._variables.carried), sizes, kept)
        pieces = list(map(_in_logarithms, pieces))
        pieces += [self._piece(parents[key], values) for key, values in exponents.items()]
        return log_table(summed_logarithms(pieces, sizes, kept, progress), sizes, kept)

    def _parent_variables(self, key: Id) -> tuple[int, ...]:
        return tuple(self._variables.numbers[parent] for parent in self._nodes[key].parents)

    def _probability_pieces(self, wanted: list[int], policies: Policies) -> list[Piece]:
        """Return the tables and policies that bear on the wanted variables and on the findings."""
        families, choices = under_policies(self._variables, policies)
        needed = ancestors(families, [*wanted, *self._findings])
        pieces = []
        for variable, factor in factors(self._variables, needed, self._findings, self._sliced).items():
            if variable in choices:
                pieces.append(self._piece(families[variable], choices[variable]))
            else:
                pieces.append(Piece(tuple([v for v in families[variable] if v not in self._sliced]), factor))
        return pieces

    def _piece(self, scope: tuple[int, ...], values: Floats) -> Piece:
        """Return a table as a piece, with its known variables sliced away."""
        scope, values = sliced(scope, values, self._sliced)
        return Piece(scope, (values, None))


def _in_logarithms(piece: Piece) -> Piece:
    table, weights = piece.factor
    with np.errstate(divide="ignore"):
        return Piece(piece.scope, (np.asarray(np.log(table)), weights))


def _tally_step(utilities: Floats, growth: Floats | float = 1.0) -> Floats:
    """Return the factor from one tally to the next. It keeps the state, or picks this utility if none was.

    What was picked before is multiplied by `growth`.
    """
    step = np.zeros((*utilities.shape, 3, 3))
    step[..., _NOTHING, _NOTHING] = 1
    step[..., _GAIN, _GAIN] = growth
    step[..., _LOSS, _LOSS] = growth
    step[..., _NOTHING, _GAIN] = np.maximum(utilities, 0)
    step[..., _NOTHING, _LOSS] = np.maximum(-utilities, 0)
    return step


def rounded(values: Floats, stakes: Floats) -> Floats:
    """Round values to 13 significant digits of their stakes, so that what cancels reads 0 and not noise."""
    scale = 10.0 ** (12 - np.floor(np.log10(np.clip(np.nan_to_num(stakes), 1e-200, None))))
    return np.asarray(np.round(values * scale) / scale + 0.0)
