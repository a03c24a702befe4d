"""Where the editor draws everything, for a page to draw it in the same places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Id, Network
from bayesgui.model.groups import Box


class DrawnArc(NamedTuple):
    """An arc as SVG paths. Its `style` is "plain", "dashed" or "dotted", and a delayed one has a `label`."""

    shaft: str
    head: str
    style: str
    child: Id | None  # It is None where the curve stands for several arcs.
    label: str = ""
    label_spot: Point = (0.0, 0.0)


@dataclass(frozen=True)
class Drawing:
    """The boxes of the cards, notes and closed groups in sight, from the drawing's top left corner.

    `light` and `dark` have the editor's colours, by their roles.
    """

    size: Size
    boxes: Mapping[Id, Box]
    frames: Mapping[Id, Box]  # of the open groups, the outermost first
    arcs: Sequence[DrawnArc]
    light: Mapping[str, str]
    dark: Mapping[str, str]


def drawing_record(network: Network, drawing: Drawing, order: Sequence[Id]) -> dict[str, Any]:
    """Return the `Drawing` of resources/page/model.d.ts, for cards in this order. A form has no geometry."""
    hidden = network.nesting.hidden()
    members: dict[Id, list[int]] = {}
    for place, key in enumerate(order):
        # A list of cards has a heading for each outermost group, and a closed group keeps its own together.
        if around := network.nesting.around(key):
            members.setdefault(hidden.get(key, around[0]), []).append(place)
    boxes = drawing.boxes if network.handover.shows_diagram else {}
    groups = [
        {"title": network.groups[key].title, "colour": network.groups[key].colour, "box": boxes.get(key)}
        | {"cards": cards}
        for key, cards in members.items()
    ]
    record = {"size": drawing.size, "boxes": [boxes.get(key) for key in order], "groups": groups}
    if not boxes:
        return record | {"frames": [], "notes": [], "arcs": []}
    frames = [
        {"title": network.groups[key].title, "colour": network.groups[key].colour, "box": box}
        for key, box in drawing.frames.items()
    ]
    places = {key: place for place, key in enumerate(order)}
    arcs = [arc._replace(child=None if arc.child is None else places[arc.child]) for arc in drawing.arcs]
    notes = [{"text": note.text, "box": boxes[key]} for key, note in network.notes.items() if key in boxes]
    return record | {"frames": frames, "notes": notes, "arcs": arcs}
