"""Every node's belief, before and after the findings."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress

from bayesgui.analysis.questions.decisions.situations import advice_in_words
from bayesgui.handover.report.blocks import Block, Cell, Heading, Paragraph, Row, Table, paragraphs, words
from bayesgui.handover.report.material import Material
from bayesgui.handover.report.steps import over_time
from bayesgui.inference import Beliefs
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.decisions.strategy import LOCALLY_BEST
from bayesgui.inference.quantities import wording
from bayesgui.model import Evidence, Kind, Node
from bayesgui.model.numeric import mean_and_sd
from bayesgui.model.ranges import Range
from bayesgui.model.utility_words import with_total_unit, with_unit_of
from bayesgui.wording import capitalised, figure, margin_in_words, percentages, whole

_MOST_ROWS = 6000
_MOST_ADVISED = 3
_PRIOR, _POSTERIOR = "Prior", "With the findings"


def results(material: Material) -> Iterator[Block]:
    """Yield the part with the table of beliefs, in which the watched nodes come first, and then the steps."""
    network = material.network
    priors, posteriors = material.priors, material.posteriors
    if priors is None or posteriors is None:
        return
    watched = dict.fromkeys(watch.node for watch in network.watched)
    keys = [key for key in watched | dict.fromkeys(network.nodes) if key not in material.withheld]
    answers = [priors, posteriors] if network.evidence else [posteriors]
    # Quantities have a table of their own. The table that has the first node comes first.
    tables: dict[bool, list[Row]] = {}
    listed_count = 0
    for key in keys:
        node = material.copy_in_view(key)
        own = _rows_of(node, network.look(key).threshold, answers)
        if sum(map(len, tables.values())) + len(own) > _MOST_ROWS:
            break
        tables.setdefault(node.is_quantity, []).extend(own)
        listed_count += 1
    if not keys:
        return
    at_step = f" at {network.nodes.timeline.step_in_words(material.step)}" if network.nodes.has_time else ""
    yield Heading(f"Results{at_step}", 2)
    if not material.withheld:
        yield from paragraphs(" ".join(_about_policy(posteriors, network.evidence)), tone="strong")
    sentences = [_accuracy(priors, posteriors)]
    if watched.keys() - material.withheld:
        sentences.append("The watched nodes come first.")
    yield Paragraph(" ".join(sentences))
    columns = [_PRIOR, _POSTERIOR] if network.evidence else ["Belief"]
    for has_quantities, rows in tables.items():
        if has_quantities:
            yield _quantity_table(rows)
        else:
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


def _about_policy(posteriors: Beliefs, evidence: Evidence) -> Iterator[str]:
    """Say what to choose at the first open decisions, and what that is worth, if there are utilities."""
    if posteriors.strategy and posteriors.expected_utility is not None:
        nodes = posteriors.nodes
        for key in open_decisions(nodes, evidence)[:_MOST_ADVISED]:
            yield advice_in_words(nodes, nodes[key], posteriors.strategy.policies[key])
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
    """Yield a line for each answer. A single value has no quantiles."""
    curves = [beliefs.hybrid.curves[node.id] for beliefs in answers if beliefs.hybrid]
    for name, curve in zip([_PRIOR, _POSTERIOR] if len(curves) > 1 else [""], curves, strict=True):
        shares = wording.QUANTILES.values()
        quantiles = (wording.quantile(curve, share) if curve.spread else "" for share in shares)
        tail = wording.tail_in_words(curve, threshold) if threshold else ""
        yield _line(name, chain([wording.summary(curve, node.unit)], quantiles, [tail]))


def _quantity_table(rows: Sequence[Row]) -> Table:
    """Return the table of these quantities, without the columns that none of them fills."""
    figures = ["Mean ± sd", *map(capitalised, wording.QUANTILES), "Chance"]
    header = [words("Quantity"), words("Belief"), *map(Cell, figures)]
    filled = [any(cell.text for cell in column) for column in zip(*rows, strict=True)]
    return Table(list(compress(header, filled)), [list(compress(row, filled)) for row in rows])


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
