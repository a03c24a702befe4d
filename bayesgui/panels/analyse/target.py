"""How the Sensitivity page writes, reads and plots its target: a probability, or a quantity's mean."""

import math
import re
from typing import TYPE_CHECKING

import numpy as np

from bayesgui.analysis.questions.chance import RARE, Chance, told_apart
from bayesgui.analysis.questions.sensitivity.entries import Entry
from bayesgui.analysis.questions.sensitivity.influences import Influences
from bayesgui.formats.typed import parse_probability, parse_real
from bayesgui.inference.quantities.wording import error_in_words, known_value, rounded_value
from bayesgui.model import Floats, Node
from bayesgui.widgets.charts.axes import round_step
from bayesgui.wording import figure

if TYPE_CHECKING:
    from bayesgui.widgets.charts.plot import Plot

_ONE_MINUS = re.compile(r"\s*1\s*[-−](.*)")


class ProbabilityTarget:
    """The probability of one state. Its methods take the probabilities that the table entries give."""

    hint = "Such as 30%, 0.3 or 1e-9"

    def __init__(self, node: Node, found: Influences) -> None:
        self.node = node
        self.found = found

    @property
    def name(self) -> str:
        assert self.found.state is not None
        return self.node.statement(self.found.state)

    def opening(self) -> str:
        """Return the sentence that says what the target is now."""
        return f"{self.name} is now {self.found.entries.probability.as_share()}."

    def text(self, chance: Chance) -> str:
        return chance.as_share()

    def pair(self, first: Chance, second: Chance) -> tuple[str, str]:
        """Write two values of the target, with enough digits to tell them apart."""
        return told_apart(first, second)

    def chance_at(self, value: float) -> Chance:
        """Return the probability that stands for this value of the target."""
        return Chance(value)

    def parse(self, text: str) -> Chance:
        """Read a typed value, or a text such as 1 − 1e-12, which is how one next to 1 is written."""
        if match := _ONE_MINUS.fullmatch(text):
            rest = Chance(parse_probability(match[1]))
            return Chance(rest.rest, rest)
        return Chance(parse_probability(text))

    def draw(self, plot: "Plot", entry: Entry) -> None:
        """Plot the target against an entry, with a dot at the entry's present value."""
        x = values_to_plot(entry)
        chances = entry.targets_at(x.tolist())
        y = np.array(chances)
        now = float(entry.target)
        name = self.name
        if np.nanmin(y) > 0.99:  # The curve would lie along the top, so its distance from there is drawn.
            y = np.array([chance.rest for chance in chances])
            now = entry.target.rest
            name = f"not {name}"
        top = round_step(float(np.nanmax(y)))
        ticks = [(height, _tick_text(height * top, top)) for height in (0, 0.5, 1)]
        _draw(plot, name, entry, x, y / top, now / top, ticks)


class MeanTarget(ProbabilityTarget):
    """A quantity's mean, for which the probability of a gauge stands."""

    hint = "A mean"

    @property
    def name(self) -> str:
        return f"The mean of {self.node.label}"

    def opening(self) -> str:
        curve = self.found.curve
        assert curve is not None
        now = self.node.with_unit(rounded_value(curve, curve.mean))
        if curve.is_rough:
            return f"{self.name} is now about {now}, and {error_in_words(curve, self.node.unit)}."
        return f"{self.name} is now {now}."

    def text(self, chance: Chance) -> str:
        return self.node.with_unit(known_value(self.found.value_at(chance)))

    def pair(self, first: Chance, second: Chance) -> tuple[str, str]:
        low, high = values_told_apart(self.found.value_at(first), self.found.value_at(second))
        return self.node.with_unit(low), self.node.with_unit(high)

    def chance_at(self, value: float) -> Chance:
        return Chance(float(self.found.scale.height_of(value)))

    def parse(self, text: str) -> Chance:
        return self.chance_at(parse_real(text.strip().removesuffix(self.node.unit)))

    def draw(self, plot: "Plot", entry: Entry) -> None:
        x = values_to_plot(entry)
        y = np.array([self.found.value_at(chance) for chance in entry.targets_at(x.tolist())])
        least, most = float(np.nanmin(y)), float(np.nanmax(y))
        step = round_step((most - least) / 3)
        marks = step * np.arange(math.floor(least / step), math.floor(most / step) + 2)
        span = marks[-1] - marks[0]
        ticks = [((mark - marks[0]) / span, known_value(mark)) for mark in marks.tolist()]
        name = f"{self.name}, in {self.node.unit}" if self.node.unit else self.name
        _draw(plot, name, entry, x, (y - marks[0]) / span, (self.found.now - marks[0]) / span, ticks)


def target_of(node: Node, found: Influences) -> ProbabilityTarget:
    return MeanTarget(node, found) if found.state is None else ProbabilityTarget(node, found)


def values_told_apart(first: float, second: float) -> tuple[str, str]:
    """Write two values to the second digit of their difference."""
    gap = abs(second - first) or abs(first) * 1e-3
    if not gap > 0:
        return known_value(first), known_value(second)
    places = 1 - math.floor(math.log10(gap))
    if gap >= 100:
        places += 1  # Before the decimal mark, a zero would look like a digit that is known.
    return known_value(round(first, places) + 0.0), known_value(round(second, places) + 0.0)


def values_to_plot(entry: Entry) -> Floats:
    if entry.is_costly:
        return np.unique([*np.linspace(0, 1, 26), entry.value])
    near_zero = np.geomspace(1e-12, 0.005, 60)  # The curve can be very steep at either end.
    return np.unique([*np.linspace(0, 1, 201), *near_zero, *(1 - near_zero), entry.value])


def _draw(
    plot: "Plot",
    name: str,
    entry: Entry,
    x: Floats,
    y: Floats,
    now: float,
    ticks: list[tuple[float, str]],
) -> None:
    """Draw a curve whose heights lie between 0 and 1."""
    plot.begin((-0.04, 1.04), [(value, figure(value)) for value in (0, 0.25, 0.5, 0.75, 1)], ticks)
    is_defined = ~np.isnan(y)
    plot.add(name, x[is_defined], y[is_defined], marks=False)
    plot.add("now", [entry.value], [now])


def _tick_text(value: float, top: float) -> str:
    return figure(value) if top < RARE else f"{figure(100 * value)}%"
