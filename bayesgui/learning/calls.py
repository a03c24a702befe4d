"""Learning, testing and predicting by name, for scripts and the command line.

docs/scripts.md describes each.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import Any, NamedTuple, TypeVar

from bayesgui.cases.case_file import CaseFile, Source, as_case_file, matched, warn_of
from bayesgui.cases.writing import Rows
from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.decisions.strategy import LOCALLY_BEST
from bayesgui.inference.named import NamedFinding, evidence_from
from bayesgui.learning import prediction, validation
from bayesgui.learning.quantities.verdict import QuantityVerdict
from bayesgui.learning.relearning import fit_matching, relearned, resampling_of, structure_from, with_source
from bayesgui.learning.structure.bootstrap import RESAMPLES, check_resamples, supports
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.methods import Method, Recipe
from bayesgui.learning.tables import Basis, Prior
from bayesgui.learning.validation import Verdict
from bayesgui.model import Arc, Network, Nodes
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.edits.write_back import write_back
from bayesgui.progress import Progress, unwatched
from bayesgui.wording import listed

Choice = TypeVar("Choice", bound=Enum)


def learn(
    data: Source,
    network: Network | None = None,
    *,
    prior: str = "even",
    prior_weight: float = 1.0,
    time: str | None = None,
    subject: str | None = None,
    progress: Progress = unwatched,
    **structure: Any,
) -> Network:
    """Learn a network's arcs and tables from the cases. Given a network, learn just its tables.

    `time` and `subject` name the columns by which the rows make up series, as they do in `read_cases`.
    """
    if network is not None and structure:
        raise BayesError(
            f"With a network only the tables are learned, so “{next(iter(structure))}” has no use."
        )
    dirichlet = Prior(_chosen(Basis, prior, "prior"), prior_weight)
    data = as_case_file(data, network)
    named: dict[str, Any] = {
        name: column for name, column in (("time", time), ("subject", subject)) if column is not None
    }
    matching = matched(replace(data, options=replace(data.options, **named)), network)
    if problem := matching.problem():
        raise problem
    if matching.likely_time:
        warn_of(
            [
                "The rows are taken as separate cases. If they follow each other in time, name "
                f"{matching.likely_time} with --time (in Python, the argument time)."
            ]
        )
    matched_network = matching.applied_to(network or Network())
    if network is None:
        recipe = _recipe(matched_network.nodes, **structure)
        found = structure_from(matched_network, matching, recipe, dirichlet, progress)
        fit = found.fit
        learned = fully_placed(
            replace(write_back(matched_network, fit.nodes.values()), undirected=found.undirected),
            fills_window=False,
        )
    else:
        recipe = None
        fit = fit_matching(matched_network, matching, dirichlet, progress)
        learned = write_back(matched_network, fit.nodes.values())
    warn_of(fit.remarks)
    return with_source(learned, matching.records, dirichlet, recipe)


class ArcSupport(NamedTuple):
    """The share of the resamples that link two nodes, and its parts by the direction that they give."""

    parent: str
    child: str
    in_network: bool
    linked: float
    forward: float
    backward: float
    undirected: float


def bootstrap(
    network: Network, data: Source, *, resamples: int = RESAMPLES, progress: Progress = unwatched
) -> list[ArcSupport]:
    """Learn the arcs again from resamples of the cases, and return how often each arc was found.

    The network's arcs come first, the least sure first, and then the likely ones that it lacks.
    """
    check_resamples(resamples)
    matching = matched(data, network)
    if problem := matching.problem():
        raise problem
    network = matching.applied_to(network)
    nodes = network.nodes
    resampling = resampling_of(network, matching)
    graphs = list(resampling.graphs(range(resamples), progress))
    return [
        ArcSupport(
            nodes[arc[0]].name, nodes[arc[1]].name, is_in_network, linked, forward, backward, undirected
        )
        for arc, is_in_network, linked, forward, backward, undirected in supports(
            nodes, resampling.judged_arcs(), graphs
        )
    ]


def predict(network: Network, data: Source, target: str, *, progress: Progress = unwatched) -> Rows:
    """Return the file's rows, each with the target's posterior and likeliest state, or its mean and sd."""
    data = _separate_cases(data, network)
    network = network.flattened
    matching = matched(data, network, network.nodes.named(target))
    nodes = matching.applied_to(network).nodes
    rows, remarks = prediction.predicted_rows(nodes, matching, nodes.named(target), progress)
    warn_of(remarks)
    return rows


def sample(
    network: Network,
    rows: int,
    *,
    seed: int | None = None,
    evidence: Mapping[str, NamedFinding] | None = None,
    do: Mapping[str, NamedFinding] | None = None,
    progress: Progress = unwatched,
) -> Rows:
    """Return so many cases, drawn from the network given these findings and interventions.

    For a time model, `rows` is the number of subjects, each of which has a row for every step.
    """
    findings = evidence_from(network.flat.nodes, evidence or {}, do or {})
    engine = Engine(network)
    drawn = prediction.simulated_rows(engine, findings, rows, seed, progress)
    if engine.nodes.limited_memory and engine.infer(findings).locally_best:
        warnings.warn(LOCALLY_BEST, stacklevel=2)
    return drawn


def evaluate(
    network: Network, data: Source, target: str, *, folds: int | None = None, progress: Progress = unwatched
) -> Verdict | QuantityVerdict:
    """Test how well the network predicts the target in these cases.

    Given `folds`, cross-validate: all that the network learned is learned anew for each fold.
    """
    data = _separate_cases(data, network)
    if folds is None:
        network = network.flattened
    elif network.nodes.has_time:
        raise BayesError("A time model cannot be cross-validated. Test it as it is, without folds.")
    matching = matched(data, network)
    network = matching.applied_to(network)
    cases = matching.cases()
    node = network.nodes.named(target)
    if folds is None:
        return validation.judge_as_is(network.nodes, cases, node, progress)
    return validation.judge_in_folds(partial(relearned, network), cases, node, folds, folds, progress)


def _separate_cases(data: Source, network: Network) -> CaseFile:
    """Read cases to test or predict. For a time model a row must be a whole series, with columns like X_1."""
    data = as_case_file(data, network)
    if network.nodes.has_time:
        copies = network.flat.nodes.by_name
        if not any(name in copies and name not in network.nodes.by_name for name in data.columns):
            raise BayesError(prediction.NOT_FOR_SERIES)
    return data


def _recipe(
    nodes: Nodes,
    method: str = "bic",
    target: str | None = None,
    required: Iterable[tuple[str, str]] = (),
    forbidden: Iterable[tuple[str, str]] = (),
    tiers: Iterable[Sequence[str]] = (),
    **numbers: Any,
) -> Recipe:
    """Build a recipe from a script's arguments, which give nodes by name."""

    def arcs(pairs: Iterable[tuple[str, str]]) -> set[Arc]:
        return {(nodes.named(tail).id, nodes.named(head).id) for tail, head in pairs}

    tier_of = {nodes.named(name).id: tier for tier, names in enumerate(tiers) for name in names}
    target_id = None if target is None else nodes.named(target).id
    return Recipe(
        _chosen(Method, method, "method"),
        Knowledge(arcs(required), arcs(forbidden), tier_of),
        target_id,
        **numbers,
    )


def _chosen(kind: type[Choice], name: str, what: str) -> Choice:
    """Return the enum's member of this name, or raise a BayesError that lists the choices."""
    try:
        return kind(name.lower())
    except ValueError:
        raise BayesError(
            f"There is no {what} “{name}”. There are {listed(member.value for member in kind)}."
        ) from None
