"""What seeing a finding and doing it each make of one belief, and why they differ or agree."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.doing.back_doors import back_door_paths
from bayesgui.analysis.doing.sides import Infer, Side, Sides, both_sides
from bayesgui.analysis.doing.worked import Worked, evidence_below, work_out
from bayesgui.analysis.excerpt_gates import bound_in_words, has_every_path, too_far_apart
from bayesgui.analysis.gates import gates_of, path_text
from bayesgui.analysis.movement import Movement, Statement, most_moved_state
from bayesgui.analysis.shift import MeanShift, Shift, figure_in, shift_of
from bayesgui.errors import BayesError
from bayesgui.graph.paths import Gates, Path
from bayesgui.inference import Engine
from bayesgui.inference.decisions.order import open_decisions, steered
from bayesgui.model import Arc, Evidence, Id, Kind, Nodes
from bayesgui.model.compile.excerpt import Excerpt, around
from bayesgui.model.evidence import known_states
from bayesgui.model.step_words import copies_listed, findings_listed
from bayesgui.progress import Progress
from bayesgui.wording import listed, margin_in_words


class BackDoor(NamedTuple):
    """An open path that starts with an arc into the finding's node. `detail` gives beliefs of `path[1]`."""

    path: Path
    arcs: list[Arc]
    text: str
    detail: str

    @property
    def runs_through_common_cause(self) -> bool:
        """Whether its arcs lead from one node down to both of its ends."""
        heads = {head for _, head in self.arcs}
        return self.path[-1] in heads and len(heads) == len(self.arcs)


@dataclass(frozen=True)
class Comparison:
    """Both sides of a finding for one `subject`, in words. `notes` say what else the figures rest on."""

    nodes: Nodes
    sides: Sides
    subject: Statement
    headline: str
    notes: list[str]
    reason: str = ""
    back_doors: tuple[BackDoor, ...] = ()
    worked: Worked = field(default_factory=Worked)


def compare(
    engine: Engine, infer: Infer, evidence: Evidence, key: Id, subject: Statement, progress: Progress
) -> Comparison:
    """Compare seeing the finding that the evidence has on a node with doing it.

    A finding that fixes the subject's node is left aside. Raises BayesError if there is nothing to compare.
    """
    too_far = too_far_apart(engine.nodes, key, subject.node)
    nodes = around(engine.nodes, [subject.node] if too_far else [key, subject.node])
    target = nodes[subject.node]
    if target.id == key:
        raise BayesError(f"“{target.label}” cannot be both the finding and the target.")
    if target.kind is Kind.UTILITY:
        raise BayesError(f"“{target.label}” is a utility, and has no states.")
    aside = {key} | ({target.id} & known_states(evidence).keys())
    others = {other: entered for other, entered in evidence.items() if other not in aside}
    sides = both_sides(infer, others, nodes[key], evidence[key])
    notes = _notes(nodes, sides, subject, target_is_aside=target.id in aside)
    comparison = Comparison(nodes, sides, subject, _headline(nodes, sides, subject), notes)
    if sides.seeing.beliefs is None or sides.doing.beliefs is None:
        return replace(comparison, reason=sides.seeing.obstacle or sides.doing.obstacle)
    if too_far:
        return replace(comparison, reason=too_far)
    if decision := steered(nodes, others).get(target.id):
        reason = (
            f"{target.label} depends on how {nodes[decision].label} is decided, "
            "so each figure is under the policy that is best in that case."
        )
        if decision == target.id:
            reason = f"{target.label} is a decision, and is made as well as it can be in each case."
        return replace(comparison, reason=reason)
    return _with_back_doors(engine, comparison, progress)


