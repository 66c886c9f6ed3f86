"""`solve_many`: a stream of problems, spread over threads or an executor."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import deepcopy
from itertools import islice
from threading import Event
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeAlias

from typing_extensions import Unpack

from nsearch.algorithms.presets import choose_algorithm
from nsearch.api.arguments import make_task
from nsearch.api.options import Options, checked
from nsearch.api.runner import Runner
from nsearch.engine.problem import MISSING
from nsearch.engine.task import Algorithm
from nsearch.errors import SearchError
from nsearch.protocols import Successors
from nsearch.puzzles.tiles.board import Board
from nsearch.results import Solution
from nsearch.runtime.meter import next_slice
from nsearch.runtime.workers import count_threads, result_of, submit, thread_pool

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Result: TypeAlias = Solution[Any, Any] | Exception
_Batch: TypeAlias = tuple[list[Result], float, Exception | None]  # With seconds, and what ended it.

WORTH_A_THREAD = 100e-6  # Seconds; quicker searches spend their time holding the GIL.
CHUNKS_PER_WORKER = 8  # How far the workers may run ahead of the reader.
LARGEST_CHUNK = 256


def solve_many(
    starts: Iterable[Any],
    goal: Any = MISSING,
    algorithm: str | Algorithm = "auto",
    *,
    successors: Successors | None = None,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """Solve each start as `solve` would, and yield the results in order as they come.

    A start that is malformed, unsolvable or stopped by a limit yields its exception instead of
    raising it. An error in your puzzle's own code is raised, after the results before it.

    Args:
        starts: Any iterable of starts. It may be endless.
        goal: As for `solve`, and the same for all.
        algorithm: As for `solve`.
        successors: As for `solve`.
        **options: As for `solve`. Limits hold for each start separately.

    >>> [type(result).__name__ for result in solve_many(["123456708", "213456780"])]
    ['Solution', 'Unsolvable']
    """
    if isinstance(starts, str | bytes | Board):
        raise TypeError("solve_many takes a collection of starts; for one, call solve")
    given = checked({**options, "successors": successors})
    choose_algorithm(algorithm, given)  # Raises now, and not once for each start.
    return _stream(iter(starts), goal, algorithm, given)


def _stream(
    starts: Iterator[Any], goal: Any, algorithm: str | Algorithm, options: dict[str, Any]
) -> Iterator[Result]:
    threads = count_threads(options)
    each = {**options, "threads": 1}
    if (executor := each.pop("executor", None)) is not None:
        yield from _spread(executor, threads, starts, goal, algorithm, each, None)
        return
    for start in starts:
        result = _attempt(start, goal, algorithm, options, None)
        yield result
        stats = getattr(result, "stats", None)
        if threads > 1 and stats and stats.compiled and stats.seconds > WORTH_A_THREAD:
            with thread_pool(threads) as (pool, cancelled):
                yield from _spread(pool, threads, starts, goal, algorithm, each, cancelled)


def _spread(
    executor: "Executor", workers: int, starts: Iterator[Any], *job: Any
) -> Iterator[Result]:
    pending: deque[Future[_Batch]] = deque()
    broken: list[Exception] = []
    starts, size = _read_ahead(starts, broken), 1
    try:
        while True:
            while len(pending) < CHUNKS_PER_WORKER * workers and (
                chunk := list(islice(starts, size))
            ):
                pending.append(submit(executor, _attempt_all, chunk, *job))
            if not pending:
                break
            results, seconds, error = result_of(pending[0])
            pending.popleft()
            size = min(LARGEST_CHUNK, next_slice(len(results), 4 * seconds))
            yield from results
            if error is not None:
                raise error
    finally:
        for future in pending:
            future.cancel()
    if broken:
        raise broken[0]


def _read_ahead(starts: Iterator[Any], broken: list[Exception]) -> Iterator[Any]:
    """Hide that starts are read early: keep an error for its turn, and copy what may change."""
    try:
        for start in starts:
            yield start if isinstance(start, Hashable) else deepcopy(start)
    except Exception as error:
        broken.append(error)


def _attempt_all(starts: list[Any], *job: Any) -> _Batch:
    began, results = perf_counter(), []
    try:
        for start in starts:
            results.append(_attempt(start, *job))
    except Exception as error:
        return results, 0, error
    return results, perf_counter() - began, None


def _attempt(
    start: Any,
    goal: Any,
    algorithm: str | Algorithm,
    options: Mapping[str, Any],
    cancelled: Event | None,
) -> Result:
    if isinstance(start, Exception):
        return start
    try:
        runner = Runner.of(make_task(start, goal, algorithm, options))
    except (TypeError, ValueError) as malformed:
        return malformed
    runner.task.meter.cancelled = cancelled
    try:
        return runner.solve()
    except SearchError as failure:
        return failure.with_traceback(None)
