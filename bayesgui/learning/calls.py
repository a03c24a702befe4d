"""Learning, testing and predicting by name, for scripts and the command line.

docs/scripts.md describes each.
"""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

from bayesgui.cases.matching import Matching, match
from bayesgui.cases.records import Options, Records, read_records
from bayesgui.cases.writing import Rows
from bayesgui.errors import BayesError
from bayesgui.inference import Engine, Progress, unwatched
from bayesgui.inference.named import NamedFinding, evidence_from
from bayesgui.learning import prediction, validation
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.methods import Method, Recipe, learn_structure
from bayesgui.learning.tables import Basis, Prior, fit_tables
from bayesgui.learning.validation import Verdict
from bayesgui.model import Arc, Network, Nodes
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.wording import counted, listed

Choice = TypeVar("Choice", bound=Enum)


@dataclass(frozen=True, repr=False)
class Data:
    records: Records
    weight: str | None

    def __len__(self) -> int:
        return len(self.records)

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.records.columns]


Source = Data | str | os.PathLike[str]


def read_cases(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    weight: str | None = None,
    blank: Iterable[str] = (),
    network: Network | None = None,
    progress: Progress = unwatched,
) -> Data:
    nodes = network.nodes if network else Nodes()
    return Data(
        read_records(
            Path(path),
            Options(sheet, header, decimal, encoding, (blank,) if isinstance(blank, str) else tuple(blank)),
            nodes,
            progress,
        ),
        weight,
    )


def learn(
    data: Source,
    network: Network | None = None,
    *,
    prior: str = "even",
    prior_weight: float = 1.0,
    progress: Progress = unwatched,
    **structure: Any,
) -> Network:
    """Arcs and tables; or, given a network, just its tables."""
    if network is not None and structure:
        raise BayesError(
            f"With a network only the tables are learned, so “{next(iter(structure))}” has no use."
        )
    belief, matching = Prior(_chosen(Basis, prior, "prior"), prior_weight), _matched(data, network)
    cases = matching.cases()
    if network is None:
        nodes = Nodes(matching.new_nodes)
        found = learn_structure(nodes, cases, _recipe(nodes, **structure), progress, belief)
        network, fit = fully_placed(Network(found.fit.nodes, undirected=found.undirected)), found.fit
    else:
        fit = fit_tables(network.nodes, cases, belief, progress)
    _warn(fit.remarks)
    return replace(network, nodes=fit.nodes)


def predict(network: Network, data: Source, target: str, *, progress: Progress = unwatched) -> Rows:
    node = network.nodes.named(target)
    rows, impossible = prediction.predicted_rows(network.nodes, _matched(data, network), node, progress)
    _warn(
        [f"The network cannot give {counted(impossible, 'row')}, whose predictions are left blank."]
        * bool(impossible)
    )
    return rows


def sample(
    network: Network,
    rows: int,
    *,
    seed: int | None = None,
    evidence: Mapping[str, NamedFinding] | None = None,
    do: Mapping[str, str] | None = None,
    progress: Progress = unwatched,
) -> Rows:
    return prediction.simulated_rows(
        Engine(network), evidence_from(network.nodes, evidence or {}, do or {}), rows, seed, progress
    )


def evaluate(
    network: Network, data: Source, target: str, *, folds: int | None = None, progress: Progress = unwatched
) -> Verdict:
    """The network as it is; or, given `folds`, its arcs with the tables learned anew."""
    node, cases = network.nodes.named(target), _matched(data, network).cases()
    if folds is None:
        return validation.judge_as_is(network.nodes, cases, node, progress)
    return validation.judge_in_folds(
        lambda some, report: fit_tables(network.nodes, some, Prior(), report).nodes,
        cases,
        node,
        folds,
        folds,
        progress,
    )


def _matched(data: Source, network: Network | None) -> Matching:
    data = data if isinstance(data, Data) else read_cases(data, network=network)
    matching = match(data.records, network.nodes if network else Nodes(), data.weight)
    _warn(matching.remarks)
    return matching


def _recipe(
    nodes: Nodes,
    method: str = "bic",
    target: str | None = None,
    required: Iterable[tuple[str, str]] = (),
    forbidden: Iterable[tuple[str, str]] = (),
    tiers: Iterable[Sequence[str]] = (),
    **numbers: Any,
) -> Recipe:
    def arcs(pairs: Iterable[tuple[str, str]]) -> set[Arc]:
        return {(nodes.named(tail).id, nodes.named(head).id) for tail, head in pairs}

    levels = {nodes.named(name).id: tier for tier, names in enumerate(tiers) for name in names}
    key = None if target is None else nodes.named(target).id
    return Recipe(
        _chosen(Method, method, "method"), Knowledge(arcs(required), arcs(forbidden), levels), key, **numbers
    )


def _chosen(kind: type[Choice], name: str, what: str) -> Choice:
    try:
        return kind(name.lower())
    except ValueError:
        raise BayesError(
            f"There is no {what} “{name}”. There are {listed(each.value for each in kind)}."
        ) from None


def _warn(remarks: Iterable[str]) -> None:
    for remark in remarks:
        warnings.warn(remark, stacklevel=4)
