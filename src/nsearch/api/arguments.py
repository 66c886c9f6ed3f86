"""Turns the arguments that users pass into a task for the engine."""

from collections.abc import Callable, Mapping
from itertools import chain
from operator import methodcaller
from typing import Any, Generic, TypeVar

from attrs import frozen

from nsearch.algorithms import BidirectionalAStar
from nsearch.algorithms.presets import ALGORITHMS, choose_algorithm
from nsearch.api.goals import SEVERAL_GOALS, holds_states, is_predicate, refuse_collection
from nsearch.compiled.native.decorator import is_native
from nsearch.compiled.user_code.faithful import faithful
from nsearch.compiled.user_code.functions import is_jitted
from nsearch.compiled.user_code.njit_form import njit_form
from nsearch.engine.abilities import has_moves, offers
from nsearch.engine.diagnosis import require_equality, require_hashable
from nsearch.engine.heuristics import find_heuristic, with_args
from nsearch.engine.parts import require_small_space
from nsearch.engine.problem import MISSING, Problem, never
from nsearch.engine.switch import CompiledForm
from nsearch.engine.task import Algorithm, LoopAlgorithm, Task
from nsearch.primitives.with_args import WithArgs
from nsearch.protocols import Compilable, HasDefaultAlgorithm, HasGoal, Reversible
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.heuristics import OverTiles
from nsearch.puzzles.tiles.start_and_goal import read_pair
from nsearch.runtime.meter import Meter

S_co = TypeVar("S_co", covariant=True)

_COMPILABLE: Callable[..., Compilable[Task, CompiledForm]] = Compilable
_SUCCESSORS = methodcaller("successors")
_PREDECESSORS = methodcaller("predecessors")


@frozen(init=False)
class AnyOf(Generic[S_co]):
    """Several starts, or several goals. The search takes whichever gives the cheapest route.

    >>> from nsearch import solve
    >>> solve(AnyOf(1, 7), AnyOf(5, 9), successors=lambda n: [("next", n + 1, 1)]).states
    (7, 8, 9)
    """

    states: tuple[S_co, ...]

    def __init__(self, *states: S_co) -> None:
        if not states:
            raise ValueError("AnyOf needs at least one state")
        object.__setattr__(self, "states", tuple(chain.from_iterable(map(states_in, states))))


def states_in(given: Any) -> tuple[Any, ...]:
    """Return the states of an `AnyOf`, or the one state that was given."""
    return given.states if isinstance(given, AnyOf) else (given,)


def make_task(
    start: Any, goal: Any, algorithm: str | Algorithm | LoopAlgorithm, options: Mapping[str, Any]
) -> Task:
    """Build a task from options that have been checked."""
    meter = Meter(shows_progress=options.get("progress", True))
    if options:
        meter.set_limits(options)
    problem = define_problem(start, goal, options)
    require_equality(problem.starts[0], problem.successors)
    # A puzzle's favourite counts on its heuristic and its reachability test, which need a goal.
    puzzle = problem.ability(HasDefaultAlgorithm) if problem.accepts is None else None
    default = "a*" if puzzle is None else puzzle.default_algorithm
    chosen = choose_algorithm(algorithm, options, default)
    if isinstance(chosen, LoopAlgorithm):
        require_small_space(problem, chosen.visited)
        meter.memory_advice = chosen.memory_advice
    if isinstance(chosen, BidirectionalAStar):
        problem.backward_heuristic = _heuristic(chosen.backward_heuristic, problem)
    if problem.heuristic is not None:
        find_heuristic(problem)  # A wrong one is an error even where it would not be used.
    is_default = algorithm == "auto" and chosen is ALGORITHMS[default]
    observer = options.get("observer")
    return Task(problem, chosen, meter, options, observer, compiled_form, is_default=is_default)


def compiled_form(task: Task) -> CompiledForm | None:
    """Return the puzzle's own compiled form of a task, or one made from `njit` functions."""
    if not isinstance(task.algorithm, LoopAlgorithm):
        return None
    start = task.starts[0]
    puzzle = start if is_native(start) else task.problem.ability(_COMPILABLE)
    return njit_form(task) if puzzle is None else puzzle.compiled_form(task)


