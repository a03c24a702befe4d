"""How one case of a step spreads its result, for each combination of its inputs' cells."""

from bayesgui.formulas.distributions import LOG_NORMAL, NORMAL, law_of
from bayesgui.formulas.tree import Draw, Expression, Number
from bayesgui.inference.quantities.spreads.base import Inputs, Spread
from bayesgui.inference.quantities.spreads.draws import BlurredNormals, Draws
from bayesgui.inference.quantities.spreads.trapezoids import Trapezoids


def spread_of(case: Expression, inputs: Inputs) -> Spread:
    if not isinstance(case, Draw):
        return Trapezoids(case, inputs)
    if law_of(case) in (NORMAL, LOG_NORMAL) and not isinstance(case.arguments[0], Number):
        return BlurredNormals(case, inputs)
    return Draws(case, inputs)
