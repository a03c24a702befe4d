"""The findings that a report's figures are for, and those of its scenarios."""

from collections.abc import Iterator
from itertools import islice

from bayesgui.handover.report.blocks import Block, Paragraph, Table, words
from bayesgui.handover.report.material import Material
from bayesgui.inference.quantities.density import is_density
from bayesgui.model.handover import ReportPart
from bayesgui.model.step_words import findings_listed
from bayesgui.wording import counted, listed, whole

_MOST_FINDINGS = 2000
_MOST_SCENARIOS = 200
_MOST_IN_SCENARIO = 30


def statement(material: Material) -> Iterator[Block]:
    """Say which findings the figures are for, and what a worksheet keeps back."""
    network = material.network
    if material.priors is None or material.posteriors is None:
        return
    evidence = network.evidence
    scenario = next((name for name, findings in network.scenarios.items() if findings == evidence), None)
    which = "this finding" if len(evidence) == 1 else "these findings"
    of_scenario = f" (the scenario “{scenario}”)" if scenario else ""
    yield Paragraph(
        f"The figures in this report are for {which}{of_scenario}:"
        if evidence
        else "The figures in this report are from before anything is observed.",
        "strong",
    )
    if evidence:
        yield Paragraph(_findings_text(material), indent=1)
    remarks = []
    if evidence and not material.withheld:
        measure = "Density of the evidence" if is_density(evidence, material.priors) else "P(evidence)"
        remarks.append(f"{measure} {material.posteriors.evidence_in_words}.")
    if network.nodes.has_time:
        in_view = network.nodes.timeline.step_in_words(material.step)
        remarks.append(f"Unless another step is named, the figures are for {in_view}.")
    if material.is_below_live_part:
        remarks.append("The report does not follow the clicks in the live part of the page.")
    if material.withheld:
        hidden = (node.label for key, node in network.nodes.items() if key in network.handover.guessed)
        remarks.append(f"This is a worksheet, so the results for {listed(hidden)} are left out.")
        if material.withheld != network.handover.guessed:
            remarks.append("So are those for decisions and utilities, which could give them away.")
    if remarks:
        yield Paragraph(" ".join(remarks), "muted")


def _findings_text(material: Material) -> str:
    network = material.network
    first = islice(network.evidence.items(), _MOST_FINDINGS)
    lines = [finding.describe(network.flat.nodes[key]) for key, finding in first]
    if len(lines) < len(network.evidence):
        lines.append(f"These are the first {whole(len(lines))} of {whole(len(network.evidence))} findings.")
    return ("\n" if len(lines) <= 12 else "; ").join(lines)


def scenarios(material: Material) -> Iterator[Block]:
    """List each scenario's findings, and then set their results side by side."""
    network = material.network
    if not network.scenarios or network.is_graph:
        return
    rows = [
        [words(name), words(findings_listed(network.flat.nodes, evidence, _MOST_IN_SCENARIO) or "none")]
        for name, evidence in islice(network.scenarios.items(), _MOST_SCENARIOS)
    ]
    yield Table([words("Scenario"), words("Findings")], rows)
    if len(rows) < len(network.scenarios):
        count = counted(len(network.scenarios), "scenario")
        yield Paragraph(f"These are the first {whole(len(rows))} of {count}.", "muted")
    yield from material.pages.get(ReportPart.SCENARIOS, ())
