"""Builds a search from packed parts, and runs the engine's loop on them as machine code."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, Protocol

import numpy as np
from attrs import Factory, define

from nsearch.compiled.containers.batched_queue import Sieve, sift
from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.compiled.containers.hash_tables import (
    IndexedTable,
    PackedCantor,
    PackedChain,
    ProbedTable,
)
from nsearch.compiled.containers.heaps import COST_LIMIT, PackedBuckets, PackedHeap, Pool
from nsearch.compiled.containers.prefetch import with_prefetching
from nsearch.compiled.containers.vectors import LINK, Queue, Vector
from nsearch.compiled.kernels.loader import load
from nsearch.engine.assembly import can_retrace
from nsearch.engine.best_first import best_first
from nsearch.engine.kit import Kit
from nsearch.engine.plan import DEEPENING, Plan
from nsearch.engine.trails import Log
from nsearch.frontiers import Deepening
from nsearch.protocols import Node
from nsearch.runtime.memory import TRIFLE, format_bytes
from nsearch.runtime.meter import next_slice
from nsearch.visited.cantor import bytes_for_bits

FIRST_SETTLE_SLICE = 32  # The first entries moved are slow: each touches a new page.
LEAST_ROOM, MOST_ROOM = 1 << 12, 1 << 17  # Entries that a slice may add or move.


class Packing(Protocol):
    """A puzzle whose states are words, or tuples of words."""

    @property
    def state_type(self) -> np.dtype[Any]: ...
    @property
    def real_costs(self) -> bool: ...
    @property
    def never_zero(self) -> bool:
        """No state packs to 0."""

    @property
    def highest_f(self) -> float:
        """No optimal search meets a higher g or f."""

    @property
    def branching(self) -> int:
        """No state has more successors."""

    def pack(self, state: Any) -> Any: ...
    def unpack(self, packed: Any) -> Any: ...
    def space(self, *, backward: bool, endless: bool) -> Any: ...
    def ranker(self) -> Any: ...
    def compile(self, kit: "PackedKit", parts: tuple[Any, ...]) -> Callable[..., Any]: ...


def settle(table: Any, budget: int) -> None:
    table.settle(budget)


@define(kw_only=True)
class PackedKit(Kit):
    packing: Packing
    plan: Plan
    _growing: list[Any] = Factory(list)
    _sieve: Sieve | None = None
    _kernels: dict[int, Callable[..., None]] = Factory(dict)
    _loop: Callable[..., Node | None] | None = None

    @property
    def first_slice(self) -> int:
        return 256

    @property
    def small_costs(self) -> bool:
        in_order = self.plan.ratio == 1 and self.plan.frontier != DEEPENING
        return in_order and self.packing.highest_f < COST_LIMIT

    @property
    def cost_type(self) -> str:
        if self.plan.count_moves and not self.small_costs:
            return "u4"  # No route has more moves than a container has items.
        return "u1" if self.small_costs else "f8" if self.packing.real_costs else "i8"

    @property
    def node_type(self) -> np.dtype[Any]:
        linked = self.plan.frontier == DEEPENING or not can_retrace(self.problem, self.plan)
        return tuple_of(self.packing.state_type, self.cost_type, LINK if linked else "u1")

    def space(self, *, backward: bool, endless: bool) -> Any:
        return self.packing.space(backward=backward, endless=endless)

    def pack(self, state: Any) -> Any:
        return self.packing.pack(state)

    def unpack(self, packed: Any) -> Any:
        return self.packing.unpack(packed)

    def heap(self) -> Any:
        if self.small_costs and can_retrace(self.problem, self.plan):
            return self._grown(PackedBuckets(Pool.of(self.packing.state_type)))
        return self._grown(PackedHeap(Pool.of(self.node_type)))

    def buckets(self) -> Any:
        return self.heap()

    def queue(self) -> Any:
        return self._grown(Queue(Vector.of(self.node_type)))

    def stack(self, ordered: bool) -> Deepening:
        items = self.node_type, self.node_type, "f8"
        return Deepening(ordered, *(self._grown(Vector.of(item)) for item in items))

    def table(self) -> Any:
        if self.packing.never_zero and self.packing.state_type.names is None:
            return self._grown(ProbedTable.of(self.cost_type))
        return self._grown(IndexedTable.of(self.packing.state_type, self.cost_type))

    def small_table(self) -> Any:
        return self.hash_chain()

    def path_table(self) -> Any:
        return self._grown(PackedChain.of(self.packing.state_type, self.packing.state_type))

    def hash_chain(self) -> Any:
        return self._grown(PackedChain.of(self.packing.state_type, self.cost_type))

    def cantor(self, count: int, keep_costs: bool) -> Any:
        size = bytes_for_bits(count)
        needed = keep_costs * count * np.dtype(self.cost_type).itemsize
        if needed > TRIFLE and not self.meter.can_hold(needed):
            raise self.meter.out_of_memory(f"would need {format_bytes(needed)} for its costs")
        costs = Column.zeros(count * keep_costs, self.cost_type)
        return PackedCantor(
            rank=self.packing.ranker(), count=count, bits=Column.zeros(size, "u1"), costs=costs
        )

    def trail(self) -> Log:
        return Log(self._grown(Vector.of(self.packing.state_type)), self._grown(Vector.of(LINK)))

    def snapshot(self, frontier: Any) -> Sequence[Any]:
        return Column(frontier.nodes.waiting()["f0"].copy())  # type: ignore[return-value]

    def make_room(self, parts: tuple[Any, ...], budget: int) -> int:
        if self._loop is None:
            self._loop = self.packing.compile(self, self._quickened(parts))
            self.meter.compiled = True
        room = max(self._room_for(budget), len(self.problem.starts))
        # A beam may move all that is waiting into its next layer at once.
        backlog = len(parts[1]) if self.plan.frontier == "beam" else 0
        for part in self._growing:
            size = FIRST_SETTLE_SLICE
            # The last node of a slice may overshoot, and a stack takes its children a slice late.
            while part.reserve(room + backlog + 2 * self.packing.branching):
                size = self._settle(part, size)
        return room

    def run(self, parts: tuple[Any, ...], budget: int) -> Node | None:
        room = self.make_room(parts, budget)
        assert self._loop is not None
        found = self._loop(*self._quickened(parts), budget, room)
        if self._sieve is not None:
            self._kernel(sift, self._sieve)(self._sieve)
        return found

    def compile_cached(self, parts: tuple[Any, ...]) -> Callable[..., Any]:
        """Compile the loop for nsearch's own parts, with what grows its tables."""
        tables = [(settle, part, 0) for part in self._growing if hasattr(part, "settle")]
        sieves = [(sift, part) for part in parts if isinstance(part, Sieve)]
        return load(
            self.meter,
            (best_first, *parts, 0, 0),
            *tables,
            *sieves,
            optional=self.meter.can_interpret,
        )[0]

    def _room_for(self, budget: int) -> int:
        """Room that is never filled costs memory, and many short slices cost time."""
        generated = self.meter.generated
        children = budget * max(4, generated // max(1, self.meter.expanded))
        affordable = LEAST_ROOM + max(min(generated // 2, MOST_ROOM // 4), generated // 64)
        return min(children, affordable, MOST_ROOM)

    def _quickened(self, parts: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return parts that search just as these do, but wait less for memory."""
        if self.plan.frontier != "fifo" or self.plan.informed:
            return with_prefetching(parts)
        space, fifo, visited, *others = parts
        if self._sieve is None:
            self._sieve = Sieve.of(fifo.nodes, visited)
        return space, self._sieve, None, *others

    def _kernel(self, function: Callable[..., None], part: Any, *more: int) -> Callable[..., None]:
        if id(part) not in self._kernels:
            self._kernels[id(part)] = load(self.meter, (function, part, *more))[0]
        return self._kernels[id(part)]

    def _settle(self, table: Any, size: int) -> int:
        """Move some of a growing table's entries, and return how many to move next."""
        kernel, began = self._kernel(settle, table, size), perf_counter()
        kernel(table, size)
        self.meter.check()
        return min(MOST_ROOM, next_slice(size, perf_counter() - began))

    def _grown(self, part: Any) -> Any:
        self._growing.append(part)
        return part
