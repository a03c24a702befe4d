"""The document that goes with a model: below the live part of its page, or as a PDF."""

from collections.abc import Iterator

from bayesgui.handover.report import findings, nodes, results, worksheet
from bayesgui.handover.report.blocks import Block, Heading, Paragraph, paragraphs
from bayesgui.handover.report.material import MOST_DRAWN_NODES, Material
from bayesgui.handover.report.svg import svg_figure
from bayesgui.handover.report.typography import with_numbers_set
from bayesgui.model.handover import ReportPart
from bayesgui.progress import Progress, unwatched
from bayesgui.wording import counted, whole


def compose(material: Material, progress: Progress = unwatched) -> list[Block]:
    """Return the report, with the parts that `network.handover` asks for. Only a worker may call this."""
    network = material.network
    blocks = [Heading(material.title, 1), *paragraphs(network.description)]
    blocks += with_numbers_set(findings.statement(material), network.nodes)
    blocks += worksheet.questions(material)
    for part in ReportPart:
        if part in network.handover.parts:
            own = _part(part, material, progress)
            # Notes and formulas stay as their author typed them.
            blocks += own if part is ReportPart.NODES else with_numbers_set(own, network.nodes)
    return blocks


def _part(part: ReportPart, material: Material, progress: Progress) -> list[Block]:
    if part is ReportPart.RESULTS:
        return list(results.results(material))
    if part is ReportPart.DIAGRAM:
        blocks = list(_diagram(material))
    elif part is ReportPart.SCENARIOS:
        blocks = list(findings.scenarios(material))
    elif part is ReportPart.NODES:
        blocks = list(nodes.definitions(material, progress))
    else:
        blocks = list(material.pages.get(part, ()))
    return [Heading(part.label, 2), *blocks] if blocks else []


def _diagram(material: Material) -> Iterator[Block]:
    if material.diagram:
        description = f"The diagram, with {counted(len(material.network.nodes), 'node')}"
        yield svg_figure(material.diagram, description)
    elif material.network.nodes:
        yield Paragraph(
            f"The diagram is left out, since it has more than {whole(MOST_DRAWN_NODES)} cards.",
            "muted",
        )
