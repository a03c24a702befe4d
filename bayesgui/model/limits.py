"""How large a network may be. Readers check these before they allocate."""

import math
from collections.abc import Sequence

from bayesgui.errors import BayesError
from bayesgui.wording import large_number

MAX_NODES = 50_000
MAX_STATES = 2_000
MAX_PARENTS = 40
MAX_TABLE_CELLS = 5_000_000
MAX_NETWORK_CELLS = 30_000_000
MAX_CELL_VALUE = 1e15
MAX_COORDINATE = 1e8


def check_table_shape(name: str, shape: Sequence[int]) -> None:
    if len(shape) - 1 > MAX_PARENTS:
        raise BayesError(f"“{name}” would have {len(shape) - 1} parents; the limit is {MAX_PARENTS}.")
    if shape[-1] > MAX_STATES:
        raise BayesError(f"“{name}” would have {shape[-1]:,} states; the limit is {MAX_STATES:,}.")
    if (cells := math.prod(shape)) > MAX_TABLE_CELLS:
        raise BayesError(
            f"“{name}” would need {large_number(cells)} numbers; a table's limit is {MAX_TABLE_CELLS:,}."
        )


def check_network_size(nodes: int, cells: int = 0) -> None:
    if nodes > MAX_NODES:
        raise BayesError(f"The network would have more than {MAX_NODES:,} nodes, which is the limit.")
    if cells > MAX_NETWORK_CELLS:
        raise BayesError(
            f"The tables would hold more than {MAX_NETWORK_CELLS:,} numbers, which is the limit."
        )
