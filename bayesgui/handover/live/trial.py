"""Tries a page's plain network against the editor's engine, and says how far their answers differ."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.handover.live.plain import Plain
from bayesgui.inference import Beliefs, Engine
from bayesgui.model import Evidence, Finding, Floats, Id, Kind, Network, Nodes
from bayesgui.model.utility_words import worth_name, worth_text
from bayesgui.progress import Progress
from bayesgui.wording import counted, figure, listed, points

# Smaller differences do not show in the page's figures.
_UNSEEN_PROBABILITY = 5e-4
_UNSEEN_SHARE = 5e-3
_UNSEEN_WORTH = 1e-6


class Gap(NamedTuple):
    """One difference between the page and the editor. Only those of the same `measure` compare by `size`."""

    measure: str
    size: float
    words: str


def differences(
    engine: Engine,
    plain: Plain,
    strategies: Sequence[Mapping[Id, Floats]],
    cases: Iterable[Evidence],
    progress: Progress,
) -> list[str]:
    """Return sentences on the largest differences in these cases."""
    page = _Page(engine.nodes, plain, strategies)
    largest: dict[str, tuple[Gap, Evidence]] = {}
    tried = 0
    for evidence in cases:
        try:
            editor = engine.infer(evidence, progress)
        except BayesError:
            continue  # The editor has no answer to compare with.
        tried += 1
        for gap in page.gaps(editor, evidence, progress):
            if gap.measure not in largest or gap.size > largest[gap.measure][0].size:
                largest[gap.measure] = gap, evidence
    opening = f"In a trial of {counted(tried, 'set')} of findings,"
    if not largest:
        return [f"{opening} the page's answers were as good as the editor's."]
    sentences = [f"{gap.words}, {_case_in_words(engine.nodes, case)}." for gap, case in largest.values()]
    return [" ".join([f"{opening} these were the largest differences from the editor.", *sentences])]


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
        """Yield each difference from the editor's answer that would show."""
        try:
            answers = [self._answer(engine, evidence, progress) for engine in self._engines]
        except BayesError:
            yield Gap("refusal", 1.0, "The page had no answer")
            return
        worth, beliefs = max(answers, key=lambda answer: answer[0])
        if editor.expected_utility is not None:
            shortfall = abs(editor.expected_utility - worth)
            if shortfall > _UNSEEN_WORTH * max(abs(worth), self._stakes()):
                page, own = (worth_text(self._nodes, value) for value in (worth, editor.expected_utility))
                yield Gap("worth", shortfall, f"The {worth_name(self._nodes)} was {page}, not {own}")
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
                if size > _UNSEEN_PROBABILITY:
                    yield Gap("state", size, f"A probability of {node.label} was {points(size)} points off")
                continue
            curve = editor.curve(key)
            if curve is None or not 1e-9 * abs(curve.mean) < curve.sd < math.inf:
                continue
            moments = self._plain.grids[key].moments(beliefs.of(key))
            for name, value, own in zip(("mean", "sd"), moments, (curve.mean, curve.sd), strict=True):
                size = abs(value - own) / curve.sd
                if size > _UNSEEN_SHARE:
                    figures = f"{node.with_unit(figure(value, 4))}, not {node.with_unit(figure(own, 4))}"
                    yield Gap(name, size, f"The {name} of {node.label} was {figures}")
