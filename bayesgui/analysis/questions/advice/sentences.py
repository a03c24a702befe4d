"""The words for flips, ranges and maps."""

from bayesgui.analysis.questions.advice.choices import Choice
from bayesgui.analysis.questions.advice.inputs import Input, InputKind, drawn_of
from bayesgui.analysis.questions.advice.nearest import Flip, Nearest
from bayesgui.analysis.questions.advice.one_way import OneWay, Stretch
from bayesgui.analysis.questions.advice.two_way import TwoWay
from bayesgui.model import Nodes
from bayesgui.model.utility_words import with_unit_of
from bayesgui.wording import amount, amounts, capitalised, counted, figure, full_amount, listed, share

_TYPED_DIGITS = 7


def value_text(nodes: Nodes, varied: Input, value: float) -> str:
    """Write a value of an input, with the digits that tell it from the present one, which is as typed."""
    if varied.is_probability:
        return share(value) if 0 < min(value, 1 - value) < 0.01 else f"{figure(100 * value, 3)}%"
    if value == varied.value:
        return _with_unit(nodes, varied, amount(value, _TYPED_DIGITS))
    # What the search leaves of a zero is rounded away.
    value = round(value / varied.size, 9) * varied.size + 0.0
    return _with_unit(nodes, varied, amounts([value, varied.value])[0])


def full_value_text(nodes: Nodes, varied: Input, value: float) -> str:
    """Write a round value of an input, such as a tick of its axis, with all its digits."""
    if varied.is_probability:
        return value_text(nodes, varied, value)
    return _with_unit(nodes, varied, full_amount(value))


def _with_unit(nodes: Nodes, varied: Input, number: str) -> str:
    if varied.kind is InputKind.UTILITY:
        return with_unit_of(nodes, varied.node, number)
    return drawn_of(nodes)[varied.node].with_unit(number) if varied.kind is InputKind.CONSTANT else number


def _subject(nodes: Nodes, varied: Input) -> tuple[str, str]:
    """Return an input's name for the middle of a sentence, and the words for its row if they stand apart.

    The row is said by itself, as in " for Test = yes", since a "when" inside a "while" is hard to follow.
    """
    name = varied.name(nodes)
    if varied.kind in (InputKind.WEIGHT, InputKind.LITERAL):
        name = name[0].lower() + name[1:]
    label = drawn_of(nodes)[varied.node].label
    before, joint, row = name.partition(f"{label} when ")
    if varied.is_probability or not joint:
        return name, ""
    return before + label, f" for {row}"


def flip_text(nodes: Nodes, varied: Input, value: float, is_rough: bool) -> str:
    """Write where a choice flips, with fewer digits if the answers are estimates."""
    if is_rough:
        return f"about {value_text(nodes, varied, float(f'{value:.3g}'))}"
    return value_text(nodes, varied, value)


def options_text(nodes: Nodes, choice: Choice, options: tuple[int, ...]) -> str:
    return " or ".join(nodes[choice.decision].states[option] for option in options)


def flip_sentence(nodes: Nodes, flip: Flip, is_rough: bool) -> str:
    """Say how far an input is from a flip, and what the choice then becomes."""
    now = value_text(nodes, flip.input, flip.input.value)
    side = "below" if flip.at < flip.input.value else "above"
    before = options_text(nodes, flip.choice, flip.before)
    after = options_text(nodes, flip.choice, flip.after)
    subject = nodes[flip.choice.decision].label
    at = flip_text(nodes, flip.input, flip.at, is_rough)
    where = f" when {flip.choice.situation(nodes)}" if flip.choice.given else ""
    return f"Now {now}. Just {side} {at}, {subject} turns from “{before}” to “{after}”{where}."


def nearest_sentence(nodes: Nodes, nearest: Nearest, is_rough: bool) -> str:
    """Say which input is nearest to flipping the advice, and what was left out."""
    sentences = []
    if nearest.flips:
        flip = nearest.flips[0]
        now = value_text(nodes, flip.input, flip.input.value)
        at = flip_text(nodes, flip.input, flip.at, is_rough)
        name, row = _subject(nodes, flip.input)
        sentences.append(f"The nearest change that flips the advice is in {name}{row}, from {now} to {at}.")
    elif not nearest.tied:
        sentences.append("No input flips the advice by itself, in the ranges that were searched.")
    if nearest.tied:
        names = listed((choice.name(nodes) for choice in nearest.tied), 3)
        sentences.append(
            f"No option is better than another for {names}, so there is no advice there to flip."
        )
    if nearest.untried:
        sentences.append(untried_sentence(nearest.untried))
    return " ".join(sentences)


def untried_sentence(count: int) -> str:
    return f"The model is too large to try every input, so this leaves out {counted(count, 'input')}."


def one_way_sentence(nodes: Nodes, found: OneWay, is_rough: bool) -> str:
    """Say in which range each option is best, starting with the range that holds the present value."""
    varied = found.input
    subject, row = _subject(nodes, varied)
    name = "that number" if row else subject
    decision = nodes[found.choice.decision].label
    first, *others = sorted(found.stretches, key=lambda part: not part.low <= varied.value <= part.high)
    options = options_text(nodes, found.choice, first.best)
    if others:
        text = f"choose {decision} = {options} while {name} is {_range_text(nodes, found, first, is_rough)}."
    else:
        low, high = (value_text(nodes, varied, end) for end in (first.low, first.high))
        text = f"choose {decision} = {options} for any value of {name} from {low} to {high}."
    ranges: dict[tuple[int, ...], list[str]] = {}
    for stretch in others:
        ranges.setdefault(stretch.best, []).append(_range_text(nodes, found, stretch, is_rough))
    for best, texts in ranges.items():
        text += f" Choose {options_text(nodes, found.choice, best)} if it is {' or '.join(texts)}."
    advice = _in_situation(nodes, found.choice, text)
    now = value_text(nodes, varied, varied.value)
    if not row:
        return f"{advice} It is now {now}."
    opening = capitalised(subject) if varied.kind is InputKind.LITERAL else subject
    return f"{opening} is now {now}{row}. {advice}"


def two_way_sentence(nodes: Nodes, found: TwoWay) -> str:
    """Say what is best at the present point, and which other options are best somewhere on the map."""
    decision = nodes[found.choice.decision]
    options = options_text(nodes, found.choice, found.present)
    text = f"at the present values, choose {decision.label} = {options}."
    winners = {best for row in found.best for best in row if best and not set(best) & set(found.present)}
    others = sorted({option for best in winners for option in best})
    if others:
        names = " or ".join(f"“{decision.states[option]}”" for option in others)
        text += f" Elsewhere on the map, {names} is better."
    else:
        text += " No other option is better at any point that was tried."
    return _in_situation(nodes, found.choice, text)


def _in_situation(nodes: Nodes, choice: Choice, text: str) -> str:
    return f"When {choice.situation(nodes)}, {text}" if choice.given else capitalised(text)


def _range_text(nodes: Nodes, found: OneWay, stretch: Stretch, is_rough: bool) -> str:
    """Write a range. It is open-ended only where it reaches a probability's own limit."""
    varied = found.input
    low = flip_text(nodes, varied, stretch.low, is_rough and stretch is not found.stretches[0])
    high = flip_text(nodes, varied, stretch.high, is_rough and stretch is not found.stretches[-1])
    if varied.is_probability and stretch is found.stretches[0] and found.values[0] == 0:
        return f"below {high}"
    if varied.is_probability and stretch is found.stretches[-1] and found.values[-1] == 1:
        return f"above {low}"
    return f"between {low} and {high}"
