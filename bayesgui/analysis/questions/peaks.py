"""The most probable value of a quantity, which is where its density is highest."""

from collections.abc import Iterable, Mapping

import numpy as np

from bayesgui.analysis.questions.on_grids import best_beliefs
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.wording import is_whole
from bayesgui.model import Evidence, Id
from bayesgui.model.evidence import as_if_seen

# The density is measured over windows that each hold this many steps of the chance.
_STEPS = 400
_WINDOW = 24
# Windows that are no more than this much wider than the narrowest belong to the same peak.
_AS_NARROW = 1.02


def curves_given(
    ask: WhatIf, evidence: Evidence, states: Mapping[Id, int], keys: Iterable[Id]
) -> dict[Id, Curve]:
    """Return the curves of these quantities, if the other nodes were in these states."""
    keys = list(keys)
    if not keys:
        return {}
    engine = ask.engine.decided(evidence, ask.progress)
    supposed = as_if_seen(engine.nodes, evidence, states)
    beliefs = best_beliefs(WhatIf(engine, ask.progress), {**evidence, **supposed})
    assert beliefs.hybrid is not None
    return {key: beliefs.hybrid.curves[key] for key in keys}


def peak_of(curve: Curve) -> float:
    """Return where a curve is densest, and the middle of a level top.

    A single value counts as the peak if it has as much chance as the densest window.
    """
    values, chances = curve.spikes
    if len(values) and chances.max() >= _WINDOW / _STEPS:
        return float(values[chances.argmax()])
    quantiles = curve.quantiles(np.linspace(1e-6, 1 - 1e-6, _STEPS + 1))
    widths = quantiles[_WINDOW:] - quantiles[:-_WINDOW]
    narrowest = int(widths.argmin())
    wide = np.flatnonzero(widths > _AS_NARROW * widths[narrowest])
    first = int(wide[wide < narrowest].max(initial=-1)) + 1
    last = int(wide[wide > narrowest].min(initial=len(widths))) - 1
    # The intervals at an end blur the density there, so a peak that is this near counts as the end.
    at_start = first < _WINDOW * 2 // 3
    at_end = last >= len(widths) - _WINDOW * 2 // 3
    if at_start != at_end:
        # The density rises right up to an end of the curve.
        return float(quantiles[0] if at_start else quantiles[-1])
    middle = (quantiles[first + _WINDOW // 2] + quantiles[last + _WINDOW // 2]) / 2
    return float(round(middle) if is_whole(curve) else middle)
