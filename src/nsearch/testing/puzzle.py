"""Reads the arguments that say which puzzle to check."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypedDict

from attrs import frozen

from nsearch.api.arguments import define_problem
from nsearch.api.options import checked
from nsearch.engine.problem import MISSING, Problem
from nsearch.errors import unknown_name
from nsearch.protocols import Successors
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.start_and_goal import read_goal


class PuzzleOptions(TypedDict, total=False):
    """`start`, `successors` and `predecessors` mean what they do to `solve`."""

    start: object
    shape: Shape | None
    successors: Successors | None
    predecessors: Successors | None


@frozen
class Puzzle:
    """A problem whose space is what its starts reach or, given none, what surrounds its goal."""

    problem: Problem
    has_start: bool

    @property
    def goal_board(self) -> Board | None:
        """The goal, if this is the sliding-tile puzzle itself: a subclass may move otherwise."""
        problem = self.problem
        kinds = {type(state) for state in (problem.goal, *problem.starts)}
        return problem.goal if kinds == {Board} and problem.own_moves else None

    @property
    def scope(self) -> str:
        """Say which states make up the space."""
        if self.goal_board is not None:
            return "that can reach the goal"
        if self.has_start:
            return "reachable from the start"
        if self.problem.predecessors:
            return "that successors and predecessors connect to the goal"
        return "reachable from the goal"

    @property
    def arguments(self) -> dict[str, Any]:
        """The keywords that give `solve` this goal and these moves."""
        problem = self.problem
        goal = {"goal": problem.goal if problem.accepts is None else problem.accepts}
        moves = {"predecessors": problem.predecessors, "successors": problem.successors}
        if problem.own_moves:
            del moves["successors"]
            if hasattr(problem.starts[0], "predecessors"):
                del moves["predecessors"]
        return goal | moves

    def problem_from(self, start: object, **options: object) -> Problem:
        """Return the problem that `solve` would see, given this start and these options."""
        arguments = self.arguments
        return define_problem(start, arguments.pop("goal"), checked(arguments | options))


def read_puzzle(goal: object, options: Mapping[str, Any]) -> Puzzle:
    for name in options.keys() - PuzzleOptions.__annotations__.keys():
        raise TypeError(
            unknown_name("way to describe a puzzle", name, PuzzleOptions.__annotations__)
        )
    moves = checked({name: options.get(name) for name in ("successors", "predecessors")})
    start, shape = options.get("start", MISSING), options.get("shape")
    if start is not MISSING:
        if shape is not None and not hasattr(start, "successors"):
            start = Board(start, shape)
        _require_shape("start", start, shape)
        return Puzzle(define_problem(start, goal, moves), has_start=True)
    if callable(goal) and not hasattr(goal, "successors"):
        raise TypeError("a goal predicate needs start=..., to say which states there are")
    if "successors" not in moves and not hasattr(goal, "successors"):
        goal = read_goal(None if goal is MISSING else goal, shape)
    _require_shape("goal", goal, shape)
    return Puzzle(define_problem(goal, goal, moves), has_start=False)


def _require_shape(role: str, state: object, shape: Shape | None) -> None:
    if shape is not None and not (isinstance(state, Board) and state.shape == tuple(shape)):
        raise ValueError(f"shape={shape!r} is not the shape of the {role}, {state!r}")


def require_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be {least} or more, not {value!r}")
