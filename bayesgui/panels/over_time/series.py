"""What one chart shows of a node over the steps, and the same as figures and as rows of a table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui.inference import Beliefs
from bayesgui.inference.quantities import wording
from bayesgui.model import Floats, Id, Kind, Node, Nodes
from bayesgui.model.timeline import at_step, every_step
from bayesgui.wording import amount, percentages

Column = tuple[str, Floats]


@dataclass(frozen=True)
class Series:
    """A drawn node's beliefs at every step. If only some `states` are wanted, those are listed."""

    node: Node
    beliefs: Beliefs
    steps: int
    found: Sequence[int]  # The node has findings at these steps.
    any_found: Sequence[int]  # Some node has findings at these steps.
    states: tuple[int, ...] = ()
    remark: str = ""  # This follows the node's name in the title.

    @property
    def has_states(self) -> bool:
        return self.node.has_states

    @property
    def shown_states(self) -> Sequence[int]:
        return self.states or range(len(self.node.states))

    @property
    def title(self) -> str:
        name = f"{self.node.label}, in {self.node.unit}" if self.node.unit else self.node.label
        return f"{name}, {self.remark}" if self.remark else name

    def utilities(self) -> Floats:
        worth = self.beliefs.strategy.utilities if self.beliefs.strategy else {}
        return np.array([worth.get(copy, math.nan) for copy in every_step(self.node.id, self.steps)])

    def figures(self, step: int) -> list[str]:
        """Return the belief at a step in words: one text for each shown state, or for line and range."""
        key = at_step(self.node.id, step)
        if self.node.kind is Kind.UTILITY:
            return [amount(self.beliefs.strategy.utilities[key]) if self.beliefs.strategy else "–"]
        if self.node.is_quantity:
            curve = self.beliefs.curve(key)
            assert curve is not None
            if not curve.spread:
                return [wording.summary(curve, self.node.unit)]
            return [wording.summary(curve, self.node.unit), wording.middle_range(curve)]
        texts = percentages(self.beliefs.of(key).tolist(), self.beliefs.is_sampled(key))
        colon = ":" if self.node.spans else ""  # It parts the numbers of an interval from the belief.
        return [f"{self.node.states[state]}{colon} {texts[state]}" for state in self.shown_states]

    def columns(self) -> Iterator[Column]:
        """Yield a heading and the numbers at every step, for each thing that is plotted."""
        node = self.node
        if node.kind is Kind.UTILITY:
            yield self.title, self.utilities()
        elif node.is_quantity:
            course = self.beliefs.curves_over_steps(node.id)
            parts = {"mean": course.means, "sd": course.sds, "5% quantile": course.lows}
            parts["95% quantile"] = course.highs
            if course.errors.any():
                parts["error"] = course.errors
            for part, values in parts.items():
                yield f"{self.title}, {part}", values
        else:
            rows = self.beliefs.over_steps(node.id)
            for state in self.shown_states:
                yield node.statement(state), rows[:, state]


def usual_node(nodes: Nodes, found: dict[Id, list[int]]) -> Node:
    """Return the node to plot if none is chosen: one that has few findings and depends on the past."""
    remembering = {child for _, child in nodes.delayed_arcs}
    in_time = [node for node in nodes.values() if node.is_in_time]
    return min(
        in_time,
        key=lambda node: (
            node.kind is not Kind.CHANCE,
            node.id not in remembering,
            len(found.get(node.id, ())),
        ),
    )
