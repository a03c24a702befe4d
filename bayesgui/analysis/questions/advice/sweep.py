"""The search along one input for the values at which a best choice changes.

In a plain diagram, an option's utility times the chance of its situation is convex and piecewise linear in
the input. Between two tried values, a rival is then below its chord, and the best option is above the chords
on either side. Where those bounds cross, a flip may hide, and the crossing is tried next.
"""

from collections.abc import Callable, Sequence

import numpy as np

from bayesgui.analysis.questions.advice.choices import Choice, Outcomes, joined
from bayesgui.analysis.questions.advice.inputs import Input
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.model import Floats
from bayesgui.model.tables.base import Flags
from bayesgui.progress import part_of

# A flip is closed in to this share of its value, and then interpolated. Answers on grids allow less.
_FINE = 1e-7
_ROUGH = 1e-3
_NOISE = 1e-9
_MOST_ROUNDS = 60
# The border of the values at which the model has an answer is found to this share of the span.
_BORDER = 0.01


class Sweep:
    """The values of one input that have been tried, in order, with their outcomes."""

    def __init__(self, trials: Trials, varied: Input, values: Floats, outcomes: Outcomes) -> None:
        self.input = varied
        self.values = values
        self.outcomes = outcomes
        self._width = float(values[-1] - values[0])
        self._is_convex = trials.is_convex_in(varied)
        self._precision = _ROUGH if trials.strategy.error else _FINE

    def add(self, values: Sequence[float], outcomes: Outcomes) -> None:
        self.values, order = np.unique([*self.values, *values], return_index=True)
        self.outcomes = joined([self.outcomes, outcomes]).at(order.tolist())

    def crossing(self, gap: int, choice: int) -> float:
        """Return where the best options at the two ends of a gap between tried values are worth the same."""
        return self.first_crossing(gap, [choice])[1]

    def first_crossing(self, gap: int, choices: list[int]) -> tuple[int, float]:
        """Return the choice whose crossing in a gap is nearest to the present value, and that crossing."""
        low, high = self.values[gap : gap + 2].tolist()
        left, right = self.outcomes.best[gap : gap + 2, choices]
        falling = np.argmax(left * 2 - right, axis=-1)
        rising = np.argmax(right * 2 - left, axis=-1)
        utilities = self.outcomes.utilities[gap : gap + 2]
        leads = utilities[:, choices, falling] - utilities[:, choices, rising]
        before, after = abs(leads * self.outcomes.chances[gap : gap + 2, choices])
        shares = np.divide(before, before + after, out=np.full(len(choices), 0.5), where=before + after > 0)
        crossings = low + (high - low) * shares
        first = int(abs(crossings - self.input.value).argmin())
        return choices[first], float(crossings[first])

    def surely_holds(self, leaders: Flags, gap: int, value: float) -> bool:
        """Return True if these options are proved to lead from a gap's nearer end up to this value."""
        near, way = (gap, 1) if value > self.input.value else (gap + 1, -1)
        if not self._is_convex or near - way not in range(len(self.values)):
            return False
        places = [near - way, near, near + way]
        utilities = self.outcomes.utilities[places]
        behind, here, ahead = np.nan_to_num(utilities * self.outcomes.chances[places][..., None])
        last, start, end = self.values[places].tolist()
        lowest = here + (here - behind) * (value - start) / (start - last)
        highest = here + (ahead - here) * (value - start) / (end - start)
        is_rival = ~leaders & ~np.isnan(utilities[1])
        leader = np.take_along_axis(lowest, leaders.argmax(axis=-1)[:, None], axis=-1)
        return not (is_rival & (highest >= leader)).any()

    def closing_in(self, gap: int, choice: int) -> list[float]:
        """Return the values to try in a gap where the best option changes; none once it is narrow enough."""
        low, high = self.values[gap : gap + 2].tolist()
        guess = self.crossing(gap, choice)
        step = self._step(guess)
        if high - low <= 3 * step:
            return []
        return [value for value in (guess - step, guess + step, (low + high) / 2) if low < value < high]

    def doubts(self, leaders: Flags, gaps: Flags) -> list[float]:
        """Return values at which the leading options could be beaten, though they lead at a gap's two ends.

        `leaders` has the options by gap and choice, and `gaps` says which gaps to look in for each choice.
        """
        utilities = self.outcomes.utilities
        scores = self.outcomes.scores
        widths = np.diff(self.values)[:, None, None]
        slopes = np.diff(scores, axis=0) / widths
        bends = np.maximum(np.diff(slopes, axis=0), 0)
        # Beyond the ends nothing is known, so the bend there is taken to be far greater than any other.
        unknown = 1e6 * bends.max(axis=0, keepdims=True)
        leader = leaders.argmax(axis=-1)[..., None]
        left = np.take_along_axis(np.concatenate([unknown, bends]), leader, axis=-1)
        right = np.take_along_axis(np.concatenate([bends, unknown]), leader, axis=-1)
        shares = right / np.maximum(left + right, 1e-300)
        chords = scores[:-1] + slopes * widths * shares
        lowest = np.take_along_axis(chords, leader, axis=-1) - left * shares * widths
        is_rival = ~leaders & ~(np.isnan(utilities[:-1]) & np.isnan(utilities[1:]))
        noise = _NOISE * abs(scores).max(axis=(0, 2), keepdims=True)
        is_doubtful = gaps & (is_rival & (chords > lowest + noise)).any(axis=-1)
        values = []
        for gap in np.flatnonzero(is_doubtful.any(axis=1)).tolist():
            share = float(shares[gap, is_doubtful[gap].argmax(), 0])
            low, high = self.values[gap : gap + 2].tolist()
            if high - low > self._least_gap(low):
                values.append(low + (high - low) * min(max(share, 0.05), 0.95))
        return values

    def borders(self, gaps: Flags) -> list[float]:
        """Return the middle of each of these gaps that is wide, and has an answer at only one end."""
        if self._is_convex:
            return []  # Only the very end of a probability's range can lack an answer.
        has_answer = self.outcomes.has_answer
        is_border = (gaps & (has_answer[:-1] != has_answer[1:])).any(axis=1)
        is_wide = np.diff(self.values) > _BORDER * self._width
        return list(((self.values[:-1] + self.values[1:]) / 2)[is_border & is_wide].tolist())

    def is_narrow(self, low: float, high: float) -> bool:
        """Return True if two values are too close to tell apart."""
        return high - low <= 8 * self._step(low)

    def _step(self, value: float) -> float:
        size = min(abs(value), 1 - value) if self.input.is_probability else min(abs(value), self._width)
        return max(self._precision * max(size, self._precision * self._width), 1e-14 * abs(value))

    def _least_gap(self, value: float) -> float:
        """Return the narrowest gap to look into. Where the bounds prove nothing, they are only a hint."""
        return 3 * self._step(value) if self._is_convex else self._width / 1000


