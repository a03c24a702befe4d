"""What a step of a lesson waits for."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np

from bayesgui.analysis.highlights import Mode
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs
from bayesgui.lessons.vocabulary import HIGHLIGHTS, HighlightName
from bayesgui.model import Finding, FindingKind, Id, Kind, Network, Node
from bayesgui.model.evidence import is_observed
from bayesgui.model.limits import MAX_STEPS
from bayesgui.model.ranges import Range, read_range
from bayesgui.model.timeline import at_step, drawn_id, step_of
from bayesgui.wording import figure, listed, localised

# These are the facts that the panel's pages publish.
FACTS = (
    "page",
    "arcs",
    "equivalent",
    "parameters",
    "joint_parameters",
    "case",
    "case_probability",
    "positives",
    "negatives",
    "belief",
    "alpha",
    "beta",
    "successes",
    "trials",
    "mean",
    "interval",
    "cell",
    "expected_utility",
    "gain",
)
# These words ask for the facts that the student sets. The other facts follow from those.
_INSTRUCTIONS = {
    "page": "open {}",
    "arcs": "choose “{}”",
    "case": "set the case to {}",
    "cell": "estimate {} from counts",
    "positives": "have {} positive results",
    "negatives": "have {} negative results",
    "alpha": "bring α to {}",
    "beta": "bring β to {}",
    "trials": "have {} trials",
    "successes": "have {} successes",
}
_TABLE_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Situation:
    """The state of the window, as far as a lesson can ask about it."""

    network: Network
    beliefs: Beliefs | None  # It is None while they are being computed.
    selected: Set[Id]
    mode: Mode
    facts: Mapping[str, str | float]
    hidden: Set[Id] = frozenset()
    guessed: Set[Id] = frozenset()  # These nodes show a guess, whether they are still hidden or not.
    step: int = 0  # This step of time is in view.

    def node(self, name: str) -> Node | None:
        """Return the drawn node with this name, or None. Case is forgiven, so a student may type "rain"."""
        nodes = self.network.nodes
        if name in nodes.by_name:
            return nodes.by_name[name]
        for node in nodes.values():
            if node.name.casefold() == name.casefold():
                return node
        return None

    def copy(self, name: str) -> Node | None:
        """Return the flat node with this name, such as Rain or Rain_2, or None."""
        drawn = self.node(name)
        flat_nodes = self.network.flat.nodes
        if drawn is not None:
            return flat_nodes[drawn.id]
        stem, step = split_step(name)
        drawn = self.node(stem)
        return flat_nodes.get(at_step(drawn.id, step)) if drawn else None

    def stage(self, name: str) -> Node | None:
        """Return what defines the flat node with this name: for Rain_1, the stage of Rain at step 1."""
        copy = self.copy(name)
        return self.network.nodes.stage_at(drawn_id(copy.id), step_of(copy.id)) if copy else None

    def ids(self, names: Iterable[str]) -> set[Id | None]:
        """Return the flat ids of these nodes, with None for any that does not exist."""
        return {node.id if node else None for node in map(self.copy, names)}

    def has_arc(self, parent_name: str, child_name: str) -> bool:
        """Return True if there is an arc between these flat nodes, so "Rain -> Rain_1" is a delayed one."""
        parent = self.copy(parent_name)
        child = self.copy(child_name)
        return parent is not None and child is not None and parent.id in child.parents

    def findings_in_the_way(self, goal: "Goal") -> list[Id]:
        """Return the flat ids of the findings that a goal forbids: with `do` alone, only interventions."""
        if goal.evidence is None and goal.do is None:
            return []
        wanted_keys = self.ids([*(goal.evidence or ()), *(goal.do or ())])
        keys = []
        for key, finding in self.network.evidence.items():
            node = self.network.flat.nodes[key]
            is_forced = finding.kind is FindingKind.INTERVENTION and node.kind is Kind.CHANCE
            matters = goal.evidence is not None or is_forced
            if matters and key not in wanted_keys:
                keys.append(key)
        return keys

    def label(self, name: str) -> str:
        """Return a name as the student should read it. For a node in time, that says its step."""
        copy = self.copy(name)
        if copy is None or not self.network.nodes[drawn_id(copy.id)].is_in_time:
            return name
        return copy.label


def split_step(name: str) -> tuple[str, int]:
    """Return Rain and 2 for Rain_2. A name without a step comes back as it is, with 0."""
    match = re.fullmatch(r"(.+?)_+([1-9][0-9]{0,8})", name)
    return (match[1], int(match[2])) if match else (name, 0)


class Goal(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `until` of a step, as docs/lessons.md describes it.

    `evidence`, `do`, `selected` and `given` must match exactly, so that what the step then says is true.
    For a quantity, the first two have a number, or a range within which the finding must lie.
    """

    nodes: list[str] = []
    arcs: list[str] = []
    no_arcs: list[str] = []
    tables: dict[str, list[list[float]]] = {}
    evidence: dict[str, str | float] | None = None
    do: dict[str, str | float] | None = None
    guessed: list[str] = []
    revealed: list[str] = []
    selected: list[str] | None = None
    given: list[str] | None = None
    highlight: HighlightName | None = None
    panel: dict[str, str | float] = {}
    step: Annotated[int, msgspec.Meta(ge=0)] | None = None
    steps: Annotated[int, msgspec.Meta(ge=1, le=MAX_STEPS)] | None = None


