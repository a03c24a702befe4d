"""Tables without the variables whose states are known."""

from collections.abc import Mapping

from bayesgui.inference.triangulation import Scope
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats
from bayesgui.model.evidence import known_states


def known_variables(variables: Variables, evidence: Evidence) -> dict[int, int]:
    """Return the state of each variable that has a hard finding, or only a single state."""
    single = {variable: 0 for variable, size in enumerate(variables.sizes) if size == 1}
    return single | known_states(variables.numbered(evidence))


def sliced(scope: Scope, table: Floats, known: Mapping[int, int]) -> tuple[Scope, Floats]:
    """Return a scope and its table without the known variables."""
    index = [known.get(variable, slice(None)) for variable in scope]
    return tuple(variable for variable in scope if variable not in known), table[(*index, ...)]
