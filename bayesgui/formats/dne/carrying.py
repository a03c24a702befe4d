"""Cuts a DNE file into the pieces that the network carries, once the model has taken what it holds."""

import re
from collections.abc import Mapping
from functools import partial

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne import node_sets, outlines, pieces
from bayesgui.formats.dne.outlines import Part
from bayesgui.formats.syntax.blocks import Block, quoted
from bayesgui.model import Id, Kind
from bayesgui.model.carried import Aspect, Owner

# These slots stand for so many nodes or notes in a row.
NODES = "nodes"
NOTES = "notes"
ORDER = "elimorder"

_SETTINGS = ("autocompile", "autoupdate", "whenchanged")
# Netica's own line names the holder of the licence.
_HEADER = re.compile(
    r"//\s*~->\[DNET-1\]->~.*\n?|// Written by bayesgui\n"
    r"|//\s*File\s+created\s+by(?:.*\n//)??.*using\s+Netica.*\n?(?://\s*on .*\n)?"
)


def carry_file(root: Block, net: Block, owners: Mapping[str, Id], into: Assembly) -> None:
    """Carry all but the blocks of the nodes and notes, whose ids `owners` has by name."""

    def slot_for(part: Part) -> str | None:
        if isinstance(part, Block):
            if part.kind in ("node", "param"):
                return f"{NODES if part.name in into.sketches else NOTES}=1;"
            if part.kind == pieces.NODE_SET:
                return node_sets.carry_set(part, owners, into)
            if part.kind == pieces.VISUAL:
                into.carry(None, pieces.VISUAL, node_sets.carry_sets_within(part, owners, into))
                return outlines.slot(part, pieces.VISUAL)
        elif part.name in ("title", "comment", ORDER):
            return outlines.slot(part)
        elif part.name in _SETTINGS:
            return None
        return carry_unused(part, None, into)

    outline = outlines.cut(net, slot_for)
    outline = re.sub(
        rf"({NODES}|{NOTES})=1;(?:\1=1;)+", lambda run: f"{run[1]}={run[0].count(';')};", outline
    )
    text = outlines.cut(root, lambda part: net.lead + outline if part is net else None)
    start = len(root.parts[0].lead)
    into.carry(None, pieces.FILE, _HEADER.sub("", text[:start]).lstrip() + text[start:])
    carry_texts = partial(carry_spelling, into, None, net)
    carry_texts("title", into.title, Aspect.NAME)
    carry_texts("comment", into.description.strip(), Aspect.NOTES)
    _carry_orders(net, into)


def _carry_orders(net: Block, into: Assembly) -> None:
    """Carry the order of elimination, and whether the nodes are listed after their parents."""
    sketches = into.sketches.values()
    earlier: set[str] = set()
    for block in net.blocks:
        if block.kind in ("node", "param") and block.name in into.sketches:
            if not earlier.issuperset(block.items("parents")):
                into.carry(None, pieces.ANY_ORDER, "")
                break
            earlier.add(block.name)
    if ORDER not in net.fields:
        return
    ranks = {name: str(rank) for rank, name in enumerate(net.items(ORDER))}
    # Decisions need an order that suits the arcs. Any order will do for other networks.
    has_decisions = any(sketch.kind is Kind.DECISION for sketch in sketches)
    aspects = (Aspect.KIND, Aspect.MEMBERS) if has_decisions else ()
    for sketch in sketches:
        into.carry(sketch.id, pieces.TURN, ranks.get(sketch.name, ""), *aspects)


def carry_unused(part: Part, owner: Owner, into: Assembly) -> str:
    """Carry a block of user fields, or any other part that the model has no use for. Return its slot."""
    place = pieces.USER if isinstance(part, Block) and part.kind == pieces.USER else pieces.OTHER
    into.carry(owner, place, outlines.text_of(part))
    return outlines.slot(part, place)


def carry_spelling(
    into: Assembly, owner: Owner, block: Block, name: str, text: str, *aspects: Aspect
) -> None:
    """Carry a field that gives a text, unless the model's `text` would be written in just the same way."""
    if name in block.fields:
        statement = outlines.statement_of(block, name)
        if not text or statement[len(name) :].lstrip("= ") != f"{quoted(text)};":
            into.carry(owner, name, statement, *aspects)
