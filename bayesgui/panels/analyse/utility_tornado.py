"""How the Sensitivity page shows what moves the expected utility."""

from collections.abc import Callable
from functools import partial

from bayesgui.analysis.questions.advice.inputs import Input, InputKind, drawn_of
from bayesgui.analysis.questions.advice.sentences import untried_sentence, value_text
from bayesgui.analysis.questions.advice.swings import UtilitySwing, UtilitySwings
from bayesgui.model import Nodes
from bayesgui.model.utility_words import with_total_unit, worth_name, worth_text
from bayesgui.panels.analyse.prepared import MOST_BARS
from bayesgui.panels.analyse.target_tornado import swing_in_words
from bayesgui.panels.question import Rows
from bayesgui.widgets.charts.tornado import TornadoBar
from bayesgui.widgets.hints import Hinted
from bayesgui.wording import amounts


def utility_sentence(nodes: Nodes, found: UtilitySwings) -> str:
    """Say what the expected utility is now, and how far the inputs of the bars were moved."""
    sentences = [f"The {worth_name(nodes)} is now {worth_text(nodes, found.now)}."]
    if not found.swings:
        sentences.append("No input moves it.")
    elif nodes.decisions:
        sentences.append("These move it most, each by itself, with the open decisions made anew.")
    else:
        sentences.append("These move it most, each by itself.")
    if found.swings:
        sentences.append("The middle line is now, and the solid side is where a higher number leads.")
    if found.untried:
        sentences.append(untried_sentence(found.untried))
    return " ".join(sentences)


def utility_note(nodes: Nodes, found: UtilitySwings) -> Hinted:
    """Say how the bars were made, or nothing if there are none."""
    if not found.swings:
        return Hinted()
    note = (
        f"A probability goes {swing_in_words(found.spread)}. The rest of its row keeps its proportions. "
        f"Any other number goes up and down by {found.spread:.0%} of itself, or over its slider's range."
    )
    if drawn_of(nodes).has_time:
        note += " An entry changes in all the steps that share it."
    return Hinted(note, "Click a bar to go to its number.")


def utility_bars(nodes: Nodes, found: UtilitySwings, visit: Callable[[Input], None]) -> list[TornadoBar]:
    return [_bar(nodes, found, swing, visit) for swing in found.swings[:MOST_BARS]]


def utility_rows(nodes: Nodes, found: UtilitySwings) -> Rows:
    yield "input", "value", "low", "high", f"{worth_name(nodes)} at low", f"{worth_name(nodes)} at high"
    for swing in found.swings:
        yield swing.input.name(nodes), swing.input.value, *swing.values, *swing.targets


def _bar(
    nodes: Nodes, found: UtilitySwings, swing: UtilitySwing, visit: Callable[[Input], None]
) -> TornadoBar:
    title = swing.input.name(nodes)
    if swing.input.kind is InputKind.CONSTANT:
        title += f" = {value_text(nodes, swing.input, swing.input.value)}"
    start, end = (value_text(nodes, swing.input, value) for value in swing.values)
    low, high = swing.targets
    at_start, at_end = (with_total_unit(nodes, text) for text in amounts(swing.targets))
    sentence = f"At {start} it is {at_start}, and at {end} it is {at_end}."
    return TornadoBar(title, sentence, low - found.now, high - found.now, partial(visit, swing.input))
