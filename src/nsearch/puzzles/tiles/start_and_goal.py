"""Reads a start and a goal together, since either may give the other its shape."""

from contextlib import suppress
from typing import TypeGuard

from nsearch.errors import unknown_name
from nsearch.puzzles.tiles.board import Board
from nsearch.puzzles.tiles.geometry import Shape
from nsearch.puzzles.tiles.goals import GOALS
from nsearch.puzzles.tiles.reader import ShapeUnknown, read_shape
from nsearch.puzzles.tiles.text.cells import shape_name


def read_pair(start: object, goal: object = None) -> tuple[Board, Board]:
    """Return both as boards of one shape. The goal may be a name; None is "blank-last"."""
    if is_goal_name(goal):
        board = _read(start)
        return board, Board.goal(_goal_name(goal), board.shape)
    try:
        board = _read(start)
    except ShapeUnknown:
        target = _read_target(goal)
        return _read(start, target.shape), target
    try:
        target = _read_target(goal)
    except ShapeUnknown:
        target = _read_target(goal, board.shape)
    return (board, target) if board.shape == target.shape else _reshaped(start, goal, board, target)


def read_goal(goal: object = None, shape: Shape | None = None) -> Board:
    """Return a goal on its own. A name takes the given shape, or else 4x4."""
    if is_goal_name(goal):
        return Board.goal(_goal_name(goal), (4, 4) if shape is None else read_shape(shape))
    return _read_target(goal.rows if isinstance(goal, Board) else goal, shape)


def is_goal_name(goal: object) -> TypeGuard[str | None]:
    return goal is None or (isinstance(goal, str) and not any(map(str.isdigit, goal)))


def _reshaped(start: object, goal: object, board: Board, target: Board) -> tuple[Board, Board]:
    """Give a flat list, which was read as a square, the shape that the other board states."""
    with suppress(ValueError):
        return Board(start, target.shape), target
    with suppress(ValueError):
        return board, Board(goal, board.shape)
    sizes = shape_name(board.shape), shape_name(target.shape)
    raise ValueError(f"the shapes differ: the start is {sizes[0]} and the goal is {sizes[1]}")


def _read_target(goal: object, shape: Shape | None = None) -> Board:
    try:
        return _read(goal, shape)
    except ValueError as error:
        raise type(error)(f"in the goal: {error}") from None


def _read(value: object, shape: Shape | None = None) -> Board:
    return value if isinstance(value, Board) else Board(value, shape)


def _goal_name(goal: str | None) -> str:
    if goal is None:
        return "blank-last"
    name = "-".join(goal.lower().replace("_", " ").split())
    if name not in GOALS:
        raise ValueError(unknown_name("goal", goal, GOALS) + ", or give a board")
    return name
