"""Curves laid out on one axis, as a plain value that can be painted, and compared with the last frame's."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.wording import is_whole
from bayesgui.model import Finding, Floats
from bayesgui.model.numeric import Span
from bayesgui.model.ranges import Range
from bayesgui.widgets.charts.axes import round_step

_BINS = 96
# A count with more values in view than this is drawn as a curve.
_MOST_SPIKES = 64
_SHARES = np.array([0.002, 0.03, 0.1, 0.9, 0.97, 0.998])
# The axis grows to at most this many times a curve's own width, to take in the curves beside it.
_MOST_WIDENING = 8.0
# An earlier curve is cut off where it is this many times as tall as the present one.
_TALLEST_EARLIER = 2.5


class Trace(NamedTuple):
    """One curve as shares of the plot's height: a height for each equal bin, and spikes at single values."""

    heights: tuple[float, ...] = ()
    spikes: tuple[tuple[float, float], ...] = ()


class Plot(NamedTuple):
    """All that a picture of a quantity shows, on an axis from `low` to `high`."""

    low: float
    high: float
    now: Trace = Trace()
    earlier: Trace = Trace()
    previewed: Trace = Trace()  # This is what the state under the pointer would make of it.
    compared: tuple[tuple[Trace, str], ...] = ()  # Each scenario's trace has the name of its colour.
    finding: Finding | None = None
    threshold: Range | None = None
    is_whole: bool = False

    def share_at(self, value: float) -> float:
        """Return how far along the axis a value lies, from 0 to 1."""
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)

    def round_value_at(self, share: float) -> float:
        """Return a round number near this share of the axis. A spike that is nearby gives its own value."""
        width = self.high - self.low
        value = self.low + min(max(share, 0.0), 1.0) * width
        trace = self.now if any(self.now) else self.earlier
        spikes = [at for at, _ in trace.spikes]
        if spikes:
            nearest = min(spikes, key=lambda at: abs(at - value))
            if not trace.heights or abs(nearest - value) < 0.03 * width:
                return nearest
        step = round_step(width / 70)
        return _multiple(round(value / step), step) if step > 1 or not self.is_whole else float(round(value))


def plot_of(
    curve: Curve,
    earlier: Curve | None = None,
    prior: Curve | None = None,
    finding: Finding | None = None,
    threshold: Range | None = None,
    compared: Sequence[tuple[Curve, str]] = (),
    previewed: Curve | None = None,
) -> Plot:
    """Return the plot of a curve. The prior is not drawn, but keeps the axis steady from click to click."""
    is_known = finding is not None and finding.value is not None
    beside = [other for other in (earlier, prior) if other is not None]
    shown = [curve, *(other for other, _ in compared)]
    axis = _axis(shown, beside, _marked_values(finding, threshold), is_narrowed=finding is not None)
    curves = [None if is_known else curve, earlier, previewed, *(other for other, _ in compared)]
    now, before, preview, *others = _traces(curves, axis)
    colours = [colour for _, colour in compared]
    scenarios = tuple(zip(others, colours, strict=True))
    return Plot(
        *axis, now, before, preview, scenarios, finding, threshold, any(map(is_whole, [curve, *beside]))
    )


def _marked_values(finding: Finding | None, threshold: Range | None) -> list[float]:
    ranges = [threshold, finding.between if finding else None]
    return [end for between in ranges if between for end in between[:2] if math.isfinite(end)]


def _axis(shown: list[Curve], beside: list[Curve], marked: list[float], is_narrowed: bool) -> Span:
    """Return round ends that hold the curves shown, and each of the rest that leaves those legible.

    A curve that `is_narrowed` by its own finding is always seen against the others.
    """
    own = _hull([_body(curve) for curve in shown])
    low, high = _hull([own, *map(_body, beside)]) if is_narrowed else own
    widest = _MOST_WIDENING * (high - low) or math.inf
    for wanted in [*((value, value) for value in marked), *map(_body, beside)]:
        wider = _hull([(low, high), wanted])
        if wider[1] - wider[0] <= widest:
            low, high = wider
    if high - low <= max(1e-12 * abs(high), 1e-300):
        margin = abs(high) / 2 or 1.0
        low, high = low - margin, high + margin
    step = round_step((high - low) / 14)
    if any(map(is_whole, shown)):
        step = max(step, 1.0)
    return _multiple(math.floor(low / step + 1e-9), step), _multiple(math.ceil(high / step - 1e-9), step)


