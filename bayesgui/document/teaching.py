"""Learning as the user asks for it: in the background, and then as one undo step."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from bayesgui.cases.matching import Matching
from bayesgui.document.document import Document, Reshaping
from bayesgui.errors import BayesError
from bayesgui.graph.layout import Point
from bayesgui.inference import Progress, held_at
from bayesgui.learning.structure.methods import Recipe, Structure, learn_structure
from bayesgui.learning.tables import Fit, Prior, fit_tables
from bayesgui.model import Id, Network
from bayesgui.model.edits import appearance, arrangement

LANE = "learning"

Failed = Callable[[BayesError], object]


def add_nodes(document: Document) -> None:
    """Those that the preview made of columns, with no arcs yet."""
    matching = _matching(document)
    document.apply(
        "Add nodes", lambda network: arrangement.fully_placed(matching.applied_to(network)), Reshaping()
    )


def learn_tables(
    document: Document,
    prior: Prior,
    watch: Callable[[float], object],
    done: Callable[[Fit], object],
    failed: Failed,
) -> None:
    matching, before = _matching(document), document.network

    def work(progress: Progress) -> Fit:
        return fit_tables(matching.applied_to(before).nodes, matching.cases(), prior, progress, watch)

    def finish(fit: Fit) -> None:
        if _take(document, before, "Learn tables", lambda network: replace(network, nodes=fit.nodes), failed):
            done(fit)

    document.jobs.submit(LANE, work, finish, failed, "Learning the tables")


def learn_arcs(
    document: Document, recipe: Recipe, done: Callable[[Structure], object], failed: Failed
) -> None:
    matching, before = _matching(document), document.network

    def work(progress: Progress) -> tuple[Structure, dict[Id, Point]]:
        found = learn_structure(matching.applied_to(before).nodes, matching.cases(), recipe, progress)
        poll = partial(held_at(progress, 1.0), 0.0)
        return found, arrangement.layered_positions(replace(before, nodes=found.fit.nodes), poll)

    def finish(result: tuple[Structure, dict[Id, Point]]) -> None:
        found, positions = result

        def edit(network: Network) -> Network:
            return appearance.place(
                replace(network, nodes=found.fit.nodes, undirected=found.undirected), positions
            )

        if _take(document, before, "Learn structure", edit, failed, Reshaping()):
            document.data.search = recipe, found.fit.nodes.dag
            done(found)

    def give_up(error: BayesError) -> None:
        failed(error)
        document.marked.emit()

    document.jobs.submit(LANE, work, finish, give_up, "Learning the structure")
    document.marked.emit()  # an empty canvas says that it is waiting


def _matching(document: Document) -> Matching:
    assert document.data.matching
    return document.data.matching


def _take(
    document: Document,
    before: Network,
    label: str,
    edit: Callable[[Network], Network],
    failed: Failed,
    gesture: Hashable = None,
) -> bool:
    if document.network.nodes is not before.nodes:
        failed(BayesError("The network was edited meanwhile, so the result was not used. Learn again."))
        return False
    document.data.has_taught = True
    return document.apply(
        label,
        lambda network: arrangement.fully_placed(edit(_matching(document).applied_to(network))),
        gesture,
        report=failed,
    )
