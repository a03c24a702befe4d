"""The bootstrap of a window's learned arcs, which can stop and go on."""

from collections.abc import Callable
from functools import partial

from bayesgui.document.document import Document
from bayesgui.errors import BayesError
from bayesgui.learning.relearning import resampling_of
from bayesgui.learning.structure.bootstrap import RESAMPLES, Resampling
from bayesgui.model import Arc
from bayesgui.other_process import results_of
from bayesgui.progress import Progress

_LANE = "bootstrap"
# A huge file gets fewer resamples, since each takes long. Together they have about this many cells.
_MOST_CELLS = 1_000_000_000
_FEWEST_RESAMPLES = 20


class BootstrapRun:
    """The graphs of the resamples so far, for the document's cases and last search as they are now.

    The worker only appends to `graphs`, so the window can read them as they come.
    `ended` is called when the work is done or has failed.
    """

    def __init__(self, document: Document, ended: Callable[[], object]) -> None:
        assert document.data.matching
        self._document = document
        self._ended = ended
        self._network = document.network
        self._matching = document.data.matching
        self._resampling: Resampling | None = None
        cells = len(self._matching.records) * sum(use.node is not None for use in self._matching.uses)
        self.wanted = min(RESAMPLES, max(_MOST_CELLS // max(cells, 1), _FEWEST_RESAMPLES))
        self.graphs: list[set[Arc]] = []
        self.judged: set[Arc] = set()
        self.error: BayesError | None = None
        self.is_running = False

    @property
    def is_outdated(self) -> bool:
        """Whether the cases or the search have changed. Editing the arcs changes neither."""
        search = self._document.network.provenance.search
        return self._matching is not self._document.data.matching or search != self._network.provenance.search

    @property
    def is_complete(self) -> bool:
        return len(self.graphs) == self.wanted

    def start(self) -> None:
        """Work on the resamples that are left, unless that is under way."""
        if not (self.is_running or self.is_complete):
            self.is_running = True
            self.error = None
            # A worker that was stopped may still add a graph, so each has a list of its own.
            self.graphs = self.graphs.copy()
            self._document.jobs.submit(_LANE, partial(self._work, self.graphs), self._end, self._end)

    def stop(self) -> None:
        self._document.jobs.forget(_LANE)
        self.is_running = False

    def _work(self, graphs: list[set[Arc]], progress: Progress) -> None:
        if self._resampling is None:
            self._resampling = resampling_of(self._network, self._matching)
            self.judged = self._resampling.judged_arcs()
        rest = partial(self._resampling.graphs, range(len(graphs), self.wanted))
        for graph in results_of(rest, partial(progress, 0.0), "The resampling", gives_way=True):
            graphs.append(graph)

    def _end(self, error: BayesError | None) -> None:
        self.is_running = False
        self.error = error
        self._ended()
