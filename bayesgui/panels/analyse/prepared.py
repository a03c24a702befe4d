"""The Sensitivity page's figures for a time model. Each takes inference, so the worker asks first."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from bayesgui.analysis.questions.sensitivity.influences import Influences
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.model import Id
from bayesgui.panels.analyse.target import target_of, values_to_plot

MOST_BARS = 10
MOST_CHANGES = 5


class View(NamedTuple):
    """What the page shows: an opened entry, or else the changes for a wanted value, or else the swings."""

    spread: float
    wanted: str | None
    opened: tuple[Id, int, int] | None


def prepared(work: Callable[[WhatIf], Influences], view: View, ask: WhatIf) -> Influences:
    """Do the work, and then all that this view needs of a time model, whose entries remember it."""
    found = work(ask)
    if view.opened:
        if entry := found.entries.find(view.opened):
            entry.targets_at([*values_to_plot(entry).tolist(), 1e-12, 1 - 1e-12])
    elif view.wanted is None:
        found.swings(view.spread, MOST_BARS)
    else:
        with suppress(BayesError):  # The page says what is wrong with the wanted value.
            wanted = target_of(ask.nodes[found.node], found).parse(view.wanted)
            found.changes(found.value_at(wanted), MOST_CHANGES)
    return found
