"""Blank cells, filled by Gibbs sampling, which works however dense the network is."""

import numpy as np

from bayesgui.cases.cases import Cases
from bayesgui.inference import Progress
from bayesgui.inference.contraction.run import drawn
from bayesgui.model import Floats, Id, Nodes
from bayesgui.model.tables import rescaled

_SWEEPS = 4


class Filling:
    """`cases` is one complete version of them. At first, each blank is drawn from the rest of its column."""

    def __init__(self, nodes: Nodes, cases: Cases) -> None:
        self._rng = np.random.default_rng([0, 2])  # Fixed, and apart from any that simulated the cases.
        self._blanks = {
            key: rows for key, states in cases.columns.items() if len(rows := np.flatnonzero(states < 0))
        }
        self.cases = Cases(
            {key: states.copy() if key in self._blanks else states for key, states in cases.columns.items()},
            cases.weights,
        )
        for key, rows in self._blanks.items():
            shares = cases.counts([key], [len(nodes[key].states)]) + 1e-9
            self.cases.columns[key][rows] = self._rng.choice(len(shares), len(rows), p=shares / shares.sum())

    @property
    def is_needed(self) -> bool:
        return bool(self._blanks)

    def redraw(self, nodes: Nodes, progress: Progress) -> None:
        """By these arcs, with the tables that the filled cases give."""
        columns = self.cases.columns
        for sweep in range(_SWEEPS):
            logs = {
                key: np.log(
                    rescaled(self.cases.counts((*nodes[key].parents, key), nodes[key].table.shape) + 0.1)
                )
                for key in columns
            }
            for turn, (key, rows) in enumerate(self._blanks.items()):
                progress((sweep + turn / len(self._blanks)) / _SWEEPS)
                near = (each for each in (key, *nodes.dag.children[key]) if each in columns)
                scores = np.sum([self._for_each_state(nodes, logs[each], each, key) for each in near], axis=0)
                columns[key][rows] = drawn(np.exp(scores - scores.max(axis=1, keepdims=True)), self._rng)

    def _for_each_state(self, nodes: Nodes, table: Floats, owner: Id, key: Id) -> Floats:
        family, rows = [*nodes[owner].parents, owner], self._blanks[key]
        others = tuple(self.cases.columns[each][rows] for each in family if each != key)
        return np.broadcast_to(
            np.moveaxis(table, family.index(key), -1)[others], (len(rows), len(nodes[key].states))
        )