def arc_ends(arc: str) -> list[str]:
    """Return the parent's and the child's name in "A -> B". Raise BayesError for any other form."""
    ends = [name.strip() for name in arc.replace("→", "->").split("->")]
    if len(ends) != 2:
        raise BayesError(f"Write the arc “{arc}” as A -> B.")
    return ends


def remaining(goal: Goal, situation: Situation) -> Iterator[str]:
    """Yield what is still to do, in a few words each. The goal is met when there is nothing."""
    yield from _remaining_edits(goal, situation)
    yield from _remaining_in_time(goal, situation)
    yield from _remaining_choices(goal, situation)
    for key in situation.findings_in_the_way(goal):
        yield f"retract {situation.network.flat.nodes[key].label}"
    yield from _remaining_observations(goal.evidence or {}, situation)
    yield from _remaining_interventions(goal.do or {}, situation)
    yield from _remaining_guesses(goal, situation)
    yield from _remaining_facts(goal.panel, situation.facts)


def _remaining_edits(goal: Goal, situation: Situation) -> Iterator[str]:
    for name in goal.nodes:
        if situation.node(name) is None:
            yield f"add {name}"
    for parent, child in map(arc_ends, goal.arcs):
        if not situation.has_arc(parent, child):
            yield f"make the arc {situation.label(parent)} → {situation.label(child)}"
    for parent, child in map(arc_ends, goal.no_arcs):
        if situation.has_arc(parent, child):
            yield f"delete the arc {situation.label(parent)} → {situation.label(child)}"
    for name, rows in goal.tables.items():
        node = situation.stage(name)
        if node is None or not _has_rows(node, rows):
            yield f"fill the table of {situation.label(name)}"


def _remaining_in_time(goal: Goal, situation: Situation) -> Iterator[str]:
    timeline = situation.network.nodes.timeline
    if goal.steps is not None and goal.steps != timeline.steps:
        yield f"set the number of steps to {goal.steps}"
    if goal.step is not None and goal.step != situation.step:
        yield f"go to {timeline.step_in_words(goal.step)}"


def _has_rows(node: Node, rows: list[list[float]]) -> bool:
    if node.definition.is_computed:
        return False
    wanted = np.array([number for row in rows for number in row])
    present = node.table.values.ravel()
    if present.size != wanted.size:
        return False
    return bool(abs(present - wanted).max() <= _TABLE_TOLERANCE)


def _remaining_choices(goal: Goal, situation: Situation) -> Iterator[str]:
    if goal.highlight is not None and HIGHLIGHTS[goal.highlight] is not situation.mode:
        yield f"choose the highlight {HIGHLIGHTS[goal.highlight].label}"
    if goal.selected is not None and situation.ids(goal.selected) != situation.selected:
        yield f"select {listed(goal.selected) or 'nothing'}"
    if goal.given is not None and situation.ids(goal.given) != situation.network.given:
        yield f"mark {listed(map(situation.label, goal.given)) or 'nothing'} as given"