def define_problem(start: Any, goal: Any, options: Mapping[str, Any]) -> Problem:
    starts = states_in(start)
    own_moves, first = "successors" not in options, starts[0]
    accepts = goal if callable(goal) and is_predicate(goal, first) else None
    goals = () if accepts else states_in(goal)
    if own_moves and (isinstance(first, Board) or not has_moves(first)):
        starts, goals = _read_boards(starts, goals)
        if accepts and is_jitted(accepts):
            raise TypeError("a goal predicate for boards is given a Board, so it cannot be `njit`")
    else:
        goals = _checked_states(starts, goals, own_moves)
    successors, predecessors = options.get("successors", _SUCCESSORS), options.get("predecessors")
    problem = Problem(_unique(starts), _unique(goals), accepts, successors, predecessors, own_moves)
    if "args" in options:
        _bind(problem, options["args"])
    if "successors" in options or accepts:
        problem.successors, problem.predecessors, problem.accepts = map(
            faithful, (problem.successors, problem.predecessors, problem.accepts)
        )
    if predecessors is None and problem.ability(Reversible) is not None:
        problem.predecessors = _PREDECESSORS
    if "heuristic" in options:
        problem.heuristic = _heuristic(options["heuristic"], problem)
    if not isinstance(goal, AnyOf) and isinstance(problem.goal, frozenset):
        refuse_collection(problem)
    return problem


def _bind(problem: Problem, args: tuple[Any, ...]) -> None:
    problem.args = args
    if not problem.own_moves:
        problem.successors = WithArgs(problem.successors, args)
    if problem.predecessors is not None:
        problem.predecessors = WithArgs(problem.predecessors, args)
    if problem.accepts is not None and problem.accepts is not never:
        problem.accepts = WithArgs(problem.accepts, args)


def _heuristic(given: Callable[..., float] | str | None, problem: Problem) -> Any:
    if given is None or isinstance(given, str):
        return given
    if not callable(given):
        raise TypeError(f"a heuristic must be a name or a function h(state), not {given!r}")
    bound = faithful(with_args(given, problem.args) if problem.args else given)
    is_for_tiles = problem.own_moves and isinstance(problem.starts[0], Board) and is_jitted(given)
    return OverTiles(bound) if is_for_tiles else bound


def _unique(states: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(states)) if len(states) > 1 else states


def _checked_states(starts: tuple[Any, ...], goals: tuple[Any, ...], own_moves: bool) -> Any:
    first = starts[0]
    if own_moves and not callable(first.successors):
        raise TypeError(
            f"`{type(first).__name__}.successors` must be a method, not a property or an "
            "attribute; write `def successors(self):` with no `@property`, or pass "
            "successors=lambda state: state.successors"
        )
    if goals and (goals[0] is MISSING or (own_moves and goals[0] is None)):
        if not (own_moves and offers(first, HasGoal)):
            raise TypeError(
                "this puzzle needs a goal: pass a state, or a predicate such as `is_solved`"
            )
        goals = (first.default_goal(),)
    is_set = goals and isinstance(goals[0], set) and not isinstance(first, frozenset)
    if is_set or (goals and isinstance(goals[0], list) and holds_states(goals[0], first)):
        raise TypeError(f"{SEVERAL_GOALS}, not {goals[0]!r:.200}")
    if not callable(first) and any(callable(each) and is_predicate(each, first) for each in goals):
        raise TypeError("AnyOf takes states; to combine a predicate with others, write one for all")
    for state in *starts, *goals:
        require_hashable(state)
    return goals


def _read_boards(
    starts: tuple[Any, ...], goals: tuple[Any, ...]
) -> tuple[tuple[Board, ...], tuple[Board, ...]]:
    given = None if not goals or goals[0] is MISSING else goals[0]
    if given is not None:
        if given.lower() in ALGORITHMS if isinstance(given, str) else hasattr(given, "search"):
            raise ValueError(f"the second argument is the goal; write algorithm={given!r}")
        if isinstance(given, set | frozenset):
            raise TypeError(SEVERAL_GOALS)
    try:
        first, goal = read_pair(starts[0], given)
    except (TypeError, ValueError) as error:
        error.add_note(
            "The start was read as a sliding-tile board. For another puzzle, pass "
            "successors=function, or give the states a `successors()` method."
        )
        raise
    if len(starts) == len(goals) == 1 and type(first) is Board:
        return (first,), (goal,)
    ends = (first.with_tiles(read_pair(first, each)[1].tiles) for each in (goal, *goals[1:]))
    others = (read_pair(start, goal)[0] for start in starts[1:])
    return (first, *others), tuple(ends) if goals else ()
