"""Moving many things at once: automatic layout, align and distribute."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from bayesgui.graph import layout
from bayesgui.graph.dag import Arc, Dag, search
from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Floats, Id, Network, Note, loops
from bayesgui.model.edits.appearance import place, position_of
from bayesgui.model.groups import FRAME_HEADER, FRAME_MARGIN, GROUP_CARD, frame_around
from bayesgui.model.looks import card_size

X, Y = 0, 1
# This is the room for a drawing in a window of 1280×720.
USUAL_FRAME = (822.0, 536.0)
# Nothing is gained by a drawing that could be shown larger than this.
_AMPLE_SCALE = 1.0
_FRAME_STRETCHES = (0.5, 2.0, 0.25)
_WORTHWHILE_GAIN = 1.05
_MOST_NODES_RETRIED = 150
# Someone who opens a file did not ask for a layout, and should wait for it less than after Arrange.
_UNASKED_EFFORT = 0.25


def card_sizes(network: Network) -> dict[Id, Size]:
    return {node.id: card_size(node, network.shown_look(node.id)) for node in network.nodes.values()}


def note_extent(note: Note) -> Size:
    """Return about the size at which the canvas will draw a note, without asking a font."""
    lengths = [len(line) for line in note.text.splitlines()] or [0]
    wrapped_lines = sum(length // 32 + 1 for length in lengths)
    return min(24.0 + 8 * max(lengths), 280), 20.0 + 17 * wrapped_lines


def box_sizes(network: Network) -> dict[Id, Size]:
    """Return the size of every node and every note."""
    return card_sizes(network) | {key: note_extent(note) for key, note in network.notes.items()}


def sizes_with_groups_closed(network: Network) -> dict[Id, Size]:
    """Return the size of every node and every note, and of every group as a card."""
    return box_sizes(network) | dict.fromkeys(network.groups, GROUP_CARD)


def arranged_positions(
    network: Network, poll: layout.Poll = None, frame: Size = USUAL_FRAME
) -> dict[Id, Point]:
    """Return a position for every node, note and group, so that the drawing fills a frame of this size.

    Each group is laid out by itself, and is then one box among its neighbours. The members of a closed group
    start at its card's corner.
    """
    best, best_scale = _nested_positions(network, frame, 1.0, poll)
    has_frames = any(not group.closed for group in network.groups.values())
    if has_frames and len(network.nodes) <= _MOST_NODES_RETRIED:
        # Which shape of frame packs best depends on the frames' neighbours, so a few more are tried.
        for stretch in _FRAME_STRETCHES:
            positions, scale = _nested_positions(network, frame, stretch, poll)
            if scale > _WORTHWHILE_GAIN * best_scale:
                best = positions
                best_scale = scale
    return loops.inside_room(network.nodes, best)


def _nested_positions(
    network: Network, frame: Size, stretch: float, poll: layout.Poll
) -> tuple[dict[Id, Point], float]:
    """Return all positions and the fitted scale, with open groups `stretch` times as wide in shape."""
    nesting = network.nesting
    sizes = loops.with_room(network.nodes, box_sizes(network))
    members = _members(network)
    arcs = _arcs_by_level(network)
    levels: dict[Id, dict[Id, Point]] = {}
    for key in reversed(nesting.outermost_first):
        is_closed = network.groups[key].closed
        own_frame = frame if is_closed else _share_of_frame(network, key, frame, stretch)
        levels[key] = _level_positions(network, members[key], arcs[key], sizes, own_frame, poll)
        left, top, right, bottom = frame_around((0.0, 0.0, *layout.extent(levels[key], sizes)))
        sizes[key] = GROUP_CARD if is_closed else (right - left, bottom - top)
    positions = _level_positions(network, members[None], arcs[None], sizes, frame, poll)
    scale = min(layout.fitted_scale(positions, sizes, frame), _AMPLE_SCALE)
    for key in nesting.outermost_first:
        left, top = positions[key]
        if not network.groups[key].closed:
            left += FRAME_MARGIN
            top += FRAME_MARGIN + FRAME_HEADER
            positions[key] = (left, top)
        positions |= {member: (left + x, top + y) for member, (x, y) in levels[key].items()}
    return positions, scale


def rearranged(network: Network, positions: Mapping[Id, Point]) -> Network:
    """Put items at the positions of a new layout, and take out the bends that were made for the old one."""
    return replace(place(network, positions), bends={}) if positions else network


def _members(network: Network) -> dict[Id | None, list[Id]]:
    """Return the items that are directly in each group, and under None those that are in none."""
    members = defaultdict(list)
    for key in (*network.nodes, *network.groups, *network.notes):
        members[network.nesting.owner(key)].append(key)
    return members


def _arcs_by_level(network: Network) -> dict[Id | None, list[Arc]]:
    """Return each arc under the innermost group that holds both its ends, as an arc between its members."""
    around = network.nesting.around
    arcs: dict[Id | None, list[Arc]] = defaultdict(list)
    for tail, head in loops.arcs_to_lay_out(network.nodes):
        level = None
        for above_tail, above_head in zip((*around(tail), tail), (*around(head), head), strict=False):
            if above_tail != above_head:
                arcs[level].append((above_tail, above_head))
                break
            level = above_tail
    return arcs


def _share_of_frame(network: Network, group: Id, frame: Size, stretch: float) -> Size:
    """Return the part of the frame that an open group may expect, by its share of the nodes."""
    inside = network.nesting.with_contents([group]) & network.nodes.keys()
    share = math.sqrt(max(len(inside), 1) / max(len(network.nodes), 1))
    return frame[X] * share * math.sqrt(stretch), frame[Y] * share / math.sqrt(stretch)


def _level_positions(
    network: Network,
    keys: list[Id],
    arcs: list[Arc],
    sizes: Mapping[Id, Size],
    frame: Size,
    poll: layout.Poll,
) -> dict[Id, Point]:
    """Lay out some items from the origin on. The notes go to the right, or below if that fits better."""
    boxes = {key: sizes[key] for key in keys if key not in network.notes}
    positions = layout.fitted(_acyclic(network, boxes, arcs), boxes, frame, poll)
    notes = {key: sizes[key] for key in keys if key in network.notes}
    extent = layout.extent(positions, sizes)
    drawings = [positions | _beside(extent, notes, frame, axis) for axis in (X, Y)]
    return max(drawings, key=lambda drawing: min(layout.fitted_scale(drawing, sizes, frame), _AMPLE_SCALE))


def _beside(extent: Size, sizes: Mapping[Id, Size], frame: Size, axis: int) -> dict[Id, Point]:
    """Return positions in columns to the right of a drawing (axis X), or in rows below it (axis Y)."""
    along = 1 - axis
    corner = [0.0, 0.0]
    if extent[axis]:
        corner[axis] = extent[axis] + 2 * layout.BOX_GAP
    next_line = corner[axis]
    positions = {}
    for key, size in sizes.items():
        if corner[along] and corner[along] + size[along] > max(extent[along], frame[along]):
            corner[axis] = next_line
            corner[along] = 0.0
        positions[key] = (corner[X], corner[Y])
        corner[along] += size[along] + layout.BOX_GAP
        next_line = max(next_line, corner[axis] + size[axis] + layout.BOX_GAP)
    return positions


def _acyclic(network: Network, keys: Iterable[Id], arcs: list[Arc]) -> Dag:
    """Return the graph of these arcs, less the thinnest bundles of any cycle that groups make."""
    parents: dict[Id, tuple[Id, ...]] = dict.fromkeys(keys, ())
    has_groups = not network.groups.keys().isdisjoint(parents)
    for (tail, head), _ in Counter(arcs).most_common():
        if not has_groups or head not in search([tail], parents):
            parents[head] += (tail,)
    return Dag(parents)


def fully_placed(network: Network, poll: layout.Poll = None, fills_window: bool = True) -> Network:
    """Lay out the nodes that have no position, beneath any that have one.

    Filling the window takes longer than plain layers, which will do for a file that a script writes.
    """
    unplaced = [key for key in network.nodes if network.look(key).position is None]
    if not unplaced:
        return network
    if network.groups and len(unplaced) == len(network.nodes):
        return place(network, arranged_positions(network, poll))
    sizes = card_sizes(network)
    new_sizes = loops.with_room(network.nodes, {key: sizes.pop(key) for key in unplaced})
    bottoms = [position_of(network, key)[Y] + height for key, (_, height) in sizes.items()]
    top = max(bottoms, default=-layout.LAYER_GAP) + layout.LAYER_GAP
    arcs = [
        arc for arc in loops.arcs_to_lay_out(network.nodes) if arc[0] in new_sizes and arc[1] in new_sizes
    ]
    effort = _UNASKED_EFFORT if fills_window else 0.0
    positions = layout.fitted(_acyclic(network, unplaced, arcs), new_sizes, USUAL_FRAME, poll, effort)
    positions = loops.inside_room(network.nodes, positions)
    return place(network, {key: (x, y + top) for key, (x, y) in positions.items()})


def align(network: Network, sizes: Mapping[Id, Size], axis: int, share: float) -> Network:
    """Line up the left or top edges (share 0), the centres (0.5) or the far edges (1)."""
    corners, extents = _boxes(network, sizes, axis)
    low = corners[:, axis].min()
    high = (corners[:, axis] + extents).max()
    corners[:, axis] = low + share * (high - low - extents)
    return _placed(network, sizes, corners)


def distribute(network: Network, sizes: Mapping[Id, Size], axis: int) -> Network:
    """Make the gaps equal, keeping the outermost two in place."""
    corners, extents = _boxes(network, sizes, axis)
    order = np.argsort(corners[:, axis] + extents / 2, kind="stable")
    first = corners[order[0], axis]
    last = corners[order[-1], axis]
    boxes_before = np.cumsum(extents[order]) - extents[order]
    gaps_before = np.linspace(0, last - first - boxes_before[-1], len(order))
    corners[order, axis] = first + boxes_before + gaps_before
    return _placed(network, sizes, corners)


def _boxes(network: Network, sizes: Mapping[Id, Size], axis: int) -> tuple[Floats, Floats]:
    """Return each box's top left corner, and its extent along this axis."""
    corners = np.array([position_of(network, key) for key in sizes], dtype=float)
    return corners, np.array([size[axis] for size in sizes.values()])


def _placed(network: Network, sizes: Mapping[Id, Size], corners: Floats) -> Network:
    return place(network, {key: (x, y) for key, (x, y) in zip(sizes, corners.tolist(), strict=True)})
