"""The part of a page that answers clicks. All planning is done here, and the page's script only runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from bayesgui.errors import BayesError
from bayesgui.handover.live.cards import ModelRecord
from bayesgui.handover.live.cases import can_hold, reader_cases, saved_cases, single_choices
from bayesgui.handover.live.fitting import check_size, fitted
from bayesgui.handover.live.plain import Plain
from bayesgui.handover.live.program import Program, TooLargeForPage
from bayesgui.handover.live.strategies import strategies_for
from bayesgui.handover.live.trial import Trial
from bayesgui.inference import Engine
from bayesgui.model import Id, Network
from bayesgui.model.names import with_distinct_names
from bayesgui.progress import Progress, unwatched
from bayesgui.wording import counted, listed


@dataclass(frozen=True)
class Live:
    """What a page needs to answer clicks, or else the `refusal` that says why it has the report alone.

    `order` has the node of each card. Where the page offers less than the editor, `details` tell the author
    how, and `caveats` tell its reader without any node's figures. `omissions` name the cases that it lacks.
    """

    model: Mapping[str, Any] = field(default_factory=dict)
    order: Sequence[Id] = ()
    details: Sequence[str] = ()
    caveats: Sequence[str] = ()  # The last of these sums up the trial against the editor.
    omissions: Sequence[str] = ()
    is_rough: bool = False  # If so, the reader sees the caveats at once.
    refusal: str = ""

    @property
    def limits(self) -> list[str]:
        """All that the author should know before the export."""
        return [*self.details, *self.omissions]


def prepare(network: Network, progress: Progress = unwatched) -> Live:
    """Return the live part of a network's page, as `network.handover` asks for it."""
    if network.is_graph:
        return Live(
            refusal="A graph without numbers has nothing to answer, so the page has the report alone."
        )
    try:
        return _prepared(with_distinct_names(network), progress)
    except TooLargeForPage as error:
        return Live(refusal=f"The model is too large for a live page, so this has the report alone. {error}")
    except BayesError as error:
        progress(1.0)  # This raises again if the error was the user's cancelling.
        return Live(
            refusal=f"A live page cannot answer for this model, so this has the report alone. {error}"
        )


def _prepared(network: Network, progress: Progress) -> Live:
    check_size(network)
    nodes = network.flat.nodes
    engine = Engine(network)
    saved = saved_cases(network)
    if not (nodes.is_hybrid or nodes.decisions):
        written = ModelRecord(network, *fitted(network, strategies_for(engine, saved, progress), progress))
        return Live(written.record(), written.order)
    infer = partial(engine.infer, progress=progress)
    priors = infer({})
    # Each case is solved, which takes far longer with quantities or many nodes.
    count = 6 if nodes.is_hybrid or len(nodes) > 100 else 60
    choices = list(single_choices(nodes))[: 2 * count]
    known = chain(saved, choices, reader_cases(network, priors, infer, count, seed=1))
    plain, program = fitted(network, strategies_for(engine, known, progress), progress)
    cases = chain(saved, reader_cases(network, priors, infer, max(count // 2, 9), seed=2))
    trial = Trial(engine, plain, program.strategies, cases, progress)
    simplifications = _simplifications(network, plain, program)
    written = ModelRecord(network, plain, program)
    return Live(
        written.record(),
        written.order,
        details=[*simplifications, trial.in_detail()],
        caveats=[*simplifications, trial.in_brief()],
        omissions=_cases_left_out(network),
        is_rough=trial.is_rough,
    )


def _simplifications(network: Network, plain: Plain, program: Program) -> list[str]:
    sentences = []
    nodes = network.flat.nodes
    if plain.on_grids:
        most = max(len(grid) for grid in plain.grids.values())
        sentences.append(
            f"Quantities are cut into fixed intervals, up to {most} each, so their figures are approximate. "
            "A value that is entered stands for its interval, and one far in a tail is answered less well."
        )
    if nodes.constants:
        sentences.append(
            "A constant can take only a few values: those along its slider, and in the scenarios."
        )
    if nodes.decisions and len(program.strategies) == 1:
        sentences.append(
            "Open decisions follow a fixed policy, which is the best one when nothing is known. "
            "With findings, the editor may find a better one."
        )
    elif nodes.decisions:
        sentences.append(
            f"Open decisions follow the best of {counted(len(program.strategies), 'policy', 'policies')} "
            "that were worked out beforehand. With some findings, the editor may find a better one."
        )
    return sentences


def _cases_left_out(network: Network) -> list[str]:
    nodes = network.flat.nodes
    names = [f"“{name}”" for name, case in network.scenarios.items() if not can_hold(nodes, case)]
    if not can_hold(nodes, network.evidence):
        names.insert(0, "the present findings")
    if not names:
        return []
    return [
        f"The page lacks {listed(names)}: it needs a decision to be wholly open, or made before its effects."
    ]
