"""Decides which formulas are written as equations, and which nodes get tables that their file lacked."""

from bayesgui.formats.dne import pieces
from bayesgui.formats.dne.equation_writer import EquationWriter
from bayesgui.formats.dne.lists import unquoted
from bayesgui.formats.dne.naming import Naming
from bayesgui.formats.equations.beside_tables import Written, written_formulas
from bayesgui.formats.equations.marks import mark_of
from bayesgui.formats.export import Export
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.syntax.blocks import quoted
from bayesgui.model import Formula, Id, Node, Quantity


class FormulaPlan:
    """How an export writes its formulas. `equations` has the statement and the mark of each.

    The `bare` nodes get no new table, as in their file. The `altered` ones get other rows or numbers than the
    model has. The `constants` are written as Netica's own, which need no links.
    """

    def __init__(self, export: Export, is_tabulated: bool) -> None:
        self.export = export
        self._is_tabulated = is_tabulated
        export.drop_sums()
        self.naming = Naming(export)
        self.altered = set(filter(self._is_altered, export.sources))
        self.constants = set(filter(self._is_netica_constant, export.constants))
        formulas = [export.sources[node.id] for node in export.nodes]
        self._formulas = [node for node in formulas if isinstance(node.definition, Formula)]
        self.bare = {node.id for node in self._formulas if self._can_be_bare(node)}
        self._as_read = {node.id: self._carried_equation(node) for node in self._formulas}
        # A quantity may be given by a table of numbers, and no equation.
        self._tabled = {
            node.id
            for node in self._formulas
            if node.is_quantity and node.id in self.bare and self.naming.heritages[node.id].holds("functable")
            if not self.naming.heritages[node.id].had("equation")
        }
        self.equations = written_formulas(export, self._written, skipped=self._tabled)
        self.bare &= {*self.equations, *self._tabled}

    @staticmethod
    def for_export(export: Export) -> "FormulaPlan":
        """Return a plan that cuts the quantities into intervals only if one of the nodes needs that."""
        nodes = export.network.nodes
        if export.network.carried and not any(node.definition.sums_utilities for node in nodes.values()):
            if not nodes.is_hybrid and all(node.definition.has_table for node in nodes.values()):
                return FormulaPlan(export.without_tables(), is_tabulated=False)
            trial = FormulaPlan(Export(export.network, Remarks()).without_tables(), is_tabulated=False)
            if trial._is_complete():
                return FormulaPlan(export.without_tables(), is_tabulated=False)
        return FormulaPlan(export.with_tables(), is_tabulated=True)

    def _is_complete(self) -> bool:
        """Return True if each formula has a table already, or needs none."""
        uncut = {key for key in self.export.constants if len(self.export.sources[key].states) == 1}
        settled = self.bare | uncut
        return all(
            node.id in settled or (node.definition.has_table and not node.is_quantity)
            for node in self._formulas
        )

    def _is_altered(self, key: Id) -> bool:
        """Return True if the export gives a node other rows or numbers than the model has."""
        if not self._is_tabulated:
            return False
        export = self.export
        family = (export.sources[member] for member in (key, *export.sources[key].parents))
        is_recut = any(member.is_quantity and member.id not in export.constants for member in family)
        return is_recut or key in export.reworked

    def _is_netica_constant(self, key: Id) -> bool:
        """Return False for an ordinary node that the file gave a single value, and that still has it."""
        heritage = self.naming.heritages[key]
        is_as_read = heritage.holds("value", "functable") or self.naming.carried_equation(key)
        definition = self.export.sources[key].definition
        has_slider = isinstance(definition, Quantity) and definition.slider is not None
        return (
            self._is_tabulated
            or not is_as_read
            or has_slider
            or heritage.word("kind") in pieces.CONSTANT_KINDS
        )

    def _can_be_bare(self, node: Node) -> bool:
        heritage = self.naming.heritages[node.id]
        if (
            node.id in self.altered
            or node.id in self.constants
            or not heritage.had("equation", "functable", "value")
        ):
            return False
        if node.is_quantity:
            return len(node.states) == 1 and not heritage.had(*pieces.STATE_FIELDS)
        return heritage.holds(*pieces.TABLES) or not heritage.had(*pieces.TABLES)

    def _carried_equation(self, node: Node) -> str | None:
        return None if node.id in self.export.reworked else self.naming.carried_equation(node.id)

    def _written(self, node: Node, source: Node) -> Written:
        if statement := self._as_read[node.id]:
            return Written(
                [statement], mark_of(source) if source.is_quantity and node.id not in self.bare else ""
            )
        carried = self.naming.heritages[node.id].fields.get("equation")
        if carried and carried.place.startswith("annotated"):
            self.export.remarks.add("Equations are written anew, without their comments", node.name)
        links = {key: unquoted(name) for key, name in self.naming.link_names(source).items()}
        names = self.naming.names | links
        (text,), mark = EquationWriter(node, source, self.export, names, self.links(source)).written()
        is_density = text.startswith("p (") and "|" in text.partition("=")[0]
        # Without a table, a mark only tells that a draw may fall beyond the outermost levels.
        if node.id in self.bare and not self.naming.heritages[node.id].holds(*pieces.TABLES):
            mark = mark if is_density and not source.is_quantity else ""
        return Written([f"equation = {quoted(text)};"], mark)

    def links(self, node: Node) -> list[Id]:
        """Return the parents that the file lists. An equation uses a constant without a link."""
        return [
            key
            for key in node.parents
            if key not in self.constants or self.export.carried((key, node.id), pieces.LISTED) is not None
        ]
