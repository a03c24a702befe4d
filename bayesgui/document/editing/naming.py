"""What a text does when it is typed as a node's name. It may give the node states, or a formula."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesgui.document.document import Document
from bayesgui.document.editing import cutting
from bayesgui.document.editing.formula_commands import Fault, enter, fault_in, tell_unfinished
from bayesgui.errors import BayesError
from bayesgui.formulas.writing import written_name
from bayesgui.model import Formula, Id, Network, Node
from bayesgui.model.edits import formulas, quantities, states, structure, typed_formulas
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.node import DEFAULT_STATES
from bayesgui.model.problems import is_untouched
from bayesgui.model.timeline import drawn_id

_LONGEST_LINE = 200
# This matches the [t] in "Stock[t] = …". A space before it leaves it part of the name, as in "Mass [t]".
_STEP_OF_NAME = re.compile(r"[^=~]*?[^\s=~](\[\s*(t\s*(?:[-+]\s*[0-9]+)?|0)\s*\])\s*[=~]")


def line_in_view(document: Document, key: Id) -> str:
    """Return `line_of` for a drawn node's stage at the step in view."""
    return line_of(document.network, document.network.nodes.stage_at(key, document.in_view.step))


def line_of(network: Network, node: Node) -> str:
    """Return what to edit when a node is renamed: "Name = formula" if it has one short one, or its label."""
    formula = node.definition
    if not isinstance(formula, Formula) or node.title or not typed_formulas.takes_formula(network, node):
        return node.label
    if formula.is_placeholder or formula.selectors or node.definition.has_stored_table:
        return node.label
    text = formula_texts(network.nodes, node)[0]
    line = f"{node.name} = {text}"
    reads_back = formulas.name_and_formula(line) == (node.name, text)
    return line if reads_back and len(line) <= _LONGEST_LINE else node.label


@dataclass(frozen=True)
class Line:
    """A text such as "Cost = Price * Volume", typed as the name of a node.

    `formula` has spaces in place of all before it, so that a fault's place in it is its place in the line.
    `gesture` is that of a node that was just added. The formula is for the stage at `step`. `subscript` is
    any step that was written after the name and cannot be given a formula, such as "t+1". `start_of` is
    the quantity whose start was typed as the name of a new node.
    """

    key: Id
    name: str
    formula: str
    gesture: Hashable = None
    step: int = 0
    subscript: str = ""
    start_of: Id | None = None

    @classmethod
    def read(cls, document: Document, key: Id, text: str, gesture: Hashable = None) -> "Line | None":
        """Return the line, or None if the text is only a name.

        "Stock[t] =" means "Stock =". For a node that has later stages, "Stock[0] =" means its start.
        """
        step = document.in_view.step
        subscript = ""
        start_of = None
        match = _STEP_OF_NAME.match(text)
        if match and match[2] == "0" and gesture:
            namesake = document.network.nodes.by_name.get(text[: match.start(1)].strip())
            start_of = namesake.id if namesake and namesake.is_quantity and namesake.later else None
        if match and (match[2] != "0" or document.network.nodes[key].later or start_of is not None):
            text = text[: match.start(1)] + " " * len(match[1]) + text[match.end(1) :]
            if match[2] == "0":
                step = 0
            elif match[2].strip() != "t":
                subscript = match[2]
        split = formulas.name_and_formula(text)
        if not split:
            return None
        return cls(key, split[0], split[1].rjust(len(text)), gesture, step, subscript, start_of)

    def stage(self, network: Network) -> Id:
        """Return the stage that the formula is typed for."""
        return network.nodes.stage_at(self.subject(network), self.step).id

    def subject(self, network: Network) -> Id:
        """Return the node that gets the formula. A new node gives way to a placeholder of the same name."""
        if self.start_of is not None:
            return self.start_of
        namesake = network.nodes.by_name.get(self.name)
        if self.gesture and namesake and namesake.is_quantity and is_untouched(namesake):
            return self.key if network.nodes[self.key].parents else namesake.id
        return self.key

    def named(self, network: Network) -> Network:
        """Give the node its name, and any states that are listed after it."""
        if self.subject(network) != self.key:
            return structure.remove(network, {self.key}, lambda _: np.ones(1))
        if self.gesture:
            return named_anew(network, self.key, self.name)
        return structure.describe(network, self.key, name=self.name)

    def edit(self, network: Network) -> Network:
        """Give the node its name and its formula. A formula that is as it was is left alone."""
        if self.subscript:
            name = written_name(self.name)
            raise BayesError(f"Write the formula for the present step, as in {name} = {name}[t-1] + 1.")
        key = self.stage(network)
        node = network.nodes[key]
        if line_of(network, node) == f"{node.name} = {self.formula.strip()}":
            return self.named(network)
        return typed_formulas.with_any_formula(self.named(network), key, self.formula)


