"""Reads the titles, comments, colours, positions and submodels, which GeNIe keeps apart from the tables."""

import re
from collections.abc import Collection, Mapping

from bayesgui.formats.file_numbers import point
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Element
from bayesgui.formats.xdsl import texts
from bayesgui.formats.xdsl.patching.keeper import Keeper, Keepers
from bayesgui.graph.geometry import Point
from bayesgui.model import Group, Id
from bayesgui.model.carried import Aspect, Owner
from bayesgui.model.node import new_id

USUAL_COLOUR = "e5f6f7"
USUAL_OUTLINE = {"color": "000080"}
USUAL_FONT = {"color": "000000", "name": "Arial", "size": "8"}
OUR_APP = "bayesgui"


class LookReader:
    """Reads the `genie` elements of one file.

    `elements` has the nodes by their ids. Those that are `undone` were added by our own export.
    """

    def __init__(self, keepers: Keepers, elements: Mapping[str, Element], undone: Collection[str]) -> None:
        self._keepers = keepers
        self._into = keepers.into
        self._elements = elements
        self._undone = undone
        self._turns = {name: turn for turn, name in enumerate(elements)}
        self._looks: dict[str, Element] = {}

    def read(self, genie: Element) -> None:
        into = self._into
        into.is_ours = genie.get("app") == OUR_APP
        into.title = genie.get("name", into.title)
        keeper = self._keepers.claim(genie, None, "genie")
        keeper.expect("version", "1.0")
        keeper.expect("name", into.title or "Network", Aspect.NAME)
        # The mark of aGrUM tells an order of the tables, which an export does not follow.
        keeper.expect("app", genie.get("app") if "agrum" in genie.get("app", "").lower() else OUR_APP)
        into.description = _comment(keeper)
        self._looks = {look.get("id", ""): look for look in _looks_in(genie)}
        self._read_canvas(genie, None)

    def _read_canvas(self, canvas: Element, group: Id | None) -> None:
        """Read all that lies on the main canvas or a submodel's, and the submodels within it."""
        items: list[tuple[Owner, str]] = []
        written_order = []
        for element in canvas.all("*"):
            item = self._read_item(element, canvas, group)
            if item is not None:
                items.append(item)
                written_order.append(self._written_turn(element, len(items)))
        self._keepers.keep_turns(items, written_order)

    def _written_turn(self, item: Element, count: int) -> int:
        """Return a number by which items sort as they are written: nodes, text boxes, and then submodels."""
        if item.tag == "node":
            return self._turns[item.attrib["id"]]
        if item.tag == "arccomment":
            return -count  # Its turn is always carried.
        return len(self._turns) + (item.tag == "submodel")

    def _read_item(self, element: Element, canvas: Element, group: Id | None) -> tuple[Owner, str] | None:
        """Read a child of a canvas. Return its owner and host, or None if it is none of the model's."""
        if element.tag == "node":
            key = self._read_node(element, group)
        elif element.tag == "textbox":
            key = self._read_text_box(element, group)
        elif element.tag == "submodel" and self._holds_anything(element):
            key = self._read_submodel(element, group)
        elif element.tag == "arccomment":
            return self._read_arc_comment(element, canvas)
        else:
            return None
        return None if key is None else (key, "look")

    def _holds_anything(self, submodel: Element) -> bool:
        has_node = any(look.get("id") in self._into.sketches for look in submodel.all("node"))
        has_text = any(_caption(box) for box in submodel.all("textbox"))
        return has_node or has_text or any(map(self._holds_anything, submodel.all("submodel")))

    def _read_node(self, element: Element, group: Id | None) -> Id | None:
        name = element.get("id", "")
        sketch = self._into.sketches.get(name)
        if sketch is None or self._looks[name] is not element:
            self._keepers.claim_whole(element)
            if name not in self._undone:
                self._into.losses.add(
                    "Drawings of nodes that are missing, or drawn twice, are left out", name
                )
            return None
        keeper = self._keepers.claim(element, sketch.id, "look")
        keeper.take("id")
        sketch.group = group
        sketch.title = element.plain("name")
        title = " ".join(sketch.title.split())
        aspects = (Aspect.TITLE, Aspect.NAME) if title in ("", name) else (Aspect.TITLE,)
        if not keeper.has_just("name", {}, title or name) and (
            label := keeper.expect_child("name", *aspects)
        ):
            label.expect_text(title or name, *aspects)
        sketch.colour = _colour(keeper)
        sketch.notes = _comment(keeper)
        sketch.centre = self._read_box(keeper, name)
        self._keep_notes_on_states(element, sketch)
        return sketch.id

    def _keep_notes_on_states(self, look: Element, sketch: Sketch) -> None:
        notes = look.all("state")
        if not notes:
            return
        declared = self._elements[sketch.name]
        ids = [state.get("id") for state in declared.all("state")]
        ids = ids or [interval.get("label") for interval in declared.all("discretization/interval")]
        places = {state_id: place for place, state_id in enumerate(ids[: len(sketch.states)]) if state_id}
        kept = []
        for note in notes:
            place = places.pop(note.get("id", ""), None)
            if place is not None:
                self._keepers.claim_whole(note)
                self._into.carry(sketch.state(place), "look says state", note.source)
                kept.append(place)
        self._keepers.keep_turns([(sketch.state(place), "look") for place in kept], kept)

    def _read_text_box(self, element: Element, group: Id | None) -> Id | None:
        text = _caption(element)
        key = self._into.add_note(text, _centre(_corners(element)), group)
        if key is not None:
            keeper = self._keepers.claim(element, key, "look")
            if caption := keeper.expect_child("caption"):
                caption.expect_text(texts.escaped(text), Aspect.NAME)
            self._read_box(keeper, "")
        return key

    def _read_submodel(self, element: Element, group: Id | None) -> Id:
        key = new_id()
        keeper = self._keepers.claim(element, key, "look")
        keeper.take("id")
        keeper.says("id", element.get("id", ""))
        title = " ".join(element.words("name")) or element.get("id", "").strip() or "Submodel"
        if label := keeper.expect_child("name", Aspect.NAME):
            label.expect_text(title, Aspect.NAME)
        submodel = Group(title, None, True, _colour(keeper), _comment(keeper), group, key)
        self._into.add_group(submodel, self._read_box(keeper, title))
        self._read_canvas(element, key)
        return key

    def _read_box(self, keeper: Keeper, subject: str) -> Point | None:
        """Return the centre of a node, a text box or a submodel, and keep its size and its font."""
        _keep_style(keeper, "font", USUAL_FONT)
        position = keeper.element.first("position")
        if position is None:
            return None
        keeper.inner(position)
        corners = _corners(keeper.element)
        if corners is None:
            self._into.losses.add("Positions that are not four numbers are left out", subject)
            return None
        (left, top), (right, bottom) = corners
        keeper.says("size", f"{right - left:.15g} {bottom - top:.15g}")
        return _centre(corners)

    def _read_arc_comment(self, element: Element, canvas: Element) -> tuple[Owner, str] | None:
        """Give a comment to its arc. One that has no arc of ours stays with its canvas."""
        parent, child = (self._into.sketches.get(element.get(end, "")) for end in ("parent", "child"))
        if parent is None or child is None or parent not in child.parents:
            return None
        self._keepers.claim_whole(element)
        arc = parent.id, child.id
        drawn_here = {look.get("id") for look in canvas.all("node")} if canvas.tag == "submodel" else set()
        beside = "head" if child.name in drawn_here else "tail" if parent.name in drawn_here else "top"
        text = markup.with_attributes(element.source, {"parent": "", "child": ""})
        self._into.carry(arc, f"look says {beside}_comment", text)
        return arc, "look"


