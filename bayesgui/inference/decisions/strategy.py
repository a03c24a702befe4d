from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bayesgui.model import Floats, Id


class PolicyRow(NamedTuple):
    states: tuple[int, ...]
    best: list[int]
    utilities: list[float]


@dataclass(frozen=True)
class Policy:
    """The arrays have an axis for each node that the choice turns on, then one for the options."""

    given: tuple[Id, ...]
    at_stake: tuple[Id, ...]  # the tables of utilities that the decision affects
    choices: Floats  # options that tie share their row equally
    utilities: Floats  # expected of those; NaN in impossible rows
    chances: Floats  # of each row, were the earlier decisions made blindly

    def chooses_like(self, other: "Policy") -> bool:
        """In every case that both can meet."""
        axes = {key: axis for axis, key in enumerate(dict.fromkeys((*self.given, *other.given)))}
        operands: list[Any] = []
        for policy, options in ((self, len(axes)), (other, len(axes) + 1)):
            possible = ~np.isnan(policy.utilities).all(axis=-1, keepdims=True)
            labels = [axes[key] for key in policy.given]
            operands += [policy.choices * possible, [*labels, options]]
        together = np.einsum(*operands, [len(axes), len(axes) + 1], optimize=True)
        return not (together - np.diag(together.diagonal())).any() or np.array_equal(
            self.choices, other.choices
        )

    def possible_rows(self) -> Iterator[PolicyRow]:
        for states in map(tuple, np.argwhere(~np.isnan(self.utilities).all(axis=-1)).tolist()):
            yield PolicyRow(
                states, np.flatnonzero(self.choices[states]).tolist(), self.utilities[states].tolist()
            )


@dataclass(frozen=True)
class Strategy:
    """The best way to make the open decisions, and what it is worth."""

    policies: Mapping[Id, Policy]
    expected_utility: float
    utilities: Mapping[Id, float]  # of each utility node
    # For each option, the expected utility of committing to it now; NaN where it is no longer open.
    options: Mapping[Id, Floats]
