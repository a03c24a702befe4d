"""What the differences do to the answers, under the same findings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bayesgui.analysis.questions.at_step import at_step_in_words
from bayesgui.analysis.versions.differences import Differences
from bayesgui.analysis.versions.findings import their_finding
from bayesgui.analysis.versions.outputs import Counterpart, Output, outputs_of, total_utility
from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.analysis.what_if import FINE_ENOUGH, MOST_ROUNDS
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs, Engine, ImpossibleEvidence
from bayesgui.model import Evidence, Finding, Id, Kind, Network, Watch
from bayesgui.model.compile.flat import flat_of
from bayesgui.model.ranges import Range
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress
from bayesgui.wording import listed

# With nothing watched, this many nodes are listed.
MOST_LISTED = 5

Answering = Callable[[Evidence, Progress], Beliefs]


class LeftOut(NamedTuple):
    """One of your findings that theirs cannot take, by its flat id and in words, and the reason."""

    node: Id
    finding: str
    reason: str


@dataclass(frozen=True, eq=False)
class Effects:
    """The outputs of both versions, given the `evidence`, which is all of yours that both can take.

    If nothing `is_watched`, they are the outputs that differ most. `watches` are by your flat ids.
    """

    outputs: list[Output]
    is_watched: bool
    left_out: list[LeftOut]
    evidence: Evidence
    watches: Sequence[Watch]
    thresholds: Mapping[Id, Range]
    step: int
    yours: Beliefs
    theirs: Beliefs

    @property
    def widest(self) -> Output | None:
        """The output that differs most, if any does. The total utility comes before all."""
        differing = [output for output in self.outputs if output.gap]
        return max(differing, key=lambda each: (each.node is None, round(each.size, 9)), default=None)

    @property
    def remarks(self) -> list[str]:
        """Sentences on the findings that were left out, and on figures that are not exact."""
        remarks = []
        if self.left_out:
            findings = listed((f"{each.finding} ({each.reason})" for each in self.left_out), 4)
            them = "that finding" if len(self.left_out) == 1 else "those findings"
            remarks.append(f"Theirs cannot take {findings}. The figures of both leave {them} out.")
        if not (self.yours.is_precise and self.theirs.is_precise):
            remarks.append("These figures are approximate. A difference within their errors counts as none.")
        if self.yours.locally_best or self.theirs.locally_best:
            remarks.append("The decisions follow a strategy that is only locally best.")
        return remarks


def headline(differences: Differences, effects: Effects | None) -> str:
    """Return the one sentence that says most about two versions."""
    if differences.found and not differences.pairing.nodes:
        return "The two networks have no node in common."
    if not differences.found or effects is None:
        return differences.summary
    widest = effects.widest
    if widest is not None:
        subject = widest.phrase or widest.label
        if widest.your_text == widest.their_text:
            return f"{subject} differs most, but is still about {widest.your_text} in both."
        return f"{subject} is {widest.your_text} in yours and {widest.their_text} in theirs."
    if effects.is_watched and any(None in (output.yours, output.theirs) for output in effects.outputs):
        return "Not all that is watched is in both versions, and the rest comes out the same."
    outputs = "the watched outputs" if effects.is_watched else "all their shared nodes"
    when = at_step_in_words(effects.yours.nodes, effects.step)
    under = " under these findings" if effects.evidence else ""
    return f"The versions differ, but {outputs} come out the same{when}{under}."


def settled(engine: Engine, evidence: Evidence, progress: Progress) -> Beliefs:
    """Return the beliefs, refined for a few rounds if they are approximate."""
    return engine.infer(evidence, progress).refined(FINE_ENOUGH, MOST_ROUNDS, progress)


def effects_of(
    differences: Differences,
    network: Network,
    your_beliefs: Answering,
    their_beliefs: Answering,
    step: int,
    progress: Progress,
) -> Effects:
    """Return the effects on your network's watched outputs at this step, under its findings."""
    pairing = differences.pairing
    evidence, left_out, theirs = _answer_of_theirs(pairing, network, their_beliefs, progress)
    yours = your_beliefs(evidence, progress)
    flat = network.flat
    thresholds = {key: look.threshold for key, look in network.looks.items() if look.threshold}

    def outputs(watch: Watch) -> list[Output]:
        key = pairing.their_id(watch.node)
        other = (
            None if key is None or key not in theirs.nodes else Counterpart(key, pairing.states(watch.node))
        )
        return list(outputs_of(watch, yours, theirs, other, thresholds.get(drawn_id(watch.node))))

    watches = [Watch(flat.copy_at(key, step), state) for key, state in network.watched]
    if watches:
        shown = list(dict.fromkeys(output for watch in watches for output in outputs(watch)))
    else:
        shown = []
        for done, key in enumerate(pairing.nodes):
            progress(done / len(pairing.nodes))
            copy = flat.copy_at(key, step)
            if copy not in evidence and network.nodes[key].kind is not Kind.UTILITY:
                shown.append(max(outputs(Watch(copy)), key=lambda output: round(output.size, 9)))
        shown = sorted((each for each in shown if each.gap), key=lambda each: -round(each.size, 9))
        del shown[MOST_LISTED:]
        watches = [Watch(output.node) for output in shown if output.node is not None]
    if yours.nodes.utilities or theirs.nodes.utilities:
        shown.insert(0, total_utility(yours, theirs))
    if not differences.can_move_answers:  # Then any gap is the rounding of many tables, added up.
        kept = (each for each in shown if network.watched or each.node is None)
        shown = [each._replace(gap=0.0, gap_text="", size=0.0) for each in kept]
    return Effects(shown, bool(network.watched), left_out, evidence, watches, thresholds, step, yours, theirs)


def _answer_of_theirs(
    pairing: Pairing, network: Network, their_beliefs: Answering, progress: Progress
) -> tuple[Evidence, list[LeftOut], Beliefs]:
    """Return those of your findings that theirs can take, the others, and their beliefs."""
    their_flat = flat_of(pairing.theirs).nodes
    reasons: dict[Id, str] = {}
    taken: dict[Id, tuple[Id, Finding]] = {}
    for key, finding in network.evidence.items():
        try:
            taken[key] = their_finding(pairing, their_flat, key, finding)
        except BayesError as reason:
            reasons[key] = str(reason)
    while True:
        try:
            beliefs = their_beliefs(dict(taken.values()), progress)
            break
        except ImpossibleEvidence as error:
            clashing = [key for key, (their_key, _) in taken.items() if their_key in error.clash]
            if not clashing:
                raise BayesError(f"Theirs gives no answer. {error}") from None
            del taken[clashing[-1]]
            reasons[clashing[-1]] = "it is impossible there" + " with the others" * (len(clashing) > 1)
    flat = network.flat.nodes
    left_out = [LeftOut(key, network.evidence[key].describe(flat[key]), why) for key, why in reasons.items()]
    return {key: network.evidence[key] for key in taken}, left_out, beliefs
