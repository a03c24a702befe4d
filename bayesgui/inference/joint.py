"""Several nodes at once: their joint table, and their most probable states."""

import math
from collections.abc import Sequence

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.contraction.arithmetic import LOGARITHMIC, MAXIMAL
from bayesgui.inference.contraction.factors import factors, known_states
from bayesgui.inference.contraction.pieces import Piece, TooLarge, ancestors, log_table, plan_for, summed
from bayesgui.inference.contraction.run import Contraction
from bayesgui.inference.engine import Engine
from bayesgui.inference.triangulation import Progress, Scope
from bayesgui.model import Evidence, Floats, Id
from bayesgui.wording import large_number

MAX_JOINT_CELLS = 100_000


def joint_table(engine: Engine, evidence: Evidence, keys: Sequence[Id], progress: Progress) -> Floats:
    """P(these nodes | evidence), with an axis for each."""
    engine = engine.decided(evidence, progress)
    kept = tuple(engine.variables.numbers[key] for key in keys)
    if (cells := math.prod(engine.variables.sizes[v] for v in kept)) > MAX_JOINT_CELLS or len(kept) > 30:
        raise BayesError(
            f"Their joint table would have {large_number(cells)} rows; the limit is {MAX_JOINT_CELLS:,}. "
            "Choose fewer nodes."
        )
    table = log_table(_pieces(engine, evidence, kept), engine.variables.sizes, kept, progress)
    if table.max() == -math.inf:
        raise engine.impossibility(evidence, progress)
    with LOGARITHMIC.guard():
        weights = LOGARITHMIC.decode(table - table.max())
        return np.asarray(weights / weights.sum())


def most_probable(
    engine: Engine, evidence: Evidence, keys: Sequence[Id], progress: Progress
) -> tuple[dict[Id, int], float]:
    """These nodes' likeliest joint state, and ln P(it | evidence). Other nodes are summed out."""
    engine = engine.decided(evidence, progress)
    variables, findings = engine.variables, engine.variables.numbered(evidence)
    known = known_states(findings)
    kept = tuple(v for key in keys if (v := variables.numbers[key]) not in known)
    if len(kept) + len(known) == len(variables.sizes):  # nothing to sum out, so the engine's own plan serves
        plan, sliced = engine.structure.plan(frozenset(known), progress)
        if plan is None:
            raise TooLarge
        inputs = factors(variables, range(len(variables.sizes)), findings, known if sliced else {})
        contraction = Contraction(plan, MAXIMAL)
    else:
        left = summed(_pieces(engine, evidence, kept), variables.sizes, kept, progress)
        plan = plan_for([scope for scope, _ in left], variables.sizes, (), progress)
        inputs = {tensor: (total, None) for tensor, (_, total) in enumerate(left)}
        contraction = Contraction(plan, MAXIMAL, encoded=True)
    greatest = math.fsum(contraction.forwards(inputs, progress))
    if greatest == -math.inf:
        raise engine.impossibility(evidence, progress)
    states = contraction.likeliest() | known
    beliefs = engine.infer(evidence, progress)
    if not beliefs.exact:
        raise TooLarge
    return {key: states[variables.numbers[key]] for key in keys}, min(greatest - beliefs.log_evidence, 0.0)


def _pieces(engine: Engine, evidence: Evidence, kept: Scope) -> list[Piece]:
    variables, findings = engine.variables, engine.variables.numbered(evidence)
    sliced = {v: state for v, state in known_states(findings).items() if v not in kept}
    needed = factors(variables, ancestors(variables.families, [*kept, *findings]), findings, sliced)
    return [
        Piece(tuple([v for v in variables.families[own] if v not in sliced]), factor)
        for own, factor in needed.items()
    ]
