"""Chooses how a search over boards runs compiled: by the batched IDA*, or by the engine's loops."""

from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from math import inf
from typing import TYPE_CHECKING, Any

from nsearch.algorithms import IDAStar
from nsearch.compiled.forms import heuristics_used, packed_form, why_interpreted
from nsearch.compiled.kernels.loader import import_compiler
from nsearch.compiled.user_code.functions import functions_in, is_jitted
from nsearch.compiled.user_code.njit_form import UserCode
from nsearch.engine.switch import CompiledForm, is_loaded, mark_loaded
from nsearch.engine.task import Task
from nsearch.puzzles.tiles.forecast import advise
from nsearch.puzzles.tiles.heuristics import (
    MAX_TABLE_CELLS,
    MAX_TUNED_CELLS,
    PATTERNS,
    TileHeuristic,
    is_hard,
    named,
)
from nsearch.puzzles.tiles.position import Position
from nsearch.results import Solution

if TYPE_CHECKING:
    from nsearch.compiled.packing import Packing

PLAIN_IDA = IDAStar()
NEAR_ENOUGH = 128  # Leaves 63 iterations, each several times the last, below 255 moves.


def compiled_form(task: Task) -> CompiledForm | None:
    advise(task)
    return _batched_form(task) or _engine_form(task)


def batched_key(goal: Position, heuristic: str) -> tuple[Any, ...]:
    return "batched", goal.shape, heuristic


def _batched_form(task: Task) -> CompiledForm | None:
    problem, given = task.problem, task.problem.heuristic
    is_plain = task.algorithm == PLAIN_IDA and task.observer is None
    if not (is_plain and len(problem.starts) == len(problem.goals) == 1):
        return None
    start, goal = problem.starts[0], problem.goal
    given = named(given, goal) if isinstance(given, str) else given
    if not (isinstance(given, TileHeuristic | None) and _fits_batched(start, goal)):
        return None
    strongest = PATTERNS if len(goal.tiles) <= MAX_TABLE_CELLS else "linear-conflict"
    heuristic = strongest if given is None else given.name
    key, limits_nodes = batched_key(goal, heuristic), task.meter.max_nodes < inf
    at_once = (is_loaded(key) and not limits_nodes) or (
        (given is not None and heuristic == PATTERNS) or is_hard(start, goal)
    )
    if limits_nodes and not at_once:
        return None  # It needs fewer nodes than the interpreter, so it may not take over midway.
    return CompiledForm(key, at_once, partial(_search_batched, task, heuristic, key))


def _fits_batched(start: Position, goal: Position) -> bool:
    """A node holds 255 moves. From near enough, only a search that never ends would need more."""
    cells = len(goal.tiles)
    return cells <= MAX_TABLE_CELLS or (
        cells <= MAX_TUNED_CELLS and named("manhattan", goal)(start) <= NEAR_ENOUGH
    )


def _search_batched(task: Task, heuristic: str, key: tuple[Any, ...]) -> Iterator[Any]:
    meter, start, goal = task.meter, task.starts[0], task.problem.goal
    if not is_loaded(key):
        task.prove(named("manhattan", goal)(start))
        import_compiler(meter)
    moves = yield from _driver().shortest_moves(task, heuristic)
    mark_loaded(key)
    yield Solution(len(moves), tuple(moves), "optimal", 1, meter.stats(), start)


@cache
def _driver() -> Any:
    return import_module("nsearch.puzzles.tiles.batched.driver")


def _engine_form(task: Task) -> CompiledForm | None:
    problem, start = task.problem, task.starts[0]
    parts = [part for heuristic in heuristics_used(task) for part in functions_in(heuristic)]
    names = tuple(part.name for part in parts if isinstance(part, TileHeuristic))
    code = UserCode(task, [each for each in parts if not isinstance(each, TileHeuristic)])
    reason = why_interpreted(task) or code.why_not_compiled()
    if problem.has_predicate:
        reason = "a goal predicate takes a Board, which is a Python object"
    if reason:
        return code.refusal(reason) if any(map(is_jitted, code.functions)) else None

    def packing() -> "Packing":
        from nsearch.puzzles.tiles.over_tiles import AnyEstimatePacking
        from nsearch.puzzles.tiles.packed import BoardPacking

        return AnyEstimatePacking.of(task) if code.functions else BoardPacking(start)

    if code.functions:
        return code.form(packing, (start.shape, names))
    at_once = PATTERNS in names or any(is_hard(start, goal) for goal in problem.goals)
    return packed_form(task, packing, (start.shape, names), at_once=at_once)
