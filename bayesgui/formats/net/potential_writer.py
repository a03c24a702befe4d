"""Writes a node's potential: its table, its expressions, and all else that its author put there."""

from collections.abc import Mapping

import numpy as np

from bayesgui.formats.net import pieces, syntax
from bayesgui.formats.net.as_read import AsRead
from bayesgui.formats.net.forms import BLANK, SHORT, Form, block_in
from bayesgui.formats.net.gaussians import Gaussian
from bayesgui.formats.net.scopes import Scope
from bayesgui.formats.net.translation import Translation
from bayesgui.formats.table_text import bracketed, digits
from bayesgui.model import Id, Kind, Node, Table

_NEW = f"\n\npotential ({BLANK})\n{{\n}}"


class PotentialWriter:
    """Writes the potentials of a translation's nodes."""

    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self._export = translation.export
        self._uncut = translation.uncut

    def text(self, node: Node, scope: Scope) -> str:
        """Return the block, or "" if the node's file had none and it needs none."""
        kept = self._translation.kept[node.id]
        block = pieces.block_of(self._export, node.id, pieces.POTENTIAL)
        if block is None and kept.is_missing:
            return ""
        form = Form(block or block_in(_NEW))
        names = {key: scope.name_of(key, kept.references) for key in kept.parents}
        for field, piece in kept.values.items():
            has_names = field in syntax.EXPRESSIONS or (field == "data" and node.is_quantity)
            form.set(field, kept.renamed(piece.text, list(names.values())) if has_names else piece.text)
        if expressions := self._translation.expressions(node, list(names.values())):
            selectors = [
                names[node.parents[axis]] for axis in self._export.sources[node.id].formula.selectors
            ]
            form.set("model_nodes", f"({' '.join(selectors)})")
            form.set("model_data", "(" + ",\n        ".join(expressions) + ")")
        if node.id in self._uncut.gaussians and not self._translation.is_as_read(node):
            form.set("data", self._gaussians(node, names))
            # Hugin wants the discrete parents first.
            names = {key: names[key] for key in sorted(names, key=lambda key: key in self._uncut.keywords)}
        elif self._needs_table(form, node, kept):
            form.set("data", self._table(node, kept, form.given("data")))
        name = scope.names[node.id]
        return form.text(
            syntax.potential_header(name, names.values()) if names else syntax.renamed_root(form.block, name)
        )

    def _needs_table(self, form: Form, node: Node, kept: AsRead) -> bool:
        if node.kind is Kind.DECISION or node.id in self._uncut.keywords or not node.definition.has_table:
            return False
        return not (form.is_set("data") or kept.is_missing or (kept.has_expression and "data" not in form))

    def _table(self, node: Node, kept: AsRead, blank: str) -> str:
        """Return the table. One that came from a file keeps its rounding, and its weights if it had those."""
        rows = self._export.rows(node)
        if blank and isinstance(node.table, Table) and not len(node.table.unbalanced_rows):
            rows = node.table.rows
        sums = np.array(kept.sums.split(), dtype=float)
        if len(sums) == len(rows):
            # Rounding takes out what the division and the multiplication have added.
            rows = np.array([[float(f"{weight:.15g}") for weight in row] for row in rows * sums[:, None]])
        ending = ".0" if blank == SHORT else ""
        texts = [" ".join(number.removesuffix(ending) for number in digits(row)) for row in rows]
        # A function is no dimension of a table.
        shape = zip(node.parents, node.table.shape, strict=False)
        sizes = [size for key, size in shape if key not in self._uncut.keywords]
        # A utility's row is one number, which needs brackets only if no parent gives it any.
        if node.kind is not Kind.UTILITY or not sizes:
            texts = [f"({text})" for text in texts]
        return bracketed(texts, sizes, "")

    def _gaussians(self, node: Node, names: Mapping[Id, str]) -> str:
        parents = [self._export.sources[key] for key in node.parents]
        parts = [_normal(row, list(names.values())) for row in self._uncut.gaussians[node.id]]
        return bracketed(parts, [len(parent.states) for parent in parents if not parent.is_quantity], "")


def _normal(gaussian: Gaussian, parents: list[str]) -> str:
    def shown(number: float) -> str:
        return f"{number + 0.0:.15g}".replace("e+", "e")

    terms = [shown(gaussian.intercept)] if gaussian.intercept or not gaussian.slopes else []
    for axis, slope in gaussian.slopes.items():
        term = (
            parents[axis]
            if abs(slope) == 1 and (terms or slope > 0)
            else f"{shown(abs(slope))} * {parents[axis]}"
        )
        if terms:
            terms.append(f"{'-' if slope < 0 else '+'} {term}")
        else:
            terms.append(f"-{term}" if slope < 0 else term)
    return f"normal ({' '.join(terms)}, {shown(gaussian.variance)})"
