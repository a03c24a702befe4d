"""Tries a page's plain network against the editor's engine, and says how far their answers differ."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.handover.live.plain import Plain
from bayesgui.inference import Beliefs, Engine
from bayesgui.model import Evidence, Finding, Floats, Id, Kind, Network, Nodes
from bayesgui.model.utility_words import worth_name, worth_text
from bayesgui.progress import Progress
from bayesgui.wording import counted, figure, listed, points


class Measure(NamedTuple):
    """One way in which answers can differ. A smaller size than `unseen` does not show in a page's figures."""

    unseen: float
    rough: float  # A reader must be warned of this much.
    useless: float  # A page that is this far off before any finding is not worth having.
    in_brief: Callable[[float], str]


def _per_cent(share: float) -> str:
    return f"{figure(100 * share, 2)}%"


_STATE = Measure(
    5e-4, 0.02, 0.05, lambda size: f"probabilities were off by up to {points(size)} percentage points"
)
_MEAN = Measure(5e-3, 0.2, 0.25, lambda size: f"averages were off by up to {_per_cent(size)} of the spread")
_SD = Measure(5e-3, 0.3, math.inf, lambda size: f"spreads were off by up to {_per_cent(size)}")
_WORTH = Measure(
    1e-6, 0.02, math.inf, lambda size: f"utilities were off by up to {_per_cent(size)} of what is at stake"
)
_REFUSAL = Measure(0, math.inf, 0.5, lambda _: "the page had no answer for some")


class Gap(NamedTuple):
    """One difference between the page and the editor."""

    measure: Measure
    size: float
    words: str


class Trial:
    """The largest differences in some cases. Raises BayesError if the page is far off without findings."""

    def __init__(
        self,
        engine: Engine,
        plain: Plain,
        strategies: Sequence[Mapping[Id, Floats]],
        cases: Iterable[Evidence],
        progress: Progress,
    ) -> None:
        self._nodes = engine.nodes
        self._largest: dict[Measure, tuple[Gap, Evidence]] = {}
        page = _Page(engine.nodes, plain, strategies)
        count = 0
        for evidence in cases:
            try:
                editor = engine.infer(evidence, progress)
            except BayesError:
                continue  # The editor has no answer to compare with.
            count += 1
            for gap in page.gaps(editor, evidence, progress):
                self._note(gap, evidence)
        self._opening = f"In a trial against the editor, on {counted(count, 'set')} of findings,"

    def _note(self, gap: Gap, evidence: Evidence) -> None:
        if not evidence and gap.size > gap.measure.useless:
            raise BayesError(f"Fixed intervals are too coarse for it. {gap.words}, even with no findings.")
        so_far = self._largest[gap.measure][0].size if gap.measure in self._largest else gap.measure.unseen
        if gap.size > so_far:
            self._largest[gap.measure] = gap, evidence

    @property
    def is_rough(self) -> bool:
        return any(gap.size > measure.rough for measure, (gap, _) in self._largest.items())

    def in_brief(self) -> str:
        """Return a sentence that names no node, and so gives no answer away."""
        findings = [measure.in_brief(gap.size) for measure, (gap, _) in self._largest.items()]
        return f"{self._opening} {listed(findings) or 'no difference showed'}."

    def in_detail(self) -> str:
        """Return sentences with the page's figures beside the editor's."""
        if not self._largest:
            return self.in_brief()
        gaps = [f"{gap.words}, {_case_in_words(self._nodes, case)}." for gap, case in self._largest.values()]
        return " ".join([f"{self._opening} these were the largest differences.", *gaps])


def _case_in_words(nodes: Nodes, evidence: Evidence) -> str:
    findings = listed((finding.describe(nodes[key]) for key, finding in evidence.items()), 3)
    return f"with {findings or 'no findings'}"


class _Page:
    """Answers as the page's script does."""

    def __init__(self, nodes: Nodes, plain: Plain, strategies: Sequence[Mapping[Id, Floats]]) -> None:
        self._nodes = nodes
        self._plain = plain
        self._engines = [Engine(Network(plain.following(strategies[0])))]
        self._engines += [
            Engine(Network(plain.following(other)), self._engines[0]) for other in strategies[1:]
        ]

    def gaps(self, editor: Beliefs, evidence: Evidence, progress: Progress) -> Iterator[Gap]:
        """Yield each difference from the editor's answer."""
        # Once every decision is made, the strategies are all alike.
        is_decided = all(key in evidence for key in self._nodes.decisions)
        engines = self._engines[:1] if is_decided else self._engines
        try:
            answers = [self._answer(engine, evidence, progress) for engine in engines]
        except BayesError:
            yield Gap(_REFUSAL, 1.0, "The page had no answer")
            return
        worth, beliefs = max(answers, key=lambda answer: answer[0])
        if editor.expected_utility is not None:
            size = abs(editor.expected_utility - worth) / (max(abs(worth), self._stakes()) or 1.0)
            page, own = (worth_text(self._nodes, value) for value in (worth, editor.expected_utility))
            yield Gap(_WORTH, size, f"The {worth_name(self._nodes)} was {page}, not {own}")
        if self._plain.on_grids and self._decides_alike(editor, beliefs):
            yield from self._belief_gaps(editor, beliefs, evidence)

    def _stakes(self) -> float:
        return max((float(abs(amounts).max()) for amounts in self._plain.amounts.values()), default=0.0)

    def _decides_alike(self, editor: Beliefs, beliefs: Beliefs) -> bool:
        """Return False if the policies differ, so that the beliefs would say nothing of the intervals."""
        return all(abs(editor.of(key) - beliefs.of(key)).max() < 0.1 for key in self._nodes.decisions)

    def _answer(self, engine: Engine, evidence: Evidence, progress: Progress) -> tuple[float, Beliefs]:
        """Return what one strategy is worth, and the beliefs under it."""
        findings = self._plain.evidence(evidence)
        beliefs = engine.infer(findings, progress)
        caution = self._plain.caution
        if caution is None or self._nodes.risk_tolerance is None:
            weights = self._nodes.utility_weights()
            means = (weight * (beliefs.of(key) @ self._plain.amounts[key]) for key, weight in weights.items())
            return math.fsum(means), beliefs
        gauged = {key: Finding.of_state(engine.nodes[key], 1) for key in caution.gauges}
        logarithm = engine.infer({**findings, **gauged}, progress).log_evidence - beliefs.log_evidence
        return caution.offset - self._nodes.risk_tolerance * logarithm, beliefs

    def _belief_gaps(self, editor: Beliefs, beliefs: Beliefs, evidence: Evidence) -> Iterator[Gap]:
        for key, node in self._nodes.items():
            if node.kind is not Kind.CHANCE or key in evidence:
                continue
            if not node.is_quantity:
                size = float(abs(editor.of(key) - beliefs.of(key)).max())
                yield Gap(_STATE, size, f"A probability of {node.label} was {points(size)} points off")
                continue
            curve = editor.curve(key)
            grid = self._plain.grids[key]
            # Where the findings settle a value, its sd is mere rounding, and no measure of a gap.
            if curve is None or not 1e-9 * max(abs(curve.mean), np.ptp(grid.middles)) < curve.sd < math.inf:
                continue
            mean, sd = grid.moments(beliefs.of(key))
            for measure, name, value, own in ((_MEAN, "mean", mean, curve.mean), (_SD, "sd", sd, curve.sd)):
                figures = f"{node.with_unit(figure(value, 4))}, not {node.with_unit(figure(own, 4))}"
                yield Gap(measure, abs(value - own) / curve.sd, f"The {name} of {node.label} was {figures}")
