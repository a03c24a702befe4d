"""Writes a node's block: its outline, with the model's values and the carried pieces in the slots."""

from collections.abc import Mapping, Sequence

from bayesgui.formats.dne import outlines, pieces
from bayesgui.formats.dne.drawing import Drawing
from bayesgui.formats.dne.formula_plan import FormulaPlan
from bayesgui.formats.dne.heritage import Heritage
from bayesgui.formats.dne.lists import list_of, numerals
from bayesgui.formats.dne.table_writer import TableWriter
from bayesgui.formats.equations.marks import MARK
from bayesgui.formats.syntax.blocks import quoted
from bayesgui.model import FindingKind, Kind, Node, Quantity
from bayesgui.model.carried import Aspect
from bayesgui.model.numeric import has_intervals
from bayesgui.model.problems import is_untouched
from bayesgui.wording import capitalised

_FORM = ("kind", "discrete", "measure", "chance")
_ORDER = (*_FORM, *pieces.FIELDS, outlines.ALL_ELSE, pieces.OTHER, pieces.USER, pieces.VISUAL, pieces.VIEW)
_NEW_NODE = "\n\nnode New {\n\t};"
# A piece with any of these aspects does not fit a node whose rows or numbers the export alters.
_ROW_ASPECTS = {Aspect.DEFINITION, Aspect.FAMILY, Aspect.MEMBERS}


def block_text(
    header: str, heritage: Heritage, statements: Mapping[str, str], visual: Sequence[str], mark: str = ""
) -> str:
    """Return the block of a node or a note. A blank statement takes its field out."""
    texts: dict[str, Sequence[str]] = dict.fromkeys(pieces.FIELDS, ())
    texts |= {name: [statement] if statement else [] for name, statement in statements.items()}
    texts |= {place: heritage.texts(place) for place in (pieces.OTHER, pieces.VIEW)}
    texts |= {pieces.USER: _with_mark(heritage.texts(pieces.USER), mark), pieces.VISUAL: visual}
    outline = heritage.outline or outlines.parsed_block(_NEW_NODE, "node")
    text = outlines.filled(outlines.with_header(outline, header), texts, _ORDER)
    return text if text[0].isspace() else f"\n{text}"


def _with_mark(user_blocks: list[str], mark: str) -> list[str]:
    if not user_blocks and not mark:
        return []
    first, *others = user_blocks or ["user U1 {\n\t\t};"]
    marks = {MARK: [f"{MARK} = {quoted(mark)};"] if mark else []}
    return [outlines.filled(outlines.parsed_block(first, pieces.USER), marks, indent="\t\t"), *others]


