"""A network under one set of findings as two plain networks, on the grids that its beliefs came from.

The second has every other edge of the first, so a question that is put to both gets an answer with an error.
`discretised` serves where the findings have to vary, and is less precise.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from bayesgui.formulas.evaluation import evaluate
from bayesgui.formulas.tree import Expression, Input, is_random
from bayesgui.inference.quantities.compiler import compiled
from bayesgui.inference.quantities.extrapolation import extrapolated
from bayesgui.inference.quantities.grid import Grid
from bayesgui.inference.quantities.program import Program, Step
from bayesgui.inference.quantities.rounds import Round, Rounds
from bayesgui.inference.quantities.solution import BeyondIntervals, Impossible, Solution
from bayesgui.inference.quantities.tables import StepTable, TooWide
from bayesgui.inference.quantities.undefined import check_defined
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Finding, Floats, Id, Node, Nodes, Table
from bayesgui.model.blanks import as_even_root
from bayesgui.model.evidence import intervened, known_states
from bayesgui.model.node import new_id
from bayesgui.progress import Progress

CELLS = 64
# Grids are made smaller if one round on them would take more seconds than this.
_PATIENT = 1.0
# Smaller entries count as 0. Their products would underflow, and force the contraction into logarithms.
_NEGLIGIBLE = 1e-70
_RARE = 2e-3


@dataclass(frozen=True)
class Frozen:
    """Plain nodes, whose `evidence` stands for the findings.

    Every node keeps its id, and a quantity has the cells of its grid as its states. The node in `intervals`
    has its own intervals, and is the parent of its children's tables. The other hidden nodes are steps.
    """

    nodes: Nodes
    evidence: Evidence
    grids: Mapping[Id, Grid]
    intervals: Mapping[Id, Id]
    steps: Mapping[Id, tuple[Step, Mapping[int, Grid]]]  # Each comes with the grids of its inputs.

    def means(self, key: Id) -> Floats:
        """Return the mean of a quantity that has no finding at or below it, for each row of its table.

        Where it can, it works the formula out, which spares the error of the quantity's own grid.
        """
        means = np.asarray(self.nodes[key].table.probabilities @ self.grids[key].middles)
        if key not in self.steps:
            return means
        step, grids = self.steps[key]
        if any(map(is_random, step.cases)):
            return means
        by_case = {case: _averaged(case, grids) for case in dict.fromkeys(step.cases)}
        exact = np.reshape([by_case[case] for case in step.cases], means.shape)
        # A step that rounds its formula gives other values than the formula does.
        is_rounded = step.is_whole and bool((abs(exact - means) > 1e-9).any())
        return means if is_rounded else np.where(np.isfinite(exact), exact, means)


def _averaged(expression: Expression, grids: Mapping[int, Grid]) -> Floats:
    """Return an expression's mean in each combination of cells, by Gauss's rule with two points a cell."""
    total = np.zeros([len(grid) for grid in grids.values()])
    for signs in product((-1, 1), repeat=len(grids)):
        points = (
            grid.middles + sign * np.sqrt(grid.variances)
            for grid, sign in zip(grids.values(), signs, strict=True)
        )
        values: dict[Expression, Floats] = dict(zip(map(Input, grids), np.ix_(*points), strict=True))
        total += evaluate(expression, values.__getitem__)
    return np.asarray(total / 2 ** len(grids))


class Freezer:
    """Fits grids to the findings. Decisions without one are made blindly. Raises Impossible or OutOfReach."""

    def __init__(
        self,
        nodes: Nodes,
        evidence: Evidence,
        progress: Progress,
        cells: int = CELLS,
        aim: Evidence | None = None,
    ) -> None:
        """The findings in `aim` only draw the grids their way. They must rule no state out."""
        self._nodes = nodes
        self._evidence = evidence
        self._progress = progress
        self._variables = Variables(nodes)
        check_defined(nodes, self._variables, evidence)
        self._rounds = Rounds(compiled(nodes, self._variables, {**evidence, **(aim or {})}))
        self._cells = cells if self._rounds.cost(cells) < _PATIENT else cells // 2
        if self._rounds.cost(self._cells) > 3 * _PATIENT:
            raise TooWide
        self._settled = self._rounds.settled(max(self._cells // 2, 24), progress)
        self._fine = self._rounds.finer(self._settled, self._cells, progress)

    def pin(self, values: Mapping[Id, Sequence[float]]) -> None:
        """Give these quantities' grids an edge at each of these values."""
        program = self._rounds.program
        pins = {variable: list(limits) for variable, limits in program.pins.items()}
        for key, limits in values.items():
            pins.setdefault(program.variables_of[key], []).extend(limits)
        self._rounds = Rounds(replace(program, pins=pins))
        self._fine = self._rounds.finer(self._settled, self._cells, self._progress)
        vars(self).pop("_coarse", None)

    def cost(self, cells: int) -> float:
        """Return about how many seconds one round would take, with this many cells in each grid."""
        return self._rounds.cost(cells)

    @cached_property
    def _coarse(self) -> Round:
        return self._rounds.coarser(self._fine, self._progress)

    def fine(self) -> Frozen:
        return self._frozen(self._fine)

    def coarse(self) -> Frozen:
        return self._frozen(self._coarse)

    def solution(self) -> Solution:
        """Return the beliefs that the two sets of grids point to."""
        return extrapolated(self._nodes, self._rounds, self._fine, self._coarse)

    def _frozen(self, solved: Round) -> Frozen:
        with np.errstate(all="ignore"):
            return _Builder(self._nodes, self._evidence, self._rounds.program, solved.grids).frozen()


