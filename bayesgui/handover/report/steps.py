"""The parts of the results that only a model with time has."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from bayesgui.handover.report.blocks import Block, Cell, Heading, Paragraph, Table, words
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities import wording
from bayesgui.model import Kind, Node, Timeline
from bayesgui.model.timeline import at_step, step_of
from bayesgui.wording import figure, percentages, whole

_MOST_STEPS = 100
_MOST_CELLS = 30_000


def over_time(nodes: Sequence[Node], beliefs: Beliefs, timeline: Timeline) -> Iterator[Block]:
    """Yield a table for each of these drawn nodes that is in time, step by step."""
    in_time = [node for node in nodes if node.is_in_time]
    if not in_time:
        return
    stride = (timeline.steps - 1) // _MOST_STEPS + 1
    steps = sorted({*range(0, timeline.steps, stride), timeline.steps - 1})
    totals = accumulate(len(steps) * (len(node.states) + 1) for node in in_time)
    shown = [node for node, total in zip(in_time, totals, strict=True) if total <= _MOST_CELLS]
    sentences = ["Each step is given all the findings, the later ones too."]
    if stride > 1:
        sentences.append(f"One step in {whole(stride)} is listed.")
    if len(shown) < len(in_time):
        sentences.append(f"There is room for the first {whole(len(shown))} of {whole(len(in_time))} nodes.")
    yield Heading("Over time", 2)
    yield Paragraph(" ".join(sentences))
    for node in shown:
        rows = [[words(str(step)), *map(Cell, _figures(node, beliefs, step))] for step in steps]
        yield Heading(node.label, 3)
        yield Table([words(timeline.step_name), *map(Cell, _headings(node, timeline))], rows)


def _headings(node: Node, timeline: Timeline) -> Sequence[str]:
    if node.kind is Kind.UTILITY:
        return ["expected and discounted" if timeline.discount else "expected"]
    return ["mean ± sd", "range"] if node.is_quantity else node.states


def stage_heading(stages: list[Node], place: int, timeline: Timeline) -> str:
    """Return a stage's name, with the steps that it holds for."""
    label = stages[place].label
    starts = [step_of(stage.id) for stage in stages]
    first = timeline.step_in_words(starts[place])
    if place == len(stages) - 1:
        return f"{label}, from {first} on"
    last = starts[place + 1] - 1
    return f"{label}, at {first}" if last == starts[place] else f"{label}, from {first} to {last}"


def _figures(node: Node, beliefs: Beliefs, step: int) -> list[str]:
    key = at_step(node.id, step)
    if node.kind is Kind.UTILITY:
        return [figure(beliefs.strategy.utilities[key]) if beliefs.strategy else "–"]
    if node.is_quantity:
        curve = beliefs.curve(key)
        assert curve is not None
        return [wording.summary(curve, node.unit), wording.middle_range(curve) if curve.spread else ""]
    return percentages(beliefs.of(key).tolist(), beliefs.is_sampled(key))
