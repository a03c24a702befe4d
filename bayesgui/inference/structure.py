"""All that is worked out from arcs and state counts alone, and so outlives any edit of the numbers."""

from collections.abc import Sequence

from bayesgui.inference.contraction.plan import Plan
from bayesgui.inference.sweep.cells import TooManyCells
from bayesgui.inference.sweep.junction_tree import JunctionTree
from bayesgui.inference.sweep.schedule import Schedule
from bayesgui.inference.triangulation import Scope, Triangulation, triangulate
from bayesgui.model import Floats
from bayesgui.progress import Progress

# Exact inference may take about 2 GB: an intermediate cell is held, transposed and given a slope.
MAX_INTERMEDIATE_CELLS = 100_000_000
# Costs, as the number of cells that NumPy gets through in the same time.
_STEP_COST = 1500
_PLANNING_COST = 25_000  # This is for each variable.
# Past these, preparing a sweep would itself be felt.
_LARGEST_SWEPT_TREE = 5_000_000
_MOST_SWEPT_CELLS = 500_000
_KEPT_PLANS = 12
# Up to these, running a plan for the whole network is cheaper than planning for the evidence at hand.
_FEW_VARIABLES = 100
_FEW_CELLS = 60_000


class Structure:
    """Makes and remembers the contraction plans and the sweep's schedule for one graph."""

    def __init__(self, families: Sequence[Scope], sizes: Sequence[int]) -> None:
        self.families = families
        self.sizes = sizes
        self._triangulation: Triangulation | None = None  # Of the whole network, with nothing sliced away.
        self._plans: dict[frozenset[int], Plan | None] = {}
        self._last_small_plan: tuple[Scope, Plan | None] | None = None
        self._schedule: Schedule | None = None
        self._too_dense = False
        self._last_known: frozenset[int] | None = None

    def plan(self, known: frozenset[int], progress: Progress) -> tuple[Plan | None, frozenset[int]]:
        """Return a plan, or None past the memory budget, and the known variables that it slices away.

        A known variable cuts loops, which can shrink a large tree a hundredfold, but planning takes time.
        """
        whole = self._plan_without(frozenset(), progress)
        # When the same variables are known twice running, a plan is likely to serve again, and pays sooner.
        planning_cost = _PLANNING_COST // 2 if known == self._last_known else _PLANNING_COST
        self._last_known = known
        if whole and sum(whole.cells) <= planning_cost * len(self.sizes):
            return whole, frozenset()
        sliced = self._plan_without(known, progress)
        if whole and (sliced is None or sliced.intermediate_cells > whole.intermediate_cells):
            return whole, frozenset()
        return sliced, known

    def small_plan_keeping(self, kept: Scope, progress: Progress) -> Plan | None:
        """Return a plan that keeps these variables and serves any evidence, or None if it is not small."""
        last = self._last_small_plan
        if last is not None and last[0] == kept:
            return last[1]
        plan = None
        if len(self.sizes) <= _FEW_VARIABLES:
            triangulation = triangulate(self.families, self.sizes, _FEW_CELLS, progress, kept)
            if triangulation and triangulation.cells <= _FEW_CELLS:
                plan = Plan(self.families, self.sizes, triangulation.order, kept)
        self._last_small_plan = kept, plan
        return plan

    def schedule(self, tables: Sequence[Floats], progress: Progress) -> Schedule | None:
        """Return a schedule that serves these tables, or None if contracting them would be faster."""
        plan = self._plan_without(frozenset(), progress)
        whole = self._triangulation
        if plan is None or whole is None or self._too_dense or whole.cells > _LARGEST_SWEPT_TREE:
            return None
        supports = [table.ravel() > 0 for table in tables]
        if earlier := self._schedule:
            pairs = list(zip(supports, earlier.supports, strict=True))
            if not any((needed > served).any() for needed, served in pairs):
                return earlier
            # Serve both from now on, so that a slider going back and forth prepares nothing again.
            supports = [needed | served for needed, served in pairs]
        budget = min((_STEP_COST * len(plan.steps) + plan.intermediate_cells) * 2 // 3, _MOST_SWEPT_CELLS)
        try:
            tree = JunctionTree(self.families, self.sizes, whole.elimination)
            self._schedule = schedule = Schedule(tree, supports, budget, progress)
        except TooManyCells:
            self._too_dense = True
            return None
        return schedule

    def _plan_without(self, known: frozenset[int], progress: Progress) -> Plan | None:
        """Return a plan with the known variables sliced away, or None past the memory budget."""
        plans = self._plans
        if known in plans:
            return plans[known]
        families = [tuple(v for v in family if v not in known) for family in self.families]
        # For one click, searching again pays only on a very large tree.
        good_enough_per_variable = _PLANNING_COST * 10 if known else 200
        triangulation = triangulate(families, self.sizes, good_enough_per_variable * len(families), progress)
        plan = Plan(families, self.sizes, triangulation.order) if triangulation else None
        if plan and plan.intermediate_cells > MAX_INTERMEDIATE_CELLS:
            plan = None
        if not known:
            self._triangulation = triangulation
        # The whole network's plan, whose key is empty, is always kept.
        recent = [key for key in plans if key][-_KEPT_PLANS:]
        plans = {key: earlier for key, earlier in plans.items() if not key or key in recent}
        plans[known] = plan
        self._plans = plans  # It is replaced whole, since several workers may be reading it.
        return plan
