"""Runs the stages in turn: a search from both ends, then IDA* towards a table that it earns."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from math import inf
from typing import TYPE_CHECKING

from attrs import define, field, frozen

from nsearch.engine.task import Events, Pausing, Task
from nsearch.errors import Unsolvable
from nsearch.primitives.markers import CannotCompile
from nsearch.puzzles.permutations.goals import NO_PERMUTATION, Allowed
from nsearch.puzzles.permutations.group import Group
from nsearch.puzzles.permutations.solver.bidirectional import Bidirectional, ToPattern
from nsearch.puzzles.permutations.solver.progress import Progress, Work
from nsearch.puzzles.permutations.solver.reachability import can_reach
from nsearch.results import Solution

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
FIRST_SLICE = 256
FIRST_BOUND = 32
FIRST_PROOF_STEPS, PROOF_STEPS = 2_000, 8


@define
class PerimeterSearch:
    """The algorithm that a permutation puzzle offers. The starts are in the form of the goals."""

    starts: tuple[bytes, ...]
    progress: Progress
    _work: Work = field(init=False)
    _proof: Iterator[None] = field(init=False)

    def search(self, task: Task) -> Events:
        # With `max_nodes`, the search goes as if it were the first, but takes tables ready made.
        is_alone = task.meter.max_nodes < inf
        self._work, self._proof = Work() if is_alone else self.progress.work, self._disproof()
        route = None
        if is_alone or self.progress.perimeter is None:
            route = yield from self._from_both_ends(task, is_alone)
        if route is None:
            route = yield from self._towards_perimeter(task, is_alone)
        yield _solution(task, route)

    def _from_both_ends(self, task: Task, is_alone: bool) -> Pausing[list[int] | None]:
        meter, progress, goals = task.meter, self.progress, self.progress.goals
        must_load = is_alone or not Progress.has_loaded_code
        allowance = NODES_TO_LOAD if must_load else NODES_TO_LAY_OUT
        memory = min(max(progress.memory, LEAST_MEMORY), meter.max_memory / 2)
        most_states = memory / (goals.group.size + STATE_BYTES)
        search = Bidirectional.between(goals.group, self.starts, goals.states)
        yield from _run(task, search, allowance - self._work.interpreted, most_states)
        self._work.interpreted += meter.generated * (search.depth < LONG_ROUTE)
        if not search.have_met:
            yield from self._try_to_disprove(task, FIRST_PROOF_STEPS * must_load)
            try:
                yield from task.within_limits(
                    partial(progress.load_perimeter, meter, optional=True)
                )
            except CannotCompile:
                yield from _run(task, search, inf, most_states)
        return search.route() if search.have_met else None

    def _towards_perimeter(self, task: Task, is_alone: bool) -> Pausing[list[int]]:
        meter, proved = task.meter, task.meter.lower_bound()
        perimeter = self.progress.perimeter or (
            yield from task.within_limits(partial(self.progress.load_perimeter, meter))
        )
        search, nodes = perimeter.take_search(), FIRST_SLICE
        search.begin(perimeter.forward, self.starts, FIRST_BOUND, is_filling=False)
        search.filters = perimeter.filters(1 if is_alone else len(perimeter.layers))
        meter.compiled = True
        while True:
            allowed = yield from task.within_limits(partial(meter.allow, nodes))
            search.expanded = search.generated = 0
            perimeter.advance(search, allowed)
            meter.expanded += search.expanded
            meter.generated += search.generated
            self._work.compiled += search.generated
            meter.iterations = search.bound
            if search.is_found:
                break
            proved = max(proved, search.bound)
            meter.lower_bound = partial(int, proved)
            yield None
            if search.bound > search.last_bound:
                search.begin(perimeter.forward, self.starts, 2 * search.bound, is_filling=False)
            yield from self._deepen_table(task, perimeter, search)
            if nodes == perimeter.slice_nodes:
                yield from self._try_to_disprove(task, PROOF_STEPS)
            nodes = min(4 * nodes, perimeter.slice_nodes)
        route = [perimeter.numbers[move] for move in search.route()]
        perimeter.give_back(search)
        return route

    def _deepen_table(self, task: Task, table: "Perimeter", search: "DepthFirst") -> Pausing[None]:
        while (depth := len(search.filters)) < search.bound:
            provide = partial(self.progress.provide_layer, table, depth, self._work, task.meter)
            if not (yield from task.within_limits(provide)):
                return
            search.filters = table.filters(depth + 1)

    def _disproof(self) -> Iterator[None]:
        """Raise, in the end, if no goal can be reached."""
        for start in self.starts:
            if (yield from can_reach(start, self.progress.goals)):
                return
        raise unsolvable()

    def _try_to_disprove(self, task: Task, steps: int) -> Pausing[None]:
        for _ in chain(self.progress.goals.group.build_chain(), islice(self._proof, steps)):
            yield from task.within_limits(partial(task.meter.check, "studying the moves"))


@frozen
class LoosePatternSearch:
    """The algorithm for a pattern that too many states match for a table to start from them."""

    group: Group
    starts: tuple[bytes, ...]
    allowed: Allowed

    def search(self, task: Task) -> Events:
        search = ToPattern.of(self.group, self.starts, self.allowed)
        yield from _run(task, search, inf, inf)
        yield _solution(task, search.route())


def unsolvable() -> Unsolvable:
    return Unsolvable(f"the goal cannot be reached: {NO_PERMUTATION}")


def _run(task: Task, search: Bidirectional, most_nodes: float, most_states: float) -> Pausing[None]:
    meter, branching = task.meter, len(search.forward.moves)
    allow = partial(meter.allow, 1 + INTERPRETED_SLICE // branching)
    while not search.have_met and search.stored <= most_states:
        meter.lower_bound = partial(int, search.lower_bound)
        if search.is_exhausted:
            raise unsolvable()
        if meter.generated >= most_nodes and EASY_DEPTH <= search.depth < LONG_ROUTE:
            return
        meter.expanded += search.advance((yield from task.within_limits(allow)))
        meter.generated, meter.stored = meter.expanded * branching, search.stored
        yield None


def _solution(task: Task, route: list[int]) -> Solution[object, str]:
    start, *others = task.starts
    moves = tuple(map(list(start.puzzle.moves).__getitem__, route))
    if others:
        start = next(each for each in task.starts if task.is_goal(each.after(*moves)))
    return Solution(len(moves), moves, "optimal", 1, task.meter.stats(), start)
