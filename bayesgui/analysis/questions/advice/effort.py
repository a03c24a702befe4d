"""The bound on the time that one question about the advice may take.

It goes by the processor's time, since no count of steps foretells what trying whole strategies will cost.
That can only refuse an answer, and never changes one.
"""

from time import thread_time

_MOST_SECONDS = 60
# Until a round has taken this long, its pace says too little about the rest.
_TELLING_SECONDS = 2


class Effort:
    """Adds up the time of all the rounds of trials for one question."""

    def __init__(self) -> None:
        self._in_earlier_rounds = 0.0
        self._in_this_round = 0.0
        self._start = thread_time()

    def begin_round(self) -> None:
        self._in_earlier_rounds += self._in_this_round
        self._in_this_round = 0.0
        self._start = thread_time()

    def is_too_much(self, share: float) -> bool:
        """Return True if the round, of which this share is done, will not end within the bound."""
        self._in_this_round = spent = thread_time() - self._start
        expected = spent / share if spent > _TELLING_SECONDS else spent
        return self._in_earlier_rounds + expected > _MOST_SECONDS