def _looks_in(canvas: Element) -> list[Element]:
    """Return the `node` elements on a canvas and on those within it."""
    return canvas.all("node") + [look for submodel in canvas.all("submodel") for look in _looks_in(submodel)]


def _keep_style(keeper: Keeper, tag: str, usual: Mapping[str, str]) -> None:
    if not keeper.has_just(tag, usual) and (style := keeper.expect_child(tag)):
        for name, value in usual.items():
            style.expect(name, value)


def _colour(keeper: Keeper) -> str | None:
    """Return a node's or a submodel's colour, or None if it is GeNIe's default or is not valid."""
    _keep_style(keeper, "outline", USUAL_OUTLINE)
    if keeper.has_just("interior", {"color": USUAL_COLOUR}):
        return None
    interior = keeper.expect_child("interior", Aspect.COLOUR)
    if interior is None:
        return None
    colour = interior.element.get("color", "").lower()
    if not re.fullmatch("[0-9a-f]{6}", colour):
        colour = USUAL_COLOUR
    interior.expect("color", colour, Aspect.COLOUR)
    return None if colour == USUAL_COLOUR else f"#{colour}"


def _comment(keeper: Keeper) -> str:
    text = texts.unescaped(keeper.element.findtext("comment", "").strip()).strip()
    if text and (comment := keeper.unless_blank("comment")):
        comment.expect_text(texts.escaped(text), Aspect.NOTES)
    return text


def _caption(text_box: Element) -> str:
    return texts.unescaped(text_box.plain("caption")).strip()


def _corners(element: Element) -> tuple[Point, Point] | None:
    words = element.words("position")
    top_left, bottom_right = point(words[:2]), point(words[2:])
    return (top_left, bottom_right) if top_left and bottom_right else None


def _centre(corners: tuple[Point, Point] | None) -> Point | None:
    if corners is None:
        return None
    (left, top), (right, bottom) = corners
    return (left + right) / 2, (top + bottom) / 2
