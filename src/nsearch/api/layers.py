"""`layers`: a whole space, breadth first."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, ClassVar

from attrs import define, evolve, frozen
from typing_extensions import Unpack

from nsearch.api.arguments import make_task
from nsearch.api.options import Options, checked, refuse_except
from nsearch.api.streams import results_of
from nsearch.engine.assembly import breadth_first
from nsearch.engine.problem import never
from nsearch.engine.task import LoopAlgorithm, Pause, Task
from nsearch.protocols import Rankable, Successors

MOST_RANKS = 1 << 30  # Up to here, `layers` prefers a bit array to a table.


@define
class Layer(Collection[Any]):
    """The states that are `depth` moves from the start, and no fewer."""

    depth: int
    _packed: Sequence[Any]
    _unpack: Callable[[Any], Any]

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[Any]:
        return map(self._unpack, self._packed)

    def __contains__(self, state: object) -> bool:
        return any(state == member for member in self)

    def __repr__(self) -> str:
        return f"Layer(depth={self.depth}, states={len(self)})"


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


@frozen
class ListLayers(LoopAlgorithm):
    informed: ClassVar[bool] = False
    memory_advice: ClassVar[str] = ""

    def search(self, task: Task) -> Iterator[Layer | Pause]:
        search = breadth_first(task, self, routes=False)
        search.begin()
        backend, depth = search.backend, 0
        while states := backend.states_in(search.loop.paused, search.frontier):
            yield Layer(depth, states, backend.unpack)
            yield from search.next_goal(len(states))
            yield None
            depth += 1
