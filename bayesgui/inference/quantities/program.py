"""A network under some evidence, as small steps that each define one variable.

In a step's expressions an axis is a variable's number. `Input` is the value of a continuous variable, and
`Position` and `InState` refer to a discrete one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.formulas.bands import Bands
from bayesgui.formulas.tree import Expression
from bayesgui.inference.contraction.factors import Factor
from bayesgui.inference.quantities.grid import Grid, of_atoms
from bayesgui.inference.triangulation import Scope
from bayesgui.model import Id, Nodes
from bayesgui.model.node import new_id
from bayesgui.model.numeric import Span


@dataclass(frozen=True)
class Step:
    """A variable with one case for each combination of its `selectors`, the last of which changes fastest.

    A case is a draw whose arguments are not random, or else is not random at all. It refers only to the
    `inputs`, which are continuous, and seldom more than two. With `bands`, the variable is discrete: it is
    the state that the result belongs to. If it is `observed`, it has only that value.
    """

    variable: int
    node: Id  # The step is part of this node's formula.
    selectors: Scope
    inputs: Scope
    cases: tuple[Expression, ...]
    is_whole: bool
    bands: Bands | None = None
    observed: float | None = None

    @property
    def family(self) -> Scope:
        return *self.selectors, *self.inputs, self.variable

    @property
    def is_continuous(self) -> bool:
        return self.bands is None and self.observed is None


@dataclass(frozen=True)
class Program:
    """The variables begin with the engine's own, which are discrete. Each has a step or else a table.

    `steps` come after those that they use. `weights` are the findings on discrete variables that have steps,
    and the value of a variable in `ranges` is known to be above the first limit and up to the second.
    """

    sizes: Mapping[int, int]  # Only discrete variables are here.
    tables: Mapping[int, tuple[Scope, Factor]]
    steps: Sequence[Step]
    weights: Mapping[int, tuple[float, ...]]
    ranges: Mapping[int, Span]
    pins: Mapping[int, Sequence[float]]  # Something changes abruptly at these values of a variable.
    poles: frozenset[int]  # Something grows without bound as one of these variables nears 0.
    variables_of: Mapping[Id, int]  # This has the quantities that are uncertain,
    known: Mapping[Id, float]  # and this has the others.

    @cached_property
    def families(self) -> list[Scope]:
        """Each variable's parents, and last itself."""
        by_variable = {variable: family for variable, (family, _) in self.tables.items()}
        by_variable |= {step.variable: step.family for step in self.steps}
        return [by_variable[variable] for variable in range(len(by_variable))]

    @cached_property
    def informed(self) -> set[int]:
        """The variables that have evidence at or below them. The others have no bearing on their parents."""
        waiting = [*self.weights, *self.ranges]
        waiting += [step.variable for step in self.steps if step.observed is not None]
        waiting += [variable for variable, (_, (_, weights)) in self.tables.items() if weights is not None]
        found = set(waiting)
        while waiting:
            new = set(self.families[waiting.pop()]) - found
            found |= new
            waiting += new
        return found

    def node_ids(self, nodes: Nodes) -> tuple[dict[int, Id], dict[Id, Id]]:
        """Return an id for each variable as a plain node, and the id of each quantity's own intervals.

        Every node keeps its id, and the other variables get new ones.
        """
        ids = {variable: new_id() for variable in range(len(self.families))}
        ids |= {variable: key for variable, key in enumerate(nodes) if not nodes[key].is_quantity}
        # Where quantities share a variable, it takes the id of the first.
        ids |= {variable: key for key, variable in reversed(list(self.variables_of.items()))}
        return ids, {key: ids[variable] for variable, key in enumerate(nodes) if nodes[key].is_quantity}

    def grids_by_node(self, grids: Mapping[int, Grid]) -> dict[Id, Grid]:
        """Return each quantity's grid, given each variable's. That of a known one has just its value."""
        known = {key: of_atoms(np.array([value])) for key, value in self.known.items()}
        return known | {key: grids[variable] for key, variable in self.variables_of.items()}
