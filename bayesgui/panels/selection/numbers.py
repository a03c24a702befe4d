"""The section that gives a node's states numbers or intervals."""

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.formats.typed import parse_reals
from bayesgui.model import Id, Network, Node
from bayesgui.model.edits import states
from bayesgui.model.numeric import Spans, numbers_of, spans_from
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import Field, label
from bayesgui.wording import exact, listed, localised


def first_numbers(node: Node) -> Spans:
    """Return 1, 2, 3 and so on, which the states stand for until the user types other numbers."""
    count = len(node.states)
    return spans_from(list(range(1, count + 1)), count)


def has_use_for_numbers(document: Document) -> bool:
    """Return whether the selected node's states have numbers, or there are formulas that could use some."""
    return bool(document.node and document.node.spans) or document.network.nodes.is_hybrid


class NumbersSection(Section):
    """Edits the numbers or intervals that the states stand for. Until there are any, Details leads here."""

    id = "numbers"
    title = "Numeric states"
    starts_open = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._name_link = self.add_link(
            "Name the states", self._name_states, "Rename each state after its number or interval"
        )
        self.field = Field()
        self.field.setAccessibleName("Numbers of the states")
        self.field.editingFinished.connect(self._set_numbers)
        self._meaning = label(kind="muted")
        self._subject: Id = 0  # The field is for this node, even if the selection has just moved on.
        self.add(self.field, self._meaning)

    def applies(self) -> bool:
        return super().applies() and self.node.has_states and has_use_for_numbers(self.document)

    def refresh(self) -> None:
        node = self.node
        if node.id != self._subject or not self.field.isModified():
            self.field.setText(";  ".join(map(exact, numbers_of(node.spans))))
        self._subject = node.id
        self._name_link.setEnabled(bool(node.spans))
        if node.states == node.span_names:
            self._meaning.setText("The states are named after these numbers.")
        elif node.spans and node.spans != first_numbers(node):
            pairs = zip(node.states, node.span_names, strict=False)
            meanings = listed((f"{state}: {localised(span)}" for state, span in pairs), 8)
            self._meaning.setText(f"{meanings}.")
        else:
            count = len(node.states)
            self._meaning.setText(
                f"Type {count} numbers, one a state, or {count + 1} edges of intervals; inf is endless."
            )

    def _set_numbers(self) -> None:
        key = self._subject
        text = self.field.text()

        def edit(network: Network) -> Network:
            numbers = parse_reals(text, endless=True)
            spans = spans_from(numbers, len(network.nodes[key].states)) if numbers else ()
            return states.set_spans(network, key, spans)

        if self.field.isModified() and key in self.document.network:
            self.field.setModified(False)
            before = self.document.network
            if self.apply_typed("Set numbers", edit) and self.document.network is not before:
                commands.tell_losses(self.document)

    def _name_states(self) -> None:
        self.apply("Name the states", lambda network: states.name_after_spans(network, self.node.id))
