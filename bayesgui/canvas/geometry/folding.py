"""The parts of a scene that groups decide: which arcs share a curve, and where the frames are."""

from collections import defaultdict
from collections.abc import Mapping

from bayesgui.model import Arc, Floats, Id, Network
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.groups import Box, box_around, frame_around
from bayesgui.model.timeline import drawn_id, lag_of


def closed_groups(network: Network) -> list[Id]:
    return [key for key, group in network.groups.items() if group.closed]


def arcs_between_boxes(
    network: Network, places: Mapping[Id, int], hidden: Mapping[Id, Id]
) -> dict[tuple[int, int, int], list[Arc]]:
    """Return the arcs by the places of the boxes that show their ends, and by their lag.

    The ordinary arcs come first, without those that join no two boxes. Loops come last, in order of lag.
    """
    between = defaultdict(list)
    for arc in network.nodes.dag.arcs():
        tail, head = (hidden.get(key, key) for key in arc)
        if tail != head and tail in places and head in places:
            between[places[tail], places[head], 0].append(arc)
    delayed = []
    for arc in network.nodes.delayed_arcs:
        tail, head = (hidden.get(key, key) for key in map(drawn_id, arc))
        if tail in places and head in places:
            delayed.append((tail == head, lag_of(arc[0]), places[tail], places[head], arc))
    for _, lag, tail_place, head_place, arc in sorted(delayed):
        between[tail_place, head_place, lag].append(arc)
    return between


def frames_of(
    network: Network, places: Mapping[Id, int], hidden: Mapping[Id, Id], boxes: Floats
) -> dict[Id, Box]:
    """Return the frame of each open group that is in sight, the outermost first."""
    nesting = network.nesting
    in_sight = [key for key in nesting.outermost_first if key not in places and key not in hidden]
    if not in_sight:
        return {}
    rows = boxes.tolist()
    frames: dict[Id, Box] = {}
    for key in reversed(in_sight):
        members = [frames.get(member) or rows[places[member]] for member in nesting.members(key)]
        corner = position_of(network, key)
        frames[key] = frame_around(box_around(members or [(*corner, *corner)]))
    return dict(reversed(frames.items()))
