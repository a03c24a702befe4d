"""One finding that is entered, switched or taken back, and the paths along which that can be felt."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, filterfalse
from operator import is_not

from bayesgui.analysis.gates import gates_of
from bayesgui.graph.paths import Gates, Path, open_paths
from bayesgui.model import Evidence, Finding, FindingKind, Id, Kind, Node, Nodes
from bayesgui.wording import capitalised, listed, share


@dataclass(frozen=True)
class FindingChange:
    """A node's finding goes from `old` to `new`, either of which may be None, while the `others` stay."""

    node: Node
    old: Finding | None
    new: Finding | None
    others: Evidence

    @cached_property
    def before(self) -> Evidence:
        return self.evidence_with(self.old)

    @cached_property
    def after(self) -> Evidence:
        return self.evidence_with(self.new)

    @property
    def keeps_state(self) -> bool:
        """Whether the node has one state or value both before and after, as when seeing turns into doing."""
        if self.old is None or self.new is None:
            return False
        if self.node.is_quantity:
            return self.new.value is not None and self.new.value == self.old.value
        return self.new.state is not None and self.new.state == self.old.state

    @property
    def setting_the_policies(self) -> Evidence:
        """The findings for which policies are best as routes are measured: all but this one, if possible."""
        if self.node.kind is Kind.DECISION and self.old is not None and self.new is not None:
            return self.after
        return self.others

    def evidence_with(self, finding: Finding | None) -> Evidence:
        """Return the other findings, and this one on the node."""
        return self.others if finding is None else {**self.others, self.node.id: finding}

    def forces(self, finding: Finding | None) -> bool:
        """Return True if a finding sets the node, as an intervention or any finding on a decision does."""
        if finding is None:
            return False
        return finding.kind is FindingKind.INTERVENTION or self.node.kind is Kind.DECISION

    def gates_of_others(self, nodes: Nodes) -> Gates:
        """Return the graph under the other findings. The node is unknown, even if it is a constant."""
        return gates_of(nodes, self.others, aside={self.node.id}.intersection(nodes.constants))

    def gates(self, nodes: Nodes) -> Gates:
        """Return the graph along whose open paths from the node this change can be felt."""
        key = self.node.id
        gates = self.gates_of_others(nodes)
        findings = [finding for finding in (self.old, self.new) if finding is not None]
        is_news = not all(map(self.forces, findings))
        # Forcing a node tells its causes nothing, but it does cut them off from any evidence below it.
        cuts_off_evidence = len(findings) == 1 and key in gates.informed
        if is_news or cuts_off_evidence:
            return gates
        cut = gates.dag.without({(parent, key) for parent in gates.dag.parents[key]})
        return replace(gates, dag=cut)

    def shortest_paths(self, gates: Gates, target: Id, most: int = 1) -> list[Path]:
        """Return the shortest open paths to another node. There are none if that is known."""
        if target in gates.known:
            return []
        return open_paths(gates, {self.node.id}, {target}, most).paths

    def describe(self) -> str:
        """Return the change as the subject of a sentence, such as "Taking back Rain = yes"."""
        node = self.node
        if self.new is None:
            assert self.old is not None
            return f"Taking back {_as_object(node, self.old)}"
        if self.old is None:
            return _as_subject(node, self.new)
        if self.keeps_state and self.forces(self.new):
            return f"{_as_subject(node, self.new)}, instead of just seeing it,"
        if self.keeps_state and self.forces(self.old):
            return f"Seeing {self.new.describe(node)}, instead of forcing it,"
        return f"{_as_subject(node, self.new)}, in place of {_as_object(node, self.old)},"


def single_change(nodes: Nodes, before: Evidence, after: Evidence) -> FindingChange | None:
    """Return the change from one set of findings to another, or None unless just one finding differs."""
    changed = changed_nodes(before, after)
    if len(changed) != 1:
        return None
    (key,) = changed
    others = dict(after)
    others.pop(key, None)
    return FindingChange(nodes[key], before.get(key), after.get(key), others)


def describe_changes(nodes: Nodes, before: Evidence, after: Evidence) -> str:
    """Return whatever differs between two sets of findings, as the subject of a sentence."""
    change = single_change(nodes, before, after)
    return change.describe() if change else "The new findings"


def changed_nodes(before: Evidence, after: Evidence) -> list[Id]:
    """Return the nodes whose findings differ."""
    # Of thousands of findings nearly all are the very same objects, which is far quicker to see.
    others = compress(before, map(is_not, before.values(), map(after.get, before)))
    changed = [key for key in others if after.get(key) != before[key]]
    return changed + list(filterfalse(before.__contains__, after))


def _as_subject(node: Node, finding: Finding) -> str:
    if finding.kind in (FindingKind.OBSERVED, FindingKind.RANGE):
        return finding.describe(node)
    return capitalised(_as_object(node, finding))


def _as_object(node: Node, finding: Finding) -> str:
    """Return a finding as one would say it aloud."""
    match finding.kind:
        case FindingKind.OBSERVED | FindingKind.RANGE:
            return finding.describe(node)
        case FindingKind.RULED_OUT:
            return f"ruling out {node.label} = {listed((node.states[i] for i in finding.excluded), 3)}"
        case FindingKind.LIKELIHOOD:
            return f"the uncertain finding on {node.label}"
        case FindingKind.INTERVENTION if node.is_quantity:
            return f"forcing {replace(finding, kind=FindingKind.OBSERVED).describe(node)}"
        case FindingKind.INTERVENTION:
            if finding.state is None:
                usual = finding.weights.index(max(finding.weights))
                return f"forcing {node.statement(usual)} {share(finding.weights[usual])} of the time"
            verb = "choosing" if node.kind is Kind.DECISION else "forcing"
            return f"{verb} {node.statement(finding.state)}"
