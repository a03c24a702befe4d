"""The inputs that are nearest to flipping the advice."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.questions.advice.choices import Choice, choices_of
from bayesgui.analysis.questions.advice.inputs import Input
from bayesgui.analysis.questions.advice.screening import safe_distances
from bayesgui.analysis.questions.advice.sweep import Sweep, refine, started
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.model import Floats
from bayesgui.model.tables.base import Flags

# Without convexity, the search starts at these shares of the way to either end.
_SHARES = (0.05, 0.2, 0.5, 1.0)
# A flip that is this many times farther than the last one listed needs no closing in on.
_BEYOND = 1.01


class Flip(NamedTuple):
    """A value of an input beyond which the options that are best now give way to others."""

    input: Input
    at: float
    choice: Choice
    before: tuple[int, ...]
    after: tuple[int, ...]

    @property
    def distance(self) -> float:
        """The change, as a difference of probabilities or else as a share of the input's size."""
        return abs(self.at - self.input.value) / self.input.size


class Nearest(NamedTuple):
    """The nearest flips, with at most one for each row of probabilities and each other number."""

    flips: list[Flip]
    tied: list[Choice]  # All their options are as good as each other now, so there is no advice to flip.
    untried: int  # So many inputs were not looked at.


class _Bracket(NamedTuple):
    """A gap between tried values in which a choice flips, and the distances of its ends."""

    near: float
    far: float
    gap: int
    choices: list[int]


def nearest_flips(trials: Trials, choices: Sequence[Choice], most: int) -> Nearest:
    """Return the inputs that need the least change, each by itself, to flip one of these choices."""
    trials = trials.without_totals()
    present = trials.outcomes([{}], choices, lambda _: trials.ask.progress(0))
    advice = present.best[0]
    has_rival = (~advice & ~np.isnan(present.utilities[0])).any(axis=-1)
    tied = [choices[place] for place in np.flatnonzero(~has_rival & (advice.sum(axis=-1) > 1)).tolist()]
    if not has_rival.any():
        return Nearest([], tied, 0)
    inputs, untried = trials.inputs()
    safe = safe_distances(trials, choices, inputs, present)
    monotone = _monotone(trials, choices, inputs)

    def flips_of(some: list[Input]) -> list[Flip]:
        starts = {
            varied: _starts(varied, trials.is_convex_in(varied) or varied in monotone) for varied in some
        }
        sweeps = started(trials, choices, starts, present)
        search = _Search(sweeps, advice, most, monotone)
        refine(trials, choices, search.wanted)
        return [flip for sweep in sweeps if (flip := search.flip_of(sweep, choices))]

    # The least safe inputs go first, and their flips say which of the others could still be listed.
    inputs.sort(key=safe.__getitem__)
    count = sum(not distance for distance in safe.values()) + 3 * most
    flips = _nearest_of_each(flips_of(inputs[:count]))
    limit = flips[most - 1].distance if len(flips) >= most else math.inf
    flips += flips_of([varied for varied in inputs[count:] if safe[varied] < min(limit, 1)])
    return Nearest(_nearest_of_each(flips)[:most], tied, untried)


def _nearest_of_each(flips: list[Flip]) -> list[Flip]:
    """Return the flips from the nearest on. A row of probabilities moves as one, and keeps only its first."""
    by_whole: dict[object, Flip] = {}
    for flip in sorted(flips, key=lambda flip: flip.distance):
        by_whole.setdefault(flip.input.whole, flip)
    return list(by_whole.values())


def _monotone(trials: Trials, choices: Sequence[Choice], inputs: list[Input]) -> set[Input]:
    """Return the inputs, of those without convexity, along which the advice cannot flip and flip back.

    Where strategies are linear, one that is best at two values is best between them. That holds only for a
    whole strategy, so every choice must be watched.
    """
    linear = {varied for varied in inputs if trials.is_linear_in(varied) and not trials.is_convex_in(varied)}
    if linear and len(choices) == len(choices_of(trials.ask, trials.evidence, trials.strategy)):
        return linear
    return set()


def _starts(varied: Input, ends_suffice: bool) -> Floats:
    shares = (1.0,) if ends_suffice else _SHARES
    values = {varied.value, *varied.span}
    values |= {varied.value + share * (end - varied.value) for end in varied.span for share in shares[:-1]}
    if not ends_suffice and varied.span[0] < 0 < varied.span[1]:
        values.add(varied.value / 100)  # A divisor has its greatest effect next to 0.
    if len(values) < 3:
        values.add(sum(varied.span) / 2)
    return np.array(sorted(values))