def _remaining_observations(wanted: Mapping[str, str | float], situation: Situation) -> Iterator[str]:
    for name, state in wanted.items():
        node = situation.copy(name)
        if node and _is_seen(situation.network, node, state):
            continue
        verb = "choose" if node and node.kind is Kind.DECISION else "observe"
        yield f"{verb} {_in_words(situation.label(name), node, state)}"


def _remaining_interventions(wanted: Mapping[str, str | float], situation: Situation) -> Iterator[str]:
    for name, state in wanted.items():
        node = situation.copy(name)
        if node is None or not _is_forced(situation.network, node, state):
            yield f"intervene to make {_in_words(situation.label(name), node, state)}"


def has_finding(network: Network, node: Node, state: str | float, kind: FindingKind) -> bool:
    """Return True if a flat node is observed, or for an intervention forced, as a goal wants it."""
    check = _is_forced if kind is FindingKind.INTERVENTION else _is_seen
    return check(network, node, state)


def _is_seen(network: Network, node: Node, state: str | float) -> bool:
    finding = network.evidence.get(node.id)
    if finding is None:
        return False
    if node.is_quantity:
        return finding.kind is not FindingKind.INTERVENTION and _lies_within(finding, wanted_values(state))
    return state in node.states and is_observed(network.evidence, node, node.states.index(state))


def _is_forced(network: Network, node: Node, state: str | float) -> bool:
    finding = network.evidence.get(node.id)
    if finding is None or finding.kind is not FindingKind.INTERVENTION or finding.state is None:
        return False
    if node.is_quantity:
        return _lies_within(finding, wanted_values(state))
    return node.states[finding.state] == state


def wanted_values(goal: str | float) -> Range | None:
    """Return the values that a number or a range allows a quantity, or None for any other text."""
    return read_range(goal) if isinstance(goal, str) else Range(goal, goal)


def _lies_within(finding: Finding, wanted: Range | None) -> bool:
    if wanted is None:
        return False
    if finding.between is not None:
        return wanted.low <= finding.between.low and finding.between.high <= wanted.high
    assert finding.value is not None
    is_on_an_end = finding.value in (wanted.low, wanted.high)
    return wanted.low <= finding.value <= wanted.high and not (wanted.is_strict and is_on_an_end)


def _in_words(name: str, node: Node | None, state: str | float) -> str:
    """Return what a goal wants of a node, such as "Rain = yes" or "Score between 185 and 195 points"."""
    if node is None or not node.is_quantity:
        return f"{name} = {fact_text(state)}"
    wanted = wanted_values(state)
    if wanted is None or wanted.low == wanted.high:
        return f"{name} = {node.with_unit(fact_text(state))}"
    return f"{name} {node.with_unit(wanted.in_words())}"


def _remaining_guesses(goal: Goal, situation: Situation) -> Iterator[str]:
    for name in goal.guessed:
        node = situation.node(name)
        if node and node.id in situation.guessed:
            continue
        if node and node.id in situation.hidden:
            yield f"drag a guess on {name}"
        else:
            yield f"hide {name} to guess it"
    for name in goal.revealed:
        node = situation.node(name)
        if node is None or node.id in situation.hidden:
            yield f"reveal {name}"


def _remaining_facts(wanted: Mapping[str, str | float], shown: Mapping[str, str | float]) -> Iterator[str]:
    unmet = [fact for fact, value in wanted.items() if not _agrees(shown.get(fact), value)]
    # Choosing a cell opens its page, and the other facts can be set only once the page is open.
    if "cell" in unmet:
        asked = ["cell"]
    elif "page" in unmet:
        asked = ["page"]
    else:
        asked = [fact for fact in unmet if fact in _INSTRUCTIONS]
    for fact in asked:
        yield _INSTRUCTIONS[fact].format(fact_text(wanted[fact]))
    if unmet and not asked:
        yield "finish the step above"


def _agrees(shown: str | float | None, wanted: str | float) -> bool:
    """Compare two facts. A lesson writes its figures in English, and the panel in the local notation."""
    return shown == wanted or (isinstance(wanted, str) and shown == localised(wanted))


def fact_text(fact: str | float) -> str:
    return fact if isinstance(fact, str) else figure(fact, 9)
