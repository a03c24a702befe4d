"""Reading and checking a lesson file, and filling in the figures of its text."""

import math
import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from bayesgui import formats
from bayesgui.analysis.shift import curve_in
from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formats import disk
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.wording import on_one_scale
from bayesgui.lessons.goals import FACTS, Goal, Situation, arc_ends, fact_text, split_step, wanted_values
from bayesgui.lessons.vocabulary import HighlightName
from bayesgui.model import Kind, Network, Node
from bayesgui.model.timeline import drawn_id
from bayesgui.resources import resource
from bayesgui.wording import percent_of

EXTENSION = ".toml"
# This matches {Node = state} and {fact}. The second group is empty for a fact.
_FIGURE = re.compile(r"\{([^{}=]+?)\s*(?:=\s*([^{}]+?))?\}")
_MEASURES = ("mean", "sd")


class LessonStep(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A step shows `ask` until its goal is met, and then `then`.

    `show` names a part of the side panel, and `hide` the nodes whose beliefs the step begins by hiding.
    """

    ask: str
    until: Goal
    then: str = "Done."
    show: str = ""
    hide: list[str] = []


class Script(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of a lesson file. `network` is a path from the file's folder, or empty."""

    title: str
    steps: Annotated[list[LessonStep], msgspec.Meta(min_length=1, max_length=200)]
    summary: str = ""
    network: str = ""
    highlight: HighlightName = "Markov blanket"


@dataclass(frozen=True)
class Lesson:
    """A script, with the network that it begins on."""

    script: Script
    network: Network


def bundled() -> list[Path]:
    """Return the files of the lessons that come with the program, in the order of their numbers."""
    paths = resource("lessons").glob(f"*{EXTENSION}")
    return sorted(paths, key=lambda path: int(path.name.partition("-")[0]))


def read_script(path: Path) -> Script:
    """Read a lesson file without its network. Raise BayesError if it is not well formed."""
    try:
        return msgspec.toml.decode(disk.read_text(path), type=Script)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BayesError(f"{error}.") from None


def read_lesson(path: Path) -> Lesson:
    """Read a lesson and its network. Raise BayesError, which names the step, if anything is wrong."""
    try:
        script = read_script(path)
        network = formats.read(path.parent / script.network).network if script.network else Network()
        _check_steps(script, network)
    except BayesError as error:
        raise BayesError(f"Cannot open the lesson {path.name}. {error}") from None
    return Lesson(script, network)


def with_figures(text: str, situation: Situation) -> str:
    """Return the text with each {Node = state} replaced by that belief, and each {fact} by that fact.

    For a quantity, {Node = mean} and {Node = sd} give those in its unit. A figure that is hidden,
    or not known at the moment, becomes a question mark.
    """

    def figure(match: re.Match[str]) -> str:
        name, state = match.groups()
        if state is None:
            return fact_text(situation.facts.get(name, "?"))
        node = situation.copy(name)
        if situation.beliefs is None or node is None or drawn_id(node.id) in situation.hidden:
            return "?"
        copy = node.id
        if node.is_quantity and state in _MEASURES:
            return _measure_in_words(node, curve_in(situation.beliefs, copy), state)
        if state not in node.states:
            return "?"
        return percent_of(situation.beliefs.of(copy), node.state_index(state))

    return _FIGURE.sub(figure, text)


def _measure_in_words(node: Node, curve: Curve, measure: str) -> str:
    number = curve.mean if measure == "mean" else curve.sd
    if not math.isfinite(number):
        return "?"
    (text,) = on_one_scale([curve], [number])
    return node.with_unit(text)


def _check_steps(script: Script, network: Network) -> None:
    """Raise BayesError for a mistyped name, which would make a step that nobody can finish."""
    first_nodes = network.flat.nodes.by_name
    known_names = set(network.nodes.by_name)
    # A lesson that draws arcs may bring time into its network, and one that sets the steps may add more.
    step_count = network.nodes.timeline.steps if network.nodes.has_time else 1
    for number, step in enumerate(script.steps, 1):
        known_names.update(step.until.nodes)
        if any(_is_delayed(arc, known_names) for arc in step.until.arcs):
            step_count = max(step_count, network.nodes.timeline.steps)
        step_count = step.until.steps or step_count
        try:
            _check_step(step, known_names, first_nodes, step_count)
        except BayesError as error:
            raise BayesError(f"Step {number}: {error}") from None


def _is_delayed(arc: str, known_names: Set[str]) -> bool:
    """Return True if an arc leads to a later step, as "Rain -> Rain_1" does."""
    child = arc.rpartition(">")[2].rpartition("→")[2].strip()
    return child not in known_names and split_step(child)[0] in known_names


def _check_name(name: str, known_names: Set[str], step_count: int) -> None:
    """Raise BayesError unless this is the name of a node, or of its copy at one of the steps of time."""
    stem, time_step = split_step(name)
    if name not in known_names and (stem not in known_names or time_step >= step_count):
        raise BayesError(f"There is no node “{name}”.{did_you_mean(name, known_names)}")


def _check_step(
    step: LessonStep, known_names: Set[str], first_nodes: Mapping[str, Node], step_count: int
) -> None:
    """Check one step. States can be checked only on the nodes that the lesson begins with."""
    if step.until == Goal():
        raise BayesError("“until” names nothing to do.")
    facts = list(step.until.panel)
    findings = [*(step.until.evidence or {}).items(), *(step.until.do or {}).items()]
    figures = []
    for name, state in _FIGURE.findall(step.ask + step.then):
        if state:
            figures.append((name, state))
        else:
            facts.append(name)
    for fact in facts:
        if fact not in FACTS:
            raise BayesError(f"The panel shows no “{fact}”.{did_you_mean(fact, FACTS)}")
    for name in (*(name for name, _ in findings), *_other_names(step), *(name for name, _ in figures)):
        _check_name(name, known_names, step_count)
    for name in (*step.hide, *step.until.guessed, *step.until.revealed, *(step.until.selected or ())):
        if name not in known_names:
            raise BayesError(f"A node is hidden or selected at all steps, so write “{split_step(name)[0]}”.")
    if step.until.step is not None and step.until.step >= step_count:
        raise BayesError(f"The network's steps of time run from 0 to {step_count - 1}.")
    for name, wanted in findings:
        if name in first_nodes:
            _check_finding(first_nodes[name], wanted)
    for name, state in figures:
        if name in first_nodes:
            _check_figure(first_nodes[name], state)
    _check_kinds(step, first_nodes)


def _check_finding(node: Node, wanted: str | float) -> None:
    """Raise BayesError unless a goal names one of a node's states, or a quantity's value or range."""
    if node.is_quantity:
        values = wanted_values(wanted)
        if values is None or not values.low <= values.high:
            raise BayesError(
                f'“{node.name}” is a quantity, so give it a number, or a range such as "10..20".'
            )
    elif isinstance(wanted, str):
        node.state_index(wanted)
    else:
        raise BayesError(f"“{node.name}” is no quantity, so name one of its states, in quotes.")


def _check_figure(node: Node, state: str) -> None:
    """Raise BayesError unless a figure names a state, or a quantity's measure or one of its intervals."""
    if not node.is_quantity:
        node.state_index(state)
    elif state not in _MEASURES and (len(node.states) == 1 or state not in node.states):
        raise BayesError(
            f"“{node.name}” is a quantity, so write {{{node.name} = mean}} or {{{node.name} = sd}}."
        )


def _check_kinds(step: LessonStep, first_nodes: Mapping[str, Node]) -> None:
    """Raise BayesError if the step asks of a node what cannot be done to it."""
    goal = step.until
    for name in (*step.hide, *goal.guessed, *goal.revealed, *(goal.do or ())):
        if name in first_nodes and first_nodes[name].kind is not Kind.CHANCE:
            raise BayesError(f"“{name}” is no chance node, so it cannot be hidden or forced.")
    for name in goal.do or ():
        if name in (goal.evidence or ()):
            raise BayesError(f"“{name}” cannot be both observed and forced.")


def _other_names(step: LessonStep) -> list[str]:
    """Return the nodes that a step names without a state."""
    goal = step.until
    arc_names = [name for arc in goal.arcs + goal.no_arcs for name in arc_ends(arc)]
    chosen = *(goal.selected or ()), *(goal.given or ())
    return [*arc_names, *goal.tables, *goal.guessed, *goal.revealed, *chosen, *step.hide]
