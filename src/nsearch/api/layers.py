"""`layers`: a whole space, breadth first."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve
from typing_extensions import Unpack

from nsearch.algorithms.list_layers import Layer, ListLayers
from nsearch.api.arguments import make_task
from nsearch.api.options import Options, checked, refuse_except
from nsearch.api.streams import results_of
from nsearch.engine.problem import never
from nsearch.protocols import Rankable, Successors

MOST_RANKS = 1 << 30  # Up to here, `layers` prefers a bit array to a table.


def layers(
    start: Any, *, successors: Successors | None = None, **options: Unpack[Options]
) -> Iterator[Layer]:
    """Yield the states that are 0 moves from the start, then those 1 move away, and so on.

    Each layer is a collection of states, and has a `depth`.

    Args:
        start: As for `solve`.
        successors: As for `solve`.
        **options: `args`, `visited`, `progress` and the limits, as for `solve`.

    >>> [len(layer) for layer in layers("1 2/3 0")]
    [1, 2, 2, 2, 2, 2, 1]
    """
    given = refuse_except(checked({**options, "successors": successors}), ("visited",), "layers")
    task = make_task(start, never, ListLayers(), given)
    ranked = task.problem.ability(Rankable) if len(task.starts) == 1 else None
    if "visited" not in given and ranked is not None and ranked.rank_count() <= MOST_RANKS:
        task.algorithm = evolve(task.algorithm, visited="cantor")
    return results_of(task)
