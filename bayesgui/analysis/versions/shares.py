"""How much of the difference in an output each changed node brings about by itself."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bayesgui.analysis.versions.differences import BEARING_ASPECTS, Differences
from bayesgui.analysis.versions.effects import Effects, settled
from bayesgui.analysis.versions.outputs import Counterpart, Output, outputs_of, total_utility
from bayesgui.analysis.versions.pairing import Pairing
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs, Engine
from bayesgui.model import Definition, Id, Network, Node, Stage
from bayesgui.model.definitions import changes
from bayesgui.model.timeline import drawn_id
from bayesgui.progress import Progress

# Each node takes an answer of its own, so with more changed nodes than this none is tried.
MOST_TRIED = 20
# What is left over counts from this part of the whole difference on.
_LEAST_REST = 0.005


class Share(NamedTuple):
    """How far an output moves when just this node of yours is given their definition.

    The last share may have no node. It is the rest: other differences, and changes acting together.
    """

    node: Id | None
    label: str
    change: float


@dataclass(frozen=True, eq=False)
class Shares:
    """For each node that was tried, its outputs with that node as they have it."""

    _tried: dict[Id, list[Output]]
    _pairing: Pairing

    def of(self, output: Output) -> list[Share]:
        """Return the shares of an output's gap, the largest first. They add up to it."""
        shares = [
            Share(key, self._pairing.yours[key].label, each.gap)
            for key, outputs in self._tried.items()
            for each in outputs
            if (each.node, each.part) == (output.node, output.part) and each.gap
        ]
        if not shares or not output.gap:
            return []
        shares.sort(key=lambda share: -abs(share.change))
        rest = output.gap - sum(share.change for share in shares)
        if abs(rest) > _LEAST_REST * abs(output.gap):
            shares.append(Share(None, "The rest", rest))
        return shares


def shares_of(differences: Differences, effects: Effects, engine: Engine, progress: Progress) -> Shares:
    """Try each changed node in your network, whose engine this is. Approximate answers get no shares."""
    pairing = differences.pairing
    changed = [key for key, aspects in differences.aspects.items() if set(aspects) & set(BEARING_ASPECTS)]
    tried: dict[Id, list[Output]] = {}
    if len(changed) > MOST_TRIED or effects.widest is None or not effects.yours.is_precise:
        return Shares(tried, pairing)
    for done, key in enumerate(changed):
        share = done / len(changed)
        progress(share)
        try:
            mixed = Network(pairing.yours.updated(_as_in_theirs(pairing, key)))
            beliefs = settled(Engine(mixed, engine), effects.evidence, partial(_report, progress, share))
        except BayesError:
            # Their definition does not fit your nodes, so it is part of the rest.
            # If the job was stopped instead, the next report of progress raises that again.
            continue
        if beliefs.is_precise:
            tried[key] = _outputs(effects, beliefs)
    progress(1.0)
    return Shares(tried, pairing)


def _report(progress: Progress, share: float, _within_one_answer: float) -> None:
    progress(share)


def _outputs(effects: Effects, mixed: Beliefs) -> list[Output]:
    outputs = [total_utility(effects.yours, mixed)]
    for watch in effects.watches:
        states = range(len(mixed.nodes[watch.node].states))
        itself = Counterpart(watch.node, dict(zip(states, states, strict=True)))
        threshold = effects.thresholds.get(drawn_id(watch.node))
        outputs += outputs_of(watch, effects.yours, mixed, itself, threshold)
    return list(dict.fromkeys(outputs))


def _as_in_theirs(pairing: Pairing, key: Id) -> Node:
    """Return your node with their parents and definition. Raise BayesError if those do not fit your nodes."""
    node, other = pairing.yours[key], pairing.theirs[pairing.nodes[key]]
    if (node.kind, node.is_quantity, node.timing) != (other.kind, other.is_quantity, other.timing):
        raise BayesError("It is another kind of node.")
    return node.with_stages(
        Stage(stage.start, *_in_your_terms(pairing, key, stage))
        for stage in (Stage(0, other.parents, other.definition), *other.later)
    )


def _in_your_terms(pairing: Pairing, key: Id, stage: Stage) -> tuple[tuple[Id, ...], Definition]:
    """Return the parents and the definition of their stage, under your ids and in your order of states."""
    parents = tuple(parent for parent in map(pairing.your_id, stage.parents) if parent is not None)
    if len(parents) < len(stage.parents) or not all(map(pairing.has_same_states, (key, *parents))):
        raise BayesError("It has parents or states that yours lacks.")
    definition = stage.definition
    for axis, each in enumerate((*parents, key)):
        order = list(pairing.states(each).values())
        if order != sorted(order):
            change = changes.StatesKept(pairing.yours[drawn_id(each)].domain, order)
            definition = definition.edited(
                changes.ParentChanged(axis, change) if axis < len(parents) else change
            )
    return parents, definition
