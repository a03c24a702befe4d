"""One output, such as a state's chance or a quantity's mean, in the answers of both versions."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from bayesgui.analysis.movement import SAFETY, centres, curve_move, spreads
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities import wording
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Id, Kind, Node, Watch
from bayesgui.model.numeric import has_mean
from bayesgui.model.ranges import Range
from bayesgui.model.utility_words import total_unit, utility_text, worth_name, worth_text
from bayesgui.wording import amount, percent, percentages, signed_points

# Tables that were rounded to single precision move an answer by less than this share of it.
_ROUNDING = 1e-5


class Output(NamedTuple):
    """A figure in both versions. It is None in a version that lacks the node or the state.

    `node` is your flat id, or None for the total utility. `gap` is theirs less yours, and 0 where that is
    within the rounding or the errors. `size` ranks the gaps of different sorts of output, from 0 to 1.
    """

    node: Id | None
    part: str
    label: str
    yours: float | None
    theirs: float | None
    your_text: str
    their_text: str
    gap: float = 0.0
    gap_text: str = ""
    size: float = 0.0
    is_chance: bool = False
    unit: str = ""
    phrase: str = ""  # A sentence begins with this, where the label would not do.

    def signed(self, change: float) -> str:
        """Write a change of this figure, as in "▼ 2.5 points" or "▲ 12 kg"."""
        if self.is_chance or not change:
            return signed_points(change)
        return f"{'▲' if change > 0 else '▼'} {amount(float(f'{abs(change):.3g}'))} {self.unit}".rstrip()


class Counterpart(NamedTuple):
    """Another answer's flat id for a node, and its state for each of the node's states."""

    key: Id
    states: dict[int, int]


def outputs_of(
    watch: Watch, yours: Beliefs, theirs: Beliefs, other: Counterpart | None, threshold: Range | None = None
) -> Iterator[Output]:
    """Yield the figures of a flat node, or of one of its states, in both answers."""
    node = yours.nodes[watch.node]
    if other is not None and (theirs.nodes[other.key].kind is Kind.UTILITY) != (node.kind is Kind.UTILITY):
        other = None
    if node.kind is Kind.UTILITY:
        yield _utility(node, yours, theirs, other)
        return
    is_whole = watch.state is None or (node.is_quantity and len(node.states) == 1)
    if is_whole and (node.is_quantity or has_mean(node.spans)):
        curve = yours.curve(node.id)
        assert curve is not None
        yield from _of_curves(node, curve, theirs.curve(other.key) if other else None, threshold)
    if not is_whole and watch.state is not None:
        yield _state(node, watch.state, yours, theirs, other)
    elif not node.is_quantity:
        yield from (_state(node, state, yours, theirs, other) for state in range(len(node.states)))
        if other is not None and not theirs.nodes[other.key].is_quantity:
            yield from _their_own_states(node, theirs, other)


def total_utility(yours: Beliefs, theirs: Beliefs) -> Output:
    """Return the worth of each version's own best strategy."""
    names = [worth_name(each.nodes) for each in (yours, theirs)]
    label = names[0] if names[0] == names[1] else f"{names[0]} (in theirs, {names[1]})"
    values = [each.expected_utility for each in (yours, theirs)]
    texts = [
        "—" if value is None else worth_text(each.nodes, value)
        for each, value in zip((yours, theirs), values, strict=True)
    ]
    output = Output(None, names[0], f"Total {label}", values[0], values[1], texts[0], texts[1])
    output = output._replace(phrase=f"The total {label}", unit=total_unit(yours.nodes))
    return _with_amount_gap(output, yours, theirs)


def _utility(node: Node, yours: Beliefs, theirs: Beliefs, other: Counterpart | None) -> Output:
    assert yours.strategy is not None
    value = yours.strategy.utilities[node.id]
    output = Output(
        node.id, "expected", node.label, value, None, utility_text(yours.nodes, node.id, value), "—"
    )
    if other is not None and theirs.strategy is not None:
        value = theirs.strategy.utilities[other.key]
        output = output._replace(theirs=value, their_text=utility_text(theirs.nodes, other.key, value))
    return _with_amount_gap(output._replace(unit=node.unit), yours, theirs)


