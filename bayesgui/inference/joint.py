"""Questions about several nodes at once: their joint posterior, and their most probable states."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.contraction.arithmetic import LOGARITHMIC, MAXIMAL
from bayesgui.inference.contraction.factors import factors
from bayesgui.inference.contraction.pieces import Piece, TooLarge, ancestors, log_table, plan_for, summed
from bayesgui.inference.contraction.run import Contraction
from bayesgui.inference.engine import Engine
from bayesgui.inference.quantities.frozen import Frozen, twins_about
from bayesgui.inference.triangulation import Scope
from bayesgui.model import Evidence, Floats, Id, Network
from bayesgui.model.evidence import as_if_seen, known_states
from bayesgui.progress import Progress
from bayesgui.wording import large_number

MAX_JOINT_CELLS = 100_000
_MOST_AXES = 30


class _Maximum(NamedTuple):
    """The most probable states by variable, their ln P(states, evidence), and ln P(evidence)."""

    states: dict[int, int]
    log_joint: float
    log_evidence: float


def joint_table(engine: Engine, evidence: Evidence, keys: Sequence[Id], progress: Progress) -> Floats:
    """Return P(these nodes | evidence), with an axis for each node. A quantity must have intervals."""
    engine = engine.decided(evidence, progress)
    if engine.nodes.is_hybrid:
        return _joint_table_on_grids(engine, evidence, keys, progress)
    kept = tuple(engine.variables.numbers[key] for key in keys)
    if not _fits_one_table(engine, kept):
        cells = math.prod(engine.variables.sizes[v] for v in kept)
        raise BayesError(
            f"Their joint table would have {large_number(cells)} rows; the limit is {MAX_JOINT_CELLS:,}. "
            "Choose fewer nodes."
        )
    table = log_table(_totals(engine, evidence, kept, progress), engine.variables.sizes, kept)
    if table.max() == -math.inf:
        raise engine.impossibility(evidence, progress)
    with LOGARITHMIC.guard():
        weights = LOGARITHMIC.decode(table - table.max())
        return np.asarray(weights / weights.sum())


def most_probable(
    engine: Engine, evidence: Evidence, keys: Sequence[Id], progress: Progress
) -> tuple[dict[Id, int], float]:
    """Return these nodes' most probable joint state, and ln P(it | evidence). Other nodes are summed out.

    None of the nodes may be a quantity.
    """
    engine = engine.decided(evidence, progress)
    if engine.nodes.is_hybrid:
        return _most_probable_on_grids(engine, evidence, keys, progress)
    variables = engine.variables
    known = known_states(variables.numbered(evidence))
    asked = [variables.numbers[key] for key in keys]
    kept = tuple(v for v in asked if v not in known)
    if len(kept) + len(known) == len(variables.sizes):
        best = _maximum_over_all(engine, evidence, progress)
    elif _fits_one_table(engine, kept):
        best = _maximum_of_table(engine, evidence, kept, progress)
    else:
        best = _maximum_after_summing(engine, evidence, kept, progress)
    if best.log_joint == -math.inf:
        raise engine.impossibility(evidence, progress)
    states = best.states | known
    log_posterior = min(float(best.log_joint - best.log_evidence), 0.0)
    return {key: states[variables.numbers[key]] for key in keys}, log_posterior


def most_probable_history(
    engine: Engine, evidence: Evidence, progress: Progress
) -> tuple[dict[Id, int], float]:
    """Return the most probable states of all the flat nodes that have any, and ln P(them | evidence)."""
    nodes = engine.nodes
    stepper = engine.stepper
    if stepper is None or nodes.decisions or not stepper.finds_histories:
        keys = [node.id for node in nodes.values() if node.has_states]
        return most_probable(engine, evidence, keys, progress)
    states, log_joint = stepper.history(evidence, progress)
    if log_joint == -math.inf:
        raise engine.impossibility(evidence, progress)
    for key in nodes.utilities:
        del states[key]
    return states, min(log_joint - stepper.log_evidence(evidence, progress), 0.0)


def _joint_table_on_grids(
    engine: Engine, evidence: Evidence, keys: Sequence[Id], progress: Progress
) -> Floats:
    for node in map(engine.nodes.__getitem__, keys):
        if node.is_quantity and len(node.states) == 1:
            raise BayesError(
                f"“{node.label}” is a quantity, so it has no states to combine. Cut it into intervals, or "
                "add a node that compares it with a limit."
            )
    tables = []
    for frozen in _twins(engine, evidence, keys, progress):
        plain_keys = [frozen.intervals.get(key, key) for key in keys]
        tables.append(joint_table(Engine(Network(frozen.nodes)), frozen.evidence, plain_keys, progress))
    fine, coarse = tables
    # A third of the gap is still to come. It is added in logarithms, which keeps every cell positive.
    table = fine * np.cbrt(np.divide(fine, coarse, out=np.ones(fine.shape), where=coarse > 0).clip(0.1, 10))
    return np.asarray(table / table.sum())


def _most_probable_on_grids(
    engine: Engine, evidence: Evidence, keys: Sequence[Id], progress: Progress
) -> tuple[dict[Id, int], float]:
    """Find the states on frozen grids, and then their probability on grids that are aimed at them."""
    log_evidence = engine.infer(evidence, progress).log_evidence
    known = known_states(evidence)
    if known.keys() >= set(keys):
        return {key: known[key] for key in keys}, 0.0
    fine, coarse = _twins(engine, evidence, keys, progress)
    try:
        states, _ = most_probable(Engine(Network(fine.nodes)), fine.evidence, keys, progress)
    except TooLarge:
        states, _ = most_probable(Engine(Network(coarse.nodes)), coarse.evidence, keys, progress)
    supposed = as_if_seen(engine.nodes, evidence, states)
    log_joint = engine.infer({**evidence, **supposed}, progress).log_evidence
    # Observing a state drops the weight that a partial finding on its node gave it.
    log_weights = sum(
        math.log(evidence[key].weights[states[key]]) for key in supposed.keys() & evidence.keys()
    )
    return states, min(log_joint + log_weights - log_evidence, 0.0)


def _twins(
    engine: Engine, evidence: Evidence, keys: Sequence[Id], progress: Progress
) -> tuple[Frozen, Frozen]:
    beliefs = engine.infer(evidence, progress)
    return twins_about(engine.nodes, evidence, {key: beliefs.of(key) for key in keys}, (), progress)


def _fits_one_table(engine: Engine, kept: Scope) -> bool:
    return math.prod(engine.variables.sizes[v] for v in kept) <= MAX_JOINT_CELLS and len(kept) <= _MOST_AXES


def _maximum_over_all(engine: Engine, evidence: Evidence, progress: Progress) -> _Maximum:
    """Find the most probable explanation. With nothing to sum out, the engine's own plan serves."""
    variables = engine.variables
    findings = variables.numbered(evidence)
    known = known_states(findings)
    plan, sliced = engine.structure.plan(frozenset(known), progress)
    if plan is None:
        raise TooLarge
    inputs = factors(variables, range(len(variables.sizes)), findings, known if sliced else {})
    max_product = Contraction(plan, MAXIMAL)
    log_joint = math.fsum(max_product.forwards(inputs, progress))
    log_evidence = engine.infer(evidence, progress).log_evidence
    return _Maximum(max_product.likeliest(), log_joint, log_evidence)


