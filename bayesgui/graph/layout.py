"""Where boxes go. Positions are top-left corners, with y growing downwards."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

import graphlay
import numpy as np

from bayesgui.graph.dag import Arc, Dag

Point = tuple[float, float]
Size = tuple[float, float]

BOX_GAP = 32.0
LAYER_GAP = 56.0
# graphlay takes minutes on hubs and on many long arcs, so it is shown only so much of each.
_HUB_ARCS = 40
_SPAN_BUDGET = 5000
# A drawing is folded when it is much wider than a screen, in size and in shape.
_WIDE = 3000.0
_WIDEST_SHAPE = 2.2


def layered(dag: Dag, sizes: Mapping[int, Size]) -> dict[int, Point]:
    """Parents above children, few crossings, no overlaps."""
    if not sizes:
        return {}
    layers = _layers(dag, sizes)
    squeeze = 1.0
    while True:
        positions = _stack(layers, sizes, squeeze)
        corners = np.array(list(positions.values()))
        width, height = np.ptp(corners, axis=0)
        if width <= max(_WIDE, _WIDEST_SHAPE * height):
            left = corners[:, 0].min()
            return {vertex: (float(x - left), y) for vertex, (x, y) in positions.items()}
        squeeze *= 0.8


def spread(centres: Mapping[int, Point], sizes: Mapping[int, Size]) -> dict[int, Point] | None:
    """Stretch a drawing made for smaller boxes until ours are apart; None if that would scatter it."""
    points = np.array(list(centres.values())) * (1.8, 1.0)  # our boxes are wide
    boxes = np.array([sizes[vertex] for vertex in centres])
    stretch = 0.5
    for i in range(1, len(points)):
        needed = (boxes[:i] + boxes[i]) / 2 + BOX_GAP
        apart = np.maximum(abs(points[:i] - points[i]), 1e-6)
        stretch = max(stretch, (needed / apart).min(axis=1).max())
        if stretch > 8:
            return None
    corners = points * stretch - boxes / 2
    corners = (corners - corners.min(axis=0)).round()
    return {vertex: (x, y) for vertex, (x, y) in zip(centres, corners.tolist(), strict=True)}


def _layers(dag: Dag, sizes: Mapping[int, Size]) -> list[list[tuple[float, int]]]:
    """Each layer's vertices from left to right, with the x of their centres."""
    graph = graphlay.Graph()
    for vertex, (width, height) in sizes.items():
        graph.node(vertex, width=width, height=height, label="")
    for parent, child in _backbone(dag):
        graph.edge(parent, child)
    options = {
        "direction": "topbottom",
        "effort": "balanced" if len(sizes) < 300 else "fast",
        "spacing": {
            "node_gap": BOX_GAP + 2,
            "isolated_gap": BOX_GAP + 2,
            "isolated_max_columns": math.isqrt(len(sizes)) + 1,
        },
    }
    centres = graphlay.layout(graph, options=options).positions()
    heights = {y: rank for rank, y in enumerate(sorted({round(y) for _, y in centres.values()}))}
    rank: dict[int, int] = {}
    layers = defaultdict(list)
    for vertex in dag.order:
        x, y = centres[vertex]
        # Arcs outside the backbone must point down too.
        rank[vertex] = max([heights[round(y)], *(rank[parent] + 1 for parent in dag.parents[vertex])])
        layers[rank[vertex]].append((x, vertex))
    return [sorted(layers[each]) for each in sorted(layers)]


def _backbone(dag: Dag) -> list[Arc]:
    """The arcs that shape the drawing: in a network of usual size, all of them."""
    depth: dict[int, int] = {}
    for vertex in dag.order:
        depth[vertex] = max((depth[parent] + 1 for parent in dag.parents[vertex]), default=0)
    nearest = {
        child: max(parents, key=depth.__getitem__) for child, parents in dag.parents.items() if parents
    }
    kept, budget = [], _SPAN_BUDGET - len(nearest)
    fan: Counter[int] = Counter()
    for parent, child in sorted(dag.arcs(), key=lambda arc: depth[arc[1]] - depth[arc[0]]):
        span = depth[child] - depth[parent]
        if nearest[child] == parent:
            fan[parent] += 1
            if fan[parent] <= 3 * _HUB_ARCS:
                kept.append((parent, child))
        elif len(dag.children[parent]) <= _HUB_ARCS and span <= budget:
            budget -= span
            kept.append((parent, child))
    return kept


def _stack(
    layers: list[list[tuple[float, int]]], sizes: Mapping[int, Size], squeeze: float
) -> dict[int, Point]:
    """Give each layer as many rows as its boxes need once their x is squeezed."""
    positions = {}
    top = 0.0
    for layer in layers:
        rows: list[list[tuple[float, int]]] = []
        for centre, vertex in layer:
            left = float(round(centre * squeeze - sizes[vertex][0] / 2))
            row = next((row for row in rows if row[-1][0] + sizes[row[-1][1]][0] + BOX_GAP / 2 <= left), [])
            if not row:
                rows.append(row)
            row.append((left, vertex))
        for row in rows:
            positions.update({vertex: (left, top) for left, vertex in row})
            top += max(sizes[vertex][1] for _, vertex in row) + LAYER_GAP
    return positions