def _with_amount_gap(output: Output, yours: Beliefs, theirs: Beliefs) -> Output:
    if output.yours is None or output.theirs is None:
        return output
    scale = max(abs(output.yours), abs(output.theirs))
    errors = sum(each.strategy.error for each in (yours, theirs) if each.strategy)
    gap = output.theirs - output.yours
    if abs(gap) <= _ROUNDING * scale + SAFETY * errors + 1e-12:
        return output
    return output._replace(gap=gap, gap_text=output.signed(gap), size=min(abs(gap) / scale, 1.0))


def _state(node: Node, state: int, yours: Beliefs, theirs: Beliefs, other: Counterpart | None) -> Output:
    belief, text, error = _chance(yours, node.id, state)
    output = Output(
        node.id, node.states[state], node.statement(state), belief, None, text, "—", is_chance=True
    )
    if other is None or state not in other.states:
        return output
    their_belief, their_text, their_error = _chance(theirs, other.key, other.states[state])
    return _with_chance_gap(output._replace(theirs=their_belief, their_text=their_text), error + their_error)


def _their_own_states(node: Node, theirs: Beliefs, other: Counterpart) -> Iterator[Output]:
    taken = set(other.states.values())
    for state, name in enumerate(theirs.nodes[other.key].states):
        if state not in taken:
            belief, text, _ = _chance(theirs, other.key, state)
            yield Output(node.id, name, f"{node.label} = {name}", None, belief, "—", text, is_chance=True)


def _chance(beliefs: Beliefs, key: Id, state: int) -> tuple[float, str, float]:
    """Return a state's chance, its text, and how far it may be off."""
    distribution = beliefs.of(key).tolist()
    margins = beliefs.margins(key)
    error = max(float(beliefs.resolutions(key)[state]), 0.0 if margins is None else float(margins[state]))
    return distribution[state], percentages(distribution, beliefs.is_sampled(key))[state], error


def _with_chance_gap(output: Output, error: float) -> Output:
    assert output.yours is not None and output.theirs is not None
    gap = output.theirs - output.yours
    # Next to 1 it is the chance of the other states that counts.
    scale = min(max(output.yours, output.theirs), 1 - min(output.yours, output.theirs))
    least = 1e-15 if output.yours > 0.5 else 0.0
    if abs(gap) <= _ROUNDING * scale + SAFETY * error + least:
        return output
    return output._replace(gap=gap, gap_text=output.signed(gap), size=abs(gap))


def _of_curves(node: Node, curve: Curve, other: Curve | None, threshold: Range | None) -> Iterator[Output]:
    """Yield the mean and the sd, or where the tails are too heavy the median, and any threshold's chance."""
    curves = [curve] if other is None else [curve, other]
    move = curve_move(curve, other) if other else None
    has_means = all(math.isfinite(each.mean) for each in curves)
    figures = [("mean" if has_means else "median", centres(*curves), move.shift if move else 0.0)]
    if (
        node.is_quantity
        and all(math.isfinite(each.sd) for each in curves)
        and any(each.sd for each in curves)
    ):
        figures.append(("sd", spreads(*curves), move.widening if move else 0.0))
    for part, values, gap in figures:
        if abs(gap) <= _ROUNDING * max(*map(abs, values), curve.spread):
            gap = 0.0
        texts = [*map(node.with_unit, wording.on_one_scale(curves, values, gap)), "—"]
        label = f"{node.label}, {part}" if any(each.spread for each in curves) else node.label
        theirs = values[1] if other else None
        output = Output(node.id, part, label, values[0], theirs, texts[0], texts[1], gap, unit=node.unit)
        if gap and move:
            output = output._replace(gap_text=output.signed(gap), size=move.distance)
        if label != node.label:
            output = output._replace(phrase=f"The {part} of {node.label}")
        yield output
    if threshold is not None:
        chances = [wording.chance_within(each, threshold) for each in curves]
        texts = [*(percent(*chance) for chance in chances), "—"]
        label = f"{node.label} {node.with_unit(threshold.in_words())}"
        theirs = chances[1][0] if other else None
        output = Output(
            node.id, str(threshold), label, chances[0][0], theirs, texts[0], texts[1], is_chance=True
        )
        yield _with_chance_gap(output, 0.0) if move and move.distance else output
