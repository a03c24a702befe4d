"""Writes the declarations and the potentials of a network's nodes, scope by scope."""

import math

from bayesgui.formats.equations.marks import MARK
from bayesgui.formats.export import Export
from bayesgui.formats.net import clone_reader, declarations, pieces, syntax
from bayesgui.formats.net.classes import Part
from bayesgui.formats.net.clone_writer import Slice
from bayesgui.formats.net.forms import Form
from bayesgui.formats.net.positions import Positions
from bayesgui.formats.net.potential_writer import PotentialWriter
from bayesgui.formats.net.potentials import UNIT
from bayesgui.formats.net.scopes import Scope
from bayesgui.formats.net.translation import Translation
from bayesgui.model import Id, Kind, Node


class NodeWriter:
    """A file `is_signed` as ours if its marks are to count."""

    def __init__(
        self, translation: Translation, time_slice: Slice | None, positions: Positions, is_signed: bool
    ) -> None:
        self._translation = translation
        self._export = translation.export
        self._masters = time_slice.masters if time_slice else {}
        self._timings = time_slice.timings if time_slice else {}
        self._positions = positions
        self._labels = {
            node.id: translation.labels(node, is_signed)
            for node in self._export.nodes
            if node.kind is not Kind.UTILITY and node.id not in translation.uncut.keywords
        }
        self._potentials = PotentialWriter(translation)

    def parts(self, scope: Scope) -> tuple[list[Part], list[Part]]:
        """Return the declarations and the potentials of a scope's own nodes."""
        declared, defined = self._ranks(scope)
        clones_last = sorted(scope.members, key=lambda node: node.id in self._masters)
        potentials = [Part(defined[node.id], self._potentials.text(node, scope)) for node in scope.members]
        return [Part(declared[node.id], self._declaration(node, scope)) for node in clones_last], potentials

    def _ranks(self, scope: Scope) -> tuple[dict[Id, float], dict[Id, float]]:
        """Return the ranks of declarations and potentials. No node is used before it is declared."""
        export = self._export
        declared = {node.id: _rank(export, node.id, pieces.NODE) for node in scope.members}
        defined = {node.id: _rank(export, node.id, pieces.POTENTIAL) for node in scope.members}
        instances = {inner: _rank(export, inner.group, pieces.INSTANCE) for inner in scope.inner}
        last = max((rank for rank in (*declared.values(), *instances.values()) if rank < math.inf), default=0)
        declared = {key: min(rank, last + 0.5) for key, rank in declared.items()}
        for clone, master in self._masters.items():
            if clone in declared:
                declared[clone] = max(declared[clone], declared.get(master, 0))
        known = declared | {key: rank for inner, rank in instances.items() for key in inner.outputs}
        for key in defined:
            needed = (key, *self._translation.kept[key].parents)
            defined[key] = max(defined[key], *(known.get(each, 0) for each in needed))
        return declared, defined

    def _declaration(self, node: Node, scope: Scope) -> str:
        export = self._export
        form = declarations.form_of(export, node)
        self._positions.fill(form, node.id)
        if node.id in self._labels and node.id not in self._masters:
            declarations.fill_states(form, export, node, self._labels[node.id])
        declarations.fill_texts(form, export, node, scope)
        declarations.fill_others(form, export, node, self._our_fields(node))
        return form.text(self._header(form, node, scope))

    def _header(self, form: Form, node: Node, scope: Scope) -> str:
        name = scope.names[node.id]
        if node.id in self._masters:
            return f"temporal {name} : {scope.name_of(self._masters[node.id])}"
        translation = self._translation
        wanted = translation.uncut.keywords.get(
            node.id, "node" if node.kind is Kind.CHANCE else node.kind.value
        )
        fitting = [wanted, f"discrete {wanted}"] if wanted in ("node", "decision") else [wanted]
        # A discrete function reads beliefs, and only its author's expression does that.
        if wanted == "node" and translation.kept[node.id].has_expression:
            fitting.append("discrete function")
        keywords = syntax.declaration_in(form.block)[0]
        is_fitting = " ".join(keywords) in fitting
        return (
            " ".join([*form.block.header.split()[: len(keywords)], name])
            if is_fitting
            else f"{wanted} {name}"
        )

    def _our_fields(self, node: Node) -> dict[str, str]:
        translation = self._translation
        fields = {MARK: translation.marks.get(node.id, "")}
        unit = self._export.sources[node.id].unit
        if unit and (fields[MARK] or node.id in translation.uncut.keywords):
            fields[UNIT] = unit
        elif unit:
            self._export.remarks.add("Units are left out", node.name)
        if node.id in self._timings:
            fields[clone_reader.TIMING] = self._timings[node.id].value
        return fields


def _rank(export: Export, key: Id | None, sort: str) -> float:
    return next((rank for rank, _ in pieces.ranked(export, key, sort)), math.inf)
