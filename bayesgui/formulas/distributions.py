"""The distributions that a formula can draw from, as people write them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui.formulas import continuous, counts
from bayesgui.formulas.laws import Exponentiated, Law, Scaled, StandardNormal, Truncated, Values
from bayesgui.formulas.tree import Draw

NORMAL = Scaled(StandardNormal())
LOG_NORMAL = Exponentiated(NORMAL)
_BETA = Scaled(continuous.Beta())
_GAMMA = Scaled(continuous.Gamma())
_WEIBULL = Scaled(continuous.Weibull())
_CAUCHY = Scaled(continuous.Cauchy())


def _as_written(*arguments: Values) -> tuple[Values, ...]:
    return arguments


@dataclass(frozen=True)
class Distribution:
    """A law under a name. `to_law` turns the arguments that are written into the law's parameters.

    `parameters` are in words. The `optional` ones may follow, all or none, and if it `repeats`, more like
    the last. `condition` completes the sentence "Normal needs …".
    """

    name: str
    parameters: tuple[str, ...]
    meaning: str
    condition: str
    law: Law
    to_law: Callable[..., tuple[Values, ...]] = _as_written
    optional: tuple[str, ...] = ()
    repeats: bool = False

    def takes(self, count: int) -> bool:
        least = len(self.parameters)
        return count in (least, least + len(self.optional)) or (self.repeats and count > least)

    @property
    def signature(self) -> str:
        """How it is called, such as "Triangular(least, most likely, most)"."""
        optional = f"[, {', '.join(self.optional)}]" if self.optional else ""
        return f"{self.name}({', '.join(self.parameters)}{optional}{', …' if self.repeats else ''})"


def _triangular(least: Values, peak: Values, most: Values) -> tuple[Values, ...]:
    return least, most - least, np.divide(peak - least, most - least)


def _pert(least: Values, peak: Values, most: Values, weight: Values = 4.0) -> tuple[Values, ...]:
    place = np.divide(peak - least, most - least)
    place = np.where((place >= 0) & (place <= 1), place, np.nan)
    return least, most - least, 1 + weight * place, 1 + weight * (1 - place)


_GUESSES = ("least", "most likely", "most")
_IN_ORDER = "its least, most likely and most in that order"
_A_CHANCE = "a chance from 0 to 1"
_A_SCALE = "a scale of 0 or more"
_SHAPE_AND_SCALE = "a shape and a scale above 0"

DISTRIBUTIONS = {
    distribution.name: distribution
    for distribution in (
        Distribution("Normal", ("mean", "sd"), "The bell curve.", "an sd of 0 or more", NORMAL),
        Distribution(
            "LogNormal",
            ("mean of the log", "sd of the log"),
            "Above 0 and skewed: its natural logarithm is normal.",
            "an sd of 0 or more",
            LOG_NORMAL,
        ),
        Distribution(
            "Uniform",
            ("least", "most"),
            "Any value between the two is as likely as another.",
            "its least before its most",
            Scaled(continuous.Uniform()),
            lambda least, most: (least, most - least),
        ),
        Distribution(
            "Triangular",
            _GUESSES,
            "Rises to a peak and falls, in straight lines.",
            _IN_ORDER,
            Scaled(continuous.Triangular()),
            _triangular,
        ),
        Distribution(
            "PERT", _GUESSES, "A smooth hump between two limits.", _IN_ORDER, _BETA, _pert, ("weight",)
        ),
        Distribution(
            "Beta",
            ("a", "b"),
            "A share, or a value between two limits. Its mean is a / (a + b) of the way up.",
            "a and b above 0",
            _BETA,
            lambda a, b, least=0.0, most=1.0: (least, most - least, a, b),
            ("least", "most"),
        ),
        Distribution(
            "Gamma",
            ("shape", "scale"),
            "Above 0 and skewed. Its mean is shape × scale.",
            _SHAPE_AND_SCALE,
            _GAMMA,
            lambda shape, scale: (0.0, scale, shape),
        ),
        Distribution(
            "Exponential",
            ("rate",),
            "The wait for an event. Its mean is 1 / rate.",
            "a rate above 0",
            _WEIBULL,
            lambda rate: (0.0, np.divide(1, rate), 1.0),
        ),
        Distribution(
            "Weibull",
            ("shape", "scale"),
            "A time to failure.",
            _SHAPE_AND_SCALE,
            _WEIBULL,
            lambda shape, scale: (0.0, scale, shape),
        ),
        Distribution(
            "Student",
            ("degrees of freedom",),
            "A bell curve with heavy tails.",
            "degrees of freedom above 0",
            Scaled(continuous.Student()),
            lambda freedom, centre=0.0, scale=1.0: (centre, scale, freedom),
            ("centre", "scale"),
        ),
        Distribution("Cauchy", ("centre", "scale"), "Tails so heavy that it has no mean.", _A_SCALE, _CAUCHY),
        Distribution(
            "HalfNormal",
            ("scale",),
            "The upper half of a bell curve about 0.",
            _A_SCALE,
            Truncated(NORMAL),
            lambda scale: (0.0, scale, 0.0, np.inf),
        ),
        Distribution(
            "HalfCauchy",
            ("scale",),
            "Above 0, with a very heavy tail.",
            _A_SCALE,
            Truncated(_CAUCHY),
            lambda scale: (0.0, scale, 0.0, np.inf),
        ),
        Distribution(
            "Laplace",
            ("centre", "scale"),
            "Falls away from a sharp peak.",
            _A_SCALE,
            Scaled(continuous.Laplace()),
        ),
        Distribution(
            "LogisticCurve",
            ("centre", "scale"),
            "The logistic distribution: a bell curve with longer tails.",
            _A_SCALE,
            Scaled(continuous.Logistic()),
        ),
        Distribution(
            "Gumbel", ("mode", "scale"), "The greatest of many values.", _A_SCALE, Scaled(continuous.Gumbel())
        ),
        Distribution(
            "Pareto",
            ("shape", "least"),
            "A power law.",
            "a shape and a least value above 0",
            Scaled(continuous.Pareto()),
            lambda shape, least: (0.0, least, shape),
        ),
        Distribution(
            "ChiSquared",
            ("degrees of freedom",),
            "A sum of squared standard normals.",
            "degrees of freedom above 0",
            _GAMMA,
            lambda freedom: (0.0, 2.0, freedom / 2),
        ),
        Distribution(
            "Bernoulli",
            ("chance",),
            "1 (yes) with this chance, and otherwise 0 (no).",
            _A_CHANCE,
            counts.Categorical(),
            lambda chance: (1 - chance, chance),
        ),
        Distribution(
            "Binomial",
            ("trials", "chance"),
            "How many of the trials succeed.",
            f"0 or more trials, and {_A_CHANCE}",
            counts.Binomial(),
        ),
        Distribution("Poisson", ("mean",), "How many events occur.", "a mean of 0 or more", counts.Poisson()),
        Distribution(
            "Geometric",
            ("chance",),
            "How many failures come before the first success.",
            "a chance above 0, and up to 1",
            counts.NegativeBinomial(),
            lambda chance: (1.0, chance),
        ),
        Distribution(
            "NegativeBinomial",
            ("successes", "chance"),
            "How many failures come before this many successes.",
            "successes and a chance above 0",
            counts.NegativeBinomial(),
        ),
        Distribution(
            "WholeUniform",
            ("least", "most"),
            "A whole number, as a die gives.",
            "its least before its most",
            counts.WholeUniform(),
        ),
        Distribution(
            "Categorical",
            ("weight of 0", "weight of 1"),
            "0, 1, 2 and so on, in proportion to the weights.",
            "one weight above 0, and none below",
            counts.Categorical(),
            repeats=True,
        ),
    )
}


def law_of(draw: Draw) -> Law:
    law = DISTRIBUTIONS[draw.name].law
    return Truncated(law) if draw.is_truncated else law


def parameters_of(draw: Draw, arguments: Sequence[Values]) -> tuple[Values, ...]:
    """Return the parameters of a draw's law, given the values of its arguments."""
    to_law = DISTRIBUTIONS[draw.name].to_law
    arrays = [np.asarray(argument, dtype=float) for argument in arguments]
    if draw.is_truncated:
        return *to_law(*arrays[:-2]), *arrays[-2:]
    return to_law(*arrays)


def is_allowed(draw: Draw, arguments: Sequence[float]) -> bool:
    """Return True if these values of a draw's arguments make a distribution."""
    with np.errstate(all="ignore"):
        return bool(law_of(draw).allowed(*parameters_of(draw, arguments)))
