"""What a network remembers of its learning, so that the same can be done again on other rows."""

from collections.abc import Callable, Collection
from dataclasses import replace

from bayesgui.cases.cases import Cases
from bayesgui.cases.matching import Matching
from bayesgui.cases.records import Records
from bayesgui.learning.quantities.fitting import fit_network
from bayesgui.learning.structure.bootstrap import Resampling
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.methods import CLASSIFIERS, LearnedStructure, Method, Recipe, learn_structure
from bayesgui.learning.tables import Basis, Fit, Prior
from bayesgui.learning.time.fitting import fit_series
from bayesgui.learning.time.structure import as_pairs, learn_series_structure
from bayesgui.model import Id, Network, Nodes
from bayesgui.model.blanks import with_tables
from bayesgui.model.provenance import Search, Source
from bayesgui.progress import Progress

_SETTINGS = ("most_parents", "restarts", "sample_size", "alpha")


def with_source(network: Network, records: Records, prior: Prior, recipe: Recipe | None = None) -> Network:
    """Return the network remembering that it has learned from this file: its arcs too, given a recipe."""
    earlier = network.provenance.source
    search = network.provenance.search
    gave_arcs = recipe is not None or bool(earlier and earlier.path == records.path and earlier.gave_arcs)
    source = Source(records.path, records.reading, gave_arcs, (prior.basis.value, prior.weight))
    if recipe:
        knowledge = recipe.knowledge
        search = Search(
            frozenset(network.nodes.dag.arcs()),
            recipe.method.value,
            recipe.target,
            {name: getattr(recipe, name) for name in _SETTINGS},
            frozenset(knowledge.required),
            frozenset(knowledge.forbidden),
            knowledge.tiers,
        )
    return replace(network, provenance=replace(network.provenance, source=source, search=search))


def last_prior(network: Network) -> Prior | None:
    """Return the prior that the tables were last learned with, if they were."""
    source = network.provenance.source
    if source is None or not source.prior:
        return None
    basis, weight = source.prior
    return Prior(Basis(basis), weight)


def last_knowledge(network: Network) -> Knowledge:
    """Return the rules and tiers that the arcs were last learned with."""
    search = network.provenance.search
    if search is None:
        return Knowledge()
    return Knowledge(search.required, search.forbidden, search.tiers).among(network.nodes)


def has_learned_arcs(network: Network) -> bool:
    """Return True if a search found the network's arcs.

    Files of earlier formats kept no recipe, but only a search marks arcs as undirected.
    Arcs are not learned beside quantities, so there they count as drawn.
    """
    if network.nodes.is_hybrid:
        return False
    return network.provenance.search is not None or bool(network.undirected)


def last_recipe(network: Network, with_columns: Collection[Id]) -> Recipe:
    """Return how to learn the arcs again. What the user has changed since the last search stays so."""
    search = network.provenance.search
    default = Recipe()
    if search is None:
        return default
    learnable = set(network.nodes.chances).intersection(with_columns)
    method = Method(search.method)
    if method in CLASSIFIERS and search.target not in learnable:
        method = default.method
    settings = {}
    for name, value in search.settings.items():
        if name in _SETTINGS:
            # A whole number may have been saved as a float.
            setting_type = type(getattr(default, name))
            settings[name] = setting_type(value)
    return Recipe(method, _knowledge_with_edits(network, search, learnable), search.target, **settings)


def _knowledge_with_edits(network: Network, search: Search, learnable: set[Id]) -> Knowledge:
    """Return the last search's rules, with the arcs added since required and those removed forbidden."""
    present = set(network.nodes.dag.arcs())
    rules = last_knowledge(network)
    removed = search.found - present
    # An arc that was only turned round was still found in the cases, so it is not required.
    turned = {(head, tail) for tail, head in removed} & present
    added = present - search.found - turned
    forbidden = {*rules.forbidden, *removed, *((head, tail) for tail, head in removed)} - present
    required = {arc for arc in {*rules.required, *added} & present if all(key in learnable for key in arc)}
    tiers = rules.tiers
    if any(tiers[tail] > tiers[head] for tail, head in added | turned if tail in tiers and head in tiers):
        tiers = {}  # The user has drawn an arc against them.
    return Knowledge(required, forbidden, tiers).among(network.nodes)


def fit_matching(
    network: Network,
    matching: Matching,
    prior: Prior,
    progress: Progress,
    watch: Callable[[float], object] = float,
) -> Fit:
    """Learn the numbers of a network that has the matching's nodes: from series, if it has time."""
    nodes = with_tables(network.nodes)
    if nodes.has_time:
        return fit_series(nodes, matching.series(nodes), prior, progress, watch)
    return fit_network(nodes, matching.cases(), prior, progress, watch)


def structure_from(
    network: Network, matching: Matching, recipe: Recipe, prior: Prior, progress: Progress
) -> LearnedStructure:
    """Learn the arcs and tables of a network that has the matching's nodes: from series, if it has time."""
    nodes = with_tables(network.nodes)
    if nodes.has_time:
        return learn_series_structure(nodes, matching.series(nodes), recipe, progress, prior)
    return learn_structure(nodes, matching.cases(), recipe, progress, prior)


def resampling_of(network: Network, matching: Matching) -> Resampling:
    """Prepare to learn the arcs of a network that has the matching's nodes from resamples of its cases.

    The rules are those of the last search. Later edits do not count, so that the resamples can judge them.
    """
    nodes = with_tables(network.nodes)
    with_columns = [use.node.id for use in matching.uses if use.node]
    recipe = replace(last_recipe(network, with_columns), knowledge=last_knowledge(network))
    if nodes.has_time:
        return Resampling.of(*as_pairs(nodes, matching.series(nodes).telling(), recipe))
    return Resampling.of(nodes, matching.cases(), recipe)


def relearned(network: Network, cases: Cases, progress: Progress) -> Nodes:
    """Return the nodes as these cases alone teach them: the tables, and any arcs that were learned."""
    # The present tables are no fair prior, since they may have seen the cases that are held out.
    prior = Prior()
    nodes = with_tables(network.nodes)
    if has_learned_arcs(network):
        recipe = last_recipe(network, list(filter(cases.tells_of, nodes)))
        return learn_structure(nodes, cases, recipe, progress, prior).fit.nodes
    return fit_network(nodes, cases, prior, progress).nodes
