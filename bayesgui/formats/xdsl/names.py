"""The ids that an XDSL file gives nodes and states. Those that came from such a file stay as they were."""

import re

from bayesgui.formats.carrying.digests import name_as_read
from bayesgui.formats.export import STATES_RENAMED
from bayesgui.formats.identifiers import identifiers
from bayesgui.formats.xdsl.patching.patches import Patches
from bayesgui.formulas.tree import InState, Position, parts
from bayesgui.model import Deterministic, Node
from bayesgui.model.carried import StateOf
from bayesgui.model.timeline import drawn_id

# Such an id can stand in a list of words, and between an equation's quotes.
_WORD = re.compile(r'[^\s"]+')
_TOKEN = re.compile(r'"[^"]*"|[0-9.]+(?:[eE][-+]?[0-9]+)?|\w+(?:\s*\()?')


def interval_names(count: int) -> tuple[str, ...]:
    """Return GeNIe's default names for so many intervals."""
    return tuple(f"State{place}" for place in range(count))


def choose_ids(patches: Patches) -> set[StateOf]:
    """Settle the export's names. Return the states that had no id in their file, and need none now."""
    export = patches.export
    carried = export.network.carried
    kept = {key for key, name in export.names.items() if key in carried and carried[key].name == name}
    export.use_identifiers(
        states_too=False, any_letters=True, kept={key for key in kept if _WORD.fullmatch(export.names[key])}
    )
    observed = {drawn_id(key) for evidence in export.network.scenarios.values() for key in evidence}
    nameless = set()
    for node in export.nodes:
        settled = _settled_ids(node, patches, node.id in observed or _loses_its_spans(node, patches))
        others = [state for state in node.states if state not in settled]
        legal = identifiers(others, "s", reserved=settled.values(), any_letters=True)
        if legal != others:
            export.remarks.add(STATES_RENAMED, node.name)
        ids = settled | dict(zip(others, legal, strict=True))
        export.states[node.id] = [ids[state] or state for state in node.states]
        nameless |= {StateOf(node.id, state) for state in node.states if not ids[state]}
    return nameless


def _settled_ids(node: Node, patches: Patches, needs_ids: bool) -> dict[str, str]:
    """Return, by their names, the states whose ids are not made from those. A blank id is none."""
    settled = {}
    if node.is_quantity and (len(node.states) == 1 or node.states == node.span_names):
        settled = dict(zip(node.states, interval_names(len(node.states)), strict=True))
    for state in node.states:
        state_id = patches.export.carried(StateOf(node.id, state), "state says id")
        if state_id is None or (needs_ids and not state_id):
            continue
        if _WORD.fullmatch(state_id) or _may_have_any_ids(node, patches):
            settled[state] = state_id
    return settled


def _loses_its_spans(node: Node, patches: Patches) -> bool:
    """Return True if a quantity has become a table, whose states need ids as their numbers are left out."""
    return (
        bool(node.spans)
        and not node.is_quantity
        and patches.export.carried(node.id, "node says numbers") is None
    )


def _may_have_any_ids(node: Node, patches: Patches) -> bool:
    """Return True unless a list of results or an equation has to name the node's states."""
    nodes = patches.export.network.nodes
    if any(isinstance(stage.definition, Deterministic) for stage in nodes.stages(node.id)):
        return False
    return not any(
        isinstance(part, InState | Position) and part.axis == axis
        for child, axis in nodes.readers(node.id)
        if child.is_quantity
        for part in parts(child.formula.as_one)
    )


def equation_as_written(node: Node, patches: Patches) -> str | None:
    """Return a node's equation as its file had it, with the present ids. Return None if there is none."""
    export = patches.export
    text = patches.said(node.id, "node", "equation")
    if text is None:
        return None
    parents = [export.network.nodes[drawn_id(key)] for key in node.parents]
    ids = {name_as_read(export.network, parent.id): export.names[parent.id] for parent in parents}
    if len(ids) < len(parents):
        return None
    pieces = []
    end = 0
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word[0] == '"':
            state_id = patches.state_id(parents, word[1:-1])
            if state_id is None:
                return None
            word = f'"{state_id}"'
        pieces += [text[end : token.start()], ids.get(word, word)]
        end = token.end()
    return "".join([*pieces, text[end:]])
