"""Writes the block that declares a node."""

import math
from collections.abc import Mapping

from bayesgui.formats.equations.marks import MARK
from bayesgui.formats.export import Export, rises
from bayesgui.formats.net import clone_reader, labels, pieces, syntax, texts
from bayesgui.formats.net.forms import BLANK, NAMED, UNLABELLED, Form, block_in
from bayesgui.formats.net.names import title_from
from bayesgui.formats.net.potentials import UNIT
from bayesgui.formats.net.scopes import Scope
from bayesgui.formats.syntax.blocks import items
from bayesgui.formats.table_text import digits
from bayesgui.model import Node
from bayesgui.model.carried import StateOf

_NEW = f"\n\nnode X\n{{\n    label = {NAMED};\n    position = {BLANK};\n}}"
# These are the fields in which we tell ourselves what a node was.
OUR_FIELDS = (MARK, UNIT, clone_reader.TIMING)


def form_of(export: Export, node: Node) -> Form:
    return Form(pieces.block_of(export, node.id, pieces.NODE) or block_in(_NEW))


def is_boolean(export: Export, node: Node) -> bool:
    return export.carried(node.id, f"{pieces.ATTRIBUTE} subtype") is not None


def has_plain_labels(export: Export, node: Node) -> bool:
    """Return True if a node's labels are just the names of its states, which expressions can then use."""
    is_spelled = any(export.carried(StateOf(node.id, state), pieces.LABEL) for state in node.states)
    return not (is_spelled or _is_unlabelled(export, node) or is_boolean(export, node))


def _is_unlabelled(export: Export, node: Node) -> bool:
    block = pieces.block_of(export, node.id, pieces.NODE)
    return block is not None and block.fields.get("states", UNLABELLED) == UNLABELLED


def plain_labels(export: Export, node: Node) -> list[str]:
    return [texts.string(export, state) for state in node.states]


def labels_of(export: Export, node: Node, is_signed: bool) -> list[str]:
    """Return the labels in quotes. Each is the author's while a reader would make the state's name of it."""
    if has_plain_labels(export, node):
        return plain_labels(export, node)
    is_unlabelled = _is_unlabelled(export, node)
    spelled = [export.carried(StateOf(node.id, state), pieces.LABEL) for state in node.states]
    written = [
        label or ('""' if is_unlabelled else syntax.string(state))
        for label, state in zip(spelled, node.states, strict=True)
    ]
    has_values = rises(node.spans) or export.carried(node.id, f"{pieces.SPELLING} state_values")
    spans = node.spans if has_values else ()
    # Writing one label out can change what a reader makes of the others.
    for _ in range(2):
        read = labels.states_from(items(" ".join(written)), spans, is_boolean(export, node), is_signed)
        if read == list(node.states):
            return written
        triples = zip(written, read, node.states, strict=False)
        written = [label if name == state else texts.string(export, state) for label, name, state in triples]
    return plain_labels(export, node)


def fill_texts(form: Form, export: Export, node: Node, scope: Scope) -> None:
    """Set a node's label, its notes and the descriptions of its states."""
    name = scope.names[node.id]
    label = node.title
    if label and scope.prefix:
        label = label.removeprefix(f"{scope.prefix.replace('_', ' ').strip()} ")
        if title_from(label, scope.prefix) != node.title:
            export.remarks.add("Titles inside an instance will open with its name before them", node.name)
    elif not label and not scope.prefix and (form.given("label") == NAMED or name != node.name):
        label = node.name
    texts.set_text(form, export, node.id, "label", label)
    if form.given("id") == NAMED:
        form.set("id", syntax.string(name))
    texts.set_notes(form, export, node.id, _fill_descriptions(form, export, node))


def _fill_descriptions(form: Form, export: Export, node: Node) -> str:
    """Move the descriptions of states back out of the notes, and return what is left of those."""
    for field in form.block.fields:
        number = field.removeprefix("hr_state_")
        if (
            number != field
            and number.isdecimal()
            and form.given(field) == BLANK
            and int(number) < len(node.states)
        ):
            form.set(field, '""')
    notes = node.notes
    for i, (state, as_read) in enumerate(zip(node.states, export.states_as_read(node), strict=True)):
        if description := export.carried(StateOf(node.id, state), pieces.DESCRIPTION):
            rest = texts.without_passage(notes, f"{as_read}: {''.join(items(description))}")
            if rest is not None:
                notes = rest
                form.set(f"HR_State_{i}", description)
    return notes


def fill_states(form: Form, export: Export, node: Node, written: list[str]) -> None:
    """Set a node's labels, its subtype and the numbers that its states stand for."""
    values = export.carried(node.id, f"{pieces.SPELLING} state_values")
    subtype = export.carried(node.id, f"{pieces.ATTRIBUTE} subtype")
    values = values or export.carried(node.id, f"{pieces.ATTRIBUTE} state_values")
    if export.sources[node.id].is_quantity:
        values = subtype = None
    # Without labels, a reader counts the states by their values or their subtype.
    if "states" in form or set(written) != {'""'} or not (values or subtype):
        form.set("states", f"({' '.join(written)})")
    if subtype:
        form.set("subtype", subtype)
    if values:
        form.set("state_values", values)
    elif levels := export.levels(node, ascending=True):
        if levels[0] == -math.inf:
            export.remarks.add("Hugin reads intervals from -infinity, but SamIam does not", node.name)
        form.set("subtype", "number" if len(levels) == len(node.states) else "interval")
        form.set("state_values", f"({' '.join(digits(levels)).replace('inf', 'infinity')})")


def fill_others(form: Form, export: Export, node: Node, ours: Mapping[str, str]) -> None:
    """Set the attributes that still hold, and those of `OUR_FIELDS` that the node needs."""
    for field, piece in pieces.values_of(export, node.id).items():
        if form.given(field) == BLANK and not form.is_set(field):
            form.set(field, piece.text)
    has_lost_values = form.given("state_values") == BLANK and not form.is_set("state_values")
    if has_lost_values and not form.is_set("subtype"):
        form.set("subtype", None)
    for field in OUR_FIELDS:
        form.set(field, syntax.string(ours[field]) if ours.get(field) else None)
