"""Finding a formula that has no value in some cases, such as the root of a negative number."""

import numpy as np
from numpy.typing import NDArray

from bayesgui.errors import BayesError
from bayesgui.formulas.distributions import DISTRIBUTIONS
from bayesgui.formulas.evaluation import Lookup, evaluate
from bayesgui.formulas.laws import Values
from bayesgui.formulas.tree import Call, Draw, Expression, Input, InState, OwnState, Reference
from bayesgui.inference.contraction.run import drawn
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, Floats, Id, Node, Nodes
from bayesgui.model.limits import MAX_QUANTITY_VALUE
from bayesgui.model.numeric import bounded

_CASES = 1500
# A formula may lack a value in a smaller share of the cases, as the root of Normal(10, 2) does.
_TOLERATED = 1.5e-3
_REASONS = {
    "/": "it divides by 0",
    "mod": "it divides by 0",
    "sqrt": "it takes the root of a negative number",
    "^": "it raises a negative number to a fraction, divides by 0 or grows too large",
    "choose": "choose is given an index that it has no value for",
    "logit": "logit needs a probability between 0 and 1",
} | dict.fromkeys(("ln", "log10", "log2"), "it takes the logarithm of 0 or less")


class Undefined(BayesError):
    """A formula has no value in too many cases. `node` is the id of its node."""

    def __init__(self, node: Node, share: float, reason: str) -> None:
        when = "" if share > 0.995 else f" in about {max(share, 0.01):.0%} of cases"
        if share < 0.005:
            when = " in a few cases"
        super().__init__(f"The formula of “{node.label}” has no value{when}: {reason}.")
        self.node = node.id


class TooGreat(BayesError):
    """A quantity's values are so great that their squares, or sums of those, would overflow."""

    def __init__(self, node: Node) -> None:
        super().__init__(
            f"The values of “{node.label}” go beyond ±1e100, which is the limit. "
            "Check its formula, or work with its logarithm."
        )


def check_defined(nodes: Nodes, variables: Variables, evidence: Evidence) -> None:
    """Raise Undefined or TooGreat if a formula fails in a sample of cases that have the known values."""
    formulas = [key for key, node in nodes.items() if not node.definition.has_table]
    needed = nodes.dag.ancestors(formulas)
    sample = _Sample(nodes, variables)
    with np.errstate(all="ignore"):
        for key in nodes.dag.order:
            if key in needed:
                sample.add(nodes[key], evidence)


class _Sample:
    def __init__(self, nodes: Nodes, variables: Variables) -> None:
        self._variables = variables
        self._rng = np.random.default_rng(0)
        self._states: dict[int, NDArray[np.intp]] = {}
        self._values: dict[Id, Floats] = {}
        # The cases that lie outside a quantity's range, or in which a parent had no value, do not count.
        self._counts = np.ones(_CASES, dtype=bool)

    def add(self, node: Node, evidence: Evidence) -> None:
        variable = self._variables.numbers[node.id]
        finding = evidence.get(node.id)
        if finding and finding.state is not None:
            self._states[variable] = np.full(_CASES, finding.state)
            if node.is_quantity:
                self._values[node.id] = np.full(_CASES, finding.value)
        elif node.definition.has_table:
            for part, table in self._variables.tables_of(node.id).items():
                rows = table[tuple(self._states[parent] for parent in self._variables.families[part][:-1])]
                self._states[part] = drawn(np.broadcast_to(rows, (_CASES, table.shape[-1])), self._rng)
        else:
            values = self._values[node.id] = self._checked(node)
            self._states[variable] = node.bands.state_of(np.nan_to_num(values))
            low, high = node.kept_within
            self._counts &= (values >= low) & (values <= high)
        if node.spans and not node.is_quantity:
            lows, highs = np.array(bounded(node.spans)).T[:, self._states[variable]]
            self._values[node.id] = lows + (highs - lows) * self._rng.random(_CASES)

    def _checked(self, node: Node) -> Floats:
        def lookup(part: Reference | OwnState) -> Values:
            if isinstance(part, OwnState):
                return np.full(_CASES, node.number_in(part.state))
            parent = node.parents[part.axis]
            if isinstance(part, Input):
                return self._values[parent]
            states = self._states[self._variables.numbers[parent]]
            return states == part.state if isinstance(part, InState) else states

        values = self._evaluated(node.formula.as_one, lookup)
        is_missing = ~np.isfinite(values) & self._counts
        share = is_missing.sum() / max(self._counts.sum(), 1)
        if share > _TOLERATED:
            raise Undefined(node, share, self._reason(node.formula.as_one, lookup, is_missing))
        if np.mean((abs(values) > MAX_QUANTITY_VALUE) & self._counts) > _TOLERATED:
            raise TooGreat(node)
        return values

    def _evaluated(self, expression: Expression, lookup: Lookup) -> Floats:
        values = evaluate(expression, lookup, lambda: self._rng.standard_normal(_CASES))
        return np.broadcast_to(values, _CASES)

    def _reason(self, expression: Expression, lookup: Lookup, is_missing: NDArray[np.bool_]) -> str:
        """Return why the innermost part that lacks a value in these cases does so."""
        if not isinstance(expression, Call | Draw):
            return "a number in it is endless"
        lacking = [
            (~np.isfinite(self._evaluated(each, lookup)) & is_missing).sum() for each in expression.arguments
        ]
        is_limit = [not isinstance(each, Call | Draw) for each in expression.arguments]
        worst = int(np.argmax(np.where(is_limit, 0, lacking)))
        if lacking[worst] and not is_limit[worst]:
            return self._reason(expression.arguments[worst], lookup, is_missing)
        if isinstance(expression, Draw):
            return f"{expression.name} needs {DISTRIBUTIONS[expression.name].condition}"
        return _REASONS.get(expression.name, f"{expression.name} is given a number that it has no value for")
