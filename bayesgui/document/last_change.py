"""What last moved the beliefs: a change of the findings, or the editing of the model."""

from dataclasses import dataclass, field, replace

from bayesgui.document.answers import Answer, Before
from bayesgui.model import Id, Network, Node, Nodes, Stage


@dataclass(frozen=True)
class LastChange:
    """The latest answer that has beliefs, with those that it should be compared with as its `before`.

    `edited` has the drawn nodes whose numbers or arcs were edited, and is empty after a change of the
    findings. Edits in a row to the same nodes are one change, since a table is typed a cell at a time.
    """

    answer: Answer = field(default_factory=lambda: Answer(Network()))
    edited: frozenset[Id] = frozenset()
    is_of_discount: bool = False  # The utilities count as edited only because the discount changed.

    def following(self, answer: Answer) -> "LastChange":
        """Return the last change once this answer has arrived."""
        if answer.posteriors is None:
            return self
        if self.answer.posteriors is None:
            return LastChange(answer)
        old = self.answer.network
        edited = _edited_nodes(old.nodes, answer.network.nodes)
        same_findings = old.evidence == answer.network.evidence
        is_of_discount = old.nodes.timeline.discount != answer.network.nodes.timeline.discount
        goes_on = not edited or (edited == self.edited and is_of_discount == self.is_of_discount)
        if self.edited and same_findings and goes_on:
            return replace(self, answer=replace(answer, before=self.answer.before))
        if edited:
            before = Before(old.flattened.evidence, self.answer.posteriors)
            return LastChange(replace(answer, before=before), edited, is_of_discount)
        return LastChange(answer)


def _edited_nodes(old: Nodes, new: Nodes) -> frozenset[Id]:
    """Return the nodes that have gone or been changed in a way that can move a belief or a mean."""
    if old is new:
        return frozenset()
    if old.limited_memory != new.limited_memory:
        return frozenset(new.decisions)
    if old.timeline.discount != new.timeline.discount or old.risk_tolerance != new.risk_tolerance:
        return frozenset(new.utilities)
    changed = {key for key, node in old.items() if key not in new or _differ(node, new[key])}
    # A new node has nothing below it, but a utility sways the decisions above it.
    return frozenset(changed.union(key for key in new.utilities if key not in old and new[key].parents))


def _differ(old: Node, new: Node) -> bool:
    if old.timing is not new.timing or old.spans != new.spans or len(old.later) != len(new.later):
        return True
    return _has_other_numbers(old, new) or any(
        before.start != after.start or _has_other_numbers(before, after)
        for before, after in zip(old.later, new.later, strict=True)
    )


def _has_other_numbers(old: Node | Stage, new: Node | Stage) -> bool:
    return old.definition is not new.definition or old.parents != new.parents