def named_anew(network: Network, key: Id, text: str) -> Network:
    """Name a node that was just added. A quantity whose text lists states becomes a node with a table."""
    if network.nodes[key].is_quantity:
        with_states = states.name_new_node(cutting.with_placeholder_table(network, key), key, text)
        if with_states.nodes[key].name != text:
            return with_states
        return structure.describe(network, key, name=text)
    return states.name_new_node(network, key, text)


def enter_line(document: Document, line: Line) -> bool:
    """Name a node and give it its formula, with any nodes that this lacks, as one undo step."""
    key = line.stage(document.network)
    if not enter(document, key, line.edit, line.gesture):
        return False
    document.unfinished_formulas.pop((key, 0), None)
    if drawn_id(key) != line.key:
        document.select([drawn_id(key)])
    return True


def _keep_unfinished(document: Document, line: Line, fault: Fault) -> None:
    """Take the name from a line that was left with a fault, and keep its formula for the node's editor."""
    key = line.stage(document.network)

    def edit(network: Network) -> Network:
        with suppress(BayesError):  # The fault may be that the name is taken.
            network = line.named(network)
        if isinstance(network.nodes[key].definition, Formula):
            return network
        if network.nodes[key].states == DEFAULT_STATES and not network.nodes.readers(drawn_id(key)):
            return quantities.as_quantity(network, key)
        return formulas.as_formula(network, key)

    document.unfinished_formulas[key, 0] = line.formula.strip()
    if document.apply("Rename", edit, line.gesture):
        document.announce()  # The editor must show the text even if the network is as it was.
        tell_unfinished(document, key, fault)


def _offer_line(document: Document, line: Line) -> None:
    """Say that the last step took a line for a name, and offer to make it the node's formula instead."""
    document.tell("That was taken as a name, since a formula would replace the node's numbers.")

    def accept() -> None:
        document.undo()
        fault = fault_in(document.network, line.edit)
        if fault is None or fault.missing:
            enter_line(document, line)
        else:
            _keep_unfinished(document, line, fault)

    document.offer("Make it the formula", accept)


def formula_line(document: Document, key: Id, text: str, gesture: Hashable = None) -> Line | None:
    """Return the line that a node's name field holds, or None if its text is to be taken as a name."""
    node = document.network.nodes[key]
    if node.title or not typed_formulas.takes_formula(document.network, node):
        return None
    return Line.read(document, key, text, gesture)


def take_name(
    document: Document,
    key: Id,
    text: str,
    gesture: Hashable = None,
    report: Callable[[BayesError], object] | None = None,
) -> bool:
    """Take the text that a name field is left with, and return False if it is refused.

    A node with a title shows that, so the text becomes its title. A formula with a fault is kept for the
    node's editor.
    """
    network = document.network
    node = network.nodes[key]
    if text == line_in_view(document, key) and not gesture:
        return True
    if node.title:
        return document.apply("Rename", partial(structure.describe, key=key, title=text), report=report)
    if line := formula_line(document, key, text, gesture):
        if fault := fault_in(network, line.edit):
            _keep_unfinished(document, line, fault)
            return True
        return enter_line(document, line)
    if not take_plain_name(document, key, text, gesture, report):
        return False
    line = Line.read(document, key, text)
    if line and typed_formulas.could_take_formula(network, node):
        _offer_line(document, line)
    return True


def take_plain_name(
    document: Document,
    key: Id,
    text: str,
    gesture: Hashable = None,
    report: Callable[[BayesError], object] | None = None,
) -> bool:
    """Rename a node, whatever signs the text has. A node that was just added may get its states too."""
    edit = (
        partial(named_anew, key=key, text=text)
        if gesture
        else partial(structure.describe, key=key, name=text)
    )
    return document.apply("Rename", edit, gesture, report=report)
