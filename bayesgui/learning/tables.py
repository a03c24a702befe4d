"""Learning the numbers of a drawn network: by counting, and by EM where cells are blank or nodes are
hidden.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.cases import Cases
from bayesgui.errors import BayesError
from bayesgui.inference import Progress, held_at
from bayesgui.inference.batch import Batch
from bayesgui.inference.variables import Variables
from bayesgui.model import AnyTable, Deterministic, Floats, Id, Kind, Learned, Node, Nodes, NoisyMax
from bayesgui.model.tables import rescaled
from bayesgui.wording import counted, listed

MOST_ROUNDS = 1000
# EM stops when a round gains less than this for each case.
_SETTLED = 1e-7
_STARTS, _TRIAL_ROUNDS = 5, 15

Numbers = dict[Id, Floats]  # in the shape of each table's rows


class Basis(Enum):
    EVEN = "even"
    PRESENT = "present"
    NONE = "none"


@dataclass(frozen=True)
class Prior:
    """A Dirichlet worth `weight` cases in each row.

    As the basis, a row that was learned weighs what it has seen.
    """

    basis: Basis = Basis.EVEN
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not 0 <= self.weight <= 1e12:
            raise BayesError("The prior's weight is a number of cases, from 0 to 1e12.")

    def counts(self, table: AnyTable) -> Floats:
        if self.basis is not Basis.PRESENT:
            return np.full(table.rows.shape, self.weight / table.shape[-1] * (self.basis is Basis.EVEN))
        seen = table.cases + table.priors if isinstance(table, Learned) else np.zeros(len(table.rows))
        return np.asarray(rescaled(table.rows) * np.where(seen > 0, seen, self.weight)[:, None])


@dataclass(frozen=True)
class Fit:
    nodes: Nodes
    log_likelihood: float
    history: list[float] = field(default_factory=list)  # the same before each round of EM
    remarks: list[str] = field(default_factory=list)


def fit_tables(
    nodes: Nodes,
    cases: Cases,
    prior: Prior,
    progress: Progress,
    watch: Callable[[float], object] = float,
    most_rounds: int = MOST_ROUNDS,
) -> Fit:
    """`watch` is told the log-likelihood of each round of EM. Deterministic tables are laws, and stay."""
    cases = cases.of(key for key in nodes if key in cases.columns and cases.columns[key].max(initial=-1) >= 0)
    informed = nodes.dag.ancestors(cases.columns)
    chances = [node for node in nodes.values() if node.kind is Kind.CHANCE]
    learners = [node for node in chances if node.id in informed and not isinstance(node.table, Deterministic)]
    complete = set(filter(cases.is_complete, cases.columns))
    plain = [
        node
        for node in learners
        if complete >= {node.id, *node.parents} and not isinstance(node.table, NoisyMax)
    ]
    priors, counts = {node.id: prior.counts(node.table) for node in learners}, {}
    for turn, node in enumerate(plain):
        progress(0.1 * turn / len(plain))
        counts[node.id] = _counted(node, cases)
    fixed = math.fsum(_log_likelihood(counts[key], rescaled(counts[key] + priors[key])) for key in counts)
    history, remarks = list[float](), []

    def note(likelihood: float) -> None:
        history.append(likelihood + fixed)
        watch(history[-1])

    if len(plain) < len(informed):
        em = _Em(
            nodes,
            cases,
            {key: each for key, each in priors.items() if key not in counts},
            counts.keys(),
            progress,
        )
        counts |= em.run(most_rounds, note)
        remarks += em.remarks(len(history) == most_rounds)
    fitted = nodes.updated(*(_with_counts(node, counts[node.id], priors[node.id]) for node in learners))
    for text, names in (
        (
            "No column tells anything about these, so their tables stay",
            (node for node in chances if node.id not in informed),
        ),
        (
            "Deterministic tables stay as they are",
            (node for node in chances if isinstance(node.table, Deterministic)),
        ),
        (
            "These are hidden, so which state is which is arbitrary",
            (node for node in learners if node.id not in cases.columns),
        ),
        (
            "Rows that no case reaches are marked for review",
            (node for node in learners if len(fitted[node.id].table.review_rows)),
        ),
    ):
        if labels := listed(node.label for node in names):
            remarks.append(f"{text}: {labels}.")
    searched = len(plain) < len(learners)
    return Fit(fitted, history[-1] if history else fixed, history if searched else [], remarks)


def _counted(node: Node, cases: Cases) -> Floats:
    return cases.counts([*node.parents, node.id], node.table.shape).reshape(node.table.rows.shape)


def _log_likelihood(counts: Floats, rows: Floats) -> float:
    return float(counts[counts > 0] @ np.log(np.maximum(rows[counts > 0], 1e-300)))


def _with_counts(node: Node, counts: Floats, prior: Floats) -> Node:
    table, rows, unseen = node.table, rescaled(counts + prior), counts.sum(axis=1) < 1e-9
    if isinstance(table, NoisyMax):
        return replace(
            node, table=table.with_numbers(np.where(_silent(table), table.rows, rows), table.review & unseen)
        )
    # A row that no case reaches is only as good as its prior.
    invented = (np.ptp(prior, axis=1) == 0) & ~np.isclose(rescaled(table.rows), rows).all(axis=1)
    review = unseen & (table.review.ravel() | invented | (np.ptp(rows, axis=1) == 0)) & (table.shape[-1] > 1)
    experience = np.stack([counts.sum(axis=1), prior.sum(axis=1)], axis=1)
    return replace(
        node, table=Learned(rows.reshape(table.shape), experience, review.reshape(table.shape[:-1]))
    )


def _silent(table: AnyTable) -> NDArray[np.bool_]:
    """The rows of a noisy-MAX that say that a cause is absent.

    Those stay, unless the whole parent is still idle.
    """
    silent = np.zeros((len(table.rows), 1), bool)
    if isinstance(table, NoisyMax):
        silent[:-1, 0] = rescaled(table.rows)[:-1, table.strengths[-1]] == 1
        for axis in table.idle_axes:
            silent[table.starts[axis] : table.starts[axis + 1] - 1] = False
    return silent


class _Em:
    """A table entry times the slope of the log-likelihood in it is the count that it is expected to have."""

    def __init__(
        self, nodes: Nodes, cases: Cases, priors: Numbers, spared: Iterable[Id], progress: Progress
    ) -> None:
        self._nodes, self._priors, self._progress = nodes, priors, progress
        variables, spared = Variables(nodes), set(spared)
        rest = nodes.dag.ancestors(cases.columns) - spared
        self._cases = cases.of(
            {each for key in rest for each in (key, *nodes[key].parents)}.intersection(nodes)
        ).distinct()[0]
        columns = {variables.numbers[key]: states for key, states in self._cases.columns.items()}
        left_out = {variables.numbers[key] for key in spared}
        self._batch = Batch(variables, columns, len(self._cases), spared=left_out)
        self._impossible = 0.0

    def run(self, most_rounds: int, watch: Callable[[float], object]) -> Numbers:
        rows, best = self._start(), -math.inf
        for turn in range(most_rounds):
            counts, likelihood = self._expected(rows, held_at(self._progress, 0.2 + 0.8 * turn / (turn + 30)))
            watch(likelihood)
            aim = likelihood + math.fsum(_log_likelihood(self._priors[key], rows[key]) for key in rows)
            if not rows or aim - best < _SETTLED * self._cases.total:
                break
            rows, best = self._maximised(counts), aim
        return counts

    def remarks(self, unfinished: bool) -> list[str]:
        contradicting = f"{counted(round(self._impossible), 'case')} cannot happen by the tables that stay"
        return [f"{contradicting}. They are left out of EM."] * bool(self._impossible) + [
            "EM was still gaining at its last round."
        ] * unfinished

    def _start(self) -> Numbers:
        """With hidden nodes there are many peaks, so the best of a few short climbs goes on."""
        rng, nodes, columns = np.random.default_rng(0), self._nodes, self._cases.columns
        seen = {
            key: rescaled(_counted(nodes[key], self._cases) + prior + 0.5)
            for key, prior in self._priors.items()
            if columns.keys() >= {key, *nodes[key].parents} and not isinstance(nodes[key].table, NoisyMax)
        }
        unseen = {key: rescaled(nodes[key].table.rows) for key in self._priors if key not in seen}
        if not unseen:
            return seen
        trials = []
        for turn in range(_STARTS):
            blur = 0.8 if turn else 0.02  # the first keeps the user's meaning of the hidden states
            rows = seen | {
                key: (1 - blur) * each + blur * rng.dirichlet(np.ones(each.shape[1]), len(each))
                for key, each in unseen.items()
            }
            rows = self._maximised(rows, with_prior=False)
            for _ in range(_TRIAL_ROUNDS):
                counts, likelihood = self._expected(rows, held_at(self._progress, 0.1 + 0.1 * turn / _STARTS))
                rows = self._maximised(counts)
            aim = likelihood + math.fsum(_log_likelihood(self._priors[key], rows[key]) for key in rows)
            trials.append((aim + (turn == 0) * 1e-3 * self._cases.total, -turn, rows))
        return max(trials, key=lambda trial: trial[:2])[2]

    def _expected(self, rows: Mapping[Id, Floats], progress: Progress) -> tuple[Numbers, float]:
        def renewed(node: Node) -> Node:
            return replace(
                node,
                table=node.table.with_numbers(
                    rows[node.id].reshape(node.table.values.shape), node.table.review
                ),
            )

        variables, weights = (
            Variables(self._nodes.updated(*(renewed(self._nodes[key]) for key in rows))),
            self._cases.weights,
        )
        logarithms, slopes = self._batch.slopes(variables.tables, weights, progress)
        possible = logarithms > -math.inf
        self._impossible = float(weights[~possible].sum())
        return {key: each * variables.by_row(key, slopes) for key, each in rows.items()}, float(
            weights[possible] @ logarithms[possible]
        )

    def _maximised(self, counts: Numbers, with_prior: bool = True) -> Numbers:
        tables = {key: self._nodes[key].table for key in counts}
        return {
            key: rescaled(
                np.where(_silent(tables[key]), tables[key].rows, each + self._priors[key] * with_prior)
            )
            for key, each in counts.items()
        }
