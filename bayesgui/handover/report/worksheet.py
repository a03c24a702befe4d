"""A worksheet's questions, and the one table that it keeps back."""

from collections.abc import Iterator
from itertools import islice, product

from bayesgui.analysis.movement import Movement
from bayesgui.handover.report.blocks import AnswerLine, Block, Heading, Paragraph
from bayesgui.handover.report.material import Material, is_worksheet
from bayesgui.model import Network, Node
from bayesgui.model.step_words import findings_listed
from bayesgui.model.timeline import drawn_id
from bayesgui.wording import whole

_MOST_QUESTIONS = 200
_MOST_ANSWER_LINES = 12


def questions(material: Material) -> Iterator[Block]:
    """Ask for each hidden belief, in each scenario too, with room for the answer."""
    network = material.network
    if not is_worksheet(network):
        return
    hidden = [key for key in network.nodes if key in network.handover.guessed]
    premises = _premises(network)
    count = len(premises) * len(hidden)
    yield Heading("Questions" if count > 1 else "Question", 2)
    for number, (premise, key) in enumerate(islice(product(premises, hidden), _MOST_QUESTIONS), 1):
        question, lines = _question(material.copy_in_view(key))
        numbering = f"{number}. " if count > 1 else ""
        yield Paragraph(f"{numbering}{premise}, {question}")
        yield from lines
    if count > _MOST_QUESTIONS:
        yield Paragraph(f"These are the first {_MOST_QUESTIONS} of {whole(count)} questions.", "muted")


def _premises(network: Network) -> list[str]:
    """Return how each question begins: for the present findings, unless a scenario has them, and each one."""
    premises = [
        f"In the scenario “{name}”, with {findings_listed(network.flat.nodes, evidence) or 'no findings'}"
        for name, evidence in network.scenarios.items()
    ]
    if network.evidence in network.scenarios.values():
        return premises
    given = {0: "With no findings", 1: "With this finding"}.get(len(network.evidence), "With these findings")
    return [given, *premises]


def _question(node: Node) -> tuple[str, list[AnswerLine]]:
    if node.is_quantity:
        return f"what is the mean of {node.label}?", [AnswerLine("Answer", node.unit)]
    if len(node.states) <= 2:
        return f"what is the chance that {node.label} = {node.states[0]}?", [AnswerLine("Answer", "%")]
    if len(node.states) <= _MOST_ANSWER_LINES:
        lines = [AnswerLine(state, "%") for state in node.states]
        return f"what is the chance of each state of {node.label}?", lines
    lines = [AnswerLine("State"), AnswerLine("Chance", "%")]
    return f"which state of {node.label} is the most probable, and what is its chance?", lines


def is_the_answer(stage: Node, material: Material) -> bool:
    """Return whether a stage's own numbers are a hidden belief: it is a root that no finding moves."""
    network = material.network
    key = drawn_id(stage.id)
    if key not in network.handover.guessed or stage.parents:
        return False
    if any(findings and findings != network.evidence for findings in network.scenarios.values()):
        return False  # The question on that scenario may need the numbers.
    if material.priors is None or material.posteriors is None:
        return False
    if network.nodes.stage_at(key, material.step).id != stage.id:
        return False
    return not Movement(material.priors, material.posteriors).size(material.copy_in_view(key).id)
