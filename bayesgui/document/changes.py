"""The last change of the evidence, as the cards and the outline tell it."""

import math

from bayesgui.analysis.movement import direction
from bayesgui.document.answers import Answer
from bayesgui.model import Floats, Id, Kind, Node
from bayesgui.wording import points

# Sampled beliefs are written in whole per cent, so a smaller change would read as none.
_LEAST_SAMPLED_CHANGE = 0.005
# A change this large is far above any rounding, so it needs no closer look.
_PLAIN_CHANGE = 1e-5


def last_changes(answer: Answer, node: Node) -> tuple[float, ...]:
    """Return how far the last change of the evidence moved each state of a flat chance node.

    Rounding and sampling noise count as 0. The tuple is empty if nothing moved, or if the state is known.
    """
    before = answer.belief_before(node)
    after = answer.posterior(node)
    if answer.before is None or before is None or after is None or node.kind is not Kind.CHANCE:
        return ()
    finding = answer.network.flattened.evidence.get(node.id)
    if finding is not None and finding.state is not None:
        return ()
    if answer.before.beliefs.hybrid and answer.movement:
        changes: list[float] = answer.movement.of_states(node.id).tolist()
    else:
        changes = _differences(before, after)
    if is_sampled_change(answer, node):
        margins = [answer.margins(beliefs, node) for beliefs in (answer.before.beliefs, answer.posteriors)]
        noise = max(sum(margin.max() for margin in margins if margin is not None), _LEAST_SAMPLED_CHANGE)
        changes = [change if abs(change) > noise else 0.0 for change in changes]
    return tuple(changes) if any(changes) else ()


def _differences(before: Floats, after: Floats) -> list[float]:
    differences: list[float] = (after - before).tolist()
    if min(map(abs, differences)) > _PLAIN_CHANGE or not any(differences):
        return differences
    likeliest = int(after.argmax())
    # Next to 1 a float has lost the digits that the other states still have.
    differences[likeliest] = -math.fsum(differences[:likeliest] + differences[likeliest + 1 :])
    if not any(differences):
        return differences
    return [change if direction(before, after, state) else 0.0 for state, change in enumerate(differences)]


def is_sampled_change(answer: Answer, node: Node) -> bool:
    """Return whether a flat node's belief was sampled, before the last change or after it."""
    if answer.before is None or answer.posteriors is None:
        return False
    both = (answer.before.beliefs, answer.posteriors)
    if both[0].is_precise and both[1].is_precise:
        return False
    return any(answer.margins(beliefs, node) is not None for beliefs in both)


def change_figure(change: float, is_sampled: bool) -> str:
    """Write the size of a change in percentage points, which are whole ones if it was sampled."""
    return f"≈{100 * abs(change):.0f}" if is_sampled else points(change)


def changes_in_words(answer: Answer, node: Node) -> list[str]:
    """Return each state's last change as in "down 25.7 points", or an empty text if it did not move."""
    texts = [""] * len(node.states)
    for state, change in enumerate(last_changes(answer, node)):
        figure = change_figure(change, is_sampled_change(answer, node))
        if change:
            texts[state] = f"up {figure} points" if change > 0 else f"down {figure} points"
    return texts


def newest_finding(answer: Answer) -> Id | None:
    """Return the flat id of the finding that the last change entered, unless it did anything else too."""
    changed = answer.changed
    if len(changed) == 1 and changed[0] in answer.network.evidence:
        return changed[0]
    return None
