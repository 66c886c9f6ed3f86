"""Drives the batched IDA* through its iterations, sharing the long ones among workers."""

from contextlib import closing
from functools import partial
from math import inf

from attrs import define, field

from nsearch.engine.sharing import SharedStack, Workers, workers_for
from nsearch.engine.task import Pausing, Task
from nsearch.puzzles.tiles.batched.loop import deepest_bound, node_type
from nsearch.puzzles.tiles.batched.setups import Setup, TableSchedule, table_schedule
from nsearch.puzzles.tiles.batched.view_choice import best_setup
from nsearch.puzzles.tiles.batched.worker import ANY_BOUND, Outcome, search_piece
from nsearch.puzzles.tiles.geometry import Tiles, steps_between
from nsearch.runtime.meter import Meter

FIRST_BUDGET = 100_000  # Expansions. Most searches end here, before any thread is started.
THREAD_BUDGET = 600_000
EXECUTOR_BUDGET = 20_000_000
SECONDS_PER_EXPANSION = 30e-9  # Roughly; it decides only when large tables are earned.


def shortest_moves(task: Task, heuristic: str) -> Pausing[str]:
    meter, start, goal = task.meter, task.starts[0], task.problem.goal
    schedule = table_schedule(goal, heuristic)
    if meter.max_nodes < inf:  # The nodes needed may not depend on which tables are at hand.
        schedule = TableSchedule(Setup(goal, heuristic, "small"))
    schedule.add_search_time(0, meter)
    setup = schedule.setup
    bound = steps_between(start.blank, goal.blank, goal.shape[1])
    budget = meter.allow(FIRST_BUDGET)
    outcome = search_piece(setup, start.tiles, None, bound, ANY_BOUND, budget, meter=meter)
    meter.compiled = True
    _count(outcome, meter)
    if outcome.moves is not None:
        schedule.add_search_time(outcome.expanded * SECONDS_PER_EXPANSION, meter)
        return outcome.moves
    iterations = Iterations(task, schedule)
    iterations.begin(setup, outcome)
    meter.lower_bound = lambda: iterations.bound
    return (yield from task.within_limits(iterations.finish))


@define
class Iterations:
    """The iteration under way. If a limit stops `finish`, calling it again carries on."""

    task: Task
    schedule: TableSchedule
    setup: Setup = field(init=False)
    best: Setup = field(init=False)  # The one that the next iteration will use.
    bound: int = field(init=False)
    stack: SharedStack[Outcome] = field(init=False)

    def begin(self, setup: Setup, begun: Outcome) -> None:
        self.setup, self.best, self.bound = setup, setup, begun.bound
        self.stack = SharedStack(partial(_search_on, setup, self.task.starts[0].tiles, begun.bound))
        self.stack.add(begun.left)

    def finish(self) -> str:
        meter, tiles = self.task.meter, self.task.starts[0].tiles
        with workers_for(self.task) as workers:
            while (moves := self._iterate(workers)) is None:
                # The root is read here, where loading new tables can be watched and interrupted.
                setup, bound = self.best, self.bound + 2 * self.stack.is_empty
                root = search_piece(setup, tiles, None, bound, bound, 0, meter=meter)
                _count(root, meter)
                self.begin(setup, root)
        return moves

    def _iterate(self, workers: Workers) -> str | None:
        """Run the iteration to its end, or until better tables are to be had."""
        meter, tiles = self.task.meter, self.task.starts[0].tiles
        if self.bound > deepest_bound(node_type(len(tiles), False)):
            raise meter.stop("passed the longest solution that it can hold")
        most = EXECUTOR_BUDGET if workers.are_remote else THREAD_BUDGET
        with closing(self.stack.outcomes(workers, meter, 2 * FIRST_BUDGET, most)) as outcomes:
            for outcome in outcomes:
                _count(outcome, meter)
                if outcome.moves is not None:
                    return outcome.moves
                self.schedule.add_search_time(outcome.expanded * SECONDS_PER_EXPANSION, meter)
                self.best = best_setup(self.schedule.setup, self.setup, tiles, meter)
                if self.best != self.setup:
                    break
        return None


def _search_on(setup: Setup, tiles: Tiles, bound: int, nodes: object, budget: int) -> Outcome:
    return search_piece(setup, tiles, nodes, bound, bound, budget)


def _count(outcome: Outcome, meter: Meter) -> None:
    meter.expanded += outcome.expanded
    meter.generated += outcome.generated
    meter.iterations += outcome.iterations
    meter.stored = max(meter.stored, outcome.peak)
