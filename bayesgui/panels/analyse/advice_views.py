"""How the answers about the advice go into charts, and into CSV."""

import math
from functools import partial

import numpy as np

from bayesgui.analysis.questions.advice.inputs import Input
from bayesgui.analysis.questions.advice.nearest import Nearest
from bayesgui.analysis.questions.advice.one_way import OneWay
from bayesgui.analysis.questions.advice.sentences import flip_text, full_value_text, options_text
from bayesgui.analysis.questions.advice.two_way import TwoWay
from bayesgui.model import Floats, Nodes
from bayesgui.model.utility_words import total_unit, worth_name
from bayesgui.panels.question import Rows
from bayesgui.widgets.charts.option_charts import Axis, OptionCurves, OptionMap
from bayesgui.wording import capitalised, full_amount


def draw_curves(chart: OptionCurves, nodes: Nodes, found: OneWay, is_rough: bool) -> None:
    measure = capitalised(worth_name(nodes))
    if unit := total_unit(nodes):
        measure = f"{measure}, in {unit}"
    low, high = float(np.nanmin(found.utilities)), float(np.nanmax(found.utilities))
    margin = 0.06 * max(high - low, 1e-3 * abs(high)) or 1.0
    axes = _axis(nodes, found.input, found.values), Axis(measure, low - margin, high + margin, full_amount)
    flips = {part.low: flip_text(nodes, found.input, part.low, is_rough) for part in found.stretches[1:]}
    best = np.fmax.reduce(found.utilities, axis=1)
    now = found.input.value, float(np.interp(found.input.value, found.values, best))
    chart.show_curves(axes, nodes[found.choice.decision].states, (found.values, found.utilities), flips, now)


def draw_map(chart: OptionMap, nodes: Nodes, found: TwoWay) -> None:
    first, second = found.inputs
    axes = _axis(nodes, first, found.values[0]), _axis(nodes, second, found.values[1])
    chart.show_map(axes, nodes[found.choice.decision].states, found.best, (first.value, second.value))


def nearest_rows(nodes: Nodes, found: Nearest) -> Rows:
    yield "input", "value", "flips at", "decision", "situation", "best now", "best beyond"
    for flip in found.flips:
        yield (
            flip.input.name(nodes),
            flip.input.value,
            flip.at,
            nodes[flip.choice.decision].label,
            flip.choice.situation(nodes),
            options_text(nodes, flip.choice, flip.before),
            options_text(nodes, flip.choice, flip.after),
        )


def curve_rows(nodes: Nodes, found: OneWay) -> Rows:
    """Yield a row for each value that was tried. Those next to a flip show it to about seven digits."""
    options = nodes[found.choice.decision].states
    best = f"best {found.choice.name(nodes)}"
    yield found.input.name(nodes), *(f"utility of {option}" for option in options), best
    for value, utilities, winners in zip(
        found.values.tolist(), found.utilities.tolist(), found.best, strict=True
    ):
        cells = ("" if math.isnan(utility) else utility for utility in utilities)
        yield value, *cells, options_text(nodes, found.choice, winners)


def map_rows(nodes: Nodes, found: TwoWay) -> Rows:
    yield *(varied.name(nodes) for varied in found.inputs), f"best {found.choice.name(nodes)}"
    across, up = found.values
    for y, row in zip(up.tolist(), found.best, strict=True):
        for x, winners in zip(across.tolist(), row, strict=True):
            yield x, y, options_text(nodes, found.choice, winners)


def _axis(nodes: Nodes, varied: Input, values: Floats) -> Axis:
    return Axis(
        varied.name(nodes), float(values[0]), float(values[-1]), partial(full_value_text, nodes, varied)
    )
