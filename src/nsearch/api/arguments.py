"""Turns the arguments that users pass into a request for the engine."""

from collections.abc import Mapping
from math import inf
from operator import methodcaller
from threading import Event
from typing import Any, Generic, TypeVar

from attrs import frozen

from nsearch.compiled.user_code import njit_form as jitted
from nsearch.compiled.user_code.functions import is_jitted
from nsearch.engine.assembly import require_small_space
from nsearch.engine.faults import require_equality, require_hashable
from nsearch.engine.plan import ALGORITHMS, make_plan
from nsearch.engine.problem import MISSING, Problem
from nsearch.engine.request import FastPath, Request
from nsearch.errors import Unsolvable
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.heuristics import OverTiles
from nsearch.puzzles.tiles.start_and_goal import read_pair
from nsearch.runtime.meter import Meter

S_co = TypeVar("S_co", covariant=True)

_SUCCESSORS = methodcaller("successors")
_PREDECESSORS = methodcaller("predecessors")


@frozen(init=False)
class AnyOf(Generic[S_co]):
    """Several starts: `solve(AnyOf(a, b), goal)` sets out from whichever is best."""

    states: tuple[S_co, ...]

    def __init__(self, *states: S_co) -> None:
        if not states:
            raise ValueError("AnyOf needs at least one state")
        object.__setattr__(self, "states", states)


def pose(
    start: Any,
    goal: Any,
    algorithm: str,
    options: Mapping[str, Any],
    cancelled: Event | None = None,
) -> Request:
    """Build a request from options that have been checked."""
    meter = Meter(
        options.get("max_nodes", inf),
        options.get("timeout", inf),
        options.get("max_memory", inf),
        cancelled,
    )
    problem = define_problem(start, goal, options)
    require_equality(problem.starts[0], problem.successors)
    # A puzzle's favourite counts on its heuristic and its reachability test, which need a goal.
    favourite = problem.ability("default_algorithm") if problem.accepts is None else None
    plan = make_plan(algorithm, options, favourite or "a*")
    if plan.visited in ("cantor", "sorted-table"):
        require_small_space(problem, plan.visited)
    if isinstance(problem.heuristic, str):
        problem.find_heuristic()  # A wrong name is an error even where it would not be used.
    _drop_hopeless_starts(problem)
    return Request(problem, plan, meter, options)


def define_problem(start: Any, goal: Any, options: Mapping[str, Any]) -> Problem:
    starts = start.states if isinstance(start, AnyOf) else (start,)
    if isinstance(goal, AnyOf) or (isinstance(goal, set) and not isinstance(starts[0], frozenset)):
        raise TypeError("for several goals, pass a predicate: `lambda state: state in goals`")
    own_moves = "successors" not in options
    successors, predecessors = options.get("successors", _SUCCESSORS), options.get("predecessors")
    heuristic: Any = options.get("heuristic")
    accepts = goal if callable(goal) and not isinstance(goal, type(starts[0])) else None

    if own_moves and (isinstance(starts[0], Board) or not hasattr(starts[0], "successors")):
        starts, goal = _read_boards(starts, None if accepts or goal is MISSING else goal)
        if is_jitted(heuristic):
            heuristic = OverTiles(heuristic)
        if is_jitted(accepts):
            raise TypeError("a goal predicate for boards is given a Board, so it cannot be `njit`")
    else:
        if own_moves:
            _require_method(starts[0])
        if goal is MISSING or (own_moves and goal is None):
            goal = _default_goal(starts[0], own_moves)
        for state in starts if accepts else (*starts, goal):
            require_hashable(state)
    if own_moves and predecessors is None and hasattr(starts[0], "predecessors"):
        predecessors = _PREDECESSORS
    if len(starts) > 1:
        starts = tuple(dict.fromkeys(starts))
    goal = MISSING if accepts else goal
    return Problem(starts, goal, accepts, successors, predecessors, own_moves, heuristic)


def fast_path(request: Request) -> FastPath | None:
    """Return the puzzle's own offer of compiled code, or one made from `njit` functions."""
    if offer := request.problem.ability("fast_path"):
        return offer(request)  # type: ignore[no-any-return]
    return jitted.offer(request)


def _read_boards(starts: tuple[Any, ...], goal: Any) -> tuple[tuple[Board, ...], Board]:
    if isinstance(goal, str) and goal.lower() in ALGORITHMS:
        raise ValueError(f"the second argument is the goal; write algorithm={goal!r}")
    try:
        first, goal = read_pair(starts[0], goal)
    except (TypeError, ValueError) as error:
        error.add_note(
            "The start was read as a sliding-tile board. For another puzzle, pass "
            "successors=function, or give the states a `successors()` method."
        )
        raise
    return (first, *(read_pair(start, goal)[0] for start in starts[1:])), goal


def _require_method(start: Any) -> None:
    if not callable(start.successors):
        raise TypeError(
            f"`{type(start).__name__}.successors` must be a method, not a property or an "
            "attribute; write `def successors(self):` with no `@property`, or pass "
            "successors=lambda state: state.successors"
        )


def _default_goal(start: Any, own_moves: bool) -> Any:
    if own_moves and hasattr(start, "default_goal"):
        return start.default_goal()
    raise TypeError("this puzzle needs a goal: pass a state, or a predicate such as `is_solved`")


def _drop_hopeless_starts(problem: Problem) -> None:
    if problem.accepts is None and problem.ability("why_unreachable"):
        reasons = [start.why_unreachable(problem.goal) for start in problem.starts]
        if all(reasons):
            raise Unsolvable(f"the goal cannot be reached: {reasons[0]}")
        if any(reasons):
            kept = zip(problem.starts, reasons, strict=True)
            problem.starts = tuple(start for start, reason in kept if not reason)
