"""How large a network may be. Readers check these before they allocate."""

import math
from collections.abc import Sequence

from bayesgui.errors import BayesError
from bayesgui.wording import large_number

MAX_NODES = 50_000
MAX_STATES = 2_000
MAX_PARENTS = 40
MAX_NOISY_PARENTS = 1_000
MAX_FORMULA_PARENTS = 1_000
MAX_FORMULA_ROWS = 5_000
MAX_NOISY_STATES = 50
MAX_TABLE_CELLS = 5_000_000
MAX_NETWORK_CELLS = 30_000_000
MAX_DECISIONS = 40
MAX_STEPS = 20_000
MAX_LAG = 100
MAX_UNROLLED_NODES = 500_000
MAX_SCENARIOS = 1_000
MAX_GROUPS = 5_000
MAX_GROUP_DEPTH = 20
MAX_UNIT_LENGTH = 40
MAX_CELL_VALUE = 1e15
MAX_QUANTITY_VALUE = 1e100
MAX_COORDINATE = 1e8


def check_table_shape(shape: Sequence[int]) -> None:
    """Raise BayesError if a full table of this shape would be too large."""
    check_state_count(shape[-1])
    cells = math.prod(shape)
    if cells > MAX_TABLE_CELLS:
        raise BayesError(
            f"A full table would need {large_number(cells)} numbers; the limit is {MAX_TABLE_CELLS:,}."
        )
    if len(shape) - 1 > MAX_PARENTS:
        raise BayesError(f"A full table would have {len(shape) - 1} parents; the limit is {MAX_PARENTS}.")


def check_state_count(count: int) -> None:
    if count > MAX_STATES:
        raise BayesError(f"A node would have {count:,} states; the limit is {MAX_STATES:,}.")


def check_group_count(count: int) -> None:
    if count > MAX_GROUPS:
        raise BayesError(f"The network would have {count:,} groups; the limit is {MAX_GROUPS:,}.")


def check_network_size(nodes: int, cells: int = 0) -> None:
    if nodes > MAX_NODES:
        raise BayesError(f"The network would have more than {MAX_NODES:,} nodes, which is the limit.")
    if cells > MAX_NETWORK_CELLS:
        raise BayesError(
            f"The tables would hold more than {MAX_NETWORK_CELLS:,} numbers, which is the limit."
        )
