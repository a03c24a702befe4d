"""Edits as the user asks for them, from the canvas, a panel or a menu: with their name and message."""

from collections.abc import Collection, Hashable
from functools import partial

from bayesgui.document.document import Document, Item, Reshaping
from bayesgui.graph.layout import Point
from bayesgui.inference.priors import prior_of
from bayesgui.model import Arc, FindingKind, Floats, Id, Kind, Look, Network
from bayesgui.model.edits import appearance, arrangement, findings, kinds, scenarios, structure
from bayesgui.wording import listed, unused_name


class Priors:
    """The priors that removing a parent needs. Remembers which were used, to say so."""

    def __init__(self, document: Document) -> None:
        self._nodes, self._answer = document.network.nodes, document.answer
        self._used: dict[Id, Floats] = {}

    def __call__(self, key: Id) -> Floats:
        if key not in self._used:
            node = self._nodes[key]
            known = self._answer.prior(node) if self._answer.network.nodes is self._nodes else None
            self._used[key] = prior_of(self._nodes, key) if known is None else known
        return self._used[key]

    def explain(self, document: Document) -> None:
        words = ""
        if self._used:
            names = listed(self._nodes[key].label for key in self._used)
            rough = self._answer.priors is not None and not self._answer.priors.exact
            how = "over the approximate prior" if rough else "over the prior"
            how = "over the best choices" if self._used.keys() <= set(self._nodes.decisions) else how
            nodes = document.network.nodes.values()
            tables = listed(
                node.label for node in nodes if set(self._nodes[node.id].parents) - set(node.parents)
            )
            words = f"The rows of {tables} were averaged {how} of {names}."
        if words := (words + lost_from_scenarios(document)).strip():
            document.tell(words)


def lost_from_scenarios(document: Document) -> str:
    """What the last step took from them, as a sentence to append."""
    step = document.history.done[-1]
    shrunk = listed(
        f"“{name}”"
        for name, each in step.after.scenarios.items()
        if len(each) < len(step.before.scenarios[name])
    )
    return f" Findings went from {shrunk}, which Undo brings back." * bool(shrunk)


def add_node(
    document: Document, position: Point, parents: Collection[Id] = (), kind: Kind = Kind.CHANCE
) -> Id:
    """The node's id is also its gesture, so that naming it joins the same undo step."""
    nodes = document.network.nodes
    kind = Kind.UTILITY if any(nodes[key].kind is Kind.UTILITY for key in parents) else kind
    node = kinds.blank_node(
        unused_name("Node" if kind is Kind.CHANCE else kind.value.title(), nodes.by_name), kind
    )

    def edit(network: Network) -> Network:
        network = structure.add_node(network, node, Look(position))
        for parent in parents:
            network = structure.add_arc(network, (parent, node.id))
        return network

    document.apply("Add node", edit, gesture=node.id, select=[node.id])
    return node.id


def set_kind(document: Document, kind: Kind) -> None:
    node = document.node
    assert node
    if kind is not node.kind and document.apply(
        "Change the kind of node", lambda n: kinds.set_kind(n, node.id, kind)
    ):
        lost = " Undo brings its numbers back." * (node.kind is not Kind.DECISION)
        document.tell(f"{node.label} is now a {kind.value} node.{lost}{lost_from_scenarios(document)}")


def add_arc(document: Document, arc: Arc) -> None:
    document.apply("Add arc", partial(structure.add_arc, arc=arc), select=[arc[1]])


def move_arc(document: Document, old: Arc, new: Arc) -> None:
    priors = Priors(document)
    if document.apply(
        "Move arc", lambda n: structure.add_arc(structure.remove(n, {old}, priors), new), select=[new]
    ):
        priors.explain(document)


def reverse_arc(document: Document) -> None:
    arc = document.arc
    assert arc
    before = set(document.network.nodes.dag.arcs())
    if document.apply("Reverse arc", partial(structure.reverse_arc, arc=arc), select=[arc[::-1]]):
        nodes = document.network.nodes
        added = [
            nodes.path_text(each) for each in nodes.dag.arcs() if each not in before and each != arc[::-1]
        ]
        document.tell(
            "The joint distribution is unchanged." + (f" That took adding {listed(added)}." if added else "")
        )


def remove(document: Document, items: Collection[Item], label: str = "Delete") -> None:
    priors = Priors(document)
    if document.apply(label, lambda network: structure.remove(network, items, priors)):
        priors.explain(document)


def toggle_state(
    document: Document,
    key: Id,
    state: int,
    kind: FindingKind = FindingKind.OBSERVED,
    gesture: Hashable = None,
) -> None:
    document.apply(
        "Change evidence", lambda network: findings.toggle_state(network, key, state, kind), gesture
    )


def enter_scenario(document: Document, name: str) -> None:
    document.apply("Switch scenario", partial(scenarios.enter, name=name))


def retract(document: Document, keys: Collection[Id]) -> None:
    document.apply("Retract evidence", partial(findings.retract, keys=set(keys)))


def set_given(document: Document, keys: Collection[Id]) -> None:
    document.apply("Mark as given", partial(findings.set_given, keys=keys))


def toggle_given(document: Document) -> None:
    given, selected = document.network.given, document.selected_nodes
    set_given(document, given - selected if selected <= given else given | selected)


def clear_evidence(document: Document) -> None:
    document.apply(
        "Clear evidence", lambda network: findings.set_given(findings.retract(network, network.evidence), ())
    )


def set_colour(document: Document, colour: str | None) -> None:
    document.apply(
        "Change colour", lambda network: appearance.set_colour(network, document.selected_nodes, colour)
    )


def is_compact(document: Document) -> bool:
    """For the selected nodes, or with none selected for all."""
    keys = document.selected_nodes or document.network.nodes
    return bool(keys) and all(document.network.look(key).compact for key in keys)


def toggle_compact(document: Document) -> None:
    keys, compact = document.selected_nodes or document.network.nodes, not is_compact(document)
    document.apply(
        "Show names" if compact else "Show bars", lambda n: appearance.set_compact(n, keys, compact)
    )


def arrange(document: Document) -> None:
    network = document.network

    def done(positions: dict[Id, Point]) -> None:
        document.apply("Arrange", partial(appearance.place, positions=positions), Reshaping())

    document.jobs.submit(
        "layout",
        lambda report: arrangement.layered_positions(network, partial(report, 0.0)),
        done,
        document.refuse,
        "Arranging",
    )
    document.jobs.await_briefly("layout", 0.03)
