"""Every question and export, of models edited at random: python -m pytest -s tests/stress/models.py"""

from tests.stress.seeds import seeds
from tests.support.fuzzing import Log
from tests.support.model_trials import model


def test_each_gives_a_result_or_a_one_line_error():
    log = Log(most_seconds=15)
    for seed in seeds():
        model(seed, log)
    log.check()
