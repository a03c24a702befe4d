"""Automatic layout of boxes. Positions are top-left corners, with y growing downwards."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from bayesgui.graph.columns import in_columns
from bayesgui.graph.dag import Arc, Dag
from bayesgui.graph.geometry import Point, Size
from bayesgui.graph.stacking import stackings
from bayesgui.other_process import results_of

# Called while a long layout runs apart from a window; it may raise, to cancel it.
Poll = Callable[[], object] | None
Row = list[tuple[float, int]]  # Pairs of (x, vertex), from left to right.

BOX_GAP = 32.0
LAYER_GAP = 56.0
# graphlay takes minutes on hubs and on many long arcs, so it is shown only so much of each.
_HUB_ARCS = 40
_SPAN_BUDGET = 5000
# A layout of up to this many vertices and arcs is too quick to need a process of its own.
_QUICK_SIZE = 400
# A drawing is folded when it is much wider than a screen, in size and in shape.
_WIDE = 3000.0
_WIDEST_SHAPE = 2.0
# A box that is taller than this does not make its row any taller.
_TALLEST_ROW = 140.0
_STRIP_WIDTH = 8.0
# Layers are the easiest to read. They give way to columns only if they would be shown at less than this
# scale, and columns would be this many times as large.
_READABLE_SCALE = 0.7
_WORTHWHILE_GAIN = 1.15
# A wider box than this is a group's frame. Stacking takes too long for more boxes than this.
_WIDEST_CARD = 340.0
_MOST_STACKED = 1500


def fitted(
    dag: Dag, sizes: Mapping[int, Size], frame: Size, poll: Poll = None, effort: float = 1.0
) -> dict[int, Point]:
    """Return positions, from the origin on, at which the drawing is large when it is fitted to the frame.

    No boxes overlap, and each child is below or beside its parents. Less `effort` is quicker and
    gives more crossings. With none at all, the drawing stays in layers.
    """
    layers = layered(dag, sizes, poll)
    if not sizes or not effort or fitted_scale(layers, sizes, frame) >= _READABLE_SCALE:
        return layers
    best = _packed(dag, sizes, layers, frame, poll or (lambda: None), effort)
    if fitted_scale(best, sizes, frame) < _WORTHWHILE_GAIN * fitted_scale(layers, sizes, frame):
        return layers
    left, top = np.min(list(best.values()), axis=0).tolist()
    return {vertex: (x - left, y - top) for vertex, (x, y) in best.items()}


def _packed(
    dag: Dag,
    sizes: Mapping[int, Size],
    layers: Mapping[int, Point],
    frame: Size,
    poll: Callable[[], object],
    effort: float,
) -> dict[int, Point]:
    """Return the drawing in columns, or in a stack if the boxes' widths differ too much for columns."""
    scale = partial(fitted_scale, sizes=sizes, frame=frame)
    best = in_columns(dag, sizes, layers, frame, poll, effort)
    # Long chains of arcs make the columns longer than was planned, and more columns then make up for it.
    width, height = extent(best, sizes)
    excess = (height / frame[1]) / (width / frame[0])
    if excess > _WORTHWHILE_GAIN**2:
        wider = in_columns(dag, sizes, layers, (frame[0] * excess**1.2, frame[1]), poll, effort)
        if scale(wider) >= _WORTHWHILE_GAIN * scale(best):
            best = wider
    if len(sizes) <= _MOST_STACKED and max(width for width, _ in sizes.values()) > _WIDEST_CARD:
        best = max(best, *stackings(dag, sizes, best, frame, poll), key=scale)
    return best


def extent(positions: Mapping[int, Point], sizes: Mapping[int, Size]) -> Size:
    """Return the size of the rectangle around the boxes at these positions."""
    if not positions:
        return 0.0, 0.0
    corners = np.array(list(positions.values()))
    far_corners = corners + [sizes[vertex] for vertex in positions]
    width, height = (far_corners.max(axis=0) - corners.min(axis=0)).tolist()
    return width, height


def fitted_scale(positions: Mapping[int, Point], sizes: Mapping[int, Size], frame: Size) -> float:
    """Return the scale at which the boxes at these positions fill the frame."""
    width, height = extent(positions, sizes)
    return min(frame[0] / max(width, 1), frame[1] / max(height, 1))


def layered(dag: Dag, sizes: Mapping[int, Size], poll: Poll = None) -> dict[int, Point]:
    """Return positions with parents above children, few crossings and no overlaps."""
    if not sizes:
        return {}
    layers = _layers(dag, sizes, poll)
    squeeze = 1.0
    while True:
        positions = _stack(dag, [row for layer in layers for row in _rows(layer, sizes, squeeze)], sizes)
        corners = np.array(list(positions.values()))
        width, height = np.ptp(corners, axis=0)
        if width <= max(_WIDE, _WIDEST_SHAPE * height):
            left = corners[:, 0].min()
            return {vertex: (float(x - left), y) for vertex, (x, y) in positions.items()}
        squeeze *= 0.8


