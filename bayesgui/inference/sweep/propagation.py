"""Passing messages in the junction tree: collecting them to the roots, then distributing them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bayesgui.inference.contraction.arithmetic import PLAIN, TINY
from bayesgui.inference.sweep.schedule import MessageBatch, Schedule
from bayesgui.model import Floats


class Sweep:
    """A calibrated tree, which holds P(clique | separator) for each clique.

    A branch without evidence then sends 1s up, and can be skipped. It works in plain floats, and raises
    FloatingPointError rather than lose a digit to underflow.
    """

    def __init__(self, schedule: Schedule, tables: Sequence[Floats]) -> None:
        self._schedule = schedule
        self._conditionals: list[Floats] = []
        messages = np.ones(schedule.slot_count)
        with PLAIN.guard():
            for batch in reversed(schedule.batches):
                cells = np.ones(batch.runs.sum())
                for span, variable, index in batch.tables:
                    cells[span] *= tables[variable].take(index)
                sums = _send_up(batch, cells, range(len(batch.links)), messages)
                self._conditionals.append(cells / np.maximum(sums, TINY).repeat(batch.runs))
        self._conditionals.reverse()

    def propagate(self, likelihoods: Mapping[int, Sequence[float]]) -> tuple[Floats, float]:
        """Return all the posteriors end to end, and ln P(evidence), which is -inf if it is impossible."""
        schedule = self._schedule
        slots = np.ones(schedule.slot_count)
        for variable, weights in likelihoods.items():
            slots[schedule.slots[variable]] = weights
        with PLAIN.guard():
            collected = self._collect(likelihoods, slots)
            log_evidence = float(np.log(slots[schedule.root_slots]).sum())
            if log_evidence == -np.inf:
                return slots[:0], log_evidence
            self._distribute(collected, slots)
        return slots[schedule.variable_slots], log_evidence

    def _collect(self, observed: Iterable[int], slots: Floats) -> dict[int, tuple[Floats, Floats]]:
        """Send messages from the observed variables up to the roots.

        Return, for each batch on the way, its cells with the evidence from below, and the messages it sent.
        """
        schedule = self._schedule
        collected = {}
        for number, links in sorted(schedule.links_above(observed).items(), reverse=True):
            cells = self._conditionals[number].copy()
            collected[number] = cells, _send_up(schedule.batches[number], cells, links, slots)
        return collected

    def _distribute(self, collected: dict[int, tuple[Floats, Floats]], slots: Floats) -> None:
        """Go from the roots down, and replace the message in each slot by its posterior."""
        slots[self._schedule.root_slots] = 1
        for number, batch in enumerate(self._schedule.batches):
            from_parents = slots[batch.separators]
            potentials = self._conditionals[number]
            if number in collected:
                potentials, sent_up = collected.pop(number)
                from_parents /= np.maximum(sent_up, TINY)
            cells = from_parents.repeat(batch.runs)
            cells *= potentials
            slots[batch.ports] = batch.downwards @ cells


def _send_up(batch: MessageBatch, cells: Floats, links: Iterable[int], messages: Floats) -> Floats:
    """Multiply these links' messages into the cells, then store and return the messages to the parents."""
    for number in links:
        index = batch.links[number]
        cells[: len(index)] *= messages.take(index)
    sums: Floats = batch.upwards @ cells
    messages[batch.separators] = sums
    return sums
