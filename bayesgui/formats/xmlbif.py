"""XMLBIF 0.3, and for reading also 0.2, whose tables run the other way."""

import math
import re
from xml.etree import ElementTree

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.export import Export
from bayesgui.formats.features import Feature
from bayesgui.formats.file_numbers import reals_in
from bayesgui.formats.interchange import apply_properties, counted_reals, whole_table
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Element, add
from bayesgui.formats.table_text import digits
from bayesgui.model import Kind

SIGNATURE = re.compile(r"<BIF[\s>]", re.IGNORECASE)

_PROPERTY = re.compile(r"\s*(\w*)[\s=]*(.*?)\s*", re.DOTALL)
_TYPES = {Kind.CHANCE: "nature", Kind.DECISION: "decision", Kind.UTILITY: "utility"}
_KINDS = {name: kind for kind, name in _TYPES.items()}
_DESCRIPTIONS = ("description", "short", "detailed")
_WEKA_QUOTES = re.compile(r"'\\'(.*)\\''")


def read(text: str, into: Assembly) -> None:
    networks = markup.parse(text).all("network")
    if len(networks) != 1:
        raise BayesError(f"It holds {len(networks)} networks, not one.")
    network = networks[0]
    into.title = network.plain("name")
    properties = _properties(network)
    into.description = "\n\n".join(properties[name] for name in _DESCRIPTIONS if name in properties)
    for name in properties:
        if name not in (*_DESCRIPTIONS, "software", "name", ""):
            into.losses.add("Properties of the network are left out", name)
    for element in network.all("variable"):
        _declare(element, into)
    for element in (*network.all("definition"), *network.all("probability")):
        _define(element, into)


def _declare(variable: Element, into: Assembly) -> None:
    name = variable.plain("name")
    into.at(variable.line, name)
    kind = _KINDS.get(variable.get("type", "").lower(), Kind.CHANCE)
    sketch = into.declare(name, _texts(variable, "outcome") or _texts(variable, "value"), kind=kind)
    properties = _properties(variable)
    texts = _texts(variable, "property")
    # Old aGrUM writes a node's description as its only property, without a name.
    is_bare_text = len(texts) == 1 and "=" not in texts[0]
    if is_bare_text and properties.keys().isdisjoint(("observed", "position", "label", "description")):
        properties = {"description": texts[0]}
    apply_properties(sketch, properties, into)


def _define(element: Element, into: Assembly) -> None:
    into.at(element.line)
    parents = [(given.text or "").strip() for given in element.all("given")]
    sketch = into.family(element.plain("for"), parents)
    if sketch.kind is Kind.DECISION:
        return
    if element.tag == "probability":
        _fill_version_2(sketch, element, into)
    elif table := _table(element):
        into.fill(sketch, reals_in(table))


def _texts(element: Element, tag: str) -> list[str]:
    """Return the text of each child with this tag, without the quotes that Weka adds."""
    return [_WEKA_QUOTES.sub(r"\1", (child.text or "").strip()) for child in element.all(tag)]


def _properties(element: Element) -> dict[str, str]:
    matches = (_PROPERTY.fullmatch((child.text or "").strip()) for child in element.all("property"))
    return {match[1].lower(): match[2] for match in matches if match}


def _table(element: Element) -> str:
    return element.plain("table").replace(",", " ").strip()


def _fill_version_2(sketch: Sketch, element: Element, into: Assembly) -> None:
    def numbers(holder: Element, count: int) -> list[float]:
        return counted_reals(_table(holder).split(), count, sketch)

    def key(entry: Element) -> tuple[int, ...]:
        states = _texts(entry, "value")
        if len(states) != len(sketch.parents):
            raise BayesError("An entry must name one state for each parent.")
        return tuple(parent.index(state) for parent, state in zip(sketch.parents, states, strict=True))

    state_count = len(sketch.states)
    default_row = element.first("default")
    default = None if default_row is None else numbers(default_row, state_count)
    table = numbers(element, state_count * math.prod(sketch.sizes)) if _table(element) else None
    keyed = {key(entry): numbers(entry, state_count) for entry in element.all("entry")}
    into.fill(sketch, whole_table(sketch, default, table, keyed, into))


def write(export: Export) -> str:
    export.leave_out(Feature.COLOURS, Feature.SPANS)
    export.remark_on_full_memory()
    export.drop_sums()
    root = ElementTree.Element("BIF", VERSION="0.3")
    network = add(root, "NETWORK")
    add(network, "NAME", export.network.title or "Network")
    if export.network.description:
        add(network, "PROPERTY", f"description = {export.network.description}")
    for node in export.nodes:
        variable = add(network, "VARIABLE", TYPE=_TYPES[node.kind])
        add(variable, "NAME", node.name)
        for state in node.states:
            add(variable, "OUTCOME", state)
        properties = {
            "position": str(export.centre(node.id)),
            "label": node.title,
            "description": node.notes,
            "observed": export.observed(node),
        }
        for name, value in properties.items():
            if value:
                add(variable, "PROPERTY", f"{name} = {value}")
    for node in export.nodes:
        definition = add(network, "DEFINITION")
        add(definition, "FOR", node.name)
        for parent in export.parents(node):
            add(definition, "GIVEN", parent)
        if node.kind is not Kind.DECISION:
            add(definition, "TABLE", digits(export.rows(node)))
    return markup.document(root)
