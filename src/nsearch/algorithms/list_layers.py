"""Breadth-first search that yields each layer, and looks for no goal."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, ClassVar

from attrs import define, frozen

from nsearch.engine.assembly import breadth_first
from nsearch.engine.task import LoopAlgorithm, Pause, Task


@define
class Layer(Collection[Any]):
    """The states that are `depth` moves from the start, and no fewer."""

    depth: int
    _packed: Collection[Any]
    _unpack: Callable[[Any], Any]

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[Any]:
        return map(self._unpack, self._packed)

    def __contains__(self, state: object) -> bool:
        return any(state == member for member in self)

    def __repr__(self) -> str:
        return f"Layer(depth={self.depth}, states={len(self)})"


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
