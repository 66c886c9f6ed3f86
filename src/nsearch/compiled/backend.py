"""Builds a loop from packed parts, and runs it as machine code."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import Any

import numpy as np
from attrs import astuple, define, field

from nsearch.compiled.containers.batched_queue import BatchedQueue, NoParents, PoppedNodes, flush
from nsearch.compiled.containers.columns import Column, tuple_of
from nsearch.compiled.containers.goals import Among, InTable
from nsearch.compiled.containers.hash_tables import (
    IndexedTable,
    PackedCantor,
    PackedChain,
    ProbedTable,
)
from nsearch.compiled.containers.heaps import COST_LIMIT, PackedBuckets, PackedHeap, Pool
from nsearch.compiled.containers.prefetch import Prefetching, add_prefetching
from nsearch.compiled.containers.vectors import LINK, Queue, Vector
from nsearch.compiled.kernels.loader import load
from nsearch.compiled.origins import PackedOrigins
from nsearch.compiled.packing import Packing
from nsearch.engine.backend import Backend
from nsearch.engine.loops.base import Goal, Loop, Space
from nsearch.engine.loops.best_first import BestFirstLoop
from nsearch.engine.loops.breadth_first import BreadthFirstLoop
from nsearch.engine.parents import BreadthFirstParts
from nsearch.engine.search_tree import NoTree, SearchTree
from nsearch.frontiers import Beam, Deepening
from nsearch.protocols import Heuristic, Node, Visited
from nsearch.runtime.memory import TRIFLE, format_bytes
from nsearch.runtime.meter import next_slice
from nsearch.visited.cantor import bytes_for_bits

FIRST_REHASH_SLICE = 32  # The first entries moved are slow: each touches a new page.
LEAST_ROOM, MOST_ROOM = 1 << 12, 1 << 17  # Entries that a slice may add or move.
FEW_GOALS = 8


def rehash(table: Any, budget: int) -> None:
    table.settle(budget)


@define
class PackedBackend(Backend):
    packing: Packing
    _lists: list[Any] = field(factory=list, init=False)  # The parts that grow in place,
    _tables: list[Any] = field(factory=list, init=False)  # and those that move their entries.
    _beam: Beam | None = field(default=None, init=False)
    _queue: BatchedQueue | None = field(default=None, init=False)
    _has_visited: bool = field(default=True, init=False)
    _kernels: list[Callable[..., Any]] = field(factory=list, init=False)

    @property
    def first_slice(self) -> int:
        return 256

    @property
    def small_costs(self) -> bool:
        return self.needs.costs != "any" and self.packing.highest_f < COST_LIMIT

    @property
    def cost_type(self) -> str:
        if self.small_costs:
            return "u1"
        if self.needs.costs == "moves":
            return "u4"  # No route has more moves than a container has items.
        return "f8" if self.packing.stores_floats else "i8"

    @property
    def node_type(self) -> np.dtype[Any]:
        return tuple_of(self.packing.state_type, self.cost_type, LINK if self.needs.links else "u1")

    def space(self, heuristic: Heuristic | None, *, backward: bool = False) -> Space:
        return self.packing.space(heuristic, backward=backward)

    def goal(self, *, endless: bool) -> Goal:
        if not endless and (test := self.packing.goal_test()) is not None:
            return test
        goals = [] if endless else list(map(self.pack, self.problem.goals))
        if len(goals) <= FEW_GOALS:
            return Among(Column(np.array(goals, self.packing.state_type)))
        table = IndexedTable.of(self.packing.state_type, "u1")
        table.reserve(len(goals))
        for goal in goals:
            table[goal] = 0
        return InTable(table)

    def pack(self, state: Any) -> Any:
        return self.packing.pack(state)

    def unpack(self, packed: Any) -> Any:
        return self.packing.unpack(packed)

    def cost_in(self, visited: Visited, state: Any) -> float | None:
        return self._stored_cost(visited, self.packing.try_pack(state))

    def look_up(self, visited: Visited, value: Any) -> float | None:
        packed, is_state = self.packing.try_pack(value), False
        with suppress(TypeError, ValueError, AttributeError):
            is_state = packed is not None and self.unpack(packed) == value
        return self._stored_cost(visited, packed) if is_state else None

    def _stored_cost(self, visited: Visited, packed: Any) -> float | None:
        cost = None if packed is None else visited.get(packed)
        return None if cost is None else self.unpack_cost(cost)

    def unpack_cost(self, g: float) -> float:
        return int(g) if self.packing.whole_costs and float(g).is_integer() else g

    def heap(self) -> Any:
        if self.small_costs and not self.needs.links:
            return self._list(PackedBuckets(Pool.of(self.packing.state_type)))
        return self._list(PackedHeap(Pool.of(self.node_type)))

    def buckets(self) -> Any:
        return self.heap()

    def queue(self) -> Any:
        return self._list(Queue(Vector.of(self.node_type)))

    def stack(self, *, ordered: bool) -> Deepening:
        items = self.node_type, self.node_type, "f8"
        return Deepening(ordered, *(self._list(Vector.of(item)) for item in items))

    def node_list(self) -> Vector:
        return Vector(Column.zeros(1, self.node_type))

    def child_list(self) -> Vector:
        child = tuple_of("u1", self.packing.state_type, "u1")
        return Vector(Column.zeros(self.packing.branching, child))

    def table(self) -> Any:
        if (own := self.packing.table(self.cost_type)) is not None:
            return self._table(own)
        if self.packing.never_zero and self.packing.state_type.names is None:
            return self._table(ProbedTable.of(self.cost_type))
        return self._table(IndexedTable.of(self.packing.state_type, self.cost_type))

    def small_table(self) -> Any:
        return self.hash_chain()

    def path(self, start: Any) -> Any:
        return self._table(self.packing.path(start))

    def hash_chain(self) -> Any:
        return self._table(PackedChain.of(self.packing.state_type, self.cost_type))

    def cantor(self, count: int, *, keep_costs: bool) -> Any:
        size = bytes_for_bits(count)
        needed = keep_costs * count * np.dtype(self.cost_type).itemsize
        if needed > TRIFLE and not self.meter.can_hold(needed):
            raise self.meter.out_of_memory(f"would need {format_bytes(needed)} for its costs")
        costs = Column.zeros(count * keep_costs, self.cost_type)
        return PackedCantor(
            rank=self.packing.ranker(), count=count, bits=Column.zeros(size, "u1"), costs=costs
        )

    def tree(self) -> SearchTree:
        states, parents = Vector.of(self.packing.state_type), Vector.of(LINK)
        return SearchTree(self._list(states), self._list(parents))

    def breadth_first_parts(self, visited: Visited | None, *, routes: bool) -> BreadthFirstParts:
        nodes, table = self.queue(), self.table() if visited is None else visited
        tree = PoppedNodes(*astuple(self.tree(), recurse=False)) if self.needs.links else NoTree()
        self._queue = BatchedQueue.of(nodes, table, tree)
        return BreadthFirstParts(self._queue, NoParents(), nodes, table, tree)

    def states_in(self, first: Iterable[Node], queued: Any) -> Sequence[Any]:
        nodes = np.array(list(first), self.node_type), queued.waiting()
        return Column(np.concatenate([each["f0"] for each in nodes]))  # type: ignore[return-value]

    def origins(self, loop: Loop, tree: SearchTree) -> PackedOrigins:
        return PackedOrigins(self.packing, loop.space, tree.states)

    def tune(self, loop: Loop, visited: Visited | None) -> None:
        plain, self._has_visited = loop.space, visited is not None
        if isinstance(loop, BreadthFirstLoop):
            return  # Its queue fetches what it needs.
        if isinstance(loop, BestFirstLoop) and isinstance(loop.frontier, Beam):
            self._beam = loop.frontier
        add_prefetching(loop, visited)
        loop.space = self.packing.incremental(loop.space, plain)

    def expect_lookups(self, loop: Loop, table: Visited) -> None:
        loop.space = Prefetching(loop.space, table)

    def reserve(self, nodes: int) -> None:
        # A beam may move all that is waiting into its next layer at once. The last node of a slice
        # may overshoot, and a stack takes its children a slice late.
        extra = nodes + len(self._beam or ()) + 2 * self.packing.branching
        for part in self._lists:
            part.reserve(extra)
        for table in self._tables:
            size = FIRST_REHASH_SLICE
            while table.reserve(extra):
                size = self._rehash(table, size)

    def begun(self) -> None:
        if self._queue is not None:
            self._queue.flush()

    def run(self, loop: Loop, budget: int) -> Node | None:
        if not self._kernels:
            queues = [(flush, self._queue)] if self._queue is not None else []
            tables = [(rehash, table, 0) for table in self._tables]
            calls = (type(loop).run, loop, 0, 0), *queues, *tables
            self._kernels = load(self.meter, *calls, optional=self.problem.own_moves)
            self.meter.compiled = True
        room = self._room_for(budget)
        self.reserve(room)
        if self._queue is not None and loop.ceiling < inf:  # The tree takes in all that is skipped.
            for part in self._lists:
                part.reserve(len(self._queue.queue) + room + 2 * self.packing.branching)
        # A state with no successors takes room too, in the tree.
        found = self.packing.run(self._kernels[0], loop, min(budget, room), room)
        if self._queue is not None:
            self._kernels[1](self._queue)
        return found

    def _room_for(self, budget: int) -> int:
        """Many short slices cost time. Spare room costs memory, but only in a visited set."""
        generated = self.meter.generated
        children = budget * max(4, generated // max(1, self.meter.expanded))
        wanted = min(children, MOST_ROOM)
        affordable = LEAST_ROOM + max(min(generated // 2, MOST_ROOM // 4), generated // 64)
        return min(wanted, affordable) if self._has_visited else wanted

    def _rehash(self, table: Any, size: int) -> int:
        """Move some of a growing table's entries, and return how many to move next."""
        began = perf_counter()
        place = next(place for place, each in enumerate(self._tables) if each is table)
        self._kernels[place - len(self._tables)](table, size)
        self.meter.check()
        return min(MOST_ROOM, next_slice(size, perf_counter() - began))

    def _list(self, part: Any) -> Any:
        self._lists.append(part)
        return part

    def _table(self, part: Any) -> Any:
        self._tables.append(part)
        return part
