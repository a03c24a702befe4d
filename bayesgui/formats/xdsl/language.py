"""GeNIe's language of equations, set against ours."""

import math

from bayesgui.formats.equations.building import call, is_call, mean_as_sum, number, number_in, pieces
from bayesgui.formats.equations.dialect import Dialect, Functions, Untranslatable
from bayesgui.formats.equations.reading import holds_draw
from bayesgui.formats.equations.tables import worked_out
from bayesgui.formulas.distributions import DISTRIBUTIONS, is_allowed
from bayesgui.formulas.syntax import Syntax
from bayesgui.formulas.tree import Draw, Number

_ZERO = number(0)
_PERT_WEIGHT = number(4)


def _choose(index: Syntax, first: Syntax, *others: Syntax) -> Syntax:
    """Translate Choose, which gives 0 where no option has the index."""
    options = (first, *others)
    count = number(len(options))
    if is_call(index, "position"):
        return call("choose", index, *options)  # The reader adds the zeros, as it knows the states.
    if is_call(index, "Bernoulli") and others:
        return call("choose", index, *options)
    if holds_draw(index):
        place = call("+", call("clip", index, number(-1), count), number(1))
        return call("choose", place, _ZERO, *options, _ZERO)
    whole = call("round", index)
    is_listed = call("and", call(">=", index, _ZERO), call("<", index, count), call("=", index, whole))
    return call("if", is_listed, call("choose", whole, *options, *([] if others else [_ZERO])), _ZERO)


def _switch(subject: Syntax, key: Syntax, value: Syntax, *others: Syntax) -> Syntax:
    """Translate Switch, which gives its default, or else 0, where no key matches."""
    listed = [key, value, *others]
    result = listed.pop() if len(listed) % 2 else _ZERO
    keys = listed[::2]
    values = listed[1::2]
    if len(keys) > 20:  # So many could not be nested, and are told apart by their place in the list.
        if None in map(number_in, keys) or len(set(map(number_in, keys))) < len(keys):
            raise Untranslatable("A “Switch” with over 20 keys needs different numbers as its keys.")
        places = [call("*", number(i), call("=", subject, key)) for i, key in enumerate(keys, 1)]
        return call("choose", call("+", *places), result, *values)
    for key, value in zip(reversed(keys), reversed(values), strict=True):
        result = call("if", call("=", subject, key), value, result)
    return result


def _either_but_not_both(first: Syntax, *others: Syntax) -> Syntax:
    truths = (call("!=", operand, _ZERO) for operand in (first, *others))
    return call("=", call("mod", call("+", *truths), number(2)), number(1))


def _whole_uniform(least: Syntax, most: Syntax) -> Syntax:
    """Translate WholeUniform, whose limits need not be whole."""
    low, high = number_in(least), number_in(most)
    if low is not None and high is not None and math.isfinite(low + high):
        return call("Round", call("Uniform", number(math.ceil(low) - 0.5), number(math.floor(high) + 0.5)))
    ceiling = call("+", call("Truncate", least), call(">", least, call("Truncate", least)))
    floor = call("+", call("Truncate", most), call("-", call("<", most, call("Truncate", most))))
    return call("Round", call("Uniform", call("+", ceiling, number(-0.5)), call("+", floor, number(0.5))))


def _mixture(weights: list[Syntax], parts: list[Syntax]) -> Syntax:
    """Return a draw from one of the parts, picked in proportion to the weights."""
    if len(parts) == 1:
        return parts[0]
    return call("choose", call("Categorical", *weights), *parts)


def _distance(left: Syntax, right: Syntax) -> Syntax:
    return worked_out(call("+", right, worked_out(call("-", left))))


def _area(left: Syntax, right: Syntax, height: Syntax) -> Syntax:
    return worked_out(call("*", height, _distance(left, right)))