def _with_back_doors(engine: Engine, comparison: Comparison, progress: Progress) -> Comparison:
    """Return the comparison with the back doors that are open, and what they make of the two sides."""
    nodes, sides, subject = comparison.nodes, comparison.sides, comparison.subject
    gates = gates_of(nodes, sides.others, aside={sides.node.id, subject.node}.intersection(nodes.constants))
    # An option that is ruled out is no news, so it opens no path.
    gates = replace(gates, hinted=set(gates.hinted).difference(open_decisions(nodes, sides.others)))
    paths, note = back_door_paths(engine, nodes, sides, gates, subject, progress)
    back_doors = tuple(_back_door(nodes, sides, gates, path) for path in paths)
    notes = [*comparison.notes, note] if note else [*comparison.notes]
    reasons = [
        _about_effect(nodes, sides, gates, subject),
        _about_gap(nodes, sides, gates, subject, back_doors),
    ]
    worked = Worked()
    if not has_every_path(nodes, gates):
        notes.append(bound_in_words(nodes))
    if back_doors and isinstance(nodes, Excerpt):
        worked = Worked("With so many steps, no adjustment is worked out.")
    elif back_doors and sides.exact:
        worked = work_out(engine, sides, gates, subject, progress)
    reason = " ".join(reasons).strip()
    return replace(comparison, notes=notes, reason=reason, back_doors=back_doors, worked=worked)


def figure_of(side: Side, subject: Statement) -> str:
    """Return a side's belief in the subject as text, or a dash if it has none."""
    if side.beliefs is None:
        return "–"
    return figure_in(side.beliefs, subject)


def shift_between(first: Side, second: Side, subject: Statement) -> Shift | None:
    """Return how the subject differs from one side to another, or None unless both have precise beliefs."""
    if first.beliefs is None or second.beliefs is None:
        return None
    if not (first.beliefs.is_precise and second.beliefs.is_precise):
        return None
    return shift_of(first.beliefs.nodes, Movement(first.beliefs, second.beliefs), subject)


def _agree(first: Side, second: Side, subject: Statement) -> bool:
    """Return True if both sides give the subject the same precise belief, or a quantity the same curve."""
    shift = shift_between(first, second, subject)
    if shift is None:
        return False
    return not (shift.has_node_moved if shift.node.is_quantity else shift.direction)


def _headline(nodes: Nodes, sides: Sides, subject: Statement) -> str:
    finding = sides.statement
    target = subject.text(nodes)
    seeing = figure_of(sides.seeing, subject)
    doing = figure_of(sides.doing, subject)
    if sides.seeing.beliefs is None and sides.doing.beliefs is None:
        return f"Neither seeing nor doing {finding} has an answer here."
    if sides.seeing.beliefs is None:
        return f"Doing {finding} puts {target} at {doing}. It cannot be seen here."
    if sides.doing.beliefs is None:
        return f"Seeing {finding} puts {target} at {seeing}. Doing it does not fit the other findings."
    if _agree(sides.seeing, sides.doing, subject):
        return f"Seeing {finding} and doing it agree: both put {target} at {doing}."
    gap = shift_between(sides.seeing, sides.doing, subject)
    if isinstance(gap, MeanShift) and not gap.direction and gap.move.widening:
        return f"Seeing {finding} and doing it both put {target} at {doing}, but with different spreads."
    if seeing == doing:
        return f"Seeing {finding} and doing it both put {target} near {doing}."
    return f"Seeing {finding} puts {target} at {seeing}. Doing it gives {doing}."


def _about_effect(nodes: Nodes, sides: Sides, gates: Gates, subject: Statement) -> str:
    """Return what doing does to a subject that does not follow from the finding's node, or else nothing."""
    key = sides.node.id
    if subject.node in gates.dag.descendants([key]):
        return ""
    if isinstance(nodes, Excerpt) and key in nodes.ways_out:
        return ""  # A node outside time may affect the subject by way of steps that are left out.
    label = sides.node.label
    target = nodes[subject.node].label
    below = evidence_below(gates, key)
    if subject.node in gates.dag.ancestors([key]):
        if not below:
            return f"Forcing {label} cannot change its cause, {target}."
        relation = f"{target} is a cause of {label}, not an effect"
    else:
        relation = f"{label} has no effect on {target}"
    if not below:
        return f"{relation}, so doing leaves it as it was."
    if _agree(sides.neither, sides.doing, subject):
        return f"{relation}, and doing leaves this belief as it was."
    names = copies_listed(nodes, below, 4)
    return f"{relation}, but forcing {label} can change what the evidence on {names} says about it."


