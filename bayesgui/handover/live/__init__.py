"""The part of a page that answers clicks. All planning is done here, and the page's script only runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.handover.live.cards import ModelRecord
from bayesgui.handover.live.cases import can_hold, reader_cases, saved_cases, single_choices
from bayesgui.handover.live.plain import Plain, plain_of
from bayesgui.handover.live.program import Program, TooLargeForPage
from bayesgui.handover.live.strategies import Strategies, strategies_for
from bayesgui.handover.live.trial import differences
from bayesgui.inference import Engine
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.model import Evidence, Finding, Id, Network, Quantity
from bayesgui.model.names import with_distinct_names
from bayesgui.progress import Progress, unwatched
from bayesgui.wording import counted, listed, whole

# These count the copies at every step.
MOST_NODES = 5_000
MOST_QUANTITIES = 150
# Quantities get the first of these numbers of cells that a page can hold.
_CELL_COUNTS = (40, 24, 14)
_SLIDER_VALUES = 9


@dataclass(frozen=True)
class Live:
    """What a page needs to answer clicks, or else the `refusal` that says why it has the report alone.

    `limits` are sentences on where the page offers less than the editor. `order` has the node of each card.
    """

    model: Mapping[str, Any] = field(default_factory=dict)
    order: Sequence[Id] = ()
    limits: list[str] = field(default_factory=list)
    refusal: str = ""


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
    _check_size(network)
    nodes = network.flat.nodes
    engine = Engine(network)
    saved = saved_cases(network)
    if not (nodes.is_hybrid or nodes.decisions):
        plain, program = _fitted(network, strategies_for(engine, saved, progress), saved, progress)
        limits = []
    else:
        priors = engine.infer({}, progress)
        # Each case is solved, which takes far longer with quantities or many nodes.
        count = 6 if nodes.is_hybrid or len(nodes) > 100 else 60
        choices = list(single_choices(nodes))[: 2 * count]
        known = chain(saved, choices, reader_cases(network, priors, count, seed=1))
        plain, program = _fitted(network, strategies_for(engine, known, progress), saved, progress)
        trials = chain(saved, reader_cases(network, priors, max(count // 2, 9), seed=2))
        limits = _simplifications(network, plain, program)
        limits += differences(engine, plain, program.strategies, trials, progress)
    written = ModelRecord(network, plain, program)
    return Live(written.record(), written.order, [*limits, *_cases_left_out(network)])


def _check_size(network: Network) -> None:
    nodes = network.flat.nodes
    steps = ", counting every step" if network.nodes.has_time else ""
    if not nodes:
        raise BayesError("It has no nodes.")
    if len(nodes) > MOST_NODES:
        raise TooLargeForPage(
            f"It has {whole(len(nodes))} nodes{steps}, and a page takes {whole(MOST_NODES)}."
        )
    count = len(nodes.quantities) - len(nodes.constants)
    if count > MOST_QUANTITIES:
        raise TooLargeForPage(f"It has {whole(count)} quantities{steps}, and a page takes {MOST_QUANTITIES}.")


def _fitted(
    network: Network, strategies: Strategies, saved: list[Evidence], progress: Progress
) -> tuple[Plain, Program]:
    """Return the finest plain network that a page can run, and its program."""
    nodes = network.flat.nodes
    cases = [*saved, *_slider_cases(network)]

    def attempt(cells: int) -> tuple[Plain, Program]:
        plain = plain_of(nodes, strategies, cases, cells, progress)
        return plain, Program(plain, progress)

    for cells in _CELL_COUNTS[:-1] if nodes.is_hybrid else ():
        try:
            return attempt(cells)
        except (TooLargeForPage, OutOfReach):
            continue
    return attempt(_CELL_COUNTS[-1])


def _slider_cases(network: Network) -> list[Evidence]:
    """Return cases that take each settable constant along its slider, so that the grids hold those values."""
    cases: list[dict[Id, Finding]] = [{} for _ in range(_SLIDER_VALUES)]
    for node in network.nodes.values():
        definition = node.definition
        has_slider = node.is_constant and not node.is_in_time and network.handover.may_set(node.id)
        if has_slider and isinstance(definition, Quantity) and definition.slider:
            for case, value in zip(cases, np.linspace(*definition.slider, _SLIDER_VALUES), strict=True):
                case[node.id] = Finding.of_value(node, float(f"{value:.12g}"))
    return [case for case in cases if case]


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
