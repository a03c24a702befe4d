"""The engine's plan and tables, written out for the page's script to run."""

import math
from itertools import groupby
from typing import Any

from bayesgui.errors import BayesError
from bayesgui.formats.intervals.rounding import rounded_chances
from bayesgui.handover.live.plain import Plain
from bayesgui.inference.contraction.plan import Plan
from bayesgui.inference.structure import Structure
from bayesgui.inference.variables import Variables
from bayesgui.model import Floats
from bayesgui.progress import Progress
from bayesgui.wording import large_number

# A browser gets through this many multiplications in about a second, and holds this many cells in 200 MB.
MOST_WORK = 200_000_000
MOST_CELLS = 6_000_000
MOST_NUMBERS = 1_000_000
# A step costs the script about as much as this many multiplications, however small it is.
_STEP_WORK = 300
# Finer intervals must leave a click quick. Trying strategies and options may take a few tenths of a second.
_QUICK_WORK = 10_000_000
_PATIENT_WORK = 80_000_000
# A click may take longer still where the advice would otherwise not follow the findings.
_MOST_CLICK_WORK = 2 * MOST_WORK
# On intervals, more digits than these and smaller chances than this would only make the file longer.
_ROUGH_DIGITS = 7
_LEAST_ROUGH_CHANCE = 1e-20


class TooLargeForPage(BayesError):
    """A browser would need too long, or too much memory, or the file would be too large to send."""


class Program:
    """A plan for all of a plain network's beliefs. Raises TooLargeForPage past the limits."""

    def __init__(self, plain: Plain, progress: Progress) -> None:
        self._plain = plain
        self.variables = Variables(plain.nodes)
        plan, _ = Structure(self.variables.families, self.variables.sizes).plan(frozenset(), progress)
        work = _work(plan) if plan else 0
        if plan is None or plan.intermediate_cells > MOST_CELLS or work > MOST_WORK:
            raise TooLargeForPage("Its nodes are so densely linked that a browser would be too slow.")
        self._plan = plan
        self._places: dict[bytes, int] = {}
        self._tables: list[list[float]] = []
        self._number_count = 0
        self._table_of = list(map(self._place_of, self.variables.tables))
        self._choose_strategies(work)

    def _choose_strategies(self, work: int) -> None:
        """Keep as many strategies as a click has time for, and say whether it can also price each option."""
        strategies = self._plain.strategies
        option_count = sum(len(self._plain.nodes[key].states) for key in strategies.parents)

        def runs_for(count: int) -> int:
            # Once the only decision is made, all strategies are the same.
            return count + option_count * (count if len(strategies.parents) > 1 else 1)

        fewest = min(len(strategies.tables), 1 + option_count)
        self.prices_options = runs_for(fewest) * work <= _MOST_CLICK_WORK
        # Choosing well among the strategies comes before showing what each option is worth.
        count = max(_MOST_CLICK_WORK // work, 1)
        if self.prices_options:
            more = range(fewest, len(strategies.tables) + 1)
            count = max([fewest, *(each for each in more if runs_for(each) * work <= _PATIENT_WORK)])
        self.strategies = strategies.tables[:count]
        self._click_work = work * runs_for(len(self.strategies))

    def stays_light(self, growth: float) -> bool:
        """Return whether a program that is so many times as large would still be quick, and a small file."""
        return growth * self._click_work <= _QUICK_WORK and growth * self._number_count <= MOST_NUMBERS / 4

    def _place_of(self, table: Floats) -> int:
        """Return a table's place in the file, where equal tables, such as those of each step, share one."""
        key = table.tobytes()
        if key not in self._places:
            self._places[key] = len(self._tables)
            if self._plain.on_grids:
                table = rounded_chances(table, _ROUGH_DIGITS, _LEAST_ROUGH_CHANCE)
            self._tables.append(_packed(table))
            self._number_count += len(self._tables[-1])
            if self._number_count > MOST_NUMBERS:
                raise TooLargeForPage(f"Its tables have more than {large_number(MOST_NUMBERS)} numbers.")
        return self._places[key]

    def record(self) -> dict[str, Any]:
        """Return it as the `Program` of resources/page/model.d.ts."""
        plan = self._plan
        numbers = self.variables.numbers
        strategies = [
            [[numbers[key], self._place_of(table)] for key, table in strategy.items()]
            for strategy in self.strategies
        ]
        return {
            "sizes": self.variables.sizes,
            "scopes": plan.scopes,
            "tables": self._tables,
            "tableOf": self._table_of,
            "steps": [
                [a.tensor, a.axes, b.tensor, b.axes, *a.matrices, b.matrices[2]] for a, b, _ in plan.steps
            ],
            "totals": plan.totals,
            "readings": [
                [variable, tensor] for tensor, read in plan.readings.items() for variable, _ in read
            ],
            "strategies": strategies,
            "isExact": self._plain.on_grids is None,
        }


def _work(plan: Plan) -> int:
    """Return about how many multiplications an answer takes: once forwards, and twice backwards."""
    return 3 * sum(math.prod(a.matrices) * b.matrices[2] + _STEP_WORK for a, b, _ in plan.steps) + 1


def _packed(table: Floats) -> list[float]:
    """Return a table's numbers in order, with −n in the place of n zeros."""
    packed: list[float] = []
    for is_positive, run in groupby(table.ravel().tolist(), bool):
        numbers = list(run)
        packed += numbers if is_positive else [-len(numbers)]
    return packed
