"""Puts the mathematics of a network in Hugin's terms, and keeps its author's own wherever they still hold."""

from collections.abc import Mapping
from copy import copy

from bayesgui.formats.equations.beside_tables import Written, written_formulas
from bayesgui.formats.equations.marks import mark_of
from bayesgui.formats.export import Export
from bayesgui.formats.net import declarations, pieces, quantities
from bayesgui.formats.net.as_read import AsRead, as_read, potential_values
from bayesgui.formats.net.expressions import ExpressionWriter
from bayesgui.formats.net.gaussians import gaussians_of
from bayesgui.formats.net.quantities import CONTINUOUS, FUNCTION, Uncut
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.table_text import digits
from bayesgui.formats.unrolling import MustUnroll
from bayesgui.model import Id, Node, Nodes, Quantity
from bayesgui.model.carried import Piece


class Translation:
    """The nodes as the file is to have them, in `export`, and what their potentials are to say.

    `drawn` has the nodes before any were cut into a time slice. A network that `is_theirs` came from another
    program's file, and gets none of our marks unless a quantity has to be cut into intervals.
    """

    def __init__(self, export: Export, drawn: Nodes, is_theirs: bool) -> None:
        self.export = export.without_tables()
        self.kept = {node.id: _carried_by(export, node, drawn) for node in export.nodes}
        uncut = self._as_declared(drawn) if is_theirs else None
        self.uncut = uncut or self._converted(drawn)
        export = self.export
        export.drop_sums()
        # These are the quantities that the file will not have as their own file did.
        self.changed = {
            key
            for key, source in export.sources.items()
            if source.is_quantity and self.uncut.keywords.get(key) != quantities.declared_as(export, key)
        }
        self._drop_unfit(drawn)
        self._add_remembered_arcs()
        self._written = self._formulas(export, self.uncut)
        self.marks = self._marks() if uncut is None else {}
        for source in export.sources.values():
            if isinstance(source.definition, Quantity) and source.definition.slider:
                export.remarks.add("The ranges of sliders are left out", source.name)

    def is_as_read(self, node: Node) -> bool:
        """Return True if a node's formula is written as its author had it."""
        return self.kept[node.id].says(self.export.sources[node.id])

    def labels(self, node: Node, is_signed: bool) -> list[str]:
        """Return a node's labels in quotes."""
        export = self.export
        # A new formula calls labelled states by their names.
        is_named = node.id in self._written and not node.spans and not declarations.is_boolean(export, node)
        if is_named or export.sources[node.id].is_quantity:
            return declarations.plain_labels(export, node)
        return declarations.labels_of(export, node, is_signed)

    def expressions(self, node: Node, parent_names: list[str]) -> list[str]:
        """Return the expressions that are to be written anew for a node, if any."""
        is_constant = node.id in self.export.constants and self.uncut.keywords[node.id] == FUNCTION
        if is_constant and not self.is_as_read(node):
            return digits([self.export.constants[node.id]])
        return (
            self._write(node, self.export.sources[node.id], parent_names).texts
            if node.id in self._written
            else []
        )

    def _as_declared(self, drawn: Nodes) -> Uncut | None:
        """Return how no quantity needs intervals, if Hugin can then say each formula that has no table."""
        export = self.export
        uncut = quantities.as_declared(export, self.kept, takes_new=not drawn.has_time)
        if uncut is None:
            return None
        trial = copy(export)
        trial.remarks = Remarks()
        said = {*self._formulas(trial, uncut), *uncut.gaussians, *export.constants}
        unsaid = (node for node in export.nodes if node.id not in said and not self.is_as_read(node))
        return uncut if all(node.definition.has_table for node in unsaid) else None

    def _converted(self, drawn: Nodes) -> Uncut:
        """Cut the quantities into intervals, unless all are linear Gaussians."""
        gaussians = gaussians_of(self.export.network.nodes)
        if gaussians:
            functions = [key for key in gaussians if quantities.declared_as(self.export, key) == FUNCTION]
            for key in functions:
                self.export.remarks.add(
                    "Function nodes become continuous nodes", self.export.sources[key].name
                )
            return Uncut(dict.fromkeys(gaussians, CONTINUOUS), gaussians)
        if drawn.has_time and drawn.is_hybrid:
            raise MustUnroll("Hugin's time slices can hold quantities only as linear Gaussians.")
        self.export = self.export.with_tables()
        return Uncut(dict.fromkeys(self.export.constants, FUNCTION), {})

    def _drop_unfit(self, drawn: Nodes) -> None:
        """Let go of the author's values where the export has changed a node, or one of its parents."""
        export = self.export
        for node in export.nodes:
            kept = self.kept.setdefault(node.id, AsRead(node.parents))
            is_same = _is_same(drawn.get(node.id), export.sources[node.id]) and node.id not in export.reworked
            if not is_same or not self.changed.isdisjoint([node.id, *kept.parents]):
                self.kept[node.id] = _given_up(export, node, kept.values)

    def _add_remembered_arcs(self) -> None:
        export = self.export
        nodes = export.network.nodes
        for key, remembered in ({} if nodes.limited_memory else nodes.earlier_knowledge()).items():
            node = nodes[key]
            _given_up(export, node, self.kept[key].values)
            self.kept[key] = AsRead((*node.parents, *remembered))
            export.remarks.add(
                "Hugin's decisions do not remember, so each gets an arc from all it knows", node.name
            )

    def _formulas(self, export: Export, uncut: Uncut) -> dict[Id, Written]:
        """Return the formulas that Hugin can say, of those that are not written in another way."""
        said = {node.id for node in export.nodes if self.is_as_read(node)}
        return written_formulas(
            export,
            lambda node, source: self._write(node, source, export.parents(node)),
            said | uncut.gaussians.keys(),
        )

    def _write(self, node: Node, source: Node, parent_names: list[str]) -> Written:
        export = self.export
        parents = [export.network.nodes[key] for key in node.parents]
        by_position = [not declarations.has_plain_labels(export, parent) for parent in parents]
        is_boolean = declarations.is_boolean(export, node)
        return ExpressionWriter(node, source, parents, parent_names, by_position, is_boolean).written()

    def _marks(self) -> dict[Id, str]:
        marks = {key: written.mark for key, written in self._written.items()}
        for key in self.uncut.gaussians:
            if len(self.export.sources[key].states) > 1:
                marks[key] = mark_of(self.export.sources[key])
        return {key: mark for key, mark in marks.items() if mark}


def _carried_by(export: Export, node: Node, drawn: Nodes) -> AsRead:
    """Return what a node carries for its potential, unless a time slice has given it another."""
    if _is_same(drawn.get(node.id), node):
        return as_read(export, node)
    return _given_up(export, node, potential_values(export, node))


def _is_same(original: Node | None, node: Node) -> bool:
    return original is not None and (original.parents, original.definition) == (node.parents, node.definition)


def _given_up(export: Export, node: Node, values: Mapping[str, Piece]) -> AsRead:
    """Remark on the values that a node cannot keep, and return what is left."""
    for field, piece in values.items():
        pieces.remark_on_unfit(export, field, piece, node.id)
    return AsRead(node.parents)
