"""How a target's probability depends on each table entry.

When one entry moves by d, and the rest of its row in proportion, the target is (p + n d) / (1 + m d).
Two propagations give n and m for every entry at once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bayesgui.analysis.questions.checks import check_unknown
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import part_of
from bayesgui.inference.slopes import table_slopes
from bayesgui.model import Deterministic, Evidence, Finding, Floats, Id, Network, Nodes
from bayesgui.model.cells import cell_formula
from bayesgui.model.edits.numbers import set_rows, with_remainder
from bayesgui.model.tables import rescaled

# A smaller effect than this share of the terms that it was the difference of is rounding.
_NOISE = 1e-11


@dataclass(frozen=True)
class Entry:
    node: Id
    row: int
    state: int
    value: float
    target: float
    n: float
    m: float

    def target_at(self, value: Floats | float) -> Floats:
        """NaN where the evidence would be impossible."""
        return _target(self.target, self.n, self.m, np.asarray(value) - self.value)

    @property
    def derivative(self) -> float:
        return self.n - self.target * self.m

    def formula(self, nodes: Nodes) -> str:
        return cell_formula(nodes, nodes[self.node], self.row, self.state)

    def set_to(self, network: Network, value: float) -> Network:
        row = rescaled(network.nodes[self.node].table.rows[self.row])
        row[self.state] = value
        return set_rows(network, self.node, self.row, with_remainder(row, {self.state}))


@dataclass(frozen=True)
class Swing:
    entry: Entry
    low: float
    high: float


@dataclass(frozen=True)
class Sensitivity:
    """The arrays have one place for each entry that can move the target."""

    node: Id
    state: int
    probability: float
    places: NDArray[np.intp]  # node, row and state
    values: Floats
    n: Floats
    m: Floats

    def entry(self, i: int) -> Entry:
        key, row, state = self.places[i].tolist()
        return Entry(
            key, row, state, float(self.values[i]), self.probability, float(self.n[i]), float(self.m[i])
        )

    def find(self, place: tuple[Id, int, int]) -> Entry | None:
        return next(map(self.entry, np.flatnonzero((self.places == place).all(axis=1)).tolist()), None)

    def tornado(self, spread: float, most: int) -> list[Swing]:
        """Each entry goes both ways by this share of its distance to 0 or 1, whichever is nearer."""
        if not 0 < spread < 1:
            raise BayesError("The spread must lie between 0 and 1.")
        step = spread * np.minimum(self.values, 1 - self.values)
        low, high = (_target(self.probability, self.n, self.m, side * step) for side in (-1, 1))
        width = np.nan_to_num(abs(high - low))
        order = np.argsort(-width, kind="stable")[: min(most, np.count_nonzero(width))].tolist()
        return [
            Swing(self.entry(i), float(self.values[i] - step[i]), float(self.values[i] + step[i]))
            for i in order
        ]

    def changes(self, wanted: float, most: int) -> list[tuple[Entry, float]]:
        """The entries that alone can bring the target to this, with new values; the least change first.

        An entry of 0 or 1 usually states a law, so those come last.
        """
        if not 0 <= wanted <= 1:
            raise BayesError("The wanted probability must lie between 0 and 1.")
        with np.errstate(all="ignore"):
            steps = (wanted - self.probability) / (self.n - wanted * self.m)
            exact = self.values + steps
            new = exact.clip(0, 1)
            works = (abs(new - exact) < 1e-12) & (1 + self.m * steps > 1e-9) & (steps != 0)
        order = np.lexsort((abs(steps), self._certain))
        return [(self.entry(i), float(new[i])) for i in order[works[order]][:most].tolist()]

    @cached_property
    def _certain(self) -> NDArray[np.bool_]:
        return np.asarray((self.values == 0) | (self.values == 1))


def sensitivity(ask: WhatIf, evidence: Evidence, target: Id, state: int) -> Sensitivity:
    nodes, belief = ask.nodes, ask(evidence).of(target)
    check_unknown(ask, evidence, target)
    p, engine = float(belief[state]), ask.engine.decided(evidence, ask.progress)
    # An impossible state has no logarithm, so it is found as what the other states leave.
    weights = np.array(evidence[target].weights if target in evidence else np.ones(len(belief)))
    weights *= (np.arange(len(belief)) == state) == (p > 0)
    whole = table_slopes(engine, evidence, {}, part_of(ask.progress, 0, 2))
    part = table_slopes(
        engine, evidence, {target: Finding.likelihood(nodes[target], weights)}, part_of(ask.progress, 1, 2)
    )
    found = [(np.empty((0, 3), dtype=np.intp), np.empty(0), np.empty(0), np.empty(0))]
    for key in nodes.dag.ancestors([target, *evidence]).intersection(whole):
        table = nodes[key].table
        if isinstance(table, Deterministic) or key in nodes.decisions or table.shape[-1] == 1:
            continue
        values = rescaled(table.rows)
        top = p * part[key] if p else whole[key] - part[key]
        (n, n_size), (m, m_size) = _along_the_row(values, top), _along_the_row(values, whole[key])
        matters = abs(n - p * m) > _NOISE * (n_size + (p or 1) * m_size)
        if table.shape[-1] == 2:  # both entries are one parameter
            matters[:, 1] = False
        rows, states = np.nonzero(matters)
        found.append(
            (
                np.stack([np.full(len(rows), key), rows, states], axis=1),
                values[matters],
                n[matters],
                m[matters],
            )
        )
    places, values, n, m = (np.concatenate(each) for each in zip(*found, strict=True))
    return Sensitivity(target, state, p, places, values, n, m)


def _along_the_row(values: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The derivative in each entry when the others in its row give way, and the size of its two terms."""
    rest = _others(values)
    evenly = _others(slopes) / (values.shape[1] - 1)
    giving_way = np.divide(_others(values * slopes), rest, out=evenly, where=rest > 0)
    return slopes - giving_way, abs(slopes) + abs(giving_way)


def _others(values: Floats) -> Floats:
    """Each row's sum without each entry. Subtracting would lose a small sum beside a large entry."""
    sums = np.zeros(values.shape)
    sums[:, 1:] = values[:, :-1].cumsum(axis=1)
    sums[:, :-1] += values[:, :0:-1].cumsum(axis=1)[:, ::-1]
    return sums


def _target(p: float, n: Floats | float, m: Floats | float, step: Floats) -> Floats:
    evidence = 1 + m * step
    return np.asarray(
        np.divide(p + n * step, evidence, out=np.full(evidence.shape, np.nan), where=evidence > 1e-12).clip(
            0, 1
        )
    )
