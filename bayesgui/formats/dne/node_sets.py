"""Node sets, which also give the nodes their colours. Each member carries its own place in a set."""

import re
from collections import defaultdict
from collections.abc import Mapping

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne import outlines, pieces
from bayesgui.formats.dne.lists import list_of
from bayesgui.formats.export import Export
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block
from bayesgui.model import Id

# An export makes such a set for each colour that the file's own sets do not give.
_COLOUR_SET = re.compile("Colour[0-9A-F]{6}")


def colours(net: Block) -> dict[str, str]:
    """Return the nodes' colours by name, from the node sets that the author made. Earlier sets win."""
    inner_blocks = [inner for block in net.blocks if block.kind == pieces.VISUAL for inner in block.blocks]
    node_sets = [block for block in (*net.blocks, *inner_blocks) if block.kind == pieces.NODE_SET]
    # One block gives a set's colour, and another of the same name may give its nodes.
    set_colours = {
        node_set.name: node_set.text("color")
        for node_set in node_sets
        if "color" in node_set.fields and "disabled" not in node_set.fields
    }
    found = {}
    for node_set in reversed(node_sets):
        colour = set_colours.get(node_set.name, "")
        if re.fullmatch("0x[0-9a-fA-F]{6,8}", colour):
            for name in node_set.items("nodes"):
                found[name] = f"#{colour[-6:].lower()}"
    return found


def carry_set(node_set: Block, owners: Mapping[str, Id], into: Assembly) -> str:
    """Carry a set of the network, unless it only gives a colour. Return its slot."""
    if not _COLOUR_SET.fullmatch(node_set.name):
        into.carry(None, pieces.NODE_SET, _without_members(node_set, owners, into))
    return outlines.slot(node_set, pieces.NODE_SET)


def carry_sets_within(visual: Block, owners: Mapping[str, Id], into: Assembly) -> str:
    """Carry the members of the sets in the network's drawing. Return the drawing's outline."""

    def slot_for(part: outlines.Part) -> str | None:
        if not isinstance(part, Block) or part.kind != pieces.NODE_SET:
            return None
        if _COLOUR_SET.fullmatch(part.name):
            return outlines.slot(part, "colours")
        return part.lead + _without_members(part, owners, into)

    return outlines.cut(visual, slot_for)


def _without_members(node_set: Block, owners: Mapping[str, Id], into: Assembly) -> str:
    if "nodes" not in node_set.fields or not re.fullmatch(r"\w+", node_set.name):
        return outlines.text_of(node_set)
    for rank, name in enumerate(node_set.items("nodes")):
        if name in owners:
            into.carry(owners[name], pieces.MEMBER, f"{node_set.name} {rank}")
        else:
            into.losses.add("Members of node sets that are no nodes are left out", name)
    return outlines.cut(
        node_set, lambda part: outlines.slot(part) if outlines.is_field(part, "nodes") else None
    )


class NodeSets:
    """Writes the sets. `names` has the file's name for each node and note, and `visuals` the drawings."""

    def __init__(self, export: Export, names: Mapping[Id, str], visuals: list[Block]) -> None:
        self._export = export
        ranked: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for key, name in names.items():
            for piece in export.pieces(key):
                if piece.place == pieces.MEMBER:
                    set_name, rank = piece.text.split()
                    ranked[set_name].append((int(rank), name))
        self._members = {
            set_name: list(dict.fromkeys(name for _, name in sorted(members, key=lambda member: member[0])))
            for set_name, members in ranked.items()
        }
        self._written: set[str] = set()
        carried = (piece.text for piece in export.pieces(None) if piece.place == pieces.NODE_SET)
        self.sets = [self._with_members(outlines.parsed_block(text, pieces.NODE_SET)) for text in carried]
        self.visuals = [self._with_members_within(visual) for visual in visuals]
        # A node that was pasted from another file brings its sets.
        self.sets += [_set(name, names) for name, names in self._members.items() if name not in self._written]
        self._add_colours(names)

    def _with_members(self, node_set: Block) -> str:
        if "nodes" not in node_set.fields:
            return outlines.text_of(node_set)
        self._written.add(node_set.name)
        members = list_of(self._members.get(node_set.name, ()))
        return outlines.filled(node_set, {"nodes": [f"Nodes = {members};"]})[len(node_set.lead) :]

    def _with_members_within(self, visual: Block) -> str:
        def with_members(part: outlines.Part) -> str | None:
            is_set = isinstance(part, Block) and part.kind == pieces.NODE_SET
            return part.lead + self._with_members(part) if is_set and isinstance(part, Block) else None

        return outlines.cut(visual, with_members)

    def _add_colours(self, names: Mapping[Id, str]) -> None:
        """Add a set for each colour that the others do not give. These come first, so that they win."""
        given = colours(blocks.parse("\n".join(self.sets + self.visuals), blocks.SLASH_COMMENTS))
        wanted: dict[str, list[str]] = defaultdict(list)
        for node in self._export.nodes:
            colour = (self._export.network.look(node.id).colour or "").lower()
            if colour and colour != given.get(names[node.id]):
                wanted[colour[1:].upper()].append(names[node.id])
            elif not colour and names[node.id] in given:
                self._export.remarks.add("Nodes without a colour get that of their node set", node.name)
        self.sets[:0] = [_set(f"Colour{colour}", members) for colour, members in wanted.items()]
        settings = [f"NodeSet Colour{colour} {{Color = 0x00{colour};}};" for colour in wanted]
        if settings and not self.visuals:
            self.visuals = [PLAIN_VISUAL]
        for at, text in enumerate(self.visuals):
            visual = outlines.parsed_block(text, pieces.VISUAL)
            # Netica needs the sets after the drawing's other settings.
            self.visuals[at] = outlines.filled(
                visual, {"colours": [] if at else settings}, [outlines.ALL_ELSE]
            )


PLAIN_VISUAL = "visual V1 {\n\tdefdispform = BELIEFBARS;\n\tnodelabeling = TITLE;\n\t};"


def _set(name: str, members: list[str]) -> str:
    return f"NodeSet {name} {{Nodes = {list_of(members)};}};"
