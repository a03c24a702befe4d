"""A quantity's curve as a picture."""

from collections.abc import Iterator
from functools import partial
from html import escape

import numpy as np

from bayesgui.handover.report.blocks import Figure
from bayesgui.handover.report.typography import with_true_minus
from bayesgui.inference.quantities import wording
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Floats
from bayesgui.model.ranges import Range

_WIDTH = 320
_HEIGHT = 80
_BINS = 80
_MOST_NAMED_SPIKES = 3
_LEAST_VISIBLE_SHIFT = 0.015  # This is a share of the picture's width.


def look_alike(curve: Curve, other: Curve) -> bool:
    """Return whether one of two curves would hide the other in a picture."""
    shares = np.linspace(0.005, 0.995, _BINS).tolist()
    values = np.array([curve.quantiles(shares), other.quantiles(shares)])
    return bool(np.ptp(values, axis=0).max() <= _LEAST_VISIBLE_SHIFT * np.ptp(values))


def curve_figure(curve: Curve, prior: Curve, description: str) -> Figure | None:
    """Return a picture of a curve, and dashed its prior, or None if both are one value."""
    curves = [curve] if curve is prior else [curve, prior]
    ends = np.concatenate([one.quantiles([0.005, 0.995]) for one in curves])
    if not np.ptp(ends):
        return None
    edges = np.linspace(ends.min(), ends.max(), _BINS + 1)
    densities = [one.densities(edges) for one in curves]
    peak = max(float(density.max()) for density in densities) or 1.0
    styles = ('stroke="#2b6be0" stroke-width="2"', 'stroke="#626c80" stroke-dasharray="3 3"')
    parts = [f'<path d="M0 {_HEIGHT}H{_WIDTH}" stroke="#dde1e8"/>']
    for one, density, style in zip(curves, densities, styles, strict=False):
        line = _line(density / peak) if one.spikes[1].sum() < 1 - 1e-9 else ""
        parts.append(f'<path d="{line}{_spikes(one, edges[0], edges[-1])}" fill="none" {style}/>')
    scale = max(curves, key=lambda one: one.spread)
    for x, anchor, value in ((0, "start", edges[0]), (_WIDTH, "end", edges[-1])):
        write = wording.known_value if wording.is_whole(scale) else partial(wording.rounded_value, scale)
        text = escape(with_true_minus(write(float(value))))
        parts.append(f'<text x="{x}" y="{_HEIGHT + 14}" text-anchor="{anchor}" font-size="11">{text}</text>')
    width, height = _WIDTH + 8, _HEIGHT + 22
    root = f'xmlns="http://www.w3.org/2000/svg" viewBox="-4 -4 {width} {height}"'
    svg = f'<svg {root} fill="#626c80" font-family="sans-serif">{"".join(parts)}</svg>'
    return Figure(svg.encode(), "svg+xml", width, height, description)


def spikes_in_words(curve: Curve, unit: str) -> Iterator[str]:
    """Give the chance of each of a few single values, which their strokes beside a curve do not show."""
    values, _ = curve.spikes
    if curve.spread and len(values) <= _MOST_NAMED_SPIKES:
        for value in values.tolist():
            chance = wording.chance_in_words(curve, Range(value, value))
            amount = f"{wording.known_value(value)} {unit}".strip()
            yield f"The chance of exactly {amount} is {chance}."


def _line(heights: Floats) -> str:
    if not heights.max() > 1e-9:
        return ""
    xs = (np.arange(_BINS) + 0.5) * _WIDTH / _BINS
    return "M" + "L".join(
        f"{x:.1f} {_HEIGHT * (1 - height):.1f}" for x, height in zip(xs, heights, strict=True)
    )


def _spikes(curve: Curve, low: float, high: float) -> str:
    """Return an upright stroke for each single value, as tall as its chance is beside the largest."""
    values, chances = curve.spikes
    top = max(chances.max(initial=0), 1 - chances.sum())
    strokes = [
        f"M{(value - low) / (high - low) * _WIDTH:.1f} {_HEIGHT}v{-_HEIGHT * chance / top:.1f}"
        for value, chance in zip(values, chances, strict=True)
        if low <= value <= high
    ]
    return "".join(strokes)
