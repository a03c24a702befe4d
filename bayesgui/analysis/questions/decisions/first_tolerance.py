"""The risk tolerance to start from, which is one whose effect shows."""

import math
from contextlib import suppress
from itertools import count

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.decisions.profiles.profile import RiskProfile
from bayesgui.inference.decisions.risk_words import starting_tolerance
from bayesgui.inference.decisions.strategy import Strategy
from bayesgui.inference.risk_profiles import Profiler
from bayesgui.model import Evidence
from bayesgui.model.limits import MAX_CELL_VALUE
from bayesgui.progress import Progress

# An attitude shows once its premium is this share of the outcomes' standard deviation.
_VISIBLE_PREMIUM = 0.1
_LEAST_SPREAD = 1e-12


def first_tolerance(
    engine: Engine, evidence: Evidence, strategy: Strategy, sign: int, progress: Progress
) -> float:
    """Return the size of the mildest round tolerance that shows. `sign` is 1 for averse and -1 for seeking.

    It goes by the outcomes of the best policy or, if those are certain, of the riskiest option. Where there
    is no spread to go by, it goes by the size of the utilities.
    """
    profiler = Profiler(engine, is_hasty=True)
    with suppress(BayesError):
        profile = profiler.under(strategy.policies, evidence, progress)
        if _spread(profile) < _LEAST_SPREAD:
            for decision in open_decisions(engine.nodes, evidence)[:1]:
                options = profiler.of_options(decision, strategy, profile, evidence, progress)
                profile = max(options.values(), key=_spread)
        if _LEAST_SPREAD <= _spread(profile) < MAX_CELL_VALUE / 10:
            return _mildest_that_shows(profile, sign)
    return starting_tolerance(engine.nodes, strategy)


def _spread(profile: RiskProfile) -> float:
    if len(profile.totals) == 1:
        return 0.0
    return math.sqrt(float(profile.chances @ (profile.totals - profile.mean) ** 2))


def _mildest_that_shows(profile: RiskProfile, sign: int) -> float:
    """Try 5, 2 and 1 times each power of ten, downwards. A rare disaster needs only a mild attitude."""
    spread = _spread(profile)
    shortfalls = sign * (profile.mean - profile.totals)
    log_chances = np.log(np.maximum(profile.chances, 1e-300))
    largest = min(float(np.ptp(profile.totals)) * 10, MAX_CELL_VALUE / 10)

    def shows(size: float) -> bool:
        premium = size * float(np.logaddexp.reduce(log_chances + shortfalls / size))
        return premium >= _VISIBLE_PREMIUM * spread or size <= spread

    powers = count(math.floor(math.log10(largest)), -1)
    return next(filter(shows, (float(f"{digit}e{power}") for power in powers for digit in (5, 2, 1))))
