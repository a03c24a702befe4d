"""Formulas and tables as terms, which turn independent normal scores into cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from operator import or_

import numpy as np

from bayesgui.formulas.distributions import LOG_NORMAL, NORMAL, law_of, parameters_of
from bayesgui.formulas.functions import FUNCTIONS, OPERATORS
from bayesgui.formulas.laws import Law, Values
from bayesgui.formulas.special import special
from bayesgui.formulas.tree import Draw
from bayesgui.model import Floats

# These give one of a few values, even if their arguments vary continuously.
_STEPPED = {*OPERATORS, "sign", "round", "floor", "ceil"} - {"+", "*", "-", "/", "^"}
# Quantiles that take a search are tabulated at these scores, if the parameters are fixed.
_TABULATED = np.linspace(-8, 8, 2049)
_SLOW = ("Beta", "PERT", "Gamma", "ChiSquared", "Student")


@dataclass(frozen=True, eq=False)
class Term:
    """A value in each case. It is `compute` of its arguments, unless it is one of these, by `name`:

    - "number": the `number`.
    - "score": the case's normal score in row `place`.
    - "slot": the value that is kept in slot `place`, whose term is `source`.

    A term that `is_continuous` may have a density, and any other takes only separate values.
    """

    name: str
    arguments: tuple["Term", ...] = ()
    compute: Callable[..., Values] = float
    is_continuous: bool = False
    number: float = 0.0
    place: int = 0
    source: "Term | None" = field(default=None, repr=False)
    draw: Draw | None = None
    # These have a bit for each slot, and for each row of scores, that it depends on at any remove.
    slots: int = 0
    scores: int = 0

    @cached_property
    def is_random(self) -> bool:
        """Whether it takes a score itself, and not only through a slot."""
        return self.name == "score" or any(argument.is_random for argument in self.arguments)


def number(value: float) -> Term:
    return Term("number", number=value)


def score(row: int) -> Term:
    return Term("score", place=row, scores=1 << row)


def slot(place: int, source: Term) -> Term:
    slots = source.slots | 1 << place
    is_continuous = source.is_continuous
    return Term(
        "slot", (), float, is_continuous, place=place, source=source, slots=slots, scores=source.scores
    )


def computed(
    compute: Callable[..., Values],
    arguments: Sequence[Term],
    name: str = "",
    is_continuous: bool = False,
    draw: Draw | None = None,
) -> Term:
    slots = reduce(or_, [argument.slots for argument in arguments], 0)
    scores = reduce(or_, [argument.scores for argument in arguments], 0)
    return Term(name, tuple(arguments), compute, is_continuous, draw=draw, slots=slots, scores=scores)


def called(name: str, *arguments: Term) -> Term:
    """Return the term of a function or an operator, worked out as far as its arguments are numbers."""
    compute = FUNCTIONS[name].compute
    numbers = [np.float64(argument.number) for argument in arguments if argument.name == "number"]
    if len(numbers) == len(arguments):
        with np.errstate(all="ignore"):
            return number(float(compute(*numbers)))
    first, *options = arguments
    if name == "if" and first.name == "number" and not np.isnan(first.number):
        return options[0] if first.number else options[1]
    if name == "choose" and first.name == "number" and first.number in range(len(options)):
        return options[int(first.number)]
    if name == "*" and 0 in numbers:
        return number(0.0)
    operands = options if name in ("if", "choose") else arguments
    is_continuous = name not in _STEPPED and any(operand.is_continuous for operand in operands)
    return computed(compute, arguments, name, is_continuous)


def drawn(draw: Draw, arguments: Sequence[Term], own_score: Term) -> Term:
    """Return the term of a draw. Its last argument is the score that says how far into its law it is."""
    law = law_of(draw)
    if law is NORMAL and arguments[1].name == "number" and arguments[1].number == 0:
        return arguments[0]

    def compute(*values: Values) -> Values:
        *written, scores = values
        return values_drawn(draw, written, scores)

    return computed(compute, [*arguments, own_score], "draw", not law.is_whole, draw)


def values_drawn(draw: Draw, arguments: Sequence[Values], scores: Floats) -> Floats:
    """Return the values that are as far into a draw's law as these scores, or NaN where it has none."""
    law = law_of(draw)
    parameters = parameters_of(draw, arguments)
    if is_slow(draw) and not any(map(np.ndim, arguments)):
        results = _from_table(law, tuple(map(float, parameters)), scores)
    else:
        results = _at_scores(law, parameters, scores)
    return np.where(law.allowed(*parameters), results, np.nan)


def is_slow(draw: Draw) -> bool:
    """Return True if the draw's quantiles take a search."""
    return law_of(draw).is_whole or draw.name in _SLOW


def _at_scores(law: Law, parameters: Sequence[Values], scores: Floats) -> Floats:
    """Return what `Law.at_score` does, with half the work."""
    if law is NORMAL or law is LOG_NORMAL:
        values = parameters[0] + parameters[1] * scores
        return np.asarray(values if law is NORMAL else np.exp(values))
    tails = special().ndtr(-abs(scores))
    results = np.empty(len(scores))
    for side, quantile in ((scores <= 0, law.lower_quantile), (scores > 0, law.upper_quantile)):
        results[side] = quantile(tails[side], *(each[side] if np.ndim(each) else each for each in parameters))
    return results


@lru_cache(maxsize=512)
def _table(law: Law, parameters: tuple[float, ...]) -> Floats:
    return _at_scores(law, list(map(np.float64, parameters)), _TABULATED)


def _from_table(law: Law, parameters: tuple[float, ...], scores: Floats) -> Floats:
    """Interpolate the quantiles. Beyond the table, and where a whole number changes, they are worked out."""
    table = _table(law, parameters)
    places = (scores - _TABULATED[0]) / (_TABULATED[1] - _TABULATED[0])
    cells = places.astype(np.intp).clip(0, len(table) - 2)
    rises = table[cells + 1] - table[cells]
    results = table[cells] + (places - cells) * rises
    is_unsure = abs(scores) > _TABULATED[-1]
    if law.is_whole:
        is_unsure |= rises != 0
    if is_unsure.any():
        results[is_unsure] = _at_scores(law, list(map(np.float64, parameters)), scores[is_unsure])
    return np.asarray(results)
