"""Applies what a network carries to the elements that the writer has made."""

from collections import defaultdict, deque
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from bayesgui.formats.carrying.unpacking import remark_on_outdated
from bayesgui.formats.export import Export
from bayesgui.formats.identifiers import is_made_from
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Verbatim
from bayesgui.formats.xdsl.patching.descriptions import describe
from bayesgui.formats.xdsl.patching.keeper import REFERENCES
from bayesgui.formats.xdsl.patching.sorts import ADDED, sort_of
from bayesgui.model import Node
from bayesgui.model.carried import Owner, Piece


class Patches:
    """The pieces of one export. Whatever finds no place in the file is remarked on at the end."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self._unused = {owner: list(carried.pieces) for owner, carried in export.network.carried.items()}
        self._turns: dict[Element, int] = {}

    def said(self, owner: Owner, host: str, name: str) -> str | None:
        """Return what an owner's file says of one of its elements, and count that as used."""
        pieces = self.all_said(owner, host, name)
        return pieces[0].text if pieces else None

    def all_said(self, owner: Owner, host: str, name: str) -> list[Piece]:
        place = f"{host} says {name}"
        if owner in self._unused:
            self._unused[owner] = [piece for piece in self._unused[owner] if piece.place != place]
        return [piece for piece in self.export.pieces(owner) if piece.place == place]

    def apply(self, owner: Owner, host: str, element: Element) -> None:
        """Patch an owner's element and those below it. Other owners' elements in it must be done first."""
        self.note_turn(owner, host, element)
        by_target: dict[Element, list[Piece]] = {element: []}
        unused = []
        for piece in self._unused.get(owner, ()):
            path, verb, _ = piece.place.split(" ")
            first, *tags = path.split("/")
            target = _below(element, tags) if first == host and verb != "says" else None
            if target is None:
                unused.append(piece)
            else:
                by_target.setdefault(target, []).append(piece)
        for target, pieces in by_target.items():
            self.put_in_turn(target)
            unused += self._patch(target, pieces)
        self._unused[owner] = unused

    def note_turn(self, owner: Owner, host: str, element: Element) -> None:
        """Note the place that an element had among its siblings."""
        if turn := self.export.carried(owner, f"{host} says turn"):
            self._turns[element] = int(turn)

    def put_in_turn(self, holder: Element) -> None:
        """Have the children that came from the file swap places, until they are in its order."""
        places = [place for place, child in enumerate(holder) if child in self._turns]
        children = sorted((holder[place] for place in places), key=self._turns.__getitem__)
        for place, child in zip(places, children, strict=True):
            holder[place] = child

    def _patch(self, element: Element, pieces: list[Piece]) -> list[Piece]:
        """Apply one element's pieces, and return those that had to give way."""
        refused = []
        added: list[tuple[str, Element]] = []
        order = ""
        for piece in pieces:
            _, verb, name = piece.place.split(" ")
            if verb == "offer" and element.get(name, piece.text) != piece.text:
                refused.append(piece)
            elif verb in ("set", "offer"):
                element.set(name, piece.text)
            elif verb == "unset":
                element.attrib.pop(name, None)
            elif verb == "text":
                element.text = piece.text
            elif verb == "drop":
                element[:] = [child for child in element if child.tag != name]
            elif verb == "add":
                added.append((ADDED + name, Verbatim(name, self.renamed(piece))))
            else:
                order = piece.text
        if added or order:
            element[:] = _in_order([*((sort_of(child), child) for child in element), *added], order)
        return refused

    def renamed(self, piece: Piece) -> str:
        """Return a carried element, with the present ids of the nodes and the state that it refers to."""
        nodes = self.export.nodes_as_read
        mentioned = {name: nodes[name] for name in piece.mentions if name in nodes}
        if not mentioned:
            return piece.text
        values = markup.start_attributes(piece.text)
        ids = {
            attribute: self.export.names[mentioned[values[attribute]].id]
            for attribute in REFERENCES
            if values.get(attribute) in mentioned
        }
        if "node" in ids and "state" in values:
            ids["state"] = self.state_id([mentioned[values["node"]]], values["state"]) or values["state"]
        return markup.with_attributes(piece.text, ids)

    def state_id(self, nodes: Iterable[Node], old_id: str) -> str | None:
        """Return the present id of the state that had this one, or None if these nodes leave that unclear."""
        found: set[str] = set()
        for node in nodes:
            ids = dict(zip(self.export.states_as_read(node), self.export.states[node.id], strict=True))
            names = [old_id] if old_id in ids else [name for name in ids if is_made_from(old_id, name)]
            found.update(ids[name] for name in names)
        return found.pop() if len(found) == 1 else None

    def remark_on_unused(self) -> None:
        export = self.export
        for owner, pieces in self._unused.items():
            for description in filter(None, map(describe, pieces)):
                remark_on_outdated(export.network, owner, description, export.remarks)


def _below(element: Element, tags: list[str]) -> Element | None:
    """Return the first element at a path."""
    if not tags:
        return element
    child = next((child for child in element if child.tag == tags[0]), None)
    return None if child is None else _below(child, tags[1:])


def _in_order(children: list[tuple[str, Element]], order: str) -> list[Element]:
    """Order children by their sorts. One that the order has no room for stays behind its predecessor."""
    turns: dict[str, deque[int]] = defaultdict(deque)
    for turn, run in enumerate(order.split()):
        sort, _, count = run.partition("*")
        turns[sort] += [turn] * min(int(count or 1), len(children))
    placed = []
    turn = -1
    for sort, child in children:
        turn = turns[sort].popleft() if turns[sort] else turn
        placed.append((turn, child))
    return [child for _, child in sorted(placed, key=lambda pair: pair[0])]
