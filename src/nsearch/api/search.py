"""`Search`: a search that can be stopped, looked at and carried on."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from math import inf
from threading import Event, RLock, Thread
from time import perf_counter
from typing import TYPE_CHECKING, Any

from attrs import define
from typing_extensions import Unpack

from nsearch.algorithms import Greedy
from nsearch.api.arguments import make_task
from nsearch.api.options import LIMITS, Limits, Options, checked
from nsearch.api.runner import Runner
from nsearch.engine.assembly import best_first
from nsearch.engine.observers import Observer, Step
from nsearch.engine.problem import MISSING
from nsearch.engine.replay import replay
from nsearch.engine.task import Algorithm, Task, to_the_end
from nsearch.errors import LimitReached, unknown_name
from nsearch.protocols import Successors
from nsearch.results import Solution
from nsearch.runtime.meter import SLICE_SECONDS, Meter

if TYPE_CHECKING:
    from concurrent.futures import Future

GREEDY_NODES = 2000  # For `closest`, where the algorithm keeps no open list.


class Search:
    """A search that keeps its place. It takes the arguments of `solve`, and begins when run.

    Limits that are given here hold for each run that does not set its own.

    >>> search = Search("867254301", algorithm="a*")
    >>> try:
    ...     search.run(max_nodes=100)
    ... except LimitReached as limit:
    ...     print("no fewer than", limit.lower_bound, "moves")
    no fewer than 25 moves
    >>> search.run().cost
    31
    """

    def __init__(
        self,
        start: Any,
        goal: Any = MISSING,
        algorithm: str | Algorithm = "auto",
        *,
        successors: Successors | None = None,
        **options: Unpack[Options],
    ) -> None:
        task = make_task(start, goal, algorithm, checked({**options, "successors": successors}))
        task.meter.cancelled = self._cancelled = Event()
        self._recorder = _Recorder(task.observer)
        if task.observer is not None:
            task.observer = self._recorder
        self._runner, self._lock = Runner.of(task), RLock()
        self._handed_over: Solution[Any, Any] | None = None
        self._preparation: Future[LimitReached | None] | None = None

    def __del__(self) -> None:
        if hasattr(self, "_preparation"):  # Else the arguments were refused.
            self._cancelled.set()
            self._runner.release()

    def run(self, **limits: Unpack[Limits]) -> Solution[Any, Any]:
        """Search on from where the last run stopped, and return the solution.

        Args:
            **limits: `max_nodes` and `timeout`, which count from now, and `max_memory`.

        Raises:
            LimitReached: A limit was met, or the search was cancelled, before any solution was
                found. Run it again to carry on.
            Unsolvable: It is proved that no goal can be reached.
        """
        self._recorder.steps = None
        return self._runner.answer(self._advance(self._limits(limits)))

    async def run_async(self, **limits: Unpack[Limits]) -> Solution[Any, Any]:
        """Run on a thread, for asyncio. Cancelling the task that awaits this cancels the search."""
        import asyncio

        running = asyncio.ensure_future(asyncio.to_thread(self.run, **limits))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            self.cancel()
            await asyncio.gather(running, return_exceptions=True)
            self._cancelled.clear()
            raise

    def solutions(self, **limits: Unpack[Limits]) -> Iterator[Solution[Any, Any]]:
        """Yield each solution that is cheaper than the last, until the search or a limit ends.

        Only an anytime search finds more than one. Afterwards, `run` returns the last with the
        best guarantee that has been proved for it.
        """
        given: Mapping[str, float] | None = self._limits(limits)
        runner, stop = self._runner, None
        while True:
            if self._has_improved():
                self._handed_over = runner.answer(stop)
                yield self._handed_over
            elif stop is not None or runner.is_over:
                runner.answer(stop)  # It raises if there is no solution.
                return
            else:
                stop, given = self._advance(given, self._has_improved), None

    def steps(self, **limits: Unpack[Limits]) -> Iterator[Step]:
        """Yield each `Step` that an observer would be given, searching only as far as is read.

        Leave the iterator and come back at will, or call `run` for the rest or for the solution.
        A search that was not watched from its beginning first repeats its work, interpreted.
        """
        given: Mapping[str, float] | None = self._limits(limits)
        stop = None
        while True:
            steps = self._watch()
            if steps:
                yield steps.popleft()
            elif stop is not None:
                raise stop
            elif self._runner.is_over:
                return
            else:
                stop, given = self._advance(given, partial(bool, steps)), None

    def closest(self) -> Solution[Any, Any]:
        """Return the route to the open state with the lowest estimate, or the best solution.

        The solvers of shipped puzzles and your own algorithms keep no open list that nsearch can
        read. For those, a short greedy search stands in.
        """
        with self._lock:
            if self._runner.best is not None:
                return self._runner.best
            task = self._runner.task
            route = None
            if self._preparation is None:
                route = task.closest() if task.closest else _closest_by_greed(task)
            route = route or [task.starts[0]]
            return task.priced(*replay(route, task.problem.successors), None)

    def cancel(self) -> None:
        """Stop the run that is under way, or else the next one. Any thread may call this."""
        self._cancelled.set()

    def _limits(self, given: Mapping[str, Any]) -> Mapping[str, float]:
        for name in given.keys() - LIMITS:
            raise TypeError(unknown_name("limit", name, LIMITS))
        defaults = {name: self._runner.task.options.get(name) for name in LIMITS}
        return checked({**defaults, **given})

    def _advance(
        self, limits: Mapping[str, float] | None, is_enough: Callable[[], bool] | None = None
    ) -> LimitReached | None:
        with self._lock:
            stop = self._prepare(limits or {}) or self._runner.advance(limits, is_enough)
            if stop is not None:
                self._cancelled.clear()
            return stop

    def _prepare(self, limits: Mapping[str, float]) -> LimitReached | None:
        """Build tables on a thread, if a run was too short for them: each would begin anew."""
        from concurrent.futures import Future, wait

        runner, meter = self._runner, self._runner.task.meter
        was_cut_short = runner.seconds is not None and runner.events is None and not runner.is_over
        if self._preparation is None and was_cut_short and "timeout" in limits:
            meter.finishes_set_up, self._preparation = True, Future()
            job = runner, limits, self._preparation
            Thread(target=_set_up, args=job, name="nsearch-set-up", daemon=True).start()
        if self._preparation is None:
            return None
        deadline = perf_counter() + limits.get("timeout", inf)
        while not self._preparation.done():
            if (left := deadline - perf_counter()) <= 0:
                text = f"the search reached timeout={limits['timeout']} while it was being set up"
                return LimitReached(text, meter.stats(), 0)
            wait([self._preparation], min(left, SLICE_SECONDS))
        done, self._preparation, meter.finishes_set_up = self._preparation, None, False
        stop = done.result()
        return stop if "timeout" in limits or self._cancelled.is_set() else None

    def _has_improved(self) -> bool:
        best, before = self._runner.best, self._handed_over
        return best is not None and (before is None or best.cost < before.cost)

    def _watch(self) -> deque[Step]:
        """Return the queue of steps. An unwatched search starts over, and passes what it did."""
        runner, recorder = self._runner, self._recorder
        if runner.task.observer is None:
            self._prepare({})
            runner.task.observer, runner.events = recorder, None
            recorder.repeated = runner.task.meter.expanded
        if recorder.steps is None:
            recorder.steps = deque()
        return recorder.steps


@define
class _Recorder:
    """An observer that queues the steps while someone is reading them."""

    observer: Observer | None
    steps: deque[Step] | None = None
    repeated: int = 0  # Expansions that an unwatched run made already.
    _expanded: int = 0

    def __call__(self, step: Step) -> None:
        if self.observer is not None:
            self.observer(step)
        self._expanded += step.kind == "expanded"
        if self.steps is not None and (self._expanded > self.repeated or not self.repeated):
            self.steps.append(step)


def _set_up(
    runner: Runner, limits: Mapping[str, float], outcome: "Future[LimitReached | None]"
) -> None:
    try:
        outcome.set_result(runner.advance(limits, is_enough=lambda: True))
    except BaseException as error:
        outcome.set_exception(error)


def _closest_by_greed(task: Task) -> list[Any] | None:
    if not task.meter.expanded:
        return None
    greedy = Task(task.problem, Greedy(), Meter(), {})
    search = best_first(greedy, greedy.algorithm, Greedy.order, reopen=False)
    search.begin()
    goal = to_the_end(search.next_goal(min(task.meter.expanded, GREEDY_NODES)))
    return search.closest_route() if goal is None else search.route_to(goal)
