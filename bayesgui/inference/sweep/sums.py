"""Adding cells up into slots, which a sparse matrix does three times as fast as NumPy's bincount."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesgui.inference.sweep.cells import Index


def summing_matrix(places: Sequence[Index], slot_count: int, cell_count: int) -> Any:
    """Return the matrix that adds cell i into slot `index[i]`, for each of these indices."""
    # This import takes a tenth of a second, which a program that asks one question is spared.
    from scipy.sparse import csr_array

    slots = np.concatenate([np.empty(0, dtype=np.int32), *places], dtype=np.int32)
    cells = np.concatenate(
        [np.empty(0, dtype=np.int32), *(np.arange(len(index)) for index in places)], dtype=np.int32
    )
    return csr_array((np.ones(len(slots)), (slots, cells)), shape=(slot_count, cell_count))