class NodeWriter:
    """Works out one node's statements. A carried one is taken where it holds, and else the model's value."""

    def __init__(self, node: Node, plan: FormulaPlan) -> None:
        self._node = node
        self._plan = plan
        self._export = plan.export
        self._source = plan.export.sources[node.id]
        self._heritage = plan.naming.heritages[node.id]
        self._is_constant = node.id in plan.constants
        # This is a quantity that is written without intervals.
        self._is_continuous = node.id in plan.export.constants or (
            self._source.is_quantity and node.id in plan.bare
        )
        self._links = plan.links(node)
        self._drop_unfitting()
        self.statements = {name: piece.text for name, piece in self._heritage.fields.items()}
        self._add_equation()
        self._add_links()
        self._add_states()
        self._add_tables()
        self._add_texts()
        self._add_finding()
        self._is_disconnected = self._stays_disconnected()
        self._add_form()

    def text(self, drawing: Drawing, mark: str) -> str:
        key = self._node.id
        outline = self._heritage.outline
        word = (
            outline.header.split()[0]
            if outline and (self._is_disconnected or outline.kind == "node")
            else "node"
        )
        header = f"{word} {self._export.names[key]}"
        return block_text(header, self._heritage, self.statements, drawing.visual(key, self._links), mark)

    @property
    def is_drawn(self) -> bool:
        """False for the stand-in at the loose end of a link, which Netica does not draw."""
        return not self._is_disconnected or self._heritage.had(pieces.VISUAL)

    def _offer(self, name: str, value: str) -> None:
        """Give a field the model's value, unless it has a carried one."""
        self.statements.setdefault(name, f"{name} = {value};")

    def _leave_out(self, name: str) -> None:
        sort = self._heritage.fields.pop(name).place.rpartition(" ")[0]
        if sort:
            self._export.remarks.add(
                f"{capitalised(pieces.SORTS[sort])} no longer fit, and are left out", self._node.name
            )

    def _drop_unfitting(self) -> None:
        """Drop what fits the model, but not the node as this export writes it."""
        key = self._node.id
        is_altered = key in self._plan.altered
        has_other_source = self._source.definition.has_counts or self._kind != self._kind_as_read
        for name, piece in list(self._heritage.fields.items()):
            if name == "equation" and key in self._plan.equations:
                continue
            if (
                (is_altered and _ROW_ASPECTS.intersection(piece.aspects))
                or (name in pieces.STATE_FIELDS and self._source.is_quantity and not self._is_continuous)
                or (piece.place.startswith(("experience", "policy")) and has_other_source)
            ):
                self._leave_out(name)

    def _add_equation(self) -> None:
        key = self._node.id
        if formula := self._plan.equations.get(key):
            self.statements["equation"] = formula.texts[0]
            if formula.mark:
                self.statements["eqndirty"] = ""  # The table has just been made from the equation.
        elif self._heritage.holds("equation"):
            self.statements["equation"] = self._plan.naming.carried_equation(key) or ""
            if not self.statements["equation"]:
                self._leave_out("equation")

    def _add_links(self) -> None:
        names = self._plan.naming.link_names(self._node)
        if names:
            self._offer("inputs", list_of(names.get(key, "") for key in self._links))
        if self._links or self._heritage.had("parents") or not self._heritage.outline:
            self._offer("parents", list_of(self._export.names[key] for key in self._links))

    def _add_states(self) -> None:
        node = self._node
        definition = self._source.definition
        if self._is_constant and isinstance(definition, Quantity) and definition.slider:
            self._offer("levels", list_of(numerals(definition.slider)))
        if node.kind is Kind.UTILITY or self._is_continuous:
            return
        if "levels" not in self.statements and (levels := self._export.levels(node, ascending=False)):
            self._offer("levels", list_of(numerals(levels)))
        # Netica names a quantity's intervals by their levels.
        if not self._source.is_quantity:
            for name, value in self._plan.naming.states[node.id].values("levels" in self.statements).items():
                self._offer(name, value)

    def _add_tables(self) -> None:
        node, heritage = self._node, self._heritage
        tables = TableWriter(node, self._plan)
        for name in (*pieces.TABLES, *pieces.COUNTS):
            if heritage.holds(name):
                self.statements[name] = tables.refitted(name, heritage.fields[name])
        if self._is_constant and not heritage.holds("value", "evidence", "functable"):
            self._offer("value", numerals([self._export.constants[node.id]])[0])
        if node.kind is Kind.DECISION or self._is_continuous or node.id in self._plan.bare:
            return
        has_no_numbers = heritage.outline and not heritage.had(*pieces.TABLES) and is_untouched(self._source)
        if not heritage.holds(*pieces.TABLES) and not (
            has_no_numbers and node.id not in self._plan.equations
        ):
            name, statement = tables.own()
            self.statements[name] = statement

    def _add_texts(self) -> None:
        node, heritage = self._node, self._heritage
        if heritage.had("title") or not heritage.outline or node.label != self._export.names[node.id]:
            self._offer("title", quoted(node.label))
        if node.notes:
            self._offer("comment", quoted(node.notes))
        if self._source.unit and node.kind is Kind.UTILITY and node.id in self._export.reworked:
            self._export.remarks.add("Units are left out", node.name)  # A weight has changed the numbers.
            self.statements["units"] = ""
        elif self._source.unit:
            self._offer("units", quoted(self._source.unit))

    def _add_finding(self) -> None:
        node, export = self._node, self._export
        finding = export.source_evidence.get(node.id)
        if node.id in export.constants:
            export.leave_out_finding(node)
            return
        if not finding or self._heritage.holds(*pieces.FINDING_FIELDS):
            return
        of_states = export.network.evidence.get(node.id)
        has_numbers = self._is_continuous or "levels" in self.statements
        if finding.kind is FindingKind.OBSERVED and finding.value is not None and has_numbers:
            self._offer("value", numerals([finding.value])[0])
            if of_states and not self._is_continuous:
                self._offer("evidence", export.states[node.id][of_states.state or 0])
        elif self._is_continuous:
            export.remarks.add("Findings other than observations are left out", node.name)
        elif of_states and of_states.kind in (FindingKind.LIKELIHOOD, FindingKind.RULED_OUT):
            self._offer("likelihood", list_of(numerals(of_states.weights)))
        elif state := export.observed(node):
            self._offer("evidence", state)

    @property
    def _kind(self) -> str:
        if self._is_constant:
            return "CONSTANT"
        return {Kind.DECISION: "DECISION", Kind.UTILITY: "UTILITY"}.get(self._node.kind, "NATURE")

    @property
    def _kind_as_read(self) -> str:
        word = self._heritage.word("kind")
        if word in pieces.CONSTANT_KINDS:
            return "CONSTANT"
        return word if word in ("DECISION", "UTILITY") else "NATURE"

    def _stays_disconnected(self) -> bool:
        """Return True for a disconnected link that has not been given what only a node can have."""
        heritage = self._heritage
        gained = (
            name
            for name in ("parents", "equation", *pieces.TABLES, *pieces.FINDING_FIELDS)
            if name in self.statements
        )
        return self._was_disconnected and self._kind == self._kind_as_read and all(map(heritage.had, gained))

    @property
    def _was_disconnected(self) -> bool:
        outline = self._heritage.outline
        return outline is not None and (
            outline.kind == "param" or self._heritage.word("kind") == "DISCONNECTED"
        )

    def _add_form(self) -> None:
        """Add the fields that say what sort of node it is, where the outline's own are no longer true."""
        node, heritage, statements = self._node, self._heritage, self.statements
        is_in_intervals = "levels" in statements and has_intervals(node.spans)
        is_continuous = is_in_intervals or node.kind is Kind.UTILITY or self._is_continuous
        is_certain = "functable" in statements or node.kind is not Kind.CHANCE
        form = {
            "kind": self._kind,
            "discrete": "FALSE" if is_continuous else "TRUE",
            "measure": "RATIO" if node.kind is Kind.UTILITY else "",
            "chance": "" if self._is_constant else "DETERMIN" if is_certain else "CHANCE",
        }
        is_new = not heritage.outline or self._kind != self._kind_as_read
        if not is_new and self._is_disconnected == self._was_disconnected:
            if node.kind is Kind.UTILITY or self._is_constant:
                has_same_levels = heritage.holds(*pieces.STATE_FIELDS) or not heritage.had(
                    *pieces.STATE_FIELDS
                )
            else:
                has_same_levels = heritage.holds("levels") or is_continuous == (
                    heritage.word("discrete") == "FALSE"
                )
            has_same_table = all(heritage.had(name) for name in pieces.TABLES if name in statements)
            stale = ["discrete"] * (not has_same_levels) + ["chance"] * (not has_same_table)
            form = {name: form[name] for name in stale}
        statements |= {name: value and f"{name} = {value};" for name, value in form.items()}