def _hull(spans: list[Span]) -> Span:
    return min(low for low, _ in spans), max(high for _, high in spans)


@lru_cache(maxsize=2000)
def _body(curve: Curve) -> Span:
    """Return the range of nearly all of a curve. A long thin tail is cut short."""
    lowest, lower, low, high, higher, highest = curve.quantiles(_SHARES).tolist()
    if low == high:
        return lowest, highest
    reach = 1.5 * (high - low)
    return min(max(lowest, low - reach), lower), max(min(highest, high + reach), higher)


def _multiple(count: int, step: float) -> float:
    """Return so many steps, without the stray digits of a product such as 3 × 0.1."""
    return float(f"{count * step:.15g}")


class _Measured(NamedTuple):
    """A curve's chance in each bin of an axis, and its spikes on that axis."""

    bins: Floats
    values: Floats
    chances: Floats


@lru_cache(maxsize=2000)
def _measured(curve: Curve, axis: Span) -> _Measured:
    low, high = axis
    edges = np.linspace(low, high, _BINS + 1)
    nothing = np.zeros(0)
    if is_whole(curve) and high - low <= _MOST_SPIKES:
        counts = np.arange(math.ceil(low) - 1.0, math.floor(high) + 1.0)
        return _Measured(np.zeros(_BINS), counts[1:], np.diff(curve.at_most(counts)))
    if is_whole(curve) and curve.spread > 0:
        # Each count is spread over the unit around it, or bins of uneven counts would look like a comb.
        below = np.floor(edges - 0.5)
        across = edges - 0.5 - below
        shares = (1 - across) * curve.at_most(below) + across * curve.at_most(below + 1)
        return _Measured(np.diff(shares), nothing, nothing)
    values, chances = curve.spikes
    in_view = np.flatnonzero((low <= values) & (values <= high))
    likeliest = in_view[np.argsort(-chances[in_view])[: 4 * _MOST_SPIKES]]
    return _Measured(
        _smoothed(curve.densities(edges) * np.diff(edges)), values[likeliest], chances[likeliest]
    )


def _smoothed(bins: Floats) -> Floats:
    """Even out the ripples that the intervals leave. A steep step is the curve's own, and stays."""
    is_gentle = abs(np.diff(bins)) < 0.25 * (bins[1:] + bins[:-1])
    for _ in range(3):
        flows = np.where(is_gentle, np.diff(bins) / 4, 0)
        bins = bins + np.diff(flows, prepend=0, append=0)
    return bins


def _traces(curves: list[Curve | None], axis: Span) -> list[Trace]:
    """Return the curves on one scale. The earlier and the previewed, second and third, may be cut off."""
    blank = _Measured(np.zeros(_BINS), np.zeros(0), np.zeros(0))
    measured = [blank if curve is None else _measured(curve, axis) for curve in curves]
    peaks = [float(one.bins.max()) for one in measured]
    if peaks[0] > 1e-9:
        peaks[1:3] = [min(peak, _TALLEST_EARLIER * peaks[0]) for peak in peaks[1:3]]
    # Spikes and the curve between them have no common scale, so each is as tall as its share of the chance.
    smooth_chance = max(float(one.bins.sum()) for one in measured)
    top = max(smooth_chance, *(float(one.chances.max(initial=0)) for one in measured), 1e-9)
    bin_scale = max(smooth_chance / top, 0.5) / max(*peaks, 1e-9)
    traces = []
    for one in measured:
        heights: list[float] = []
        if one.bins.sum() > 1e-6:
            heights = np.minimum(one.bins * bin_scale, 1).round(3).tolist()
        is_seen = one.chances > 1e-4 * top
        spikes = zip(
            one.values[is_seen].tolist(), (one.chances[is_seen] / top).round(3).tolist(), strict=True
        )
        traces.append(Trace(tuple(heights), tuple(spikes)))
    return traces
