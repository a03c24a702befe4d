"""Making cases agree with an observed value, and weighing each by the density that it gives the value."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bayesgui.formulas.distributions import law_of, parameters_of
from bayesgui.formulas.functions import are_equal
from bayesgui.formulas.laws import Values
from bayesgui.formulas.special import special
from bayesgui.inference.quantities.sampling.cases import Cases, branch_places
from bayesgui.inference.quantities.sampling.inverses import INVERSES
from bayesgui.inference.quantities.sampling.pivots import Fit, Pivots
from bayesgui.inference.quantities.sampling.terms import Term
from bayesgui.model import Floats

# A continuous value moves when its scores do by this much, while hardly any state does.
_NUDGE = 1e-7

# It takes some of the cases and the rows that they came from, and returns their log weights.
Work = Callable[[Cases, Values], Floats]


class Unsolvable(Exception):
    """A term has a density, but no draw that it can be solved for."""


def log_chance(cases: Cases, term: Term, value: float) -> Floats:
    """Return the logarithm of each case's chance that the term has the very value."""
    if term.draw and law_of(term.draw).is_whole:
        return _log_density(cases, term, np.float64(value))
    if term.name in ("if", "choose") and term.is_random:
        picker, *options = term.arguments

        def in_branch(option: Term) -> Work:
            return lambda group, _: log_chance(group, option, value)

        return _in_groups(cases, branch_places(term, cases.of(picker)), list(map(in_branch, options)))
    values = cases.of(term)
    # Where a sum is observed as 0, its rounding is not small beside that.
    size = sum(abs(cases.of(operand)) for operand in term.arguments) if term.name == "+" else 0.0
    return np.where(are_equal(values, value) | (abs(values - value) < 1e-13 * size), 0.0, -np.inf)


