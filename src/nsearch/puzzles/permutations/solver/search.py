"""Runs the stages in turn: a search from both ends, then IDA* towards a table that it earns."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from math import inf
from typing import TYPE_CHECKING, ClassVar

from attrs import define, frozen

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.engine.task import Events, Pausing, Task
from nsearch.errors import Unsolvable
from nsearch.puzzles.permutations.goals import NO_PERMUTATION, Goals
from nsearch.puzzles.permutations.moves import Permutation
from nsearch.puzzles.permutations.solver.bidirectional import Bidirectional
from nsearch.puzzles.permutations.solver.reachability import can_reach
from nsearch.results import Solution
from nsearch.runtime.meter import Meter

if TYPE_CHECKING:
    from nsearch.puzzles.permutations.solver.depth_first import DepthFirst
    from nsearch.puzzles.permutations.solver.perimeter import Perimeter

EASY_DEPTH = 4  # A route this short is always found before anything is prepared.
LONG_ROUTE = 100  # Longer ones mean a narrow space, which suits breadth-first search.
# Nodes that take as long to generate interpreted as it takes to prepare the compiled search:
NODES_TO_LOAD, NODES_TO_LAY_OUT = 1_500_000, 30_000
INTERPRETED_SLICE = 10_000
STATE_BYTES = 120  # Beside its cells.
LEAST_MEMORY = 1 << 20
NODE_RATIO = 10  # Compiled nodes that take as long as an interpreted one.
FIRST_SLICE = 256
FIRST_BOUND = 32
TABLE_WORK = 2  # Nodes that may be generated for tables, for each that searches have.
MOST_PREPARED_WORK = 3  # Nodes for each byte of memory.
FIRST_PROOF_STEPS, PROOF_STEPS = 2_000, 8


@define(eq=False)
class Progress:
    """What searches for some goals have done so far, and the tables that they have earned."""

    goals: Goals
    memory: int
    interpreted: int = 0
    compiled: int = 0
    missing: int = 0  # The last layer that was looked for on disk in vain.
    perimeter: "Perimeter | None" = None

    has_loaded_code: ClassVar[bool] = False

    @staticmethod
    @lru_cache(maxsize=8)
    def of(goals: Goals, memory: int) -> "Progress":
        return Progress(goals, memory)

    @property
    def distinct_moves(self) -> list[Permutation]:
        return list(dict.fromkeys(self.goals.group.moves))

    def load_perimeter(self, meter: Meter) -> "Perimeter":
        if self.perimeter is None:
            import_compiler(meter)
            from nsearch.puzzles.permutations.solver.perimeter import Perimeter  # It needs numpy.

            self.perimeter = Perimeter.of(self.goals, self.distinct_moves, self.memory, meter)
            Progress.has_loaded_code = True
        return self.perimeter

    def prepare(self, meter: Meter) -> None:
        """Build layers for as long as they fit, and the space has not begun to run out."""
        perimeter = self.load_perimeter(meter)
        for depth, layer in enumerate(perimeter.layers, 1):
            is_growing = depth <= EASY_DEPTH or layer.growth**2 > perimeter.forward.count
            if is_growing and layer.next_total_work <= MOST_PREPARED_WORK * self.memory:
                perimeter.reach(depth, meter)


@frozen
class PerimeterSearch:
    """The algorithm that a permutation puzzle offers. `start` is in the form of the goals."""

    start: bytes
    shared: Progress
    names: tuple[str, ...]

    def search(self, task: Task) -> Events:
        meter, shared = task.meter, self.shared
        # With `max_nodes`, the search goes as if it were the first, but takes tables ready made.
        own = shared if meter.max_nodes == inf else Progress(shared.goals, shared.memory)
        route, proof = None, self._disproof()
        if own.perimeter is None:
            route = yield from self._from_both_ends(task, own)
        if route is None:
            route = yield from self._towards_perimeter(task, own, proof)
        moves = tuple(map(self.names.__getitem__, route))
        yield Solution(len(moves), moves, "optimal", 1, meter.stats(), task.starts[0])

    def _from_both_ends(self, task: Task, own: Progress) -> Pausing[list[int] | None]:
        meter, group = task.meter, own.goals.group
        is_loaded = own is self.shared and Progress.has_loaded_code
        most_nodes = (NODES_TO_LAY_OUT if is_loaded else NODES_TO_LOAD) - own.interpreted
        memory = min(max(own.memory, LEAST_MEMORY), meter.max_memory / 2)
        search, branching = Bidirectional.between(self.start, own.goals), len(group.moves)
        meter.lower_bound = lambda: search.depth + 1
        while not search.have_met:
            if not search.narrower.layer:
                raise unsolvable()
            is_due = meter.generated >= most_nodes and EASY_DEPTH <= search.depth < LONG_ROUTE
            if is_due or search.stored * (group.size + STATE_BYTES) > memory:
                break
            allow = partial(meter.allow, 1 + INTERPRETED_SLICE // branching)
            meter.expanded += search.expand((yield from task.within_limits(allow)))
            meter.generated, meter.stored = meter.expanded * branching, search.stored
            yield None
        meter.lower_bound = partial(int, search.depth + (not search.have_met))
        own.interpreted += meter.generated
        return search.route() if search.have_met else None

    def _towards_perimeter(
        self, task: Task, own: Progress, proof: Iterator[None]
    ) -> Pausing[list[int]]:
        meter, proved = task.meter, task.meter.lower_bound()
        if own.perimeter is None:
            yield from self._try_to_disprove(task, proof, FIRST_PROOF_STEPS)
        perimeter = self.shared.perimeter or (
            yield from task.within_limits(partial(self.shared.load_perimeter, meter))
        )
        search, nodes = perimeter.take_search(), FIRST_SLICE
        search.begin(perimeter.forward, (self.start,), FIRST_BOUND, is_filling=False)
        search.filters = perimeter.filters(len(perimeter.layers) if own is self.shared else 1)
        meter.compiled = True
        while True:
            allowed = yield from task.within_limits(partial(meter.allow, nodes))
            search.expanded = search.generated = 0
            perimeter.advance(search, allowed)
            meter.expanded += search.expanded
            meter.generated += search.generated
            own.compiled += search.generated
            meter.iterations = search.bound
            if search.is_found:
                break
            meter.lower_bound = partial(max, proved, search.bound)
            yield None
            if (bound := search.bound) > search.last_bound:
                search.begin(perimeter.forward, (self.start,), 2 * bound, is_filling=False)
            yield from self._deepen_table(task, own, perimeter, search)
            if nodes >= perimeter.slice_nodes:
                yield from self._try_to_disprove(task, proof, PROOF_STEPS)
            nodes = min(4 * nodes, perimeter.slice_nodes)
        route = search.route()
        perimeter.give_back(search)
        return route

    def _deepen_table(
        self, task: Task, own: Progress, perimeter: "Perimeter", search: "DepthFirst"
    ) -> Pausing[None]:
        """Give the search each further layer that it has earned, or may have for nothing."""
        while (depth := len(search.filters)) < search.bound:
            if not (yield from task.within_limits(partial(self._is_due, depth, own, task.meter))):
                return
            yield from task.within_limits(partial(perimeter.reach, depth, task.meter))
            search.filters = perimeter.filters(depth + 1)

    def _is_due(self, depth: int, own: Progress, meter: Meter) -> bool:
        perimeter = self.shared.load_perimeter(meter)
        last = perimeter.layers[depth - 1]
        if last.next_total_work <= TABLE_WORK * (own.compiled + NODE_RATIO * own.interpreted):
            return meter.can_hold(last.next_bytes)
        if own is not self.shared or depth <= own.missing:
            return False
        if not (is_stored := perimeter.is_stored(depth, meter)):
            own.missing = depth
        return is_stored

    def _disproof(self) -> Iterator[None]:
        """Raise, in the end, if no goal can be reached."""
        if not (yield from can_reach(self.start, self.shared.goals)):
            raise unsolvable()

    def _try_to_disprove(self, task: Task, proof: Iterator[None], steps: int) -> Pausing[None]:
        for _ in chain(self.shared.goals.group.build_chain(), islice(proof, steps)):
            yield from task.within_limits(partial(task.meter.check, "studying the moves"))


def unsolvable() -> Unsolvable:
    return Unsolvable(f"the goal cannot be reached: {NO_PERMUTATION}")
