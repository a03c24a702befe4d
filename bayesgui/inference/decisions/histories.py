"""Solving many variants of a diagram as one decision tree.

A history is a state of each open decision, and of each node that one needs to see. One contraction gives
every history's probability and utility in every variant. The tree is then rolled back from its leaves, with
a sum at each node that is seen and a maximum at each decision.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesgui.inference.contraction.arithmetic import PLAIN, Arithmetic
from bayesgui.inference.contraction.factors import factor_of
from bayesgui.inference.contraction.pieces import Piece, TooLarge, aligned, ancestors, plan_for
from bayesgui.inference.contraction.run import Contraction
from bayesgui.inference.decisions.slicing import known_variables, sliced
from bayesgui.inference.decisions.strategy import Policy
from bayesgui.inference.triangulation import Scope
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats, Id, Nodes
from bayesgui.progress import Progress, unwatched

# There may be this many histories, or else this many times as many as the largest policy has cells.
_FEW_HISTORIES = 20_000
_MOST_PER_CELL = 10
_MOST_WORK = 5_000_000
# Utilities have signs, so the totals stay as they are. Underflow is looked for only with the present numbers.
_CHECKED = replace(PLAIN, logarithm=np.asarray)
_UNCHECKED = replace(_CHECKED, guard=partial(np.errstate, under="ignore"))
_LEAST_CHANCE = 1e-150
# The utilities' sizes, in risk tolerances, must add up to within this range, and in a variant to the last.
_LEAST_RISK = 1e-3
_MOST_RISK = 25
_MOST_VARIED_RISK = 300


class Fork(NamedTuple):
    """One decision in all its situations. The last axis is for the variants.

    `chances` has an axis for each node that the policy is given, and is in proportion to their probability.
    `gains` has one for the options before those: each one's expected total utility, times that chance.
    With a risk tolerance, it is the exponential utility.
    """

    chances: Floats
    gains: Floats


class RolledBack(NamedTuple):
    """What each variant is worth at best, which is NaN if it is impossible, and its decisions."""

    totals: Floats
    forks: dict[Id, Fork]


def histories_of(nodes: Nodes, evidence: Evidence, policies: Mapping[Id, Policy]) -> "Histories | None":
    """Return a diagram's histories, or None if it is no decision tree, or if the tree would be too large.

    The nodes all have tables, and the utilities simply add up. The policies say what each decision needs.
    """
    if nodes.limited_memory or policies.keys() & evidence.keys():
        return None
    if nodes.risk_tolerance is not None and not _LEAST_RISK < _risk(nodes, {}) < _MOST_RISK:
        return None
    given = {key: policies[key].given for key in nodes.decision_order if key in policies}
    largest = max((policy.choices.size for policy in policies.values()), default=1)
    count = math.prod(len(nodes[key].states) for key in _in_order(given))
    if count > max(_FEW_HISTORIES, _MOST_PER_CELL * largest):
        return None
    try:
        return Histories(nodes, evidence, given)
    except (TooLarge, FloatingPointError):
        return None


class Histories:
    """The decision tree of one diagram under one set of findings.

    `work` is the number of cells that one variant costs. `stakes` is the tree with every utility counted as
    a gain, which says how large the rounding errors can be.
    """

    def __init__(self, nodes: Nodes, evidence: Evidence, given: Mapping[Id, tuple[Id, ...]]) -> None:
        self._nodes = nodes
        self._tolerance = nodes.risk_tolerance
        self._given = given
        self._leaves_first = _in_order(given)[::-1]
        variables = Variables(nodes)
        self._numbers = variables.numbers
        self._findings = variables.numbered(evidence)
        self._known = known_variables(variables, evidence)
        # A chain of tallies follows the variables. Each says whether one of the utilities so far was picked.
        first_tally = len(variables.sizes)
        self._tallies = {key: tally for tally, key in enumerate(nodes.utilities, first_tally)}
        self._sizes = variables.sizes + [2] * (len(nodes.utilities) + 1)
        self._variant = len(self._sizes)
        self._kept = (self._variant - 1, *self._numbered(self._leaves_first), self._variant)

        wanted = [*self._leaves_first, *(parent for key in nodes.utilities for parent in nodes[key].parents)]
        self._pieces = {
            variable: self._chance_piece(variables.families[variable], variables.tables[variable])
            for variable in ancestors(variables.families, [*self._numbered(wanted), *self._findings])
        }
        start = np.array([1.0, 0.0 if self._tolerance is None else -np.sign(self._tolerance)])
        self._pieces[first_tally] = Piece((first_tally,), (start, None))
        for key in nodes.utilities:
            self._pieces[self._numbers[key]] = self._utility_piece(key, nodes[key].table.values)

        scopes = [piece.scope for piece in self._pieces.values()]
        plan = plan_for(scopes, self._sizes, self._kept[:-1], unwatched)
        self.work = plan.intermediate_cells + math.prod(self._sizes[v] for v in self._kept[:-1])
        if self.work > _MOST_WORK:
            raise TooLarge
        sizes = {key: abs(nodes[key].table.values)[None] for key in nodes.utilities}
        leaves = self._leaves(sizes, 1, _CHECKED, unwatched)
        if ((leaves[0] > 0) & (leaves[0] < _LEAST_CHANCE)).any():
            raise FloatingPointError
        self.stakes = self._rolled_back(leaves)

    def solve(self, tables: Mapping[Id, Floats], count: int, progress: Progress) -> RolledBack:
        """Solve variants that differ in these nodes' tables, whose first axis is for the variants.

        Raises TooLarge if they are too many at once, or if their exponential utilities are out of range.
        """
        if self._tolerance is not None and _risk(self._nodes, tables) > _MOST_VARIED_RISK:
            raise TooLarge
        return self._rolled_back(self._leaves(tables, count, _UNCHECKED, progress))

    def worth(self, gains: Floats, chances: Floats) -> Floats:
        """Return the expected utilities, or the certainty equivalents, with NaN for what is impossible."""
        with np.errstate(invalid="ignore", divide="ignore"):
            means = gains / chances
            return means if self._tolerance is None else -self._tolerance * np.log(abs(means))

    def _leaves(
        self, tables: Mapping[Id, Floats], count: int, arithmetic: Arithmetic, progress: Progress
    ) -> Floats:
        """Return two tables over the histories and variants: the probability, and the utility times that."""
        pieces = dict(self._pieces)
        for key, table in tables.items():
            variable = self._numbers[key]
            if key in self._tallies:
                pieces[variable] = self._utility_piece(key, table, (self._variant,))
            elif variable in pieces:
                family = self._numbered([*self._nodes[key].parents, key])
                pieces[variable] = self._chance_piece((self._variant, *family), table)
        sizes = [*self._sizes, count]
        plan = plan_for([scope for scope, _ in pieces.values()], sizes, self._kept, progress, self._variant)
        factors = dict(enumerate(factor for _, factor in pieces.values()))
        totals = Contraction(plan, arithmetic).forwards(factors, progress)
        leaves = np.ones([1] * (len(self._kept) - 1) + [count])
        with arithmetic.guard():
            for tensor, total in sorted(zip(plan.totals, totals, strict=True), key=lambda pair: pair[1].size):
                # With the variants innermost, NumPy's loops are long ones from here on.
                leaves = np.multiply(leaves, aligned(total, plan.scopes[tensor], self._kept), order="C")
        return leaves

    def _rolled_back(self, leaves: Floats) -> RolledBack:
        chances, gains = leaves
        forks = {}
        for place, key in enumerate(self._leaves_first):
            if key in self._given:
                chances = chances[0]  # No option is likelier than another.
                forks[key] = _fork(chances, gains, self._leaves_first[place + 1 :], self._given[key])
                gains = gains.max(axis=0)
            else:
                chances, gains = chances.sum(axis=0), gains.sum(axis=0)
        return RolledBack(self.worth(gains, chances), forks)

    def _numbered(self, keys: list[Id]) -> Scope:
        return tuple(self._numbers[key] for key in keys)

    def _chance_piece(self, scope: Scope, table: Floats) -> Piece:
        """Return the table of a scope's last variable, with its finding."""
        table, weights = factor_of(table, self._findings.get(scope[-1]))
        scope, table = sliced(scope, table if weights is None else table * weights, self._known)
        return Piece(scope, (table, None))

    def _utility_piece(self, key: Id, values: Floats, leading: Scope = ()) -> Piece:
        """Return the factor from one tally to the next. It keeps the state, or else picks this utility.

        With a risk tolerance, the second state gathers the product of the utilities' exponentials instead.
        """
        step = np.zeros((*values.shape[:-1], 2, 2)) + np.eye(2)
        if self._tolerance is None:
            step[..., 0, 1] = values[..., 0]
        else:
            step[..., 1, 1] = np.exp(-values[..., 0] / self._tolerance)
        tally = self._tallies[key]
        scope = (*leading, *self._numbered(list(self._nodes[key].parents)), tally, tally + 1)
        scope, step = sliced(scope, step, self._known)
        return Piece(scope, (step, None))


def _risk(nodes: Nodes, tables: Mapping[Id, Floats]) -> float:
    """Return the greatest size that the total could have with these tables, in risk tolerances."""
    assert nodes.risk_tolerance is not None
    sizes = (abs(tables.get(key, nodes[key].table.values)).max() for key in nodes.utilities)
    return float(sum(sizes)) / abs(nodes.risk_tolerance)


def _in_order(given: Mapping[Id, tuple[Id, ...]]) -> list[Id]:
    """Return the decisions, each after the nodes that it is the first to need."""
    return list(dict.fromkeys(key for decision, seen in given.items() for key in (*seen, decision)))


def _fork(chances: Floats, gains: Floats, earlier: list[Id], given: tuple[Id, ...]) -> Fork:
    """Return a decision's fork from tables over all that comes earlier, of which it needs only some."""
    idle = tuple(axis - len(earlier) - 1 for axis, key in enumerate(earlier) if key not in given)
    if idle:
        chances, gains = chances.sum(axis=idle), gains.sum(axis=idle)
    left = [key for key in earlier if key in given]
    axes = [left.index(key) - len(left) - 1 for key in given]
    return Fork(chances.transpose(*axes, -1), gains.transpose(0, *axes, -1))
