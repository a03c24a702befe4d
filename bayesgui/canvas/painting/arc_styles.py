"""How each arc is drawn, sorted into batches once for all the frames that look the same."""

from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesgui.canvas.camera import Detail
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.painting.arcs import Stroke
from bayesgui.canvas.painting.emphasis import Emphasis
from bayesgui.canvas.shown import Shown
from bayesgui.model import Arc, Node, Nodes
from bayesgui.model.timeline import lag_of, step_of
from bayesgui.widgets.theme import mix, theme

# The layers of arcs, from back to front.
_FADED, _PLAIN, _COLOURED, _PICKED = range(4)
# An arc has this share of its colour.
_SHARES = {Detail.BLOCKS: 0.22, Detail.NAMES: 0.4, Detail.LARGE_PRINT: 0.85, Detail.FULL: 1.0}
_PLAIN_WIDTH, _BOLD_WIDTH = 1.6, 2.6
# Dots have less ink than a line, so they are this much wider.
_DOT_GAIN = 1.0


class ArcStyles(NamedTuple):
    """The arcs in batches that are drawn alike, and their captions. Each arc is its place in the scene."""

    batches: list[tuple[Stroke, bool, NDArray[np.intp]]]  # from back to front, and whether they have heads
    captions: dict[int, tuple[str, str]]  # text and colour
    lags: dict[int, tuple[str, str]]  # the label of each delayed arc, and its colour


def arc_styles(
    scene: Scene, emphasis: Emphasis, shown: Shown, picked: Set[object], detail: Detail
) -> ArcStyles:
    """Return how each arc looks at this detail. `picked` holds those that are selected or hovered."""
    colours = theme()
    nodes = scene.network.nodes
    is_near = detail >= Detail.LARGE_PRINT
    shows_heads = detail >= Detail.NAMES
    # From afar the arcs are paler, or they would drown the nodes.
    plain = mix(colours.arc, colours.canvas, 1 if emphasis.widths else _SHARES[detail]).name()
    faint = mix(colours.arc, colours.canvas, 0.3 * _SHARES[detail]).name()
    informing = {(parent, key) for key in nodes.decisions for parent in nodes[key].all_parents}
    captions = _own_captions(nodes, shown, informing) if is_near else {}
    dashed = informing.union(captions, shown.network.undirected)
    if is_near:
        captions = _steps_captions(nodes) | captions | dict(emphasis.captions)
    if not scene.shows_all:
        # A bundle says how many arcs it stands for, and nothing that is true of just one of them.
        dashed = {arc for arc in dashed if scene.is_alone(arc)}
        captions = {arc: caption for arc, caption in captions.items() if scene.is_alone(arc)}
        picked = {*picked, *(arcs[0] for arcs in scene.bundles.values() if not picked.isdisjoint(arcs))}
        for arcs in scene.bundles.values():
            if is_near and len(arcs) > 1:
                captions[arcs[0]] = f"{len(arcs)} arcs", colours.muted

    places = defaultdict(list)
    lags = {}
    for place, arc in enumerate(scene.arcs):
        if arc == emphasis.hidden_arc and scene.is_alone(arc):
            captions.pop(arc, None)
            continue
        if arc in picked:
            layer, colour = _PICKED, colours.accent
        elif arc in emphasis.arc_colours:
            layer, colour = _COLOURED, emphasis.arc_colours[arc]
        elif emphasis.lit is None:
            layer, colour = _PLAIN, plain
        elif arc in emphasis.arcs:
            layer, colour = _PLAIN, colours.arc
        else:
            layer, colour = _FADED, faint
        if arc in emphasis.widths:
            # Widths go in steps of half a pixel, which keeps the batches few.
            width = 0.75 + round(emphasis.widths[arc] * 18) / 2
        else:
            width = _BOLD_WIDTH if layer > _PLAIN else _PLAIN_WIDTH
        has_head = shows_heads and arc not in emphasis.headless
        lag = scene.delays.lags[place]
        if lag:
            width += _DOT_GAIN
            if is_near:
                lags[place] = lag_label(lag), colour
        places[layer, colour, width, arc in dashed, bool(lag), has_head].append(place)

    batches = [
        (Stroke(colour, width, is_dashed, bool(emphasis.widths), is_dotted), has_head, np.array(members))
        for (_, colour, width, is_dashed, is_dotted, has_head), members in sorted(places.items())
    ]
    by_place = {
        scene.arc_places[arc]: caption for arc, caption in captions.items() if arc in scene.arc_places
    }
    return ArcStyles(batches, by_place, lags)


def lag_label(lag: int) -> str:
    """Return what a delayed arc carries. A formula writes the same, as in Rain[t-1]."""
    return f"t−{lag}"


def _own_captions(nodes: Nodes, shown: Shown, informing: Set[Arc]) -> dict[Arc, tuple[str, str]]:
    """Return the captions of the arcs whose direction is unsure, that have no effect, or that are cut."""
    colours = theme()
    captions = dict.fromkeys(shown.network.undirected, ("⇄", colours.muted))
    if not nodes.is_graph and not shown.is_unrolled:
        captions |= dict.fromkeys(_idle_arcs(nodes), ("no effect yet", colours.muted))
    captions |= dict.fromkeys(shown.cut_arcs - informing, ("cut", colours.purple))
    return captions


def _idle_arcs(nodes: Nodes) -> list[Arc]:
    """Return the arcs that make no difference at any step."""
    arcs = []
    for node in nodes.values():
        if node.later:
            arcs += [(parent, node.id) for parent in _idle_parents(nodes.stages(node.id))]
        else:
            arcs += [(node.parents[axis], node.id) for axis in node.definition.idle_axes]
    return arcs


def _idle_parents(stages: list[Node]) -> set[int]:
    idle = set()
    used = set()
    for stage in stages:
        for axis, parent in enumerate(stage.parents):
            if axis in stage.definition.idle_axes:
                idle.add(parent)
            else:
                used.add(parent)
    return idle - used


def _steps_captions(nodes: Nodes) -> dict[Arc, tuple[str, str]]:
    """Return a caption for each arc that some steps lack, though they lie late enough to have it."""
    if not nodes.has_time:
        return {}
    captions = {}
    for node in nodes.values():
        for parent in node.all_parents if node.later else ():
            if text := _steps_in_words(nodes, node, parent):
                captions[parent, node.id] = text, theme().muted
    return captions


def _steps_in_words(nodes: Nodes, child: Node, parent: int) -> str:
    """Return at which steps a node has a parent, or an empty text if it has it at all that can."""
    stages = nodes.stages(child.id)
    starts = [step_of(stage.id) for stage in stages]
    having = [place for place, stage in enumerate(stages) if parent in stage.parents]
    first, last = having[0], having[-1]
    named = nodes.timeline.step_in_words
    if len(having) <= last - first:
        return "at some steps"
    if last == len(stages) - 1:
        return f"from {named(starts[first])}" if starts[first] > lag_of(parent) else ""
    final = starts[last + 1] - 1
    if final == starts[first]:
        return f"{named(final)} only"
    return f"{named(starts[first])} to {final}"
