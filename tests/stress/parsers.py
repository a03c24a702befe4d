"""Seeded nonsense for each parser: python -m pytest -s tests/stress/parsers.py"""

import random

import pytest

from tests.stress.seeds import seeds
from tests.support.fuzzing import Log
from tests.support.parser_trials import TRIALS


@pytest.mark.parametrize("name", TRIALS)
def test_any_input_gives_a_result_or_a_one_line_error_quickly(name):
    log = Log(most_seconds=5)
    for seed in seeds():
        TRIALS[name](random.Random(seed), log)
    log.check()
