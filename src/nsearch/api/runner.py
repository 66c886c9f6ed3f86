"""Runs a task's algorithm until it ends or meets a limit, and keeps its best solution."""

from collections.abc import Callable, Mapping
from copy import copy
from time import perf_counter
from typing import Any

from attrs import define, evolve

from nsearch.api.arguments import compiled_form
from nsearch.api.goals import drop_unreachable, watch_goal_type, with_cause
from nsearch.engine.diagnosis import raised_by_engine
from nsearch.engine.numbers import ratio_of
from nsearch.engine.switch import run_task
from nsearch.engine.task import Events, Task
from nsearch.errors import LimitReached, SearchError, Unsolvable
from nsearch.results import Solution


@define
class Runner:
    task: Task
    failure: SearchError | None = None
    is_over: bool = False
    events: Events | None = None  # Of the attempt under way.
    best: Solution[Any, Any] | None = None
    seconds: float | None = None  # Spent so far, once it has begun.

    @classmethod
    def of(cls, task: Task) -> "Runner":
        watch_goal_type(task)
        if reason := drop_unreachable(task.problem):
            return cls(task, Unsolvable(f"the goal cannot be reached: {reason}"), is_over=True)
        return cls(task)

    def solve(self) -> Solution[Any, Any]:
        """Run once, within the limits that the task came with."""
        try:
            return self.answer(self.advance(None))
        finally:
            self.release()

    def advance(
        self, limits: Mapping[str, float] | None, is_enough: Callable[[], bool] | None = None
    ) -> LimitReached | None:
        """Search until that is enough, or the search ends; or else return the limit that it met."""
        meter = self.task.meter
        if self.is_over:
            return None
        spent = self.seconds or 0
        meter.began = perf_counter() - spent
        if limits is not None:
            meter.set_limits(limits, spent)
        try:
            return self._take_events(is_enough)
        except MemoryError:
            return meter.out_of_memory("ran out of memory")
        except LimitReached as stop:
            if not meter.raised(stop):  # It is from a search within the user's puzzle.
                raise
            return stop
        except Unsolvable as proof:
            if not raised_by_engine(proof):
                raise
            self.failure, self.is_over = with_cause(proof, self.task), True
            return None
        except RuntimeError as error:  # Python's stand-in for a StopIteration in a generator.
            raise error.__cause__ if type(error.__cause__) is StopIteration else error  # noqa: B904
        finally:
            self.seconds = perf_counter() - meter.began
            meter.hide_progress()

    def answer(self, stop: LimitReached | None) -> Solution[Any, Any]:
        """Return the best solution with all that is proved of it, or raise why there is none."""
        best = self.best
        if best is None:
            # A copy: an error that is kept would keep the frames of every call that it passed.
            raise copy(stop or self.failure or SearchError(NO_SOLUTION))
        if stop is None:
            return best
        ratios = [best.ratio] if best.ratio is not None else []
        if best.cost <= stop.lower_bound:
            ratios.append(1)
        elif stop.lower_bound:
            ratios.append(ratio_of(best.cost, stop.lower_bound))
        ratio = min(ratios, default=None)
        guarantee = best.guarantee if best.ratio == 1 else self.task.guarantee(ratio)
        # An attempt that started over may have been stopped before it caught up.
        has_caught_up = stop.stats.expanded >= best.stats.expanded
        stats = stop.stats if has_caught_up else evolve(best.stats, seconds=stop.stats.seconds)
        return evolve(best, ratio=ratio, guarantee=guarantee, stats=stats)

    def release(self) -> None:
        """Free the states now, which would otherwise wait for the garbage collector."""
        self.events = self.task.closest = None
        self.task.meter.forget_search()

    def _take_events(self, is_enough: Callable[[], bool] | None) -> LimitReached | None:
        # An error leaves a loop halfway through a node, so the next run then starts over.
        events, self.events = self.events, None
        if events is None:
            if self.seconds is not None:
                self.task.start_over()
            events = _events(self.task)
        for event in events:
            if isinstance(event, Solution):
                if self.best is None or event.cost <= self.best.cost:
                    self.best = event
            elif isinstance(event, LimitReached):
                self.events = events
                return event
            elif event is not None:
                raise TypeError(f"an algorithm must yield `task.solution(states)`, not {event!r}")
            if is_enough is not None and is_enough():
                self.events = events
                return None
        self.is_over = True
        return None


NO_SOLUTION = (
    "the algorithm ended without a solution; it should `yield task.solution(states)`, "
    "or `raise task.unsolvable()`"
)


def _events(task: Task) -> Events:
    problem = task.problem
    for start in problem.starts:
        if problem.is_goal(start):
            task.report("goal", start, 0)
            return iter([task.priced([start], [], [], 1)])
    return run_task(task, compiled_form(task))
