"""Writes a network as DNE, within the outline of the file that it came from, if any."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from bayesgui.formats.carrying.digests import name_as_read
from bayesgui.formats.dne import outlines, pieces
from bayesgui.formats.dne.carrying import NODES, NOTES, ORDER
from bayesgui.formats.dne.drawing import Drawing
from bayesgui.formats.dne.formula_plan import FormulaPlan
from bayesgui.formats.dne.lists import list_of
from bayesgui.formats.dne.node_sets import PLAIN_VISUAL, NodeSets
from bayesgui.formats.dne.node_writer import NodeWriter
from bayesgui.formats.dne.note_writer import note_text
from bayesgui.formats.dne.pieces import LONGEST_NAME
from bayesgui.formats.equations.marks import mark_of
from bayesgui.formats.export import SIGNED, Export
from bayesgui.formats.identifiers import identifier
from bayesgui.formats.placing import NOTES_LEFT
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block, Statement, quoted
from bayesgui.model import Id, Kind, Node

_HEADER = f"// ~->[DNET-1]->~\n// {SIGNED}\n\n"
_NEW_FILE = "bnet {name} {{\nautoupdate = TRUE;\ntitle=;\ncomment=;\n\nvisual=;\n}};\n"
_ORDER = (
    *("autocompile", "autoupdate", "title", "comment", "whenchanged"),
    *(pieces.VISUAL, NODES, NOTES, pieces.NODE_SET, ORDER),
)


def write(export: Export) -> str:
    unplaced = _unplaced(export)
    export.remark_on_full_memory()
    plan = FormulaPlan.for_export(export)
    export = plan.export
    export.leave_out(canvas_notes=False)
    writers = {node.id: NodeWriter(node, plan) for node in _in_order(plan)}
    notes = export.network.notes
    unplaced |= {key for key, writer in writers.items() if not writer.is_drawn}
    visuals = [outlines.parsed_block(text, pieces.VISUAL) for text in _texts(export, pieces.VISUAL)]
    drawing = Drawing(export, [*writers, *notes], unplaced, [visual.name for visual in visuals] or ["V1"])
    if not visuals and (None not in export.network.carried or _has_new_centres(export, drawing)):
        visuals = [outlines.parsed_block(PLAIN_VISUAL, pieces.VISUAL)]
    node_sets = NodeSets(export, plan.naming.names, visuals)
    marks = _marks(plan, writers)
    root = blocks.parse(export.carried(None, pieces.FILE) or _new_file(export), blocks.SLASH_COMMENTS)
    (net,) = pieces.networks_in(root)
    texts: dict[str, Sequence[str]] = {
        **_own_texts(export, net),
        pieces.VISUAL: node_sets.visuals,
        NODES: _runs(
            net, NODES, [writer.text(drawing, marks.get(key, "")) for key, writer in writers.items()]
        ),
        NOTES: _runs(net, NOTES, [note_text(note, plan.naming, drawing) for note in notes.values()]),
        pieces.NODE_SET: node_sets.sets,
        ORDER: _elimination_order(plan) if ORDER in net.fields else [],
        **{place: _texts(export, place) for place in (pieces.USER, pieces.OTHER)},
    }
    text = outlines.filled(net, texts, _ORDER, indent="")
    return _HEADER + outlines.cut(root, lambda part: text if part is net else None)


def _new_file(export: Export) -> str:
    return _NEW_FILE.format(name=identifier(export.network.title or "Network", "N", LONGEST_NAME))


def _texts(export: Export, place: str) -> list[str]:
    return [piece.text for piece in export.pieces(None) if piece.place == place]


def _unplaced(export: Export) -> set[Id]:
    """Return the nodes and notes that had no position in their file, and have been given none since."""
    in_column = {key for key, note in export.network.notes.items() if note.position[0] == NOTES_LEFT}
    return {
        key
        for key in export.unplaced | in_column
        if export.carried(key, pieces.NODE) and not _had_centre(export, key)
    }


def _had_centre(export: Export, key: Id) -> bool:
    return "center=;" in (export.carried(key, pieces.VISUAL) or "").lower()


def _has_new_centres(export: Export, drawing: Drawing) -> bool:
    return not all(_had_centre(export, key) for key in drawing.centres)


def _own_texts(export: Export, net: Block) -> dict[str, list[str]]:
    """Return the network's title and comment. A file without a title shows the network's name."""
    network = export.network
    is_new = None not in network.carried
    has_title = "title" in net.fields or network.title != name_as_read(network, None)
    own = {
        "title": [f"title = {quoted(network.title)};"] * has_title,
        "comment": [f"comment = {quoted(network.description)};"] * (is_new or bool(network.description)),
    }
    return {name: _texts(export, name) or statements for name, statements in own.items()}


def _in_order(plan: FormulaPlan) -> list[Node]:
    """Return the nodes in their file's order, unless an edit has put one before its parent."""
    export = plan.export
    if None not in export.network.carried:
        return export.nodes
    places = {key: place for place, key in enumerate(export.network.nodes)}
    is_ordered = all(places[key] < places[node.id] for node in export.nodes for key in plan.links(node))
    if is_ordered or export.carried(None, pieces.ANY_ORDER) is not None:
        return sorted(export.nodes, key=lambda node: places[node.id])
    return export.nodes


def _marks(plan: FormulaPlan, writers: Mapping[Id, NodeWriter]) -> dict[Id, str]:
    """Return the nodes' marks. A constant needs one if nothing uses it, or it would open as a note."""
    marks = {key: formula.mark for key, formula in plan.equations.items()}
    used: set[str] = set()
    for key, writer in writers.items() if plan.constants else ():
        kind = plan.export.sources[key].kind
        if kind is Kind.CHANCE or (kind is Kind.UTILITY and "functable" not in writer.statements):
            block = outlines.as_block(
                writer.statements.get("equation", "") + writer.statements.get("parents", "")
            )
            used.update(
                re.findall(r"\w+", blocks.SLASH_COMMENTS.sub(" ", block.text("equation"))),
                block.items("parents"),
            )
    for key in plan.constants:
        constant = plan.export.sources[key]
        is_plain = plan.naming.heritages[key].outline and len(constant.states) == 1
        if plan.export.names[key] not in used or not is_plain:
            marks[key] = mark_of(constant)
    return marks


def _runs(net: Block, name: str, texts: Sequence[str]) -> list[str]:
    """Return the blocks of the nodes or of the notes, joined into as many as each of their slots is for."""
    slots = [part for part in net.parts if isinstance(part, Statement) and part.name == name]
    rest = iter(texts)
    counts = (re.search(r"[0-9]{1,9}|$", slot.words) for slot in slots[:-1])
    runs = [outlines.joined(islice(rest, int(count[0] or 0))) for count in counts if count]
    return [*runs, outlines.joined(rest)]


def _elimination_order(plan: FormulaPlan) -> list[str]:
    """Return the file's order of elimination, if it still has a place for every node."""
    export = plan.export
    needed = (node for node in export.nodes if node.id not in export.constants)
    if any(export.carried(node.id, pieces.TURN) is None and node.kind is not Kind.UTILITY for node in needed):
        return []
    ranked = sorted(
        (int(rank), export.names[node.id])
        for node in export.nodes
        if (rank := export.carried(node.id, pieces.TURN))
    )
    has_copies = len(dict(ranked)) < len(ranked)
    return [] if has_copies else [f"ElimOrder = {list_of(name for _, name in ranked)};"]
