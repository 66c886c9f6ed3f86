"""Makes a compiled form of the engine's own loops, for any puzzle that can pack its states."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.engine.heuristics import find_heuristic
from nsearch.engine.switch import CompiledForm, mark_loaded
from nsearch.engine.task import Task
from nsearch.protocols import Heuristic

if TYPE_CHECKING:
    from nsearch.compiled.packing import Packing


def why_interpreted(task: Task) -> str | None:
    """Name what in a task only the interpreter can run, whatever the puzzle."""
    if task.observer is not None:
        return "an observer is watching"
    return task.algorithm.why_interpreted()  # type: ignore[no-any-return]


def heuristics_used(task: Task) -> list[Heuristic]:
    """Return the heuristics that the task's algorithm will call. Their tables are not loaded."""
    algorithm = task.algorithm
    directions = [False, True][: algorithm.informed * (1 + algorithm.bidirectional)]
    found = (find_heuristic(task.problem, backward=backward) for backward in directions)
    return [heuristic for heuristic in found if heuristic is not None]


def packed_form(
    task: Task, packing: Callable[[], "Packing"], family: Hashable, *, at_once: bool
) -> CompiledForm:
    """`packing` is called for each attempt, once numba is loaded. A `family` shares its code."""
    algorithm = task.algorithm
    key = family, type(algorithm).__qualname__, algorithm.frontier, algorithm.visited

    def search() -> Iterator[Any]:
        import_compiler(task.meter, optional=task.problem.own_moves)
        from nsearch.compiled.backend import PackedBackend

        task.backend = partial(PackedBackend, packing=packing())
        mark_loaded(key)
        return task.algorithm.search(task)  # type: ignore[no-any-return]

    return CompiledForm(key, at_once, search)
