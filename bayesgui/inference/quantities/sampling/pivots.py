"""Choosing the draw that an observed formula is solved for. That draw is its pivot."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from bayesgui.formulas.tree import Draw
from bayesgui.inference.quantities.sampling.cases import Cases
from bayesgui.inference.quantities.sampling.inverses import INVERSES
from bayesgui.inference.quantities.sampling.terms import Term, called, drawn, number

# Noise that is this many times narrower than its mean's own spread is drawn, and the mean is solved for.
_NARROW = 4.0


class Fit(IntEnum):
    """In which cases a term can be given any value, by solving for a draw that is still open."""

    BLOCKED = 0  # It has a density in some cases, and no pivot there.
    NEVER = 1  # It takes only separate values.
    SOMETIMES = 2  # In the other cases it takes separate values.
    ALWAYS = 3


class Choice(NamedTuple):
    """The operand of a sum or a product to solve for, and the sum or product of the others.

    `operand` is the sum or product of the `members`, of which there is mostly just one.
    """

    fit: Fit
    operand: Term
    others: Term
    members: tuple[Term, ...]


class Pivots:
    """Looks ahead through terms. `filled` always has a bit for each slot that can no longer be solved for.

    `prior` has cases drawn forwards, which tell how widely each term spreads.
    """

    def __init__(self, prior: Cases) -> None:
        self._prior = prior
        self._fit = cache(self._worked_out_fit)
        self.choice = cache(self._best_choice)
        self.plain = cache(self._plain)
        self.narrow_noise = cache(self._as_narrow_noise)
        self._spread = cache(self._measured_spread)

    def fit(self, term: Term, filled: int) -> Fit:
        if not term.is_continuous:
            return Fit.NEVER
        return self._fit(self.plain(term), filled & term.slots)

    def picks_first(self, term: Term, filled: int) -> bool:
        """Return True if the branches of an `if` or a `choose` can be solved once it has picked one."""
        picker, *options = term.arguments
        return all(self.fit(option, filled | picker.slots) >= self.fit(option, filled) for option in options)

    def _worked_out_fit(self, term: Term, filled: int) -> Fit:
        match term.name:
            case "draw":
                return Fit.ALWAYS if self._always_spreads(term) else Fit.SOMETIMES
            case "slot" if term.source and not filled >> term.place & 1:
                return self.fit(term.source, filled)
            case "+" | "*":
                return self.choice(term, filled).fit
            case "if" | "choose":
                return _either([self.fit(option, filled) for option in term.arguments[1:]])
            case "min" | "max":
                return _either([self.fit(operand, filled) for operand in term.arguments])
            case "^" if not term.arguments[1].is_continuous:
                base, power = term.arguments
                fit = self.fit(base, filled | power.slots)
                return fit if power.name == "number" else min(fit, Fit.SOMETIMES)
            case "^":
                return self.fit(term.arguments[0], filled | term.arguments[1].slots)
            case name if name in INVERSES:
                return self.fit(term.arguments[0], filled)
        return Fit.BLOCKED

    def _best_choice(self, term: Term, filled: int) -> Choice:
        """Prefer an operand that always fits, and of those the widest, whose weights vary least."""
        operands = term.arguments
        places = [place for place, operand in enumerate(operands) if operand.is_continuous]
        places.sort(key=lambda place: -self._merit(operands[place], term.name))
        singles = []
        for place in places:
            choice = self._choice_of(term, [place], filled)
            if choice.fit is Fit.ALWAYS:
                can_vanish = term.name == "*" and not self._prior.of(choice.others).all()
                return choice._replace(fit=Fit.SOMETIMES) if can_vanish else choice
            singles.append(choice)
        # Some cases will try each operand. Halving them keeps that search shallow, and its copies few.
        halves = [self._choice_of(term, places[: len(places) // 2], filled)] if len(places) > 3 else []
        for choice in (*halves, *singles):
            fits_sometimes = choice.fit is Fit.SOMETIMES
            if fits_sometimes and self.fit(choice.others, filled | choice.operand.slots) is not Fit.BLOCKED:
                return choice
        return Choice(Fit.BLOCKED, term, term, ())

    def _choice_of(self, term: Term, places: list[int], filled: int) -> Choice:
        members = tuple(term.arguments[place] for place in places)
        rest = tuple(operand for place, operand in enumerate(term.arguments) if place not in places)
        operand, others = (called(term.name, *part) if len(part) > 1 else part[0] for part in (members, rest))
        return Choice(self.fit(operand, filled | others.slots), operand, others, members)

    def _merit(self, operand: Term, operator: str) -> float:
        """Return an operand's spread, or far less for a power, whose weights are endless at 0."""
        spread = self._spread(operand, operator == "*")
        source = operand.source or operand
        if (
            operator == "+"
            and source.name == "^"
            and np.ptp(np.sign(self._prior.of(source.arguments[0]))) == 2
        ):
            return spread / 20
        return spread

    def _plain(self, term: Term) -> Term:
        """Return an equal term that is one of the fewer kinds that can be solved."""
        match term.name, term.arguments:
            case "/", (numerator, divisor):
                return called("*", numerator, called("^", divisor, number(-1.0)))
            case "mean", operands:
                return called("*", called("+", *operands), number(1 / len(operands)))
            case "clip", (value, least, most):
                return called("min", called("max", value, least), most)
            case "^", (base, power) if power.is_continuous and (self._prior.of(base) > 0).all():
                return called("exp", called("*", power, called("ln", base)))
        return term

    def _as_narrow_noise(self, term: Term, filled: int) -> Term | None:
        """Return a normal draw as its mean plus noise, if solving for the mean is possible and better."""
        assert term.draw is not None
        if term.draw.name not in ("Normal", "LogNormal") or term.draw.is_truncated:
            return None
        mean, sd, own_score = term.arguments
        if self.fit(mean, filled | sd.slots) is not Fit.ALWAYS:
            return None
        if self._spread(mean, False) < _NARROW * np.median(self._prior.of(sd)):
            return None
        total = called("+", mean, drawn(Draw("Normal", ()), [number(0.0), sd], own_score))
        return total if term.draw.name == "Normal" else called("exp", total)

    def _always_spreads(self, draw: Term) -> bool:
        """Return False if a draw has no width in some cases."""
        nudged = self._prior.with_scores(self._prior.scores + 0.1)
        return bool((self._prior.of(draw) != nudged.of(draw)).all())

    def _measured_spread(self, term: Term, in_logarithms: bool) -> float:
        values = self._prior.of(term)
        if in_logarithms:
            values = np.log(abs(values))
        values = values[np.isfinite(values)]
        return float(np.ptp(np.quantile(values, [0.16, 0.84]))) / 2 if len(values) else 0.0


def _either(fits: list[Fit]) -> Fit:
    """Return the fit of a term that is one of several."""
    if min(fits) in (Fit.BLOCKED, Fit.ALWAYS):
        return min(fits)
    return min(max(fits), Fit.SOMETIMES)
