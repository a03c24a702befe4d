"""Finds the finest plain network that a page can run, or refuses a model that is too large for any."""

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.handover.live.cases import saved_cases
from bayesgui.handover.live.plain import Plain, plain_of
from bayesgui.handover.live.program import Program, TooLargeForPage
from bayesgui.handover.live.strategies import Strategies
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.model import Evidence, Finding, Id, Network, Quantity
from bayesgui.progress import Progress
from bayesgui.wording import whole

# These count the copies at every step.
MOST_NODES = 5_000
MOST_QUANTITIES = 150
# Quantities get the first of these numbers of cells that a page can hold, or more if the page stays light.
# With fewer than the first, none are spent on the far tails.
_CELL_COUNTS = (40, 32, 24, 14)
_FINER = (4, 2)
_SLIDER_VALUES = 9


def check_size(network: Network) -> None:
    """Raise BayesError if the count of nodes alone rules a page out."""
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


def fitted(network: Network, strategies: Strategies, progress: Progress) -> tuple[Plain, Program]:
    """Return the plain network and its program. Raise BayesError if even the coarsest will not do."""
    nodes = network.flat.nodes
    cases = [*saved_cases(network), *_slider_cases(network)]

    def attempt(cells: int) -> tuple[Plain, Program]:
        plain = plain_of(nodes, strategies, cases, cells, cells >= _CELL_COUNTS[0], progress)
        return plain, Program(plain, progress)

    for cells in _CELL_COUNTS[:-1] if nodes.is_hybrid else ():
        try:
            plain, program = attempt(cells)
            if not program.prices_options and cells > _CELL_COUNTS[-2]:
                continue  # Advice that follows the findings is worth more than finer intervals.
            # A step has two inputs, so its table grows with the cube of the cells.
            finer = [factor for factor in _FINER if program.stays_light(factor**3)]
            return attempt(cells * finer[0]) if finer else (plain, program)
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