def _centres(sizes: Mapping[int, Size], arcs: list[Arc]) -> dict[int, Point]:
    """Return the centre of each box in graphlay's layered drawing."""
    import graphlay

    graph = graphlay.Graph()
    for vertex, (width, height) in sizes.items():
        graph.node(vertex, width=width, height=height, label="")
    for parent, child in arcs:
        graph.edge(parent, child)
    gaps = {
        "node_gap": BOX_GAP + 2,
        "isolated_gap": BOX_GAP + 2,
        "isolated_max_columns": math.isqrt(len(sizes)) + 1,
    }
    options = {
        "direction": "topbottom",
        "effort": "balanced" if len(sizes) < 100 else "fast",
        "coords": {"branch_style": "symmetric", "branch_bands": False},
        "spacing": gaps,
    }
    return graphlay.layout(graph, options=options).positions()


def _centres_from_another_process(
    sizes: Mapping[int, Size], arcs: list[Arc], poll: Callable[[], object]
) -> dict[int, Point]:
    """Run `_centres` in another process, and call `poll` while waiting.

    graphlay keeps the GIL and cannot be interrupted, so on a thread it would freeze the window.
    """
    (centres,) = results_of(partial(_only_centres, sizes, arcs), poll, "The layout")
    return centres


def _only_centres(sizes: Mapping[int, Size], arcs: list[Arc]) -> list[dict[int, Point]]:
    return [_centres(sizes, arcs)]


def _layers(dag: Dag, sizes: Mapping[int, Size], poll: Poll) -> list[Row]:
    """Return each layer's vertices from left to right, with the x of their centres."""
    arcs = _backbone(dag)
    if poll and len(sizes) + len(arcs) > _QUICK_SIZE:
        centres = _centres_from_another_process(sizes, arcs, poll)
    else:
        centres = _centres(sizes, arcs)
    rank_at_y = {y: rank for rank, y in enumerate(sorted({round(y) for _, y in centres.values()}))}
    ranks: dict[int, int] = {}
    layers = defaultdict(list)
    for vertex in dag.order:
        x, y = centres[vertex]
        # Arcs outside the backbone must point down too.
        ranks[vertex] = max([rank_at_y[round(y)], *(ranks[parent] + 1 for parent in dag.parents[vertex])])
        layers[ranks[vertex]].append((x, vertex))
    return [sorted(layers[rank]) for rank in sorted(layers)]


def _backbone(dag: Dag) -> list[Arc]:
    """Return the arcs that shape the drawing. In a network of usual size, that is all of them.

    Each vertex keeps the arc from its deepest parent, unless that is a very large hub. The other arcs are
    kept shortest first, while the budget lasts.
    """
    depth: dict[int, int] = {}
    for vertex in dag.order:
        depth[vertex] = max((depth[parent] + 1 for parent in dag.parents[vertex]), default=0)
    deepest_parent = {
        child: max(parents, key=depth.__getitem__) for child, parents in dag.parents.items() if parents
    }
    kept = []
    budget = _SPAN_BUDGET - len(deepest_parent)
    fan_out: Counter[int] = Counter()
    for parent, child in sorted(dag.arcs(), key=lambda arc: depth[arc[1]] - depth[arc[0]]):
        span = depth[child] - depth[parent]
        if deepest_parent[child] == parent:
            fan_out[parent] += 1
            if fan_out[parent] <= 3 * _HUB_ARCS:
                kept.append((parent, child))
        elif len(dag.children[parent]) <= _HUB_ARCS and span <= budget:
            budget -= span
            kept.append((parent, child))
    return kept


def _rows(layer: Row, sizes: Mapping[int, Size], squeeze: float) -> list[Row]:
    """Split a layer into as many rows as its boxes need once their x is squeezed.

    The layer gives the x of each box's centre, and the rows give that of its left edge.
    """
    rows: list[Row] = []
    for centre, vertex in layer:
        left = float(round(centre * squeeze - sizes[vertex][0] / 2))
        for row in rows:
            last_left, last_vertex = row[-1]
            if last_left + sizes[last_vertex][0] + BOX_GAP / 2 <= left:
                row.append((left, vertex))
                break
        else:
            rows.append([(left, vertex)])
    return rows


def _stack(dag: Dag, rows: list[Row], sizes: Mapping[int, Size]) -> dict[int, Point]:
    """Place row under row. A very tall box pushes down only what is beneath it, and its children."""
    positions: dict[int, Point] = {}
    skyline = Skyline(LAYER_GAP)
    row_top = 0.0
    for row in rows:
        for left, vertex in row:
            below_parents = [
                positions[parent][1] + sizes[parent][1] + LAYER_GAP for parent in dag.parents[vertex]
            ]
            top = max([row_top, *below_parents])
            positions[vertex] = skyline.place((left, top), sizes[vertex])
        row_top += min(max(sizes[vertex][1] for _, vertex in row), _TALLEST_ROW) + LAYER_GAP
    return positions


class Skyline:
    """Places boxes from the top down, and moves each below any earlier one that is in its way."""

    def __init__(self, gap: float) -> None:
        self._gap = gap
        self._free_from: dict[int, float] = {}  # For each vertical strip, the y where its free space begins.

    def place(self, corner: Point, size: Size) -> Point:
        """Take up room for a box at this corner, or as little below it as possible, and return where."""
        left, wanted_top = corner
        width, height = size
        strips = range(int(left // _STRIP_WIDTH), int((left + width) // _STRIP_WIDTH) + 1)
        top = max(wanted_top, *(self._free_from.get(strip, 0.0) for strip in strips))
        self._free_from.update(dict.fromkeys(strips, top + height + self._gap))
        return left, top
