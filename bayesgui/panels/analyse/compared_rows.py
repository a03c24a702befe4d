"""The rows of a comparison of scenarios, as they are shown, copied and exported."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bayesgui.analysis.movement import centres
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities import wording
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Id, Kind, Node
from bayesgui.model.numeric import has_mean
from bayesgui.model.ranges import Range
from bayesgui.model.utility_words import worth_name, worth_text
from bayesgui.panels.results.lines import mean_of, mean_text, sd_of
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import figure, percentages


class ComparedRow(NamedTuple):
    """One output in each scenario. `part` is a state's name, or says what else the numbers are."""

    node: Id
    name: str
    part: str
    text: str
    numbers: list[float]
    cells: list[Cell]


def total_utility(scenarios: Sequence[Beliefs]) -> ComparedRow:
    locally_best = any(beliefs.locally_best for beliefs in scenarios)
    nodes = scenarios[0].nodes
    name = worth_name(nodes)
    text = f"{name.capitalize()}, locally best" if locally_best else name.capitalize()
    numbers = [beliefs.expected_utility or 0.0 for beliefs in scenarios]
    cells = [Cell(worth_text(nodes, number)) for number in numbers]
    return ComparedRow(nodes.utilities[0], "", name, text, numbers, cells)


def of_node(node: Node, name: str, scenarios: Sequence[Beliefs], brief: bool) -> Iterator[ComparedRow]:
    """Yield a node's mean, if it has one, and its states. If `brief`, the first of two states says it all."""
    if node.kind is Kind.UTILITY:
        yield _mean(node, name, "expected utility", name, scenarios)
        return
    if has_mean(node.spans):
        yield _mean(node, name, "mean", f"{name}, mean", scenarios)
        spreads = [sd_of(beliefs, node) for beliefs in scenarios]
        cells = [Cell(figure(spread, 3), tone="muted") for spread in spreads]
        yield ComparedRow(node.id, name, "standard deviation", f"{name}, sd", spreads, cells)
    count = 1 if brief and len(node.states) == 2 else len(node.states)
    yield from of_states(node, name, range(count), scenarios)


def of_quantity(
    node: Node, name: str, scenarios: Sequence[Beliefs], threshold: Range | None, brief: bool
) -> Iterator[ComparedRow]:
    """Yield a quantity's mean and sd, unless `brief` its quantiles, and the chance beyond its threshold."""
    curves = [curve for beliefs in scenarios if (curve := beliefs.curve(node.id)) is not None]

    def compared(part: str, numbers: list[float], texts: list[str], tone: str = "muted") -> ComparedRow:
        cells = [Cell(text, tone=tone) for text in texts]
        shown = f"{name}, {'sd' if part == 'standard deviation' else part}"
        return ComparedRow(
            node.id, name, part, f"{shown} ({node.unit})" if node.unit else shown, numbers, cells
        )

    has_means = not any(math.isnan(curve.mean) for curve in curves)
    middles = centres(*curves)
    yield compared("mean" if has_means else "median", middles, list(map(_rounded, curves, middles)), "text")
    if all(math.isfinite(curve.sd) for curve in curves) and any(curve.sd for curve in curves):
        spreads = [curve.sd for curve in curves]
        yield compared("standard deviation", spreads, list(map(_rounded, curves, spreads)))
    if not brief and any(curve.spread for curve in curves):
        for part, share in (("5% quantile", 0.05), ("95% quantile", 0.95)):
            numbers = [float(curve.quantiles([share])[0]) for curve in curves]
            yield compared(part, numbers, [wording.quantile(curve, share) for curve in curves])
    if any(curve.is_rough for curve in curves):
        errors = [curve.error for curve in curves]
        yield compared("may be off by", errors, [figure(error, 2) for error in errors])
    if threshold is not None:
        chances = [wording.chance_within(curve, threshold)[0] for curve in curves]
        cells = [
            Cell(wording.chance_in_words(curve, threshold), chance)
            for curve, chance in zip(curves, chances, strict=True)
        ]
        words = node.with_unit(threshold.in_words())
        yield ComparedRow(node.id, name, f"chance of {threshold}", f"{name} {words}", chances, cells)


def _rounded(curve: Curve, value: float) -> str:
    text = wording.rounded_value(curve, value)
    return f"≈{text}" if curve.is_rough else text


def of_states(
    node: Node, name: str, states: Sequence[int], scenarios: Sequence[Beliefs]
) -> Iterator[ComparedRow]:
    posteriors = [beliefs.of(node.id).tolist() for beliefs in scenarios]
    texts = [
        percentages(posterior, beliefs.is_sampled(node.id))
        for posterior, beliefs in zip(posteriors, scenarios, strict=True)
    ]
    for state in states:
        numbers = [posterior[state] for posterior in posteriors]
        cells = [Cell(figures[state], number) for figures, number in zip(texts, numbers, strict=True)]
        yield ComparedRow(node.id, name, node.states[state], f"{name} = {node.states[state]}", numbers, cells)


def _mean(node: Node, name: str, part: str, text: str, scenarios: Sequence[Beliefs]) -> ComparedRow:
    means = [mean_of(beliefs, node) or 0.0 for beliefs in scenarios]
    cells = [Cell(mean_text(beliefs, node, mean)) for beliefs, mean in zip(scenarios, means, strict=True)]
    return ComparedRow(node.id, name, part, text, means, cells)
