"""Hugin's expressions, and what their functions are in ours."""

from bayesgui.formats.equations.building import call, is_call, mean_as_sum, number
from bayesgui.formats.equations.dialect import Dialect, Functions, Untranslatable
from bayesgui.formats.equations.reading import holds_draw
from bayesgui.formats.equations.tables import worked_out
from bayesgui.formulas.syntax import Syntax

_SAME = "min max abs sqrt exp log10 log2 floor ceil mod sin cos tan sinh cosh tanh if"
_SAME_DRAWS = "Uniform Triangular PERT Beta Gamma Exponential Weibull"
COUNTS = ("Binomial", "Poisson", "Geometric", "NegativeBinomial")
_COMMON: Functions = {function: function for function in (*_SAME.split(), *_SAME_DRAWS.split(), *COUNTS)}


def _truncate(*arguments: Syntax) -> Syntax:
    """Translate truncate(least, draw, most), where either limit may be left out."""
    places = [place for place, argument in enumerate(arguments) if holds_draw(argument)]
    if len(places) != 1 or places[0] > 1 or len(arguments) - places[0] > 2:
        raise Untranslatable("“truncate” needs one distribution, between its limits.")
    place = places[0]
    draw = arguments[place]
    least = arguments[0] if place else number(float("-inf"))
    most = arguments[-1] if place < len(arguments) - 1 else number(float("inf"))
    if not is_call(draw, "+"):
        return call("truncate", draw, least, most)
    # The distribution has a location, so the limits move the other way.
    location, unmoved = draw.arguments[0], draw.arguments[-1]
    limits = [call("+", limit, call("-", location)) for limit in (least, most)]
    return call("+", *draw.arguments[:-1], call("truncate", unmoved, *limits))


def _noisy_or(*arguments: Syntax) -> Syntax:
    """Translate NoisyOR(cause, inhibitor, …). An inhibitor is the chance that its cause has no effect."""
    if not arguments or len(arguments) % 2:
        raise Untranslatable("“NoisyOR” needs a cause and an inhibitor for each parent.")
    pairs = zip(arguments[::2], arguments[1::2], strict=True)
    inhibited = [call("if", cause, inhibitor, number(1)) for cause, inhibitor in pairs]
    return call("Bernoulli", call("+", number(1), call("-", call("*", *inhibited))))


def variance_of(sd: Syntax) -> Syntax:
    return sd.arguments[0] if is_call(sd, "sqrt") else worked_out(call("^", sd, number(2)))


def _choose(index: Syntax, *options: Syntax) -> Syntax:
    result = options[-1]
    for place in reversed(range(len(options) - 1)):
        result = call("if", call("=", index, number(place)), options[place], result)
    return result


def _write_truncated(draw: Syntax, least: Syntax, most: Syntax) -> Syntax:
    if is_call(draw, "truncate", "Distribution", *COUNTS):
        raise Untranslatable("Hugin cannot truncate this distribution.")
    lower = [] if is_call(least, "-") and least.arguments[0].text == "1e300" else [least]
    upper = [] if most.text == "1e300" else [most]
    return call("truncate", *lower, draw, *upper) if lower or upper else draw


HUGIN = Dialect(
    "Hugin",
    reading={
        **_COMMON,
        "log": "ln",
        "not": "not",
        "and": "and",
        "or": "or",
        "#(node)": "position(node)",
        "Normal(mean, variance)": "Normal(mean, sqrt(variance))",
        "LogNormal(mean, variance)": "LogNormal(mean, sqrt(variance))",
        "LogNormal(mean, variance, location)": "location + LogNormal(mean, sqrt(variance))",
        "Gamma(shape, scale, location)": "location + Gamma(shape, scale)",
        "Exponential(rate, location)": "location + Exponential(rate)",
        "Weibull(shape, scale, location)": "location + Weibull(shape, scale)",
        "Distribution": "Categorical",
        "NoisyOR": _noisy_or,
        "truncate": _truncate,
        "probability": "probability",  # The reader works this out.
    },
    writing={
        **_COMMON,
        "ln": "log",
        "choose": _choose,
        "mean": mean_as_sum,
        "clip(x, least, most)": "min(max(x, least), most)",
        "sign(x)": "if(x > 0, 1, if(x < 0, -1, 0))",
        "round(x)": "floor(x + 0.5)",
        "logistic(x)": "1 / (1 + exp(-x))",
        "logit(p)": "log(p / (1 - p))",
        "Normal": lambda mean, sd: call("Normal", mean, variance_of(sd)),
        "LogNormal": lambda mean, sd: call("LogNormal", mean, variance_of(sd)),
        "HalfNormal(scale)": "truncate(0, Normal(0, scale^2))",
        "ChiSquared(freedom)": "Gamma(freedom / 2, 2)",
        "Categorical": "Distribution",
        "truncate": _write_truncated,
    },
)
