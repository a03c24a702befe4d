"""A network with quantities as a plain one, on grids that stay put, for the analyses that need tables.

These grids suit several sets of findings at once. Those of `frozen` fit just one, and are more precise.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesgui.formulas.functions import are_equal
from bayesgui.formulas.tree import Number
from bayesgui.inference.quantities.compiler import compiled, compiled_for_any
from bayesgui.inference.quantities.grid import Grid, of_atoms
from bayesgui.inference.quantities.program import Program
from bayesgui.inference.quantities.regridding import SHORT_TAILS, Regridder, prior_samples
from bayesgui.inference.quantities.rounds import Rounds
from bayesgui.inference.quantities.solution import Impossible
from bayesgui.inference.quantities.tables import StepTable
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Finding, FindingKind, Floats, Id, Node, Nodes, Table
from bayesgui.model.evidence import intervened
from bayesgui.model.numeric import Spans
from bayesgui.model.ranges import Range
from bayesgui.progress import Progress

# An observed value gets a cell that is this share of the width of the one that it fell in.
_THIN = 1e-5


@dataclass(frozen=True)
class Discretised:
    """Each quantity keeps its id in `nodes`, and has the cells of its grid as its states.

    The other steps of its formula are further nodes, and `owners` says whose each is. One of those, in
    `intervals`, has the quantity's own intervals, and is what tables and decisions have as their parent.
    A constant that no finding changes has been put into the formulas that use it.
    """

    nodes: Nodes
    owners: Mapping[Id, Id]
    intervals: Mapping[Id, Id]
    grids: Mapping[Id, Grid]
    original: Nodes

    def evidence(self, findings: Evidence) -> Evidence:
        """Return findings for these nodes. Values and ranges must be among those that it was made for."""
        translated = {}
        for key in self.grids:
            if key not in findings and any(np.isfinite(self.original[key].kept_within)):
                translated[key] = self._within(key, Range())
        for key, finding in findings.items():
            if finding.between is not None:
                translated[key] = self._within(key, finding.between)
            elif key in self.grids and finding.value is not None:
                grid = self.grids[key]
                cell = int(np.searchsorted(grid.edges[1:-1], finding.value))
                translated[key] = Finding.of_state(self.nodes[key], cell, finding.kind)
            else:
                translated[key] = finding
        return translated

    def _within(self, key: Id, between: Range) -> Finding:
        middles = self.grids[key].middles
        is_kept = np.ones(len(middles), dtype=bool)
        for low, high in (between.limits, Range(*self.original[key].kept_within).limits):
            is_kept &= (middles > low) & (middles <= high)
        return Finding(FindingKind.LIKELIHOOD, tuple(is_kept.astype(float).tolist()))


def discretised(
    nodes: Nodes, evidences: Sequence[Evidence], progress: Progress, cells: int = 40, keeps_tails: bool = True
) -> Discretised:
    """Return the nodes on grids that suit the prior and each of these sets of findings.

    Unless it `keeps_tails`, the cells go where the belief lies, and the far tails count as the end cells.
    Decisions count as made at random. Raises OutOfReach if the tables are too large.
    """

    def suiting(program: Program) -> Mapping[int, Grid]:
        rounds = Rounds(program)
        settled = rounds.settled(cells, progress)
        return (settled if keeps_tails else rounds.finer(settled, cells, progress, SHORT_TAILS)).grids

    variables = Variables(nodes)
    found = {key for evidence in evidences for key in evidence}
    program = compiled_for_any(nodes, variables, found)
    suited = [suiting(replace(program, ranges={}))]
    for evidence in evidences:
        if evidence or program.ranges:
            try:
                suited.append(suiting(_under(program, nodes, variables, evidence)))
            except Impossible:
                continue  # The plain network will find that too, and name the findings.
    with np.errstate(all="ignore"):
        grids, tables = _filled(program, suited, evidences, cells)
    return _as_nodes(nodes, program, grids, tables)


def _under(program: Program, nodes: Nodes, variables: Variables, evidence: Evidence) -> Program:
    """Return the program with findings, and with the same variables."""
    discrete = {key: finding for key, finding in evidence.items() if not nodes[key].is_quantity}
    entered = compiled(nodes, variables, discrete)
    forced_states = {variables.numbers[key] for key in intervened(discrete)}
    steps = {step.variable: step for step in program.steps if step.variable not in forced_states}
    ranges = dict(program.ranges)
    sizes = dict(program.sizes)
    uncertain = dict(program.variables_of)
    for key in evidence.keys() - discrete.keys():
        finding = evidence[key]
        variable = program.variables_of[key]
        if finding.between is not None:
            kept, found = ranges.get(variable, Range().limits), finding.between.limits
            ranges[variable] = max(kept[0], found[0]), min(kept[1], found[1])
            continue
        assert finding.value is not None
        ranges.pop(variable, None)
        del uncertain[key]
        if finding.kind is FindingKind.INTERVENTION:
            forced = (Number(finding.value),)
            steps[variable] = replace(steps[variable], selectors=(), inputs=(), cases=forced, is_whole=False)
        else:
            steps[variable] = replace(steps[variable], observed=finding.value)
            sizes[variable] = 1
    tables = {variable: table for variable, table in entered.tables.items() if variable not in steps}
    return replace(
        program,
        sizes=sizes,
        tables=tables,
        steps=list(steps.values()),
        weights=entered.weights,
        ranges=ranges,
        variables_of=uncertain,
    )


def _filled(
    program: Program, suited: Sequence[Mapping[int, Grid]], evidences: Sequence[Evidence], cells: int
) -> tuple[dict[int, Grid], dict[int, Floats]]:
    """Return the grid of each continuous variable, and the table of each step."""
    values = defaultdict[int, list[float]](list)
    pins = defaultdict[int, list[float]](list, {variable: [*each] for variable, each in program.pins.items()})
    for variable, limits in program.ranges.items():
        pins[variable] += limits
    for key, finding in (pair for evidence in evidences for pair in evidence.items()):
        if finding.between is not None:
            pins[program.variables_of[key]] += finding.between.limits
        elif finding.value is not None and key in program.variables_of:
            values[program.variables_of[key]].append(finding.value)
    regridder = Regridder(replace(program, pins=pins, ranges={}), cells, prior_samples(program))
    grids: dict[int, Grid] = {}
    tables = {}
    for step in program.steps:
        variable = step.variable
        table = StepTable(step, program.sizes, grids)
        if step.bands:
            tables[variable] = table.in_bands()
            continue
        found = np.array(values[variable])
        if few := regridder.if_few_values(step, table):
            grid = of_atoms(np.union1d(few.points, _other_than(found, few.points)))
        else:
            # Findings above a variable may leave it just a few values, and those need cells too.
            settled = [each[variable].points for each in suited if each[variable].is_atom.all()]
            found = np.unique(np.concatenate([found, *(points for points in settled if len(points) < 8)]))
            edges = _merged([each[variable].edges for each in suited], found, cells)
            for value in _other_than(found, table.atoms).tolist():
                half = 0.5 if step.is_whole else _THIN * np.diff(edges)[np.searchsorted(edges, value) - 1]
                pins[variable] += [value - half, value + half]
            grid = regridder.finished(step, table, edges)
        grids[variable] = grid
        tables[variable] = table.on(grid, keeps_all=True)
    return grids, tables


def _other_than(values: Floats, atoms: Floats) -> Floats:
    return np.asarray(values[~are_equal(values[:, None], atoms).any(axis=1)])


def _merged(grids: list[Floats], values: Floats, cells: int) -> Floats:
    """Return edges that are everywhere about as close as the closest of these, around all the values."""
    # An atom's cell is left out, since it is no guide to how fine the intervals need be.
    kept = [edges[np.append(True, np.diff(edges) > 1e-8 * abs(edges[1:]) + 1e-13)] for edges in grids]
    kept = [edges for edges in kept if len(edges) > 2] or [np.unique(np.concatenate(grids))]
    union = np.unique(np.concatenate(kept))
    counts = np.max([np.diff(np.interp(union, edges, np.arange(len(edges)))) for edges in kept], axis=0)
    shares = np.append(0, np.maximum(counts, 1e-6).cumsum())
    edges = np.interp(np.linspace(0, shares[-1], min(round(shares[-1]), 2 * cells) + 2), shares, union)
    margin = float(np.median(np.diff(edges)))
    outside = values[(values <= edges[0]) | (values >= edges[-1])]
    return np.unique(np.concatenate([edges, outside - margin, outside + margin]))


def _as_nodes(
    nodes: Nodes, program: Program, grids: dict[int, Grid], tables: dict[int, Floats]
) -> Discretised:
    ids, intervals = program.node_ids(nodes)
    plain: dict[Id, Node] = {}
    for key, node in nodes.items():
        if node.is_quantity:
            plain[intervals[key]] = _hidden(node, intervals[key], node.states, node.spans)
        elif node.definition.has_table:
            parents = tuple(intervals.get(parent, parent) for parent in node.parents)
            plain[key] = replace(node, parents=parents, definition=node.table)
    owners = {hidden: key for key, hidden in intervals.items()}
    by_node = program.grids_by_node(grids)
    for key, grid in by_node.items():
        states, spans = _cells(grid)
        plain[key] = replace(
            nodes[key], states=states, spans=spans, parents=(), definition=Table.uniform([len(grid)])
        )
    for step in program.steps:
        key = ids[step.variable]
        table = Table(tables[step.variable])
        if key not in plain and key not in nodes:
            owners[key] = step.node
            numbered = tuple(map(str, range(table.shape[-1]))), ()
            plain[key] = _hidden(
                nodes[step.node], key, *(_cells(grids[step.variable]) if step.is_continuous else numbered)
            )
        parents = tuple(ids[variable] for variable in step.family[:-1])
        plain[key] = replace(plain.get(key) or nodes[key], parents=parents, definition=table)
    ordered = [*(plain[key] for key in nodes), *(plain[key] for key in owners)]
    return Discretised(Nodes(ordered, **nodes.decision_rules), owners, intervals, by_node, nodes)


def _cells(grid: Grid) -> tuple[tuple[str, ...], Spans]:
    """Return a name and a span for each cell."""
    spans = tuple(zip(grid.lows.tolist(), grid.highs.tolist(), strict=True))
    return tuple(map(str, range(len(grid)))), spans


def _hidden(owner: Node, key: Id, states: tuple[str, ...], spans: Spans) -> Node:
    definition = Table.uniform([len(states)])
    return Node(f"{owner.name} (step {key})", states, (), definition, owner.label, spans=spans, id=key)
