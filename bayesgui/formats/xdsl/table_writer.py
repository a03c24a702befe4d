"""Writes the nodes that are no equations, and their temporal tables."""

from collections.abc import Container
from itertools import pairwise
from xml.etree.ElementTree import Element

from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Verbatim, add
from bayesgui.formats.utilities import BECOME_SUMS
from bayesgui.formats.xdsl import diagnosis, utility_expressions
from bayesgui.formats.xdsl.equation_writer import state_numbers
from bayesgui.formats.xdsl.names import equation_as_written
from bayesgui.formats.xdsl.patching.patches import Patches
from bayesgui.formats.xdsl.texts import numerals
from bayesgui.model import Deterministic, Floats, Id, Kind, Node, NoisyMax, WeightedSum
from bayesgui.model.carried import StateOf
from bayesgui.model.timeline import drawn_id, lag_of, step_of


class TableWriter:
    """Writes the nodes that are `valued` with their states' numbers, and `nameless` states without ids."""

    def __init__(self, patches: Patches, valued: Container[Id], nameless: Container[StateOf]) -> None:
        self._patches = patches
        self._export = patches.export
        self._valued = valued
        self._nameless = nameless

    def write(self, holder: Element, node: Node) -> None:
        """Write a chance node, a decision or a utility."""
        element = add(holder, self._tag(node), id=self._export.names[node.id])
        if node.kind is not Kind.UTILITY:
            self._write_states(element, node)
        self._write_definition(element, node)

    def write_later_stages(self, dynamic: Element) -> None:
        """Write the temporal tables. Each has no states, and lists only the parents of its own order."""
        export = self._export
        for node in export.nodes:
            for stage in export.network.nodes.stages(node.id)[1:]:
                element = add(
                    dynamic, self._tag(stage), id=export.names[node.id], order=str(step_of(stage.id))
                )
                self._write_definition(element, stage)
                self._patches.apply(node.id, _host(stage), element)
        self._patches.put_in_turn(dynamic)

    def _said(self, stage: Node, name: str) -> str | None:
        return self._patches.said(drawn_id(stage.id), _host(stage), name)

    def _write_states(self, element: Element, node: Node) -> None:
        owners = [StateOf(node.id, name) for name in node.states]
        for state, state_id in zip(owners, self._export.states[node.id], strict=True):
            attributes = {"id": state_id} if state_id == state.name else {"id": state_id, "label": state.name}
            add(element, "state", **({} if state in self._nameless else attributes))
        diagnosis.write_role(element, node)
        for state, state_element in zip(owners, element, strict=True):
            self._patches.apply(state, "state", state_element)
        if node.id in self._valued:
            if source := self._said(node, "spans"):
                element.append(Verbatim(markup.parse(source).tag, source))
            else:
                numbers = state_numbers(node)
                add(element, "pointvalues" if len(numbers) == len(owners) else "intervals", numerals(numbers))

    def _tag(self, stage: Node) -> str:
        """Return the element for a stage. In GeNIe, all those of a chance node are of one kind."""
        if stage.kind is Kind.DECISION:
            return "decision"
        if stage.kind is Kind.UTILITY:
            if stage.definition.combines_utilities or self._is_sum_as_written(stage):
                return "maux"
            is_sum = stage.definition.sums_utilities or self._said(stage, "weightless") is not None
            return "mau" if is_sum else "utility"
        stages = self._export.network.nodes.stages(drawn_id(stage.id))
        if all(self._strengths(each) is not None for each in stages):
            return "noisymax"
        return "deterministic" if all(isinstance(each.table, Deterministic) for each in stages) else "cpt"

    def _is_sum_as_written(self, stage: Node) -> bool:
        """Return True if a weighted sum still has the weights of the expression that its file gave it."""
        weights = (
            stage.definition.values.ravel().tolist() if isinstance(stage.definition, WeightedSum) else []
        )
        return self._said(stage, "weights") == repr(weights) and bool(
            equation_as_written(stage, self._patches)
        )

    def _write_definition(self, element: Element, stage: Node) -> None:
        """Write the parents, and then the numbers or the expression."""
        export = self._export
        order = step_of(stage.id)
        parents = [export.names[drawn_id(parent)] for parent in stage.parents if lag_of(parent) == order]
        if parents:
            add(element, "parents", parents)
        if element.tag == "maux":
            add(element, "expression", self._expression(stage))
        elif element.tag == "noisymax":
            self._write_noisy_max(element, stage)
        elif element.tag == "deterministic":
            results = export.rows(stage, as_given=True).argmax(axis=1)
            add(element, "resultingstates", (export.states[drawn_id(stage.id)][result] for result in results))
        elif element.tag != "decision":
            tag = {"cpt": "probabilities", "mau": "weights", "utility": "utilities"}[element.tag]
            add(element, tag, self._numbers(stage, tag))

    def _expression(self, stage: Node) -> str:
        is_sum = not stage.definition.combines_utilities
        if is_sum:
            self._export.remarks.withdraw(BECOME_SUMS, stage.name)
        # The expression that a sum carries may be outdated, if the node is no sum any more.
        is_current = is_sum or self._said(stage, "weights") is None
        as_written = equation_as_written(stage, self._patches) if is_current else None
        return as_written or utility_expressions.text_of(stage, self._export.names)

    def _numbers(self, stage: Node, tag: str) -> list[str]:
        """Return the words of a table. One that its file left unfinished stays so, until it is edited."""
        if self._export.carried(drawn_id(stage.id), f"{_host(stage)} drop {tag}") is not None:
            return []
        as_written = (self._said(stage, "table") or "").split()
        return as_written if len(as_written) == stage.table.size else numerals(self._rows(stage, False))

    def _rows(self, stage: Node, as_given: bool) -> Floats:
        """Return the rows to write. Those that the file had not quite sum to 1 stay so, until an edit."""
        is_own_kind = as_given or not isinstance(stage.table, NoisyMax)
        if is_own_kind and self._said(stage, "rows") is not None:
            return stage.table.rows
        return self._export.rows(stage, as_given)

    def _write_noisy_max(self, element: Element, stage: Node) -> None:
        table = stage.table
        assert isinstance(table, NoisyMax)
        strengths = self._strengths(stage) or []
        if strengths:
            add(element, "strengths", (str(state) for order in strengths for state in order))
        # Each parent's rows go in the order of its strengths, and the leak's row goes last.
        cause_rows = [
            start + state for start, order in zip(table.starts, strengths, strict=False) for state in order
        ]
        add(element, "parameters", numerals(self._rows(stage, True)[[*cause_rows, -1]]))

    def _strengths(self, stage: Node) -> list[list[int]] | None:
        """Return each parent's states in the order for GeNIe, or None if it holds no such noisy-MAX.

        It needs the node's strongest state first, and for each parent a state without effect, listed last.
        """
        table = stage.table
        if not isinstance(table, NoisyMax) or list(table.strengths) != sorted(table.strengths):
            return None
        as_written = list(map(int, (self._said(stage, "strengths") or "").split()))
        orders = []
        for start, end in pairwise(table.starts):
            order = as_written[start:end]
            if sorted(order) != list(range(end - start)):
                order = list(range(end - start))
            idle = [state for state in order if _has_no_effect(table.rows[start + state])]
            if not idle:
                return None
            orders.append([*(state for state in order if state != idle[-1]), idle[-1]])
        return orders


def _has_no_effect(row: Floats) -> bool:
    return bool(row[-1] and not row[:-1].any())


def _host(stage: Node) -> str:
    """Return the host of a stage's patches."""
    return f"order{step_of(stage.id)}" if step_of(stage.id) else "node"
