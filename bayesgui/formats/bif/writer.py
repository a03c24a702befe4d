"""Writes a network as BIF."""

import re
from itertools import product

from bayesgui.errors import BayesError
from bayesgui.formats.export import Export
from bayesgui.formats.features import Feature
from bayesgui.formats.identifiers import identifier
from bayesgui.formats.table_text import digits
from bayesgui.model import Node

_KEYWORDS = ("network", "variable", "probability", "property", "type", "discrete", "table", "default")


def write(export: Export) -> str:
    if export.network.nodes.is_diagram:
        raise BayesError("BIF has no decisions or utilities. The GeNIe, Hugin, Netica and XMLBIF formats do.")
    export.use_identifiers(states_too=True, reserved=_KEYWORDS)
    export.leave_out(Feature.NOTES, Feature.COLOURS, Feature.SPANS, description=True)
    lines = [f"network {identifier(export.network.title or 'unknown', 'N')} {{", "}"]
    for node in export.nodes:
        lines += _variable_block(node, export)
    for node in export.nodes:
        lines += _probability_block(node, export)
    return "\n".join(lines) + "\n"


def _variable_block(node: Node, export: Export) -> list[str]:
    name = export.names[node.id]
    states = export.states[node.id]
    lines = [
        f"variable {name} {{",
        f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};",
        f'  property position = "{export.centre(node.id)}";',
    ]
    if node.label != name:
        label = re.sub(r'["\\;{}\s]+|/(?=[/*])', " ", node.label)
        lines.append(f'  property label = "{label}";')
        if label != node.label:
            export.remarks.add("Quotes, braces and semicolons in titles become spaces", node.name)
    if observed := export.observed(node):
        lines.append(f'  property observed = "{observed}";')
    return [*lines, "}"]


def _probability_block(node: Node, export: Export) -> list[str]:
    given = f" | {', '.join(export.parents(node))}" if node.parents else ""
    lines = [f"probability ( {export.names[node.id]}{given} ) {{"]
    combinations = product(*(export.states[parent] for parent in node.parents))
    for parent_states, row in zip(combinations, export.rows(node), strict=True):
        key = f"({', '.join(parent_states)})" if parent_states else "table"
        lines.append(f"  {key} {', '.join(digits(row))};")
    return [*lines, "}"]
