"""`layers`: a whole space, breadth first."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import define, evolve
from typing_extensions import Unpack

from nsearch.api.arguments import fast_path, pose
from nsearch.api.options import Options, checked, refuse_except
from nsearch.engine.assembly import assemble
from nsearch.engine.kit import Kit, never
from nsearch.engine.plan import Plan
from nsearch.engine.request import Request, patience, worth_interpreting
from nsearch.primitives.markers import StartOver
from nsearch.protocols import Successors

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
    """Yield the breadth-first layers of everything that `start` can reach.

    >>> [len(layer) for layer in layers("1 2/3 0")]
    [1, 2, 2, 2, 2, 2, 1]
    """
    given = refuse_except(checked({**options, "successors": successors}), ("visited",), "layers")
    request = pose(start, never, "bfs", given)
    if "visited" not in given and len(request.problem.starts) == 1:
        count = request.problem.ability("rank_count")
        if count and count() <= MOST_RANKS:
            request.plan = evolve(request.plan, visited="cantor")
    return _tiered_layers(request)


def _tiered_layers(request: Request) -> Iterator[Layer]:
    with request.meter:
        fast = fast_path(request)
        slowly = _layers(request.interpreted_kit(), request.plan)
        if fast is None or fast.kit is None:
            yield from slowly
            return
        shown = 0
        while worth_interpreting(fast):
            layer = None
            with patience(fast, request.meter):
                if (layer := next(slowly, None)) is None:
                    return
            if layer is not None:
                shown += 1
                yield layer
        while True:
            request.meter.start_over()
            with suppress(StartOver):
                for layer in islice(_layers(fast.kit(), request.plan), shown, None):
                    shown += 1
                    yield layer
                return


def _layers(kit: Kit, plan: Plan) -> Iterator[Layer]:
    search = assemble(kit, plan, endless=True, routes=False)
    search.begin()
    depth, unpack = 0, kit.unpack
    while width := len(search.frontier):
        yield Layer(depth, kit.snapshot(search.frontier), unpack)
        search.run(width)
        depth += 1
