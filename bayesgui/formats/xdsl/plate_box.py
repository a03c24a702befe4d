"""The box that GeNIe draws around a plate. There, where a node stands shows its temporal type."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from bayesgui.formats.syntax.markup import add
from bayesgui.graph.geometry import Point
from bayesgui.model import Id

Centres = dict[Id, Point]

# This is the room between a node's centre and a line of the box.
_MARGIN = 60
_BORDER = 20


def boxed(canvas: Element, centres: Centres, temporal_types: Mapping[Id, str]) -> Centres:
    """Add the box, and return new centres. Anchors stand in its left panel and terminal nodes in its right.

    All that has no temporal type stands above the box.
    """
    by_type: dict[str, Centres] = {"": {}, "anchor": {}, "plate": {}, "terminal": {}}
    for key, centre in centres.items():
        # A file may spell the lack of a type out, as "contemporal".
        by_type.get(temporal_types.get(key, ""), by_type[""])[key] = centre
    moved, _, height = _packed(by_type.pop(""), _BORDER, _BORDER)
    top = _BORDER + height if moved else _BORDER
    right = _BORDER
    bottom = top
    widths = {}
    for temporal_type, members in by_type.items():
        panel, widths[temporal_type], height = _packed(members, right, top)
        moved |= panel
        right += widths[temporal_type]
        bottom = max(bottom, top + height)
    edges = map(str, (_BORDER, top, right, bottom))
    add(canvas, "plate", edges, leftwidth=str(widths["anchor"]), rightwidth=str(widths["terminal"]))
    return moved


def _packed(centres: Centres, left: int, top: int) -> tuple[Centres, int, int]:
    """Move the centres together into a panel with this corner. Return them, with its width and height."""
    xs = [round(x) for x, _ in centres.values()] or [0]
    ys = [round(y) for _, y in centres.values()] or [0]
    dx = left + _MARGIN - min(xs)
    dy = top + _MARGIN - min(ys)
    moved: Centres = {key: (x + dx, y + dy) for key, (x, y) in centres.items()}
    return moved, max(xs) - min(xs) + 2 * _MARGIN, max(ys) - min(ys) + 2 * _MARGIN