def _about_gap(
    nodes: Nodes, sides: Sides, gates: Gates, subject: Statement, back_doors: tuple[BackDoor, ...]
) -> str:
    """Return why seeing and doing differ, or why they do not."""
    label = sides.node.label
    agree = _agree(sides.seeing, sides.doing, subject)
    if agree and back_doors:
        gap = shift_between(sides.seeing, sides.doing, subject)
        if gap is not None and not gap.is_exact:
            return "A back door is open, but on these numbers it makes too little difference to measure."
        return "A back door is open, but on these numbers it makes no difference."
    if not back_doors and not has_every_path(nodes, gates):
        return "No open route through a cause (back door) was found."
    below = evidence_below(gates, sides.node.id)
    if below and sides.forced.sets_distribution and not agree:
        names = copies_listed(nodes, below, 4)
        shift = f"The evidence on {names} follows from {label}, and can move it off the mix."
        if back_doors:
            return f"{shift} A back door is open as well, which doing cuts."
        return f"No back door is open. {shift}"
    if back_doors:
        return _about_back_doors(nodes, sides, subject, back_doors)
    if not gates.dag.parents[sides.node.id]:
        return f"{label} has no causes, so forcing it cuts no arc, and seeing is as good as doing."
    return f"No route through a cause of {label} (back door) is open, so seeing is as good as doing."


def _about_back_doors(
    nodes: Nodes, sides: Sides, subject: Statement, back_doors: tuple[BackDoor, ...]
) -> str:
    """Return what seeing tells that doing does not, naming the causes that it is known to be news about."""
    seeing = sides.seeing.beliefs
    doing = sides.doing.beliefs
    assert seeing is not None and doing is not None
    label = sides.node.label
    cuts = f"Doing cuts the arcs into {label}, so it brings no such news."
    causes = dict.fromkeys(back_door.path[1] for back_door in back_doors)
    movement = Movement(doing, seeing)
    moved = [key for key in causes if movement.size(key)]
    if not sides.exact or not moved:
        return f"Seeing can bring news by way of what causes {label} (a back door). {cuts}"
    if subject.node in moved:
        return f"Seeing an effect is news about its cause, against the arc (a back door). {cuts}"
    names = listed(nodes[key].label for key in moved)
    target = nodes[subject.node].label
    if len(moved) > 1:
        news = f"Seeing is also news about {names}, which have open routes to {target} (back doors)."
    else:
        news = f"Seeing is also news about {names}, and so about {target} (a back door)."
    if all(back_door.runs_through_common_cause for back_door in back_doors):
        return f"{news} That is confounding. {cuts}"
    return f"{news} {cuts}"


def _back_door(nodes: Nodes, sides: Sides, gates: Gates, path: Path) -> BackDoor:
    """Return a path in words, with what each side makes of the cause that it starts with."""
    seeing = sides.seeing.beliefs
    doing = sides.doing.beliefs
    assert seeing is not None and doing is not None
    key = path[1]
    state = most_moved_state(doing.of(key), seeing.of(key))
    if nodes[key].is_quantity:
        state = 0
    elif len(nodes[key].states) == 2:
        state = int(np.argmax(seeing.of(key) - doing.of(key)))
    cause = Statement(key, state)
    detail = f"{cause.text(nodes)}: {figure_in(seeing, cause)} on seeing, {figure_in(doing, cause)} on doing."
    return BackDoor(path, gates.arcs(path), path_text(nodes, path), detail)


def _notes(nodes: Nodes, sides: Sides, subject: Statement, target_is_aside: bool) -> list[str]:
    """Return a sentence on each thing that the figures rest on, besides the finding."""
    notes = []
    if sides.forced.sets_distribution:
        notes.append(
            f"Doing draws the mix at random: {sides.forced.describe(sides.node)}. "
            "Seeing is an uncertain finding that brings the belief to that mix."
        )
    if sides.others:
        findings = findings_listed(nodes, sides.others, 4)
        notes.append(f"Every figure here is given {findings}.")
    if target_is_aside:
        notes.append(f"The finding on {nodes[subject.node].label} itself is left aside.")
    if not sides.exact and sides.has_curves:
        notes.append("The answers are rough, so no adjustment is worked out.")
    elif not sides.exact:
        margin = margin_in_words(sides.error)
        notes.append(f"The figures are sampled, to within {margin}, so no adjustment is worked out.")
    return notes
