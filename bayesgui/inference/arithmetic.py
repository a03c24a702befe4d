"""Two ways to hold a probability. Propagation is written once, against either."""

from abc import ABC, abstractmethod

import numpy as np

from bayesgui.inference.cells import Index
from bayesgui.model import Floats


class Arithmetic(ABC):
    one: float
    add: np.ufunc
    multiply: np.ufunc

    @abstractmethod
    def encode(self, probabilities: Floats) -> Floats: ...

    @abstractmethod
    def decode(self, values: Floats) -> Floats: ...

    @abstractmethod
    def logarithm(self, values: Floats) -> Floats: ...

    @abstractmethod
    def divide(self, values: Floats, by: Floats) -> Floats:
        """Where `by` is zero, so are the values, and so is the result."""

    @abstractmethod
    def sum_by(self, index: Index, values: Floats, length: int) -> Floats: ...

    @abstractmethod
    def guard(self) -> np.errstate:
        """The floating-point conditions under which to compute."""


class Plain(Arithmetic):
    """Fast, but raises FloatingPointError as soon as any number leaves the range of a float."""

    one, add, multiply = 1.0, np.add, np.multiply

    def encode(self, probabilities: Floats) -> Floats:
        return probabilities

    def decode(self, values: Floats) -> Floats:
        return values

    def logarithm(self, values: Floats) -> Floats:
        return np.log(values)

    def divide(self, values: Floats, by: Floats) -> Floats:
        return values / np.where(by > 0, by, 1.0)

    def sum_by(self, index: Index, values: Floats, length: int) -> Floats:
        return np.asarray(np.bincount(index, values, length), dtype=float)

    def guard(self) -> np.errstate:
        return np.errstate(under="raise", over="raise", divide="ignore")


class Logarithmic(Arithmetic):
    """Slower, and right for any number of findings."""

    one, add, multiply = 0.0, np.logaddexp, np.add

    def encode(self, probabilities: Floats) -> Floats:
        return np.log(probabilities)

    def decode(self, values: Floats) -> Floats:
        # What is possible must not come out as 0.
        return np.where(values > -np.inf, np.maximum(np.exp(values), np.finfo(float).tiny), 0.0)

    def logarithm(self, values: Floats) -> Floats:
        return values

    def divide(self, values: Floats, by: Floats) -> Floats:
        return values - np.where(by > -np.inf, by, 0.0)

    def sum_by(self, index: Index, values: Floats, length: int) -> Floats:
        sums = np.full(length, -np.inf)
        np.logaddexp.at(sums, index, values)
        return sums

    def guard(self) -> np.errstate:
        return np.errstate(under="ignore", divide="ignore")
