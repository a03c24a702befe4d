"""What of a node's potential can still be written as its author had it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bayesgui.formats.export import Export
from bayesgui.formats.net import axes, pieces, syntax
from bayesgui.formats.net.references import reference
from bayesgui.formats.net.syntax import EXPRESSIONS
from bayesgui.formats.syntax.blocks import PERCENT_COMMENTS, items
from bayesgui.model import Formula, Id, Network, Node
from bayesgui.model.carried import Aspect, Piece

# These stand in a potential, unlike the other values that a node carries.
_OF_DECLARATION = re.compile(r"label|hr_\w*desc|subtype|state_values|dslxtype|.*(noisy|cpttype).*")
_TOKEN = re.compile(rf"{PERCENT_COMMENTS.pattern}|(?<![\w.])[^\W\d]\w*+(?!\s*\()", re.DOTALL)


@dataclass(frozen=True)
class AsRead:
    """A potential's values by field, and its parents in the file, which the model may lack.

    `references` has the parents as the values speak of them, and `labels` the new names of renamed states.
    """

    parents: tuple[Id, ...]
    values: Mapping[str, Piece] = field(default_factory=dict)
    references: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    is_missing: bool = False
    sums: str = ""

    @property
    def has_expression(self) -> bool:
        return "model_data" in self.values and bool(items(self.values["model_data"].text))

    def says(self, node: Node) -> bool:
        """Return True if it leaves no formula to be written for the node."""
        return self.has_expression or (node.is_quantity and (self.is_missing or "data" in self.values))

    def renamed(self, text: str, parent_names: Sequence[str]) -> str:
        """Return an expression with the present names of the parents and of their states."""
        names = dict(zip(self.references, parent_names, strict=False))

        def rename(token: re.Match[str]) -> str:
            word = token[0]
            if word[0] != '"':
                return names.get(reference(word), word)
            label = items(word)[0].strip()
            return syntax.string(self.labels[label]) if label in self.labels else word

        return _TOKEN.sub(rename, text)


def potential_values(export: Export, node: Node) -> dict[str, Piece]:
    """Return the values that a node carries for its potential, by field."""
    carried = pieces.values_of(export, node.id)
    return {name: piece for name, piece in carried.items() if not _OF_DECLARATION.fullmatch(name)}


def as_read(export: Export, node: Node) -> AsRead:
    """Return what a node carries for its potential, and remark on what an edit has made false."""
    values = potential_values(export, node)
    for name, piece in values.items():
        if Aspect.MEMBERS in piece.aspects:
            order = export.carried(node.id, pieces.AXES) or ""
            values[name] = piece._replace(
                text=axes.in_present_order(piece.text, order, export, node, name == "data")
            )
    block = pieces.block_of(export, node.id, pieces.POTENTIAL)
    kept = AsRead(
        node.parents,
        values,
        syntax.family_in(block)[1:] if block else (),
        is_missing=export.carried(node.id, pieces.MISSING) is not None,
        sums=export.carried(node.id, pieces.SUMS) or "",
    )
    if node.definition.has_counts:
        kept = _without(kept, ["experience"], export, node)
    if "model_data" not in values:
        return _without(kept, EXPRESSIONS, export, node)
    network = export.network
    read = [network.nodes_as_read.get(name) for name in values["model_data"].mentions]
    parents = tuple(parent.id for parent in read if parent) or node.parents
    labels = _renamed_labels(export, [network.nodes[key] for key in (node.id, *parents)])
    if labels is None or not _can_read(network, node, parents):
        return _without(kept, EXPRESSIONS, export, node)
    return replace(kept, parents=parents, labels=labels)


def _without(kept: AsRead, fields: Sequence[str], export: Export, node: Node) -> AsRead:
    """Return it without these values, and remark on those that the model does not have."""
    values = dict(kept.values)
    if "model_data" in fields and "model_data" in values and isinstance(node.definition, Formula):
        fields = [*fields, "data"]  # They were made from the expression.
    for name in fields:
        if name in values:
            pieces.remark_on_unfit(export, name, values.pop(name), node.id)
    return replace(kept, values=values)


def _can_read(network: Network, node: Node, parents: tuple[Id, ...]) -> bool:
    """Return False if arcs that the model lacks would close a circle, or make a belief hang on a decision."""
    if parents == node.parents:
        return True
    decisions = network.nodes.decisions if isinstance(node.definition, Formula) else ()
    return network.nodes.dag.ancestors(parents).isdisjoint([node.id, *decisions])


def _renamed_labels(export: Export, family: Sequence[Node]) -> dict[str, str] | None:
    """Return the new name for each renamed state, or None if an expression's label could mean two things."""
    pairs = {
        pair
        for member in family
        if not member.spans
        for pair in zip(export.states_as_read(member), member.states, strict=True)
    }
    labels = dict(pairs)
    if len(set(labels.values())) < len(pairs):
        return None
    return {old: new for old, new in labels.items() if old != new}
