"""Writes GeNIe's picture of a network: its nodes, text boxes and nested submodels."""

from collections import defaultdict
from collections.abc import Mapping
from xml.etree.ElementTree import Element

import numpy as np

from bayesgui.formats.identifiers import identifiers
from bayesgui.formats.placing import levels, shrunk
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Verbatim, add
from bayesgui.formats.xdsl import texts
from bayesgui.formats.xdsl.looks import USUAL_COLOUR, USUAL_FONT, USUAL_OUTLINE
from bayesgui.formats.xdsl.patching.patches import Patches
from bayesgui.formats.xdsl.plate_box import boxed
from bayesgui.graph.geometry import Point, Size
from bayesgui.model import Id
from bayesgui.model.carried import StateOf
from bayesgui.model.edits.appearance import position_of
from bayesgui.model.edits.arrangement import sizes_with_groups_closed
from bayesgui.model.edits.grouping import set_closed
from bayesgui.model.timeline import drawn_id

_NODE = (90, 44)
_TEXT_BOX = (190, 50)
_SUBMODEL = (110, 60)


def write(genie: Element, patches: Patches, temporal_types: Mapping[Id, str]) -> None:
    """Fill the `genie` element of a file. `temporal_types` has each node's attribute `dynamic`."""
    _write_comment(genie, patches.export.network.description)
    _DrawingWriter(patches, temporal_types).write_canvas(genie, None)
    patches.apply(None, "genie", genie)


