"""Chooses how a search over boards runs compiled."""

from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from nsearch.compiled.kernels.loader import import_compiler
from nsearch.compiled.offers import obstacle, packed_path
from nsearch.engine.kit import never
from nsearch.engine.plan import ALGORITHMS
from nsearch.engine.problem import MISSING
from nsearch.engine.request import FastPath, Request, is_loaded, mark_loaded
from nsearch.puzzles.tiles import njit_path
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
    from nsearch.compiled.kit import Packing

PLAIN_IDA = ALGORITHMS["ida*"]
NEAR_ENOUGH = 128  # Leaves 63 iterations, each several times the last, below 255 moves.


def offer(request: Request) -> FastPath | None:
    problem = request.problem
    if request.plan.informed and hasattr(problem.heuristic, "functions"):
        return njit_path.offer(request)
    if obstacle(request) or problem.accepts not in (None, never):
        return None
    start = problem.starts[0]
    goal = start if problem.goal is MISSING else problem.goal
    if isinstance(problem.heuristic, str):
        given: Any = named(problem.heuristic, goal)
    else:
        given = problem.heuristic if request.plan.informed else None
    if not (given is None or (isinstance(given, TileHeuristic) and problem.trusts(given))):
        return None
    if request.plan is PLAIN_IDA and len(problem.starts) == 1 and _fits_sweep(start, goal):
        return _sweep_path(request, start, goal, given)
    return _engine_path(request, start, goal)


def _fits_sweep(start: Position, goal: Position) -> bool:
    """A sweep holds 255 moves. From near enough, only a search that never ends would need more."""
    cells = len(goal.tiles)
    return cells <= MAX_TABLE_CELLS or (
        cells <= MAX_TUNED_CELLS and named("manhattan", goal)(start) <= NEAR_ENOUGH
    )


def sweep_key(goal: Position, heuristic: str) -> tuple[Any, ...]:
    return "sweep", goal.shape, heuristic


def _sweep_path(request: Request, start: Position, goal: Position, given: Any) -> FastPath:
    strongest = PATTERNS if len(goal.tiles) <= MAX_TABLE_CELLS else "linear-conflict"
    heuristic = strongest if given is None else given.name
    key = sweep_key(goal, heuristic)
    at_once = is_loaded(key) or (given and heuristic == PATTERNS) or is_hard(start, goal)
    return FastPath(key, at_once, partial(_sweep, request, start, goal, heuristic, key))


def _sweep(
    request: Request, start: Position, goal: Position, heuristic: str, key: Any
) -> Solution[Any, Any]:
    meter = request.meter
    if not is_loaded(key):
        meter.lower_bound = partial(max, meter.lower_bound(), named("manhattan", goal)(start))
        import_compiler(meter)
    moves = _hunt().shortest_moves(start, goal, heuristic, meter, request.options)
    mark_loaded(key)
    return Solution(len(moves), tuple(moves), "optimal", 1, meter.stats(), start)


@cache
def _hunt() -> Any:
    return import_module("nsearch.puzzles.tiles.batched.hunt")


def _engine_path(request: Request, start: Position, goal: Position) -> FastPath:
    heuristic: Any = request.heuristic()

    def packing() -> "Packing":
        from nsearch.puzzles.tiles.packed import BoardPacking

        return BoardPacking(goal, heuristic and heuristic.part())

    name = heuristic and heuristic.name
    at_once = name == PATTERNS or is_hard(start, goal)
    return packed_path(request, heuristic, packing, (goal.shape, name), at_once)