def twins_about(
    nodes: Nodes, evidence: Evidence, beliefs: Mapping[Id, Floats], others: Iterable[Id], progress: Progress
) -> tuple[Frozen, Frozen]:
    """Return what bears on the nodes with these beliefs and on the others: on fine grids, and on coarse.

    The findings must be possible. Raises OutOfReach if grids do not serve.
    """
    needed = bearing_on(nodes, evidence, [*beliefs, *others])
    try:
        freezer = Freezer(needed, evidence, progress, aim=_aim_at_rarest(nodes, evidence, beliefs))
        return freezer.fine(), freezer.coarse()
    except Impossible:
        raise BeyondIntervals from None


def _aim_at_rarest(nodes: Nodes, evidence: Evidence, beliefs: Mapping[Id, Floats]) -> Evidence:
    """Return a likelihood that makes the rarest of these beliefs' states common, if any is rare.

    Grids that are aimed so cover both the tail in which that state holds, and the other cases.
    """
    open_keys = beliefs.keys() - intervened(evidence) - known_states(evidence).keys()
    rarities = {key: beliefs[key][beliefs[key] > 0].min() for key in open_keys if not nodes[key].is_quantity}
    rare = [key for key in rarities if rarities[key] < _RARE]
    if not rare:
        return {}
    key = min(rare, key=lambda key: (rarities[key], key))
    weights = np.where(beliefs[key] == rarities[key], 1.0, rarities[key])
    if key in evidence:
        weights = weights * evidence[key].weights
    return {key: Finding.likelihood(nodes[key], weights)}


def bearing_on(nodes: Nodes, evidence: Evidence, keys: Iterable[Id]) -> Nodes:
    """Return these nodes, those that are observed or kept within a range, and all their ancestors."""
    needed = nodes.dag.ancestors([*keys, *evidence, *nodes.limited])
    return nodes.rebuilt(node for node in nodes.values() if node.id in needed)


class _Builder:
    """Makes a plain node for each variable of a program."""

    def __init__(self, nodes: Nodes, evidence: Evidence, program: Program, grids: Mapping[int, Grid]) -> None:
        self._nodes = nodes
        self._program = program
        self._grids = grids
        self._evidence = {key: finding for key, finding in evidence.items() if not nodes[key].is_quantity}
        self._ids, self._intervals = program.node_ids(nodes)
        self._plain: dict[Id, Node] = {}

    def frozen(self) -> Frozen:
        program = self._program
        grids = program.grids_by_node(self._grids)
        for key, node in self._nodes.items():
            if node.is_quantity:
                self._add_quantity(node, len(grids[key]))
            elif node.definition.has_table:
                parents = tuple(self._intervals.get(parent, parent) for parent in node.parents)
                self._plain[key] = replace(node, parents=parents, definition=node.table)
            else:
                # Unless it is forced, a step replaces this.
                self._plain[key] = as_even_root(node)
        for step in program.steps:
            self._add_step(step)
        plain = Nodes(self._plain.values(), **self._nodes.decision_rules)
        steps = {
            self._ids[step.variable]: (step, {variable: self._grids[variable] for variable in step.inputs})
            for step in program.steps
        }
        return Frozen(plain, self._evidence, grids, self._intervals, steps)

    def _add_quantity(self, node: Node, cell_count: int) -> None:
        """Add a quantity and its intervals, with stand-ins for the tables that steps will give them."""
        self._put(self._intervals[node.id], node, (), np.ones(len(node.states)) / len(node.states))
        variable = self._program.variables_of.get(node.id)
        if variable is None or self._ids[variable] == node.id:
            self._put(node.id, node, (), np.ones(cell_count) / cell_count)
        else:
            # Its formula is just the name of another quantity.
            self._put(node.id, node, (self._ids[variable],), np.eye(cell_count))

    def _add_step(self, step: Step) -> None:
        key = self._ids[step.variable]
        owner = self._nodes[step.node]
        parents = tuple(self._ids[variable] for variable in step.family[:-1])
        table = StepTable(step, self._program.sizes, self._grids)
        if step.observed is not None:
            likelihood, _ = table.likelihood()
            self._weigh(owner, parents, likelihood[..., 0])
        elif step.bands:
            self._put(key, owner, parents, table.in_bands())
        elif step.variable not in self._program.informed:
            self._put(key, owner, parents, table.on(self._grids[step.variable], keeps_all=True))
        else:
            grid = self._grids[step.variable]
            low, high = self._program.ranges.get(step.variable, (-np.inf, np.inf))
            chances = table.on(grid, keeps_all=False) * ((grid.middles > low) & (grid.middles <= high))
            totals = chances.sum(axis=-1, keepdims=True)
            self._put(key, owner, parents, np.where(totals > 0, chances / totals, 1 / len(grid)))
            # What falls beyond the grid does not fit the findings.
            self._weigh(owner, parents, totals[..., 0])

    def _weigh(self, owner: Node, parents: tuple[Id, ...], likelihood: Floats) -> None:
        """Add an observed node that gives the states of these parents this likelihood."""
        if parents:
            key = new_id()
            scaled = likelihood / likelihood.max()
            self._put(key, owner, parents, np.stack([scaled, 1 - scaled], axis=-1))
            self._evidence[key] = Finding.of_state(self._plain[key], 0)

    def _put(self, key: Id, owner: Node, parents: tuple[Id, ...], chances: Floats) -> None:
        table = Table(np.where(chances > _NEGLIGIBLE, chances.clip(max=1), 0.0))
        if key == owner.id and not owner.is_quantity:
            self._plain[key] = replace(owner, parents=parents, definition=table)
            return
        name = owner.name if key == owner.id else f"{owner.name} (step {key})"
        states = tuple(map(str, range(table.shape[-1])))
        self._plain[key] = Node(name, states, parents, table, owner.label, id=key)
