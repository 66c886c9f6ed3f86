"""`Search`: a search that can be stopped, looked at and carried on."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from threading import Lock
from time import perf_counter
from typing import Any, Self

from attrs import define, evolve
from typing_extensions import Unpack

from nsearch.algorithms import Greedy
from nsearch.api.arguments import compiled_form, make_task
from nsearch.api.goals import drop_unreachable, watch_goal_type, with_cause
from nsearch.api.options import LIMITS, Limits, Options, checked
from nsearch.engine.assembly import best_first
from nsearch.engine.diagnosis import raised_by_engine
from nsearch.engine.numbers import ratio_of
from nsearch.engine.observers import Step
from nsearch.engine.problem import MISSING
from nsearch.engine.switch import run_task
from nsearch.engine.task import Algorithm, Events, Task, price, to_the_end
from nsearch.errors import LimitReached, SearchError, Unsolvable, unknown_name
from nsearch.protocols import Successors
from nsearch.results import Solution, Stats
from nsearch.runtime.meter import Cancellation

GREEDY_NODES = 2000  # For `closest`, where the algorithm keeps no open list.


@define
class _Cancellation:
    """Lighter than a `threading.Event`, which takes longer to make than an easy search takes."""

    asked: bool = False

    def is_set(self) -> bool:
        return self.asked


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

    _events: Events | None  # Of the attempt under way.
    _steps: deque[Step] | None  # Those not read yet, while someone is reading.

    def __init__(
        self,
        start: Any,
        goal: Any = MISSING,
        algorithm: str | Algorithm = "auto",
        *,
        successors: Successors | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._set_up(start, goal, algorithm, checked({**options, "successors": successors}), None)

    @classmethod
    def with_checked_options(
        cls,
        start: Any,
        goal: Any,
        algorithm: str | Algorithm,
        options: Mapping[str, Any],
        cancelled: Cancellation | None = None,
    ) -> Self:
        search = cls.__new__(cls)
        search._set_up(start, goal, algorithm, options, cancelled)
        return search

    def run(self, **limits: Unpack[Limits]) -> Solution[Any, Any]:
        """Search on from where the last run stopped, and return the solution.

        Args:
            **limits: `max_nodes` and `timeout`, which count from now, and `max_memory`.

        Raises:
            LimitReached: A limit was met, or the search was cancelled, before any solution was
                found. Run it again to carry on.
            Unsolvable: It is proved that no goal can be reached.
        """
        self._steps = None
        return self._answer(self._advance(self._limits(limits), bool))

    async def run_async(self, **limits: Unpack[Limits]) -> Solution[Any, Any]:
        """Run on a thread, for asyncio. Cancelling the task that awaits this cancels the search."""
        import asyncio

        running = asyncio.ensure_future(asyncio.to_thread(self.run, **limits))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            self.cancel()
            await asyncio.gather(running, return_exceptions=True)
            self._cancellation.asked = False
            raise

    def solutions(self, **limits: Unpack[Limits]) -> Iterator[Solution[Any, Any]]:
        """Yield each solution that is cheaper than the last, until the search or a limit ends.

        Only an anytime search finds more than one. Afterwards, `run` returns the last with the
        best guarantee that has been proved for it.
        """
        given: Mapping[str, float] | None = self._limits(limits)
        while not self._is_over:
            before = self._best
            stop = self._advance(given, partial(self._has_improved_on, before))
            if self._has_improved_on(before):
                yield self._answer(stop)
            if stop is not None:
                self._answer(stop)
                return
            given = None
        self._answer(None)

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
            elif self._is_over:
                return
            else:
                stop, given = self._advance(given, partial(bool, steps)), None

    def closest(self) -> Solution[Any, Any]:
        """Return the route to the open state with the lowest estimate, or the best solution.

        The solvers of shipped puzzles and your own algorithms keep no open list that nsearch can
        read. For those, a short greedy search stands in.
        """
        if self._best is not None:
            return self._best
        with self._lock:
            task = self._task
            task.meter.set_limits({})
            route = task.closest() if task.closest else _closest_by_greed(task)
            route = route or [task.starts[0]]
            return task.priced(route, *price(route, task.problem.successors), None)

    def cancel(self) -> None:
        """Stop the run that is under way, or else the next one. Any thread may call this."""
        self._cancellation.asked = True

    def run_once(self) -> Solution[Any, Any]:
        """Run, and then free the states at once, even if an error keeps this object alive."""
        try:
            return self._answer(self._advance(None, bool))
        finally:
            self._events = self._task.closest = None
            self._task.meter.lower_bound, self._task.meter.advice = int, str

    def _set_up(
        self,
        start: Any,
        goal: Any,
        algorithm: str | Algorithm,
        options: Mapping[str, Any],
        cancelled: Cancellation | None,
    ) -> None:
        self._task = task = make_task(start, goal, algorithm, options)
        self._cancellation = _Cancellation()
        task.meter.cancelled = cancelled or self._cancellation
        self._lock = Lock()
        self._events = self._steps = None
        self._best: Solution[Any, Any] | None = None
        self._failure: SearchError | None = None
        self._seconds: float | None = None  # Spent on earlier runs.
        if reason := drop_unreachable(task.problem):
            self._failure = Unsolvable(f"the goal cannot be reached: {reason}")
        self._is_over = self._failure is not None
        watch_goal_type(task)

    def _limits(self, given: Mapping[str, Any]) -> Mapping[str, float]:
        for name in given.keys() - LIMITS:
            raise TypeError(unknown_name("limit", name, LIMITS))
        defaults = {name: self._task.options.get(name) for name in LIMITS}
        return checked({**defaults, **given})

    def _advance(
        self, limits: Mapping[str, float] | None, is_enough: Callable[[], bool]
    ) -> LimitReached | None:
        """Search until that is enough, or the search ends; or else return the limit that it met."""
        meter = self._task.meter
        with self._lock:
            if self._is_over:
                return None
            meter.began = perf_counter() - (self._seconds or 0)
            if limits is not None:
                meter.set_limits(limits)
            try:
                with meter:
                    stop = self._take_events(is_enough)
            except LimitReached as error:
                if not meter.raised(error):  # It is from a search within the user's puzzle.
                    raise
                stop = error
            except Unsolvable as error:
                if not raised_by_engine(error):  # It is from a search within the user's puzzle.
                    raise
                stop, self._failure, self._is_over = None, with_cause(error, self._task), True
            except RuntimeError as error:  # Python's stand-in for this error in a generator.
                raise error.__cause__ if type(error.__cause__) is StopIteration else error  # noqa: B904
            finally:
                self._seconds = meter.seconds
            if stop is not None:
                self._cancellation.asked = False
            return stop

    def _take_events(self, is_enough: Callable[[], bool]) -> LimitReached | None:
        # An error leaves a loop halfway through a node, so the next run then starts over.
        events, self._events = self._events, None
        if events is None:
            if self._seconds is not None:
                self._task.start_over()
            events = _events(self._task)
        for event in events:
            if isinstance(event, LimitReached):
                self._events = events
                return event
            if event is not None and (self._best is None or event.cost <= self._best.cost):
                self._best = event
            if is_enough():
                self._events = events
                return None
        self._is_over, self._task.closest = True, None
        return None

    def _answer(self, stop: LimitReached | None) -> Solution[Any, Any]:
        best = self._best
        if best is None:
            raise stop or self._failure or SearchError("the algorithm ended without a solution")
        if stop is None:
            return best
        ratios = [best.ratio] if best.ratio is not None else []
        if best.cost <= stop.lower_bound:
            ratios.append(1)
        elif stop.lower_bound:
            ratios.append(ratio_of(best.cost, stop.lower_bound))
        ratio = min(ratios, default=None)
        guarantee = best.guarantee if best.ratio == 1 else self._task.guarantee(ratio)
        stats = max(stop.stats, evolve(best.stats, seconds=stop.stats.seconds), key=_expanded)
        return evolve(best, ratio=ratio, guarantee=guarantee, stats=stats)

    def _has_improved_on(self, before: Solution[Any, Any] | None) -> bool:
        return self._best is not None and (before is None or self._best.cost < before.cost)

    def _watch(self) -> deque[Step]:
        """Return the queue of steps. An unwatched search starts over, and passes what it did."""
        task = self._task
        if not isinstance(task.observer, _Recorder):
            has_begun = task.observer is None and self._seconds is not None
            task.observer = _Recorder(self, task.observer, task.meter.expanded if has_begun else 0)
            if has_begun:
                self._events = None
        if self._steps is None:
            self._steps = deque()
        return self._steps


@define
class _Recorder:
    search: Search
    observer: Callable[[Step], object] | None
    repeated: int  # Expansions that an earlier run made already.

    def __call__(self, step: Step) -> None:
        if self.observer is not None:
            self.observer(step)
        if self.search._steps is not None and self.search._task.meter.expanded >= self.repeated:
            self.search._steps.append(step)


def _expanded(stats: Stats) -> int:
    """An attempt that started over may have been stopped before it caught up."""
    return stats.expanded


def _events(task: Task) -> Events:
    for start in task.starts:
        if task.is_goal(start):
            task.report("goal", start, 0)
            return iter([task.priced([start], [], [], 1)])
    return run_task(task, compiled_form(task))


def _closest_by_greed(task: Task) -> list[Any] | None:
    greedy = Task(task.problem, Greedy(), task.meter.for_subtask(), {})
    search = best_first(greedy, greedy.algorithm, Greedy.order, reopen=False)
    search.begin()
    goal = to_the_end(search.next_goal(min(task.meter.expanded, GREEDY_NODES)))
    return search.closest_route() if goal is None else search.route_to(goal)
