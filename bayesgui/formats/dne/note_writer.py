"""Writes a note on the canvas as a constant node, which is how Netica keeps its own."""

import re

from bayesgui.formats.carrying.digests import name_as_read
from bayesgui.formats.dne import outlines
from bayesgui.formats.dne.drawing import Drawing
from bayesgui.formats.dne.heritage import Heritage
from bayesgui.formats.dne.naming import Naming
from bayesgui.formats.dne.node_writer import block_text
from bayesgui.formats.dne.tables import NUMBER
from bayesgui.formats.syntax.blocks import quoted
from bayesgui.model import Note

_WITH_VALUE = re.compile(r"(.+?) = (\S+)(?:\n(.*))?", re.DOTALL)


def note_text(note: Note, naming: Naming, drawing: Drawing) -> str:
    heritage = naming.heritages[note.id]
    name = naming.names[note.id]
    statements = {field: piece.text for field, piece in heritage.fields.items()}
    if heritage.outline is None:
        statements |= {"kind": "kind = CONSTANT;", "discrete": "discrete = FALSE;"}
    for field in ("parents", "equation"):
        if heritage.holds(field):
            statements[field] = naming.carried_equation(note.id, field) or ""
            if not statements[field]:
                naming.export.remarks.add("Settings of constants no longer fit, and are left out", name)
    if not statements.get("parents") and (heritage.outline is None or heritage.had("parents")):
        statements["parents"] = "parents = ();"
    is_as_read = heritage.outline and note.text == name_as_read(naming.export.network, note.id)
    # A note without a title shows its name.
    if not is_as_read or not (
        heritage.holds("title") or (heritage.outline and heritage.outline.name == name)
    ):
        statements |= _texts(note.text, heritage)
    if heritage.holds("value") and not statements["value"]:
        naming.export.remarks.add("Constants whose notes no longer give a number are left without one", name)
    return block_text(f"node {name}", heritage, statements, drawing.visual(note.id))


def _texts(text: str, heritage: Heritage) -> dict[str, str]:
    """Return the statements that give a note its text: "title = value", and below that the comment."""
    statements = {}
    title, _, comment = text.partition("\n") if heritage.had("comment") else (text, "", "")
    if heritage.holds("value"):
        old = outlines.as_block(heritage.fields["value"].text).text("value")
        found = _WITH_VALUE.fullmatch(text)
        new = found[2] if found else ""
        if new != old and NUMBER.fullmatch(old):
            new = new if NUMBER.fullmatch(new) else ""
            statements = {"value": new and f"value = {new};", "evidence": ""}
        if found and new and (new == old or statements):
            title, comment = found[1], found[3] or ""
    return statements | {
        "title": f"title = {quoted(title)};",
        "comment": comment and f"comment = {quoted(comment)};",
    }
