"""From the density or the probability that a Netica equation gives, to the draw that our formulas have."""

import math
from dataclasses import replace

import numpy as np

from bayesgui.formats.dne.distributions import COUNTS, CUMULATIVE, DRAWS
from bayesgui.formats.dne.operands import Operands
from bayesgui.formats.equations.building import call, is_call, names_in, number, quoted
from bayesgui.formats.equations.dialect import Untranslatable
from bayesgui.formats.equations.tables import worked_out
from bayesgui.formulas.scope import yes_state
from bayesgui.formulas.syntax import Syntax
from bayesgui.model.numeric import has_intervals

POINTS_PER_INTERVAL = 16
# Each count of points comes with another, which shows whether the density is too sharp for so few.
POINTS_TO_TRY = ((POINTS_PER_INTERVAL, 13), (64, 53))


class Density:
    """Translates the right side of p (X | …) = …, where `own_name` is X.

    With `is_bounded`, a draw is kept between the outermost levels, as Netica rescales its tables. After
    `draw`, `is_approximate` says that the density had to be tried at points in each interval.
    """

    def __init__(self, operands: Operands, own_name: str, is_bounded: bool) -> None:
        self._points = POINTS_PER_INTERVAL
        self._operands = operands
        self._own = operands.own
        self._own_name = own_name
        self._spans = self._own.sketch.spans
        self._is_bounded = is_bounded and self._own.is_discrete
        self._is_continuous = has_intervals(self._spans)
        self.is_approximate = False

    def draw(self, syntax: Syntax, points: int = POINTS_PER_INTERVAL) -> Syntax:
        """Return the formula. Raise BayesError if the density is of no form that we have."""
        self._points = points
        states = self._own.sketch.states
        if self._names_own(syntax) or len(states) != 2 or self._is_continuous:
            return self._drawn(syntax)
        # An equation that does not name its Boolean node gives the chance that it is true.
        yes = yes_state(states)
        if yes is None:
            raise Untranslatable("Its equation gives one probability, and does not say of which state.")
        draw = call("Bernoulli", self._operands.value(syntax))
        return call("if", draw, quoted(states[yes]), quoted(states[1 - yes])) if self._spans else draw

    def _drawn(self, syntax: Syntax) -> Syntax:
        is_choice = is_call(syntax, "?", "select0", "select1") and len(syntax.arguments) > 2
        if is_choice and not self._names_own(syntax.arguments[0]):
            picker, *options = syntax.arguments
            picking = self._operands.value(call(syntax.text, picker, *[number(0)] * len(options)))
            if picking.kind == "applied":
                return call(picking.text, picking.arguments[0], *map(self._drawn, options))
        draw = self._single(syntax)
        if draw and self._suits(draw):
            return self._within_levels(draw)
        if self._is_continuous:
            mixture = self._mixture(syntax)
            if mixture:
                return mixture
        return self._by_weights(syntax)

    def _names_own(self, syntax: Syntax) -> bool:
        return self._own_name in names_in(syntax)

    def _single(self, syntax: Syntax) -> Syntax | None:
        """Return the draw, if this is just one distribution of the node."""
        if syntax.kind != "applied" or not DRAWS.has(syntax.text) or not syntax.arguments:
            return None
        subject, *parameters = syntax.arguments
        if subject.kind != "name" or subject.text != self._own_name or any(map(self._names_own, parameters)):
            return None
        return DRAWS.applied(syntax.text, [subject, *map(self._operands.value, parameters)], [])

    def _suits(self, draw: Syntax) -> bool:
        """Return True if the draw gives the node's states the chances that its density gives them."""
        if self._is_continuous:
            return True
        if not self._spans:
            return draw.text == "Bernoulli" and self._own.yes is not None
        levels = sorted(low for low, _ in self._spans)
        is_counting = levels == [round(levels[0]) + step for step in range(len(levels))]
        return draw.text in COUNTS and (is_counting or not self._is_bounded)

    def _limits(self) -> list[Syntax]:
        """Return the outermost levels, or nothing if they hold any draw."""
        if not self._is_bounded or not self._spans:
            return []
        least = min(low for low, _ in self._spans)
        most = max(high for _, high in self._spans)
        if not self._is_continuous:
            return [number(least - 0.5), number(most + 0.5)]
        return [] if math.isinf(least) and math.isinf(most) else [number(least), number(most)]

    def _within_levels(self, draw: Syntax) -> Syntax:
        limits = self._limits()
        return call("truncate", draw, *limits) if limits else draw

    def _mixture(self, syntax: Syntax) -> Syntax | None:
        """Return the draw, if this is a sum of distributions, each perhaps with a weight."""
        weights = []
        draws = []
        for term in syntax.arguments if is_call(syntax, "+") else [syntax]:
            divisor = None
            if is_call(term, "/") and not self._names_own(term.arguments[1]):
                term, divisor = term.arguments
            factors = term.arguments if is_call(term, "*") else (term,)
            densities = [factor for factor in factors if self._names_own(factor)]
            draw = self._single(densities[0]) if len(densities) == 1 else None
            if draw is None:
                return None
            others = [factor for factor in factors if factor is not densities[0]] or [number(1)]
            weight = call("/", call("*", *others), divisor) if divisor else call("*", *others)
            weights.append(self._operands.value(weight))
            draws.append(draw)
        if len(draws) == 1:
            return self._within_levels(draws[0])
        if not self._limits():
            return call("choose", call("Categorical", *weights), *draws)
        if not all(CUMULATIVE.has(draw.text) for draw in draws):
            return None
        # Netica rescales the whole sum, so each part counts by how much of it lies within the levels.
        shares = map(self._share_within_levels, draws)
        weights = [call("*", weight, share) for weight, share in zip(weights, shares, strict=True)]
        return call("choose", call("Categorical", *weights), *map(self._within_levels, draws))

    def _share_within_levels(self, draw: Syntax) -> Syntax:
        def below(edge: float) -> Syntax:
            if math.isinf(edge):
                return number(edge > 0)
            return CUMULATIVE.applied(draw.text, [number(edge), *draw.arguments], [])

        least = min(low for low, _ in self._spans)
        most = max(high for _, high in self._spans)
        return call("+", below(most), call("-", below(least)))

    def _by_weights(self, syntax: Syntax) -> Syntax:
        """Return the draw that weighs each state by what the equation gives for it."""
        is_endless = any(math.isinf(end) for span in self._spans for end in span)
        if is_endless or not self._own.is_discrete:
            self._at(syntax, 0, 0.0)  # This refuses a function that we lack by its name.
            raise Untranslatable(
                "bayesgui needs finite levels for a density that is no distribution or sum of them."
            )
        states = [quoted(state) for state in self._own.sketch.states]
        if len(states) == 1:
            return states[0]
        weights = [self._weight(syntax, state) for state in range(len(states))]
        return call("choose", call("Categorical", *weights), *states)

    def _weight(self, syntax: Syntax, state: int) -> Syntax:
        if not self._spans:
            return self._at(syntax, state, None)
        low, high = self._spans[state]
        if low == high:
            return self._at(syntax, state, low)
        self.is_approximate = True
        width = (high - low) / self._points
        points = low + width * (np.arange(self._points) + 0.5)
        heights = [self._at(syntax, state, float(f"{point:.12g}")) for point in points]
        return call("*", number(float(f"{width:.12g}")), call("+", *heights))

    def _at(self, syntax: Syntax, state: int, value: float | None) -> Syntax:
        known = {**self._operands.operands, self._own_name: replace(self._own, state=state, value=value)}
        return worked_out(Operands(known, self._own).value(syntax))
