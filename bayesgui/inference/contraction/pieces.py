"""Contracting any list of tensors, for the questions that go beyond single beliefs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from threading import Lock
from typing import NamedTuple, TypeVar

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.graph.dag import search
from bayesgui.inference.contraction.arithmetic import LOGARITHMIC, PLAIN
from bayesgui.inference.contraction.factors import Factor
from bayesgui.inference.contraction.plan import Plan
from bayesgui.inference.contraction.run import Contraction
from bayesgui.inference.structure import MAX_INTERMEDIATE_CELLS
from bayesgui.inference.triangulation import Scope, triangulate
from bayesgui.model import Floats
from bayesgui.progress import Progress, unwatched

Result = TypeVar("Result")

# Searching for a better order costs about as much, for each variable, as multiplying this many cells.
_SEARCH_COST = 20_000
_MOST_REMEMBERED_STEPS = 30_000
_plans: dict[object, Plan] = {}
_plans_lock = Lock()


class TooLarge(BayesError):
    """An exact answer would pass the memory budget."""

    def __init__(self) -> None:
        super().__init__(
            "This question is too large to answer exactly: "
            "the nodes are so densely linked that it would need more than 2 GB."
        )


class Piece(NamedTuple):
    """A factor, with the variable of each of its axes."""

    scope: Scope
    factor: Factor


def plan_for(
    scopes: Sequence[Scope], sizes: Sequence[int], kept: Scope, progress: Progress, carried: int | None = None
) -> Plan:
    """Return a plan that sums all but the kept variables out of these scopes. Raise TooLarge past the budget.

    Recent plans are remembered, since a question comes again with each change of a number or a state.
    A `carried` variable only numbers a batch of variants, and has no say in the order of the others.
    """
    variables = list(dict.fromkeys(chain.from_iterable(scopes)))
    key = tuple(scopes), tuple([sizes[v] for v in variables]), kept
    with _plans_lock:
        plan = _plans.pop(key, None)
    if plan is None:
        if carried in variables:
            order = _order_carrying(carried, scopes, sizes, kept)
        else:
            order = _elimination_order(variables, scopes, sizes, kept, progress)
        plan = Plan(scopes, sizes, order, kept)
    if plan.intermediate_cells > MAX_INTERMEDIATE_CELLS:
        raise TooLarge
    _remember(key, plan)
    return plan


def _elimination_order(
    variables: list[int], scopes: Sequence[Scope], sizes: Sequence[int], kept: Scope, progress: Progress
) -> list[int]:
    """Triangulate just these variables, which are numbered from 0 meanwhile. Raise TooLarge if that fails."""
    numbers = {v: number for number, v in enumerate(variables)}
    triangulation = triangulate(
        [tuple([numbers[v] for v in scope]) for scope in scopes],
        [sizes[v] for v in variables],
        _SEARCH_COST * len(variables),
        progress,
        {numbers[v] for v in kept if v in numbers},
    )
    if triangulation is None:
        raise TooLarge
    return [variables[number] for number in triangulation.order]


def _order_carrying(carried: int, scopes: Sequence[Scope], sizes: Sequence[int], kept: Scope) -> list[int]:
    """Return the order that suits these scopes without one variable, which is summed out last if at all."""
    plain = [tuple([v for v in scope if v != carried]) for scope in (kept, *scopes)]
    other_sizes = (*sizes[:carried], 1, *sizes[carried + 1 :])
    order = _shared_order(tuple(filter(None, plain[1:])), other_sizes, plain[0])
    return order if carried in kept else [*order, carried]


@lru_cache(maxsize=32)
def _shared_order(scopes: tuple[Scope, ...], sizes: tuple[int, ...], kept: Scope) -> list[int]:
    """Return an order that is remembered, since all the batches of one diagram ask for it."""
    variables = list(dict.fromkeys(chain.from_iterable(scopes)))
    return _elimination_order(variables, scopes, sizes, kept, unwatched) if variables else []


def _remember(key: object, plan: Plan) -> None:
    """Store a plan as the most recently used, and forget the oldest while there are too many."""
    with _plans_lock:
        _plans[key] = plan
        while (
            len(_plans) > 1
            and sum(len(stored.scopes) + 20 for stored in _plans.values()) > _MOST_REMEMBERED_STEPS
        ):
            oldest = next(iter(_plans))
            del _plans[oldest]


def safely(plan: Plan, work: Callable[[Contraction], Result]) -> Result:
    """Do the work on a contraction in plain floats, and again in logarithms if those run out of range."""
    try:
        return work(Contraction(plan, PLAIN))
    except FloatingPointError:
        return work(Contraction(plan, LOGARITHMIC))


def summed(
    pieces: Sequence[Piece], sizes: Sequence[int], kept: Scope, progress: Progress, carried: int | None = None
) -> list[tuple[Scope, Floats]]:
    """Sum all but the kept variables out of the product, and return the factors left, as logarithms."""
    plan = plan_for([piece.scope for piece in pieces], sizes, kept, progress, carried)
    inputs = {tensor: piece.factor for tensor, piece in enumerate(pieces)}
    totals = safely(plan, lambda contraction: contraction.forwards(inputs, progress))
    return [(plan.scopes[tensor], total) for tensor, total in zip(plan.totals, totals, strict=True)]


def summed_logarithms(
    pieces: Sequence[Piece], sizes: Sequence[int], kept: Scope, progress: Progress
) -> list[tuple[Scope, Floats]]:
    """Do as `summed` does, for pieces whose tables hold the logarithms of numbers beyond a float's range."""
    plan = plan_for([piece.scope for piece in pieces], sizes, kept, progress)
    contraction = Contraction(plan, LOGARITHMIC, encoded=True)
    totals = contraction.forwards({tensor: piece.factor for tensor, piece in enumerate(pieces)}, progress)
    return [(plan.scopes[tensor], total) for tensor, total in zip(plan.totals, totals, strict=True)]


def log_table(totals: Iterable[tuple[Scope, Floats]], sizes: Sequence[int], kept: Scope) -> Floats:
    """Multiply factors that are in logarithms into one such table, with an axis for each kept variable."""
    table = np.zeros([sizes[v] for v in kept])
    for scope, total in totals:
        table += aligned(total, scope, kept) if scope else total
    return table


def aligned(table: Floats, scope: Scope, kept: Scope) -> Floats:
    """Return a table with an axis for each kept variable, which has a length of 1 if it lacks that one."""
    in_order = table.transpose([scope.index(v) for v in kept if v in scope])
    return in_order.reshape([table.shape[scope.index(v)] if v in scope else 1 for v in kept])


def ancestors(families: Sequence[Scope] | Mapping[int, Scope], variables: Iterable[int]) -> list[int]:
    """Return these variables and their ancestors, sorted. The tables of all the others sum to 1."""
    return sorted(search(variables, families))
