"""Posteriors as CSV, and a report as one HTML page."""

import csv
import math
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from io import StringIO
from itertools import islice, product

from bayesgui.formats.per_cent import per_cent_figure
from bayesgui.formats.result_curves import curve_svg, figures_of
from bayesgui.formats.result_steps import about_reported_steps, rows_over_time, stage_heading
from bayesgui.formats.spreadsheet import as_text, labelled_rows
from bayesgui.inference import Beliefs
from bayesgui.inference.decisions.strategy import LOCALLY_BEST
from bayesgui.inference.quantities import wording
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.density import is_density
from bayesgui.model import Id, Kind, Network, Node
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.names import with_distinct_names
from bayesgui.model.numeric import mean_and_sd
from bayesgui.model.problems import doubtful_numbers
from bayesgui.model.ranges import Range
from bayesgui.model.utility_words import with_total_unit, with_unit_of
from bayesgui.wording import figure, margin_in_words, percentages, probability_figure, whole

MOST_REPORTED_ROWS = 2000
_FLOAT_NOISE = 4e-15
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2433 }
body { max-width: 62em; margin: 2em auto; padding: 0 1em }
img { max-width: 100% } p { white-space: pre-line } h3 { margin: 1.6em 0 .3em }
table { border-collapse: collapse; margin: .5em 0; display: block; overflow-x: auto }
th, td { padding: .2em .8em; border-bottom: 1px solid #dde1e8; text-align: left } th { color: #626c80 }
"""


def posteriors_csv(beliefs: Beliefs) -> str:
    """Return a CSV file with a row for each state. Approximate posteriors come with their margins.

    A quantity has rows for its mean, sd and quantiles. Those fill three more columns: value, unit and error.
    """
    header = ["node", "state", "probability"]
    if not beliefs.is_precise:
        header.append("margin")
    blanks = [""] * (len(header) - 2)
    more = ["value", "unit", "error"] if any(node.is_quantity for node in beliefs.nodes.values()) else []
    rows: list[Sequence[str | float]] = [header + more]
    for node in beliefs.nodes.values():
        if node.kind is Kind.UTILITY:
            continue
        curve = beliefs.curve(node.id) if node.is_quantity else None
        if curve is not None:
            rows += [
                [node.name, part, *blanks, value, node.unit, curve.error] for part, value in figures_of(curve)
            ]
            if len(node.states) == 1:
                continue
        columns = [beliefs.of(node.id).tolist()]
        margins = beliefs.margins(node.id)
        if margins is not None:
            columns.append(margins.tolist())
        rows += [[node.name, *line, *[""] * len(more)] for line in zip(node.states, *columns, strict=True)]
    return as_csv(rows)


def as_csv(rows: Iterable[Sequence[str | float]]) -> str:
    """Return the rows as CSV. It starts with a byte-order mark, which makes Excel read it as UTF-8."""
    text = StringIO()
    csv.writer(text).writerows(
        [as_text(cell) if isinstance(cell, str) else _without_noise(cell) for cell in row] for row in rows
    )
    return "\ufeff" + text.getvalue()


def _without_noise(number: float) -> float:
    """Return 0.41 for 0.41000000000000003. A number that is not next to a short one keeps every digit."""
    if not isinstance(number, float):
        return number
    short = float(f"{number:.12g}")
    return short if math.isclose(short, number, rel_tol=_FLOAT_NOISE) else number


def report(
    network: Network,
    title: str,
    priors: Beliefs,
    posteriors: Beliefs,
    picture: bytes,
    per_cent: bool = False,
    step: int = 0,
) -> str:
    """Return an HTML page with the network's picture, evidence, results and tables.

    `picture` is SVG. It goes in as an image, where nothing can run. With `per_cent`, the tables of
    probabilities are written so. With time, the results are at this `step`, and then over the steps.
    """
    network = with_distinct_names(network)
    flat = network.flat
    timeline = network.nodes.timeline
    results = [["Node", "State", "Prior", "With the evidence"]]
    for key in network.nodes:
        node = flat.nodes[flat.copy_at(key, step)]
        if node.is_quantity:
            results += _quantity_rows(node, network.look(key).threshold, priors, posteriors)
        else:
            results += _result_rows(node, priors, posteriors)
    parts = [
        f"<h1>{escape(title)}</h1>",
        _paragraph(network.description),
        f'<img alt="The network" src="data:image/svg+xml;base64,{b64encode(picture).decode()}">',
        "<h2>Evidence</h2>",
        _paragraph(_evidence_text(network, priors, posteriors)),
        "<h2>Results</h2>"
        if flat.is_plain
        else f"<h2>Results at {escape(timeline.step_in_words(step))}</h2>",
        _paragraph(_method_text(priors, posteriors)),
        _table(results),
        *_over_time_section(network, posteriors),
        "<h2>Tables and formulas</h2>" if network.nodes.is_hybrid else "<h2>Tables</h2>",
    ]
    for key, node in network.nodes.items():
        if node.kind is not Kind.DECISION:
            parts += _stage_sections(network, key, per_cent)
        if node.is_quantity and not node.is_constant:
            parts += _curve_section(network, flat.nodes[flat.copy_at(key, step)], priors, posteriors)
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
    body = "\n".join(parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def _evidence_text(network: Network, priors: Beliefs, posteriors: Beliefs) -> str:
    if not network.evidence:
        return "None."
    listed = islice(network.evidence.items(), MOST_REPORTED_ROWS)
    findings = [finding.describe(network.flat.nodes[key]) for key, finding in listed]
    if len(findings) < len(network.evidence):
        findings.append(
            f"These are the first {whole(len(findings))} of {whole(len(network.evidence))} findings."
        )
    measure = "Density of the evidence" if is_density(network.evidence, priors) else "P(evidence)"
    return "\n".join([*findings, f"{measure} {posteriors.evidence_in_words}"])


def _method_text(priors: Beliefs, posteriors: Beliefs) -> str:
    """Say how exact the results are, and what the best policy is worth."""
    error = max(priors.error, posteriors.error)
    sentences = [f"Approximate, within {margin_in_words(error)}." if error else "Exact."]
    if priors.hybrid and posteriors.hybrid and not (priors.exact and posteriors.exact):
        accuracy = wording.accuracy_in_words([*priors.hybrid.least_exact(), *posteriors.hybrid.least_exact()])
        states = f", and states within {margin_in_words(error)}" if error else ""
        sentences = [f"Approximate: {accuracy}{states}."]
    if posteriors.expected_utility is not None:
        nodes = posteriors.nodes
        utility = with_total_unit(nodes, figure(posteriors.expected_utility))
        policy = "The best policy found" if posteriors.locally_best else "The best policy"
        if nodes.risk_tolerance is None:
            sentences.append(f"{policy} has an expected utility of {utility}.")
        else:
            tolerance = with_total_unit(nodes, figure(nodes.risk_tolerance))
            sentences.append(
                f"{policy} has a certainty equivalent of {utility}, at a risk tolerance of {tolerance}."
            )
    if posteriors.locally_best:
        sentences.append(LOCALLY_BEST)
    return " ".join(sentences)


def _over_time_section(network: Network, posteriors: Beliefs) -> list[str]:
    """Return the markup for a table of each node in time, step by step. Without time there is none."""
    if not network.nodes.has_time:
        return []
    timeline = network.nodes.timeline
    parts = ["<h2>Over time</h2>", _paragraph(about_reported_steps(timeline))]
    for node in network.nodes.values():
        if node.is_in_time:
            parts += [f"<h3>{escape(node.label)}</h3>", _table(rows_over_time(node, posteriors, timeline))]
    return parts


def _stage_sections(network: Network, key: Id, per_cent: bool) -> list[str]:
    """Return the markup for a drawn node's table or formula, or for those of each of its stages."""
    stages = network.nodes.stages(key)
    parts = []
    for place, stage in enumerate(stages):
        parts.append(f"<h3>{escape(stage_heading(stages, place, network.nodes.timeline))}</h3>")
        if isinstance(stage.definition, Formula):
            parts += _formula_section(network, stage)
        else:
            parts += _table_section(network, stage, per_cent)
    return parts


def _table_section(network: Network, node: Node, per_cent: bool) -> list[str]:
    """Return the markup for the remarks on a node's table, and the table."""
    remarks = [
        node.notes,
        *(doubt.sentence for doubt in doubtful_numbers(node, per_cent)),
        node.definition.caption,
    ]
    row_count = len(node.table.rows)
    if row_count > MOST_REPORTED_ROWS:
        remarks.append(f"The first {whole(MOST_REPORTED_ROWS)} of {whole(row_count)} rows are shown.")
    rows = islice(labelled_rows(network.nodes, node), MOST_REPORTED_ROWS + 1)
    return [
        _paragraph("\n".join(filter(None, remarks))),
        _table([_cell_text(cell, node, per_cent) for cell in row] for row in rows),
    ]


def _formula_section(network: Network, node: Node) -> list[str]:
    """Return the markup for a node's remarks and its formulas."""
    remarks = [node.notes, *(doubt.sentence for doubt in doubtful_numbers(node))]
    if node.unit:
        remarks.append(f"Unit: {node.unit}")
    if node.kept_within != EVERYTHING:
        remarks.append(f"Only cases in which it is {Range(*node.kept_within).in_words()} are kept.")
    selectors = [network.nodes[node.parents[axis]] for axis in node.formula.selectors]
    choices = product(*(selector.states for selector in selectors))
    rows = [[*choice, text] for choice, text in zip(choices, formula_texts(network.nodes, node), strict=True)]
    return [
        _paragraph("\n".join(filter(None, remarks))),
        _table([[*(selector.label for selector in selectors), "Formula"], *rows]),
    ]


def _curve_section(network: Network, node: Node, priors: Beliefs, posteriors: Beliefs) -> list[str]:
    """Return the markup for a flat quantity's curve."""
    prior, posterior = _curves(node, priors, posteriors)
    picture = curve_svg(posterior, prior if network.evidence else posterior)
    parts = [picture]
    if picture and network.nodes.has_time:
        parts.append(_paragraph(f"The curve is that of {node.label}."))
    if picture and network.evidence:
        parts.append(_paragraph("The dashed curve is the prior."))
    return parts


def _curves(node: Node, *answers: Beliefs) -> list[Curve]:
    return [beliefs.hybrid.curves[node.id] for beliefs in answers if beliefs.hybrid]


def _quantity_rows(
    node: Node, threshold: Range | None, priors: Beliefs, posteriors: Beliefs
) -> Iterator[list[str]]:
    """Yield a quantity's rows in the table of results."""
    curves = _curves(node, priors, posteriors)
    has_spread = any(curve.spread for curve in curves)
    yield [
        node.label,
        "mean ± sd" if has_spread else "value",
        *(wording.summary(curve, node.unit) for curve in curves),
    ]
    if has_spread:
        for name, share in wording.QUANTILES.items():
            yield ["", name, *(node.with_unit(wording.quantile(curve, share)) for curve in curves)]
    if threshold is not None:
        chances = (wording.chance_in_words(curve, threshold) for curve in curves)
        yield ["", node.with_unit(wording.range_in_words(threshold)), *chances]


def _result_rows(node: Node, priors: Beliefs, posteriors: Beliefs) -> Iterator[list[str]]:
    """Yield a node's rows in the table of results."""
    both = (priors, posteriors)
    if node.kind is Kind.UTILITY:
        utilities = [figure(beliefs.strategy.utilities[node.id]) for beliefs in both if beliefs.strategy]
        yield [node.label, with_unit_of(posteriors.nodes, node.id, "expected"), *utilities]
        return
    columns = [percentages(beliefs.of(node.id).tolist(), beliefs.is_sampled(node.id)) for beliefs in both]
    for i, line in enumerate(zip(node.states, *columns, strict=True)):
        yield [node.label if i == 0 else "", *line]
    if node.spans:
        yield ["", "mean ± sd", _mean_text(node, priors), _mean_text(node, posteriors)]


def _mean_text(node: Node, beliefs: Beliefs) -> str:
    moments = mean_and_sd(node.spans, beliefs.of(node.id).tolist())
    if not moments:
        return "–"
    mean, sd = moments
    return f"{figure(mean, 4)} ± {figure(sd, 3)}"


def _cell_text(cell: str | float, node: Node, per_cent: bool) -> str:
    if isinstance(cell, str):
        return cell
    if node.kind is Kind.UTILITY:
        return figure(cell, 12)
    return per_cent_figure(cell, 6) if per_cent else probability_figure(cell, 6)


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""


def _table(rows: Iterable[Sequence[str]]) -> str:
    """Return the markup for a table whose first row is its header."""

    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "<table>" + "\n".join(line(row, "td" if i else "th") for i, row in enumerate(rows)) + "</table>"