def _steps(*arguments: Syntax) -> Syntax:
    """Translate a density that is level between its edges. The edges come first, and then the heights."""
    if len(arguments) < 3 or len(arguments) % 2 == 0:
        raise Untranslatable("“Steps” needs its edges, and then a height for each step.")
    edges = arguments[: len(arguments) // 2 + 1]
    steps = list(zip(edges, edges[1:], arguments[len(edges) :], strict=False))
    parts = [call("Uniform", left, right) for left, right, _ in steps]
    return _mixture([_area(*step) for step in steps], parts)


def _custom_density(*arguments: Syntax) -> Syntax:
    """Translate a density of straight lines, which is a sum of triangles, one with its peak at each point."""
    if len(arguments) < 4 or len(arguments) % 2:
        raise Untranslatable("“CustomPDF” needs its points, and then a height for each.")
    points = arguments[: len(arguments) // 2]
    lefts = (points[0], *points[:-1])
    rights = (*points[1:], points[-1])
    weights = list(map(_area, lefts, rights, arguments[len(points) :]))
    corners = zip(lefts, points, rights, strict=True)
    return _mixture(weights, [call("Triangular", *triangle) for triangle in corners])


def _categorical(*weights: Syntax) -> Syntax:
    """Write a draw by weights as one toss after another, each among the outcomes that are left."""
    result = number(len(weights) - 1)
    for outcome in reversed(range(len(weights) - 1)):
        if number_in(weights[outcome]) != 0:
            chance = worked_out(call("/", weights[outcome], worked_out(call("+", *weights[outcome:]))))
            result = call("If", call("Bernoulli", chance), number(outcome), result)
    return result


def _pert(least: Syntax, peak: Syntax, most: Syntax, weight: Syntax = _PERT_WEIGHT) -> Syntax:
    """Write a PERT as a stretched Beta. Where its ends meet, the shapes must not divide by 0."""
    width = _distance(least, most)
    if number_in(width) == 0:
        return least
    is_fixed = None not in (number_in(least), number_in(most))
    divisor = width if is_fixed else call("If", call("=", least, most), number(1), width)

    def shape(distance: Syntax) -> Syntax:
        share = worked_out(call("/", worked_out(call("*", weight, distance)), divisor))
        return worked_out(call("+", number(1), share))

    beta = call("Beta", shape(_distance(least, peak)), shape(_distance(peak, most)))
    return call("+", least, call("*", width, beta))


def check_draws(equation: Syntax) -> None:
    """Raise Untranslatable if a draw has numbers that make no distribution, which spoils the whole file.

    One of ours can hide such a draw, in a branch that is never taken, until it is written in GeNIe's terms.
    """
    for piece in pieces(equation):
        if is_call(piece, "Beta", *_SAME_DISTRIBUTIONS):
            numbers = [value for value in map(number_in, piece.arguments) if value is not None]
            draw = Draw(piece.text, tuple(map(Number, numbers)))
            if len(numbers) == len(piece.arguments) and not is_allowed(draw, numbers):
                raise Untranslatable(f"GeNIe's {draw.name} needs {DISTRIBUTIONS[draw.name].condition}.")


def _truncated(draw: Syntax, least: Syntax, most: Syntax) -> Syntax:
    if not is_call(draw, "Normal"):
        raise Untranslatable("GeNIe can truncate only a Normal.")
    if number_in(most) == 1e300:
        return call("TruncNormal", *draw.arguments, least)
    return call("TruncNormal", *draw.arguments, least, most)


# Each of these has our name, with a capital, and our arguments.
_SAME = ["abs", "sign", "sqrt", "exp", "ln", "log10", "log2", "round", "erf", "min", "max", "if", "and", "or"]
_SAME += ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"]
_SAME_DISTRIBUTIONS = ["Normal", "Uniform", "Triangular", "Gamma", "Exponential", "Bernoulli", "Binomial"]
_SAME_DISTRIBUTIONS += ["Poisson"]

_READING: Functions = {
    **{function: function for function in (*_SAME, *_SAME_DISTRIBUTIONS)},
    "#(node)": "position(node)",
    "Beta(a, b)": "Beta(a, b)",
    "Lognormal(mean, sd)": "LogNormal(mean, sd)",
    "TruncNormal(mean, sd, least)": "TruncNormal(mean, sd, least, 1 / 0)",
    "TruncNormal(mean, sd, least, most)": "TruncNormal(mean, sd, least, most)",
    "Weibull(scale, shape)": "Weibull(shape, scale)",
    "Steps": _steps,
    "CustomPDF": _custom_density,
    "Choose": _choose,
    "Switch": _switch,
    "Xor": _either_but_not_both,
    "Sum": "+",
    "SumSq": lambda first, *others: call("+", *(call("^", term, number(2)) for term in (first, *others))),
    "Trim(x, least, most)": "clip(x, least, most)",
    "Truncate(x)": "sign(x) * floor(abs(x))",
    "Log(x)": "ln(x)",
    "Log(x, base)": "ln(x) / ln(base)",
    "Pow10(x)": "10^x",
    "Pi()": repr(math.pi),
    "SqrtPi(x)": f"sqrt({math.pi} * x)",
    "Fact(n)": "factorial(n)",
    "Combin(n, k)": "round(factorial(n) / (factorial(k) * factorial(n - k)))",
    "NormDist(x, mean, sd, is_cumulative)": (
        "if(is_cumulative, (1 + erf((x - mean) / (sd * sqrt(2)))) / 2, "
        f"exp(-((x - mean) / sd)^2 / 2) / (sd * sqrt(2 * {math.pi})))"
    ),
}

# A distribution that GeNIe lacks is made, exactly, from those that it has.
_WRITING: Functions = {
    **{function: function.capitalize() for function in (*_SAME, *_SAME_DISTRIBUTIONS)},
    "choose": "Choose",
    "mean": mean_as_sum,
    "not(x)": "x == 0",
    "clip(x, least, most)": "Trim(x, least, most)",
    "floor(x)": "Truncate(x) - (x < Truncate(x))",
    "ceil(x)": "Truncate(x) + (x > Truncate(x))",
    "mod(x, y)": "x - y * (Truncate(x / y) - (x / y < Truncate(x / y)))",
    "logistic(x)": "1 / (1 + Exp(-x))",
    "logit(p)": "-Ln(1 / p - 1)",
    "factorial(n)": "Fact(n)",
    "truncate": _truncated,
    "Categorical": _categorical,
    "LogNormal(mean, sd)": "Lognormal(mean, sd)",
    "Weibull(shape, scale)": "Weibull(scale, shape)",
    "Beta(a, b)": "Beta(a, b)",
    "Beta(a, b, least, most)": "least + (most - least) * Beta(a, b)",
    "PERT": _pert,
    "ChiSquared(freedom)": "Gamma(freedom / 2, 2)",
    "HalfNormal(scale)": "TruncNormal(0, scale, 0)",
    "Student(freedom)": "Normal(0, 1) / Sqrt(Gamma(freedom / 2, 2 / freedom))",
    "Student(freedom, centre, scale)": "centre + Normal(0, scale) / Sqrt(Gamma(freedom / 2, 2 / freedom))",
    "Cauchy(centre, scale)": "centre + scale * Tan(Pi() * Uniform(-0.5, 0.5))",
    "HalfCauchy(scale)": "scale * Tan(Pi() * Uniform(0, 0.5))",
    "Laplace(centre, scale)": "centre + scale * (Exponential(1) - Exponential(1))",
    "LogisticCurve(centre, scale)": "centre - scale * Ln(1 / Uniform(0, 1) - 1)",
    "Gumbel(mode, scale)": "mode - scale * Ln(Exponential(1))",
    "Pareto(shape, least)": "least * Exp(Exponential(shape))",
    "Geometric(chance)": "Poisson(Gamma(1, 1 / chance - 1))",
    "NegativeBinomial(successes, chance)": "Poisson(Gamma(successes, 1 / chance - 1))",
    "WholeUniform": _whole_uniform,
}

GENIE = Dialect(
    "GeNIe", _READING, _WRITING, minus_binds_first=True, powers_go_left=True, equal="=", unequal="<>"
)
