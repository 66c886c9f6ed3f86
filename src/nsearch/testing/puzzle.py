"""Reads the arguments that say which puzzle to check."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypedDict

from attrs import frozen

from nsearch.api.arguments import AnyOf, define_problem
from nsearch.api.options import checked
from nsearch.engine.abilities import has_moves
from nsearch.engine.problem import MISSING, Problem
from nsearch.errors import unknown_name
from nsearch.protocols import Successors
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.start_and_goal import read_goal


class PuzzleOptions(TypedDict, total=False):
    """All but `shape` mean what they do to `solve`."""

    start: object
    shape: Shape | None
    successors: Successors | None
    predecessors: Successors | None
    args: tuple[object, ...]


@frozen
class Puzzle:
    """A problem whose space is what its starts reach or, given none, what surrounds its goal."""

    problem: Problem
    has_start: bool
    goal: object  # With `options`, what gives `solve` this puzzle.
    options: Mapping[str, Any]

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

    def problem_from(self, start: object, **options: object) -> Problem:
        """Return the problem that `solve` would see, given this start and these options."""
        return define_problem(start, self.goal, checked({**self.options, **options}))


def read_puzzle(goal: object, options: Mapping[str, Any]) -> Puzzle:
    names = PuzzleOptions.__annotations__
    for name in options.keys() - names.keys():
        raise TypeError(unknown_name("way to describe a puzzle", name, names))
    moves = checked({name: options.get(name) for name in ("successors", "predecessors", "args")})
    start, shape = options.get("start", MISSING), options.get("shape")
    has_start = start is not MISSING
    if not has_start:
        if callable(goal) and not has_moves(goal):
            raise TypeError("a goal predicate needs start=..., to say which states there are")
        if not ("successors" in moves or has_moves(goal) or isinstance(goal, AnyOf)):
            goal = read_goal(None if goal is MISSING else goal, shape)
        start = goal
    elif shape is not None and not has_moves(start):
        start = Board(start, shape)
    problem = define_problem(start, goal, moves)
    first = problem.starts[0]
    if shape is not None and not (isinstance(first, Board) and first.shape == tuple(shape)):
        raise ValueError(f"shape={shape!r} is not the shape of {first!r}")
    if problem.accepts is None:
        goal = AnyOf(*problem.goals)
    return Puzzle(problem, has_start, goal, moves)


def require_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be {least} or more, not {value!r}")
