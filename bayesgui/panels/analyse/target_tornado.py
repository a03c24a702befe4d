"""How the Sensitivity page shows what moves a probability or a mean: its bars, its words and its CSV."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bayesgui.analysis.questions.chance import Chance
from bayesgui.analysis.questions.sensitivity.constant_swings import ConstantSwing
from bayesgui.analysis.questions.sensitivity.entries import Entry, Swing
from bayesgui.analysis.questions.sensitivity.influences import Influences
from bayesgui.errors import BayesError
from bayesgui.inference.quantities.wording import known_value
from bayesgui.model import Id, Nodes
from bayesgui.panels.analyse.prepared import MOST_CHANGES
from bayesgui.panels.analyse.target import ProbabilityTarget
from bayesgui.panels.question import Rows
from bayesgui.widgets.charts.tornado import TornadoBar

MOST_EXPORTED = 1000


def swing_bar(
    nodes: Nodes,
    target: ProbabilityTarget,
    swing: Swing | ConstantSwing,
    open_entry: Callable[[Entry], None],
    visit: Callable[[Id], None],
) -> TornadoBar:
    """Return the bar of an entry, which a click opens, or of a constant, which a click visits."""
    if isinstance(swing, ConstantSwing):
        constant = nodes[swing.node]
        title = f"{swing.label(nodes)} = {constant.with_unit(known_value(swing.value))}"
        start, end = (constant.with_unit(known_value(value)) for value in swing.values)
        low, high = target.pair(*map(target.chance_at, swing.targets))
        run = partial(visit, swing.node)
    else:
        entry = swing.entry
        title = entry.formula(nodes)
        start, end = swing.low.as_number(), swing.high.as_number()
        low, high = target.pair(entry.target_at(swing.low), entry.target_at(swing.high))
        run = partial(open_entry, entry)
    sentence = f"At {start} the target is {low}, and at {end} it is {high}."
    return TornadoBar(title, sentence, *target.found.shifts(swing), run)


def change_bars(
    nodes: Nodes, target: ProbabilityTarget, typed: str, change: Callable[[Entry, Chance], None]
) -> tuple[list[TornadoBar], str]:
    """Return a bar for each change that gives the typed value, and the words that introduce them."""
    found = target.found
    if not typed.strip():
        return [], "Type what it should be."
    try:
        wanted = target.parse(typed)
    except BayesError as error:
        return [], str(error)
    if found.entries.is_at(wanted):
        return [], "That is what you want."
    bars = [
        TornadoBar(
            entry.formula(nodes),
            f"Change it from {entry.value.as_number()} to {new.as_number()}.",
            None,
            None,
            partial(change, entry, new),
        )
        for entry, new in found.changes(found.value_at(wanted), MOST_CHANGES)
    ]
    if bars:
        return bars, f"Any one of these changes brings it to {target.text(wanted)}. The smallest is first."
    return [], f"No change of a single entry brings it to {target.text(wanted)}."


def swing_rows(nodes: Nodes, found: Influences, spread: float) -> Rows:
    yield "entry", "value", "derivative", "low", "high", "target at low", "target at high"
    for bar in found.bars(nodes, spread, MOST_EXPORTED):
        yield bar.entry, bar.value, bar.derivative, *bar.values, *bar.targets
    for key, part in found.drivers.items():
        yield f"share of the variance from {nodes[key].label}", part, "", "", "", "", ""


def change_rows(nodes: Nodes, target: ProbabilityTarget, typed: str, most: int) -> Rows:
    yield "entry", "value", "new value"
    with suppress(BayesError):  # The page already says what is wrong with the wanted value.
        wanted = target.found.value_at(target.parse(typed))
        for entry, new in target.found.changes(wanted, most):
            yield entry.formula(nodes), float(entry.value), float(new)


def entry_sentence(nodes: Nodes, target: ProbabilityTarget, entry: Entry | None) -> str:
    if entry is None:
        return "This entry no longer moves it."
    at_zero, at_one = target.pair(entry.limit_at(0), entry.limit_at(1))
    return f"As {entry.formula(nodes)} goes from 0 to 1, it goes from {at_zero} to {at_one}."


def swing_in_words(spread: float) -> str:
    """Say how far a probability is varied."""
    return f"up and down by {spread:.0%} of its distance from 0 or 1, whichever is nearer"


def swings_sentence(nodes: Nodes, swings: list[Swing | ConstantSwing], spread: float) -> str:
    """Return the words that say how far the inputs of these bars were moved."""
    constant_count = sum(isinstance(swing, ConstantSwing) for swing in swings)
    if not swings:
        return (
            "No constant or table entry moves it."
            if nodes.is_hybrid
            else "No entry between 0 and 1 moves it."
        )
    if not constant_count:
        return (
            f"These entries move it most, each by itself. Each goes {swing_in_words(spread)}. "
            "The middle line is now, and the solid side is where a higher entry leads."
        )
    text = "These move it most, each by itself."
    text += f" A constant goes over its slider's range, or else by {spread:.0%}."
    if constant_count < len(swings):
        text += f" An entry goes {swing_in_words(spread)}."
    return f"{text} The middle line is now, and the solid side is where a higher number leads."
