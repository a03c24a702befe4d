"""A seeded user who clicks, drags and types anywhere. tests/stress/random_user.py runs for longer."""

import pytest

from tests.support.formula_user import FormulaUser
from tests.support.random_user import EXAMPLES, RandomUser
from tests.support.working_user import WorkingUser


@pytest.mark.parametrize("seed", range(len(EXAMPLES)))
def test_nothing_breaks_and_the_bars_end_right(user, seed):
    with RandomUser(user, seed) as someone:
        someone.go_on(100)
    assert someone.longest_history > 5


def test_nothing_breaks_among_formulas(user):
    with FormulaUser(user, 0) as someone:
        someone.go_on(60)
    assert someone.longest_history > 5


def test_nothing_breaks_in_time(user):
    with RandomUser(user, 1, in_time=True) as someone:
        someone.go_on(50)
    assert someone.tried["Time"]


def test_nothing_breaks_on_the_pages_of_a_decision(user):
    with WorkingUser(user, 5) as someone:
        someone.go_on(25)
    assert someone.tried["Send back"] or someone.tried["Hand over"]
