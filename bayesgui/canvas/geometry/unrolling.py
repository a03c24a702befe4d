"""The layout of the unrolled view: a column for each of a few steps. It is never saved."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bayesgui.graph.geometry import Point, Size
from bayesgui.graph.layout import fitted_scale
from bayesgui.model import Id, Look, Network
from bayesgui.model.compile.excerpt import Excerpt
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import card_sizes
from bayesgui.model.looks import card_size
from bayesgui.model.timeline import at_step, drawn_id, lag_of

_FEWEST_STEPS, _MOST_STEPS = 3, 6
_STEP_GAP, _ROW_GAP, _BOX_GAP = 76.0, 48.0, 40.0
# The nodes outside time stand this far above the steps, which leaves room for their arcs.
_OUTSIDE_GAP = 90.0
# A step with more nodes than this takes several columns.
_MOST_ROWS = 12
# Steps are added while the view stays at the first scale. Below the second, cards give up their bars.
_COMFORTABLE_SCALE, _LEAST_SCALE_FOR_BARS = 0.7, 0.5


def unrolled(network: Network, step: int, room: Size, shown: range = range(0)) -> Network:
    """Return a network of as many steps around this one as can be read in the room, with their positions.

    It moves no farther from the steps that are `shown` already than it must. It is only for drawing.
    """
    nodes = network.nodes
    longest_lag = max((lag_of(tail) for tail, _ in nodes.delayed_arcs), default=1)
    fewest = min(max(_FEWEST_STEPS, longest_lag + 1), _MOST_STEPS, nodes.timeline.steps)
    best = _laid_out(network, _around(step, fewest, nodes.timeline.steps, shown), compact=False)
    compact = _scale(best, room) < _LEAST_SCALE_FOR_BARS
    for count in range(fewest, min(_MOST_STEPS, nodes.timeline.steps) + 1):
        longer = _laid_out(network, _around(step, count, nodes.timeline.steps, shown), compact)
        if count > fewest and _scale(longer, room) < min(_COMFORTABLE_SCALE, _scale(best, room)):
            break
        best = longer
    return best


def _around(step: int, count: int, steps: int, shown: range) -> range:
    """Return so many steps that hold this one, and if possible those on either side of it."""
    first = shown.start if shown else step - count // 2
    first = min(max(first, step + 2 - count), step - 1) if count > 2 else step - 1
    first = max(min(first, steps - count), 0)
    return range(first, first + count)


def _laid_out(network: Network, steps: range, compact: bool) -> Network:
    whole = network.flat.nodes
    assert isinstance(whole, Unrolled)
    nodes = Excerpt(whole, steps)
    looks = {}
    for key in nodes:
        own = network.shown_look(drawn_id(key))
        looks[key] = Look(None, own.colour, own.compact or compact, threshold=own.threshold)
    sizes = {key: card_size(nodes[key], looks[key]) for key in nodes}
    order = network.nodes.dag.listed_order()
    in_time = [key for key in order if network.nodes[key].is_in_time]
    # Every copy of a node gets the same room, so that its arcs from step to step run level.
    cells = {key: max(sizes[at_step(key, step)] for step in steps) for key in in_time}
    one_step, width = _in_columns(in_time, cells)
    centres: dict[Id, Point] = {}
    for place, step in enumerate(steps):
        centres |= {
            at_step(key, step): (x + place * (width + _STEP_GAP), y) for key, (x, y) in one_step.items()
        }
    right = len(steps) * (width + _STEP_GAP)
    at_end, _ = _in_columns([key for key in order if key in whole.at_end], sizes)
    # Where steps are left out before the end, a wider gap keeps their stubs from seeming to join.
    left = right if steps.stop == whole.steps else right + _STEP_GAP
    centres |= {key: (x + left, y) for key, (x, y) in at_end.items()}
    centres |= _above([key for key in order if key in whole.outside], sizes, right - _STEP_GAP)
    for key, (x, y) in centres.items():
        corner = float(round(x - sizes[key][0] / 2)), float(round(y - sizes[key][1] / 2))
        looks[key] = replace(looks[key], position=corner)
    return Network(nodes, looks)


def _in_columns(keys: Sequence[Id], sizes: Mapping[Id, Size]) -> tuple[dict[Id, Point], float]:
    """Return centres that run down from the origin, in as few columns as will do, and their whole width."""
    rows = max(_MOST_ROWS, math.ceil(2.5 * math.sqrt(len(keys))))
    centres = {}
    left = 0.0
    for start in range(0, len(keys), rows):
        column = keys[start : start + rows]
        width = max(sizes[key][0] for key in column)
        top = 0.0
        for key in column:
            centres[key] = left + width / 2, top + sizes[key][1] / 2
            top += sizes[key][1] + _ROW_GAP
        left += width + _BOX_GAP
    return centres, left - _BOX_GAP


def _above(keys: Sequence[Id], sizes: Mapping[Id, Size], width: float) -> dict[Id, Point]:
    """Return centres in rows of at most this width, with the last row just above the steps."""
    rows: list[list[Id]] = []
    used = math.inf
    for key in keys:
        if used + sizes[key][0] > width:
            rows.append([])
            used = 0.0
        rows[-1].append(key)
        used += sizes[key][0] + _BOX_GAP
    centres = {}
    bottom = -_OUTSIDE_GAP
    for row in reversed(rows):
        left = (width + _BOX_GAP - sum(sizes[key][0] + _BOX_GAP for key in row)) / 2
        for key in row:
            centres[key] = left + sizes[key][0] / 2, bottom - sizes[key][1] / 2
            left += sizes[key][0] + _BOX_GAP
        bottom -= max(sizes[key][1] for key in row) + _ROW_GAP
    return centres


def positions_in(excerpt: Network) -> dict[Id, Point]:
    return {key: position_of(excerpt, key) for key in excerpt.nodes}


def _scale(excerpt: Network, room: Size) -> float:
    return fitted_scale(positions_in(excerpt), card_sizes(excerpt), room)
