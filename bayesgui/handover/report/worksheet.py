"""A worksheet's questions, and the one table that it keeps back."""

from collections.abc import Iterator

from bayesgui.analysis.movement import Movement
from bayesgui.handover.report.blocks import AnswerLine, Block, Heading, Paragraph
from bayesgui.handover.report.material import Material, is_worksheet
from bayesgui.model import Node
from bayesgui.model.timeline import drawn_id
from bayesgui.wording import whole

_MOST_QUESTIONS = 200
_MOST_ANSWER_LINES = 12


def questions(material: Material) -> Iterator[Block]:
    """Ask for each hidden belief, with room for the answer."""
    network = material.network
    if not is_worksheet(network):
        return
    hidden = [key for key in network.nodes if key in network.handover.guessed]
    given = {0: "With no findings", 1: "With this finding"}.get(len(network.evidence), "With these findings")
    yield Heading("Questions" if len(hidden) > 1 else "Question", 2)
    for number, key in enumerate(hidden[:_MOST_QUESTIONS], 1):
        question, lines = _question(material.copy_in_view(key))
        numbering = f"{number}. " if len(hidden) > 1 else ""
        yield Paragraph(f"{numbering}{given}, {question}")
        yield from lines
    if len(hidden) > _MOST_QUESTIONS:
        yield Paragraph(f"These are the first {_MOST_QUESTIONS} of {whole(len(hidden))} questions.", "muted")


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
    if material.priors is None or material.posteriors is None:
        return False
    if network.nodes.stage_at(key, material.step).id != stage.id:
        return False
    return not Movement(material.priors, material.posteriors).size(material.copy_in_view(key).id)