def started(
    trials: Trials, choices: Sequence[Choice], starts: dict[Input, Floats], present: Outcomes
) -> list[Sweep]:
    """Return a sweep for each input, with these values tried. `present` is the outcome with no change."""
    settings = [
        {varied: value} for varied, values in starts.items() for value in values if value != varied.value
    ]
    found = joined([present, trials.outcomes(settings, choices, part_of(trials.ask.progress, 0, 2))])
    sweeps = []
    done = 0
    for varied, values in starts.items():
        is_new = values != varied.value
        places = np.where(is_new, done + is_new.cumsum(), 0)
        done += int(is_new.sum())
        sweeps.append(Sweep(trials, varied, values, found.at(places.tolist())))
    return sweeps


def refine(trials: Trials, choices: Sequence[Choice], wanted: Callable[[], dict[Sweep, list[float]]]) -> None:
    """Try the values that are wanted for each sweep, round after round, until there are none."""
    for turn in range(_MOST_ROUNDS):
        by_sweep = wanted()
        settings = [{sweep.input: value} for sweep, values in by_sweep.items() for value in values]
        if not settings:
            return
        # Each round is shown as half of the work that is left.
        progress = part_of(trials.ask.progress, 2 ** (turn + 2) - 2, 2 ** (turn + 2))
        found = trials.outcomes(settings, choices, progress)
        done = 0
        for sweep, values in by_sweep.items():
            if values:
                sweep.add(values, found.at(range(done, done + len(values))))
                done += len(values)
