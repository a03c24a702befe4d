"""Puts the nodes, notes and groups of another program's file on our one canvas.

In such a file each group has a canvas of its own. So each level is spread out by itself, with a closed group
as one card, and the members of a group then start at that card's corner.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from bayesgui.formats.remarks import Remarks
from bayesgui.graph import layout
from bayesgui.graph.dag import Dag
from bayesgui.graph.geometry import Point, Size
from bayesgui.graph.spread import spread
from bayesgui.model import Id, Network
from bayesgui.model.edits.appearance import place
from bayesgui.model.edits.arrangement import arranged_positions, sizes_with_groups_closed

NOTES_LEFT = -360.0
_COLUMN_GAP = 24.0
# Other programs draw smaller nodes.
_SHRINK = 0.7
_MARGIN = 40


def levels(network: Network) -> dict[Id | None, list[Id]]:
    """Return the nodes, notes and groups that lie directly in each group, and under None those in none."""
    members: dict[Id | None, list[Id]] = defaultdict(list)
    for key in network.nodes:
        members[network.look(key).group].append(key)
    for note in network.notes.values():
        members[note.group].append(note.id)
    for group in network.groups.values():
        members[group.group].append(group.id)
    return members


def placed(network: Network, centres: Mapping[Id, Point], remarks: Remarks) -> Network:
    """Place everything as the file's `centres` do, but spread out to fit.

    In a network without groups, a node that has no centre gets no position.
    """
    if network.groups and not centres:
        return place(network, arranged_positions(network))
    sizes = sizes_with_groups_closed(network)
    members = levels(network)
    positions: dict[Id, Point] = {}
    waiting: list[Id | None] = [None]
    while waiting:
        level = waiting.pop()
        corners = _level_corners(network, {key: sizes[key] for key in members[level]}, centres, remarks)
        if level is not None:
            corners = _starting_at(positions[level], corners)
        positions |= corners
        waiting += [key for key in members[level] if key in network.groups]
    groups = {key: replace(group, position=positions[key]) for key, group in network.groups.items()}
    return replace(place(network, positions), groups=groups)


def _level_corners(
    network: Network, sizes: Mapping[Id, Size], centres: Mapping[Id, Point], remarks: Remarks
) -> dict[Id, Point]:
    """Return the top left corners of the boxes of one level, which are the keys of `sizes`."""
    known = {key: centres[key] for key in sizes if key in centres}
    corners: dict[Id, Point] = {}
    if known:
        corners = spread(known, sizes) or {}
        if not corners:
            remarks.add("The positions in the file were all but the same, so the nodes are laid out anew")
    unplaced = {key: size for key, size in sizes.items() if key not in corners and key not in network.notes}
    if unplaced and network.groups:
        bottoms = [y + sizes[key][1] + layout.LAYER_GAP for key, (_, y) in corners.items()]
        corners |= _starting_at((0.0, max(bottoms, default=0.0)), _layered(network, unplaced))
    # Notes without a position go in a column at the left.
    top = 0.0
    for key in sizes:
        if key in network.notes and key not in corners:
            corners[key] = (NOTES_LEFT, top)
            top += sizes[key][1] + _COLUMN_GAP
    return corners


def _layered(network: Network, sizes: Mapping[Id, Size]) -> dict[Id, Point]:
    """Lay out some nodes and groups by the arcs between the nodes. The groups stand beside them."""
    parents: dict[Id, tuple[Id, ...]] = dict.fromkeys(sizes, ())
    for key in sizes.keys() & network.nodes.keys():
        parents[key] = tuple(parent for parent in network.nodes[key].parents if parent in sizes)
    return layout.layered(Dag(parents), sizes)


def _starting_at(start: Point, corners: Mapping[Id, Point]) -> dict[Id, Point]:
    """Return the corners, moved together so that their bounding box starts at a point."""
    dx = start[0] - min(x for x, _ in corners.values())
    dy = start[1] - min(y for _, y in corners.values())
    return {key: (x + dx, y + dy) for key, (x, y) in corners.items()}


def shrunk(point: Point) -> tuple[int, int]:
    """Return a point, measured from the corner of a drawing, in another program's smaller scale."""
    return round(point[0] * _SHRINK + _MARGIN), round(point[1] * _SHRINK + _MARGIN)
