"""The section that says what the selected arc means, and can reverse, delay, straighten or delete it."""

from functools import partial

from bayesgui.document import Document
from bayesgui.document.editing import commands, drawing, time_commands
from bayesgui.errors import BayesError
from bayesgui.model import Arc, Formula, Kind, Nodes
from bayesgui.model.edits import structure
from bayesgui.model.stage_words import when
from bayesgui.model.timeline import drawn_id, lag_of
from bayesgui.panels.section import Section
from bayesgui.panels.selection.time import whole_number_in
from bayesgui.widgets.basics import STRETCH, Field, holding, label, link, row
from bayesgui.wording import figure

_LAG_WIDTH = 48


class ArcSection(Section):
    id = "arc"
    title = "Arc"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._table_link = self.add_link("Edit table", self._edit_table)
        self._reverse_link = self.add_link("Reverse", lambda: commands.reverse_arc(document))
        self.add_link("Delete", lambda: commands.remove(document, {self._arc}))
        self._meaning = label()
        self._straighten = link("Straighten", lambda: drawing.straighten(document, [self._arc]))
        self._accept = link("This direction is right", self._accept_direction)
        self._subject: Arc | None = (
            None  # The field is for this arc, even if the selection has just moved on.
        )
        self.lag = Field()
        self.lag.setAccessibleName("Delay in steps")
        self.lag.setFixedWidth(_LAG_WIDTH)
        self.lag.editingFinished.connect(self._set_lag)
        self.delay = link("", partial(time_commands.toggle_delay, document))
        self._timing = holding(row(label("Delay in steps", wrap=False), self.lag, STRETCH, self.delay))
        self.add(self._meaning, self._timing, row(self._accept, STRETCH), row(self._straighten, STRETCH))

    @property
    def _arc(self) -> Arc:
        assert self.document.selection.arc
        return self.document.selection.arc

    def applies(self) -> bool:
        return self.document.selection.arc is not None

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.network.undirected, self._arc_is_bent()

    def _arc_is_bent(self) -> bool:
        return self.document.selection.arc in self.document.network.bends

    def refresh(self) -> None:
        nodes = self.document.named.nodes
        parent, child = (nodes[key] for key in self._arc)
        is_graph = self.document.network.is_graph
        self._table_link.setVisible(not is_graph)
        self._reverse_link.setToolTip("" if is_graph else "Keeps the joint distribution")
        text = (
            f"{child.label} may depend directly on {parent.label}."
            if is_graph
            else _describe_arc(nodes, self._arc)
        )
        is_undirected = self._arc in self.document.network.undirected
        if is_undirected:
            text += " The cases that it was learned from cannot tell which way it points."
        self._meaning.setText(text)
        self._accept.setVisible(is_undirected)
        self._straighten.setVisible(self._arc_is_bent())
        self._show_lag()

    def _show_lag(self) -> None:
        tail, head = self._arc
        lag = lag_of(tail)
        if self._arc != self._subject or not self.lag.isModified():
            self.lag.setText(str(lag))
        self._subject = self._arc
        self._timing.setVisible(self.document.network.nodes.has_time)
        self._reverse_link.setVisible(not lag)
        self.delay.setText("Make it ordinary" if lag else "Delay it")
        self.delay.setVisible(drawn_id(tail) != head)

    def _set_lag(self) -> None:
        arc = self._subject
        if not self.lag.isModified() or arc is None or arc not in self.document.network:
            return
        self.lag.setModified(False)
        self.refusal.hide()
        try:
            time_commands.set_lag(self.document, arc, whole_number_in(self.lag.text()), self.refuse_typed)
        except BayesError as error:
            self.refuse_typed(error)
        if self.applies():
            self._show_lag()

    def _edit_table(self) -> None:
        parent, child = self._arc
        nodes = self.document.network.nodes
        if parent not in nodes.stage_at(child, self.document.in_view.step).parents:
            commands.show_stage(self.document, structure.stages_with(nodes, self._arc)[0].id, is_asked=True)
        self.go_to.emit(child, 0)

    def _accept_direction(self) -> None:
        self.apply("Accept direction", partial(structure.accept_directions, arcs=[self._arc]))


def _describe_arc(nodes: Nodes, arc: Arc) -> str:
    """Say what an arc means, in the last stage of its head in which it has an effect."""
    parent = nodes[arc[0]]
    stages = structure.stages_with(nodes, arc)
    used = [stage for stage in stages if stage.parents.index(parent.id) not in stage.definition.idle_axes]
    child = (used or stages)[-1]
    if child.kind is Kind.DECISION:
        return f"{parent.label} is known by the time that {child.label} is decided."
    axis = child.parents.index(parent.id)
    if child.definition.sums_utilities:
        weight = child.table.rows[axis, 0]
        return f"{child.label} counts {parent.label} with a weight of {figure(weight, 12)}."
    if axis in child.definition.idle_axes:
        return f"No effect yet: {child.label} has the same rows for every state of {parent.label}."
    if not lag_of(parent.id) and len(stages) == 1 and nodes[arc[1]].later:
        return f"{child.label} depends on {parent.label} only {when(nodes, child.id)}."
    if isinstance(child.definition, Formula):
        return f"The formula of {child.label} depends on {parent.label}."
    return f"The table of {child.label} depends on the state of {parent.label}."
