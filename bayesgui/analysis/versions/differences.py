"""All the differences between two versions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bayesgui.analysis.versions.difference import (
    Change,
    Detail,
    Difference,
    Found,
    Value,
    brief,
    side_by_side,
)
from bayesgui.analysis.versions.nodes import lone_node, node_differences
from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.analysis.versions.scenarios import scenario_differences
from bayesgui.model import Arc, Id, Network, Nodes
from bayesgui.progress import Progress, unwatched
from bayesgui.wording import capitalised, counted, listed

# A difference in any other aspect of a node changes no answer.
BEARING_ASPECTS = ("arc", "kind", "states", "values", "numbers", "formula", "limits", "timing")
# An export writes this where the format needs a title, and the network has none.
_STAND_IN_TITLE = "Network"


@dataclass(frozen=True, eq=False)
class Differences:
    """What differs between two versions, but for positions, colours, findings and watches."""

    pairing: Pairing
    found: list[Difference]

    @cached_property
    def aspects(self) -> dict[Id, list[str]]:
        """What differs about each node that both have. An arc counts for the node at its head."""
        aspects: dict[Id, dict[str, None]] = {}
        for difference in self.found:
            for key in self._nodes_of(difference):
                if key in self.pairing.nodes:
                    aspects.setdefault(key, {})[difference.aspect] = None
        return {key: list(own) for key, own in aspects.items()}

    def _nodes_of(self, difference: Difference) -> Iterator[Id]:
        if difference.node is not None:
            yield difference.node
        if difference.their_arc and (head := self.pairing.your_id(difference.their_arc[1])) is not None:
            yield head

    @cached_property
    def can_move_answers(self) -> bool:
        """Whether anything differs but names, notes and the like."""
        return any(each.aspect in (*BEARING_ASPECTS, "node", "setting") for each in self.found)

    @cached_property
    def counts(self) -> str:
        """A clause that counts the differences, which is empty if there are none."""
        lone = Counter((each.change, each.aspect) for each in self.found if each.aspect in ("node", "arc"))
        changed = [key for key, aspects in self.aspects.items() if aspects != ["arc"]]
        others = sum(each.node is None and each.their_node is None for each in self.found)
        clauses = []
        for change, owner in ((Change.ONLY_YOURS, "yours"), (Change.ONLY_THEIRS, "theirs")):
            things = [counted(lone[change, noun], noun) for noun in ("node", "arc") if lone[change, noun]]
            if things:
                verb = "is" if lone[change, "node"] + lone[change, "arc"] == 1 else "are"
                clauses.append(f"{listed(things)} {verb} only in {owner}")
        if lone[Change.CHANGED, "arc"]:
            clauses.append(_with_verb(lone[Change.CHANGED, "arc"], "arc", "is reversed", "are reversed"))
        if changed:
            clauses.insert(0, _with_verb(len(changed), "node", "differs", "differ"))
        if others:
            noun = "other thing" if clauses else "thing besides the nodes"
            plural = "other things" if clauses else "things besides the nodes"
            clauses.append(_with_verb(others, noun, "differs", "differ", plural))
        return "; ".join(clauses)

    @property
    def summary(self) -> str:
        return f"{capitalised(self.counts)}." if self.found else "The two versions are the same."


def _with_verb(count: int, noun: str, one: str, many: str, plural: str = "") -> str:
    return f"{counted(count, noun, plural)} {one if count == 1 else many}"


def differences_between(yours: Network, theirs: Network, progress: Progress = unwatched) -> Differences:
    """Return the differences: lone nodes, the nodes that differ, arcs, and then all else."""
    pairing = Pairing(yours, theirs, progress)
    found = list(_lone_nodes(pairing))
    for done, (key, their_key) in enumerate(pairing.nodes.items()):
        progress(done / len(pairing.nodes))
        label = pairing.yours[key].label
        found += [each.about(label, key, their_key) for each in node_differences(pairing, yours, theirs, key)]
    found += [
        *_arcs(pairing),
        *_settings(yours, theirs),
        *scenario_differences(pairing, yours, theirs),
        *_texts(yours, theirs),
    ]
    return Differences(pairing, found)


def _lone_nodes(pairing: Pairing) -> Iterator[Difference]:
    for key, node in pairing.yours.items():
        if pairing.their_id(key) is None:
            yield lone_node(pairing.yours, key, Change.ONLY_YOURS).about(node.label, node=key)
    for key, node in pairing.theirs.items():
        if pairing.your_id(key) is None:
            yield lone_node(pairing.theirs, key, Change.ONLY_THEIRS).about(node.label, their_node=key)


def _all_arcs(nodes: Nodes) -> list[Arc]:
    return [(parent, node.id) for node in nodes.values() for parent in node.all_parents]


def _arcs(pairing: Pairing) -> Iterator[Difference]:
    # Their arcs stay in here until one of yours has claimed them.
    left: dict[tuple[Id | None, Id | None], Arc] = {arc: arc for arc in _all_arcs(pairing.theirs)}
    for arc in _all_arcs(pairing.yours):
        tail, head = map(pairing.their_id, arc)
        if left.pop((tail, head), None):
            continue
        subject = pairing.yours.path_text(arc)
        if turned := left.pop((head, tail), None):
            details = [Detail("Arc", subject, pairing.theirs.path_text(turned))]
            found = Found.of("arc", "Reversed in theirs", details)
            yield found.about(subject, arc[1], turned[1], arc, turned)
        else:
            found = Found.of("arc", "Arc only in yours", [], Change.ONLY_YOURS)
            yield found.about(subject, node=arc[1], arc=arc)
    for arc in left.values():
        found = Found.of("arc", "Arc only in theirs", [], Change.ONLY_THEIRS)
        yield found.about(pairing.theirs.path_text(arc), their_node=arc[1], their_arc=arc)


def _settings(yours: Network, theirs: Network) -> Iterator[Difference]:
    have_time = yours.nodes.has_time and theirs.nodes.has_time
    # Where the arcs already tell each decision all that it could remember, the setting changes nothing.
    have_memory = yours.nodes.limited_memory != theirs.nodes.limited_memory and any(
        each.flat.nodes.earlier_knowledge() for each in (yours, theirs)
    )
    for detail in side_by_side(*(_settings_of(each, have_time, have_memory) for each in (yours, theirs))):
        texts = detail.texts()
        summary = (
            "Differs" if "—" in texts else brief(f"{texts[0]} in yours, {texts[1]} in theirs", "Differs")
        )
        yield Found.of("setting", summary, [detail]).about(detail.what)


def _settings_of(network: Network, with_time: bool, with_memory: bool) -> dict[str, Value]:
    nodes = network.nodes
    settings: dict[str, Value] = {
        "The network’s title": "" if network.title == _STAND_IN_TITLE else network.title,
        "The network’s description": network.description,
        "Numbers": "none (a graph)" if nodes.is_graph else "given",
        "Risk tolerance": nodes.risk_tolerance,
    }
    if with_memory:
        settings["What decisions remember"] = "nothing" if nodes.limited_memory else "everything"
    if with_time:
        settings["Number of steps"] = nodes.timeline.steps
        settings["A step’s name"] = nodes.timeline.step_name
        settings["Discount rate"] = nodes.timeline.discount
    return settings | {f"Notes of the group “{each.title}”": each.notes for each in network.groups.values()}


def _texts(yours: Network, theirs: Network) -> Iterator[Difference]:
    """Yield the notes on the canvas that one version lacks. They have no names, so they go by their texts."""
    ours, others = (
        Counter(" ".join(note.text.split()) for note in each.notes.values()) for each in (yours, theirs)
    )
    only_yours, only_theirs = list((ours - others).elements()), list((others - ours).elements())
    subject = "Note on the canvas"
    if len(only_yours) == len(only_theirs) == 1:
        yield Found.of("note", "The text differs", [Detail("Text", only_yours[0], only_theirs[0])]).about(
            subject
        )
        return
    for text in only_yours:
        yield Found.of("note", "Only in yours", [Detail("Text", text, None)], Change.ONLY_YOURS).about(
            subject
        )
    for text in only_theirs:
        yield Found.of("note", "Only in theirs", [Detail("Text", None, text)], Change.ONLY_THEIRS).about(
            subject
        )
