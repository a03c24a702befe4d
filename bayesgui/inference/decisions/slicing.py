"""A diagram's tables as they are contracted: with policies for its decisions, and without known variables."""

from collections.abc import Mapping

from bayesgui.inference.decisions.following import Followed
from bayesgui.inference.decisions.strategy import Policy
from bayesgui.inference.triangulation import Scope
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats, Id
from bayesgui.model.evidence import known_states


def known_variables(variables: Variables, evidence: Evidence) -> dict[int, int]:
    """Return the state of each variable that has a hard finding, or only a single state."""
    single = {variable: 0 for variable, size in enumerate(variables.sizes) if size == 1}
    return single | known_states(variables.numbered(evidence))


def sliced(scope: Scope, table: Floats, known: Mapping[int, int]) -> tuple[Scope, Floats]:
    """Return a scope and its table without the known variables."""
    index = [known.get(variable, slice(None)) for variable in scope]
    return tuple(variable for variable in scope if variable not in known), table[(*index, ...)]


def under_policies(
    variables: Variables, policies: Mapping[Id, Policy] | Mapping[Id, Followed]
) -> tuple[list[Scope], dict[int, Floats]]:
    """Return the families in which each decision has the parents of its policy, and the policies' tables."""
    numbers = variables.numbers
    families = list(variables.families)
    for key, policy in policies.items():
        families[numbers[key]] = tuple(numbers[member] for member in (*policy.given, key))
    return families, {numbers[key]: policy.choices for key, policy in policies.items()}