class _DrawingWriter:
    """Writes one canvas after another, each in coordinates of its own."""

    def __init__(self, patches: Patches, temporal_types: Mapping[Id, str]) -> None:
        export = self._export = patches.export
        # GeNIe shows every submodel as one box, so the room that open groups took is given back.
        network = set_closed(export.network, export.network.groups, True)
        self._patches = patches
        self._temporal_types = temporal_types
        self._network = network
        self._members = levels(network)
        self._sizes = sizes_with_groups_closed(network)
        self._ranks = {node.id: rank for rank, node in enumerate(export.nodes)}
        self._submodel_ids = self._chosen_submodel_ids()
        self._arc_comments = self._arc_comments_by_level()

    def _chosen_submodel_ids(self) -> dict[Id, str]:
        """Return each submodel's id: the one that it came with, unless another submodel has that."""
        ids: dict[Id, str] = {}
        for key in self._network.groups:
            said = self._patches.said(key, "look", "id")
            if said and said not in ids.values():
                ids[key] = said
        for key, group in self._network.groups.items():
            if key not in ids:
                taken = [*self._export.names.values(), *ids.values()]
                (ids[key],) = identifiers([group.title], "Submodel", reserved=taken, any_letters=True)
        return ids

    def _arc_comments_by_level(self) -> dict[Id | None, list[Element]]:
        comments: dict[Id | None, list[Element]] = defaultdict(list)
        owner_of = self._network.nesting.owner
        for arc in self._network.carried:
            if not isinstance(arc, tuple):
                continue
            parent, child = (drawn_id(key) for key in arc)
            ends = {"parent": self._export.names[parent], "child": self._export.names[child]}
            for beside, level in (("top", None), ("tail", owner_of(parent)), ("head", owner_of(child))):
                for piece in self._patches.all_said(arc, "look", f"{beside}_comment"):
                    comments[level].append(Verbatim("arccomment", markup.with_attributes(piece.text, ends)))
                    self._patches.note_turn(arc, "look", comments[level][-1])
        return comments

    def write_canvas(self, canvas: Element, level: Id | None) -> None:
        """Write all that lies directly in a group, or with None in no group."""
        network = self._network
        centres = self._centres(level)
        if level is None and network.nodes.has_time and self._patches.said(None, "root", "time") is None:
            centres = boxed(canvas, centres, self._temporal_types)
        else:
            centres = self._in_view(centres, level)
        for key in sorted(centres, key=lambda key: self._ranks.get(key, len(self._ranks))):
            if key in network.groups:
                group = network.groups[key]
                element = add(canvas, "submodel", id=self._submodel_ids[key])
                _write_look(element, group.title, group.colour)
                self._write_box(element, key, centres[key])
                _write_comment(element, group.notes)
                self.write_canvas(element, key)
            elif key in network.notes:
                element = add(canvas, "textbox")
                add(element, "caption", texts.escaped(network.notes[key].text))
                self._write_box(element, key, centres[key])
            else:
                element = add(canvas, "node", id=self._export.names[key])
                _write_look(element, network.nodes[key].label, network.look(key).colour)
                self._write_box(element, key, centres[key])
                _write_comment(element, network.nodes[key].notes)
                self._write_notes_on_states(element, key)
            self._patches.apply(key, "look", element)
        canvas.extend(self._arc_comments[level])

    def _write_notes_on_states(self, look: Element, key: Id) -> None:
        for name, state_id in zip(self._network.nodes[key].states, self._export.states[key], strict=True):
            if source := self._patches.said(StateOf(key, name), "look", "state"):
                look.append(Verbatim("state", markup.with_attributes(source, {"id": state_id})))
                self._patches.note_turn(StateOf(key, name), "look", look[-1])

    def _size_in_file(self, key: Id) -> Size:
        if said := self._patches.said(key, "look", "size"):
            width, height = map(float, said.split())
            return width, height
        if key in self._network.groups:
            return _SUBMODEL
        return _TEXT_BOX if key in self._network.notes else _NODE

    def _centre_as_read(self, key: Id) -> Point | None:
        carried = self._network.carried.get(key)
        return carried.spot.centre if carried and carried.spot else None

    def _in_view(self, centres: dict[Id, Point], level: Id | None) -> dict[Id, Point]:
        """Return the centres with no new or moved box beyond the top or the left of its canvas.

        A box is nudged back if its centre is inside. For one further out the whole canvas shifts, unless that
        would take nodes off the author's plate.
        """
        moved = [key for key, centre in centres.items() if centre != self._centre_as_read(key)]
        if not moved:
            return centres
        ours = np.array([centres[key] for key in moved])
        halves = np.array([self._size_in_file(key) for key in moved]) / 2
        shift = np.where(ours.min(axis=0) < 0, np.ceil((halves - ours).max(axis=0)), 0)
        if shift.any() and not (level is None and self._network.nodes.has_time):
            self._export.remarks.add("The drawing is shifted, since GeNIe's has nothing beyond its corner")
            dx, dy = shift.tolist()
            centres = {key: (x + dx, y + dy) for key, (x, y) in centres.items()}
        for key, (half_width, half_height) in zip(moved, halves.tolist(), strict=True):
            x, y = centres[key]
            centres[key] = max(x, half_width), max(y, half_height)
        return centres

    def _write_box(self, element: Element, key: Id, centre: Point) -> None:
        width, height = self._size_in_file(key)
        left, top = centre[0] - width / 2, centre[1] - height / 2
        if centre != self._centre_as_read(key):
            left, top = round(left), round(top)
        add(element, "font", **USUAL_FONT)
        add(
            element,
            "position",
            (f"{round(edge, 6) + 0:.15g}" for edge in (left, top, left + width, top + height)),
        )

    def _centres(self, level: Id | None) -> dict[Id, Point]:
        """Return the centre of each member of a level, in GeNIe's scale."""
        left, top = self._origin(level)
        centres: dict[Id, Point] = {}
        for key in self._members[level]:
            x, y = position_of(self._network, key)
            width, height = self._sizes[key]
            in_file = self._export.centres_in_file.get(key)
            centres[key] = in_file or shrunk((x + width / 2 - left, y + height / 2 - top))
        return centres

    def _origin(self, level: Id | None) -> Point:
        """Return the point at which the bounding box of a level's members starts."""
        corners = [position_of(self._network, key) for key in self._members[level]] or [(0.0, 0.0)]
        return min(x for x, _ in corners), min(y for _, y in corners)


def _write_look(element: Element, name: str, colour: str | None) -> None:
    add(element, "name", name)
    add(element, "interior", color=(colour or USUAL_COLOUR).removeprefix("#"))
    add(element, "outline", **USUAL_OUTLINE)


def _write_comment(element: Element, text: str) -> None:
    if text:
        add(element, "comment", texts.escaped(text))