def _maximum_of_table(engine: Engine, evidence: Evidence, kept: Scope, progress: Progress) -> _Maximum:
    """Build the kept variables' joint table, and take its greatest cell."""
    table = log_table(_totals(engine, evidence, kept, progress), engine.variables.sizes, kept)
    states = dict(zip(kept, map(int, np.unravel_index(table.argmax(), table.shape)), strict=True))
    return _Maximum(states, table.max(), np.logaddexp.reduce(table, axis=None))


def _maximum_after_summing(engine: Engine, evidence: Evidence, kept: Scope, progress: Progress) -> _Maximum:
    """Sum out all but the kept variables, then maximise over the factors that are left (marginal MAP)."""
    sizes = engine.variables.sizes
    remaining = summed(_pieces(engine, evidence, kept), sizes, kept, progress)
    plan = plan_for([scope for scope, _ in remaining], sizes, (), progress)
    inputs = {tensor: (logs, None) for tensor, (_, logs) in enumerate(remaining)}
    max_product = Contraction(plan, MAXIMAL, encoded=True)
    sum_product = Contraction(plan, LOGARITHMIC, encoded=True)
    log_joint = math.fsum(max_product.forwards(inputs, progress))
    log_evidence = math.fsum(sum_product.forwards(inputs, progress))
    return _Maximum(max_product.likeliest(), log_joint, log_evidence)


def _totals(
    engine: Engine, evidence: Evidence, kept: Scope, progress: Progress
) -> Iterable[tuple[Scope, Floats]]:
    """Return factors, in logarithms, whose product is P(kept variables, evidence)."""
    plan = engine.structure.small_plan_keeping(kept, progress)
    if plan is None:
        return summed(_pieces(engine, evidence, kept), engine.variables.sizes, kept, progress)
    totals = engine.joints.run(
        plan, engine.variables.numbered(evidence), {}, lambda _, totals: totals, progress
    )
    return zip([plan.scopes[tensor] for tensor in plan.totals], totals, strict=True)


def _pieces(engine: Engine, evidence: Evidence, kept: Scope) -> list[Piece]:
    """Return the factors that bear on the kept variables, with the other known variables sliced away."""
    variables = engine.variables
    findings = variables.numbered(evidence)
    sliced = {v: state for v, state in known_states(findings).items() if v not in kept}
    needed = factors(variables, ancestors(variables.families, [*kept, *findings]), findings, sliced)
    return [
        Piece(tuple([v for v in variables.families[variable] if v not in sliced]), factor)
        for variable, factor in needed.items()
    ]
