"""Every node's belief, before and after the findings."""

from collections.abc import Iterator, Sequence

from bayesgui.handover.report.blocks import Block, Cell, Heading, Paragraph, Row, Table, words
from bayesgui.handover.report.material import Material
from bayesgui.handover.report.steps import over_time
from bayesgui.inference import Beliefs
from bayesgui.inference.decisions.strategy import LOCALLY_BEST
from bayesgui.inference.quantities import wording
from bayesgui.model import Kind, Node
from bayesgui.model.numeric import mean_and_sd
from bayesgui.model.ranges import Range
from bayesgui.model.utility_words import with_total_unit, with_unit_of
from bayesgui.wording import figure, margin_in_words, percentages, whole

_MOST_ROWS = 6000


def results(material: Material) -> Iterator[Block]:
    """Yield the part with the table of beliefs, in which the watched nodes come first, and then the steps."""
    network = material.network
    priors, posteriors = material.priors, material.posteriors
    if priors is None or posteriors is None:
        return
    watched = dict.fromkeys(watch.node for watch in network.watched)
    keys = [key for key in watched | dict.fromkeys(network.nodes) if key not in material.withheld]
    answers = [priors, posteriors] if network.evidence else [posteriors]
    rows: list[Row] = []
    listed_count = 0
    for key in keys:
        own = _rows_of(material.copy_in_view(key), network.look(key).threshold, answers)
        if len(rows) + len(own) > _MOST_ROWS:
            break
        rows += own
        listed_count += 1
    if not keys:
        return
    at_step = f" at {network.nodes.timeline.step_in_words(material.step)}" if network.nodes.has_time else ""
    yield Heading(f"Results{at_step}", 2)
    sentences = [_accuracy(priors, posteriors)]
    if not material.withheld:
        sentences += _about_policy(posteriors)
    if watched.keys() - material.withheld:
        sentences.append("The watched nodes come first.")
    yield Paragraph(" ".join(sentences))
    columns = ["Prior", "With the findings"] if network.evidence else ["Belief"]
    yield Table([words("Node"), words("State"), *map(Cell, columns)], rows)
    if listed_count < len(keys):
        yield Paragraph(f"These are the first {whole(listed_count)} of {whole(len(keys))} nodes.", "muted")
    yield from over_time([network.nodes[key] for key in keys], posteriors, network.nodes.timeline)


def _accuracy(priors: Beliefs, posteriors: Beliefs) -> str:
    error = max(priors.error, posteriors.error)
    if priors.hybrid and posteriors.hybrid and not (priors.exact and posteriors.exact):
        curves = [*priors.hybrid.least_exact(), *posteriors.hybrid.least_exact()]
        states = f" Probabilities are within {margin_in_words(error)}." if error else ""
        return f"The figures are approximate. {wording.accuracy_in_a_sentence(curves)}{states}"
    return f"Approximate, within {margin_in_words(error)}." if error else "The figures are exact."


def _about_policy(posteriors: Beliefs) -> Iterator[str]:
    """Say what the best policy is worth, if there are utilities."""
    if posteriors.expected_utility is not None:
        nodes = posteriors.nodes
        utility = with_total_unit(nodes, figure(posteriors.expected_utility))
        policy = "The best policy found" if posteriors.locally_best else "The best policy"
        if nodes.risk_tolerance is None:
            yield f"{policy} has an expected utility of {utility}."
        else:
            tolerance = with_total_unit(nodes, figure(nodes.risk_tolerance))
            yield f"{policy} has a certainty equivalent of {utility}, at a risk tolerance of {tolerance}."
    if posteriors.locally_best:
        yield LOCALLY_BEST


def _rows_of(node: Node, threshold: Range | None, answers: Sequence[Beliefs]) -> list[Row]:
    """Return a flat node's rows, of which only the first has its name."""
    if node.is_quantity:
        lines = _quantity_lines(node, threshold, answers)
    elif node.kind is Kind.UTILITY:
        lines = _utility_lines(node, answers)
    else:
        lines = _state_lines(node, answers)
    return [[words("" if place else node.label), *line] for place, line in enumerate(lines)]


def _line(part: str, texts: Iterator[str]) -> Row:
    return [words(part), *map(Cell, texts)]


def _quantity_lines(node: Node, threshold: Range | None, answers: Sequence[Beliefs]) -> Iterator[Row]:
    curves = [beliefs.hybrid.curves[node.id] for beliefs in answers if beliefs.hybrid]
    has_spread = any(curve.spread for curve in curves)
    yield _line("mean ± sd" if has_spread else "value", (wording.summary(one, node.unit) for one in curves))
    if has_spread:
        for name, share in wording.QUANTILES.items():
            yield _line(name, (node.with_unit(wording.quantile(curve, share)) for curve in curves))
    if threshold is not None:
        chances = (wording.chance_in_words(curve, threshold) for curve in curves)
        yield _line(node.with_unit(wording.range_in_words(threshold)), chances)


def _utility_lines(node: Node, answers: Sequence[Beliefs]) -> Iterator[Row]:
    utilities = (figure(one.strategy.utilities[node.id]) if one.strategy else "–" for one in answers)
    yield _line(with_unit_of(answers[0].nodes, node.id, "expected"), utilities)


def _state_lines(node: Node, answers: Sequence[Beliefs]) -> Iterator[Row]:
    columns: list[list[Cell]] = []
    for beliefs in answers:
        shares = beliefs.of(node.id).tolist()
        texts = percentages(shares, beliefs.is_sampled(node.id))
        has_bars = len(columns) == len(answers) - 1
        columns.append(
            [Cell(text, bar=p if has_bars else None) for text, p in zip(texts, shares, strict=True)]
        )
    for state, *cells in zip(node.states, *columns, strict=True):
        yield [words(state), *cells]
    if node.spans:
        yield _line("mean ± sd", (_mean_text(node, beliefs) for beliefs in answers))


def _mean_text(node: Node, beliefs: Beliefs) -> str:
    moments = mean_and_sd(node.spans, beliefs.of(node.id).tolist())
    if not moments:
        return "–"
    mean, sd = moments
    return f"{figure(mean, 4)} ± {figure(sd, 3)}"