class _Search:
    """Says where to look next, and looks no farther than the flips that are already sure to be listed."""

    def __init__(self, sweeps: list[Sweep], advice: Flags, most: int, monotone: set[Input]) -> None:
        self._monotone = monotone
        self._advice = advice
        self._most = most
        self._active = sweeps
        self._is_first_round = True
        self._brackets: dict[Sweep, list[_Bracket]] = {}

    def wanted(self) -> dict[Sweep, list[float]]:
        """Return the values to try next for each input that is not settled yet."""
        self._brackets |= {sweep: self._brackets_of(sweep) for sweep in self._active}
        # A row of probabilities is listed once, so its entries share the distance of its nearest sure flip.
        reaches = {sweep.input.whole: math.inf for sweep in self._brackets}
        for sweep, brackets in self._brackets.items():
            reaches[sweep.input.whole] = min([reaches[sweep.input.whole], *(each.far for each in brackets)])
        limit = max(sorted(reaches.values())[: self._most], default=0.0)
        if self._is_first_round:
            # The likeliest few go first, so that the others need only be shown to be farther.
            self._is_first_round = False
            likeliest: dict[object, Sweep] = {}
            for sweep in sorted(self._active, key=self._estimate):
                likeliest.setdefault(sweep.input.whole, sweep)
            leading = {
                sweep: self._values(sweep, reaches[sweep.input.whole])
                for sweep in islice(likeliest.values(), self._most)
            }
            if limit < math.inf and any(leading.values()):
                return leading
        wanted = {
            sweep: self._values(sweep, min(limit, reaches[sweep.input.whole])) for sweep in self._active
        }
        self._active = [sweep for sweep, values in wanted.items() if values]
        return wanted

    def flip_of(self, sweep: Sweep, choices: Sequence[Choice]) -> Flip | None:
        """Return an input's nearest flip, if one has been closed in on."""
        flips = []
        for bracket in self._brackets[sweep]:
            if not sweep.is_narrow(*sweep.values[bracket.gap : bracket.gap + 2].tolist()):
                continue
            beyond = bracket.gap if sweep.values[bracket.gap] < sweep.input.value else bracket.gap + 1
            for place in bracket.choices:
                before = tuple(np.flatnonzero(self._advice[place]).tolist())
                after = tuple(np.flatnonzero(sweep.outcomes.best[beyond, place]).tolist())
                flips.append(
                    Flip(sweep.input, sweep.crossing(bracket.gap, place), choices[place], before, after)
                )
        return min(flips, key=lambda flip: flip.distance, default=None)

    def _brackets_of(self, sweep: Sweep) -> list[_Bracket]:
        """Return the nearest gap on either side of the present value in which some choice flips."""
        best = sweep.outcomes.best
        has_flipped = sweep.outcomes.has_answer & ~(best & self._advice).any(axis=-1)
        places = np.flatnonzero(has_flipped.any(axis=1)).tolist()
        lower = [place for place in places if sweep.values[place] < sweep.input.value]
        higher = [place for place in places if sweep.values[place] > sweep.input.value]
        ends = [(place + 1, place) for place in lower[-1:]] + [(place - 1, place) for place in higher[:1]]
        distances = _distances(sweep)
        return [
            _Bracket(
                distances[near], distances[far], min(near, far), np.flatnonzero(has_flipped[far]).tolist()
            )
            for near, far in ends
        ]

    def _estimate(self, sweep: Sweep) -> float:
        """Return the distance at which an input seems to flip a choice, by interpolation."""
        guesses = (sweep.first_crossing(bracket.gap, bracket.choices)[1] for bracket in self._brackets[sweep])
        change = min((abs(guess - sweep.input.value) for guess in guesses), default=math.inf)
        return change / sweep.input.size

    def _values(self, sweep: Sweep, limit: float) -> list[float]:
        """Return the values to try for one input, in the gaps that begin within this distance."""
        distances = _distances(sweep)
        is_near = np.minimum(distances[:-1], distances[1:]) < limit
        gaps = np.repeat(is_near[:, None], len(self._advice), axis=1)
        values = [] if sweep.input in self._monotone else sweep.borders(gaps)
        for bracket in self._brackets[sweep]:
            if bracket.near < limit and bracket.far <= _BEYOND * limit:
                first, _ = sweep.first_crossing(bracket.gap, bracket.choices)
                values += sweep.closing_in(bracket.gap, first)
            elif bracket.near < limit:
                # It is enough to know that nothing flips on the way to the limit.
                way = 1 if sweep.values[bracket.gap] >= sweep.input.value else -1
                edge = sweep.input.value + way * math.sqrt(_BEYOND) * limit * sweep.input.size
                if not sweep.surely_holds(self._advice, bracket.gap, edge):
                    values.append(edge)
            gaps[bracket.gap] = False
        if sweep.input in self._monotone:
            return values
        leaders = np.broadcast_to(self._advice, (len(gaps), *self._advice.shape))
        return values + sweep.doubts(leaders, gaps)


def _distances(sweep: Sweep) -> Floats:
    return abs(sweep.values - sweep.input.value) / sweep.input.size
