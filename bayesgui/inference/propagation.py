"""Passing messages up and down the tree."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bayesgui.inference.arithmetic import Arithmetic, Logarithmic, Plain
from bayesgui.inference.schedule import Batch, Schedule
from bayesgui.model import Floats

Likelihoods = Mapping[int, Sequence[float]]


class Propagator:
    """Answers for one set of tables, in logarithms whenever plain floats would lose a digit."""

    def __init__(self, schedule: Schedule, tables: Sequence[Floats]) -> None:
        self.schedule, self._tables = schedule, tables
        self._calibrated: dict[type[Arithmetic], _Calibrated] = {}

    def propagate(self, likelihoods: Likelihoods) -> tuple[Floats, float]:
        """All variables' beliefs end to end, and ln P(evidence), which is -inf if it is impossible."""
        try:
            return self._propagate(Plain(), likelihoods)
        except FloatingPointError:
            return self._propagate(Logarithmic(), likelihoods)

    def _propagate(self, numbers: Arithmetic, likelihoods: Likelihoods) -> tuple[Floats, float]:
        with numbers.guard():
            if type(numbers) not in self._calibrated:
                self._calibrated[type(numbers)] = _Calibrated(self.schedule, self._tables, numbers)
            return self._calibrated[type(numbers)].propagate(likelihoods)


class _Calibrated:
    """Holds P(clique | separator). A branch without evidence then sends 1s up, and can be skipped."""

    def __init__(self, schedule: Schedule, tables: Sequence[Floats], numbers: Arithmetic) -> None:
        self._schedule, self._numbers = schedule, numbers
        up = np.full(schedule.slot_count, numbers.one)
        self._conditionals: list[Floats] = []
        for batch in reversed(schedule.batches):
            cells = np.full(batch.runs.sum(), numbers.one)
            for span, variable, index in batch.tables:
                numbers.multiply(cells[span], numbers.encode(tables[variable]).take(index), out=cells[span])
            self._send_up(batch, cells, range(len(batch.links)), up)
            self._conditionals.append(numbers.divide(cells, up[batch.separators].repeat(batch.runs)))
        self._conditionals.reverse()

    def propagate(self, likelihoods: Likelihoods) -> tuple[Floats, float]:
        schedule, numbers = self._schedule, self._numbers
        up = np.full(schedule.slot_count, numbers.one)
        for variable, weights in likelihoods.items():
            up[schedule.slots[variable]] = numbers.encode(np.array(weights))
        reached = {}
        for number, links in sorted(schedule.links_above(likelihoods).items(), reverse=True):
            reached[number] = self._conditionals[number].copy()
            self._send_up(schedule.batches[number], reached[number], links, up)
        log_evidence = float(numbers.logarithm(up[schedule.root_slots]).sum())
        if log_evidence == -np.inf:
            return np.empty(0), log_evidence

        down = np.empty(schedule.slot_count)
        down[schedule.root_slots] = numbers.one
        for number, batch in enumerate(schedule.batches):
            arriving = down[batch.separators]
            if number in reached:
                arriving = numbers.divide(arriving, up[batch.separators])
            cells = arriving.repeat(batch.runs)
            numbers.multiply(cells, reached.pop(number, self._conditionals[number]), out=cells)
            for link in batch.links:
                length = link.slots.stop - link.slots.start
                down[link.slots] = numbers.sum_by(link.index, cells[: len(link.index)], length)
        return numbers.decode(down[schedule.variable_slots]), log_evidence

    def _send_up(self, batch: Batch, cells: Floats, links: Iterable[int], up: Floats) -> None:
        for number in links:
            link = batch.links[number]
            covered = cells[: len(link.index)]
            self._numbers.multiply(covered, up[link.slots].take(link.index), out=covered)
        up[batch.separators] = self._numbers.add.reduceat(cells, batch.starts)
