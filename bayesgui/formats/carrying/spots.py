"""Maps positions on our canvas back into the coordinates of the file that a network came from."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from bayesgui.formats.placing import levels
from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Floats, Id, Network
from bayesgui.model.carried import Spot
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import sizes_with_groups_closed
from bayesgui.model.edits.grouping import set_closed

# This is a file's scale against ours, where its drawing is too small to tell.
_USUAL_SCALE = 0.6


def centres_in_file(network: Network) -> dict[Id, Point]:
    """Return the centre in its file of each node, note and group. That of an unmoved one is exact.

    A canvas on which nothing came from the file gives no centres.
    """
    if not any(carried.spot for carried in network.carried.values()):
        return {}
    network = set_closed(network, network.groups, True)
    sizes = sizes_with_groups_closed(network)
    centres: dict[Id, Point] = {}
    for level, members in levels(network).items():
        if spots := _spots_on(network, level, members):
            corners = {key: position_of(network, key) for key in members}
            if level is not None:
                corners = _without_common_shift(corners, spots)
            centres |= _mapped_back(corners, spots, sizes)
    return centres


def _spots_on(network: Network, level: Id | None, members: list[Id]) -> dict[Id, Spot]:
    """Return the spots of the members that the file had on this canvas."""
    if level is not None and level not in network.carried:
        return {}
    canvas = "" if level is None else network.carried[level].name
    spots = {key: network.carried[key].spot for key in members if key in network.carried}
    return {key: spot for key, spot in spots.items() if spot and spot.canvas == canvas}


def _without_common_shift(corners: Mapping[Id, Point], spots: Mapping[Id, Spot]) -> dict[Id, Point]:
    """Take out the move that a group's members have made along with the group."""
    shifts = Counter(
        (round(corners[key][0] - spot.corner[0], 2), round(corners[key][1] - spot.corner[1], 2))
        for key, spot in spots.items()
    )
    dx, dy = (0, 0) if (0, 0) in shifts else shifts.most_common(1)[0][0]
    return {key: (x - dx, y - dy) for key, (x, y) in corners.items()}


def _mapped_back(
    corners: Mapping[Id, Point], spots: Mapping[Id, Spot], sizes: Mapping[Id, Size]
) -> dict[Id, Point]:
    """Measure each moved or new thing from the nearest place that the file had something in."""
    ours = np.array([np.add(spot.corner, np.divide(sizes[key], 2)) for key, spot in spots.items()])
    theirs = np.array([spot.centre for spot in spots.values()])
    scale = _scale(ours, theirs)
    centres = {}
    for key, corner in corners.items():
        if key in spots and abs(complex(*corner) - complex(*spots[key].corner)) < 0.1:
            centres[key] = spots[key].centre
            continue
        offsets = np.add(corner, np.divide(sizes[key], 2)) - ours
        nearest = np.hypot(*offsets.T).argmin()
        x, y = (theirs[nearest] + offsets[nearest] * scale).round().tolist()
        centres[key] = x, y
    return centres


def _scale(ours: Floats, theirs: Floats) -> Floats:
    """Return the file's length for a length of ours, along each axis."""
    our_extent, their_extent = np.ptp(ours, axis=0), np.ptp(theirs, axis=0)
    is_telling = (our_extent > 100) & (their_extent > 0)
    scale = their_extent / np.maximum(our_extent, 1)
    return np.where(is_telling, scale, scale[is_telling].mean() if is_telling.any() else _USUAL_SCALE)
