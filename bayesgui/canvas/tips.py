"""The canvas's tooltips."""

from bayesgui.canvas.cards.group_contents import GroupContents
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.canvas.shown import Shown
from bayesgui.canvas.targets import Target
from bayesgui.document import Document
from bayesgui.document.answers import Answer
from bayesgui.document.changes import changes_in_words
from bayesgui.document.curves import change_of, curve_in
from bayesgui.inference.quantities import wording
from bayesgui.model import Kind, Node
from bayesgui.model.problems import doubts_at_any_step
from bayesgui.model.timeline import at_step, lag_of
from bayesgui.model.utility_words import utility_text, worth_name
from bayesgui.wording import percentages

_RENAME_TIP = "To rename it, double-click it or press F2, or use States in the side panel."
_CURVE_TIP = "Click to observe a value, or drag for a range. Alt+click forces it. Double-click to type one."
_COURSE_TIP = "Click or drag here to pick the step in view."
_HANDLE_TIP_IN_TIME = "Drag to add an arc, or back onto this card for an arc from its own previous step"
_MOST_LINES = 15
_BENT_TIP = "Drag to bend the arc, or double-click to straighten it."
_OPTION_TIP = (
    "The number is the {worth} of committing to this now. The bar is how often the best policy chooses it."
)


def group_tip(scene: Scene, contents: GroupContents, target: Target) -> str:
    """Return the tooltip for a group, or for an arc that ends in one; and otherwise an empty text."""
    network = scene.network
    if target.arc and scene.arc_places.get(target.arc) in scene.bundles:
        return _first_lines([network.nodes.path_text(arc) for arc in scene.bundle_of(target.arc)])
    if target.key is None or target.key not in network.groups:
        return ""
    if target.on_close_button:
        return "Close the group"
    group = network.groups[target.key]
    lines = [network.place_in_words(group.id), group.notes]
    if group.closed:
        lines.append(_first_lines([f"{row.subject}: {row.figure}" for row in contents.results(group.id)]))
        lines.append("Double-click to open it.")
    return "\n".join(line for line in lines if line)


def _first_lines(lines: list[str]) -> str:
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 1], f"and {len(lines) - _MOST_LINES + 1} more"]
    return "\n".join(lines)


def tip_for(document: Document, shown: Shown, target: Target) -> str:
    """Return the tooltip for what is under the pointer, or an empty text."""
    if target.on_middle:
        return _BENT_TIP if target.arc in document.network.bends else "Drag to bend the arc."
    nodes = document.network.nodes
    if target.arc and lag_of(target.arc[0]):
        return document.named.nodes.path_text(target.arc)
    if target.key is None or target.key not in shown.network.nodes:
        return ""
    node = shown.drawn(target.key)
    copy = shown.in_view.node(target.key)
    if target.step is not None:
        return _step_tip(document, node, target.step)
    is_decision = node.kind is Kind.DECISION
    if target.on_guess_button:
        is_hidden = node.id in document.view_state.hidden
        return "Show the answer, and the reason for it." if is_hidden else "Put the guess away."
    if target.guessed_state is not None:
        return "Drag to guess, or use the arrow keys."
    if target.on_guess_box:
        return "Click, and type a guess."
    if target.on_finding:
        return f"{node.label}: click to take the finding back."
    if target.value is not None:
        return "\n".join([*_belief_lines(document, copy), _CURVE_TIP])
    if target.on_state_name:
        click_tip = "Click to choose it." if is_decision else "Click to observe it."
        return f"{click_tip} {_RENAME_TIP}"
    if target.state is not None:
        if is_decision:
            return _OPTION_TIP.format(worth=worth_name(document.network.nodes))
        change = changes_in_words(document.answer, copy)[target.state]
        return f"Last change: {change}. The tick marks the belief with no evidence." if change else ""
    if target.on_handle:
        return _HANDLE_TIP_IN_TIME if nodes.has_time else "Drag to add an arc"
    hidden_name = node.name if node.title else ""
    lines = [hidden_name, node.notes]
    if node.is_quantity and not nodes.is_graph and node.id not in document.view_state.hidden:
        lines += _belief_lines(document, copy)
    if not nodes.is_graph:
        doubts = doubts_at_any_step(nodes, node.id, document.view_state.per_cent)
        lines += [problem.sentence for problem in doubts]
    return "\n".join(line for line in lines if line)


def _step_tip(document: Document, node: Node, step: int) -> str:
    """Return a drawn node's belief at one step, unless it is hidden, and what a click there does."""
    copy = document.flattened.nodes[at_step(node.id, step)]
    lines = [copy.label]
    if node.id not in document.view_state.hidden and not document.stale:
        lines += _belief_at_step(document.answer, copy)
    return "\n".join([*lines, _COURSE_TIP])


def _belief_at_step(answer: Answer, copy: Node) -> list[str]:
    beliefs = answer.posteriors
    if beliefs is None:
        return []
    if copy.kind is Kind.UTILITY:
        worth = beliefs.strategy.utilities.get(copy.id) if beliefs.strategy else None
        return [] if worth is None else [f"expected {utility_text(beliefs.nodes, copy.id, worth)}"]
    if curve := curve_in(beliefs, copy):
        return [wording.summary(curve, copy.unit), f"{wording.middle_range(curve, copy.unit)}."]
    figures = percentages(beliefs.of(copy.id).tolist(), beliefs.is_sampled(copy.id))
    return [_first_lines([f"{state}: {figure}" for state, figure in zip(copy.states, figures, strict=True)])]


def _belief_lines(document: Document, copy: Node) -> list[str]:
    """Return what a flat quantity's figures and its dashed curve mean."""
    curve = curve_in(document.answer.posteriors, copy)
    if curve is None or curve.spread == 0:
        return []
    lines = [wording.summary_in_words(curve, copy.unit), f"{wording.middle_range(curve, copy.unit)}."]
    if change := change_of(document.answer, copy):
        lines.append(f"Last change: {change}. The dashed curve is from before it.")
    return lines