class Solver:
    """Solves one observation. Where it has to choose between ways, the score in row `spare` decides."""

    def __init__(self, pivots: Pivots, spare: int) -> None:
        self._pivots = pivots
        self._spare = spare

    def solve(self, cases: Cases, term: Term, targets: Values) -> Floats:
        """Fill the term's slots so that it has the target values. Return the logarithms of their densities.

        A case in which the term has no density gets a weight of 0. It raises Unsolvable.
        """
        shares = special().ndtr(cases.scores[self._spare]).clip(0, 1 - 1e-16)
        return self._solved(cases, term, np.broadcast_to(targets, len(cases)), shares)

    def _solved(self, cases: Cases, term: Term, targets: Floats, shares: Floats) -> Floats:
        """`shares` are uniform. Each choice uses their leading digits, and hands on the rest."""
        fit = self._pivots.fit(term, cases.filled)
        if fit is Fit.BLOCKED:
            raise Unsolvable
        if fit is Fit.NEVER:
            return np.full(len(cases), -np.inf)
        term = self._pivots.plain(term)
        match term.name:
            case "slot":
                assert term.source is not None
                logs = self._solved(cases, term.source, targets, shares)
                cases.fill(term.source.slots)
                cases.put(term.place, targets)
                return logs
            case "draw":
                as_sum = self._pivots.narrow_noise(term, cases.filled & term.slots)
                if as_sum:
                    return self._solved(cases, as_sum, targets, shares)
                return _log_density(cases, term, targets)
            case "+" | "*":
                return self._combined(cases, term, targets, shares)
            case "if" | "choose":
                return self._branched(cases, term, targets, shares)
            case "min" | "max":
                return self._extreme(cases, term, targets, shares)
            case "^":
                return self._power(cases, term, targets, shares)
        return self._inverted(cases, term, targets, shares)

    def _combined(self, cases: Cases, term: Term, targets: Floats, shares: Floats) -> Floats:
        _, operand, others, members = self._pivots.choice(term, cases.filled & term.slots)

        def solved_for(unknown: Term, given: Term, group: Cases, rows: Values, rest: Floats) -> Floats:
            values = group.of(given)
            if term.name == "+":
                return self._solved(group, unknown, targets[rows] - values, rest[rows])
            logs = self._solved(group, unknown, targets[rows] / values, rest[rows]) - np.log(abs(values))
            return np.where(values == 0, -np.inf, logs)

        is_sure = self._pivots.fit(operand, cases.filled | others.slots) is Fit.ALWAYS
        if is_sure or not others.is_continuous:
            return solved_for(operand, others, cases, slice(None), shares)
        # Where the operand is on a spike, the density has to come from the others. Some cases try each way.
        chance = len(members) / sum(argument.is_continuous for argument in term.arguments)
        tries_others = shares >= chance
        rest = np.where(tries_others, (shares - chance) / (1 - chance), shares / chance)

        def through_others(group: Cases, rows: Values) -> Floats:
            is_on_spike = _are_on_spikes(group, members)
            return np.where(is_on_spike, solved_for(others, operand, group, rows, rest), -np.inf)

        logs = _in_groups(
            cases, tries_others, [partial(solved_for, operand, others, rest=rest), through_others]
        )
        return np.asarray(logs - np.log(np.where(tries_others, 1 - chance, chance)))

    def _branched(self, cases: Cases, term: Term, targets: Floats, shares: Floats) -> Floats:
        picker, *options = term.arguments
        if self._pivots.picks_first(term, cases.filled):
            return self._in_options(cases, options, branch_places(term, cases.of(picker)), targets, shares)
        # The condition uses the pivot, so each case guesses a branch, and counts only if it was right.
        rest, guesses = np.modf(shares * len(options))
        logs = self._in_options(cases, options, guesses, targets, rest) + np.log(len(options))
        return np.where(branch_places(term, cases.of(picker)) == guesses, logs, -np.inf)

    def _extreme(self, cases: Cases, term: Term, targets: Floats, shares: Floats) -> Floats:
        """Each case guesses which operand is the least or the greatest, and counts only if it was right."""
        options = [operand for operand in term.arguments if operand.is_continuous]
        rest, guesses = np.modf(shares * len(options))
        logs = self._in_options(cases, options, guesses, targets, rest) + np.log(len(options))
        ties = np.ones(len(cases))
        for operand in term.arguments:
            values = cases.of(operand)
            is_other = guesses != options.index(operand) if operand.is_continuous else True
            is_tied = are_equal(values, targets)
            beats = values > targets if term.name == "max" else values < targets
            logs[is_other & beats & ~is_tied] = -np.inf
            ties += is_other & is_tied
        return np.asarray(logs - np.log(ties))

    def _in_options(
        self, cases: Cases, options: list[Term], places: Values, targets: Floats, shares: Floats
    ) -> Floats:
        def in_option(option: Term) -> Work:
            return lambda group, rows: self._solved(group, option, targets[rows], shares[rows])

        return _in_groups(cases, places, list(map(in_option, options)))

    def _power(self, cases: Cases, term: Term, targets: Floats, shares: Floats) -> Floats:
        base, power = term.arguments
        powers = cases.of(power)
        is_even = powers % 2 == 0
        rest, sides = np.modf(np.where(is_even, 2 * shares, shares))
        roots = abs(targets) ** (1 / powers) * np.where(is_even, 1 - 2 * sides, np.sign(targets))
        slopes = np.where(is_even, 2, 1) * abs(roots / targets / powers)
        logs = self._solved(cases, base, roots, rest) + np.log(slopes)
        return np.where(np.isclose(roots**powers, targets, atol=0), logs, -np.inf)

    def _inverted(self, cases: Cases, term: Term, targets: Floats, shares: Floats) -> Floats:
        inverse = INVERSES[term.name]
        arguments = inverse.argument(targets)
        slopes = abs(inverse.slope(targets, arguments))
        if inverse.is_even:
            shares, sides = np.modf(2 * shares)
            arguments = arguments * (1 - 2 * sides)
            slopes = 2 * slopes
        logs = self._solved(cases, term.arguments[0], arguments, shares) + np.log(slopes)
        return np.where(np.isclose(term.compute(arguments), targets, atol=1e-14), logs, -np.inf)


def _are_on_spikes(cases: Cases, terms: tuple[Term, ...]) -> Values:
    """Return for each case whether every one of these terms has a value that has a chance of its own."""
    nudged = cases.with_scores(cases.scores + _NUDGE)
    return np.all([nudged.of(term) == cases.of(term) for term in terms], axis=0)


def _log_density(cases: Cases, term: Term, values: Values) -> Floats:
    assert term.draw is not None
    law = law_of(term.draw)
    parameters = parameters_of(term.draw, [cases.of(argument) for argument in term.arguments[:-1]])
    return np.where(law.allowed(*parameters), law.log_density(values, *parameters), -np.inf)


def _in_groups(cases: Cases, places: Values, works: list[Work]) -> Floats:
    """Do each work on the cases that have its place. A case that has no work's place gets a weight of 0."""
    places = np.where(np.isin(places, range(len(works))), places, -1)
    logs = np.full(len(cases), -np.inf)
    groups = []
    for place in np.unique(places).astype(int).tolist():
        rows = np.flatnonzero(places == place)
        group = cases.taken(rows)
        groups.append((rows, group))
        if place >= 0:
            logs[rows] = works[place](group, rows)
    cases.gather(groups)
    return logs
