"""Learning as the user asks for it: in the background, and then as one undo step."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from bayesgui.cases.matching import Matching
from bayesgui.document.document import Document, Reshaping
from bayesgui.document.editing import losses
from bayesgui.errors import BayesError
from bayesgui.graph.geometry import Point
from bayesgui.learning.relearning import fit_matching, last_prior, structure_from, with_source
from bayesgui.learning.structure.methods import LearnedStructure, Recipe
from bayesgui.learning.tables import Basis, Fit, Prior
from bayesgui.model import Id, Network, Nodes
from bayesgui.model.edits import arrangement
from bayesgui.model.edits.write_back import write_back
from bayesgui.model.names import with_distinct_names
from bayesgui.model.provenance import Source
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress, held_at
from bayesgui.wording import listed

LANE = "learning"

Failed = Callable[[BayesError], object]


def take_columns(document: Document, matching: Matching) -> None:
    """Add the preview's new nodes, cut others anew, and remember the user's answers, as one undo step."""
    before = document.network
    was_learned_from = document.data.was_learned_from
    reshaped = {use.node.id for use in matching.reshaping(before.nodes) if use.node}
    is_adding = len(matching.new_nodes) > len(reshaped)
    gesture = Reshaping() if is_adding else object()

    def edit(network: Network) -> Network:
        network = matching.applied_to(network)
        source = network.provenance.source
        # A file that is only tested or predicted does not replace the one that the network learned from.
        if source and source.path == matching.records.path:
            source = replace(source, reading=matching.records.reading)
        elif is_adding and not last_prior(network):
            source = Source(matching.records.path, matching.records.reading)
        return arrangement.fully_placed(
            replace(network, provenance=replace(network.provenance, source=source))
        )

    applied = document.apply("Add nodes" if is_adding else "Read cases", edit, gesture)
    if not applied or not reshaped or document.network is before or before.is_graph:
        return
    about_findings = list(losses.of_findings(document.history.done[-1]))
    document.tell(" ".join(["The tables were carried over to the new states.", *about_findings]))
    touched = reshaped | {drawn_id(stage.id) for key in reshaped for stage, _ in before.nodes.readers(key)}
    learned = {key for key in touched if before.nodes[key].definition.has_counts}
    prior = last_prior(before)
    if was_learned_from and learned and prior and prior.basis is not Basis.PRESENT:
        _relearn(document, learned, prior, gesture, about_findings)


def _relearn(document: Document, keys: set[Id], prior: Prior, gesture: Hashable, also: list[str]) -> None:
    """Count these nodes' tables again from the cases, which is truer than carrying them over.

    The message that says so replaces the last one, so it repeats the sentences in `also`.
    """
    matching = _matching(document)
    before = document.network

    def finish(fit: Fit) -> None:
        if document.network.nodes is before.nodes:
            renewed = [fit.nodes[key] for key in keys]
            document.apply("Learn tables", lambda network: write_back(network, renewed), gesture)
            names = listed(sorted(document.names.of(node) for node in renewed))
            document.tell(" ".join([f"The tables of {names} were learned again.", *also]))

    def work(progress: Progress) -> Fit:
        return fit_matching(before, matching, prior, progress)

    document.jobs.submit(LANE, work, finish, document.refuse, "Learning the tables")


def learn_tables(
    document: Document,
    prior: Prior,
    watch: Callable[[float], object],
    done: Callable[[Fit], object],
    failed: Failed,
) -> None:
    """Learn the tables from the open cases. `watch` gets each log-likelihood of EM, on the worker."""
    matching = _matching(document)
    before = document.network

    def work(progress: Progress) -> Fit:
        return fit_matching(
            with_distinct_names(matching.applied_to(before)), matching, prior, progress, watch
        )

    def finish(fit: Fit) -> None:
        def edit(network: Network) -> Network:
            learned = write_back(matching.applied_to(network), fit.nodes.values())
            return with_source(learned, matching.records, prior)

        if _apply_result(document, before, "Learn tables", edit, failed):
            done(fit)

    document.jobs.submit(LANE, work, finish, failed, "Learning the tables")


def learn_arcs(
    document: Document,
    recipe: Recipe,
    prior: Prior,
    done: Callable[[LearnedStructure], object],
    failed: Failed,
) -> None:
    """Learn the arcs and tables from the open cases, and lay the network out anew if its links change."""
    matching = _matching(document)
    before = document.network

    def work(progress: Progress) -> tuple[LearnedStructure, dict[Id, Point]]:
        matched = matching.applied_to(before)
        found = structure_from(with_distinct_names(matched), matching, recipe, prior, progress)
        if _skeleton(found.fit.nodes) == _skeleton(before.nodes) and len(found.fit.nodes) == len(
            before.nodes
        ):
            return found, {}  # The user's own arrangement still fits.
        poll = partial(held_at(progress, 1.0), 0.0)
        return found, arrangement.arranged_positions(write_back(matched, found.fit.nodes.values()), poll)

    def finish(result: tuple[LearnedStructure, dict[Id, Point]]) -> None:
        found, positions = result

        def edit(network: Network) -> Network:
            network = write_back(matching.applied_to(network), found.fit.nodes.values())
            network = replace(network, undirected=found.undirected)
            return with_source(arrangement.rearranged(network, positions), matching.records, prior, recipe)

        if _apply_result(document, before, "Learn structure", edit, failed, Reshaping()):
            done(found)

    def give_up(error: BayesError) -> None:
        failed(error)
        document.marked.emit()

    document.jobs.submit(LANE, work, finish, give_up, "Learning the structure")
    document.marked.emit()  # An empty canvas now says that it is waiting.


def _skeleton(nodes: Nodes) -> set[frozenset[Id]]:
    """Return the arcs without their directions."""
    return set(map(frozenset, [*nodes.dag.arcs(), *nodes.delayed_arcs]))


def _matching(document: Document) -> Matching:
    assert document.data.matching
    return document.data.matching


def _apply_result(
    document: Document,
    before: Network,
    label: str,
    edit: Callable[[Network], Network],
    failed: Failed,
    gesture: Hashable = None,
) -> bool:
    """Apply what was learned and return True, unless the nodes have changed or the edit refuses."""
    if document.network.nodes is not before.nodes:
        failed(BayesError("The network was edited meanwhile, so the result was not used. Learn again."))
        return False
    return document.apply(
        label, lambda network: arrangement.fully_placed(edit(network)), gesture, report=failed
    )
