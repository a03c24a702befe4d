"""The variables' tables, with the findings entered."""

from collections.abc import Iterable, Mapping

import numpy as np

from bayesgui.inference.variables import Variables
from bayesgui.model import Finding, FindingKind, Floats

Findings = Mapping[int, Finding]  # by variable
# A table, and the weights of its own variable's states if it has a finding.
Factor = tuple[Floats, Floats | None]


def factors(
    variables: Variables, wanted: Iterable[int], findings: Findings, sliced: Mapping[int, int]
) -> dict[int, Factor]:
    """`sliced` has the states of known variables whose axes are to go."""
    found = {variable: _factor(variables.tables[variable], findings.get(variable)) for variable in wanted}
    for variable, (table, weights) in found.items() if sliced else ():
        if not sliced.keys().isdisjoint(family := variables.families[variable]):
            index = [sliced.get(v, slice(None)) for v in family]
            found[variable] = table[(*index, ...)], None if weights is None else weights[index[-1], ...]
    return found


def _factor(table: Floats, finding: Finding | None) -> Factor:
    if finding is None:
        return table, None
    # A forced node no longer depends on its parents.
    forced = finding.kind is FindingKind.INTERVENTION
    return np.ones(table.shape) if forced else table, np.array(finding.weights)
